"""The entries of a table: CSV, TSV, a workbook, or a plain list of names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain
from operator import itemgetter

from mentionary.errors import MentionaryError
from mentionary.formats.base.lines import Lines
from mentionary.formats.base.table import COMMA_IN_A_NAME, Row, check_width, read_rows, unprotect
from mentionary.formats.base.workbook import MAGIC, workbook_rows
from mentionary.formats.lexicon.cells import is_literal, split_items
from mentionary.formats.lexicon.columns import Choices, Layout, find_layout
from mentionary.formats.lexicon.headers import OVERRIDES, ROLES, is_header, is_skos
from mentionary.formats.lexicon.markers import marker_lengths
from mentionary.formats.lexicon.overrides import unrelated_value, with_overrides
from mentionary.formats.lexicon.placeholders import clear_placeholders
from mentionary.formats.lexicon.plain_list import list_items, read_names
from mentionary.lexicon import Entry
from mentionary.utils.progress import counted

_ROWS_TO_GUESS_FROM = 2000
_WRITTEN_HEADER = list(ROLES[:8])  # every table that Mentionary has written starts so
_CTD = re.compile(rb"(?m)^\W{0,4}# .{0,9}Comparative Toxicogenomics Database")
_QUALIFIED = re.compile(r"(.*\S) (?:\([^()]+\)|\[[^\[\]]+\])")
_LANGUAGE_TAG = re.compile(r'"?(.+?)"?@[a-z]{2}(?:-[A-Za-z]{2,4})?')
_BOLD = re.compile(r"\*\*([^*]+)\*\*")
_DOUBTS = {
    re.compile(r"^(?:#?[Nn]/[Aa]|[-?])$"): "is read as a name. Delete it if not.",
    re.compile(r"</[a-z]{1,6}>|&[a-z]{2,6};|\x1b\["): "is found only with its markup. Remove that.",
    re.compile(r"^(?:\d{4}-\d\d-\d\d|\d\d?-(?:Mar|Sep|Oct|Dec))$"): (
        "is a date. If a spreadsheet made it of a name such as MARCH1, format the column as text."
    ),
}


@dataclass(frozen=True)
class TableOptions:
    """The arguments of `read_lexicon`, and the entries of the files before this one."""

    columns: Choices
    type: str | None
    separator: str | None
    earlier: Sequence[Entry]


def read_table(lines: Lines, options: TableOptions) -> list[Entry]:
    """Read an entry from each row, and note what the columns were taken for.

    Raises:
        MentionaryError: If the columns are not plain, or a row is malformed.
    """
    is_workbook = lines.head.startswith(MAGIC)
    rows = list(workbook_rows(lines) if is_workbook else read_rows(lines, is_header))
    if not rows:
        return []
    default_type = options.type or lines.stem
    if not options.columns and (items := list_items(rows)):
        lines.kind = "a list of names"
        names = read_names(items, rows, lines, default_type)
        return _checked([Entry(name, default_type) for name in names], lines)
    lines.kind = "a table"
    sample = rows[:20] + rows[20 :: len(rows) // _ROWS_TO_GUESS_FROM + 1]
    try:
        layout = find_layout(sample, options.columns, has_type=bool(options.type))
    except MentionaryError as error:
        _refuse_cut_names(rows, lines)
        raise lines.error(str(error), rows[0].line) from error
    body, header = rows[layout.first_row :], layout.header or []
    if "type" in layout.columns:
        default_type = options.type or ""
    if header[: len(_WRITTEN_HEADER)] == _WRITTEN_HEADER:  # a stored model reads back as it was
        lines.found.remark(f"{counted(len(body), 'row')}, read as {layout.describe()}")
        return list(_entries(body, layout, default_type, options.separator, lines))
    if _CTD.search(lines.head) and header:
        default_type = options.type or header[layout.columns["name"][0]].removesuffix("Name")
        _drop_mesh_prefixes(body, layout)
    if not header and not options.columns:
        _refuse_cut_names(body, lines, even_one="id" not in layout.columns)
    separator = options.separator or _separator(layout, body, lines)
    layout = _without_false_overrides(layout, body, separator, options, lines)
    lines.found.remark(f"{counted(len(body), 'row')}, read as {layout.describe()}")
    if separator != "|":
        lines.found.remark(f"synonyms parted at {separator!r}")
    clear_placeholders(body, layout.columns, lines)
    if not layout.is_name_numbered:
        _drop_markers(body, layout.columns["name"][0], lines)
    entries = list(_entries(body, layout, default_type, separator, lines))
    return _from_skos(entries, lines) if is_skos(header) else _checked(entries, lines)


def _entries(
    rows: list[Row], layout: Layout, default_type: str, separator: str | None, lines: Lines
) -> Iterator[Entry]:
    """A model's million rows pass through here, so an empty cell must cost next to nothing."""
    firsts = [layout.columns.get(role, [-1])[0] for role in ROLES]
    pick, blanks = itemgetter(*firsts), [""] * (max(firsts) + 2)
    titles = pick((layout.header or []) + blanks)
    title = titles[1] or None
    compared = 3 if titles[0] or titles[2] else len(ROLES)  # the id, name and type, or else all
    further = layout.columns.get("synonyms", [])[1:]
    in_reach = cache(lambda width: [column for column in further if column < width])
    for row in rows:
        cells = pick(row.cells + blanks)
        if cells[1] == title and cells[:compared] == titles[:compared]:
            continue  # files that were joined end to end, or a header merged over two rows
        if "'" in "".join(cells):
            cells = list(map(unprotect, cells))
        key, name, kind, synonyms, alt_ids, pronouns, force, block, described, never = cells
        name, kind = " ".join(name.split()), kind or default_type
        others = split_items(synonyms, separator) if synonyms else ()
        if further:
            more = filter(None, map(row.cells.__getitem__, in_reach(len(row.cells))))
            others = tuple(chain(others, *(split_items(unprotect(c), separator) for c in more)))
        ids = split_items(alt_ids, separator) if alt_ids else ()
        described = described and " ".join(described.split())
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
            yield with_overrides(entry, force, block)


def _cells(rows: Sequence[Row], columns: Sequence[int]) -> list[str]:
    """The cells of these columns that hold something. A short row costs little in a wide table."""
    in_reach = cache(lambda width: [column for column in columns if column < width])
    return [cells[c] for _, cells in rows for c in in_reach(len(cells)) if cells[c]]


def _refuse_cut_names(rows: list[Row], lines: Lines, *, even_one: bool = False) -> None:
    """Stop where rows start as "1,4-dioxane" does. Only some may: it is also an id and a name."""
    if lines.suffix == ".xlsx" or lines.head.count(b",") < max(map(lines.head.count, b"\t;|")):
        return
    starts = ((row, ",".join(row.cells[:5])) for row in rows if len(row.cells) > 1)
    cut = [(row, text) for row, text in starts if COMMA_IN_A_NAME.match(text)]
    if cut and (len(cut) == len(rows) or even_one):
        row, text = cut[0]
        raise lines.error(
            f'a comma in {text!r:.60} may be part of a name. Put "quotes" around such names, or '
            "add a header row.",
            row.line,
        )


def _separator(layout: Layout, rows: list[Row], lines: Lines) -> str:
    """Where no cell has a bar, semicolons part synonyms. A comma is as often part of a name."""
    columns = layout.columns.get("synonyms", [])
    cells = _cells(rows, columns)
    text = " ".join(cells)
    for mark in "|\n;" if is_skos(layout.header or []) else "|;":
        if mark in text:
            return mark.strip() or "|"
    if "," in text and (cell := next((c for c in cells if "," in c and not is_literal(c)), "")):
        line = next(row.line for row in rows if cell in row.cells)
        fix = "If commas part names, pass --separator ','."
        lines.warn_once(f"{cell!r:.60} is read as one synonym. {fix}", line)
    return "|"


def _without_false_overrides(
    layout: Layout, rows: list[Row], separator: str, options: TableOptions, lines: Lines
) -> Layout:
    columns = dict(layout.columns)
    for role in OVERRIDES:
        if role not in columns or role in options.columns:
            continue
        cells = _cells(rows, columns["name"] + columns.get("synonyms", []))
        names = chain(
            (name for cell in cells for name in (cell, *split_items(cell, separator))),
            (name for entry in options.earlier for name in entry.names),
        )
        if value := unrelated_value(_cells(rows, columns[role]), names):
            lines.warn_once(
                f"the column {role!r} is not used, as {value!r:.40} is no listed name, yes or no. "
                f"To {role} names by it, pass --column {role}={columns.pop(role)[0] + 1}.",
                rows[0].line,
            )
    return replace(layout, columns=columns)


def _drop_markers(rows: list[Row], column: int, lines: Lines) -> None:
    """Names may have been pasted with their numbers, or in Markdown's bold. The top shows that."""
    top = [row.cell(column) for row in rows[:_ROWS_TO_GUESS_FROM]]
    if any(map(_BOLD.fullmatch, top)):
        for row in rows:
            if bold := _BOLD.fullmatch(row.cell(column)):
                row.cells[column] = bold[1]
    if top and 2 * len(marker_lengths(top)) >= len(top):
        lines.found.remark("bullets and numbers are no part of a name")
        for index, length in marker_lengths([row.cell(column) for row in rows]).items():
            rows[index].cells[column] = rows[index].cells[column][length:]


def _drop_mesh_prefixes(rows: list[Row], layout: Layout) -> None:
    """So that CTD's ids are those of PubTator and BioC."""
    for column in layout.columns.get("id", []) + layout.columns.get("alt_ids", []):
        for row in rows:
            if row.cell(column):
                row.cells[column] = row.cells[column].replace("MESH:", "")


def _from_skos(entries: list[Entry], lines: Lines) -> list[Entry]:
    """A thesaurus writes "Python (computer programming)" or "Python"@en, and text "Python"."""
    bare_entries = []
    for entry in entries:
        labels = [m[1] if (m := _LANGUAGE_TAG.fullmatch(name)) else name for name in entry.names]
        bare = [match[1] for match in map(_QUALIFIED.fullmatch, labels) if match]
        if bare:
            lines.found.remark("a label also counts without its qualifier in brackets")
        name, *synonyms = dict.fromkeys(labels + bare)
        bare_entries.append(replace(entry, name=name, synonyms=tuple(synonyms)))
    return bare_entries


def _checked(entries: list[Entry], lines: Lines) -> list[Entry]:
    """Warn of names that text will hardly hold as they stand."""
    top = entries[:_ROWS_TO_GUESS_FROM]
    qualified = [e.name for e in top if not e.synonyms and _QUALIFIED.fullmatch(e.name)]
    if 5 * len(qualified) > len(top):
        lines.options.summary.warn(
            f"a name such as {qualified[0]!r:.60} is found only with its brackets. Put each "
            "spelling that text may use into a column of synonyms.",
            lines.name,
        )
    for pattern, doubt in _DOUBTS.items():
        if name := next((entry.name for entry in top if pattern.search(entry.name)), None):
            lines.options.summary.warn(f"{name!r:.60} {doubt}", lines.name)
    return entries
