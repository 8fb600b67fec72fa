"""The engine that runs on Ray Data. Only this process reads input and writes output, so the
machines of a cluster need no disk in common."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from mentionary.engines.ray.session import check_address, ray_session
from mentionary.engines.tagger import Chunk, Results, Tagged, Tagger
from mentionary.errors import MentionaryError
from mentionary.utils.extras import require
from mentionary.utils.progress import logger


@dataclass(frozen=True)
class RayEngine:
    """The `Engine` that tags on Ray's workers.

    Attributes:
        address: The cluster to join, as HOST:PORT or "auto". With None, a local Ray is started.
        workers: How many to start. With None, one for each core.

    Raises:
        MentionaryError: If Ray is not installed, or nothing answers at the address.
    """

    address: str | None = None
    workers: int | None = None

    def __post_init__(self) -> None:
        require("ray", "--engine ray")
        if self.address:
            check_address(self.address)

    def __call__(self, tagger: Tagger, chunks: Iterable[Chunk], scratch: Path) -> Results:
        """Yield each chunk's key and result. If Ray gives up, raise `MentionaryError`."""
        # All input is read first: Ray Data must know its blocks, and a bad record costs no tagging.
        paths = []
        for chunk in chunks:
            paths.append(scratch / chunk.key)
            paths[-1].write_bytes(chunk.records)
        if not paths:
            return
        with ray_session(self.address, self.workers):
            from ray.data.exceptions import ExecutionTimeoutError
            from ray.exceptions import RayError

            try:
                yield from self._tag(tagger, paths)
            except (RayError, ExecutionTimeoutError) as error:
                cause = str(error).strip().rpartition("\n")[2]
                raise MentionaryError(
                    f"Ray gave up: {cause}\nEach machine needs this version of mentionary[ray], "
                    "and each worker a free core and memory for the model."
                ) from error

    def _tag(self, tagger: Tagger, paths: Sequence[Path]) -> Results:
        import ray.data

        from mentionary.engines.ray.worker import Actor, fetch

        _configure()
        workers = self.workers or int(ray.cluster_resources().get("CPU", 1))
        pool = ray.data.ActorPoolStrategy(
            size=min(workers, len(paths)), max_tasks_in_flight_per_actor=1
        )
        results = (
            ray.data.from_items(list(map(str, paths)), override_num_blocks=len(paths))
            .map_batches(
                fetch,
                batch_format="pyarrow",
                compute=ray.data.TaskPoolStrategy(size=1),
                num_cpus=0,
                label_selector={"ray.io/node-id": ray.get_runtime_context().get_node_id()},
            )
            .map_batches(
                Actor,
                batch_format="pyarrow",
                compute=pool,
                fn_constructor_args=(ray.put(tagger), version("mentionary")),
                num_cpus=1,
            )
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
            yield result["key"], Tagged(*(result[name] for name in Tagged._fields))


def _configure() -> None:
    from ray.data import DataContext

    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    context = DataContext.get_current()
    context.enable_progress_bars = False
    context.max_consecutive_actor_init_deaths = 3  # a worker may be lost while it loads, too
