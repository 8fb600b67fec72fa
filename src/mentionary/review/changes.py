"""The three kinds of change that a user makes: to a spelling, to its assertion, and to a passage.

These classes are also the stored format, so a new field needs a default and a new format version.
"""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeInt

from mentionary.document import Assertion, Document, Entity, Mention
from mentionary.text.normalisation import name_key

Answer = Literal["new", "synonym", "no_entry", "no_name"]
PassageAction = Literal["place", "check", "sample"]
_NonEmpty = Annotated[str, Field(min_length=1)]


@dataclass(frozen=True, slots=True)
class Decision:
    """The user's answer about one spelling. It also holds for its other cases and its plural.

    Attributes:
        action: "new" makes the spelling an entry, "synonym" a name of an entry, "no_entry" a
            mention that is not linked (NIL), and "no_name" no mention at all.
        name: The spelling.
        type: The type of its entry, or else the type that it was found under.
        ids: The entry that it makes or joins, or the entries that it must not be linked to.
        force: Whether it overrules the audit, and other entries that have the name.
        one_type: Whether "no_name" holds only for mentions of `type`.
    """

    action: Answer
    name: _NonEmpty
    type: _NonEmpty
    ids: tuple[_NonEmpty, ...]
    force: bool = False
    one_type: bool = False

    @property
    def gives_entry(self) -> bool:
        """Whether the spelling becomes a name of an entry, new or listed."""
        return self.action in ("new", "synonym")

    def blocks(self, type: str) -> bool:
        """Whether the spelling is no longer a mention of this `type`."""
        return self.action == "no_name" and (type == self.type or not self.one_type)


@dataclass(frozen=True, slots=True)
class AssertionDecision:
    """The assertion that every mention of one spelling has, whatever its sentence says."""

    action: Literal["assertion"]
    name: _NonEmpty
    assertion: Assertion


@dataclass(frozen=True, slots=True)
class Span:
    """The parts of a mention that a user can correct. Offsets count from the document's start."""

    start: NonNegativeInt
    end: NonNegativeInt
    type: str
    entities: tuple[Entity, ...] = ()
    assertion: Assertion | None = None

    @classmethod
    def of(cls, mention: Mention) -> Self:
        """The span of a `mention`, with every link score set to 1."""
        links = [Entity(entity.id, entity.name, match=entity.match) for entity in mention.entities]
        return cls(mention.start, mention.end, mention.type, tuple(links), mention.assertion)


@dataclass(frozen=True, slots=True)
class CheckedPassage:
    """A stretch of one document, with all the mentions that it has.

    Attributes:
        action: "place" is a correction of a few words. "check" is a whole sentence that the user
            confirmed, to train on. "sample" is a confirmed sentence of the random sample, which
            measures the model and is never trained on.
        document: The `text_digest` of the document. Copies of a text share their corrections.
        start: The offset of the stretch in the document.
        text: The text of the stretch.
        mentions: The mentions in the stretch, in order.
    """

    action: PassageAction
    document: _NonEmpty
    start: NonNegativeInt
    text: _NonEmpty
    mentions: tuple[Span, ...]

    def __post_init__(self) -> None:
        for span in self.mentions:
            if not self.start <= span.start < span.end <= self.end:
                raise ValueError("a mention lies outside the text")

    @classmethod
    def of(cls, action: PassageAction, document: Document, start: int, end: int) -> Self:
        """A stretch of a document as it is now marked, widened so that it cuts no mention.

        Args:
            action: What the passage is for.
            document: A tagged document.
            start: The offset of the stretch.
            end: The offset after the stretch.
        """
        # Widening may reach into a further mention, so repeat until nothing changes.
        while True:
            inside = [mention for mention in document.mentions if overlaps(mention, start, end)]
            previous_edges = (start, end)
            for mention in inside:
                start = min(start, mention.start)
                end = max(end, mention.end)
            if (start, end) == previous_edges:
                break
        spans = tuple(Span.of(mention) for mention in inside)
        return cls(action, text_digest(document.text), start, document.text[start:end], spans)

    @property
    def end(self) -> int:
        """The offset after the stretch."""
        return self.start + len(self.text)

    def mention(self, span: Span) -> Mention:
        """One `span` of this passage as a mention of its document."""
        text = self.text[span.start - self.start : span.end - self.start]
        links = list(span.entities)
        return Mention(
            span.start, span.end, text, span.type, entities=links, assertion=span.assertion
        )


Change = Decision | AssertionDecision | CheckedPassage


def stamp(change: Change) -> str:
    """A short hash of a `change`, by which a browser tab says which change it has seen."""
    return hashlib.blake2s(ascii(change).encode(), digest_size=6).hexdigest()


def in_force(changes: Iterable[Change]) -> list[Change]:
    """The `changes` that no later one about the same spelling or passage replaces, oldest first."""
    by_target: dict[tuple[str, ...], Change] = {}
    for change in changes:
        target = _target(change)
        by_target.pop(target, None)  # so that the new change goes to the end
        by_target[target] = change
    return list(by_target.values())


def decisions_by_key(changes: Iterable[Change]) -> dict[str, Decision]:
    """The last decision on each spelling among some `changes`, by `name_key`, oldest first."""
    by_key: dict[str, Decision] = {}
    for change in changes:
        if isinstance(change, Decision):
            key = name_key(change.name)
            by_key.pop(key, None)
            by_key[key] = change
    return by_key


def text_digest(text: str) -> str:
    """The hash of a document's `text`. Unlike its id, this stays when its file is renamed."""
    return hashlib.blake2s(text.encode(errors="replace"), digest_size=12).hexdigest()


def overlaps(span: Mention | Span | CheckedPassage, start: int, end: int) -> bool:
    """Whether a `span` shares a character with the stretch from `start` to `end`."""
    return span.start < end and start < span.end


def _target(change: Change) -> tuple[str, ...]:
    """What a change applies to: a passage, a spelling, or the assertion of a spelling."""
    if isinstance(change, CheckedPassage):
        return (change.action, change.document, str(change.start), str(change.end))
    kind = "spelling" if isinstance(change, Decision) else "assertion"
    return (kind, name_key(change.name))
