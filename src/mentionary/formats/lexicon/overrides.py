"""The columns `force` and `block`, which override the audit, and others that only bear the name."""

from collections.abc import Iterable
from dataclasses import replace

from mentionary.errors import MentionaryError
from mentionary.formats.lexicon.cells import split_items
from mentionary.lexicon import Entry

_YES = frozenset(["yes", "y", "x", "true", "1"])
_ANSWERS = _YES | {"no", "n", "false", "0"}


def with_overrides(entry: Entry, force: str, block: str) -> Entry:
    """Apply a row's `force` and `block` cells: each lists names, or says yes for all of the row's.

    Returns:
        The entry with those names. A forced name that it lacked is now a synonym.

    Raises:
        MentionaryError: If a name is both forced and blocked.
    """
    forced, blocked = (_meant(split_items(cell), entry.names) for cell in (force, block))
    if both := sorted({*forced} & {*blocked}):
        raise MentionaryError(f"{both[0]!r} is both forced and blocked. Keep one.")
    listed = set(entry.names)
    synonyms = (*entry.synonyms, *(name for name in forced if name not in listed))
    return replace(entry, synonyms=synonyms, forced=forced, blocked=blocked)


def unrelated_value(cells: Iterable[str], names: Iterable[str]) -> str | None:
    """A value that shows a column to be about something else, such as newtons or buildings.

    Args:
        cells: The column.
        names: The listed names. Yes and no aside, at least half of an override's values are some.
    """
    values = {v for cell in cells for v in split_items(cell) if v.lower() not in _ANSWERS}
    listed = set(map(str.casefold, names)) if values else ()
    unlisted = [value for value in values if value.casefold() not in listed]
    return min(unlisted) if 2 * len(unlisted) > len(values) else None


def _meant(cell: tuple[str, ...], names: tuple[str, ...]) -> tuple[str, ...]:
    """The names that a cell means: those in it, or by a yes all of its row."""
    if len(cell) != 1 or cell[0] in names or cell[0].lower() not in _ANSWERS:
        return cell
    return names if cell[0].lower() in _YES else ()
