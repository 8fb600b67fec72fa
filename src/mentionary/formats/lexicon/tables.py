"""Reading a lexicon from rows: those of a CSV, TSV or text file, a workbook or a data frame."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mentionary.errors import MentionaryError
from mentionary.formats.base.delimiters import COMMA_IN_A_NAME
from mentionary.formats.base.lines import Lines
from mentionary.formats.base.table import Row
from mentionary.formats.lexicon import vocabularies
from mentionary.formats.lexicon.cells import is_list_literal, split_items
from mentionary.formats.lexicon.columns import Choices, Layout, find_layout
from mentionary.formats.lexicon.headers import ROLES, is_skos
from mentionary.formats.lexicon.ids import KnownEntries
from mentionary.formats.lexicon.overrides import unrelated_value
from mentionary.formats.lexicon.pasted_names import drop_markers, mend_names
from mentionary.formats.lexicon.placeholders import clear_placeholders
from mentionary.formats.lexicon.plain_list import list_items, read_plain_list
from mentionary.formats.lexicon.rows import row_entries
from mentionary.lexicon import Entry
from mentionary.utils.progress import counted

TABLE_KIND = "a table"  # what a note calls it
# The layout is judged from the top rows, and from an even sample of the others.
_TOP_ROWS = 20
_SAMPLE_ROWS = 2000
_WRITTEN_HEADER = list(ROLES[:8])  # every table that any release of Mentionary wrote starts so
_MAX_CELLS_OF_A_CUT_NAME = 5


@dataclass(frozen=True)
class TableOptions:
    """What the caller of `read_lexicon` chose, and what earlier files held.

    Attributes:
        columns: For a role, the headers of its columns, or their numbers from 1.
        type: The type of entries that have none.
        separator: What parts the synonyms of a cell, beside bars and line breaks.
        known: The entries of the files before this one.
    """

    columns: Choices
    type: str | None
    separator: str | None
    known: KnownEntries


def read_table(
    rows: list[Row], lines: Lines, options: TableOptions, *, has_header: bool = False
) -> list[Entry]:
    """Read the entries of a table or a plain list, and note how it was understood.

    Args:
        rows: The rows that are not empty.
        lines: Where they come from, for notes and errors.
        options: What the caller chose.
        has_header: Whether the first row is known to be the header, as a data frame's is.

    Raises:
        MentionaryError: If the columns are ambiguous, or a row is malformed.
    """
    if not rows:
        return []
    if not options.columns and not has_header:
        items = list_items(rows)
        if items:
            lines.kind = "a list of names"
            entries = read_plain_list(items, rows, lines, options.type or lines.stem)
            return mend_names(entries, lines)

    lines.kind = TABLE_KIND
    layout = _layout(rows, lines, options, has_header)
    body = rows[layout.first_row :]
    lines.found.remark(f"{counted(len(body), 'row')}, read as {layout.describe()}")
    is_own_table = (layout.header or [])[: len(_WRITTEN_HEADER)] == _WRITTEN_HEADER
    if is_own_table:  # a stored model must read back as it was, so nothing is guessed or cleaned
        default_type = _default_type(layout, lines, options, is_ctd=False)
        return row_entries(body, layout, lines, default_type, options.separator, options.known)
    return _read_foreign_table(body, layout, lines, options)


def _layout(rows: list[Row], lines: Lines, options: TableOptions, has_header: bool) -> Layout:
    step = len(rows) // _SAMPLE_ROWS + 1
    sample = rows[:_TOP_ROWS] + rows[_TOP_ROWS::step]
    has_type = bool(options.type)
    try:
        return find_layout(sample, options.columns, has_type=has_type, has_header=has_header)
    except MentionaryError as error:
        _refuse_cut_names(rows, lines, may_have_ids=True)  # the likelier cause, if it applies
        raise lines.error(error.for_command(), rows[0].line) from error


def _read_foreign_table(
    rows: list[Row], layout: Layout, lines: Lines, options: TableOptions
) -> list[Entry]:
    """Read a table that a person or another program wrote, whose cells may need cleaning."""
    is_ctd = bool(layout.header) and vocabularies.is_ctd(lines)
    if is_ctd:
        vocabularies.drop_mesh_prefixes(rows, layout)
    if not layout.header and not options.columns:
        _refuse_cut_names(rows, lines, may_have_ids="id" in layout.columns)
    separator = options.separator or _guess_separator(rows, layout, lines)
    if separator != "|":
        lines.found.remark(f"synonyms parted at {separator!r}")
    clear_placeholders(rows, layout.columns, lines)
    _refuse_false_overrides(rows, layout, lines, options, separator)
    if not layout.is_name_verbatim:
        drop_markers(rows, layout.name_column, lines)

    default_type = _default_type(layout, lines, options, is_ctd=is_ctd)
    entries = row_entries(rows, layout, lines, default_type, separator, options.known)
    if not layout.is_name_verbatim:
        entries = vocabularies.split_name_cells(entries, rows, layout)
    if is_skos(layout.header or []):
        return vocabularies.with_plain_labels(entries, lines)
    return entries if layout.is_name_verbatim else mend_names(entries, lines)


def _default_type(layout: Layout, lines: Lines, options: TableOptions, *, is_ctd: bool) -> str:
    """The type of a row that has none. It is empty where each row must have its own."""
    if options.type:
        return options.type
    if is_ctd and layout.header:
        return layout.header[layout.name_column].removesuffix("Name")  # as in "DiseaseName"
    return "" if "type" in layout.columns else lines.stem


def _filled_cells(rows: Sequence[Row], columns: Sequence[int]) -> list[str]:
    """The cells of some columns that are not empty, row by row."""
    cells = []
    # Only the columns that a row reaches are looked at, so that a wide table stays fast.
    columns_by_width: dict[int, list[int]] = {}
    for row in rows:
        width = len(row.cells)
        if width not in columns_by_width:
            columns_by_width[width] = [column for column in columns if column < width]
        for column in columns_by_width[width]:
            if row.cells[column]:
                cells.append(row.cells[column])
    return cells


def _refuse_cut_names(rows: list[Row], lines: Lines, *, may_have_ids: bool) -> None:
    """Stop where a comma seems to have cut a name such as "1,4-dioxane" into cells.

    That may also be the id 1 and the name "4-dioxane". So if the table `may_have_ids`, it is
    refused only if every row starts so.
    """
    other_delimiters = max(lines.head.count(delimiter) for delimiter in (b"\t", b";", b"|"))
    if lines.unit == "row" or lines.head.count(b",") < other_delimiters:
        return  # no comma has cut anything
    suspects = []
    for row in rows:
        start = ",".join(row.cells[:_MAX_CELLS_OF_A_CUT_NAME])
        if len(row.cells) > 1 and COMMA_IN_A_NAME.match(start):
            suspects.append((start, row.line))
    if not suspects or (may_have_ids and len(suspects) < len(rows)):
        return
    start, line = suspects[0]
    raise lines.error(
        f'a comma in {start!r:.60} may be part of a name. Put "quotes" around such names, or '
        "add a header row.",
        line,
    )


def _guess_separator(rows: list[Row], layout: Layout, lines: Lines) -> str:
    """What parts synonyms: semicolons if no cell has a bar. A comma is as often part of a name."""
    cells = _filled_cells(rows, layout.columns.get("synonyms", []))
    text = " ".join(cells)
    has_label_a_line = "\n" in text and is_skos(layout.header or [])
    if "|" in text or has_label_a_line:
        return "|"
    if ";" in text:
        return ";"
    for cell in cells:
        if "," in cell and not is_list_literal(cell):
            line = next(row.line for row in rows if cell in row.cells)
            fix = "If commas part names, pass --separator ','."
            lines.warn_once(f"{cell!r:.60} is read as one synonym. {fix}", line)
            break
    return "|"


def _refuse_false_overrides(
    rows: list[Row], layout: Layout, lines: Lines, options: TableOptions, separator: str
) -> None:
    """Stop where a column "Force" may hold newtons, or "Block" buildings. Only the user knows."""
    for role in ("force", "block"):
        if role not in layout.columns or role in options.columns:
            continue
        named_rows = [row for row in rows if row.cell(layout.name_column)]
        cells = _filled_cells(named_rows, layout.columns[role])
        value = unrelated_value(cells, _listed_names(rows, layout, separator, options.known))
        if value:
            column = layout.columns[role][0]
            first_line = next(row.line for row in rows if row.cell(column))
            raise lines.error(
                f"the column {role!r} holds {value!r:.40}, which is no listed name, yes or no. To "
                f"{role} names by it, pass --column {role}={column + 1}. If it means something "
                f"else, rename it, or pass --column unused={column + 1}.",
                first_line,
            )


def _listed_names(
    rows: list[Row], layout: Layout, separator: str, known: KnownEntries
) -> Iterator[str]:
    """The names and synonyms of a table, and of the files before it."""
    columns = layout.columns["name"] + layout.columns.get("synonyms", [])
    for cell in _filled_cells(rows, columns):
        yield cell
        yield from split_items(cell, separator)
    for entry in known.entries:
        yield from entry.names
