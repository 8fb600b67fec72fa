"""What runs in Ray's processes. A block is a table of one row, which stands for a chunk."""

import logging
import os
import sys
from importlib.metadata import version
from logging.handlers import BufferingHandler
from pathlib import Path

import pyarrow as pa  # type: ignore[import-untyped]
import ray

from mentionary.engines.output import parse
from mentionary.engines.tagger import Tagger
from mentionary.errors import MentionaryError
from mentionary.progress import logger


def fetch(block: pa.Table) -> pa.Table:
    """Read a chunk from the disk of the command's machine."""
    [path] = map(Path, block["item"].to_pylist())
    return _block(key=path.name, records=path.read_bytes())


class Worker:
    """Loads the model once, and then tags chunks on one core. It writes nothing, so Ray may
    give a chunk to another worker at any time."""

    def __init__(self, tagger: "ray.ObjectRef[Tagger]", expected_version: str) -> None:
        os.environ.update(OMP_NUM_THREADS="1", TOKENIZERS_PARALLELISM="false")
        if (own := version("mentionary")) != expected_version:
            raise MentionaryError(f"a worker has Mentionary {own}, not {expected_version}.")
        self._tagger = ray.get(tagger)
        self._log = BufferingHandler(sys.maxsize)
        self._log.setLevel(logging.WARNING)
        logger.addHandler(self._log)

    def __call__(self, block: pa.Table) -> pa.Table:
        [chunk] = block.to_pylist()
        self._log.flush()
        try:
            tagged = self._tagger(parse(chunk["records"]))
        except MentionaryError as error:  # Ray would wrap it in a traceback
            return _block(error=str(error))
        warnings = [record.getMessage() for record in self._log.buffer]
        return _block(key=chunk["key"], warnings=warnings, **tagged._asdict())


def _block(**cells: object) -> pa.Table:
    return pa.table({name: [cell] for name, cell in cells.items()})
