"""The layout of a lexicon's table: where its header is, and which column holds what."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from mentionary.errors import MentionaryError
from mentionary.formats.base.delimiters import TITLE_ROWS
from mentionary.formats.base.table import Row, squeeze
from mentionary.formats.lexicon.headers import (
    MAX_COLUMNS,
    PART_NUMBER,
    ROLES,
    header_roles,
    is_header,
    is_header_word,
    is_skos,
    names_a_kind,
)
from mentionary.formats.lexicon.placeholders import PLACEHOLDERS
from mentionary.utils.progress import counted

Choices = Mapping[str, str | Sequence[str]]  # for a role, its headers or its numbers from 1
_Columns = dict[str, list[int]]  # for a role, its columns from 0

_UNUSED = "unused"
_NO_VALUE = PLACEHOLDERS | {"NA"}
_NEVER_A_NAME = _NO_VALUE - {"NULL", "None", "Unknown"}
_FIX = (
    "Give each entry a row under a header (name, type, id, synonyms), "
    "or pass --column name=HEADER (or its number), --column synonyms=HEADER and so on."
)
_MAX_IN_NOTE = 8  # columns that are named
_MAX_IN_ERROR = 50

# Guessing the roles of a table without a header.
_MAX_GUESSED_COLUMNS = 8  # only four roles can be guessed, so further columns change nothing
_MIN_CODE_SHARE = 0.95  # of a column of ids, so that a few may be mistyped
_MIN_ROWS_PER_TYPE = 5  # where types repeat so often, one that is only in the first row stands out


@dataclass(frozen=True)
class Layout:
    """How a table is laid out.

    Attributes:
        columns: The columns of each role, counted from 0. Only synonyms may have several.
        header: The header's cells, if there is one.
        first_row: The index of the first row that holds an entry.
        width: The number of columns.
        is_name_verbatim: Whether the names are taken as they stand, because the user chose their
            column by its number.
    """

    columns: _Columns
    header: list[str] | None
    first_row: int
    width: int
    is_name_verbatim: bool

    @property
    def name_column(self) -> int:
        """The column of the names."""
        return self.columns["name"][0]

    def extra_columns(self) -> dict[int, str]:
        """The header of each column that has no role, and would get none if it were read again."""
        header = self.header or []
        # A written table has a column "name", beside which "Drug name" has no role.
        roles = header_roles(["name", *header])[1:]
        assigned = _assigned(self.columns)
        extra = {}
        for column, title in enumerate(header):
            if title and column not in assigned and roles[column] is None:
                extra[column] = title
        return extra

    def describe(self) -> str:
        """The layout in words, for the user to check."""
        role_by_column = {}
        for role, columns in self.columns.items():
            role_by_column.update(dict.fromkeys(columns, role))

        used = []
        unused = []
        for column in range(self.width):
            title = self.header[column] if self.header else ""
            label = title or f"column {column + 1}"
            role = role_by_column.get(column, _UNUSED)
            if role != _UNUSED:
                used.append(role if squeeze(title) == squeeze(role) else f"{label:.40} = {role}")
            elif title or not self.header:
                unused.append(label)

        clauses = [_first_few(used, 2 * _MAX_IN_NOTE)]
        if unused:
            clauses.append(f"unused: {_first_few(unused, _MAX_IN_NOTE)}")
        title_rows = self.first_row if self.header is None else self.first_row - 1
        if title_rows:
            clauses.append(f"{counted(title_rows, 'title row')} skipped")
        return "; ".join(clauses)


def find_layout(
    rows: Sequence[Row], choices: Choices, *, has_type: bool, has_header: bool
) -> Layout:
    """Assign the roles by the user's choices, then by the header, then by the cells.

    Args:
        rows: The first rows of a table, and a sample of the others.
        choices: For a role, the headers of its columns, or their numbers from 1.
        has_type: Whether the user gave a type, which goes before a taxonomy's `conceptType`.
        has_header: Whether the first row is known to be the header, as a data frame's is.

    Raises:
        MentionaryError: If a choice names no role or no column, or the columns are ambiguous.
    """
    chosen = _checked_choices(choices)
    width = max(len(row.cells) for row in rows)
    if width > MAX_COLUMNS:
        raise MentionaryError(f"a row has over {MAX_COLUMNS:,} cells. Put each name on a line.")

    header = None
    first_row = 0
    header_index = 0 if has_header else _find_header(rows, chosen)
    if header_index is not None:
        header = rows[header_index].cells
        first_row = header_index + 1

    columns: _Columns = {}
    for role, references in chosen.items():
        if references:
            columns[role] = [_find_column(reference, header, rows) for reference in references]
    if header:
        _add_header_roles(header, columns)
    _refuse_repeated_roles(columns)
    if header and is_skos(header) and not has_type:
        _add_concept_type(header, columns)
    if "name" not in columns:
        _add_guessed_roles(rows[first_row:], columns, header)
    if header is None and _first_row_is_header(rows, columns):
        header = rows[0].cells
        first_row = 1

    return Layout(
        columns,
        header,
        first_row,
        width=len(header) if header else width,
        is_name_verbatim=any(reference.isdecimal() for reference in chosen.get("name", ())),
    )


def _checked_choices(choices: Choices) -> dict[str, list[str]]:
    chosen = {}
    for written_role, references in choices.items():
        role = written_role.lower().replace(" ", "_")
        chosen[role] = [references] if isinstance(references, str) else list(references)
    allowed = [*ROLES, _UNUSED]
    unknown = chosen.keys() - allowed
    if unknown:
        roles = ", ".join(allowed)
        raise MentionaryError(f"{min(unknown)!r} is no role of a column. Use: {roles}.")
    return chosen


def _assigned(columns: _Columns) -> set[int]:
    return set(chain.from_iterable(columns.values()))


def _first_few(words: Sequence[str], limit: int) -> str:
    listed = ", ".join(f"{word:.60}" for word in words[:limit])
    if len(words) > limit:
        return f"{listed} and {len(words) - limit:,} more"
    return listed


def _find_header(rows: Sequence[Row], chosen: dict[str, list[str]]) -> int | None:
    """The index of the first row that names roles, or columns that the user chose."""
    references = chain.from_iterable(chosen.values())
    chosen_titles = {squeeze(reference) for reference in references if not reference.isdecimal()}
    for index, row in enumerate(rows[:TITLE_ROWS]):
        known = [
            cell for cell in row.cells if is_header_word(cell) or squeeze(cell) in chosen_titles
        ]
        if is_header(row.cells) or len(known) > 1:
            return index
        if known and _heads_the_table(known[0], index, rows):
            return index
    return None


def _heads_the_table(word: str, index: int, rows: Sequence[Row]) -> bool:
    """Whether the row at `index` is the header, where only one `word` such as "Class" says so."""
    if any(word in later.cells for later in rows[index + 1 :]):  # then the word is a value
        return False
    if index == 0:
        return True
    filled = _count_filled(rows[index])
    has_only_titles_above = all(_count_filled(earlier) < filled for earlier in rows[:index])
    return filled > 1 and has_only_titles_above


def _count_filled(row: Row) -> int:
    return len(row.cells) - row.cells.count("")


def _find_column(reference: str, header: list[str] | None, rows: Sequence[Row]) -> int:
    """The column that a user means by a header, or by a number from 1."""
    titles = [squeeze(cell) for cell in header or []]
    if squeeze(reference) in titles:
        return titles.index(squeeze(reference))
    width = max(len(row.cells) for row in rows)
    if reference.isdecimal() and 1 <= int(reference) <= width:
        return int(reference) - 1
    options = _first_few(header or rows[0].cells, _MAX_IN_ERROR)
    raise MentionaryError(
        f"there is no column {reference!r}. Use 1 to {width}, or one of: {options}."
    )


def _add_header_roles(header: list[str], columns: _Columns) -> None:
    """Add the roles that the header names, where the user has not chosen otherwise."""
    chosen_roles = set(columns) - {"synonyms"}
    chosen_columns = _assigned(columns)
    for column, role in enumerate(header_roles(header)):
        if role and role not in chosen_roles and column not in chosen_columns:
            columns.setdefault(role, []).append(column)
    # A part number is a synonym, and also the id where there is no other.
    for column in columns.get("synonyms", []):
        if column < len(header) and PART_NUMBER.fullmatch(squeeze(header[column])):
            columns.setdefault("id", [column])


def _refuse_repeated_roles(columns: _Columns) -> None:
    if "parent" in columns:  # an export may give a parent's id and then its name
        columns["parent"] = columns["parent"][:1]
    for role, role_columns in columns.items():
        if len(role_columns) > 1 and role not in ("synonyms", _UNUSED):
            numbers = " and ".join(str(column + 1) for column in role_columns[:_MAX_IN_NOTE])
            raise MentionaryError(
                f"columns {numbers} look like the {role}. Pass one, as --column {role}=NUMBER."
            )


def _add_concept_type(header: list[str], columns: _Columns) -> None:
    for column, title in enumerate(header):
        if squeeze(title) == "concepttype" and column not in _assigned(columns):
            columns.setdefault("type", [column])


def _add_guessed_roles(rows: Sequence[Row], columns: _Columns, header: list[str] | None) -> None:
    """Add the roles that the cells leave no doubt about, until one column is left for the name."""
    filled_columns: set[int] = set()
    for row in rows:
        filled_columns.update(column for column, cell in enumerate(row.cells) if cell)
    free = {}  # the cells of each column without a role
    for column in sorted(filled_columns - _assigned(columns))[:_MAX_GUESSED_COLUMNS]:
        free[column] = [row.cell(column) for row in rows]

    tests = {"type": _looks_like_types, "synonyms": _looks_like_synonyms, "id": _looks_like_ids}
    for role, looks_right in tests.items():
        fitting = [column for column, cells in free.items() if looks_right(cells)]
        if role not in columns and len(fitting) == 1 and len(free) > 1:
            columns[role] = fitting
            del free[fitting[0]]

    if len(free) != 1:
        first_cells = [f"{cell:.30}" for cell in header or rows[0].cells]
        shown = _first_few(first_cells, _MAX_IN_ERROR)
        raise MentionaryError(f"cannot tell which column holds the names ({shown}). {_FIX}")
    columns["name"] = list(free)


def _looks_like_types(cells: list[str]) -> bool:
    """Whether few values repeat: three for four rows at most, and in a long table one for ten."""
    values = [cell for cell in cells if cell and cell not in _NO_VALUE]
    max_types = min(0.75 * len(values), 20 + 0.1 * len(values))
    return 0 < len(set(values)) <= max_types


def _looks_like_synonyms(cells: list[str]) -> bool:
    """Whether a column has lists, gaps or placeholders."""
    has_lists = any("|" in cell for cell in cells)
    # Gaps at the very top and bottom are only titles and footers.
    inner_cells = "\n".join(cells).strip("\n").split("\n")
    has_placeholders = not _NEVER_A_NAME.isdisjoint(cells) and not _looks_like_ids(cells)
    return has_lists or "" in inner_cells or has_placeholders


def _looks_like_ids(cells: list[str]) -> bool:
    values = [cell for cell in cells if cell not in _NO_VALUE]
    if len(values) > 1:
        values = values[1:]  # the first may be a header
    codes = sum(map(_is_code, values))
    return bool(values) and codes >= _MIN_CODE_SHARE * len(values)


def _is_code(cell: str) -> bool:
    """Whether a cell is one word with a digit in it."""
    return len(cell.split()) == 1 and any(map(str.isdecimal, cell))


def _first_row_is_header(rows: Sequence[Row], columns: _Columns) -> bool:
    """Whether the first row, which names no role, is so unlike the others that it is a header."""
    if "id" in columns:
        first_id, *other_ids = [row.cell(columns["id"][0]) for row in rows]
        is_word = not _is_code(first_id) and first_id not in _NO_VALUE
        return is_word and _looks_like_ids(other_ids)

    first_name = rows[0].cell(columns["name"][0])
    names_the_list = len(rows) > 1 and len(columns) > 1 and names_a_kind(first_name)
    if "type" not in columns:
        return names_the_list

    first_type, *other_types = [row.cell(columns["type"][0]) for row in rows]
    if first_type in other_types:
        return False
    types_repeat = len(other_types) >= _MIN_ROWS_PER_TYPE * len(set(other_types))
    if other_types and types_repeat and not names_the_list:
        raise MentionaryError(
            f"the first row may be a header or an entry, as no other has the type {first_type!r}. "
            "Write the header as name, type, or pass --column name=HEADER."
        )
    return names_the_list
