"""Whether the int8 graph that is served reads as the trained model does."""

from collections.abc import Sequence

import torch
from tokenizers import Tokenizer

from runtime.models.layout import lay_out
from runtime.models.marks import Marking, decode
from runtime.models.reader import TrainedReader
from runtime.read.confidence import taken
from training.calibration import is_right
from training.examples import Example
from training.network import Reader


@torch.no_grad()
def report_agreement(
    trained: Reader, served: TrainedReader, tokenizer: Tokenizer, examples: Sequence[Example]
) -> None:
    trained.eval()
    same, right = 0, [0, 0]
    for example in examples:
        laid = lay_out(tokenizer, example.question, example.lines)
        both = (
            decode(laid, trained(torch.tensor([laid.ids]))[0].numpy()),
            served.read(example.question, example.lines),
        )
        same += _decision(both[0]) == _decision(both[1])
        right = [count + is_right(each, example) for count, each in zip(right, both, strict=True)]
    print(
        f"int8 decides the same on {same} of {len(examples)}; right as trained {right[0]}, in int8 {right[1]}"
    )


def _decision(marking: Marking) -> object:
    return marking.grounds > 0.5 and (
        marking.operation,
        sorted((each.line, each.start) for each in taken(marking)),
    )
