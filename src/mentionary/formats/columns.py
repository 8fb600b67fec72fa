"""Working out which column of a lexicon holds what."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mentionary.errors import MentionaryError
from mentionary.formats.table import Row

_HEADERS = {
    "id": {"id", "identifier", "entityid", "conceptid", "cui", "code"},
    "name": {"name", "names", "term", "preferredname", "preferredterm", "entity", "entityname"},
    "type": {"type", "category", "class", "kind", "entitytype"},
    "synonyms": {"synonyms", "synonym", "aliases", "alias", "nicknames", "othernames"},
    "alt_ids": {"altids", "altid", "alternativeids"},
    "pronouns": {"pronouns"},
    "force": {"force", "forced"},
    "block": {"block", "blocked"},
    "type_description": {"typedescription"},
}
ROLES = tuple(_HEADERS)
_TITLE_ROWS = 10
_CODE = re.compile(r"\S*\d\S*")
_FIX = "Add a header row (name, type, id, synonyms), or pass --column name=NUMBER and so on."


@dataclass(frozen=True)
class Layout:
    """The columns of each role, and where the entries begin among the rows."""

    columns: dict[str, list[int]]
    header: list[str] | None
    first_row: int

    def describe(self, width: int) -> str:
        """The layout in words, for the user to check."""
        roles = {column: role for role, columns in self.columns.items() for column in columns}
        header = Row(0, self.header or [])
        pairs = [
            (header.cell(c) or f"column {c + 1}", roles.get(c, "unused")) for c in range(width)
        ]
        parts = [role if title.lower() == role else f"{title} = {role}" for title, role in pairs]
        skipped = self.first_row - (self.header is not None)
        return ", ".join(parts) + (f"; {skipped} title rows skipped" if skipped else "")


def find_layout(rows: Sequence[Row], chosen: Mapping[str, str]) -> Layout:
    """Take the user's choices, then the header's words, then what the cells make plain.

    `chosen` maps a role to a header or to a column's number, counted from 1.
    """
    if unknown := sorted(chosen.keys() - _HEADERS.keys()):
        raise MentionaryError(f"{unknown[0]!r} is no role of a column. Use: {', '.join(ROLES)}.")
    position = _header_position(rows, chosen)
    header = None if position is None else rows[position].cells
    first_row = 0 if position is None else position + 1
    columns = {role: [_column(value, header, rows)] for role, value in chosen.items()}
    taken = {column for own in columns.values() for column in own}
    for column, cell in enumerate(header or []):
        if (role := _role(cell)) and role not in chosen and column not in taken:
            columns.setdefault(role, []).append(column)
    for role, own in columns.items():
        if len(own) > 1 and role != "synonyms":
            raise MentionaryError(f"two columns look like the {role}. Pass --column {role}=NUMBER.")
    if "name" not in columns or (header is None and not chosen):
        _guess(rows[first_row:], columns)
    if header is None and _stands_apart(rows, columns):
        return Layout(columns, rows[0].cells, 1)
    return Layout(columns, header, first_row)


def _squeeze(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell.casefold())


def _role(cell: str) -> str | None:
    word = _squeeze(cell).rstrip("0123456789")
    return next((role for role, words in _HEADERS.items() if word in words), None)


def _header_position(rows: Sequence[Row], chosen: Mapping[str, str]) -> int | None:
    named = {_squeeze(value) for value in chosen.values() if not value.isdecimal()}
    for position, row in enumerate(rows[:_TITLE_ROWS]):
        known = [cell for cell in row.cells if _role(cell) or _squeeze(cell) in named]
        # A lone "Class" or "Code" is a header only if the rest of its column is not the same.
        repeated = any(cell in later.cells for cell in known for later in rows[position + 1 :])
        if len(known) > 1 or (known and position == 0 and not repeated):
            return position
    return None


def _column(value: str, header: list[str] | None, rows: Sequence[Row]) -> int:
    width = max(len(row.cells) for row in rows)
    names = [_squeeze(cell) for cell in header or []]
    if _squeeze(value) in names:
        return names.index(_squeeze(value))
    if value.isdecimal() and 1 <= int(value) <= width:
        return int(value) - 1
    options = ", ".join(header or rows[0].cells)
    raise MentionaryError(f"there is no column {value!r}. Use 1 to {width}, or one of: {options}.")


def _guess(rows: Sequence[Row], columns: dict[str, list[int]]) -> None:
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
        raise MentionaryError(f"cannot tell which column holds the names. {_FIX}")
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
