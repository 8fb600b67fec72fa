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
    """The engine that the flags ask for.

    Args:
        name: The value of `--engine`.
        address: The value of `--ray-address`.
        workers: The value of `--workers`.

    Raises:
        MentionaryError: If the flags do not go together, or Ray cannot be used.
    """
    if name is EngineName.RAY:
        from mentionary.engines.ray.engine import RayEngine

        return RayEngine(address, workers)
    if address:
        raise MentionaryError("--ray-address is for Ray. Add --engine ray.")
    from mentionary.engines.local import LocalEngine

    return LocalEngine(workers)
