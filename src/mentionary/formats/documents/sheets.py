"""Writing tables as the sheets of an Excel workbook, a row at a time."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime, time
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from mentionary.formats.base.typed_text import typed_value
from mentionary.formats.documents.cells import Instant
from mentionary.formats.documents.output_table import Table
from mentionary.utils.progress import counted, logger

# Excel's limits.
MOST_ROWS = 1_048_575  # under the header
_LONGEST_CELL = 32_767  # UTF-16 units, of two bytes each
_LARGEST_EXACT_INTEGER = 10**15
_EARLIEST_YEAR = 1900

_NUMBER_FORMATS: dict[type, str] = {
    int: "0",  # or a long id would show as 1.2E+11
    date: "yyyy-mm-dd",
    datetime: "yyyy-mm-dd hh:mm:ss",
    time: "hh:mm:ss",
}
_HEADER_STYLE = {"bold": True, "bg_color": "#E8ECF1", "bottom": 1}
_ROWS_TO_MEASURE = 100
_WIDEST_COLUMN = 70  # characters
_FILTER_BUTTON_WIDTH = 4
_CREATED = datetime(2000, 1, 1)  # a fixed date, so that the same tables give the same bytes


def write_sheets(tables: Mapping[str, Table], file: BinaryIO) -> None:
    """Write a workbook whose sheets have filters and a frozen header. Text is never a formula.

    A table that is too long for a sheet goes on in further sheets, with a warning.

    Args:
        tables: Each sheet's table, by the sheet's name.
        file: Where to write.
    """
    with TemporaryDirectory() as scratch:
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        draft = Path(scratch, "book.xlsx")  # a zip file needs seeking, and `file` may be a pipe
        book = _Book(xlsxwriter.Workbook(draft, options))
        for name, table in tables.items():
            book.add_table(name, table)
        book.close()
        with draft.open("rb") as whole:
            shutil.copyfileobj(whole, file)


class _Book:
    """A workbook that is being written."""

    def __init__(self, workbook: Any) -> None:
        self._workbook = workbook
        self._workbook.set_properties({"created": _CREATED})
        self._header_format = workbook.add_format(_HEADER_STYLE)
        self._formats = {
            kind: workbook.add_format({"num_format": code})
            for kind, code in _NUMBER_FORMATS.items()
        }
        self._shortened_cells = 0

    def add_table(self, name: str, table: Table) -> None:
        rows = iter(table.rows)
        self._add_sheet(name, table.columns, rows)
        # A sheet consumes the rows that fit in it, so each row that is left starts a new sheet.
        for number, first_row in enumerate(rows, 2):
            logger.warning(
                f"A sheet holds {MOST_ROWS:,} rows, so {name!r} goes on in '{name} {number}'. "
                "For one table, write .csv or .parquet."
            )
            self._add_sheet(f"{name} {number}", table.columns, chain([first_row], rows))

    def close(self) -> None:
        if self._shortened_cells:
            logger.warning(
                f"A cell holds {_LONGEST_CELL:,} characters, so the workbook has only the start of "
                f"{counted(self._shortened_cells, 'longer text')}. All of it was counted."
            )
        try:
            self._workbook.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError, such as a full disk

    def _add_sheet(
        self, name: str, columns: Mapping[str, type], rows: Iterator[Sequence[Any]]
    ) -> None:
        sheet = self._workbook.add_worksheet(name)
        rows = islice(rows, MOST_ROWS)
        first_rows = list(islice(rows, _ROWS_TO_MEASURE))
        for column, title in enumerate(columns):
            width = _column_width(title, [row[column] for row in first_rows])
            sheet.set_column(column, column, width)
            self._write_text(sheet, 0, column, title, self._header_format)

        # A sheet has no time zones, so an `Instant` is written as text.
        holds_text = [kind in (str, Instant) for kind in columns.values()]
        row_number = 0
        for cells in chain(first_rows, rows):
            row_number += 1
            for column, cell in enumerate(cells):
                if cell is None or cell == "":
                    continue
                if holds_text[column]:
                    self._write_text(sheet, row_number, column, cell)
                else:
                    self._write_value(sheet, row_number, column, cell)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, row_number, len(columns) - 1)

    def _write_value(self, sheet: Any, row: int, column: int, cell: Any) -> None:
        """Write a number, a truth value or a date. One that Excel cannot hold becomes text."""
        value = typed_value(cell)
        if isinstance(value, bool):
            sheet.write_boolean(row, column, value)
        elif isinstance(value, float):
            sheet.write_number(row, column, value)
        elif isinstance(value, int) and abs(value) < _LARGEST_EXACT_INTEGER:
            sheet.write_number(row, column, value, self._formats[int])
        elif isinstance(value, date) and value.year > _EARLIEST_YEAR:
            kind = datetime if isinstance(value, datetime) else date
            sheet.write_datetime(row, column, value, self._formats[kind])
        elif isinstance(value, time) and not value.tzinfo:
            sheet.write_datetime(row, column, value, self._formats[time])
        else:
            self._write_text(sheet, row, column, cell)

    def _write_text(self, sheet: Any, row: int, column: int, cell: Any, style: Any = None) -> None:
        encoded = str(cell).encode("utf-16-le", "replace")  # half an emoji becomes "?"
        if len(encoded) > 2 * _LONGEST_CELL:
            encoded = encoded[: 2 * _LONGEST_CELL]
            self._shortened_cells += 1
        text = encoded.decode("utf-16-le", "ignore")
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would copy such a string in as markup, but it escapes the pieces of one.
            sheet.write_rich_string(row, column, text[0], text[1], text[2:])
        else:
            sheet.write_string(row, column, text, style)


def _column_width(title: str, cells: Sequence[Any]) -> int:
    width = len(title) + _FILTER_BUTTON_WIDTH
    for cell in cells:
        if cell is not None:
            width = max(width, len(str(cell)))
    return min(width + 1, _WIDEST_COLUMN)
