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
    """A name that the lexicon lacks.

    Attributes:
        name: Its commonest spelling.
        type: That of most of its mentions, or of its entry.
        count: How many mentions it has.
        score: Their mean score.
        example: The surest of them, in context.
        entry: What most of them are linked to. None for a new entry.
        is_broader: Whether most of those links say that it is a kind of that entry.
    """

    name: str
    type: str
    count: int
    score: float
    example: Snippet
    entry: Entry | None
    is_broader: bool = False

    @property
    def verdict(self) -> str:
        """What is suggested, in words."""
        if self.entry is None:
            return "new entry"
        return f"{'guessed kind' if self.is_broader else 'new synonym'} of {self.entry.name}"


@dataclass(slots=True)
class _Uses:
    """The mentions of one name. A vote for the id "" is a vote for no entry."""

    example: Snippet
    best_score: float
    total_score: float = 0.0
    broader: int = 0
    spellings: Counter[str] = field(default_factory=Counter)
    types: Counter[str] = field(default_factory=Counter)
    ids: Counter[str] = field(default_factory=Counter)


class Suggestions:
    """Gathers unlisted names from tagged documents, grouped by their normalised spelling.

    Args:
        matcher: That of the lexicon which the documents are linked to.
    """

    def __init__(self, matcher: Matcher) -> None:
        self._matcher = matcher
        self._uses: dict[str, _Uses] = {}

    def add(self, document: Document) -> None:
        """Count the unlisted names of a tagged document."""
        for mention in document.mentions:
            if (key := name_key(mention.text)) and self._is_new_name(mention, document):
                uses = self._uses.get(key)
                if uses is None:
                    uses = self._uses[key] = _Uses(snippet(document.text, mention), mention.score)
                elif mention.score > uses.best_score:
                    uses.example, uses.best_score = snippet(document.text, mention), mention.score
                entry = mention.entities and self._matcher.lexicon.get(mention.entities[0].id)
                uses.broader += any(link.match == "broader" for link in mention.entities)
                uses.total_score += mention.score
                uses.spellings[" ".join(mention.text.split())] += 1
                uses.types[mention.type] += 1
                uses.ids[entry.id if entry else ""] += 1

    def ranked(self) -> list[Suggestion]:
        """The commonest first, and of those the surest."""
        suggestions = map(self._suggestion, self._uses.values())
        return sorted(suggestions, key=lambda s: (-s.count, -s.score, s.name))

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
        name, is_broader = _winner(uses.spellings), 2 * uses.broader > count - uses.ids[""]
        return Suggestion(name, type, count, score, uses.example, entry, is_broader)


def tagged(documents: Iterable[Document], pipeline: Pipeline | None) -> Iterator[Document]:
    """Each document with mentions: those that it came with, or else the pipeline's.

    Raises:
        MentionaryError: If a document has none, and there is no pipeline.
    """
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
