"""A frozen linear layer that multiplies in int8, forward and back."""

import torch
from torch import Tensor


def _rows_as_int8(values: Tensor) -> tuple[Tensor, Tensor]:
    scales = values.float().abs().amax(1, keepdim=True).clamp_min(1e-20) / 127
    return (values.float() * (1 / scales)).round().to(torch.int8), scales


_quantised = torch.compile(_rows_as_int8, dynamic=True)


@torch.compile(dynamic=True)
def _rescaled(product: Tensor, rows: Tensor, columns: Tensor, bias: Tensor) -> Tensor:
    return (product.float() * rows * columns + bias).bfloat16()


class Int8Matrix:
    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        self._weight, scales = _rows_as_int8(weight.contiguous())
        self._scales = scales.flatten()
        self._bias = torch.zeros(len(weight)) if bias is None else bias.float()

    def times(self, values: Tensor) -> Tensor:
        quantised, scales = _quantised(values.detach().contiguous())
        return _rescaled(torch._int_mm(quantised, self._weight.T), scales, self._scales, self._bias)


class Int8Linear(torch.autograd.Function):
    @staticmethod
    def forward(context, values: Tensor, forward: Int8Matrix, back: Int8Matrix) -> Tensor:
        context.back = back
        return forward.times(values)

    @staticmethod
    def backward(context, gradient: Tensor) -> tuple[Tensor, None, None]:
        return context.back.times(gradient), None, None
