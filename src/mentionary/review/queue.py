"""The review: its open questions, its decisions, and a pipeline that follows them."""

from collections.abc import Iterable, Sequence
from heapq import nsmallest
from threading import Lock
from typing import Literal

from mentionary.errors import MentionaryError
from mentionary.lexicon import Entry, Lexicon
from mentionary.pipeline import Pipeline
from mentionary.review.decisions import Decision, DecisionFile, decided_lexicon, standing
from mentionary.review.questions import Question
from mentionary.text.abbreviations import is_acronym
from mentionary.text.normalisation import name_key

Answer = Literal["new", "synonym", "no_entry", "no_name"]


class Review:
    """Takes decisions from any thread. One only writes the file, and the next tagging catches up.

    Args:
        pipeline: The model, with the user's own lexicon.
        file: The decisions so far, and where further ones go.
        questions: What to ask about, in order.
    """

    def __init__(
        self, pipeline: Pipeline, file: DecisionFile, questions: Iterable[Question] = ()
    ) -> None:
        self.file = file
        self.is_dialogue = pipeline.is_dialogue
        self._original, self._matcher = pipeline.lexicon, pipeline.model.matcher
        self._questions = {name_key(question.name): question for question in questions}
        self._pipeline = pipeline
        self._applied: tuple[Decision, ...] = ()
        self._deciding, self._applying = Lock(), Lock()

    @property
    def types(self) -> list[str]:
        """The types of the lexicon and of the entries that decisions made, sorted."""
        added = self._added(self.file.decisions).values()
        return sorted({*self._original.types, *(entry.type for entry in added)})

    def pipeline(self) -> Pipeline:
        """The model, with every decision so far in its lexicon."""
        return self.snapshot()[0]

    def snapshot(self) -> tuple[Pipeline, tuple[Decision, ...]]:
        """That pipeline, and exactly the decisions that are in it."""
        with self._applying:
            if (decisions := self.file.decisions) != self._applied:
                lexicon = decided_lexicon(self._matcher, decisions)
                self._pipeline, self._applied = self._pipeline.with_lexicon(lexicon), decisions
            return self._pipeline, decisions

    def lexicon(self) -> Lexicon:
        """The lexicon with every decision so far in it."""
        return self.pipeline().lexicon

    def open_questions(self) -> list[Question]:
        """The questions about spellings that have no decision."""
        decided = standing(self.file.decisions)
        return [question for key, question in self._questions.items() if key not in decided]

    def decision_on(self, name: str) -> Decision | None:
        """The decision that holds for a spelling."""
        return standing(self.file.decisions).get(name_key(name))

    def decide(
        self, name: str, answer: Answer, *, type: str = "", entry_id: str = "", replaces: str = ""
    ) -> Decision:
        """Decide what a spelling is, and return the decision once it is on disk.

        Args:
            name: The spelling. It need not be one that the review asks about.
            answer: See `Decision.action`.
            type: That of a new entry, or else the one it was found under. By default, that of
                the question about it.
            entry_id: The entry that it means, or for "no_entry" the one it was wrongly linked to.
            replaces: The stamp of the decision that holds for it now, if there is one.

        Raises:
            MentionaryError: The answer is incomplete, or somebody else has decided meanwhile.
        """
        name = " ".join(name.split())
        if not (key := name_key(name)):
            raise MentionaryError(f"{name!r} has no word in it, so it cannot be in a list.")
        with self._deciding:
            if (earlier := self.decision_on(name)) and earlier.stamp != replaces:
                raise MentionaryError(
                    f"{name!r} is not waiting for a decision: it was decided in another tab."
                )
            others = [d for d in self.file.decisions if name_key(d.name) != key]
            question = self._questions.get(key)
            type = " ".join(type.split()) or (question.type if question else "")
            ids: tuple[str, ...] = ()
            if answer in ("synonym", "no_entry"):
                if earlier and earlier.action == "new" and entry_id in earlier.ids:
                    raise MentionaryError(f"You made {name!r} an entry. Undo that first.")
                if not (entry := self.entry(entry_id)):
                    raise MentionaryError(f"The list has no id {entry_id!r}.")
                type, ids = entry.type, (entry.id,)
            elif not type:
                raise MentionaryError(f"Give the type of {name!r}.")
            elif answer == "new":
                ids = (self._new_id(name, type, others),)
            # Otherwise the audit, another entry or a document's definition could still win.
            is_contested = is_acronym(name) or self._matcher.has_key(key)
            force = answer in ("new", "synonym") and is_contested
            decision = Decision(answer, name, type, ids, force)
            self._save([*self.file.decisions, decision])
            return decision

    def undo(self, name: str, stamp: str = "") -> None:
        """Take back the last decision on a spelling. An earlier one on it then holds again.

        Args:
            name: The spelling.
            stamp: That of the decision, so that a later one is never undone by mistake.

        Raises:
            MentionaryError: That is not the last decision on it, or another one depends on it.
        """
        with self._deciding:
            last = self.decision_on(name)
            if not last or stamp not in ("", last.stamp):
                raise MentionaryError(
                    f"Nothing was undone: the last decision on {name!r} was changed in another tab."
                )
            self._save([decision for decision in self.file.decisions if decision is not last])

    def entry(self, entry_id: str) -> Entry | None:
        """An entry of the user's lexicon, or one that a decision made."""
        return self._original.get(entry_id) or self._added(self.file.decisions).get(entry_id)

    def search(self, words: str, most: int) -> list[Entry]:
        """Up to `most` entries with all these words in one name or id, the closest fit first."""
        wanted = words.casefold().split()
        fits = []
        for entry in (*self._original, *self._added(self.file.decisions).values()):
            names = map(str.casefold, (entry.id, *entry.names))
            misfits = [_misfit(n, wanted) for n in names if all(word in n for word in wanted)]
            if misfits and not set(entry.names) <= set(entry.blocked):
                fits.append((min(misfits), entry))
        return [entry for _, entry in nsmallest(most, fits, key=lambda fit: fit[0])]

    def _save(self, decisions: Sequence[Decision]) -> None:
        """Refuse to take away an entry that another decision names."""
        gone = self._added(self.file.decisions).keys() - self._added(decisions).keys()
        for decision in standing(decisions).values():
            if lost := gone.intersection(decision.ids):
                raise MentionaryError(
                    f"The decision on {decision.name!r} needs the entry {min(lost)!r}. "
                    "Undo that one first."
                )
        self.file.save(decisions)

    def _added(self, decisions: Iterable[Decision]) -> dict[str, Entry]:
        return {
            entry_id: Entry(decision.name, decision.type, entry_id)
            for decision in standing(decisions).values()
            for entry_id in decision.ids
            if decision.action == "new" and not self._original.get(entry_id)
        }

    def _new_id(self, name: str, type: str, others: Iterable[Decision]) -> str:
        """The name, as in a list without ids, unless some entry has that id."""
        taken = self._added(others)
        while self._original.get(name) or name in taken:
            name = f"{name} ({type})"
        return name


def _misfit(name: str, words: list[str]) -> tuple[int, int]:
    """The start of a word fits best: "renal failure" comes before "adrenaline" for "renal"."""
    return sum(f" {word}" not in f" {name}" for word in words), len(name)
