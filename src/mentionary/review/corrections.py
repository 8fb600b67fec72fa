"""Applying the user's changes to tagged documents, and reading the checked sentences from them."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace

from mentionary.analysis.subjects import is_reference
from mentionary.document import Document, Entity, Mention
from mentionary.lexicon import Entry
from mentionary.review.changes import (
    AssertionDecision,
    Change,
    CheckedPassage,
    Decision,
    PassageAction,
    Span,
    in_force,
    overlaps,
    text_digest,
)
from mentionary.text.normalisation import name_key

_SpellingChange = Decision | AssertionDecision


class Corrections:
    """The last step of a pipeline, which applies changes in the order that they were made.

    It finds no further mentions: a lexicon with the decisions in it does that.

    Args:
        changes: The user's changes, the oldest first.
        entry_of: Gives the entry with an id, also an entry that a decision made.

    Attributes:
        named_entries: The entry that each decided spelling now means, by spelling.
    """

    def __init__(self, changes: Iterable[Change], entry_of: Callable[[str], Entry | None]) -> None:
        self._changes = in_force(changes)
        self.named_entries: dict[str, Entry] = {}
        # Both indexes hold each change with its position in `_changes`.
        self._by_key: dict[str, list[tuple[int, _SpellingChange]]] = defaultdict(list)
        self._by_digest: dict[str, list[tuple[int, CheckedPassage]]] = defaultdict(list)
        for position, change in enumerate(self._changes):
            if isinstance(change, CheckedPassage):
                self._by_digest[change.document].append((position, change))
                continue
            self._by_key[name_key(change.name)].append((position, change))
            if isinstance(change, Decision) and change.gives_entry and change.ids:
                entry = entry_of(change.ids[0])
                if entry is not None:
                    self.named_entries[change.name] = entry

    def __repr__(self) -> str:
        """A hash of the changes, by which a resumed run can tell whether they are unchanged."""
        return f"<Corrections {hashlib.sha256(ascii(self._changes).encode()).hexdigest()}>"

    def __call__(self, document: Document) -> Document:
        """A copy of a tagged `document` with every change applied."""
        mentions = self._apply_spellings(document.mentions)
        if self._by_digest:
            mentions = self._apply_passages(mentions, text_digest(document.text))
        return replace(document, mentions=mentions)

    def by_spelling(self, document: Document) -> Document:
        """A copy of a tagged `document` with only the changes that hold in any text."""
        return replace(document, mentions=self._apply_spellings(document.mentions))

    def checked(self, action: PassageAction) -> Iterator[CheckedPassage]:
        """Yield the sentences that the user confirmed, each with the changes made since.

        Args:
            action: "check" for the sentences to train on, or "sample" for the random sample.
        """
        for position, passage in enumerate(self._changes):
            if not isinstance(passage, CheckedPassage) or passage.action != action:
                continue
            spans = []
            for mention in self._apply_passages([], passage.document, since=position):
                if passage.start <= mention.start and mention.end <= passage.end:
                    spans.append(Span.of(mention))
            yield replace(passage, mentions=tuple(spans))

    def left_after(self, learned: Collection[Decision]) -> list[Change]:
        """The changes that remain to apply once some decisions have become part of the list.

        Args:
            learned: The decisions that the list now has. Their effect on earlier passages is
                written into the passages.
        """
        left: list[Change] = []
        for position, change in enumerate(self._changes):
            if isinstance(change, CheckedPassage):
                mentions = [change.mention(span) for span in change.mentions]
                mentions = self._apply_spellings(mentions, since=position)
                spans = tuple(Span.of(mention) for mention in mentions)
                left.append(replace(change, mentions=spans))
            elif change not in learned:
                left.append(change)
        return left

    def _apply_passages(
        self, mentions: list[Mention], digest: str, *, since: int = 0
    ) -> list[Mention]:
        """Put in the passages of the document with this digest, from position `since` on."""
        for position, passage in self._by_digest.get(digest, ()):
            if position < since:
                continue
            inside = _passage_mentions(passage, mentions)
            inside = self._apply_spellings(inside, since=position)
            outside = [m for m in mentions if not overlaps(m, passage.start, passage.end)]
            mentions = sorted(outside + inside, key=lambda mention: mention.start)
        return mentions

    def _apply_spellings(self, mentions: list[Mention], *, since: int = 0) -> list[Mention]:
        """Apply the changes to spellings, from position `since` on."""
        if not self._by_key:
            return mentions
        kept = []
        for mention in mentions:
            changed = self._changed_mention(mention, since)
            if changed is not None:
                kept.append(changed)
        return kept

    def _changed_mention(self, mention: Mention, since: int) -> Mention | None:
        """A mention after the changes to its spelling, or None if it is no longer a mention."""
        changes = self._by_key.get(name_key(mention.text))
        if not changes or is_reference(mention):  # a decision on "US" is none on "us"
            return mention
        for position, change in changes:
            if position < since:
                continue
            if isinstance(change, AssertionDecision):
                mention = replace(mention, assertion=change.assertion)
            elif change.blocks(mention.type):
                return None
            elif change.action == "no_entry":
                mention = replace(mention, entities=[], candidates=[])
            elif change.name in self.named_entries:
                mention = _linked(mention, self.named_entries[change.name])
        return mention


def _passage_mentions(passage: CheckedPassage, found: list[Mention]) -> list[Mention]:
    """A passage's mentions. One that the model also `found` keeps its scores and runners-up."""
    found_by_span = {}
    for mention in found:
        found_by_span[replace(Span.of(mention), assertion=None)] = mention
    mentions = []
    for span in passage.mentions:
        mention = found_by_span.get(replace(span, assertion=None)) or passage.mention(span)
        mentions.append(replace(mention, assertion=span.assertion))
    return mentions


def _linked(mention: Mention, entry: Entry) -> Mention:
    """A mention as lookup would give it, if its text were a name of the entry."""
    link = Entity(entry.id, entry.name, match="exact")
    return replace(
        mention, type=entry.type, score=1.0, source="lexicon", entities=[link], candidates=[]
    )
