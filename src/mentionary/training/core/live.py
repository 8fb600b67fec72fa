"""Running a model that is still in torch wherever an exported one is expected."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any

import torch
from numpy.typing import NDArray
from torch import nn

from mentionary.training.core.encoder import mixed_precision
from mentionary.training.core.loop import as_tensors
from mentionary.utils.onnx import Graph

_GPU_BATCH_TOKENS = 8192  # each core's thread may have a batch on the GPU at once


class LiveGraph(Graph):
    """A frozen copy of a torch model, which is called as a `Graph` is. It cannot be saved.

    Args:
        model: It has a submodule `encoder`, which runs in `mixed_precision`.
        device: Where the copy runs.
    """

    def __init__(self, model: nn.Module, device: str) -> None:
        self._device = torch.device(device)
        self._network = deepcopy(model).eval().to(self._device)
        self._network.get_submodule("encoder").to(mixed_precision(self._device))

    @property
    def batch_tokens(self) -> int:
        return super().batch_tokens if self._device.type == "cpu" else _GPU_BATCH_TOKENS

    def __call__(self, inputs: Mapping[str, NDArray[Any]]) -> list[NDArray[Any]]:
        with torch.no_grad():
            outputs = self._network(**as_tensors(inputs, self._device))
        if not isinstance(outputs, tuple):
            outputs = (outputs,)
        return [output.cpu().numpy() for output in outputs]
