"""The links that a corpus has only by the linker's guess."""

from collections import defaultdict
from dataclasses import dataclass, field

from mentionary.analysis.spellings import NameUses
from mentionary.document import Document, MatchKind, Mention
from mentionary.lexicon import Entry
from mentionary.lexicon.matching import Matcher
from mentionary.text.normalisation import name_key
from mentionary.text.snippets import Snippet, snippet


@dataclass(frozen=True, slots=True)
class Guess:
    """A spelling that the lexicon lacks, and the entry that it is most often linked to.

    Attributes:
        name: The commonest way in which it is written.
        count: How many of its mentions have this link.
        example: The first of these mentions, in context.
        entry: The entry that they are linked to.
        match: How the first mention relates to the entry. None if a tagged record did not say.
        score: The mean score of the links.
    """

    name: str
    count: int
    example: Snippet
    entry: Entry
    match: MatchKind | None
    score: float

    @property
    def verdict(self) -> str:
        """The guess in words, such as "guessed kind of delirium"."""
        relation = "kind" if self.match == "broader" else "variant"
        return f"guessed {relation} of {self.entry.name}"


@dataclass(slots=True)
class _Links:
    """The links from one spelling to one entry."""

    example: Snippet
    match: MatchKind | None
    total_link_score: float = 0.0
    uses: NameUses = field(default_factory=NameUses)


class Guesses:
    """Gathers guessed links from tagged documents. Memory grows with the distinct spellings.

    Args:
        matcher: The matcher of the lexicon that the documents are linked to.
    """

    def __init__(self, matcher: Matcher) -> None:
        self._matcher = matcher
        self._links: defaultdict[str, dict[Entry, _Links]] = defaultdict(dict)

    def add(self, document: Document) -> None:
        """Count the guessed links of a tagged `document`."""
        for mention in document.mentions:
            if not self._is_guess(mention):
                continue
            [entity] = mention.entities
            entry = self._matcher.lexicon.get(entity.id)
            if entry is None:
                continue
            by_entry = self._links[name_key(mention.text)]
            if entry not in by_entry:
                by_entry[entry] = _Links(snippet(document.text, mention), entity.match)
            by_entry[entry].total_link_score += entity.score
            by_entry[entry].uses.add(mention)

    def ranked(self) -> list[Guess]:
        """A guess for each spelling: the most mentions first, and then the lowest score."""
        guesses = [_commonest_guess(by_entry) for by_entry in self._links.values()]
        return sorted(guesses, key=lambda guess: (-guess.count, guess.score, guess.name))

    def _is_guess(self, mention: Mention) -> bool:
        """Whether a mention has one inexact link, and a spelling that the lexicon could gain."""
        if len(mention.entities) != 1:  # "A and B" is not one name
            return False
        if mention.entities[0].match in ("exact", "reference"):
            return False
        if mention.source == "abbreviation":  # which holds only in its document
            return False
        if not name_key(mention.text):
            return False
        return not self._matcher.entries_named(mention.text) and not self._matcher.blocks(mention)


def _commonest_guess(by_entry: dict[Entry, _Links]) -> Guess:
    entry = max(by_entry, key=lambda entry: (by_entry[entry].uses.count, entry.id))
    links = by_entry[entry]
    mean_score = round(links.total_link_score / links.uses.count, 4)
    return Guess(links.uses.name, links.uses.count, links.example, entry, links.match, mean_score)
