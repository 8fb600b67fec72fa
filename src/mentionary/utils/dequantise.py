"""Turning a model's int8 matrix products into float16 ones, for a GPU.

Training stores each product with a weight matrix as these steps (`training/core/quantise.py`):

    scaled = Mul(activations, 1 / token_scales)
    rounded = QuantizeLinear(scaled)
    product = MatMulIntegerToFloat(rounded, weight_levels, 1, weight_scales)
    output = Mul(product, token_scales)

ONNX Runtime has no CUDA kernel for `MatMulIntegerToFloat`, so it would run every product on the
CPU. Here the steps become one float16 `MatMul`, which tensor cores run. All else stays in float32,
as in mixed-precision training (Micikevicius et al. 2018).
"""

from collections.abc import Sequence

import numpy as np
import onnx
from onnx import NodeProto, TensorProto, helper, numpy_helper

_INT8_PRODUCT = "MatMulIntegerToFloat"


def with_float16_products(model: bytes) -> bytes:
    """Rewrite each int8 product of a model in float16.

    Args:
        model: A serialised ONNX model.

    Returns:
        A serialised model with the same inputs and outputs. A model without int8 products is
        returned unchanged.
    """
    proto = onnx.load_from_string(model)
    graph = proto.graph
    if all(node.op_type != _INT8_PRODUCT for node in graph.node):
        return model

    producers = {output: node for node in graph.node for output in node.output}
    constants = {tensor.name: tensor for tensor in graph.initializer}
    nodes = []
    for node in graph.node:
        product = producers.get(node.input[0]) if node.op_type == "Mul" else None
        if product is None or product.op_type != _INT8_PRODUCT:
            nodes.append(node)
            continue
        rounding = producers[product.input[0]]
        scaling = producers[rounding.input[0]]
        weights = _float16_weights(constants[product.input[1]], constants[product.input[3]])
        constants[weights.name] = weights
        nodes += _float16_product(scaling.input[0], weights.name, node.output[0])

    nodes, used_names = _without_unused(nodes, [output.name for output in graph.output])
    used_constants = [tensor for name, tensor in constants.items() if name in used_names]
    rewritten = helper.make_graph(nodes, graph.name, graph.input, graph.output, used_constants)
    result = helper.make_model(
        rewritten, opset_imports=proto.opset_import, ir_version=proto.ir_version
    )
    serialised: bytes = result.SerializeToString()
    return serialised


def _float16_weights(levels: TensorProto, scales: TensorProto) -> TensorProto:
    """The matrix that int8 levels (inputs, outputs) and their scales (outputs,) stand for."""
    weights = numpy_helper.to_array(levels) * numpy_helper.to_array(scales)
    return numpy_helper.from_array(weights.astype(np.float16), f"{levels.name}/float16")


def _float16_product(activations: str, weights: str, output: str) -> list[NodeProto]:
    """The nodes that multiply float32 activations by float16 weights, and give float32."""
    halved = f"{output}/float16_activations"
    product = f"{output}/float16_product"
    return [
        helper.make_node("Cast", [activations], [halved], to=TensorProto.FLOAT16),
        helper.make_node("MatMul", [halved, weights], [product]),
        helper.make_node("Cast", [product], [output], to=TensorProto.FLOAT),
    ]


def _without_unused(
    nodes: Sequence[NodeProto], outputs: Sequence[str]
) -> tuple[list[NodeProto], set[str]]:
    """The nodes that the outputs depend on, in order, and the names of the values they read."""
    used_names = set(outputs)
    kept = []
    for node in reversed(nodes):
        if used_names.intersection(node.output):
            kept.append(node)
            used_names.update(node.input)
    kept.reverse()
    return kept, used_names
