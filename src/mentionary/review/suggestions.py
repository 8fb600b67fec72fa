"""The names that a corpus has and its lexicon lacks."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby

from mentionary.dialogue.english import Kind, kind_of
from mentionary.document import PERSON, Document, Mention
from mentionary.errors import MentionaryError
from mentionary.lexicon import Entry
from mentionary.lexicon.matching import Matcher
from mentionary.pipeline import Pipeline
from mentionary.text.normalisation import name_key
from mentionary.text.snippets import Snippet, snippet


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A name in its commonest spelling. With an `entry`, it is a new synonym of that."""

    name: str
    type: str
    count: int
    score: float  # of finding it, on average
    example: Snippet
    entry: Entry | None

    @property
    def verdict(self) -> str:
        return f"new synonym of {self.entry.name}" if self.entry else "new entry"


@dataclass(slots=True)
class _Uses:
    """The mentions of one name. A vote for the id "" is a vote for no entry."""

    example: Snippet
    best_score: float
    total_score: float = 0.0
    spellings: Counter[str] = field(default_factory=Counter)
    types: Counter[str] = field(default_factory=Counter)
    ids: Counter[str] = field(default_factory=Counter)


class Suggestions:
    """Gathers unlisted names from tagged documents, grouped as lookup folds them."""

    def __init__(self, matcher: Matcher) -> None:
        self._matcher = matcher
        self._uses: dict[str, _Uses] = {}

    def add(self, document: Document) -> None:
        for mention in document.mentions:
            if (key := name_key(mention.text)) and self._is_new_name(mention, document):
                uses = self._uses.get(key)
                if uses is None:
                    uses = self._uses[key] = _Uses(snippet(document.text, mention), mention.score)
                elif mention.score > uses.best_score:
                    uses.example, uses.best_score = snippet(document.text, mention), mention.score
                entry = mention.entities and self._matcher.lexicon.get(mention.entities[0].id)
                uses.total_score += mention.score
                uses.spellings[" ".join(mention.text.split())] += 1
                uses.types[mention.type] += 1
                uses.ids[entry.id if entry else ""] += 1

    def ranked(self) -> list[Suggestion]:
        """The commonest first, and of those the surest."""
        suggestions = map(self._suggestion, self._uses.values())
        return sorted(suggestions, key=lambda own: (-own.count, -own.score, own.name))

    def _is_new_name(self, mention: Mention, document: Document) -> bool:
        """An abbreviation holds only in its document, and "A and B" or "she" is not one name."""
        is_person = bool(document.turns) and mention.type == PERSON
        return not (
            mention.source == "abbreviation"
            or len(mention.entities) > 1
            or (is_person and kind_of(mention.text) != Kind.NAME)
            or self._matcher.entries_named(mention.text)
            or self._matcher.blocks(mention)
        )

    def _suggestion(self, uses: _Uses) -> Suggestion:
        count = uses.spellings.total()
        entry = self._matcher.lexicon.get(_winner(uses.ids))
        type = entry.type if entry else _winner(uses.types)
        score = round(uses.total_score / count, 4)
        return Suggestion(_winner(uses.spellings), type, count, score, uses.example, entry)


def tagged(documents: Iterable[Document], pipeline: Pipeline | None) -> Iterator[Document]:
    """Each document with mentions: those that it came with, or else the pipeline's."""
    for is_labelled, run in groupby(documents, lambda document: document.labelled):
        if is_labelled:
            yield from run
        elif pipeline:
            yield from pipeline.pipe(run)
        else:
            raise MentionaryError(
                f"{next(run).id or 'A document'} is not tagged, and a list alone finds no new "
                "names. Give --model DIR, or the records that `tag` wrote."
            )


def _winner(votes: Counter[str]) -> str:
    """A tie goes to the last by sort: to small letters, and to an entry rather than none."""
    return max(votes, key=lambda vote: (votes[vote], vote))
