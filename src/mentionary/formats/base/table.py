"""The rows of a CSV or TSV file, as spreadsheets and scripts write them."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from types import SimpleNamespace
from typing import NamedTuple

from mentionary.document import MAX_CHARACTERS
from mentionary.errors import MentionaryError
from mentionary.formats.base.delimiters import CODE_FENCE, QUOTED, HeaderTest, inspect_top
from mentionary.formats.base.lines import Lines
from mentionary.utils.chunks import split_head

_LINES_TO_INSPECT = 100
_SPACE_AFTER_LAST_QUOTE = re.compile(r'" +(?=[\r\n]*$)')
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


class Row(NamedTuple):
    """A row of a table.

    Attributes:
        line: The line that it starts on, from 1.
        cells: Its cells, without the spaces around them.
    """

    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        """The cell in a `column`, counted from 0. Past the row's end it is empty."""
        return self.cells[column] if column < len(self.cells) else ""


def read_rows(lines: Lines, is_header: HeaderTest) -> Iterator[Row]:
    """Stream the rows that are not empty, split at the delimiter that the first lines suggest.

    Comments at the top are left out, and so are a Markdown table's rule and a code fence around
    the table.

    Args:
        lines: The file.
        is_header: Whether a row is the header, which may be written as a comment.

    Raises:
        MentionaryError: If a quote is broken, or a cell is too long.
    """
    first_lines, other_lines = split_head(lines, _LINES_TO_INSPECT)
    top = inspect_top(first_lines, lines, is_header)
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CHARACTERS))
    rows = _split_rows(chain(top.lines, other_lines), top.delimiter, lines)
    if top.is_fenced:
        return (row for row in rows if not CODE_FENCE.fullmatch("".join(row.cells)))
    return rows


def table_lines(rows: Iterable[Iterable[str]], delimiter: str = "\t") -> Iterator[str]:
    """Format rows as CSV or TSV, with one line a row and no cell that runs as a formula.

    Args:
        rows: The cells of each row. Line breaks and runs of spaces in a cell become one space.
        delimiter: A tab or a comma.
    """
    # `writerow` returns what `write` does, so no file is needed.
    writer = csv.writer(SimpleNamespace(write=str), delimiter=delimiter, lineterminator="\n")
    for row in rows:
        cells = [protect(" ".join(cell.split())) if cell else "" for cell in row]
        yield writer.writerow(cells)


def check_width(row: Row, width: int) -> None:
    """Raise `MentionaryError` if a `row` has text beyond the `width` columns of its header."""
    if any(row.cells[width:]):
        raise MentionaryError(
            f"the row has more than {width} cells. "
            "Quote a cell that holds the delimiter, or give each column a header."
        )


def squeeze(header: str) -> str:
    """A `header` without its case, spaces and punctuation, so that "Part No." is "partno"."""
    return re.sub(r"[\W_]", "", header.casefold())


def protect(cell: str) -> str:
    """Put an apostrophe before a `cell` that a spreadsheet would otherwise run as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unprotect(cell: str) -> str:
    """Remove the apostrophe that `protect` puts before a `cell`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _split_rows(texts: Iterable[str], delimiter: str, lines: Lines) -> Iterator[Row]:
    numbered_texts = enumerate(texts, 1)
    for number, text in numbered_texts:
        cells = list(map(str.strip, text.split(delimiter)))
        if '"' in text:
            # Scripts write TSV with no quoting, so there quotes count only around a whole cell.
            if delimiter == "\t" and not any(map(_leaves_quote_open, cells)):
                cells = [_unquoted(cell) for cell in cells]
            else:
                texts_below = (later_text for _, later_text in numbered_texts)
                cells = _quoted_row(chain([text], texts_below), delimiter, lines, number)
        if any(cells):
            yield Row(number, cells)


def _leaves_quote_open(cell: str) -> bool:
    return cell.startswith('"') and cell.count('"') % 2 == 1


def _unquoted(cell: str) -> str:
    if QUOTED.fullmatch(cell):
        return cell[1:-1].replace('""', '"').strip()
    return cell


def _quoted_row(texts: Iterator[str], delimiter: str, lines: Lines, number: int) -> list[str]:
    """Read one row with quotes, which may take several lines. A rejected row has no cells.

    Args:
        texts: The lines from the row's first on. Only those of the row are consumed.
        delimiter: The character between two cells.
        lines: The file, for errors.
        number: The row's first line.
    """
    trimmed = (_SPACE_AFTER_LAST_QUOTE.sub('"', text) for text in texts)
    reader = csv.reader(trimmed, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        cells = [cell.strip() for cell in next(reader)]
        if delimiter == "\t" and any("\t" in cell and "\n" in cell for cell in cells):
            raise csv.Error("a quote closes only rows later")
    except csv.Error as error:
        row_error = lines.error(_quoting_problem(error), number)
        if reader.line_num > 1:  # it is not known where the next row starts
            raise row_error from error
        lines.reject(row_error)
        return []
    return cells


def _quoting_problem(error: csv.Error) -> str:
    if "limit" in str(error):
        return f"a cell has over {MAX_CHARACTERS:,} characters. Split it, or close its quote."
    return f'broken quoting ({error}). Put "quotes" around the whole cell, and double any inside.'
