"""What runs in Ray's processes. A block is a table of one row, which stands for a chunk."""

import os
from importlib.metadata import version
from pathlib import Path

import pyarrow as pa  # type: ignore[import-untyped]
import ray

from mentionary.engines.tagger import ChunkTagger, parse_records
from mentionary.errors import MentionaryError
from mentionary.utils.cores import ONE_CORE
from mentionary.utils.workers import WarningRecorder


def fetch(block: pa.Table) -> pa.Table:
    """Read a chunk from the disk of the command's machine."""
    [name] = block["item"].to_pylist()
    path = Path(name)
    return _block(key=path.name, records=path.read_bytes())


class Actor:
    """A Ray actor that loads the tagger once, and refuses another version of Mentionary.

    It keeps to one core. It writes nothing, so the chunk of a lost actor can go to another.
    """

    def __init__(self, tagger: "ray.ObjectRef[ChunkTagger]", expected_version: str) -> None:
        installed = version("mentionary")
        if installed != expected_version:
            raise MentionaryError(f"a worker has Mentionary {installed}, not {expected_version}.")
        os.environ.update(ONE_CORE)
        self._tag = WarningRecorder(ray.get(tagger))

    def __call__(self, block: pa.Table) -> pa.Table:
        """Tag the chunk that `fetch` read. The row holds the result, or else an `error`."""
        [chunk] = block.to_pylist()
        try:
            tagged, warnings = self._tag(parse_records(chunk["records"]))
        except MentionaryError as error:  # Ray would wrap it in a traceback
            return _block(error=error.for_command())
        return _block(key=chunk["key"], warnings=warnings, **tagged._asdict())


def _block(**cells: object) -> pa.Table:
    return pa.table({name: [cell] for name, cell in cells.items()})
