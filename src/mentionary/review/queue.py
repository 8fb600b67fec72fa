"""The review queue: open questions, and a pipeline that follows the decisions."""

from collections.abc import Iterable
from heapq import nsmallest
from threading import Lock

from mentionary.errors import MentionaryError
from mentionary.lexicon import Entry, Lexicon
from mentionary.pipeline import Pipeline
from mentionary.review.decisions import Action, Decision, DecisionFile, decided_lexicon
from mentionary.review.questions import Question
from mentionary.text.normalisation import name_key


class Review:
    """Any thread may call it. A decision only writes the file, and the next tagging catches up."""

    def __init__(
        self, pipeline: Pipeline, file: DecisionFile, questions: Iterable[Question]
    ) -> None:
        self.file = file
        self.is_dialogue, self.types = pipeline.is_dialogue, pipeline.lexicon.types
        self._original = pipeline.lexicon
        self._questions = [(name_key(question.name), question) for question in questions]
        self._pipeline = pipeline
        self._applied: tuple[Decision, ...] = ()
        self._deciding, self._applying = Lock(), Lock()

    def pipeline(self) -> Pipeline:
        """The model, with every decision so far in its lexicon."""
        with self._applying:
            if (decisions := self.file.decisions) != self._applied:
                lexicon = decided_lexicon(self._original, decisions)
                self._pipeline, self._applied = self._pipeline.with_lexicon(lexicon), decisions
            return self._pipeline

    def lexicon(self) -> Lexicon:
        return self.pipeline().lexicon

    def open_questions(self) -> list[Question]:
        decided = {name_key(decision.name) for decision in self.file.decisions}
        return [question for key, question in self._questions if key not in decided]

    def decide(self, name: str, action: Action, *, type: str = "", entry_id: str = "") -> None:
        """Rule on an open question: a new entry of a type, a synonym of an entry, or no name."""
        with self._deciding:
            question = next((own for own in self.open_questions() if own.name == name), None)
            if question is None:
                raise MentionaryError(f"{name!r} is not waiting for a decision.")
            type = " ".join(type.split()) or question.type
            if action == "synonym":
                if not (entry := self.entry(entry_id)):
                    raise MentionaryError(f"The list has no id {entry_id!r}.")
                type, ids = entry.type, [entry.id]
            elif action == "reject" and question.is_listed:
                ids = [own.id for own in question.entries]
            else:
                ids = [self._free_id(name, type)]
            force = question.is_listed and action != "reject"
            self.file.save([*self.file.decisions, Decision(action, name, type, (*ids,), force)])

    def undo(self, name: str) -> None:
        """Take back the last decision, provided that it is the one on this name."""
        with self._deciding:
            if [last.name for last in self.file.decisions[-1:]] != [name]:
                raise MentionaryError(f"The last decision is not the one on {name!r}.")
            self.file.save(self.file.decisions[:-1])

    def entry(self, entry_id: str) -> Entry | None:
        """An entry of the original list, or one that a decision added."""
        return self._original.get(entry_id) or self._added().get(entry_id)

    def search(self, words: str, most: int) -> list[Entry]:
        """The entries with all these words in a name or id, the closest fit first."""
        wanted = words.casefold().split()
        fits = []
        for entry in (*self._original, *self._added().values()):
            names = map(str.casefold, (entry.id, *entry.names))
            if own := [_misfit(n, wanted) for n in names if all(word in n for word in wanted)]:
                fits.append((min(own), entry))
        return [entry for _, entry in nsmallest(most, fits, key=lambda fit: fit[0])]

    def _added(self) -> dict[str, Entry]:
        return {
            own: Entry(decision.name, decision.type, own)
            for decision in self.file.decisions
            for own in decision.ids
            if decision.action == "new" and not self._original.get(own)
        }

    def _free_id(self, name: str, type: str) -> str:
        """The name, as in a list without ids, unless some entry has that id."""
        return self._free_id(f"{name} ({type})", type) if self.entry(name) else name


def _misfit(name: str, words: list[str]) -> tuple[int, int]:
    """The start of a word fits best: "renal failure" comes before "adrenaline" for "renal"."""
    return sum(f" {word}" not in f" {name}" for word in words), len(name)
