"""The rows of an Excel workbook, as text."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time
from itertools import count, islice
from typing import Any

from mentionary.errors import MentionaryError
from mentionary.formats.base.json_values import plain_value
from mentionary.formats.base.lines import Lines
from mentionary.formats.base.options import ChoiceError
from mentionary.formats.base.table import Row
from mentionary.formats.base.unpacking import check_unpacked

MAGIC = b"PK\x03\x04"
_MAX_ROWS = 1_048_576  # Excel's own limit
_MAX_UNPACKED = 2 * 10**9
_BATCH = 200
_DIGIT_PATTERN = re.compile(r'(?:0|\\.|"[^"]*"|[- ])+')  # as in 000, 00\-000 or "P-"0000


def workbook_rows(lines: Lines) -> Iterator[Row]:
    """The rows that hold something, of the chosen sheet or the only one in use."""
    import openpyxl  # slow to import. It streams, and it knows that a 7 is shown as 007

    lines.unit = "row"
    with _reading(lines):
        with zipfile.ZipFile(lines.binary) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        check_unpacked(lines.name, lines.binary.seek(0, 2), unpacked)
        if unpacked > _MAX_UNPACKED:
            raise MentionaryError(f"{lines.name} unpacks to over 2 GB. Save it as CSV.")
        book = openpyxl.load_workbook(lines.binary, read_only=True, data_only=True)
        rows = _rows(_sheet(book, lines), lines)
    while True:
        with _reading(lines):
            batch = list(islice(rows, _BATCH))
        if not batch:
            return
        yield from batch


@contextmanager
def _reading(lines: Lines) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, and what saving would lose
            yield
    except MentionaryError:
        raise
    except Exception as error:  # openpyxl passes on whatever a damaged file makes it meet
        cause = str(error.__cause__ or error).partition("\n")[0]
        raise MentionaryError(
            f"{lines.name} is no sound .xlsx file ({cause:.100}). "
            "Save it as .xlsx with no password, or as CSV, and give it by its path."
        ) from error


def _sheet(book: Any, lines: Lines) -> Any:
    sheets, wanted = book.worksheets, lines.options.sheet
    if wanted:
        fitting = [sheet for sheet in sheets if sheet.title.casefold() == wanted.casefold()]
    else:
        shown = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
        fitting = [sheet for sheet in shown if next(_rows(sheet, lines), None)] or sheets[:1]
    if len(fitting) != 1:
        problem = f"has no sheet {wanted!r}" if wanted else "has several sheets"
        titles = [sheet.title for sheet in sheets]
        raise ChoiceError(
            f"{lines.name} {problem}. Pass --sheet (for a lexicon, --lexicon-sheet) with one of: "
            f"{', '.join(titles)}.",
            "sheet",
            titles,
        )
    return fitting[0]


def _rows(sheet: Any, lines: Lines) -> Iterator[Row]:
    sheet.reset_dimensions()  # some writers state them wrongly, which would cut the sheet short
    for number, cells in zip(count(1), sheet.iter_rows()):
        if number > _MAX_ROWS:
            raise lines.error(f"a sheet has {_MAX_ROWS:,} rows at most. Save it again.", number)
        texts = list(map(_shown, cells))
        while texts and not texts[-1]:
            texts.pop()
        if texts:
            yield Row(number, texts)


def _shown(cell: Any) -> str:
    value = cell.value
    if value is None or cell.data_type == "e":  # an error, such as #N/A
        return ""
    if isinstance(value, str):
        return re.sub("_x(00[01][0-9A-F])_", lambda code: chr(int(code[1], 16)), value).strip()
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if type(value) is int and value >= 0 and _DIGIT_PATTERN.fullmatch(cell.number_format):
        return _padded(value, cell.number_format)
    return str(plain_value(value))


def _padded(number: int, pattern: str) -> str:
    parts = re.findall(r'\\.|"[^"]*"|.', pattern)
    digits = str(number).zfill(places := parts.count("0"))
    extra = len(digits) - places + 1
    fill = iter([digits[:extra], *digits[extra:]])
    return "".join(next(fill) if p == "0" else p.removeprefix("\\").strip('"') for p in parts)
