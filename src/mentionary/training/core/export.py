"""From torch to ONNX."""

import io
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from torch import nn

from mentionary.errors import MentionaryError
from mentionary.utils.onnx import Graph

Inputs = Mapping[str, NDArray[Any]]
_TOLERANCE = 0.01  # far above rounding, and far below what a wrong trace gives


def export(model: nn.Module, examples: Sequence[Inputs]) -> Graph:
    """Trace a model into ONNX, and check the graph against torch.

    Args:
        model: On the CPU. It is left in evaluation mode.
        examples: Inputs by name, in the order of `forward`'s arguments. The first is traced, and
            all are checked. They should differ in shape, since a trace can mistake a size for a
            constant.

    Returns:
        The graph, in which every axis of every input may vary in size.

    Raises:
        MentionaryError: If an output differs from torch's by 0.01 or more.
    """
    model.eval()
    graph = Graph(_with_weight_names(_trace(model, examples[0]), model))
    for inputs in examples:
        difference = _largest_difference(graph, model, inputs)
        if not difference < _TOLERANCE:  # this also catches NaN
            raise MentionaryError(
                f"The exported model differs from the trained one by {difference:.3g}. "
                "Try another encoder, or other versions of torch and transformers."
            )
    return graph


def _trace(model: nn.Module, inputs: Inputs) -> bytes:
    """The model as serialised ONNX, in which every axis of every input is dynamic."""
    axes = {}
    for name, array in inputs.items():
        axes[name] = {axis: f"{name}_{axis}" for axis in range(array.ndim)}
    buffer: Any = io.BytesIO()
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            model,
            _as_arguments(inputs),
            buffer,
            input_names=list(inputs),
            dynamic_axes=axes,
            opset_version=17,
            dynamo=False,  # tracing takes a second, and the default exporter most of a minute
        )
    serialised: bytes = buffer.getvalue()
    return serialised


def _largest_difference(graph: Graph, model: nn.Module, inputs: Inputs) -> float:
    """How far any output of the graph is from the model's."""
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        outputs = model(*_as_arguments(inputs))
    if not isinstance(outputs, tuple):
        outputs = (outputs,)
    differences = []
    for actual, expected in zip(graph(inputs), outputs, strict=True):
        differences.append(np.abs(actual - expected.numpy()).max())
    return float(np.max(differences))


def _as_arguments(inputs: Inputs) -> tuple[torch.Tensor, ...]:
    return tuple(torch.as_tensor(array) for array in inputs.values())


def _with_weight_names(serialised: bytes, model: nn.Module) -> bytes:
    """Give back their names to the weight matrices, which the exporter transposes and numbers.

    A transposed matrix is named after its parameter, with ".T" at the end.
    """
    names_by_content = {}
    for name, module in model.named_modules():
        if isinstance(module, nn.Linear):
            content = module.weight.detach().T.numpy().tobytes()
            names_by_content[hash(content)] = f"{name}.weight.T"

    proto = onnx.load_from_string(serialised)
    renamed = {}
    for tensor in proto.graph.initializer:
        if tensor.name.startswith("onnx::") and hash(tensor.raw_data) in names_by_content:
            renamed[tensor.name] = names_by_content.pop(hash(tensor.raw_data))
            tensor.name = renamed[tensor.name]
    for node in proto.graph.node:
        node.input[:] = [renamed.get(name, name) for name in node.input]
    named: bytes = proto.SerializeToString()
    return named
