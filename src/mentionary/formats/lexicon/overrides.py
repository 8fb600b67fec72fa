"""The columns `force`, `block` and `match_case`, by which a user overrules lookup and the audit."""

from collections.abc import Iterable
from dataclasses import replace

from mentionary.errors import MentionaryError
from mentionary.formats.lexicon.cells import split_items
from mentionary.lexicon import Entry
from mentionary.lexicon.values import as_answer
from mentionary.text.normalisation import name_key


def with_overrides(entry: Entry, force: str, block: str, match_case: str) -> Entry:
    """Apply a row's override cells to its entry.

    Args:
        entry: The entry of the row.
        force: Names that always count, or a yes for all names of the row.
        block: Names that never count, or a yes for all names of the row.
        match_case: A yes, a no, or nothing.

    Returns:
        The entry with those overrides. A forced name that it lacked is now a synonym.

    Raises:
        MentionaryError: If a name is both forced and blocked, or `match_case` is no yes or no.
    """
    forced = _names_meant(force, entry.names)
    blocked = _names_meant(block, entry.names)
    both = set(forced) & set(blocked)
    if both:
        raise MentionaryError(f"{min(both)!r} is both forced and blocked. Keep one.")
    needs_case = as_answer(match_case)
    if match_case and needs_case is None:
        raise MentionaryError(f"match_case is {match_case!r:.40}. Write yes or no, or nothing.")
    listed = set(entry.names)
    new_names = tuple(name for name in forced if name not in listed)
    synonyms = entry.synonyms + new_names
    return replace(entry, synonyms=synonyms, forced=forced, blocked=blocked, match_case=needs_case)


def unrelated_value(cells: Iterable[str], names: Iterable[str]) -> str | None:
    """Check whether a column "Force" or "Block" is about something else, such as newtons.

    Yes and no aside, at least half of a real override's values are a listed name or hold one.

    Args:
        cells: The cells of the column.
        names: The listed names.

    Returns:
        A value that is no name if the column fails that test, and otherwise None.
    """
    values: set[str] = set()
    for cell in cells:
        values.update(item for item in split_items(cell) if as_answer(item) is None)
    if not values:
        return None

    listed_keys = set(map(name_key, names))
    unlisted = []
    for value in values:
        key = name_key(value)
        if key not in listed_keys and listed_keys.isdisjoint(key.split()):
            unlisted.append(value)
    return min(unlisted) if len(unlisted) > len(values) / 2 else None


def _names_meant(cell: str, row_names: tuple[str, ...]) -> tuple[str, ...]:
    """The names in a cell. A yes means all names of the row, and a no means none."""
    items = split_items(cell)
    if len(items) != 1 or items[0] in row_names:  # "NO" may be a name, for nitric oxide
        return items
    answer = as_answer(items[0])
    if answer is None:
        return items
    return row_names if answer else ()
