"""Running ONNX graphs."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

from numpy.typing import NDArray

from mentionary.utils.cores import usable_cores

Item = TypeVar("Item")
Result = TypeVar("Result")
Map = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]
_PROVIDERS = ("CUDAExecutionProvider", "CPUExecutionProvider")


class Graph:
    """An ONNX model that runs on the calling thread, or on CUDA. It pickles as its bytes.

    Args:
        model: The serialised model.

    Attributes:
        batch_tokens: How many tokens a batch should hold.
    """

    batch_tokens = 384  # what stays in a core's cache

    def __init__(self, model: bytes) -> None:
        import onnxruntime  # slow to import, and plain lookup never needs it

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # a plan for each input shape would grow without end
        options.log_severity_level = 3
        self.model = model
        providers = [name for name in _PROVIDERS if name in onnxruntime.get_available_providers()]
        self._session = onnxruntime.InferenceSession(model, options, providers)
        self._inputs = [value.name for value in self._session.get_inputs()]

    def __reduce__(self) -> tuple[type["Graph"], tuple[bytes]]:
        return Graph, (self.model,)

    def __call__(self, inputs: Mapping[str, NDArray[Any]]) -> list[NDArray[Any]]:
        """Run the graph on arrays by name, ignoring any that it lacks, and return its outputs."""
        outputs: list[NDArray[Any]] = self._session.run(None, {n: inputs[n] for n in self._inputs})
        return outputs


@contextmanager
def thread_map() -> Iterator[Map]:
    """A `map` that starts all its calls at once, in a thread for each of the `usable_cores`.

    A batch to each core is faster than all cores to each batch. On one core it is the plain `map`.
    """
    if (cores := usable_cores()) == 1:
        yield map
        return
    pool = ThreadPoolExecutor(cores)
    try:
        yield pool.map
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def on_all_cores(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Map in threads, and wait for all the results.

    Args:
        work: A function that releases the GIL, such as one that calls a `Graph`.
        items: Its arguments.

    Returns:
        The results, in the order of `items`.
    """
    with thread_map() as start:
        return list(start(work, items))
