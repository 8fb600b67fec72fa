"""Working out which column of a lexicon holds what."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mentionary.errors import MentionaryError
from mentionary.formats.base.table import TITLE_ROWS, Row, squeeze
from mentionary.formats.lexicon.headers import (
    PART_NUMBER,
    ROLES,
    header_roles,
    is_header,
    is_header_word,
)

Choices = Mapping[str, str | Sequence[str]]
_UNUSED = "unused"
_CODE = re.compile(r"\S*\d\S*")
_FIX = (
    "Add a header row (name, type, id, synonyms), "
    "or pass --column name=HEADER (or its number), --column synonyms=HEADER and so on."
)


@dataclass(frozen=True)
class Layout:
    """The columns of each role, and where the entries begin among the rows."""

    columns: dict[str, list[int]]
    header: list[str] | None
    first_row: int
    width: int

    def describe(self) -> str:
        """The layout in words, for the user to check."""
        roles = {column: role for role, columns in self.columns.items() for column in columns}
        header = Row(0, self.header or [])
        pairs = [
            (header.cell(c) or f"column {c + 1}", roles.get(c, _UNUSED)) for c in range(self.width)
        ]
        parts = [
            role if squeeze(title) == squeeze(role) else f"{title} = {role}"
            for title, role in pairs
        ]
        skipped = self.first_row - (self.header is not None)
        return ", ".join(parts) + (f"; {skipped} title rows skipped" if skipped else "")


def find_layout(rows: Sequence[Row], choices: Choices) -> Layout:
    """Take the user's choices, then the header's words, then what the cells make plain.

    `choices` maps a role to headers or to columns' numbers, counted from 1.
    """
    chosen = {
        role.lower().replace(" ", "_"): [own] if isinstance(own, str) else list(own)
        for role, own in choices.items()
    }
    if unknown := sorted(chosen.keys() - {*ROLES, _UNUSED}):
        roles = ", ".join([*ROLES, _UNUSED])
        raise MentionaryError(f"{unknown[0]!r} is no role of a column. Use: {roles}.")
    position = _header_position(rows, [value for own in chosen.values() for value in own])
    header = None if position is None else rows[position].cells
    first_row = 0 if position is None else position + 1
    columns = {role: [_column(v, header, rows) for v in own] for role, own in chosen.items() if own}
    _add_named(header or [], columns)
    if "name" not in columns or (header is None and not chosen):
        _guess(rows[first_row:], columns, header)
    if header is None and _stands_apart(rows, columns):
        header, first_row = rows[0].cells, 1
    return Layout(columns, header, first_row, len(header or max((r.cells for r in rows), key=len)))


def _add_named(header: list[str], columns: dict[str, list[int]]) -> None:
    """A part number is a further name, and also the id where there is no other."""
    chosen, taken = set(columns) - {"synonyms"}, {c for own in columns.values() for c in own}
    for column, role in enumerate(header_roles(header)):
        if role and role not in chosen and column not in taken:
            columns.setdefault(role, []).append(column)
    for column in columns.get("synonyms", []):
        if column < len(header) and PART_NUMBER.fullmatch(squeeze(header[column])):
            columns.setdefault("id", [column])
    for role, own in columns.items():
        if len(own) > 1 and role not in ("synonyms", _UNUSED):
            numbers = " and ".join(str(column + 1) for column in own)
            raise MentionaryError(
                f"columns {numbers} look like the {role}. Pass one, as --column {role}=NUMBER."
            )


def _header_position(rows: Sequence[Row], chosen: list[str]) -> int | None:
    named = {squeeze(value) for value in chosen if not value.isdecimal()}
    for position, row in enumerate(rows[:TITLE_ROWS]):
        known = [cell for cell in row.cells if is_header_word(cell) or squeeze(cell) in named]
        if is_header(row.cells) or len(known) > 1:
            return position
        # A lone "Class" or "Code" is a header only if the rest of its column is not the same.
        repeated = any(cell in later.cells for cell in known for later in rows[position + 1 :])
        is_first = all(_filled(earlier) < _filled(row) for earlier in rows[:position])
        if known and is_first and not repeated and (not position or _filled(row) > 1):
            return position
    return None


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _column(value: str, header: list[str] | None, rows: Sequence[Row]) -> int:
    width = max(len(row.cells) for row in rows)
    names = [squeeze(cell) for cell in header or []]
    if squeeze(value) in names:
        return names.index(squeeze(value))
    if value.isdecimal() and 1 <= int(value) <= width:
        return int(value) - 1
    options = ", ".join(header or rows[0].cells)
    raise MentionaryError(f"there is no column {value!r}. Use 1 to {width}, or one of: {options}.")


def _guess(rows: Sequence[Row], columns: dict[str, list[int]], header: list[str] | None) -> None:
    """Add the roles that the cells leave no doubt about, until one column is left for the name."""
    taken = {column for own in columns.values() for column in own}
    width = max((len(row.cells) for row in rows), default=0)
    free = {c: [row.cell(c) for row in rows] for c in range(width) if c not in taken}
    free = {column: cells for column, cells in free.items() if any(cells)}
    tests = {"type": _looks_like_types, "synonyms": _looks_like_synonyms, "id": _looks_like_ids}
    for role, test in tests.items():
        fitting = [column for column, cells in free.items() if test(cells)]
        if role not in columns and len(fitting) == 1 and len(free) > 1:
            columns[role] = fitting
            del free[fitting[0]]
    if len(free) != 1:
        cells = ", ".join(f"{cell:.30}" for cell in header or rows[0].cells)
        raise MentionaryError(f"cannot tell which column holds the names ({cells}). {_FIX}")
    columns["name"] = list(free)


def _looks_like_synonyms(cells: list[str]) -> bool:
    """Lists, or a column with gaps. Gaps only at the top and bottom are titles and footers."""
    return any("|" in cell for cell in cells) or "" in "\n".join(cells).strip("\n").split("\n")


def _looks_like_types(cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell]
    return len(set(filled)) <= min(len(filled) * 0.75, len(filled) * 0.1 + 20)


def _looks_like_ids(cells: list[str]) -> bool:
    codes = sum(bool(_CODE.fullmatch(cell)) for cell in cells[1:] or cells)
    return codes >= 0.95 * len(cells[1:] or cells)


def _stands_apart(rows: Sequence[Row], columns: Mapping[str, list[int]]) -> bool:
    """Whether the first row is a header in words of its own: unlike all below, in id or type."""
    for column in columns.get("id", []):
        first, *rest = (row.cell(column) for row in rows)
        return not _CODE.fullmatch(first) and bool(rest) and _looks_like_ids(rest)
    for column in columns.get("type", []):
        first, *rest = (row.cell(column) for row in rows)
        if first not in rest and len(rest) >= 5 * len(set(rest)) > 0:
            raise MentionaryError(
                f"the first row may be a header or an entry, as no other has the type {first!r}. "
                "Write the header as name, type, or pass --column name=HEADER."
            )
    return False
