"""The data model that prose and dialogue share. Offsets count code points."""

from dataclasses import dataclass, field
from datetime import date
from numbers import Integral
from typing import Any, Literal, Self

from mentionary.errors import MentionaryError

Source = Literal["lexicon", "abbreviation", "model", "given"]
MatchKind = Literal["exact", "variant", "broader", "reference"]
Assertion = Literal["present", "negated", "possible"]
PERSON = "Person"
MAX_CHARACTERS = 5_000_000  # of one document: about two long novels


class TypedText(str):
    """A string in every way, which also holds the number or date that it spells.

    An id is always a string, and a document's fields are JSON, which has no dates. A table that
    is joined back on the user's frame needs the value itself.

    Attributes:
        value: The number or date, such as 7 for "7".
    """

    value: Any

    def __new__(cls, text: str, value: Any = None) -> Self:
        typed = super().__new__(cls, text)
        typed.value = value
        return typed


def as_id(value: Any) -> str | None:
    """Turn a `value` of any type, such as a frame's index has, into a document's id."""
    if value is None or isinstance(value, str):
        return value
    if value != value:  # NaN and its like, which stand for a missing value
        return None
    if isinstance(value, Integral):
        return TypedText(str(value), int(value))
    if isinstance(value, float):  # a column of whole numbers with a gap in it holds floats
        return TypedText(str(value).removesuffix(".0"), float(value))
    if isinstance(value, date):
        return TypedText(value.isoformat(), value)
    return TypedText(str(value), value)


@dataclass(frozen=True, slots=True)
class Entity:
    """A link from a mention to an entry of the lexicon.

    Attributes:
        id: The entry's id.
        name: The entry's main name.
        score: The chance that the link is right.
        match: How the mention relates to the entry. "exact" is a listed name, "variant" the same
            thing written otherwise, "broader" a kind of the entry ("severe delirium"), and
            "reference" a pronoun or description. None where a link came from a file without it.
    """

    id: str
    name: str
    score: float = 1.0
    match: MatchKind | None = None


@dataclass(frozen=True, slots=True)
class Mention:
    """A typed span, where `text == document.text[start:end]`.

    Attributes:
        start: The offset of its first character.
        end: The offset after its last character.
        text: The words as they are written.
        type: The kind of thing that it names, such as "Drug".
        score: The chance that the span is a mention of that type.
        source: Why it is a mention: it is in the "lexicon", it is an "abbreviation" of another
            mention, a "model" found it, or it was "given" in the input.
        entities: Its links: none where no entry fits, and several for a plural.
        candidates: The entries that came closest to being linked.
        assertion: Whether the text says that the thing is "present", "negated" ("no crash") or
            "possible" (feared, conditional, asked about, nearly happened). None if not judged.
    """

    start: int
    end: int
    text: str
    type: str
    score: float = 1.0
    source: Source = "given"
    entities: list[Entity] = field(default_factory=list)
    candidates: list[Entity] = field(default_factory=list)
    assertion: Assertion | None = None


@dataclass(frozen=True, slots=True)
class Turn:
    """A stretch of a conversation's text in which the speakers do not change.

    Attributes:
        start, end: Its character offsets.
        speakers: Who speaks it. Several people may speak together.
        start_time, end_time: When it is spoken, in seconds, if the transcript says.
    """

    start: int
    end: int
    speakers: list[str]
    start_time: float | None = None
    end_time: float | None = None


@dataclass(frozen=True, slots=True)
class Document:
    """A text and what is known about it.

    Attributes:
        text: The text.
        id: What names the document in outputs. A number becomes text.
        turns: Its turns, if it is a conversation.
        mentions: Its mentions, if it is `labelled`.
        labelled: Whether someone has looked for mentions. If so, an empty list means it has none.
        partial: Whether the labels may leave mentions out.
        meta: The other fields of its record, such as a date.

    Raises:
        MentionaryError: If `text` is no string.
    """

    text: str
    id: str | None = field(default=None, kw_only=True)
    turns: list[Turn] = field(default_factory=list, kw_only=True)
    mentions: list[Mention] = field(default_factory=list, kw_only=True)
    labelled: bool = field(default=False, kw_only=True)
    partial: bool = field(default=False, kw_only=True)
    meta: dict[str, Any] = field(default_factory=dict, kw_only=True)

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise MentionaryError(
                f'A document\'s text must be a string, not {self.text!r:.40}. Give "" for none.'
            )
        if self.id is not None and not isinstance(self.id, str):
            object.__setattr__(self, "id", as_id(self.id))
        if self.mentions:
            object.__setattr__(self, "labelled", True)
