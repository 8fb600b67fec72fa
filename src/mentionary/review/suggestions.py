"""The names that a corpus has and its lexicon lacks."""

from collections import Counter
from dataclasses import dataclass, field

from mentionary.analysis.spellings import NameUses, commonest
from mentionary.analysis.subjects import is_reference
from mentionary.audit.short_forms import ShortForms
from mentionary.document import Document, Mention
from mentionary.find.edges import in_chinese_words
from mentionary.lexicon import Entry
from mentionary.lexicon.matching import Matcher
from mentionary.text.normalisation import name_key
from mentionary.text.snippets import Snippet, snippet


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A name that the lexicon lacks.

    Attributes:
        name: Its commonest spelling.
        type: The type of its entry, or else of most of its mentions.
        count: How many mentions it has.
        score: The mean score of its mentions.
        example: The mention with the highest score, in context.
        entry: The entry that most of its mentions are linked to. None for a new entry.
        is_broader: Whether most of its links say that it is a kind of their entry.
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
        if self.is_broader:
            return f"new entry, a kind of {self.entry.name}"
        return f"new synonym of {self.entry.name}"


@dataclass(slots=True)
class _Evidence:
    """What the mentions of one unlisted name say about it.

    Attributes:
        example: The mention with the highest score, in context.
        best_score: The score of the example.
        uses: Its spellings, types and scores.
        ids: How many mentions link to each entry. The id "" counts those that link to none.
        broader: How many links say that it is a kind of their entry.
    """

    example: Snippet
    best_score: float
    uses: NameUses = field(default_factory=NameUses)
    ids: Counter[str] = field(default_factory=Counter)
    broader: int = 0


class Suggestions:
    """Gathers unlisted names from tagged documents, grouped by their normalised spelling.

    Args:
        matcher: The matcher of the lexicon that the documents are linked to.
    """

    def __init__(self, matcher: Matcher) -> None:
        self._matcher = matcher
        self._names: dict[str, _Evidence] = {}
        self._short_forms = ShortForms(matcher)

    def add(self, document: Document) -> None:
        """Count the unlisted names of a tagged `document`."""
        self._short_forms.add(document.text)
        for mention in in_chinese_words(document).mentions:
            key = name_key(mention.text)
            if key and self._is_new_name(mention, document):
                self._add_mention(key, mention, document.text)

    def ranked(self) -> list[Suggestion]:
        """A suggestion for each name: the most mentions first, and then the highest score."""
        by_key = {key: self._suggestion(evidence) for key, evidence in self._names.items()}
        for text, count, entry, is_proper, example in self._short_forms.ranked():
            if is_proper:  # "Disney" is Walt Disney Company, but "fuel" is no fuel pump
                by_key[name_key(text)] = Suggestion(text, entry.type, count, 1.0, example, entry)
        return sorted(by_key.values(), key=lambda new: (-new.count, -new.score, new.name))

    def _is_new_name(self, mention: Mention, document: Document) -> bool:
        if mention.source == "abbreviation":  # which holds only in its document
            return False
        if len(mention.entities) > 1 or is_reference(mention):  # "A and B" or "it"
            return False
        is_listed = self._matcher.named(mention.text, document.text) is not None
        return not is_listed and not self._matcher.blocks(mention)

    def _add_mention(self, key: str, mention: Mention, text: str) -> None:
        if key not in self._names:
            self._names[key] = _Evidence(snippet(text, mention), mention.score)
        evidence = self._names[key]
        if mention.score > evidence.best_score:
            evidence.example = snippet(text, mention)
            evidence.best_score = mention.score
        evidence.uses.add(mention)

        entry = None
        if mention.entities:
            [link] = mention.entities
            entry = self._matcher.lexicon.get(link.id)
            if link.match == "broader":
                evidence.broader += 1
        evidence.ids[entry.id if entry else ""] += 1

    def _suggestion(self, evidence: _Evidence) -> Suggestion:
        uses = evidence.uses
        entry = self._matcher.lexicon.get(commonest(evidence.ids))
        link_count = uses.count - evidence.ids[""]
        return Suggestion(
            name=uses.name,
            type=entry.type if entry else uses.type,
            count=uses.count,
            score=round(uses.mean_score, 4),
            example=evidence.example,
            entry=entry,
            is_broader=evidence.broader > link_count / 2,
        )
