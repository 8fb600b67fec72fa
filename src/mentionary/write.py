"""Writing documents, in the format that a file's name or the caller asks for."""

import gzip
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from mentionary.document import Document
from mentionary.errors import MentionaryError
from mentionary.formats.base.unpacking import format_suffix
from mentionary.formats.documents import (
    bioc,
    brat,
    conll,
    label_studio,
    mention_table,
    pubtator,
    records,
)
from mentionary.utils.files import staged
from mentionary.view.report import write_report

Writer = Callable[[Iterable[Document], BinaryIO], None]
# A format's name, its writer, and the endings that choose it.
_WRITERS: dict[str, tuple[Writer, tuple[str, ...]]] = {
    "jsonl": (records.write_records, (".jsonl", ".ndjson")),
    "csv": (mention_table.write_csv, (".csv",)),
    "parquet": (mention_table.write_parquet, (".parquet",)),
    "conll": (conll.write_bio, (".conll", ".bio", ".iob")),
    "pubtator": (pubtator.write_pubtator, (".pubtator",)),
    "bioc": (bioc.write_bioc, (".xml", ".bioc")),
    "label-studio": (label_studio.write_tasks, (".tasks.json",)),
    "html": (write_report, (".html", ".htm")),
}
BRAT = "brat"  # the one format that is a folder
_MISLEADING = (".xlsx", ".xls", ".ods", ".tsv", ".ann", ".docx", ".pdf", ".zip")
STDOUT = Path("-")


def write_documents(
    documents: Iterable[Document], path: str | Path, *, format: str | None = None
) -> None:
    """Stream documents to a file, or to standard output for "-". A failure leaves what was there.

    Args:
        format: In place of the guess from the file's extension, which falls back on JSON Lines.
    """
    path = Path(path)
    format = output_format(path, format)
    if format == BRAT:
        with staged(path) as draft:
            draft.mkdir()
            brat.write_brat(documents, draft)
    else:
        with open_output(path) as file:
            _WRITERS[format][0](documents, file)


def output_format(path: Path, format: str | None) -> str:
    """The format to write. It refuses a place that does not suit it, before any work is done."""
    format = named_format(path, format)
    if format != BRAT and path.is_dir():
        raise MentionaryError(f"{path} is a folder. Give the name of a file to write.")
    if format == BRAT and (path == STDOUT or path.is_file() or any(path.glob("*"))):
        raise MentionaryError("brat is written as a folder. Give --out a new or empty one.")
    return format


def named_format(path: Path, format: str | None) -> str:
    """The format that is asked for, or else the one that a name's ending chooses."""
    names = [*_WRITERS, BRAT]
    name = path.name.lower().removesuffix(".gz")
    format = format or next((own for own in _WRITERS if name.endswith(_WRITERS[own][1])), None)
    if format is None and format_suffix(path) in _MISLEADING:
        raise MentionaryError(
            f"{format_suffix(path)} files cannot be written. Use .csv for a spreadsheet, "
            f"or --out-format with one of: {', '.join(names)}."
        )
    if format not in (None, *names):
        raise MentionaryError(f"{format!r} is no output format. Use one of: {', '.join(names)}.")
    return format or "jsonl"


def is_stream(path: Path) -> bool:
    """Whether this is standard output, a device or a pipe, which a rename cannot stand in for."""
    return path == STDOUT or (path.exists() and not path.is_file() and not path.is_dir())


@contextmanager
def open_output(path: Path) -> Iterator[BinaryIO]:
    """A file to write, which takes its name only once it is whole."""
    with ExitStack() as stack:
        file: BinaryIO
        if path == STDOUT:
            file = sys.stdout.buffer
        elif is_stream(path):
            file = stack.enter_context(path.open("wb"))
        else:
            file = stack.enter_context(stack.enter_context(staged(path)).open("wb"))
        if path.suffix.lower() == ".gz":
            file = cast(BinaryIO, stack.enter_context(gzip.GzipFile("", "wb", 6, file, mtime=0)))
        yield file
        file.flush()
