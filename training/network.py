"""The reader in torch: the hub's RoBERTa, frozen, with a low-rank adapter on its layers and one head."""

from collections.abc import Mapping

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from runtime.models.checkpoint import Checkpoint
from runtime.models.layout import ALWAYS_KEPT, COLUMNS, DROPPED, END, SIFT_MARGIN, SIFTED_AFTER, START
from training.frozen import Int8Linear, Int8Matrix

RANK = 24
PADDING = 1
_FROZEN_LAYERS = 1
_DROPOUT = 0.05
_PARTS = (
    "attention.self.query",
    "attention.self.key",
    "attention.self.value",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
)


class Reader(nn.Module):
    def __init__(self, checkpoint: Checkpoint, *, fast: bool) -> None:
        """`fast` computes in bfloat16 and int8, which is far slower on a CPU that lacks them."""
        super().__init__()
        precision = torch.bfloat16 if fast else torch.float32
        self._config, self._precision = checkpoint.config, precision
        weights = load_file(checkpoint.folder / "model.safetensors")
        self._base = {name.removeprefix("roberta."): each.to(precision) for name, each in weights.items()}
        self._int8 = {
            name: (Int8Matrix(weight, self._base[f"{name}.bias"]), Int8Matrix(weight.T))
            for layer in range(self._config["num_hidden_layers"] if fast else 0)
            for name in (f"encoder.layer.{layer}.{part}" for part in _PARTS)
            for weight in [weights[f"roberta.{name}.weight"]]
        }
        layers = range(_FROZEN_LAYERS, self._config["num_hidden_layers"])
        self.learned: dict[str, nn.Parameter] = {}
        for name in (f"encoder.layer.{layer}.{part}" for layer in layers for part in _PARTS):
            outputs, inputs = self._base[f"{name}.weight"].shape
            self.learned[f"{name}.down"] = nn.Parameter(torch.randn(RANK, inputs) / inputs**0.5)
            self.learned[f"{name}.up"] = nn.Parameter(torch.zeros(outputs, RANK))
        head = torch.randn(COLUMNS, self._config["hidden_size"]) * 0.01
        head[[START, END]] = weights["qa_outputs.weight"].float()
        self.learned["head.weight"] = nn.Parameter(head)
        self.learned["head.bias"] = nn.Parameter(torch.zeros(COLUMNS))
        self.learned["head.sift.weight"] = nn.Parameter(torch.zeros(1, self._config["hidden_size"]))
        self.learned["head.sift.bias"] = nn.Parameter(torch.tensor([-4.0]))

    def adapter(self) -> dict[str, Tensor]:
        return {name: each.detach().clone() for name, each in self.learned.items()}

    def load_adapter(self, adapter: Mapping[str, Tensor]) -> None:
        for name, parameter in self.learned.items():
            parameter.data.copy_(adapter[name])

    def forward(self, ids: Tensor, lines: Tensor, needed: Tensor) -> Tensor:
        """From padded token ids, and each one's line, to the columns of `runtime.models.layout`.

        The `needed` tokens pass the sifting whatever their odds.
        """
        words, positions, types = (
            self._base[f"embeddings.{kind}_embeddings.weight"] for kind in ("word", "position", "token_type")
        )
        states = words[ids] + positions[PADDING + 1 : PADDING + 1 + ids.shape[1]] + types[0]
        states = self._norm(states, "embeddings")
        states = self._layers(states, ids != PADDING, range(SIFTED_AFTER))
        odds = self._odds_of_lines(states, lines)
        kept = _sifted(odds.detach(), lines, ids != PADDING) | needed
        rows = kept.argsort(dim=1, descending=True, stable=True)[:, : int(kept.sum(1).max())]
        real, each = kept.gather(1, rows), torch.arange(len(ids))[:, None]
        states = self._layers(
            states[each, rows], real, range(SIFTED_AFTER, self._config["num_hidden_layers"])
        )
        states = functional.dropout(states.float(), _DROPOUT, self.training)
        columns = torch.full((*ids.shape, COLUMNS), DROPPED)
        columns[each, rows] = self._head(states, "head").masked_fill(~real[..., None], DROPPED)
        return torch.cat([columns, odds[..., None]], 2)

    def _head(self, states: Tensor, name: str) -> Tensor:
        return functional.linear(states.float(), self.learned[f"{name}.weight"], self.learned[f"{name}.bias"])

    def _odds_of_lines(self, states: Tensor, lines: Tensor) -> Tensor:
        same = (lines[:, :, None] == lines[:, None, :]).float()
        return (same @ self._head(states, "head.sift").clamp(DROPPED, -DROPPED).exp()).log()[..., 0]

    def _layers(self, states: Tensor, real: Tensor, numbers: range) -> Tensor:
        mask = (~real).to(self._precision)[:, None, None, :] * -1e4
        for number in numbers:
            states = self._layer(states, mask, f"encoder.layer.{number}")
        return states

    def _layer(self, states: Tensor, mask: Tensor, name: str) -> Tensor:
        heads = self._config["num_attention_heads"]
        query, key, value = (
            self._linear(states, f"{name}.{part}").unflatten(-1, (heads, -1)).transpose(1, 2)
            for part in _PARTS[:3]
        )
        # By hand, since the fused kernel is several times slower on a CPU in bfloat16.
        attended = ((query * key.shape[-1] ** -0.5) @ key.transpose(2, 3) + mask).softmax(-1) @ value
        attended = self._linear(attended.transpose(1, 2).flatten(2), f"{name}.attention.output.dense")
        states = self._norm(states + attended, f"{name}.attention.output")
        inner = functional.gelu(self._linear(states, f"{name}.intermediate.dense"))
        return self._norm(states + self._linear(inner, f"{name}.output.dense"), f"{name}.output")

    def _linear(self, states: Tensor, name: str) -> Tensor:
        flat = states.flatten(0, 1)
        if self._int8:
            result = Int8Linear.apply(flat, *self._int8[name])
        else:
            result = functional.linear(flat, self._base[f"{name}.weight"], self._base[f"{name}.bias"])
        if f"{name}.up" in self.learned:
            down, up = (self.learned[f"{name}.{half}"].to(self._precision) for half in ("down", "up"))
            result = result.addmm_(flat @ down.T, up.T)
        return result.unflatten(0, states.shape[:2])

    def _norm(self, states: Tensor, name: str) -> Tensor:
        weight, bias = (self._base[f"{name}.LayerNorm.{each}"] for each in ("weight", "bias"))
        return functional.layer_norm(states, weight.shape, weight, bias, self._config["layer_norm_eps"])


def _sifted(odds: Tensor, lines: Tensor, real: Tensor) -> Tensor:
    odds = odds.masked_fill(lines < 0, -torch.inf)
    ahead = (odds[:, None, :] > odds[:, :, None]).sum(2)
    near = odds > odds.amax(1, keepdim=True) - SIFT_MARGIN
    return real & ((lines < 0) | near | (ahead < ALWAYS_KEPT))
