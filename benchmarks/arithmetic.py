"""How much of the processor's arithmetic the ONNX graphs use."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
import onnx
from onnx import helper, numpy_helper

from mentionary.utils.onnx import Graph

_PRODUCTS = ("MatMul", "MatMulIntegerToFloat")


class GraphCall(NamedTuple):
    graph: Graph
    tokens: int
    seconds: float  # of the processor


@contextmanager
def graph_calls() -> Iterator[list[GraphCall]]:
    """Record every call of a graph within the block."""
    calls = []
    call = Graph.__call__

    def timed(graph: Graph, inputs: dict[str, np.ndarray]) -> list[np.ndarray]:
        started = time.thread_time()
        outputs = call(graph, inputs)
        tokens = np.size(inputs.get("tokens", inputs.get("shapes", ())))
        calls.append(GraphCall(graph, tokens, time.thread_time() - started))
        return outputs

    with patch.object(Graph, "__call__", timed):
        yield calls


@cache
def operations_a_token(graph: Graph) -> int:
    """Two for each weight of a matrix product. Attention's own products are left out."""
    proto = onnx.load_from_string(graph.model).graph
    sizes = {tensor.name: int(np.prod(tensor.dims)) for tensor in proto.initializer}
    weights = [node.input[1] for node in proto.node if node.op_type in _PRODUCTS]
    return 2 * sum(sizes.get(name, 0) for name in weights)


def peak_operations() -> float:
    """The most operations a second that ONNX Runtime reaches on one core, in a large product."""
    size = 1024
    node = helper.make_node("MatMulInteger", ["rows", "weights"], ["product"])
    rows = helper.make_tensor_value_info("rows", onnx.TensorProto.UINT8, [size, size])
    product = helper.make_tensor_value_info("product", onnx.TensorProto.INT32, [size, size])
    weights = numpy_helper.from_array(np.ones((size, size), np.int8), "weights")
    proto = helper.make_graph([node], "peak", [rows], [product], [weights])
    model = helper.make_model(proto, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    graph = Graph(model.SerializeToString())
    inputs = {"rows": np.ones((size, size), np.uint8)}
    seconds = []
    for _ in range(50):
        started = time.thread_time()
        graph(inputs)
        seconds.append(time.thread_time() - started)
    return 2 * size**3 / min(seconds)
