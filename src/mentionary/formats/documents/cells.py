"""What the cells of an output table hold: a document's fields, and a mention's surroundings."""

from bisect import bisect_right
from collections.abc import Collection, Iterable
from datetime import date, datetime, time
from functools import cached_property
from typing import Any

from mentionary.document import Document, Mention, TypedText
from mentionary.formats.base.json_values import plain_value
from mentionary.formats.base.typed_text import typed_value
from mentionary.text.sentences import short_sentences
from mentionary.text.words import split_words

EMPTY = (None, "")  # cells that have no value
_READERS_FIELDS = ("title_end", "tokenised", "text_columns")  # under `meta`, and not the user's
_CELL_TYPES = (bool, int, float, datetime, date, time)  # a subclass before its base
_INT64_LIMIT = 2**63


class Instant(datetime):
    """The type of a column whose times have a time zone."""


class Sentences:
    """The sentences of a document, which are split when they are first needed.

    Args:
        document: The text, with its turns if it has any.
    """

    def __init__(self, document: Document) -> None:
        self._document = document

    def number_at(self, offset: int) -> int:
        """The number, from 0, of the sentence that holds the character at `offset`."""
        return bisect_right(self.bounds, offset) - 1

    def around(self, mention: Mention) -> str:
        """The sentence or sentences that hold a `mention`, on one line."""
        first = self.number_at(mention.start)
        last = self.number_at(mention.end - 1)
        text = self._document.text[self.bounds[first] : self.bounds[last + 1]]
        return " ".join(text.split())

    @cached_property
    def bounds(self) -> list[int]:
        """The offset at which each sentence starts, and then the length of the text."""
        words = split_words(self._document.text)
        sentences = short_sentences(words, self._document.turns)
        starts = [words.starts[sentence.start] for sentence in sentences]
        return [0, *starts[1:], len(self._document.text)]


def speakers_of(mention: Mention, document: Document) -> list[str]:
    """Who speaks the turn of a `document` in which a `mention` starts. Empty if nobody is known."""
    turns_begun = bisect_right(document.turns, mention.start, key=lambda turn: turn.start)
    if turns_begun == 0:
        return []
    turn = document.turns[turns_begun - 1]
    return turn.speakers if mention.start < turn.end else []


def user_fields(document: Document) -> dict[str, Any]:
    """The fields under `meta` that a `document` came with, without any that a reader added."""
    fields: dict[str, Any] = plain_value(document.meta)
    return {name: value for name, value in fields.items() if name not in _READERS_FIELDS}


def free_name(name: str, taken: Collection[str]) -> str:
    """The `name` of a user's column, with "meta." before it if that name is `taken`."""
    while name in taken:
        name = f"meta.{name}"
    return name


def cell_type(cell: Any) -> type:
    """The type of a column for one `cell` alone: a number, a truth value, a date, or else `str`."""
    value = typed_value(cell)
    if isinstance(value, int) and not -_INT64_LIMIT <= value < _INT64_LIMIT:
        return str
    if isinstance(value, datetime) and value.tzinfo:
        return Instant
    for kind in _CELL_TYPES:
        if isinstance(value, kind):
            return kind
    return str


def common_type(types: Collection[type]) -> type:
    """The type of a column whose cells have these `types`. Text holds any mixture."""
    if len(types) == 1:
        return next(iter(types))
    return float if set(types) == {int, float} else str


def column_type(cells: Iterable[Any]) -> type:
    """The type of a column with these `cells`, of which some may be empty."""
    return common_type({cell_type(cell) for cell in cells if cell not in EMPTY})


def cell_value(cell: Any, kind: type) -> Any:
    """Convert a cell to its column's type. "7" is 7 in a column of numbers, and else stays text.

    Args:
        cell: The cell, which may be a `TypedText`.
        kind: The column's type.
    """
    if kind is not str:
        return None if cell in EMPTY else typed_value(cell)
    if not isinstance(cell, TypedText):
        return cell
    if isinstance(cell.value, _CELL_TYPES):
        return str(cell)
    return cell.value  # a label of a data frame, such as the tuple of a MultiIndex
