"""Documents as the rows of a table. The columns that hold no text go under `meta`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from mentionary.document import Document
from mentionary.formats.base.lines import Lines
from mentionary.formats.base.table import TITLE_ROWS, Row, check_width, read_rows, squeeze
from mentionary.formats.base.workbook import workbook_rows
from mentionary.formats.documents.records import from_columns


def read_csv(lines: Lines) -> Iterator[Document]:
    wanted = lines.options.text_columns or ["text"]
    return _documents(read_rows(lines, lambda cells: _holds(cells, wanted)), lines)


def read_xlsx(lines: Lines) -> Iterator[Document]:
    return _documents(workbook_rows(lines), lines)


def _documents(rows: Iterator[Row], lines: Lines) -> Iterator[Document]:
    if not (head := list(islice(rows, TITLE_ROWS))):
        return
    header, first_row = _header(head, lines)
    names = _distinct(header)
    for row in chain(head[first_row:], rows):
        if first_row and [cell.removeprefix("\ufeff") for cell in row.cells] == header:
            continue  # files that were joined end to end
        with lines.record(row.line):
            check_width(row, len(names))
            cells = {name: row.cell(c) for c, name in enumerate(names) if header[c] or row.cell(c)}
            document = from_columns(cells, lines.options)
            yield replace(document, id=document.id or f"{lines.name}:{row.line}")


def _header(head: list[Row], lines: Lines) -> tuple[list[str], int]:
    """The header is the first row that names the text. Columns go by number if there is none."""
    wanted = lines.options.text_columns or ["text"]
    for position, row in enumerate(head):
        if _holds(row.cells, wanted):
            return row.cells, position + 1
    widest = max(head, key=lambda row: sum(map(bool, row.cells)))
    if all(name.isdecimal() for name in wanted):
        return [str(number + 1) for number in range(len(widest.cells))], 0
    raise lines.error(
        f"no header has {' and '.join(map(repr, wanted))}. Pass --text-column with one or more "
        f"of: {', '.join(f'{cell:.40}' for cell in widest.cells if cell)}. "
        "Without a header, pass the column's number.",
        widest.line,
    )


def _holds(cells: list[str], wanted: Sequence[str]) -> bool:
    return set(map(squeeze, wanted)) <= set(map(squeeze, filter(None, cells)))


def _distinct(header: list[str]) -> list[str]:
    """A name for each column, so that none is lost under `meta`."""
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        names[f"{cell or 'column'} {number}" if not cell or cell in names else cell] = None
    return list(names)
