"""The review: its open questions, the user's changes, and a pipeline that follows them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from threading import Lock, RLock

from mentionary.errors import MentionaryError
from mentionary.lexicon import Entry, Lexicon
from mentionary.pipeline import Pipeline
from mentionary.review.changes import (
    Answer,
    Change,
    CheckedPassage,
    Decision,
    decisions_by_key,
    in_force,
    stamp,
)
from mentionary.review.corrections import Corrections
from mentionary.review.decisions import DecisionFile
from mentionary.review.lexicon import decided_lexicon, new_entries
from mentionary.review.questions import Question
from mentionary.review.search import search_entries
from mentionary.text.abbreviations import is_acronym
from mentionary.text.normalisation import name_key


class Review:
    """The state of teaching one model. Any thread may call it.

    A change only writes the file. The pipeline is rebuilt when it is next asked for.

    Args:
        pipeline: The model, with the user's own lexicon.
        file: Has the changes so far, and gets further ones.
        questions: The spellings to ask the user about.

    Attributes:
        base: The pipeline without any change in it.
        revision: Rises whenever the changes, the questions or the model change.
        lock: Hold it from reading the changes until recording one that depends on them.
    """

    def __init__(
        self, pipeline: Pipeline, file: DecisionFile, questions: Iterable[Question] = ()
    ) -> None:
        self.base = pipeline
        self.file = file
        self.is_dialogue = pipeline.is_dialogue
        self.revision = 0
        self.lock = RLock()
        self._questions: dict[str, Question] = {}
        # A rebuild takes seconds. It has its own lock, so that no change waits for it.
        self._rebuild_lock = Lock()
        self._tagger = pipeline
        self._tagger_decisions: dict[str, Decision] = {}
        # One attribute, so that no thread sees corrections beside changes that they are not of.
        self._cached_corrections: tuple[tuple[Change, ...], Corrections]
        self._cached_corrections = ((), Corrections((), self.entry))
        self.ask(questions)

    @property
    def types(self) -> list[str]:
        """The types of the lexicon and of the entries that decisions made, sorted."""
        types = set(self.base.lexicon.types)
        for entry in self._added_entries(self.file.decisions).values():
            types.add(entry.type)
        return sorted(types)

    @property
    def questions(self) -> list[Question]:
        """All questions, answered or not, the most mentions first."""
        return list(self._questions.values())

    def tagger(self) -> Pipeline:
        """The model with the decisions in its lexicon. It is rebuilt only after they change."""
        with self._rebuild_lock:
            decisions = decisions_by_key(self.file.decisions)
            if decisions != self._tagger_decisions:
                lexicon = decided_lexicon(self.base.model.matcher, decisions.values())
                self._tagger = self.base.with_lexicon(lexicon)
                self._tagger_decisions = decisions
            return self._tagger

    def corrections(self) -> Corrections:
        """The step that applies every change so far to a tagged document."""
        changes = self.file.decisions
        cached_changes, corrections = self._cached_corrections
        if changes is not cached_changes:
            corrections = Corrections(changes, self.entry)
            self._cached_corrections = (changes, corrections)
        return corrections

    def pipeline(self) -> Pipeline:
        """The model with every change so far."""
        return self.tagger().with_corrections(self.corrections())

    def lexicon(self) -> Lexicon:
        """The lexicon with every decision so far in it."""
        return self.tagger().lexicon

    def switch(self, pipeline: Pipeline, learned: Sequence[Decision], file: DecisionFile) -> None:
        """Go on with a newly trained model. The old model's decisions file stays as it is.

        Args:
            pipeline: The new model.
            learned: The decisions that are part of its lexicon, and so can no longer be undone.
            file: Gets the other changes so far, and all further ones.
        """
        with self.lock, self._rebuild_lock:
            file.save(self.corrections().left_after(learned))
            questions = dict(self._questions)
            for key in decisions_by_key(learned):
                questions.pop(key, None)
            self._questions = questions
            self.base = pipeline
            self.file = file
            self._tagger = pipeline
            self._tagger_decisions = {}
            self.revision += 1

    def ask(self, questions: Iterable[Question]) -> None:
        """Add `questions`. Of two about one spelling, the one with more mentions stays."""
        with self.lock:
            by_key = dict(self._questions)
            for question in questions:
                key = name_key(question.name)
                if key not in by_key or question.count > by_key[key].count:
                    by_key[key] = question
            ranked_keys = sorted(by_key, key=lambda key: -by_key[key].count)
            self._questions = {key: by_key[key] for key in ranked_keys}
            self.revision += 1

    def open_questions(self) -> list[Question]:
        """The questions about spellings that have no decision, the most mentions first."""
        decided = decisions_by_key(self.file.decisions)
        return [question for key, question in self._questions.items() if key not in decided]

    def decision_on(self, name: str) -> Decision | None:
        """The decision that holds for the spelling `name`, if there is one."""
        return decisions_by_key(self.file.decisions).get(name_key(name))

    def decide(
        self, name: str, answer: Answer, *, type: str = "", entry_ids: Sequence[str] = ()
    ) -> Decision:
        """Answer the question about a spelling, and return the decision once it is on disk.

        Args:
            name: The spelling.
            answer: See `Decision.action`.
            type: See `draft`.
            entry_ids: See `draft`.

        Raises:
            MentionaryError: If the answer is incomplete, or the spelling has a decision already.
        """
        with self.lock:
            self.check_unchanged(name, seen="")
            decision = self.draft(name, answer, type=type, entry_ids=entry_ids)
            self.record([decision])
        return decision

    def check_unchanged(self, name: str, seen: str) -> None:
        """Raise `MentionaryError` if a spelling has a decision that the user has not seen.

        Args:
            name: The spelling.
            seen: The stamp of the decision that the user saw, or "" for none.
        """
        earlier = self.decision_on(name)
        if earlier and stamp(earlier) != seen:
            raise MentionaryError(
                f"{name!r} is not waiting for a decision: it was decided in another tab."
            )

    def draft(
        self, name: str, answer: Answer, *, type: str = "", entry_ids: Sequence[str] = ()
    ) -> Decision:
        """Make a decision on a spelling without storing it. `record` stores it.

        Args:
            name: The spelling. The review need not have a question about it.
            answer: See `Decision.action`.
            type: The type of a new entry, or else the type that the spelling was found under. By
                default, the type in the question about it.
            entry_ids: The entry that the spelling means, or for "no_entry" the entries that it
                was wrongly linked to.

        Raises:
            MentionaryError: If the answer is incomplete.
        """
        name = " ".join(name.split())
        key = name_key(name)
        if not key:
            raise MentionaryError(f"{name!r} has no word in it, so it cannot be in a list.")

        if answer in ("synonym", "no_entry"):
            entries = self._chosen_entries(name, entry_ids)
            type = entries[0].type
            ids = tuple(entry.id for entry in entries)
        else:
            type = self._chosen_type(name, type)
            ids = (self._new_id(name, type),) if answer == "new" else ()

        # Unless it is forced, such a name could still lose to the audit, to another entry, or to
        # a document's own definition.
        is_contested = is_acronym(name) or self.base.model.matcher.has_key(key)
        force = is_contested and answer in ("new", "synonym")
        return Decision(answer, name, type, ids, force)

    def record(self, changes: Sequence[Change]) -> None:
        """Add `changes`, all or none, and return once they are on disk."""
        with self.lock:
            self._save([*self.file.decisions, *changes])

    def undo(self, stamps: Sequence[str]) -> None:
        """Take back changes, all or none. An earlier change that one replaced then holds again.

        Args:
            stamps: The stamps of the changes, so that a later change is never undone by mistake.

        Raises:
            MentionaryError: If one of them no longer holds, or another decision depends on it.
        """
        with self.lock:
            by_stamp = {stamp(change): change for change in in_force(self.file.decisions)}
            if not set(stamps).issubset(by_stamp):
                raise MentionaryError("Nothing was undone: that was changed in another tab.")
            # Compare by identity, since an earlier change may be equal to one that is undone.
            undone = {id(by_stamp[each]) for each in stamps}
            self._save([change for change in self.file.decisions if id(change) not in undone])

    def entry(self, entry_id: str) -> Entry | None:
        """The entry with this id in the user's lexicon, or else among those that decisions made."""
        listed = self.base.lexicon.get(entry_id)
        return listed or self._added_entries(self.file.decisions).get(entry_id)

    def required_entry(self, entry_id: str) -> Entry:
        """The entry with this id, listed or made by a decision. An unknown id is an error."""
        entry = self.entry(entry_id)
        if entry is None:
            raise MentionaryError(f"The list has no id {entry_id!r}.")
        return entry

    def entries_named(self, name: str) -> list[Entry]:
        """The entries that the spelling `name` means, by a decision or else by the lexicon."""
        decision = self.decision_on(name)
        if decision is None:
            return self.base.model.matcher.entries_named(name)
        if not decision.gives_entry:
            return []
        entries = [self.entry(entry_id) for entry_id in decision.ids]
        return [entry for entry in entries if entry is not None]

    def search(self, query: str, limit: int) -> list[Entry]:
        """Search the lexicon and the entries that decisions made, the closest fit first.

        Args:
            query: Words that must all stand in one name, or in the id.
            limit: How many entries to return, at most.
        """
        added = self._added_entries(self.file.decisions).values()
        return search_entries([*self.base.lexicon, *added], query, limit)

    def _chosen_entries(self, name: str, entry_ids: Sequence[str]) -> list[Entry]:
        """The entries, one or more, that an answer about a spelling names."""
        earlier = self.decision_on(name)
        if earlier and earlier.action == "new" and set(entry_ids) & set(earlier.ids):
            raise MentionaryError(f"You made {name!r} an entry. Undo that first.")
        if not entry_ids:
            raise MentionaryError(f"Give the entry of {name!r}.")
        return [self.required_entry(entry_id) for entry_id in entry_ids]

    def _chosen_type(self, name: str, given_type: str) -> str:
        if given_type.strip():
            return " ".join(given_type.split())
        question = self._questions.get(name_key(name))
        if question is None or not question.type:
            raise MentionaryError(f"Give the type of {name!r}.")
        return question.type

    def _save(self, changes: Sequence[Change]) -> None:
        """Replace the stored changes.

        An entry that a decision names cannot be taken away. A passage just loses its link to it.
        """
        ids_before = self._added_entries(self.file.decisions).keys()
        removed_ids = ids_before - self._added_entries(changes).keys()
        for decision in decisions_by_key(changes).values():
            needed_ids = removed_ids.intersection(decision.ids)
            if needed_ids:
                raise MentionaryError(
                    f"The decision on {decision.name!r} needs the entry {min(needed_ids)!r}. "
                    "Undo that one first."
                )
        if removed_ids:
            changes = [_without_links(change, removed_ids) for change in changes]
        self.file.save(changes)
        self.revision += 1

    def _added_entries(self, changes: Iterable[Change]) -> dict[str, Entry]:
        """The entries that decisions made and the user's lexicon lacks, by id."""
        made = new_entries(decisions_by_key(changes).values()).values()
        return {entry.id: entry for entry in made if not self.base.lexicon.get(entry.id)}

    def _new_id(self, name: str, type: str) -> str:
        """The id of a new entry: its name, followed by its type if that id is taken."""
        other_decisions = decisions_by_key(self.file.decisions)
        other_decisions.pop(name_key(name), None)
        taken = self._added_entries(other_decisions.values())
        entry_id = name
        while self.base.lexicon.get(entry_id) or entry_id in taken:
            entry_id = f"{entry_id} ({type})"
        return entry_id


def _without_links(change: Change, entry_ids: set[str]) -> Change:
    """A passage without its links to some entries. Any other change is returned as it is."""
    if not isinstance(change, CheckedPassage):
        return change
    spans = []
    for span in change.mentions:
        kept = tuple(entity for entity in span.entities if entity.id not in entry_ids)
        spans.append(replace(span, entities=kept))
    return replace(change, mentions=tuple(spans))
