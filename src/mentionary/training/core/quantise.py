"""Int8 weights, with activations scaled token by token.

ONNX Runtime's dynamic quantisation takes one scale for a whole batch, so that a sentence's
scores depend on its neighbours. With a scale for each token they do not, and less is rounded away.
This is the vector-wise quantisation of LLM.int8() (Dettmers et al. 2022), without its outliers.

`utils/dequantise.py` undoes the products for a GPU, and knows the order of their nodes.
"""

from collections.abc import Callable, Hashable, Mapping
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from mentionary.utils.onnx import Graph
from mentionary.utils.progress import logger

_LEAST_AGREEMENT = 0.98  # of the clear decisions, for the int8 graph to be kept
_CLEAR_MARGIN = 0.05  # nearer the threshold, a decision is a toss-up that any rounding may turn
_ZERO_POINT = 128  # activations are unsigned, which has the fastest kernels
_WEIGHT_LEVELS = 63  # 7 bits, or sums of products saturate on processors without VNNI
_TABLE_LEVELS = 127  # a table is only looked up, so it has all 8 bits
_LEVELS = "/levels"  # the ending of the name of a weight matrix in int8
_SCALES = "/scales"  # the ending of the name of its columns' scales
_SMALL_TABLE = 1024  # rows; tables of positions and widths stay in float


def quantised_if_faithful(
    graph: Graph, decisions: Callable[[Graph], Mapping[Hashable, float]]
) -> tuple[Graph, str]:
    """Quantise a graph, unless that changes its decisions. Then it logs a warning.

    Args:
        graph: In float32.
        decisions: Runs a graph on a sample, and gives what it accepts, such as its mentions, each
            with its score's margin over the threshold. Each graph must accept 98% of what the
            other accepts by a clear margin.

    Returns:
        The graph to keep, and its precision: "int8" or "float32".
    """
    quantised = Graph(quantise(graph.model))
    agreement = _agreement(decisions(graph), decisions(quantised))
    if agreement >= _LEAST_AGREEMENT:
        return quantised, "int8"
    logger.warning(
        "The int8 model agrees with the float one on only %.1f%% of a sample. "
        "Keeping float, which tags more slowly.",
        100 * agreement,
    )
    return graph, "float32"


def _agreement(first: Mapping[Hashable, float], second: Mapping[Hashable, float]) -> float:
    """The share of each side's clear decisions that the other side also made."""
    is_shared = []
    for margins, other_margins in ((first, second), (second, first)):
        for decision, margin in margins.items():
            if margin >= _CLEAR_MARGIN:
                is_shared.append(decision in other_margins)
    return sum(is_shared) / len(is_shared) if is_shared else 1.0


def quantise(model: bytes) -> bytes:
    """Rewrite in int8 each product with a weight matrix, and each large embedding table.

    Args:
        model: A serialised ONNX model in float32.

    Returns:
        A serialised model with the same inputs and outputs.
    """
    proto = onnx.load_from_string(model)
    graph = proto.graph
    weights = {tensor.name: tensor for tensor in graph.initializer if len(tensor.dims) == 2}
    builder = _Builder()
    for node in graph.node:
        if node.op_type == "MatMul" and node.input[1] in weights:
            builder.add_product(node, numpy_helper.to_array(weights[node.input[1]]))
        elif (
            node.op_type == "Gather"
            and node.input[0] in weights
            and weights[node.input[0]].dims[0] > _SMALL_TABLE
        ):
            builder.add_table(node, numpy_helper.to_array(weights[node.input[0]]))
        else:
            builder.nodes.append(node)

    used_names = {name for node in builder.nodes for name in node.input}
    constants = [tensor for tensor in graph.initializer if tensor.name in used_names]
    constants += builder.constants
    rewritten = helper.make_graph(builder.nodes, graph.name, graph.input, graph.output, constants)
    opsets = [*proto.opset_import, helper.make_opsetid("com.microsoft", 1)]
    result = helper.make_model(rewritten, opset_imports=opsets, ir_version=proto.ir_version)
    serialised: bytes = result.SerializeToString()
    return serialised


def stored_weights(model: bytes) -> dict[str, NDArray[Any]]:
    """Read the weights of a quantised export back, in float and by their names in torch.

    Each is put at a seeded random place among the values that round to its level (dithering).
    Fine-tuning moves a weight by less than half a level, so one that started exactly on its level
    would be rounded back to it, and the next quantisation would undo the training.

    Args:
        model: What `quantise` gave.
    """
    initializers = onnx.load_from_string(model).graph.initializer
    weights = {tensor.name: numpy_helper.to_array(tensor) for tensor in initializers}
    rng = np.random.default_rng(0)
    for name in list(weights):
        if name.endswith(_LEVELS):
            matrix = name.removesuffix(_LEVELS)
            dither = rng.random(weights[name].shape, np.float32) - 0.5
            transposed = (weights[name] + dither) * weights[matrix + _SCALES]
            weights[matrix.removesuffix(".T")] = transposed.T
    return weights


class _Builder:
    """Collects the nodes and constants of the int8 graph."""

    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []
        self._activations: dict[str, tuple[str, str]] = {}
        self._one = self._constant(np.float32(1))
        self._zero_point = self._constant(np.uint8(_ZERO_POINT))

    def add_product(self, node: onnx.NodeProto, weight: NDArray[np.float32]) -> None:
        """Add the int8 form of a `MatMul` with a weight matrix (inputs, outputs)."""
        levels, scales = _to_int8(weight, _WEIGHT_LEVELS, axis=0)
        if node.input[0] not in self._activations:  # query, key and value share their input
            self._activations[node.input[0]] = self._quantised(node.input[0])
        activation, token_scales = self._activations[node.input[0]]
        product = self._node(
            "MatMulIntegerToFloat",
            activation,
            self._constant(levels, f"{node.input[1]}{_LEVELS}"),
            self._one,
            self._constant(scales.ravel(), f"{node.input[1]}{_SCALES}"),
            self._zero_point,
            domain="com.microsoft",
        )
        self.nodes.append(helper.make_node("Mul", [product, token_scales], node.output))

    def add_table(self, node: onnx.NodeProto, weight: NDArray[np.float32]) -> None:
        """Add the int8 form of a `Gather` from an embedding table (rows, dimension)."""
        levels, scales = _to_int8(weight, _TABLE_LEVELS, axis=1)
        row_levels = self._node("Gather", self._constant(levels), node.input[1])
        row_scales = self._node("Gather", self._constant(scales), node.input[1])
        rows = self._node("Cast", row_levels, to=onnx.TensorProto.FLOAT)
        self.nodes.append(helper.make_node("Mul", [rows, row_scales], node.output))

    def _quantised(self, value: str) -> tuple[str, str]:
        """Add the nodes that round activations. Returns the names of their levels and scales."""
        largest = self._node("ReduceMax", self._node("Abs", value), axes=[-1])
        largest = self._node("Max", largest, self._constant(np.float32(1e-8)))
        scales = self._node("Div", largest, self._constant(np.float32(_ZERO_POINT - 1)))
        scaled = self._node("Mul", value, self._node("Reciprocal", scales))
        return self._node("QuantizeLinear", scaled, self._one, self._zero_point), scales

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        """Add a node, and return the name of its output."""
        output = f"int8/{operator}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def _constant(self, value: NDArray[Any] | np.generic, name: str = "") -> str:
        """Add a constant, and return its name."""
        name = name or f"int8/constant_{len(self.constants)}"
        if all(constant.name != name for constant in self.constants):  # a weight may be shared
            self.constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name


def _to_int8(
    weight: NDArray[np.float32], levels: int, axis: int
) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Round weights to integers up to `levels`, with one scale for all the values along `axis`."""
    largest = np.abs(weight).max(axis=axis, keepdims=True)
    scales = np.maximum(largest, 1e-8) / np.float32(levels)
    return np.rint(weight / scales).astype(np.int8), scales
