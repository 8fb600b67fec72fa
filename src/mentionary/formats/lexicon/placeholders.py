"""Placeholders: what people and programs write in a cell that has no value, such as N/A or "-"."""

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import product

from mentionary.formats.base.lines import Lines
from mentionary.formats.base.table import Row
from mentionary.utils.progress import counted


def _spellings(phrases: str) -> frozenset[str]:
    """Each of the comma-separated `phrases` in any case, bare, with a stop, and in brackets."""
    spellings = set()
    for phrase in phrases.split(", "):
        for cased in (phrase, phrase.lower(), phrase.upper(), phrase.title(), phrase.capitalize()):
            spellings |= {cased, f"{cased}.", f"({cased})", f"[{cased}]", f"<{cased}>"}
    return frozenset(spellings)


_RUNS_OF_MARKS = {mark * length for mark, length in product("-‐–—−_.?/", range(1, 6))}
_PHRASES = _spellings(
    r"n/a, n.a, n. a, n / a, n\a, #N/A, #REF!, #VALUE!, #NAME?, \N, k.A, n/d, n.d, t.b.d, none, "
    "null, NaN, unknown, undefined, unassigned, tbd, tbc, todo, to do, none known, not applicable, "
    "not available, not assigned, not found, not known, not set, no id, no code, no alias, "
    "no synonym, no synonyms"
)
PLACEHOLDERS = _PHRASES | _RUNS_OF_MARKS
# These may also be real values: NA is noradrenaline and Namibia. Na is always sodium.
_DOUBTFUL = _spellings("na, nd, nil, no, tba, blank, empty, missing, pending") - {"Na", "Nd", "No."}
_UNLIKE_A_CODE = re.compile(r"\D+|0+|-1|9{3,}")
_MAX_INVENTED_PLACEHOLDERS = 2  # with more repeated ids, the ids are words and their rows merge
_MAX_SHOWN = 5  # placeholders in a note

# The roles that hold values, and what a note calls one value.
_VALUE_NOUNS = {
    "id": "id",
    "synonyms": "synonym",
    "alt_ids": "id",
    "pronouns": "pronoun",
    "parent": "parent",
}
_OVERRIDE_ROLES = ("force", "block", "never", "match_case")


def clear_placeholders(rows: Sequence[Row], columns: dict[str, list[int]], lines: Lines) -> None:
    """Empty the cells that hold a placeholder, and note it.

    Names and types are left as they are, since NULL is a gene and Unknown may be a type.

    Args:
        rows: The rows below the header. They are changed in place.
        columns: The columns of each role.
        lines: The file, for the note.
    """
    name_column = columns["name"][0]
    rows_by_width = sorted(rows, key=_width)
    for role in (*_VALUE_NOUNS, *_OVERRIDE_ROLES):
        for column in columns.get(role, ()):
            if column == name_column:
                continue
            # Only the rows that reach the column are looked at, so that a wide table stays fast.
            reaching = rows_by_width[bisect(rows_by_width, column, key=_width) :]
            placeholders = _placeholders(reaching, column, role, name_column)
            if not placeholders:
                continue
            cleared = [row for row in reaching if row.cells[column] in placeholders]
            for row in cleared:
                row.cells[column] = ""
            shown = ", ".join(f"{value!r:.20}" for value in sorted(placeholders)[:_MAX_SHOWN])
            noun = _VALUE_NOUNS.get(role, role)
            lines.found.remark(f"{shown} read as no {noun} in {counted(len(cleared), 'cell')}")


def _width(row: Row) -> int:
    return len(row.cells)


def _placeholders(rows: Sequence[Row], column: int, role: str, name_column: int) -> set[str]:
    """The values of one column that are placeholders."""
    cells = [row.cells[column] for row in rows]
    values = set(cells)
    placeholders = values & PLACEHOLDERS
    if role in _OVERRIDE_ROLES:  # a user who blocks "none" means that word
        return {value for value in placeholders if not re.search(r"\w\w", value)}
    if role == "id" and len(values) < len(cells):
        placeholders |= _ids_of_unrelated_rows(rows, cells, name_column)

    doubtful = values & _DOUBTFUL
    if not doubtful:
        return placeholders
    if role == "id" and not re.search(r"\d", "".join(values)):  # letters, such as country codes
        return placeholders
    for row, cell in zip(rows, cells, strict=True):
        if cell in doubtful and not _abbreviates(cell, row.cell(name_column)):
            placeholders.add(cell)
    return placeholders


def _abbreviates(short: str, name: str) -> bool:
    """Whether a name starts with the first letter of `short`, and has the others in order."""
    short = short.casefold()
    name_letters = iter(name.casefold())
    if next(name_letters, "") != short[0]:
        return False
    return all(letter in name_letters for letter in short[1:])  # `in` consumes the iterator


def _ids_of_unrelated_rows(rows: Sequence[Row], ids: list[str], name_column: int) -> set[str]:
    """Ids such as "new" or 0 on rows of different names, where each real code has one row."""
    row_counts = Counter(entry_id for entry_id in ids if entry_id)
    codes = [entry_id for entry_id in row_counts if not _UNLIKE_A_CODE.fullmatch(entry_id)]
    if len(codes) < 2 or any(row_counts[code] > 1 for code in codes):
        return set()

    names_by_id: defaultdict[str, set[str]] = defaultdict(set)
    for entry_id, row in zip(ids, rows, strict=True):
        if row_counts[entry_id] > 1:
            names_by_id[entry_id].add(row.cell(name_column).casefold())
    shared_ids = {entry_id for entry_id, names in names_by_id.items() if len(names) > 1}
    if len(shared_ids - PLACEHOLDERS) > _MAX_INVENTED_PLACEHOLDERS:
        return set()
    return shared_ids
