"""Whether the int8 graph that is served reads as the trained model does, on held-out episodes."""

from random import Random

import torch
from tokenizers import Tokenizer

from runtime.models.layout import lay_out
from runtime.models.marks import Marking, decode
from runtime.models.reader import TrainedReader
from runtime.read.passes import how_many
from training.corpus import Corpus
from training.examples import Example
from training.fitting import outputs_of
from training.losses import Target
from training.network import Reader

_EXAMPLES = 200
_NEAR_MISSES = (0, 5, 9)


@torch.no_grad()
def report_agreement(trained: Reader, served: TrainedReader, tokenizer: Tokenizer, held_out: Corpus) -> None:
    """An example counts as right by its operation and its marked lines."""
    trained.eval()
    random = Random(0)
    examples = [Example.of(episode, asked) for episode in held_out.episodes for asked in episode.questions]
    same, right = 0, [0, 0]
    for alone in random.sample(examples, _EXAMPLES):
        example = held_out.crowded(alone, random, random.choice(_NEAR_MISSES))
        target = Target(lay_out(tokenizer, example.question, example.lines))
        both = (
            _decision(decode(target.layout, outputs_of(trained, [target])[0].numpy())),
            _decision(served.read(example.question, example.lines)),
        )
        same += both[0] == both[1]
        label = example.operation, sorted(each.message for each in example.marks)
        right = [
            count + ((operation, [line for line, _ in marks]) == label)
            for count, (operation, marks) in zip(right, both, strict=True)
        ]
    print(f"int8 decides the same on {same} of {_EXAMPLES}; right as trained {right[0]}, in int8 {right[1]}")


def _decision(marking: Marking) -> tuple[str, list[tuple[int, int]]]:
    taken = marking.marks[: how_many(marking.operation, [each.odds for each in marking.marks])]
    places = sorted((each.line, each.start) for each in taken)
    return (marking.operation, places) if marking.grounds > 0.5 else ("none", [])
