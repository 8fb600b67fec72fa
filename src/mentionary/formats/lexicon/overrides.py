"""The columns `force` and `block`, and telling them from others of those names."""

from collections.abc import Iterable
from dataclasses import replace

from mentionary.errors import MentionaryError
from mentionary.formats.lexicon.cells import split_items
from mentionary.lexicon import Entry

_YES = frozenset(["yes", "y", "x", "true", "1"])
_ANSWERS = _YES | {"no", "n", "false", "0"}


def with_rulings(entry: Entry, force: str, block: str) -> Entry:
    """A forced name that the row lacks becomes a synonym."""
    forced, blocked = (_ruled(split_items(cell), entry.names) for cell in (force, block))
    if both := sorted({*forced} & {*blocked}):
        raise MentionaryError(f"{both[0]!r} is both forced and blocked. Keep one.")
    synonyms = (*entry.synonyms, *(name for name in forced if name not in entry.names))
    return replace(entry, synonyms=synonyms, forced=forced, blocked=blocked)


def stranger(cells: Iterable[str], names: Iterable[str]) -> str | None:
    """A value that shows a column to be about something else, such as newtons or buildings.

    Rulings are yes or no, and of their other values at least half are listed names.
    """
    values = {v for cell in cells for v in split_items(cell) if v.lower() not in _ANSWERS}
    listed = set(map(str.casefold, names)) if values else ()
    unlisted = [value for value in values if value.casefold() not in listed]
    return min(unlisted) if 2 * len(unlisted) > len(values) else None


def _ruled(cell: tuple[str, ...], names: tuple[str, ...]) -> tuple[str, ...]:
    """The names that a cell means: those in it, or by a yes all of its row."""
    if len(cell) != 1 or cell[0] in names or cell[0].lower() not in _ANSWERS:
        return cell
    return names if cell[0].lower() in _YES else ()
