"""Finding a lexicon's names in text."""

from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple, Self

from mentionary.document import Document, Mention
from mentionary.lexicon import Entry, Lexicon
from mentionary.lexicon.context import (
    NEGATING_CLITICS,
    ends_in_pronoun,
    is_shouted,
    spans_with_marks,
)
from mentionary.lexicon.fitting import POSSESSIVES
from mentionary.lexicon.inflection import Inflections
from mentionary.lexicon.names import Named, Names
from mentionary.text.edges import cuts_a_word
from mentionary.text.folding import fold_text, plain_reading
from mentionary.text.languages import ENGLISH
from mentionary.text.normalisation import name_key, respellings
from mentionary.text.overlaps import keep_longest
from mentionary.text.rewording import ends_a_phrase, inverted_phrases
from mentionary.text.words import Words, split_words

_CACHED_SPELLINGS = 20_000


class Match(NamedTuple):
    """A listed name in a text.

    Attributes:
        start, end: Its character offsets.
        name: The name as the first entry spells it.
        entries: The entries that have the name, the best fitting first.
        certain: False where it may be a plain word: an acronym among capitals, a bare number or a
            function word.
        forced: Whether the list forces the name to be a mention.
    """

    start: int
    end: int
    name: str
    entries: list[Entry]
    certain: bool
    forced: bool

    @property
    def types(self) -> tuple[str, ...]:
        """The types of the entries, sorted."""
        if len(self.entries) == 1:
            return (self.entries[0].type,)
        return tuple(sorted({entry.type for entry in self.entries}))


class Matcher:
    """Matches whole words, whatever their case, accents, punctuation, spelling and inflection.

    Acronyms keep their case, as do proper names that are also common words. Blocked names never
    match.

    Args:
        lexicon: The names to match.
        keys: The `name_key` of each name, in the lexicon's order, where they were cached.
        languages: The codes of the texts' languages. With none, each text's language is detected.
    """

    def __init__(
        self, lexicon: Lexicon, keys: Sequence[str] | None = None, languages: Sequence[str] = ()
    ) -> None:
        self.lexicon = lexicon
        self.languages = tuple(languages)
        self._names = Names(lexicon, keys)
        self.keys = self._names.spellings.keys
        self._inflections = Inflections(self._names.spellings.names, self.languages)
        self._named = lru_cache(maxsize=_CACHED_SPELLINGS)(self._names.look_up)
        self._keyed = lru_cache(maxsize=_CACHED_SPELLINGS)(self._names.entries_keyed)
        self._inflected = lru_cache(maxsize=_CACHED_SPELLINGS)(self._look_up_inflected)

    def __reduce__(self) -> tuple[type["Matcher"], tuple[Lexicon, Sequence[str], Sequence[str]]]:
        return Matcher, (self.lexicon, self.keys, self.languages)

    def with_lexicon(self, lexicon: Lexicon) -> "Matcher":
        """A matcher for an edited `lexicon`, for which only the new names are normalised."""
        known_keys = dict(zip(self._names.spellings.names, self.keys, strict=True))
        keys = []
        for entry in lexicon:
            for name in entry.names:
                keys.append(known_keys.get(name) or name_key(name))
        return Matcher(lexicon, keys)

    def in_languages(self, languages: Sequence[str]) -> Self:
        """A matcher for texts in some `languages`, such as a model's, which shares this index."""
        other = object.__new__(type(self))  # `copy` would build the index again, as pickling does
        other.__dict__.update(self.__dict__)
        other.languages = tuple(languages)
        other._inflections = Inflections(self._names.spellings.names, other.languages)
        return other

    def find(self, words: Words) -> Iterator[Match]:
        """Every match among the `words` of a text, overlapping ones included."""
        written = words.text
        plain_text = plain_reading(written)
        plain = words if plain_text == written else split_words(plain_text)
        matches = _matches(plain, self._spelled_spans(plain), self._named, written)

        # Other readings keep the offsets of the text. Of two matches of one span the first counts.
        for text in respellings(plain_text) + self._inflections.readings(plain_text):
            reading = split_words(text)
            further = _matches(reading, self._spelled_spans(reading), self._named, written)
            matches = further | matches
        language = self._inflections.language_of(written)
        if language != ENGLISH:
            look_up = partial(self._inflected, language)
            further = _matches(plain, self._inflections.spans(plain, language), look_up, written)
            matches = further | matches
        return iter(matches.values())

    def named(self, surface: str, text: str = "") -> Named | None:
        """What the lexicon says about a spelling, or None if it names nothing.

        Args:
            surface: The spelling.
            text: The document that it stands in. Its language decides which forms a name has.
        """
        named = self._named(surface)
        if named:
            return named
        for reading in self._inflections.readings(surface):  # a model may take a particle in
            named = self._named(reading)
            if named:
                return named._replace(is_variant=True)
        language = self._inflections.language_of(text) if text else ENGLISH
        return None if language == ENGLISH else self._inflected(language, surface)

    def entries_named(self, surface: str) -> list[Entry]:
        """The entries that have `surface` as a name or a variant, the best fitting first."""
        named = self._named(surface)
        return named.entries if named else []

    def entries_forcing(self, surface: str) -> list[Entry]:
        """The entries that have `surface` as a forced name."""
        named = self._named(surface)
        return named.entries if named and named.forced else []

    def entries_keyed(self, key: str) -> list[Entry]:
        """The entries with an unblocked name whose `name_key` is `key`, in the lexicon's order."""
        return self._keyed(key)

    def has_key(self, key: str) -> bool:
        """Whether `key` is the `name_key` of some listed name."""
        return bool(self._names.listed(key))

    def refusing(self, *surfaces: str) -> set[str]:
        """The ids of the entries that say `never` to any of some `surfaces`."""
        never = self._names.rulings.never
        ids: set[str] = set()
        if never:
            for surface in surfaces:
                ids.update(never.get(name_key(surface), ()))
        return ids

    def allowed(self, entries: list[Entry], *surfaces: str) -> list[Entry]:
        """The `entries` that say `never` to none of some `surfaces`."""
        if not self._names.rulings.never:
            return entries
        refusing = self.refusing(*surfaces)
        return [entry for entry in entries if entry.id not in refusing]

    def of_type(self, entries: list[Entry], type: str) -> list[Entry]:
        """The `entries` that have a `type`. A type that the lexicon lacks rules nothing out."""
        if type not in self.lexicon.types:
            return entries
        return [entry for entry in entries if entry.type == type]

    def blocks(self, mention: Mention) -> bool:
        """Whether the lexicon blocks a `mention` for its type. Lookup's own are never blocked."""
        blocked = self._names.rulings.blocked_for_type
        if not blocked or mention.source == "lexicon":
            return False
        return (name_key(mention.text), mention.type) in blocked

    def _look_up_inflected(self, language: str, surface: str) -> Named | None:
        numbers = self._inflections.numbers(surface, language)
        return self._names.look_up_inflected(surface, numbers)

    def _spelled_spans(self, words: Words) -> Iterator[tuple[int, int]]:
        """The start and stop of each run of words that folds like a name, with the name's marks."""
        index, outer_marks = self._names.index, self._names.outer_marks
        folded, places = fold_text(words.forms)
        runs = index.runs(folded)
        for first, last, key in inverted_phrases(folded, index.keys, index.openings):
            if ends_a_phrase(words.form_at(places[last] + 1)):
                runs.append((first, last, key))

        for first, last, key in runs:
            start, stop = places[first], places[last] + 1
            following = words.form_at(stop)
            ends_in_initial = len(words.forms[stop - 1]) == 1
            if following in NEGATING_CLITICS:
                continue
            if ends_in_initial and self._takes_pronoun_for_numeral(words, start, stop):
                continue
            if ends_in_initial or following in POSSESSIVES or key in outer_marks:
                longer = spans_with_marks(words, start, stop, outer_marks.get(key, ()))
                fitting = (span for span in longer if self._named(words.surface(*span)))
                yield next(fitting, (start, stop))
            else:
                yield start, stop

    def _takes_pronoun_for_numeral(self, words: Words, start: int, stop: int) -> bool:
        """Whether a run is the "Pixelo I" of "the Pixelo I bought", and the list has "Pixelo 1"."""
        if not ends_in_pronoun(words, stop):
            return False
        return not self.has_key(name_key(words.surface(start, stop)))


def longest_matches(document: Document, matches: Iterable[Match]) -> list[Match]:
    """Choose among overlapping matches.

    Args:
        document: The text. A match that runs from one of its turns into the next is dropped.
        matches: Its matches.

    Returns:
        The longest matches, in the order of the text.
    """
    turn_starts = [turn.start for turn in document.turns]

    def is_in_one_turn(match: Match) -> bool:
        return bisect(turn_starts, match.start) == bisect(turn_starts, match.end - 1)

    return keep_longest(filter(is_in_one_turn, matches) if turn_starts else matches)


def _matches(
    reading: Words,
    spans: Iterable[tuple[int, int]],
    look_up: Callable[[str], Named | None],
    written: str,
) -> dict[tuple[int, int], Match]:
    """Keep the spans that name something.

    Args:
        reading: The words of one way to read a text, such as with its HTML decoded.
        spans: The start and stop of some runs of those words.
        look_up: Says what a stretch of the text names.
        written: The text as it is written.

    Returns:
        The matches, by their offsets.
    """
    matches = {}
    for start, stop in spans:
        offset, end = reading.offsets(start, stop)
        named = look_up(written[offset:end])
        if named is None or not named.is_findable or cuts_a_word(reading.text, offset, end):
            continue
        is_doubtful = named.is_bare or (named.is_acronym and is_shouted(reading, start, stop))
        certain = named.forced or not is_doubtful
        matches[offset, end] = Match(offset, end, named.name, named.entries, certain, named.forced)
    return matches
