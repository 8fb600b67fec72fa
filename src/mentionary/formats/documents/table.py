"""Documents as the rows of a CSV file or a workbook. Columns without the text go under `meta`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from statistics import median_low

from mentionary.document import Document
from mentionary.formats.base.delimiters import TITLE_ROWS
from mentionary.formats.base.lines import Lines
from mentionary.formats.base.options import ChoiceError, ReadOptions
from mentionary.formats.base.table import Row, check_width, read_rows, squeeze
from mentionary.formats.base.typed_text import typed_text
from mentionary.formats.base.workbook import workbook_rows
from mentionary.formats.documents.fields import describe_columns, text_column
from mentionary.formats.documents.records import from_columns
from mentionary.utils.chunks import split_head

_MAX_PADDED_COLUMNS = 1000  # up to which a short row gets empty cells, which cost time too
_SIGN_OF_A_TITLE = re.compile(r"[\d:]")  # as in "Exported: 4 May"


def read_csv(lines: Lines) -> Iterator[Document]:
    """Read each row of a CSV or TSV file as a document.

    Args:
        lines: The file.

    Raises:
        MentionaryError: If no header names the text, or a row is malformed.
    """
    rows = read_rows(lines, is_header=lambda cells: _names_the_text(cells, lines.options))
    return _documents(rows, lines)


def read_xlsx(lines: Lines) -> Iterator[Document]:
    """Read each row of a workbook's sheet as a document.

    Args:
        lines: The file.

    Raises:
        MentionaryError: If the workbook is damaged, no header names the text, or a row is too wide.
    """
    return _documents(workbook_rows(lines), lines)


def _documents(rows: Iterator[Row], lines: Lines) -> Iterator[Document]:
    top, other_rows = split_head(rows, TITLE_ROWS)
    if not top:
        return
    header, first_row = _find_header(top, lines)
    has_header = first_row > 0
    names = _distinct_names(header)
    _warn_of_repeated_text_header(header, names, lines, first_row)
    describe_columns(names, lines)
    if has_header:
        lines.found.skip("row| above the header", first_row - 1)

    has_text = False
    for row in chain(top[first_row:], other_rows):
        if has_header and _repeats_header(row, header):
            lines.found.skip("repeated header")
            continue
        with lines.record(row.line):
            check_width(row, len(names))
            document = from_columns(_cells_by_name(row, header, names), lines.options)
            if document.text:
                has_text = True
            yield replace(document, id=document.id or f"{lines.name}:{row.line}")
    if top[first_row:] and not has_text:
        lines.warn_once("no row has any text. Choose another column with --text-column.", 1)


def _repeats_header(row: Row, header: list[str]) -> bool:
    """Files that were joined end to end repeat their header, perhaps after a byte order mark."""
    return [cell.removeprefix("\ufeff") for cell in row.cells] == header


def _cells_by_name(row: Row, header: list[str], names: list[str]) -> dict[str, str]:
    """A row's cells. An empty cell is left out if its column has no header."""
    width = max(len(row.cells), _MAX_PADDED_COLUMNS)
    cells = {}
    for column, name in enumerate(names[:width]):
        cell = row.cell(column)
        if cell or header[column]:
            cells[name] = typed_text(cell)
    return cells


def _warn_of_repeated_text_header(
    header: list[str], names: list[str], lines: Lines, line: int
) -> None:
    for wanted in lines.options.text_columns or [text_column(header) or ""]:
        namesakes = [name for name, cell in zip(names, header, strict=True) if cell == wanted]
        if len(namesakes) > 1:
            choice = f"For the next, pass --text-column {namesakes[1]!r}."
            lines.warn_once(f"the first column named {wanted!r} is read. {choice}", line)


def _find_header(top: list[Row], lines: Lines) -> tuple[list[str], int]:
    """Find the first row that names the text. Without one, the columns go by their numbers.

    Returns:
        The header's cells, and the index of the first row under it.
    """
    options = lines.options
    first_full_row = _first_below_titles(top)
    # Under a clear header, a cell that says "text" is a value, such as a ticket's channel.
    ends_search = _is_clear_header(first_full_row.cells) and not options.text_columns
    for index, row in enumerate(top):
        if _names_the_text(row.cells, options):
            return row.cells, index + 1
        if ends_search and row is first_full_row:
            break

    wanted = options.text_columns or ["text"]
    if all(name.isdecimal() for name in wanted):
        width = max(len(row.cells) for row in top)
        return [str(number) for number in range(1, width + 1)], 0

    choices = _titled_names(first_full_row.cells)
    shown_choices = ", ".join(f"{name:.40}" for name in choices)
    problem = (
        f"no header has {' and '.join(map(repr, wanted))}. Pass --text-column with one or more "
        f"of: {shown_choices}. Without a header, pass the column's number."
    )
    cause = ChoiceError(problem, "text_columns", choices)
    raise lines.error(problem, first_full_row.line) from cause


def _is_clear_header(cells: list[str]) -> bool:
    """Whether a row has three cells or more, all words. The first may be empty, as pandas' is."""
    return len(cells) > 2 and all(cells[1:]) and not _SIGN_OF_A_TITLE.search("".join(cells))


def _first_below_titles(top: list[Row]) -> Row:
    """The first row that is no title. A title is narrow, and is one cell or has a date or colon."""
    widths = [_filled_width(row) for row in top]
    usual_width = median_low(widths[len(top) // 2 :])
    for row, width in zip(top, widths, strict=True):
        filled = [cell for cell in row.cells if cell]
        fills_most_columns = len(filled) > max(1, usual_width / 2)
        is_like_header = fills_most_columns and not _SIGN_OF_A_TITLE.search("".join(filled))
        if width >= usual_width or is_like_header:
            return row
    return top[-1]


def _filled_width(row: Row) -> int:
    """The number, from 1, of the last column in which a row has text."""
    return max(number for number, cell in enumerate(row.cells, 1) if cell)


def _names_the_text(cells: list[str], options: ReadOptions) -> bool:
    """Whether a row has the header of each text column, and so is the table's header."""
    if not options.text_columns:
        return text_column(cells) is not None
    keys = {squeeze(name) for name in _titled_names(cells)}
    return all(squeeze(wanted) in keys for wanted in options.text_columns)


def _titled_names(header: list[str]) -> list[str]:
    """The distinct names of the columns whose header is not empty."""
    return [name for name, cell in zip(_distinct_names(header), header, strict=True) if cell]


def _distinct_names(header: list[str]) -> list[str]:
    """A name for each column. An empty or repeated header gets the column's number."""
    names = []
    taken = set()
    for number, cell in enumerate(header, 1):
        name = cell or f"column {number}"
        while name in taken:
            name = f"{name} {number}"
        names.append(name)
        taken.add(name)
    return names
