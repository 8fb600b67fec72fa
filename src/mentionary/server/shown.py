"""The documents on show, each with the user's changes in it as soon as it is asked for."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from threading import RLock

from mentionary.document import Document, Mention
from mentionary.lexicon import Entry, Lexicon
from mentionary.pipeline import Pipeline, lookup
from mentionary.review.changes import (
    Change,
    CheckedPassage,
    Decision,
    in_force,
    overlaps,
    text_digest,
)
from mentionary.review.corrections import Corrections
from mentionary.review.queue import Review
from mentionary.review.trust import Sample
from mentionary.text.normalisation import name_key
from mentionary.view.markup import Html
from mentionary.view.report import Renderer

_SHORT_TEXT_CHARACTERS = 10_000  # which any model tags in a moment


@dataclass(slots=True)
class ShownDocument:
    """One document on show, at each stage from the model's tagging to its HTML.

    Attributes:
        original: The document as it was tagged before any decision. An undo goes back to it.
        tagged: The document as the model and the list now tag it.
        corrected: `tagged` with the user's changes in it. This is shown and counted.
        html: `corrected` as an article.
        is_given: Whether the document came with its mentions, and so is never tagged again.
        digest: The `text_digest` of its text.
        text_key: The `name_key` of its whole text between two spaces, to search for spellings.
        version: `ShownDocuments.version` when this document last changed.
        needs_lookup: Whether the names that the user added are still to be looked up in `tagged`.
    """

    original: Document
    tagged: Document
    corrected: Document
    html: Html
    is_given: bool
    digest: str
    text_key: str
    version: int = 0
    needs_lookup: bool = False

    def has_spelling(self, key: str) -> bool:
        """Whether a spelling with this `key` stands in the text as whole words, or is a mention."""
        if key not in self.text_key:
            return False
        if f" {key} " in self.text_key:
            return True
        mentions = [*self.original.mentions, *self.corrected.mentions]
        return any(name_key(mention.text) == key for mention in mentions)

    def links_to(self, entry_ids: set[str]) -> bool:
        """Whether the model links a mention to one of these entries."""
        for mention in self.tagged.mentions:
            if any(entity.id in entry_ids for entity in mention.entities):
                return True
        return False


class _Reach:
    """Which documents some changes affect.

    Args:
        changes: Changes that were just made, or just undone.
        is_undo: Whether they were undone.

    Attributes:
        digests: The digests of the documents with a changed passage.
        changed_keys: The keys of all changed spellings.
        lookup_keys: The keys of the changed spellings that the model may now find differently.
        removed_ids: The ids of the entries that an undo has removed.
    """

    def __init__(self, changes: Iterable[Change], *, is_undo: bool) -> None:
        self.is_undo = is_undo
        self.digests: set[str] = set()
        self.changed_keys: set[str] = set()
        self.lookup_keys: set[str] = set()
        self.removed_ids: set[str] = set()
        for change in changes:
            if isinstance(change, CheckedPassage):
                self.digests.add(change.document)
                continue
            key = name_key(change.name)
            self.changed_keys.add(key)
            if isinstance(change, Decision) or is_undo:
                self.lookup_keys.add(key)
            if isinstance(change, Decision) and change.action == "new" and is_undo:
                self.removed_ids.update(change.ids)

    def needs_tagging(self, shown: ShownDocument) -> bool:
        """Whether the model may now tag a document differently."""
        if any(shown.has_spelling(key) for key in self.lookup_keys):
            return True
        return bool(self.removed_ids) and shown.links_to(self.removed_ids)

    def needs_correcting(self, shown: ShownDocument) -> bool:
        """Whether the corrections may now change a document's mentions differently."""
        if shown.digest in self.digests:
            return True
        return any(shown.has_spelling(key) for key in self.changed_keys)


class ShownDocuments:
    """Keeps documents in step with a review. Any thread may call it, and none waits for long.

    A change only marks the documents that it affects. Each is corrected when it is next asked for,
    so the documents in sight can go first. That needs no model: the model tags them again later.

    Attributes:
        renderer: Has the colours and the columns of the documents.
        characters: The total length of their texts.
        version: Rises whenever a document changes.
        stale: The numbers of the documents that the model should tag again, the most urgent first.
    """

    def __init__(self) -> None:
        self.renderer = Renderer()
        self.characters = 0
        self.version = 0
        self.stale: list[int] = []
        self._shown: list[ShownDocument] = []
        self._uncorrected: set[int] = set()  # the numbers of those that lack a change
        self._lock = RLock()
        # The state of the review at the last call of `follow`.
        self._base: Pipeline | None = None
        self._changes: tuple[Change, ...] = ()
        self._corrections = Corrections((), lambda _: None)
        self._added_names: Pipeline | None = None

    def __len__(self) -> int:
        return len(self._shown)

    def __getitem__(self, number: int) -> ShownDocument:
        """A document, with every change in it that `follow` has seen."""
        with self._lock:
            if number in self._uncorrected:
                self._correct(number)
            return self._shown[number]

    def __iter__(self) -> Iterator[ShownDocument]:
        return (self[number] for number in range(len(self)))

    @property
    def is_short(self) -> bool:
        """Whether the text is so short that all of it is tagged again after each decision."""
        return self.characters <= _SHORT_TEXT_CHARACTERS

    def append(self, document: Document, *, is_given: bool = False) -> None:
        """Add a tagged `document`. `is_given` says that it came with its mentions."""
        shown = ShownDocument(
            original=document,
            tagged=document,
            corrected=document,
            html=self.renderer.article(len(self), document),
            is_given=is_given,
            digest=text_digest(document.text),
            text_key=f" {name_key(document.text)} ",
        )
        self._shown.append(shown)
        self.characters += len(document.text)

    def follow(self, review: Review) -> None:
        """Mark the documents that are affected by the changes in `review` since the last call."""
        with self._lock, review.lock:
            is_other_model = self._base is not None and self._base is not review.base
            self._base = review.base
            if review.file.decisions is self._changes and not is_other_model:
                return
            before = in_force(self._changes)
            after = in_force(review.file.decisions)
            self._changes = review.file.decisions
            self._corrections = review.corrections()
            self._added_names = _lookup_of(self._corrections.named_entries)
            if is_other_model:
                for shown in self._shown:
                    shown.is_given = False
                self.mark_all_stale()
            else:
                self._mark(_Reach(_difference(before, after), is_undo=True))
                self._mark(_Reach(_difference(after, before), is_undo=False))

    def correct_all(self) -> None:
        """Put every change that `follow` has seen into every document."""
        for number in range(len(self)):
            with self._lock:  # for one document at a time, so that other requests get their turn
                if number in self._uncorrected:
                    self._correct(number)

    def mark_all_stale(self) -> None:
        """Have all documents tagged again: after the stale ones, and those of the sample first."""
        with self._lock:
            sample = Sample(self._corrections)
            numbers = [number for number, shown in enumerate(self._shown) if not shown.is_given]
            numbers.sort(key=lambda number: self._shown[number].digest not in sample)
            self.stale = _without_repeats(self.stale + numbers)

    def take_tagged(self, documents: dict[int, Document], changes: tuple[Change, ...]) -> None:
        """Take in documents that were tagged again, unless there have been changes meanwhile.

        Args:
            documents: The tagged documents, by number.
            changes: The review's changes when the tagging began.
        """
        with self._lock:
            if changes is not self._changes:
                return
            has_decisions = any(isinstance(change, Decision) for change in changes)
            for number, document in documents.items():
                shown = self._shown[number]
                shown.tagged = document
                shown.needs_lookup = False
                if not has_decisions:
                    shown.original = document
            self._uncorrected.update(documents)
            self.stale = [number for number in self.stale if number not in documents]

    def _mark(self, reach: _Reach) -> None:
        """Note which documents need correcting, and which need tagging again."""
        if reach.lookup_keys and self.is_short:
            self.mark_all_stale()
        urgent = []
        for number, shown in enumerate(self._shown):
            if reach.needs_tagging(shown):
                if reach.is_undo:
                    shown.tagged = shown.original
                shown.needs_lookup = True
                if not shown.is_given:
                    urgent.append(number)
            if shown.needs_lookup or reach.needs_correcting(shown):
                self._uncorrected.add(number)
        self.stale = _without_repeats(urgent + self.stale)

    def _correct(self, number: int) -> None:
        shown = self._shown[number]
        if shown.needs_lookup and self._added_names:
            decided = self._corrections.by_spelling(shown.tagged)
            shown.tagged = _with_added_names(decided, self._added_names, shown.tagged.mentions)
        shown.needs_lookup = False
        corrected = self._corrections(shown.tagged)
        if corrected != shown.corrected:
            self.version += 1
            shown.version = self.version
            shown.corrected = corrected
            shown.html = self.renderer.article(number, corrected)
        self._uncorrected.discard(number)


def _difference(changes: list[Change], others: list[Change]) -> list[Change]:
    """The changes that `others` lacks. They are compared by identity, since one may be repeated."""
    other_identities = {id(change) for change in others}
    return [change for change in changes if id(change) not in other_identities]


def _without_repeats(numbers: list[int]) -> list[int]:
    return list(dict.fromkeys(numbers))


def _lookup_of(entries: dict[str, Entry]) -> Pipeline | None:
    """Plain lookup of just these spellings, which is ready at once however long the list is."""
    names = [Entry(name, entry.type, entry.id) for name, entry in entries.items()]
    return lookup(Lexicon(names)) if names else None


def _with_added_names(document: Document, names: Pipeline, earlier: list[Mention]) -> Document:
    """A tagged document with the further mentions that a lookup finds. The longer mention wins.

    Args:
        document: The tagged document.
        names: The lookup.
        earlier: Its mentions before the decisions. A further mention takes the assertion of the
            first of these that it overlaps.
    """
    mentions = document.mentions
    untagged = Document(document.text, turns=document.turns)
    for added in names(untagged, assertions=False).mentions:
        rivals = [mention for mention in mentions if overlaps(mention, added.start, added.end)]
        if any(len(rival.text) >= len(added.text) for rival in rivals):
            continue
        replaced = [mention for mention in earlier if overlaps(mention, added.start, added.end)]
        assertion = replaced[0].assertion if replaced else None
        mentions = [mention for mention in mentions if mention not in rivals]
        mentions.append(replace(added, assertion=assertion))
    return replace(document, mentions=sorted(mentions, key=lambda mention: mention.start))
