"""The flags of `tag` for large inputs."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from mentionary.errors import MentionaryError

if TYPE_CHECKING:
    from mentionary.engines.tagger import Engine


class EngineName(StrEnum):
    """The values of `--engine`."""

    LOCAL = "local"
    RAY = "ray"


def _flag(metavar: str, help: str, least: int | None = None) -> Any:
    return Option(metavar=metavar, help=help, min=least, rich_help_panel="Large inputs")


Name = Annotated[EngineName, _flag("local|ray", "Tag on this machine, or on Ray's workers.")]
Address = Annotated[
    str | None, _flag("HOST:PORT", "The Ray cluster to join, or 'auto', in place of a local Ray.")
]
Workers = Annotated[
    int | None, _flag("N", "How many processes tag. By default a large input gets one a core.", 1)
]
ShardSize = Annotated[
    int | None, _flag("N", "Make --out a folder of jsonl or parquet files, N documents each.", 1)
]


def choose(name: EngineName, address: str | None, workers: int | None) -> "Engine":
    """The engine that `--engine`, `--ray-address` and `--workers` ask for."""
    from mentionary.engines.tagger import tag_here

    if name is EngineName.RAY:
        from mentionary.engines.ray.engine import RayEngine

        return RayEngine(address, workers)
    if address:
        raise MentionaryError("--ray-address is for Ray. Add --engine ray.")
    if workers and workers > 1:
        from mentionary.engines.processes import ProcessEngine

        return ProcessEngine(workers)
    if workers:
        from mentionary.utils.workers import stay_in_this_process

        stay_in_this_process()
    return tag_here
