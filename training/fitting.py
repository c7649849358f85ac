"""The training loop. Its state is saved as it goes, and a second run goes on from there."""

import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random

import torch
from tokenizers import Tokenizer
from torch.nn.utils.rnn import pad_sequence

from training.corpus import Corpus
from training.losses import Target, loss_of, target_of
from training.network import PADDING, Reader

_BATCH_TOKENS = 800
_BATCHES_IN_A_STEP = 3
"""A batch holds examples of one length, and so of one kind. A step mixes a few."""
_WARM_UP_STEPS = 10
_HEAD_RATE = 2
_SAVE_EVERY = 25


def fit_epoch(
    reader: Reader, corpus: Corpus, tokenizer: Tokenizer, seed: str, rates: tuple[float, float], state: Path
) -> None:
    """The learning rate falls from the first of `rates` to the second."""
    steps = _steps(corpus, tokenizer, Random(seed))
    optimizers = _optimizers(reader)
    done, losses, started = 0, [], time.monotonic()
    if state.exists():
        saved = torch.load(state)
        reader.load_adapter(saved["adapter"])
        for optimizer, its_state in zip(optimizers, saved["optimizers"], strict=True):
            optimizer.load_state_dict(its_state)
        done = saved["done"]
    reader.train()
    for step in range(done, len(steps)):
        torch.manual_seed(Random(f"{seed}/{step}").getrandbits(32))
        rate = rates[0] + (rates[1] - rates[0]) * step / len(steps)
        for optimizer, factor in zip(optimizers, (1, _HEAD_RATE), strict=True):
            optimizer.param_groups[0]["lr"] = factor * rate * min((step + 1) / _WARM_UP_STEPS, 1)
        losses.append(_step(reader, optimizers, steps[step]))
        if (step + 1) % _SAVE_EVERY == 0 or step + 1 == len(steps):
            partial = state.with_suffix(".partial")
            torch.save(
                {
                    "adapter": reader.adapter(),
                    "optimizers": [each.state_dict() for each in optimizers],
                    "done": step + 1,
                },
                partial,
            )
            partial.replace(state)
            minutes = (time.monotonic() - started) / 60
            print(
                f"step {step + 1} of {len(steps)}: loss {sum(losses) / len(losses):.3f}, {minutes:.1f} min",
                flush=True,
            )
            losses.clear()


def outputs_of(reader: Reader, batch: Sequence[Target]) -> torch.Tensor:
    """In training no marked line is sifted out, or it could teach the upper layers nothing."""

    def padded(rows: Iterable[Sequence[int]], padding: int) -> torch.Tensor:
        return pad_sequence(list(map(torch.tensor, rows)), batch_first=True, padding_value=padding)

    marked = [each.marked_lines if reader.training else () for each in batch]
    needed = ([line in own for line in each.layout.lines] for each, own in zip(batch, marked, strict=True))
    return reader(
        padded((each.layout.ids for each in batch), PADDING),
        padded((each.layout.lines for each in batch), -1),
        padded(needed, False),
    )


def _optimizers(reader: Reader) -> list[torch.optim.Optimizer]:
    """For the adapter, and for the head."""
    adapter, head = (
        [p for name, p in reader.learned.items() if name.startswith("head") == it] for it in (False, True)
    )
    return [
        torch.optim.Muon(adapter, momentum=0.9, weight_decay=0.01, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(head, betas=(0.9, 0.98)),
    ]


def _step(
    reader: Reader, optimizers: Sequence[torch.optim.Optimizer], batches: Sequence[Sequence[Target]]
) -> float:
    total = 0.0
    for batch in batches:
        loss = sum(map(loss_of, outputs_of(reader, batch), batch)) / 20
        loss.backward()
        total += loss.item()
    torch.nn.utils.clip_grad_norm_(reader.learned.values(), 2.0)
    for optimizer in optimizers:
        optimizer.step()
        optimizer.zero_grad()
    return total


def _steps(corpus: Corpus, tokenizer: Tokenizer, random: Random) -> list[list[list[Target]]]:
    examples = [*corpus.examples(random), *corpus.labelled_turns(random)]
    random.shuffle(examples)
    targets = [target for each in examples if (target := target_of(each, tokenizer))]
    batches: list[list[Target]] = [[]]
    for target in sorted(targets, key=lambda each: len(each.layout.ids)):
        # Short examples count as longer, or a batch of them would outweigh the rest of its step.
        if (len(batches[-1]) + 0.5) * max(len(target.layout.ids), 30) > _BATCH_TOKENS:
            batches.append([])
        batches[-1].append(target)
    random.shuffle(batches)
    print(f"{len(targets)} examples, {sum(len(each.layout.ids) for each in targets)} tokens", flush=True)
    return [
        batches[first : first + _BATCHES_IN_A_STEP] for first in range(0, len(batches), _BATCHES_IN_A_STEP)
    ]
