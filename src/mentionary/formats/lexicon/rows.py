"""Making an entry of each row of a table whose layout is known."""

from bisect import bisect_left
from operator import itemgetter
from typing import NamedTuple

from mentionary.errors import MentionaryError
from mentionary.formats.base.lines import Lines
from mentionary.formats.base.table import Row, check_width, unprotect
from mentionary.formats.lexicon.cells import split_items
from mentionary.formats.lexicon.columns import Layout
from mentionary.formats.lexicon.ids import KnownEntries
from mentionary.formats.lexicon.overrides import with_overrides
from mentionary.lexicon import Entry
from mentionary.lexicon.values import as_answer

_MAX_ROWS_WITH_EXTRA_CELLS = 10_000  # a longer table is a published vocabulary


class _RoleCells(NamedTuple):
    """A row's cell for each role. It is empty where the table has no such column."""

    id: str
    name: str
    type: str
    synonyms: str
    alt_ids: str
    pronouns: str
    force: str
    block: str
    type_description: str
    never: str
    parent: str
    match_case: str


def row_entries(
    rows: list[Row],
    layout: Layout,
    lines: Lines,
    default_type: str,
    separator: str | None,
    known: KnownEntries,
) -> list[Entry]:
    """Make the entry of each row.

    Args:
        rows: The rows below the header.
        layout: The table's layout.
        lines: The file, for errors.
        default_type: The type of a row that has none, or "" if each row must have one.
        separator: What parts the items of a cell, beside bars and line breaks.
        known: Is told where each entry with parents stands.

    Raises:
        MentionaryError: If a row lacks its name or type, is too wide, or has a bad override.
    """
    keeps_extra = len(rows) <= _MAX_ROWS_WITH_EXTRA_CELLS
    reader = _RowReader(layout, default_type, separator, keeps_extra)
    entries = []
    for row in rows:
        cells = reader.role_cells(row)
        if cells is None:
            continue
        entry = reader.entry(cells, row)
        if entry.parents:
            known.remember_place(entry, lines, row.line)

        # A model's million rows pass through here, so a plain row skips the checks.
        has_overrides = cells.force or cells.block or cells.match_case
        if entry.name and entry.type and not has_overrides and len(row.cells) <= layout.width:
            entries.append(entry)
            continue
        with lines.record(row.line):
            check_width(row, layout.width)
            _check_name_and_type(entry, cells.block)
            entries.append(with_overrides(entry, cells.force, cells.block, cells.match_case))
    return entries


class _RowReader:
    """Picks the cells of a row by their roles. An empty cell must cost next to nothing."""

    def __init__(
        self, layout: Layout, default_type: str, separator: str | None, keeps_extra: bool
    ) -> None:
        self._default_type = default_type
        self._separator = separator
        # Semicolons part a user's parents, whatever parts the synonyms.
        self._parent_separator = ";" if separator else None

        # A role without a column picks the last cell of the padding, which is empty.
        role_columns = [layout.columns.get(role, [-1])[0] for role in _RoleCells._fields]
        self._pick = itemgetter(*role_columns)
        self._padding = [""] * (max(role_columns) + 2)
        self._header = _RoleCells(*self._pick((layout.header or []) + self._padding))

        self._further_synonym_columns = layout.columns.get("synonyms", [])[1:]
        self._further_columns_by_width: dict[int, list[int]] = {}
        self._extra_titles = layout.extra_columns() if keeps_extra else {}
        self._extra_columns = sorted(self._extra_titles)

    def role_cells(self, row: Row) -> _RoleCells | None:
        """The row's cell for each role, or None if the row repeats the header."""
        cells = _RoleCells._make(self._pick(row.cells + self._padding))
        if cells.name == self._header.name and self._repeats_header(cells):
            return None
        if "'" in "".join(cells):
            return _RoleCells._make(map(unprotect, cells))
        return cells

    def entry(self, cells: _RoleCells, row: Row) -> Entry:
        """The row's entry, without its overrides."""
        separator = self._separator
        synonyms = split_items(cells.synonyms, separator) if cells.synonyms else ()
        if self._further_synonym_columns:
            synonyms += self._further_synonyms(row)
        description = cells.type_description
        return Entry(
            " ".join(cells.name.split()),
            cells.type or self._default_type,
            cells.id,
            synonyms,
            alt_ids=split_items(cells.alt_ids, separator) if cells.alt_ids else (),
            pronouns=cells.pronouns,
            type_description=" ".join(description.split()) if description else "",
            never=split_items(cells.never, separator) if cells.never else (),
            parents=split_items(cells.parent, self._parent_separator) if cells.parent else (),
            extra=self._extra_cells(row) if self._extra_columns else (),
        )

    def _repeats_header(self, cells: _RoleCells) -> bool:
        """Files that were joined end to end repeat it, as does a header merged over two rows."""
        header = self._header
        if not header.name:
            return False
        if header.id or header.type:
            return (cells.id, cells.name, cells.type) == (header.id, header.name, header.type)
        return cells == header

    def _further_synonyms(self, row: Row) -> tuple[str, ...]:
        # Only the columns that the row reaches are looked at, so that a wide table stays fast.
        width = len(row.cells)
        if width not in self._further_columns_by_width:
            reached = [column for column in self._further_synonym_columns if column < width]
            self._further_columns_by_width[width] = reached
        synonyms: list[str] = []
        for column in self._further_columns_by_width[width]:
            if row.cells[column]:
                synonyms += split_items(unprotect(row.cells[column]), self._separator)
        return tuple(synonyms)

    def _extra_cells(self, row: Row) -> tuple[tuple[str, str], ...]:
        reached = bisect_left(self._extra_columns, len(row.cells))
        extra = []
        for column in self._extra_columns[:reached]:
            if row.cells[column]:
                extra.append((self._extra_titles[column], unprotect(row.cells[column])))
        return tuple(extra)


def _check_name_and_type(entry: Entry, block_cell: str) -> None:
    """A row needs a type, and also a name unless it only lists names to block for that type."""
    if not entry.type:
        raise MentionaryError("the row has no type. Fill it in, or pass --type.")
    blocks_names = bool(block_cell) and as_answer(block_cell) is None
    if not entry.name and (entry.synonyms or not blocks_names):
        raise MentionaryError("the row has no name. Fill it in.")
