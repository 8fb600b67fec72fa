"""Retrieving the entries that a mention may mean, each with the evidence for it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, islice
from typing import NamedTuple

from mentionary.document import MatchKind
from mentionary.lexicon import Entry
from mentionary.lexicon.matching import Matcher
from mentionary.link.alignment import Alignment, Phrase
from mentionary.link.features import FeatureExtractor, ListedName, entry_names
from mentionary.link.frequencies import Language
from mentionary.link.labelled import LabelledLinks
from mentionary.link.name_encoder import NameEncoder, content_words, is_content_word
from mentionary.link.name_index import NameIndex
from mentionary.link.settings import Features, Rules
from mentionary.link.synonyms import Attested
from mentionary.link.word_relations import Reading, WordRelations
from mentionary.text.normalisation import is_false_stem, name_key
from mentionary.text.words import split_words, word_forms

SHORT_LIST = 10_000  # names: up to here, minimal pairs are counted at each load, in 0.1 s
_MOST_COUNTED = 100_000  # names of a longer list whose minimal pairs were not stored
_CACHED = 5_000  # mentions, and names
_MOST_WORDS = 24  # of a mention that is compared
_NUMBER = re.compile(r"\d+")


class Candidate(NamedTuple):
    """An entry, by one of its names, as the meaning of a mention.

    Attributes:
        entry: The entry.
        features: What its score is computed from.
        match: "broader" if the mention adds a modifier, and else "variant".
        is_explained: Whether every difference between the mention and the name is explained.
        is_shortened: Whether the mention is capitalised, and only leaves words of the name out.
        is_misspelling: Whether the mention and the name differ only by typos.
    """

    entry: Entry
    features: Features
    match: MatchKind
    is_explained: bool
    is_shortened: bool
    is_misspelling: bool


@dataclass(frozen=True)
class Learned:
    """What training found out. None of it is tied to the lexicon that it was learned from.

    Attributes:
        encoder: Gives names their vectors.
        attested: The swaps and endings of a long list. Those of a short one are counted anew.
        language: The languages of the training text, and how common their words are.
        labelled: The links that labels gave.
    """

    encoder: NameEncoder
    attested: Attested
    language: Language
    labelled: LabelledLinks


class NameLibrary:
    """The names of one lexicon, which are indexed when the first unlisted mention needs them.

    Args:
        learned: What training found out.
        rules: What explains a difference.
        matcher: The lexicon.

    Attributes:
        candidates: Gives the nearest entries of any type for the text of a mention. It is cached.
        may_link: False for a text that has no explained or shortened candidate. Most unlisted
            names have none, and this finds that out at a fraction of the cost. It is cached.
    """

    def __init__(self, learned: Learned, rules: Rules, matcher: Matcher) -> None:
        self.learned = learned
        self.rules = rules
        self.matcher = matcher.in_languages(learned.language.codes or matcher.languages)
        self.candidates = lru_cache(maxsize=_CACHED)(self._candidates)
        self.may_link = lru_cache(maxsize=_CACHED)(self._may_link)
        self._nearest_keys = lru_cache(maxsize=_CACHED)(self._retrieve)
        self._names_keyed = lru_cache(maxsize=_CACHED)(self._list_names)

    def __reduce__(self) -> tuple[type["NameLibrary"], tuple[Learned, Rules, Matcher]]:
        return NameLibrary, (self.learned, self.rules, self.matcher)

    def compared_with(self, text: str, entry: Entry) -> list[Candidate]:
        """A candidate for each name of one `entry`, however far it is from a mention's `text`."""
        phrase = Phrase.parse(name_key(text), self.learned.language)
        index = self._relations.index
        names = [ListedName.of(key, entry, index) for key in entry_names(entry).keys]
        return [self._candidate(text, phrase, name) for name in names]

    @cached_property
    def _relations(self) -> WordRelations:
        learned = self.learned
        attested = learned.attested
        if len(self.matcher.keys) <= SHORT_LIST or not attested.swaps:
            attested = attested.updated(count_pairs(self.matcher, learned.labelled, _MOST_COUNTED))
        index = NameIndex(chain(self.matcher.keys, learned.labelled.aliases))
        return WordRelations(index, attested, learned.language, self.rules)

    @cached_property
    def _features(self) -> FeatureExtractor:
        return FeatureExtractor(self._relations, self.learned.encoder, self.matcher)

    def _candidates(self, text: str) -> list[Candidate]:
        candidates = []
        key = name_key(text)
        for reading in self._readings(key):
            phrase = Phrase.parse(reading.key, self.learned.language)
            for name in self._names(self._nearest_keys(key, reading.key)):
                candidate = self._candidate(text, phrase, name)
                if candidate.is_misspelling or not reading.must_match_whole:
                    candidates.append(candidate)
        return candidates

    def _may_link(self, text: str) -> bool:
        key = name_key(text)
        for reading in self._readings(key):
            relations = self._relations
            if not any(map(relations.has_partner, content_words(reading.key))):
                continue
            phrase = Phrase.parse(reading.key, self.learned.language)
            if not phrase.could_be_explained(relations):
                continue
            near_keys = self._nearest_keys(key, reading.key)
            for name in self._names(self._within_reach(text, phrase, near_keys)):
                alignment = Alignment.of(phrase, name.words, name.all_names.word_uses, relations)
                if _is_shortened(text, alignment) or alignment.is_explained(phrase, relations):
                    return True
        return False

    def _within_reach(self, text: str, phrase: Phrase, keys: list[str]) -> Iterable[str]:
        """The keys with a word that pairs up, and none that the mention may not leave out."""
        relations = self._relations
        partners = set(chain.from_iterable(map(relations.partners, phrase.words)))
        for key in keys:
            words = content_words(key)
            if partners.isdisjoint(words):
                continue
            unpaired = set(words) - partners
            if text.istitle() or all(map(relations.is_optional, unpaired)):
                yield key

    def _readings(self, key: str) -> Iterable[Reading]:
        if not key or key.count(" ") >= _MOST_WORDS:
            return ()
        return self._relations.readings(key)

    def _retrieve(self, key: str, reading: str) -> list[str]:
        """The keys nearest to a reading of a mention's key, less those with other numbers."""
        query = {}
        for word in content_words(reading):
            related = self._relations.related(word)
            query[word] = {other: relation.weight for other, relation in related.items()}
        nearest = self._relations.index.nearest(query, self.rules.retrieved)
        numbers = set(_NUMBER.findall(key))
        return [near for near in nearest if not numbers or _numbers_agree(numbers, near)]

    def _names(self, keys: Iterable[str]) -> Iterable[ListedName]:
        return chain.from_iterable(map(self._names_keyed, keys))

    def _list_names(self, key: str) -> list[ListedName]:
        """A key as a name of each entry that lists it, or that the labels gave it to."""
        entries = list(self.matcher.entries_keyed(key))
        labelled_id = self.learned.labelled.aliases.get(key)
        labelled_entry = self.matcher.lexicon.get(labelled_id) if labelled_id else None
        if labelled_entry:
            entries.append(labelled_entry)
        return [ListedName.of(key, entry, self._relations.index) for entry in entries]

    def _candidate(self, text: str, phrase: Phrase, name: ListedName) -> Candidate:
        relations = self._relations
        alignment = Alignment.of(phrase, name.words, name.all_names.word_uses, relations)
        is_explained = alignment.is_explained(phrase, relations)
        is_broader = alignment.narrows(relations)
        if is_explained and is_broader:
            is_explained = not _is_proper_name(text) and not self._has_longer_name(text, name)
        elif is_explained:
            is_explained = not _has_false_stem(text, name)
        return Candidate(
            name.entry,
            self._features(phrase, name, alignment),
            "broader" if is_broader else "variant",
            is_explained,
            is_shortened=_is_shortened(text, alignment),
            is_misspelling=is_explained and alignment.is_misspelling,
        )

    def _has_longer_name(self, text: str, name: ListedName) -> bool:
        """Whether a name is only part of another entry's in a text: "door" in "door lock parts"."""
        for match in self.matcher.find(split_words(text)):
            match_words = content_words(name_key(text[match.start : match.end]))
            if set(match_words) > set(name.words) and name.entry not in match.entries:
                return True
        return False


def count_pairs(matcher: Matcher, labelled: LabelledLinks, most_names: int) -> Attested:
    """Count the minimal pairs of a lexicon.

    Args:
        matcher: The lexicon.
        labelled: The links of the labels, whose spellings count as names.
        most_names: How many of the lexicon's first names to read.
    """
    keys = iter(matcher.keys[:most_names])
    keys_by_id = {}
    for entry in matcher.lexicon:
        keys_by_id[entry.id] = list(islice(keys, len(entry.names)))
    for key, entry_id in labelled.aliases.items():
        keys_by_id.setdefault(entry_id, []).append(key)
    return Attested.from_names(keys_by_id.values())


def _is_shortened(text: str, alignment: Alignment) -> bool:
    return alignment.only_omits and text.istitle()


def _is_proper_name(text: str) -> bool:
    """Whether all of a mention's words have capitals. New York is no kind of York."""
    words = [form for form in word_forms(text) if form.isalpha() and is_content_word(form)]
    return sum(map(str.istitle, words)) > 1 and not any(map(str.islower, words))


def _has_false_stem(text: str, name: ListedName) -> bool:
    """Whether a mention has the key of a name only by a false stem, as "Julie" has of "July"."""
    if name_key(text) != name.key:
        return False
    spellings = [listed for listed in name.entry.names if name_key(listed) == name.key]
    return any(is_false_stem(spelling, text) for spelling in spellings)


def _numbers_agree(numbers: set[str], key: str) -> bool:
    """A mention or a key may leave numbers out, as "6204" does of "6204-2RS". None may differ."""
    key_numbers = set(_NUMBER.findall(key))
    return numbers <= key_numbers or key_numbers <= numbers
