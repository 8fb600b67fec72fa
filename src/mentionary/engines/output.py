"""Making the output of a run's parts: one file, or a folder of shards."""

import json
import shutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from mentionary.document import Document
from mentionary.engines.checkpoints import Part
from mentionary.engines.tagger import GZIPPED, JSONL, PARQUET
from mentionary.errors import MentionaryError
from mentionary.formats.documents.records import from_record
from mentionary.utils.extras import require
from mentionary.utils.files import staged
from mentionary.write import is_stream, named_format, open_output, write_documents


def shard_suffix(out: Path, format: str | None) -> str:
    """The ending of each shard. It refuses what does not suit shards, before any work is done."""
    if is_stream(out) or out.is_file() or any(out.glob("*")):
        raise MentionaryError("Shards are written to a folder. Give --out a new or empty one.")
    format = named_format(out, format)
    if format == "parquet":
        require("parquet", "Parquet")
        return PARQUET
    if format != "jsonl":
        raise MentionaryError(f"Shards are jsonl or parquet. For {format}, leave out --shard-size.")
    return GZIPPED if out.suffix.lower() == ".gz" else JSONL


def numbered(documents: Iterable[Document]) -> Iterator[Document]:
    """A table numbers the documents that have no id, and would start again in each shard."""
    return (replace(own, id=own.id or str(n)) for n, own in enumerate(documents, 1))


def write_shards(parts: Sequence[Part], out: Path, suffix: str) -> None:
    """The parts are linked, not moved, so that a kill at this point loses none."""
    digits = max(5, len(str(len(parts))))
    with staged(out) as draft:
        draft.mkdir()
        for number, part in enumerate(parts):
            shard = draft / f"part-{number:0{digits}}{suffix}"
            try:
                shard.hardlink_to(part.path)
            except OSError:  # a file system without links
                shutil.copyfile(part.path, shard)


def write_joined(parts: Sequence[Part], out: Path, format: str) -> None:
    if format == "jsonl":
        with open_output(out) as file:
            file.writelines(part.path.read_bytes() for part in parts)
    else:
        write_documents(read_parts(parts), out, format=format)


def read_parts(parts: Iterable[Part]) -> Iterator[Document]:
    for part in parts:
        yield from parse(part.path.read_bytes())


def parse(records: bytes) -> Iterator[Document]:
    """Our own JSON Lines, whose lines may be longer than those that a user's file may have."""
    return (from_record(json.loads(line)) for line in records.splitlines())
