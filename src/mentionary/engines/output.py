"""Making the output of a run's parts: one file, or a folder of shards."""

import shutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from mentionary.document import Document
from mentionary.engines.resuming import Part
from mentionary.engines.tagger import GZIPPED, JSONL, PARQUET, parse_records
from mentionary.errors import MentionaryError
from mentionary.utils.extras import require
from mentionary.utils.files import staged
from mentionary.write import is_stream, named_format, open_output


def shard_suffix(out: Path, format: str | None) -> str:
    """The file name ending of each shard.

    Args:
        out: The folder of shards. Its own ending gives the format, unless `format` does.
        format: The value of `--out-format`.

    Raises:
        MentionaryError: If `out` is neither new nor an empty folder, or the format has no shards.
    """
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
    """Give each document without an id its number, which a table would restart in each shard."""
    for number, document in enumerate(documents, 1):
        yield replace(document, id=document.id or str(number))


def write_shards(parts: Sequence[Part], out: Path, suffix: str) -> None:
    """Make a folder with a shard for each part. The parts stay in place, so a kill loses none.

    Args:
        parts: The finished chunks, in order.
        out: The folder to make.
        suffix: The ending of each shard's name.
    """
    digits = max(5, len(str(len(parts))))
    with staged(out) as draft:
        draft.mkdir()
        for number, part in enumerate(parts):
            shard = draft / f"part-{number:0{digits}}{suffix}"
            try:
                shard.hardlink_to(part.path)
            except OSError:  # a file system without links
                shutil.copyfile(part.path, shard)


def join_records(parts: Sequence[Part], out: Path) -> None:
    """Join parts that are JSON Lines into the file `out`, a part at a time."""
    with open_output(out) as file:
        file.writelines(part.path.read_bytes() for part in parts)


def read_parts(parts: Iterable[Part]) -> Iterator[Document]:
    """The tagged documents of parts that are JSON Lines."""
    for part in parts:
        yield from parse_records(part.path.read_bytes())
