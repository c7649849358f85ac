"""Turns a BERT-family checkpoint into an int8 ONNX graph, without torch."""

import re
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

from runtime.models import layout
from vault.errors import ModelError

GraphHead = Literal["states", "score", "span", "trained"]
Array = NDArray[Any]

FAMILIES = ("bert", "distilbert", "roberta", "xlm-roberta")
_DISTILBERT_NAMES = {
    "transformer.layer": "encoder.layer",
    "attention.q_lin": "attention.self.query",
    "attention.k_lin": "attention.self.key",
    "attention.v_lin": "attention.self.value",
    "attention.out_lin": "attention.output.dense",
    "sa_layer_norm": "attention.output.LayerNorm",
    "ffn.lin1": "intermediate.dense",
    "ffn.lin2": "output.dense",
    "output_layer_norm": "output.LayerNorm",
}
# Seven-bit weights: with eight, the 16-bit sums of AVX2's integer multiply overflow.
_WEIGHT_RANGE = 63


def build_graph(config: Mapping[str, Any], weights: Mapping[str, Array], head: GraphHead) -> ModelProto:
    """A graph from `ids` and `types` (one unpadded text) to `out`: token states, a score or token logits.

    For the trained reader, `types` are the lines of a `Layout`.
    """
    if config.get("model_type") not in FAMILIES or config.get("hidden_act", "gelu") != "gelu":
        raise ModelError(f"its type is {config.get('model_type')!r}; supported are {', '.join(FAMILIES)}")
    graph = _Graph(config, {_bert_name(name): array for name, array in weights.items()})
    layers = config.get("num_hidden_layers") or config["n_layers"]
    try:
        states, sifted = graph.embeddings(typed=head != "trained"), None
        for number in range(layers):
            if head == "trained" and number == layout.SIFTED_AFTER:
                sifted = graph.sift(states)
                states = sifted.states
            first_only = head == "score" and number == layers - 1
            states = graph.layer(states, f"encoder.layer.{number}", first_only)
        output = graph.head(states, head)
        return graph.finish(graph.unsift(output, sifted) if sifted else output)
    except KeyError as missing:
        raise ModelError(f"it has no weight {missing}; is it the right kind of model?") from None


def _bert_name(name: str) -> str:
    name = re.sub(r"^(bert|distilbert|roberta)\.", "", name)
    for distilbert, bert in _DISTILBERT_NAMES.items():
        name = name.replace(distilbert, bert)
    return name.replace("LayerNorm.gamma", "LayerNorm.weight").replace("LayerNorm.beta", "LayerNorm.bias")


class _Sifted(NamedTuple):
    states: str
    kept: str
    odds: str


class _Graph:
    def __init__(self, config: Mapping[str, Any], weights: Mapping[str, Array]) -> None:
        self._weights = weights
        self._heads = config.get("num_attention_heads") or config["n_heads"]
        self._epsilon = float(config.get("layer_norm_eps", 1e-12))
        self._first_position = config["pad_token_id"] + 1 if "roberta" in config["model_type"] else 0
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def embeddings(self, *, typed: bool) -> str:
        words = self._weight("embeddings.word_embeddings.weight")
        positions = self._weight("embeddings.position_embeddings.weight")[self._first_position :]
        types = self._weights.get("embeddings.token_type_embeddings.weight", np.zeros((1, words.shape[1])))
        types = np.resize(types, (2, words.shape[1])).astype(np.float32)
        kinds = "types" if typed else self._node("Sub", "types", "types")
        inputs = ("ids", kinds, words, positions, types, *self._affine("embeddings.LayerNorm"))
        states = self._fused("EmbedLayerNormalization", *inputs, epsilon=self._epsilon)
        self._nodes[-1].output.append("mask_index")  # unused, but the operator insists on it
        return states

    def layer(self, states: str, name: str, first_only: bool) -> str:
        """One transformer layer. A classifier reads only the first token of its last layer."""
        kept = self._node("Gather", states, np.array([0]), axis=1) if first_only else states
        query = self._linear(kept, f"{name}.attention.self.query")
        key = self._linear(states, f"{name}.attention.self.key")
        value = self._linear(states, f"{name}.attention.self.value")
        attended = self._fused("MultiHeadAttention", query, key, value, num_heads=self._heads)
        states = self._residual(attended, kept, f"{name}.attention.output")
        inner = self._fused("Gelu", self._linear(states, f"{name}.intermediate.dense"))
        return self._residual(inner, states, f"{name}.output")

    def sift(self, states: str) -> _Sifted:
        """Drops the lines that are unlikely to hold a mark, as `layout` describes."""
        node, bound = self._node, np.array(-layout.DROPPED, np.float32)
        lines = node("Transpose", "types")
        same = node("Cast", node("Equal", lines, "types"), to=TensorProto.FLOAT)
        logits = node("Clip", self._exact_linear(states, "head.sift"), np.array(-bound), bound)
        odds = node("Log", node("MatMul", same, node("Exp", logits)))
        outside = node("Less", lines, np.array(0, np.int32))
        own = node("Where", outside, np.array(-np.inf, np.float32), odds)
        near = node(
            "Greater", own, node("Sub", node("ReduceMax", own), np.array(layout.SIFT_MARGIN, np.float32))
        )
        better = node(
            "Cast", node("Greater", node("Transpose", own, perm=[0, 2, 1]), own), to=TensorProto.FLOAT
        )
        leading = node(
            "Less", node("ReduceSum", better, np.array([2])), np.array(layout.ALWAYS_KEPT, np.float32)
        )
        kept = node("Reshape", node("Or", outside, node("Or", near, leading)), np.array([-1]))
        return _Sifted(node("Compress", states, kept, axis=1), kept, odds)

    def unsift(self, output: str, sifted: _Sifted) -> str:
        """A row for every token again, with its line's odds."""
        node, dropped = self._node, np.full((1, 1, layout.COLUMNS), layout.DROPPED, np.float32)
        kept = node("Cast", sifted.kept, to=TensorProto.INT64)
        rows = node("Mul", node("CumSum", kept, np.array([0])), kept)
        whole = node("Gather", node("Concat", dropped, output, axis=1), rows, axis=1)
        return node("Concat", whole, sifted.odds, axis=2)

    def head(self, states: str, head: GraphHead) -> str:
        if head == "states":
            return states
        if head == "span":
            return self._exact_linear(states, "qa_outputs")
        if head == "trained":
            return self._exact_linear(states, "head")
        roberta = "classifier.out_proj.weight" in self._weights
        pooler, classifier = (
            ("classifier.dense", "classifier.out_proj") if roberta else ("pooler.dense", "classifier")
        )
        return self._exact_linear(self._node("Tanh", self._exact_linear(states, pooler)), classifier)

    def finish(self, output: str) -> ModelProto:
        self._nodes.append(helper.make_node("Identity", [output], ["out"]))
        inputs = [
            helper.make_tensor_value_info(n, TensorProto.INT32, [1, "length"]) for n in ("ids", "types")
        ]
        outputs = [helper.make_tensor_value_info("out", TensorProto.FLOAT, None)]
        graph = helper.make_graph(self._nodes, "encoder", inputs, outputs, self._constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8)

    def _residual(self, inner: str, skip: str, name: str) -> str:
        projected = self._linear(inner, f"{name}.dense")
        norm = self._affine(f"{name}.LayerNorm")
        return self._node(
            "LayerNormalization", self._node("Add", projected, skip), *norm, epsilon=self._epsilon
        )

    def _linear(self, states: str, name: str) -> str:
        weight, bias = self._affine(name)
        scale = np.maximum(np.abs(weight).max(axis=1), 1e-12) / np.float32(_WEIGHT_RANGE)
        quantised = np.rint(weight.T / scale).astype(np.int8)
        return self._fused("DynamicQuantizeMatMul", states, quantised, scale, "", bias)

    def _exact_linear(self, states: str, name: str) -> str:
        weight, bias = self._affine(name)
        return self._node("Add", self._node("MatMul", states, weight.T), bias)

    def _weight(self, name: str) -> Array:
        return self._weights[name].astype(np.float32)

    def _affine(self, name: str) -> tuple[Array, Array]:
        return self._weight(f"{name}.weight"), self._weight(f"{name}.bias")

    def _fused(self, operator: str, *inputs: str | Array, **attributes: Any) -> str:
        return self._node(operator, *inputs, domain="com.microsoft", **attributes)

    def _node(self, operator: str, *inputs: str | Array, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = f"n{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, array: Array) -> str:
        name = f"c{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(array, order="C"), name))
        return name
