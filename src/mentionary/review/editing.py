"""Turning one correction on the page into the changes that are stored."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt

from mentionary.analysis.subjects import is_reference
from mentionary.document import Assertion, Document, Entity, MatchKind, Mention
from mentionary.errors import MentionaryError
from mentionary.lexicon import Entry
from mentionary.review.changes import (
    Answer,
    AssertionDecision,
    Change,
    CheckedPassage,
    Decision,
    Span,
    overlaps,
    text_digest,
)
from mentionary.review.queue import Review
from mentionary.text.normalisation import name_key
from mentionary.text.words import split_words

_MAX_MENTION_CHARACTERS = 1000


@dataclass(frozen=True)
class Edit:
    """What the user says about some words of a document.

    Attributes:
        start: The offset of the words.
        end: The offset after the words.
        answer: "keep" leaves the type and the links as they are. For the others, see
            `Decision.action`. In one place, "new" gives a mention with no entry.
        everywhere: Whether it holds for every place with this spelling, or only for this one.
        was: The offsets of the mention that is corrected, or None for a new mention.
        type: The type, for the answer "new".
        entry_id: The entry, for the answer "synonym".
        assertion: The assertion, or None to leave it as it is.
        seen: The stamp of the decision that the user saw on the mention's spelling, if any.
    """

    start: NonNegativeInt
    end: NonNegativeInt
    answer: Literal[Answer, "keep"]
    everywhere: bool
    was: tuple[int, int] | None = None
    type: Annotated[str, Field(max_length=200)] = ""
    entry_id: str = ""
    assertion: Assertion | None = None
    seen: str = ""

    @property
    def keeps_edges(self) -> bool:
        """Whether the words are exactly those of the mention that is corrected."""
        return self.was == (self.start, self.end)


def apply_edit(review: Review, document: Document, edit: Edit) -> list[Change]:
    """Store an edit, and return its changes once they are on disk.

    Args:
        review: Gets the changes.
        document: The document as the user sees it.
        edit: What the user said.

    Raises:
        MentionaryError: If the edit is incomplete, changes nothing, or is about a mention that has
            changed since the user saw it.
    """
    words = document.text[edit.start : edit.end]
    if not words.strip() or edit.end > len(document.text) or len(words) > _MAX_MENTION_CHARACTERS:
        raise MentionaryError(
            f"Choose some words, of up to {_MAX_MENTION_CHARACTERS:,} characters."
        )
    mention = _corrected_mention(document, edit)
    if mention is not None and edit.answer == "no_name":
        edit = replace(edit, start=mention.start, end=mention.end)

    with review.lock:
        changes: list[Change] = []
        if edit.everywhere:
            review.check_unchanged(mention.text if mention else words, edit.seen)
            changes += _changes_for_every_place(review, document, mention, edit)
        if not edit.everywhere or _escapes_lookup(review, document, edit):
            span = _wanted_span(review, words, mention, edit, changes)
            changes.append(_passage_for_this_place(document, mention, span, edit))
        if not changes:
            raise MentionaryError("Nothing was changed. Choose another answer, or close this.")
        review.record(changes)
    return changes


def _corrected_mention(document: Document, edit: Edit) -> Mention | None:
    """The mention that an edit corrects, or None if the edit makes a new one."""
    for mention in document.mentions:
        if (mention.start, mention.end) == edit.was:
            return mention
    if edit.was or edit.answer in ("keep", "no_entry", "no_name"):
        raise MentionaryError("That mention has changed since it was shown. Look at it again.")
    return None


def _changes_for_every_place(
    review: Review, document: Document, mention: Mention | None, edit: Edit
) -> list[Change]:
    """The changes to the spelling of the chosen words, and to that of a mention that shrinks."""
    name = " ".join(document.text[edit.start : edit.end].split())
    changes: list[Change] = []

    # Lookup prefers the longer name, so the old spelling has to go.
    if mention is not None and name_key(mention.text) != name_key(name):
        shrinks = mention.start <= edit.start and edit.end <= mention.end
        if shrinks:
            changes.append(review.draft(mention.text, "no_name", type=mention.type))

    if mention is None:
        decision: Decision | None = _decision_on_new_mention(review, name, edit)
    else:
        decision = _decision_on_mention(review, name, mention, edit)
    if decision is not None:
        changes.append(decision)

    if edit.assertion and edit.answer != "no_name":
        changes.append(AssertionDecision("assertion", name, edit.assertion))
    return changes


def _decision_on_new_mention(review: Review, name: str, edit: Edit) -> Decision:
    if edit.answer == "synonym":
        return review.draft(name, "synonym", entry_ids=[edit.entry_id])
    for entry in review.entries_named(name):
        if entry.type == edit.type:  # a listed name that was missed needs no new entry
            return review.draft(name, "synonym", entry_ids=[entry.id])
    return review.draft(name, "new", type=edit.type)


def _decision_on_mention(
    review: Review, name: str, mention: Mention, edit: Edit
) -> Decision | None:
    """The decision on `name`, the spelling of a mention after the edit. None if it needs none."""
    type = edit.type or mention.type
    linked_ids = [entity.id for entity in mention.entities]
    if edit.answer == "no_entry":
        return review.draft(name, "no_entry", entry_ids=linked_ids)
    if edit.answer != "keep":
        return review.draft(name, edit.answer, type=type, entry_ids=[edit.entry_id])
    if name_key(mention.text) == name_key(name):
        return None

    # Only the edges have moved. The mention keeps its entry, unless its new words have one.
    earlier = review.decision_on(name)
    if earlier and earlier.action == "new":
        return replace(earlier)  # as the newest change, it also holds in corrected passages
    ids = [entry.id for entry in review.entries_named(name)] or linked_ids
    answer: Answer = "synonym" if len(ids) == 1 else "new"
    return review.draft(name, answer, type=type, entry_ids=ids)


def _escapes_lookup(review: Review, document: Document, edit: Edit) -> bool:
    """Whether a listed name would not be found at the very place where the user marked it.

    That is so for a part of a word, across another mention, and in a passage that was corrected.
    """
    if edit.keeps_edges:
        return False
    words = split_words(document.text)
    if edit.start not in words.starts or edit.end not in words.ends:
        return True

    for other in document.mentions:
        is_covered = edit.start <= other.start and other.end <= edit.end
        is_corrected = (other.start, other.end) == edit.was
        if overlaps(other, edit.start, edit.end) and not is_covered and not is_corrected:
            return True

    digest = text_digest(document.text)
    passages = [change for change in review.file.decisions if isinstance(change, CheckedPassage)]
    for passage in passages:
        if passage.document == digest and overlaps(passage, edit.start, edit.end):
            return True
    return False


def _wanted_span(
    review: Review, words: str, mention: Mention | None, edit: Edit, decided: list[Change]
) -> Span | None:
    """The mention that the user wants at this place, or None for no mention.

    `decided` has the changes for every place that come with the edit, and are not yet stored.
    """
    if edit.answer == "no_name":
        return None
    span = Span(edit.start, edit.end, edit.type)
    if mention is not None:
        span = replace(Span.of(mention), start=edit.start, end=edit.end)
    if edit.assertion:
        span = replace(span, assertion=edit.assertion)

    for change in decided:
        if change.action == "new":
            link = Entity(change.ids[0], change.name, match="exact")
            return replace(span, type=change.type, entities=(link,))
    if edit.answer == "no_entry":
        return replace(span, entities=())
    if edit.answer == "new":
        if not edit.type.strip():
            raise MentionaryError(f"Give the type of {words!r}.")
        span = replace(span, type=edit.type, entities=())

    entries = _wanted_entries(review, words, edit)
    if not entries:
        return span
    match: MatchKind = "reference" if mention and is_reference(mention) else "exact"
    link = Entity(entries[0].id, entries[0].name, match=match)
    return replace(span, type=entries[0].type, entities=(link,))


def _wanted_entries(review: Review, words: str, edit: Edit) -> list[Entry]:
    """The entry that the user chose, or else the entries that list the marked words."""
    if edit.answer == "synonym":
        return [review.required_entry(edit.entry_id)]
    listed = review.entries_named(words)
    if edit.answer == "new":
        return [entry for entry in listed if entry.type == edit.type]
    return [] if edit.keeps_edges else listed


def _passage_for_this_place(
    document: Document, mention: Mention | None, span: Span | None, edit: Edit
) -> CheckedPassage:
    """The passage that covers the old mention and the new one, and holds only the new one."""
    start = min(edit.start, mention.start) if mention else edit.start
    end = max(edit.end, mention.end) if mention else edit.end
    spans = (span,) if span else ()
    return CheckedPassage(
        "place", text_digest(document.text), start, document.text[start:end], spans
    )
