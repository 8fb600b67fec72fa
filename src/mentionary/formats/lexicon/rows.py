"""The entries of a table: CSV, TSV, a workbook, or a plain list of names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from operator import itemgetter

from mentionary.errors import MentionaryError
from mentionary.formats.base.lines import Lines
from mentionary.formats.base.table import Row, check_width, read_rows, unprotect
from mentionary.formats.base.workbook import MAGIC, workbook_rows
from mentionary.formats.lexicon.cells import split_items
from mentionary.formats.lexicon.columns import Choices, Layout, find_layout
from mentionary.formats.lexicon.headers import ROLES, RULINGS, is_header
from mentionary.formats.lexicon.overrides import stranger, with_rulings
from mentionary.lexicon import Entry
from mentionary.utils.progress import counted

_ROWS_TO_GUESS_FROM = 2000
_OWN_HEADER = list(ROLES[:8])  # every table that Mentionary has written starts so
_CTD = re.compile(rb"(?m)^\W{0,4}# .{0,9}Comparative Toxicogenomics Database")


@dataclass(frozen=True)
class TableOptions:
    """The arguments of `read_lexicon`, and the entries of the files before this one."""

    columns: Choices
    type: str | None
    separator: str | None
    earlier: Sequence[Entry]


def read_table(lines: Lines, options: TableOptions) -> tuple[list[Entry], str]:
    """The entries, and what the columns were taken for."""
    is_workbook = lines.head.startswith(MAGIC)
    rows = list(workbook_rows(lines) if is_workbook else read_rows(lines, is_header))
    if not rows:
        return [], ""
    sample = rows[:20] + rows[20 :: len(rows) // _ROWS_TO_GUESS_FROM + 1]
    try:
        layout = find_layout(sample, options.columns)
    except MentionaryError as error:
        raise lines.error(str(error), rows[0].line) from error
    body, separator = rows[layout.first_row :], options.separator
    if (layout.header or [])[: len(_OWN_HEADER)] != _OWN_HEADER:
        separator = separator or _separator(layout, body, lines)
        layout = _without_false_rulings(layout, body, separator, options, lines)
    default_type = options.type or ("" if "type" in layout.columns else lines.stem)
    if _CTD.search(lines.head) and layout.header:
        default_type = options.type or layout.header[layout.columns["name"][0]].removesuffix("Name")
        body = _without_mesh_prefixes(body, layout)
    note = f"{counted(len(body), 'row')}, read as {layout.describe()}"
    if separator not in (None, "|"):
        note += f"; synonyms parted at {separator!r}"
    return list(_entries(body, layout, default_type, separator, lines)), note


def _entries(
    rows: list[Row], layout: Layout, default_type: str, separator: str | None, lines: Lines
) -> Iterator[Entry]:
    """A model's million rows pass through here, so an empty cell must cost next to nothing."""
    blanks = [""] * (layout.width + 1)
    pick = itemgetter(*(layout.columns.get(role, [-1])[0] for role in ROLES))
    further = layout.columns.get("synonyms", [])[1:]
    for row in rows:
        if row.cells == layout.header:
            continue  # files that were joined end to end
        cells = pick(row.cells + blanks)
        if "'" in "".join(cells):
            cells = list(map(unprotect, cells))
        key, name, kind, synonyms, alt_ids, pronouns, force, block, described, never = cells
        name, kind = " ".join(name.split()), kind or default_type
        others = split_items(synonyms, separator) if synonyms else ()
        for column in further:
            others += split_items(unprotect(row.cell(column)), separator)
        ids = split_items(alt_ids, separator) if alt_ids else ()
        described = " ".join(described.split())
        never = split_items(never, separator) if never else ()
        entry = Entry(name, kind, key, others, ids, pronouns, (), (), described, never)
        if name and kind and not (force or block) and len(row.cells) <= layout.width:
            yield entry
            continue
        with lines.record(row.line):
            check_width(row, layout.width)
            if not name or not kind:
                missing = "type. Fill it in, or pass --type" if name else "name. Fill it in"
                raise MentionaryError(f"the row has no {missing}.")
            yield with_rulings(entry, force, block)


def _separator(layout: Layout, rows: list[Row], lines: Lines) -> str:
    """Where no cell has a bar, semicolons part synonyms. A comma is as often part of a name."""
    cells = [(row.cell(c), row.line) for row in rows for c in layout.columns.get("synonyms", [])]
    for mark in "|;":
        if any(mark in cell for cell, _ in cells):
            return mark
    for cell, line in cells:
        if "," in cell and not cell.startswith("["):
            fix = "If commas part names, pass --separator ','."
            lines.warn_once(f"{cell!r:.60} is read as one synonym. {fix}", line)
            break
    return "|"


def _without_false_rulings(
    layout: Layout, rows: list[Row], separator: str, options: TableOptions, lines: Lines
) -> Layout:
    columns = dict(layout.columns)
    for role in RULINGS:
        if role not in columns or role in options.columns:
            continue
        cells = (row.cell(c) for row in rows for c in columns["name"] + columns.get("synonyms", []))
        names = chain(
            (name for cell in cells for name in (cell, *split_items(cell, separator))),
            (name for entry in options.earlier for name in entry.names),
        )
        if value := stranger((row.cell(columns[role][0]) for row in rows), names):
            lines.warn_once(
                f"the column {role!r} is not used, as {value!r:.40} is no listed name, yes or no. "
                f"To {role} names by it, pass --column {role}={columns.pop(role)[0] + 1}.",
                rows[0].line,
            )
    return replace(layout, columns=columns)


def _without_mesh_prefixes(rows: list[Row], layout: Layout) -> list[Row]:
    """So that CTD's ids are those of PubTator and BioC."""
    ids = layout.columns.get("id", []) + layout.columns.get("alt_ids", [])
    return [
        Row(line, [cell.replace("MESH:", "") if c in ids else cell for c, cell in enumerate(cells)])
        for line, cells in rows
    ]
