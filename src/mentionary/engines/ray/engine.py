"""The engine that runs on Ray Data.

Only this process reads input and writes output, so a cluster's machines need no disk in common.
"""

import logging
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from mentionary.engines.ray.session import check_address, ray_session
from mentionary.engines.tagger import Chunk, ChunkTagger, Results, Tagged
from mentionary.errors import MentionaryError
from mentionary.utils.devices import CPU
from mentionary.utils.extras import require
from mentionary.utils.progress import logger


class Allocation(NamedTuple):
    """What a run asks of Ray. Each worker also has one core.

    Attributes:
        workers: How many workers.
        gpus_each: Ray's `num_gpus` for each worker. Under 1, several share a GPU.
    """

    workers: int
    gpus_each: float


def allocate(resources: Mapping[str, float], device: str, workers: int | None) -> Allocation:
    """Share a cluster among workers.

    Args:
        resources: What the cluster has, as `ray.cluster_resources` gives it.
        device: Where the workers tag.
        workers: How many the user asks for, if any.

    Raises:
        MentionaryError: If the device is a GPU, and the cluster has none.
    """
    if device == CPU:
        return Allocation(workers or int(resources.get("CPU", 1)), gpus_each=0)
    gpus = int(resources.get("GPU", 0))
    if gpus == 0:
        raise MentionaryError(
            "The device cuda needs a GPU, and Ray has none. Add a machine that has one, with "
            "mentionary[ray], onnx and onnxruntime-gpu installed, or leave out --device."
        )
    workers = workers or gpus
    workers_a_gpu = math.ceil(workers / gpus)
    return Allocation(workers, gpus_each=1 / workers_a_gpu)


@dataclass(frozen=True)
class RayEngine:
    """The `Engine` that tags on Ray's workers.

    Attributes:
        address: The cluster to join, as HOST:PORT or "auto". With None, a local Ray is started.
        workers: How many to start. With None, one for each core, or for each GPU.

    Raises:
        MentionaryError: If Ray is not installed, or nothing answers at the address.
    """

    address: str | None = None
    workers: int | None = None

    def __post_init__(self) -> None:
        require("ray", "--engine ray")
        if self.address:
            check_address(self.address)

    def __call__(self, tagger: ChunkTagger, chunks: Iterable[Chunk], scratch: Path) -> Results:
        """Yield each chunk's key and result. If Ray gives up, raise `MentionaryError`."""
        # All input is read first: Ray Data must know its blocks, and a bad record costs no tagging.
        paths = []
        for chunk in chunks:
            path = scratch / chunk.key
            path.write_bytes(chunk.records)
            paths.append(path)
        if not paths:
            return
        with ray_session(self.address, self.workers, use_gpus=tagger.pipeline.device != CPU):
            from ray.data.exceptions import ExecutionTimeoutError
            from ray.exceptions import RayError

            try:
                yield from self._tag(tagger, paths)
            except (RayError, ExecutionTimeoutError) as error:
                last_line = str(error).strip().rpartition("\n")[2]
                raise MentionaryError(
                    f"Ray gave up: {last_line}\nEach machine needs this version of "
                    "mentionary[ray], and each worker a free core and memory for the model."
                ) from error

    def _tag(self, tagger: ChunkTagger, paths: Sequence[Path]) -> Results:
        import ray.data

        from mentionary.engines.ray.worker import Actor, fetch

        _configure()
        allocation = allocate(ray.cluster_resources(), tagger.pipeline.device, self.workers)
        pool = ray.data.ActorPoolStrategy(
            size=min(allocation.workers, len(paths)), max_tasks_in_flight_per_actor=1
        )
        this_machine = {"ray.io/node-id": ray.get_runtime_context().get_node_id()}
        names = ray.data.from_items([str(path) for path in paths], override_num_blocks=len(paths))
        chunks = names.map_batches(
            fetch,
            batch_format="pyarrow",
            compute=ray.data.TaskPoolStrategy(size=1),
            num_cpus=0,
            label_selector=this_machine,
        )
        results = chunks.map_batches(
            Actor,
            batch_format="pyarrow",
            batch_size=1,  # a row is a chunk. With GPUs, Ray wants the size to be given
            compute=pool,
            fn_constructor_args=(ray.put(tagger), version("mentionary")),
            num_cpus=1,
            num_gpus=allocation.gpus_each,
        )
        blocks: Iterable[Any] = results.iter_batches(
            batch_size=None, batch_format="pyarrow", prefetch_batches=0
        )
        for block in blocks:
            [result] = block.to_pylist()
            if "error" in result:
                raise MentionaryError(result["error"])
            for warning in result["warnings"]:
                logger.warning(warning)
            tagged = Tagged(**{name: result[name] for name in Tagged._fields})
            yield result["key"], tagged


def _configure() -> None:
    """Keep Ray Data quiet, and let it replace a worker that is lost while it loads."""
    from ray.data import DataContext

    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    context = DataContext.get_current()
    context.enable_progress_bars = False
    context.max_consecutive_actor_init_deaths = 3
