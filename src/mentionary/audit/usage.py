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
_OPENING_WORDS = 1_000_000
_EXAMPLE_MARGIN = 5  # words on each side
_SHORTEST_SHARED_WORD = 4  # letters. Two names may share a shorter word by chance
_DIGITS = regex.compile(r"\d+")


@dataclass
class NameUsage:
    """The matches of one listed name.

    Attributes:
        entries: The entries that have the name.
        example: One match in context.
        count: The number of matches.
        contexts: The neighbouring words of the first hundred matches.
        capitalised: How many matches have a capital.
        defined_as_listed: For an acronym, how often the text defines it as the list does.
        defined_otherwise: For an acronym, how often the text defines it as something else.
        confirmed: How many matches gold labels mark as mentions.
        rejected: How many matches gold labels leave unmarked.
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
    def type(self) -> str:
        """The type of the first entry that has the name."""
        return self.entries[0].type

    @property
    def is_capitalised(self) -> bool:
        """Whether most matches have a capital."""
        return 2 * self.capitalised > self.count


class Usage:
    """Counts over the documents that were added.

    Args:
        matcher: The lexicon, indexed for lookup.

    Attributes:
        names: The matches of each name, by the name as the lexicon spells it.
        opening: The texts of the first documents, up to about a million words.
        background: How often each word occurs in `opening`, in lower case and with numbers as 0.
        documents: The number of documents.
        words: The number of words.
        definitions: How often a document defines an acronym, listed or not.
    """

    def __init__(self, matcher: Matcher) -> None:
        self.matcher = matcher
        self.names: dict[str, NameUsage] = {}
        self.background: Counter[str] = Counter()
        self.opening: list[str] = []
        self.documents = 0
        self.words = 0
        self.definitions = 0

    def add(self, document: Document, *, is_gold: bool = False) -> tuple[Words, list[Match]]:
        """Count a document's matches.

        Args:
            document: The text.
            is_gold: Whether its mentions are correct labels. Otherwise they are not read.

        Returns:
            The document's words, and its longest matches.
        """
        words = split_words(document.text)
        matches = longest_matches(document, self.matcher.find(words))
        if self.words < _OPENING_WORDS:
            self.background.update(map(_context_form, words.forms))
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
        """The ids of the entries that some match may mean."""
        ids: set[str] = set()
        for uses in self.names.values():
            ids.update(entry.id for entry in uses.entries)
        return ids

    def _add_match(self, match: Match, words: Words) -> None:
        start, stop = words.covering(match.start, match.end)
        if match.name not in self.names:
            example_start = max(start - _EXAMPLE_MARGIN, 0)
            example_stop = min(stop + _EXAMPLE_MARGIN, len(words))
            example = " ".join(words.surface(example_start, example_stop).split())
            self.names[match.name] = NameUsage(match.entries, example)

        uses = self.names[match.name]
        uses.count += 1
        if not words.surface(start, stop).islower():
            uses.capitalised += 1
        if len(uses.contexts) < _CONTEXTS_A_NAME:
            # The edge of a text counts as the end of a sentence.
            before = words.forms[start - 1] if start > 0 else "."
            after = words.forms[stop] if stop < len(words) else "."
            uses.contexts.append((_context_form(before), _context_form(after)))

    def _add_definitions(self, text: str, matches: Iterable[Match]) -> None:
        """Count the acronyms that a text defines, and compare listed ones with the list."""
        by_end = {match.end: match for match in matches}
        by_text = {text[match.start : match.end]: match for match in by_end.values()}
        for acronym, definition in find_definitions(text).items():
            self.definitions += 1
            match = by_text.get(acronym)
            if match is None:
                continue
            uses = self.names[match.name]
            long_form = text[definition.start : definition.end]
            if _agrees_with_list(match, long_form, by_end.get(definition.end)):
                uses.defined_as_listed += 1
            else:
                uses.defined_otherwise += 1
                uses.example = f"{' '.join(long_form.split())} ({acronym})"

    def _add_gold(self, document: Document, matches: Iterable[Match]) -> None:
        labelled_offsets: set[int] = set()
        for mention in document.mentions:
            labelled_offsets.update(range(mention.start, mention.end))
        for match in matches:
            if match.start in labelled_offsets:
                self.names[match.name].confirmed += 1
            elif not document.partial:
                self.names[match.name].rejected += 1


def _agrees_with_list(acronym: Match, long_form: str, long_match: Match | None) -> bool:
    """Whether a text's definition of a listed acronym agrees with the list.

    A long form that ends in a listed name must share a type with the acronym. Any other must share
    a word with another name of the acronym's entries, if they have one.
    """
    if long_match:
        return not set(long_match.types).isdisjoint(acronym.types)
    other_names = []
    for entry in acronym.entries:
        other_names += [name for name in entry.names if name != acronym.name]
    if not other_names:
        return True
    listed_words: set[str] = set()
    for name in other_names:
        listed_words.update(name_key(name).split())
    shared_words = listed_words.intersection(name_key(long_form).split())
    return any(len(word) >= _SHORTEST_SHARED_WORD for word in shared_words)


def _context_form(word: str) -> str:
    """A word in lower case, with each number in it replaced by 0."""
    if word.isalpha():
        return word.lower()
    return _DIGITS.sub("0", word.lower())
