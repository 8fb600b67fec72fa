"""Writing documents and tables, in the format that a file's name or the caller asks for."""

import gzip
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from mentionary.analysis.dates import DateOrder
from mentionary.analysis.hierarchy import linked_to
from mentionary.analysis.tables import counts_table
from mentionary.analysis.workbook import workbook_tables
from mentionary.document import Document
from mentionary.errors import MentionaryError
from mentionary.formats.base.unpacking import format_suffix
from mentionary.formats.documents import (
    bioc,
    brat,
    conll,
    doccano,
    label_studio,
    mention_table,
    pubtator,
    records,
)
from mentionary.formats.documents.output_table import Table, write_csv_rows, write_parquet_rows
from mentionary.lexicon import Lexicon
from mentionary.utils.arguments import ArgumentError
from mentionary.utils.extras import require
from mentionary.utils.files import staged
from mentionary.view.report import write_report
from mentionary.view.resolved import write_resolved

Writer = Callable[[Iterable[Document], BinaryIO], None]
# A format's name, its writer, and the endings that choose it. The first that fits wins.
_WRITERS: dict[str, tuple[Writer, tuple[str, ...]]] = {
    "doccano": (doccano.write_doccano, (".doccano.jsonl",)),
    "jsonl": (records.write_records, (".jsonl", ".ndjson")),
    "csv": (mention_table.write_csv, (".csv",)),
    "parquet": (mention_table.write_parquet, (".parquet",)),
    "conll": (conll.write_bio, (".conll", ".bio", ".iob")),
    "pubtator": (pubtator.write_pubtator, (".pubtator",)),
    "bioc": (bioc.write_bioc, (".xml", ".bioc")),
    "label-studio": (label_studio.write_tasks, (".tasks.json",)),
    "html": (write_report, (".html", ".htm")),
    "resolved": (write_resolved, ()),
}
BRAT = "brat"  # the one format that is a folder
WORKBOOK = "xlsx"
# These two are tables, in the format that the file's ending asks for.
COUNTS = "counts"
PAIRS = "pairs"
OF_THE_WHOLE_INPUT = (COUNTS, PAIRS, WORKBOOK)  # the formats that can be grouped
# Endings that are refused, since the file would hold another format than its name says.
_NEVER_WRITTEN = (".xls", ".ods", ".ann", ".docx", ".pdf", ".zip")
_NOT_FOR_DOCUMENTS = (*_NEVER_WRITTEN, ".tsv")
_NOT_FOR_TABLES = (*_NEVER_WRITTEN, ".json", ".jsonl", ".html", ".xml")
_GZIP_LEVEL = 6  # that of the gzip command. Python's default of 9 is much slower.
STDOUT = Path("-")


def write_documents(
    documents: Iterable[Document],
    path: str | Path,
    *,
    format: str | None = None,
    by: str | Sequence[str] | None = None,
    date_order: DateOrder | None = None,
    lexicon: Lexicon | None = None,
) -> None:
    """Stream documents to a file. A failure leaves what was there.

    Args:
        documents: The documents, usually tagged. They are read once.
        path: The file, or "-" for standard output. A further ".gz" compresses it.
        format: A name that `--out-format` takes, in place of the guess from the file's ending,
            which falls back on JSON Lines.
        by: What to group the counts or pairs by, as for `count`. It makes counts the default.
        date_order: "dmy" or "mdy", for dates such as 03/04/2025 whose column does not show which.
        lexicon: Has the entries' parents, and those that were never found. Only documents that
            were read from a file need it.

    Raises:
        MentionaryError: If the format is unknown, or `path` or `by` does not suit it.
    """
    path = Path(path)
    format = output_format(path, format, is_grouped=bool(by))
    if lexicon is not None:
        documents = (linked_to(document, lexicon) for document in documents)
    if format == WORKBOOK:
        _write_workbook(workbook_tables(documents, by, date_order), path)
    elif format in (COUNTS, PAIRS):
        table = counts_table(documents, by, pairs=format == PAIRS, date_order=date_order)
        write_table(table, path, sheet=format.title())
    elif format == BRAT:
        with staged(path) as draft:
            draft.mkdir()
            brat.write_brat(documents, draft)
    else:
        write, _ = _WRITERS[format]
        with open_output(path) as file:
            write(documents, file)


def write_table(table: Table, path: Path, sheet: str = "Table") -> None:
    """Write a table as TSV, Parquet or a workbook if its name ends so, and else as CSV.

    Args:
        table: The columns and rows.
        path: The file, which must pass `check_table`.
        sheet: The name of a workbook's one sheet.
    """
    check_table(path)
    suffix = format_suffix(path)
    if suffix == ".xlsx":
        _write_workbook({sheet: table}, path)
        return
    with open_output(path) as file:
        if suffix == ".parquet":
            write_parquet_rows(table, file)
        else:
            delimiter = "\t" if suffix == ".tsv" else ","
            write_csv_rows(table, file, delimiter)


def check_table(path: Path) -> None:
    """Raise `MentionaryError` if `path` is a folder, or ends like a format that is no table's."""
    _check_file(path)
    if format_suffix(path) in _NOT_FOR_TABLES:
        raise MentionaryError(
            f"This table cannot be written as {path.name}. Use .csv, .xlsx, .tsv or .parquet."
        )
    if format_suffix(path) == ".parquet":
        require("parquet", "Parquet")


def output_format(path: Path, format: str | None, *, is_grouped: bool = False) -> str:
    """The format to write, once `path` is known to suit it, so that no work is done in vain.

    Args:
        path: The file or folder.
        format: The format that is asked for, or None to go by the ending of `path`.
        is_grouped: Whether there are columns to group by, which makes counts the default.

    Raises:
        MentionaryError: If the format is unknown, or `path` or groups do not suit it.
    """
    if is_grouped and not format:
        format = COUNTS
    format = named_format(path, format)
    if is_grouped and format not in OF_THE_WHOLE_INPUT:
        raise ArgumentError(f"--by groups counts or pairs, not {format}. Leave out --out-format.")
    if format in (COUNTS, PAIRS):
        check_table(path)
    elif format == BRAT:
        _check_empty_folder(path)
    else:
        _check_file(path)
    return format


def named_format(path: Path, format: str | None) -> str:
    """The format that is asked for, or else the one that a file's ending chooses.

    Args:
        path: The file.
        format: The name of a format, or None.

    Raises:
        MentionaryError: If the format is unknown, or the ending names one that cannot be written.
    """
    names = [*_WRITERS, *OF_THE_WHOLE_INPUT, BRAT]
    if format is not None and format not in names:
        raise MentionaryError(f"{format!r} is no output format. Use one of: {', '.join(names)}.")
    suffix = format_suffix(path)
    if suffix == ".xlsx" and format in (None, COUNTS):
        return WORKBOOK
    if format:
        return format
    file_name = path.name.lower().removesuffix(".gz")
    for name, (_, endings) in _WRITERS.items():
        if file_name.endswith(endings):
            return name
    if suffix in _NOT_FOR_DOCUMENTS:
        raise ArgumentError(
            f"{suffix} files cannot be written. Use .csv or .xlsx for a spreadsheet, "
            f"or --out-format with one of: {', '.join(names)}."
        )
    return "jsonl"


def is_stream(path: Path) -> bool:
    """Whether `path` is standard output, a device or a pipe, which must be written in place."""
    return path == STDOUT or (path.exists() and not path.is_file() and not path.is_dir())


@contextmanager
def open_output(path: Path) -> Iterator[BinaryIO]:
    """Open an output for writing. A file takes its name only once it is whole.

    Args:
        path: A file, a stream, or "-" for standard output. The ending ".gz" compresses it.
    """
    with ExitStack() as stack:
        file: BinaryIO
        if path == STDOUT:
            file = sys.stdout.buffer
        elif is_stream(path):
            file = stack.enter_context(path.open("wb"))
        else:
            draft = stack.enter_context(staged(path))
            file = stack.enter_context(draft.open("wb"))
        if path.suffix.lower() == ".gz":
            # Without a name and a time in the header, equal content gives equal bytes.
            compressed = gzip.GzipFile("", "wb", _GZIP_LEVEL, file, mtime=0)
            file = cast(BinaryIO, stack.enter_context(compressed))
        yield file
        file.flush()


def _write_workbook(tables: Mapping[str, Table], path: Path) -> None:
    from mentionary.formats.documents.sheets import write_sheets  # slow to import

    with open_output(path) as file:
        write_sheets(tables, file)


def _check_empty_folder(path: Path) -> None:
    if path == STDOUT or path.is_file() or any(path.glob("*")):
        raise ArgumentError("brat is written as a folder. Give --out a new or empty one.")


def _check_file(path: Path) -> None:
    if path.is_dir():
        raise MentionaryError(f"{path} is a folder. Give the name of a file to write.")
