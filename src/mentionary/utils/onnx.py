"""Running ONNX graphs, a batch to each core."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Lock
from typing import Any, TypeVar

from numpy.typing import NDArray

from mentionary.utils.cores import usable_cores
from mentionary.utils.devices import CPU, CUDA, cpu_session, cuda_session, current_device

Item = TypeVar("Item")
Result = TypeVar("Result")
Map = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]

_BATCH_TOKENS = {
    CPU: 1024,  # the graph is as fast at 192, but its thread queues for the GIL after each batch
    CUDA: 8192,  # a layer's activations then take about 100 MB in the largest encoder
}
_GPU_THREADS = 2  # one copies its batch while the other's is computed


class Graph:
    """An ONNX model that runs on the `current_device`. It pickles as its bytes.

    Args:
        model: The serialised model.
    """

    def __init__(self, model: bytes) -> None:
        self.model = model
        self._cpu_session = cpu_session(model)
        self._cuda_session = None
        self._starting_cuda = Lock()
        self._input_names = [value.name for value in self._cpu_session.get_inputs()]

    def __reduce__(self) -> tuple[type["Graph"], tuple[bytes]]:
        return Graph, (self.model,)

    @property
    def batch_tokens(self) -> int:
        """How many tokens a batch should hold on the current device."""
        return _BATCH_TOKENS[current_device.get()]

    def __call__(self, inputs: Mapping[str, NDArray[Any]]) -> list[NDArray[Any]]:
        """Run the graph.

        Args:
            inputs: Arrays by name. Any that the graph does not take are ignored.

        Returns:
            The graph's outputs, in order.
        """
        needed = {name: inputs[name] for name in self._input_names}
        outputs: list[NDArray[Any]] = self._session().run(None, needed)
        return outputs

    def _session(self) -> Any:
        if current_device.get() == CPU:
            return self._cpu_session
        with self._starting_cuda:
            if self._cuda_session is None:
                self._cuda_session = cuda_session(self.model)
        return self._cuda_session


@contextmanager
def thread_map() -> Iterator[Map]:
    """A `map` that starts all its calls at once in threads, which inherit the current device.

    There is a thread for each of the `usable_cores`. A worker process has one core, so there this
    is the plain `map`.
    """
    device = current_device.get()
    threads = usable_cores()
    if device == CUDA:
        threads = min(threads, _GPU_THREADS)
    if threads == 1:
        yield map
        return
    pool = ThreadPoolExecutor(threads, initializer=current_device.set, initargs=(device,))
    try:
        yield pool.map
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def on_all_cores(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Call a function on each item in threads, and wait for all the results.

    Args:
        work: A function that releases the GIL, such as one that calls a `Graph`.
        items: Its arguments.

    Returns:
        The results, in the order of `items`.
    """
    with thread_map() as start:
        return list(start(work, items))
