"""How a corpus uses a lexicon's names, counted in one pass and in bounded memory."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

import regex

from mentionary.document import Document
from mentionary.lexicon import Entry
from mentionary.lexicon.matching import Match, Matcher, longest_matches
from mentionary.text.abbreviations import find_definitions
from mentionary.text.normalisation import name_key
from mentionary.text.words import Words, split_words

Context = tuple[str, str]  # the word before, and the word after
_CONTEXTS_A_NAME = 100
_BACKGROUND_WORDS = 1_000_000
_EXAMPLE_MARGIN = 5  # words
_DIGITS = regex.compile(r"\d+")


@dataclass
class Uses:
    """The matches of one listed name.

    Attributes:
        entries: Those that have the name.
        example: One match in context.
        count: How many there are.
        contexts: The neighbours of the first hundred.
        capitalised: How many have a capital.
        defined_as_listed, defined_otherwise: For an acronym, how often the text defines it so.
        confirmed, rejected: How often gold labels make it a mention, and how often not.
    """

    entries: list[Entry]
    example: str
    count: int = 0
    contexts: list[Context] = field(default_factory=list)
    capitalised: int = 0
    defined_as_listed: int = 0
    defined_otherwise: int = 0
    confirmed: int = 0
    rejected: int = 0

    @property
    def is_capitalised(self) -> bool:
        """Whether most matches have a capital."""
        return 2 * self.capitalised > self.count


class Usage:
    """Counts over the documents that were added.

    Attributes:
        names: By name, as the lexicon spells it.
        background: How often each word stands anywhere, in the form that contexts have.
        opening: The first documents, for what needs text rather than counts.
    """

    def __init__(self, matcher: Matcher) -> None:
        self.matcher = matcher
        self.names: dict[str, Uses] = {}
        self.background: Counter[str] = Counter()
        self.opening: list[str] = []
        self.documents = self.words = self.definitions = 0

    def add(self, document: Document, *, is_gold: bool = False) -> tuple[Words, list[Match]]:
        """Count a document's matches.

        Args:
            document: The text.
            is_gold: Whether its mentions are correct labels. Otherwise they are not read.

        Returns:
            Its words, and its longest matches.
        """
        words = split_words(document.text)
        matches = longest_matches(document, self.matcher.find(words))
        if self.words < _BACKGROUND_WORDS:
            self.background.update(map(_plain, words.forms))
            self.opening.append(document.text)
        self.documents += 1
        self.words += len(words)
        for match in matches:
            self._add_match(match, words)
        self._add_definitions(document.text, matches)
        if is_gold:
            self._add_gold(document, matches)
        return words, matches

    @property
    def matched_ids(self) -> set[str]:
        """The entries that some match may mean."""
        return {entry.id for uses in self.names.values() for entry in uses.entries}

    def _add_match(self, match: Match, words: Words) -> None:
        start, stop = words.covering(match.start, match.end)
        if match.name not in self.names:
            around = max(start - _EXAMPLE_MARGIN, 0), min(stop + _EXAMPLE_MARGIN, len(words))
            self.names[match.name] = Uses(match.entries, " ".join(words.surface(*around).split()))
        uses = self.names[match.name]
        uses.count += 1
        uses.capitalised += not words.surface(start, stop).islower()
        if len(uses.contexts) < _CONTEXTS_A_NAME:
            before, after = (
                words.forms[i] if 0 <= i < len(words) else "." for i in (start - 1, stop)
            )
            uses.contexts.append((_plain(before), _plain(after)))

    def _add_definitions(self, text: str, matches: Iterable[Match]) -> None:
        by_end = {match.end: match for match in matches}
        by_text = {text[match.start : match.end]: match for match in by_end.values()}
        for short, definition in find_definitions(text).items():
            self.definitions += 1
            if match := by_text.get(short):
                uses, long_form = self.names[match.name], text[definition.start : definition.end]
                if _may_mean(match, long_form, by_end.get(definition.end)):
                    uses.defined_as_listed += 1
                else:
                    uses.defined_otherwise += 1
                    uses.example = f"{' '.join(long_form.split())} ({short})"

    def _add_gold(self, document: Document, matches: Iterable[Match]) -> None:
        labelled = {offset for m in document.mentions for offset in range(m.start, m.end)}
        for match in matches:
            if match.start in labelled:
                self.names[match.name].confirmed += 1
            elif not document.partial:
                self.names[match.name].rejected += 1


def _may_mean(short: Match, long_form: str, long: Match | None) -> bool:
    """Whether a definition agrees with the list: by its type, or else by a word of some name."""
    if long:
        return not set(long.types).isdisjoint(short.types)
    others = [name for entry in short.entries for name in entry.names if name != short.name]
    shared = set(name_key(long_form).split()) & {w for n in others for w in name_key(n).split()}
    return not others or any(len(word) > 3 for word in shared)


def _plain(form: str) -> str:
    return form.lower() if form.isalpha() else _DIGITS.sub("0", form.lower())
