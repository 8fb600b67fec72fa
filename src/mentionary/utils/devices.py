"""Where ONNX graphs run: on the CPU, or on an NVIDIA GPU.

The device belongs to a call and not to a graph, because pipelines share graphs, such as those of
`people` and of the assertion classifier. A pipeline runs its stages inside `running_on`.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from contextvars import ContextVar
from functools import cache
from importlib.util import find_spec
from typing import Any

from mentionary.errors import MentionaryError
from mentionary.utils.arguments import check_choice

CPU = "cpu"
CUDA = "cuda"
DEVICES = (CPU, CUDA)
CPU_PROVIDER = "CPUExecutionProvider"
CUDA_PROVIDER = "CUDAExecutionProvider"
# By default cuDNN searches long for a convolution algorithm at each new shape, and batches vary.
_CUDA_OPTIONS = {"cudnn_conv_algo_search": "HEURISTIC"}
# The two builds of ONNX Runtime install into one folder, so an extra cannot add the second.
_INSTALL = "pip uninstall -y onnxruntime && pip install onnx 'onnxruntime-gpu[cuda,cudnn]>=1.21'"

current_device: ContextVar[str] = ContextVar("device", default=CPU)


@contextmanager
def running_on(device: str) -> Iterator[None]:
    """Run on a device each graph that this thread calls within the block.

    Args:
        device: "cpu" or "cuda".
    """
    token = current_device.set(device)
    try:
        yield
    finally:
        current_device.reset(token)


def check_device(device: str) -> None:
    """Check that this process can run graphs on a device.

    Args:
        device: "cpu" or "cuda".

    Raises:
        MentionaryError: If the device is unknown, or missing. The message says what to install.
    """
    check_choice("device", device, DEVICES)
    if device == CUDA:
        _check_cuda(CUDA_PROVIDER)


def cpu_session(model: bytes) -> Any:
    """An ONNX Runtime session that runs a serialised model on the calling thread."""
    return _session(model, CPU_PROVIDER, {})


def cuda_session(model: bytes) -> Any:
    """An ONNX Runtime session that runs a serialised model on the GPU.

    Raises:
        MentionaryError: If the GPU cannot be used.
    """
    from mentionary.utils.dequantise import with_float16_products

    on_gpu = with_float16_products(model)
    with redirect_stdout(sys.stderr):  # ONNX Runtime prints its troubles where records may go
        session = _session(on_gpu, CUDA_PROVIDER, _CUDA_OPTIONS)
    # Where CUDA fails to start, ONNX Runtime takes the CPU and raises nothing.
    if CUDA_PROVIDER not in session.get_providers():
        raise MentionaryError(
            "The device cuda did not start. Check that nvidia-smi shows a GPU with free memory, "
            f"and that the CUDA libraries are installed: {_INSTALL}"
        )
    session.disable_fallback()
    return session


@cache
def _check_cuda(provider: str) -> None:
    """Load the CUDA libraries, and start a session that does nothing, once for each process."""
    import onnxruntime

    if provider not in onnxruntime.get_available_providers() or not find_spec("onnx"):
        raise MentionaryError(
            f"The device cuda needs an NVIDIA GPU, and ONNX Runtime's build for it: {_INSTALL}"
        )
    from onnx import TensorProto, helper

    with redirect_stdout(sys.stderr):
        onnxruntime.preload_dlls()  # pip puts the libraries where the system does not look
    given = helper.make_tensor_value_info("given", TensorProto.FLOAT, [1])
    negated = helper.make_tensor_value_info("negated", TensorProto.FLOAT, [1])
    node = helper.make_node("Neg", ["given"], ["negated"])
    graph = helper.make_graph([node], "probe", [given], [negated])
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    cuda_session(model.SerializeToString())


def _session(model: bytes, provider: str, provider_options: dict[str, str]) -> Any:
    import onnxruntime  # slow to import, and plain lookup never needs it

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # a batch to each core beats all cores to each batch
    options.enable_mem_pattern = False  # a plan for each input shape would grow without end
    options.log_severity_level = 3  # errors only
    return onnxruntime.InferenceSession(model, options, [provider], [provider_options])
