"""Documents as the rows of a table. The columns that hold no text go under `meta`."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

from mentionary.document import Document
from mentionary.formats.base.lines import Lines
from mentionary.formats.base.options import ChoiceError, ReadOptions
from mentionary.formats.base.table import TITLE_ROWS, Row, check_width, read_rows, squeeze
from mentionary.formats.base.workbook import workbook_rows
from mentionary.formats.documents.fields import describe_columns, text_column
from mentionary.formats.documents.records import from_columns

_PADDED = 1000  # columns up to which a short row gets empty cells, which cost time too


def read_csv(lines: Lines) -> Iterator[Document]:
    """Read each row of a CSV or TSV file as a document.

    Raises:
        MentionaryError: No header names the text, or a row is malformed.
    """
    return _documents(read_rows(lines, lambda cells: _is_header(cells, lines.options)), lines)


def read_xlsx(lines: Lines) -> Iterator[Document]:
    """Read each row of a workbook's sheet as a document. It fails as `read_csv` does."""
    return _documents(workbook_rows(lines), lines)


def _documents(rows: Iterator[Row], lines: Lines) -> Iterator[Document]:
    if not (head := list(islice(rows, TITLE_ROWS))):
        return
    header, first_row = _header(head, lines)
    names = _distinct(header)
    describe_columns(names, lines)
    lines.found.skip("row| above the header", max(first_row - 1, 0))
    for row in chain(head[first_row:], rows):
        if first_row and [cell.removeprefix("\ufeff") for cell in row.cells] == header:
            lines.found.skip("repeated header")  # files that were joined end to end
            continue
        with lines.record(row.line):
            check_width(row, len(names))
            columns = enumerate(names[: max(len(row.cells), _PADDED)])
            cells = {name: row.cell(c) for c, name in columns if header[c] or row.cell(c)}
            document = from_columns(cells, lines.options)
            yield replace(document, id=document.id or f"{lines.name}:{row.line}")


def _header(head: list[Row], lines: Lines) -> tuple[list[str], int]:
    """The header is the first row that names the text. Columns go by number if there is none."""
    for position, row in enumerate(head):
        if _is_header(row.cells, lines.options):
            return row.cells, position + 1
    wanted = lines.options.text_columns or ["text"]
    widest = max(head, key=lambda row: sum(map(bool, row.cells)))
    if all(name.isdecimal() for name in wanted):
        return [str(number + 1) for number in range(len(widest.cells))], 0
    headers = list(filter(None, widest.cells))
    problem = (
        f"no header has {' and '.join(map(repr, wanted))}. Pass --text-column with one or more "
        f"of: {', '.join(f'{cell:.40}' for cell in headers)}. "
        "Without a header, pass the column's number."
    )
    raise lines.error(problem, widest.line) from ChoiceError(problem, "text_columns", headers)


def _is_header(cells: list[str], options: ReadOptions) -> bool:
    if not options.text_columns:
        return text_column(cells) is not None
    return set(map(squeeze, options.text_columns)) <= set(map(squeeze, filter(None, cells)))


def _distinct(header: list[str]) -> list[str]:
    """A name for each column, so that none is lost under `meta`."""
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = cell
        while not name or name in names:
            name = f"{name or 'column'} {number}"
        names[name] = None
    return list(names)
