"""Retrieving the entries that a mention may mean, each with the evidence for it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, islice
from math import log
from typing import NamedTuple

from mentionary.document import MatchKind
from mentionary.lexicon import Entry
from mentionary.lexicon.matching import Matcher
from mentionary.link.alignment import Alignment, Phrase, is_code
from mentionary.link.frequencies import Language
from mentionary.link.labelled import LabelledLinks
from mentionary.link.name_encoder import NameEncoder, content_words, is_content_word
from mentionary.link.name_index import NameIndex
from mentionary.link.settings import Features, Rules
from mentionary.link.synonyms import Attested
from mentionary.link.word_relations import Reason, WordRelations
from mentionary.text.normalisation import is_false_stem, name_key
from mentionary.text.words import word_forms

SHORT_LIST = 10_000  # names: up to here, minimal pairs are counted at each load, in 0.1 s
_MOST_COUNTED = 100_000  # names of a longer list whose minimal pairs were not stored
_REMEMBERED = 5_000  # mentions, and entries
_MOST_WORDS = 24  # of a mention that is compared
_NAMES_AN_ENTRY = 100
_PLAIN_WORD = 4.0  # on the Zipf scale: a modifier this common is not rare at all
_NUMBER = re.compile(r"\d+")


class Candidate(NamedTuple):
    """An entry, by one of its names, as the meaning of a mention.

    Attributes:
        entry: The entry.
        features: What its score is computed from.
        match: "broader" if the mention adds a modifier, and else "variant".
        is_explained: Whether every difference between the two is explained.
        is_shortened: Whether the mention is capitalised, and only leaves words of the name out.
        is_misspelling: Whether the two differ only by typos.
    """

    entry: Entry
    features: Features
    match: MatchKind
    is_explained: bool
    is_shortened: bool
    is_misspelling: bool


@dataclass(frozen=True)
class Learned:
    """What training found out. None of it is tied to the lexicon that it was learned from."""

    encoder: NameEncoder
    attested: Attested
    language: Language
    labelled: LabelledLinks


class _EntryWords(NamedTuple):
    names: int
    uses: Counter[str]  # how many of them have each word
    main: Sequence[str]


class NameLibrary:
    """The names of one lexicon, which are indexed when the first unlisted mention needs them.

    Attributes:
        candidates: For the text of a mention, the nearest entries of any type. Results are cached.
    """

    def __init__(self, learned: Learned, rules: Rules, matcher: Matcher) -> None:
        self.learned, self.rules, self.matcher = learned, rules, matcher
        self.candidates = lru_cache(maxsize=_REMEMBERED)(self._candidates)
        self._words_of = lru_cache(maxsize=_REMEMBERED)(_entry_words)

    def __reduce__(self) -> tuple[type["NameLibrary"], tuple[Learned, Rules, Matcher]]:
        return NameLibrary, (self.learned, self.rules, self.matcher)

    def compared_with(self, text: str, entry: Entry) -> list[Candidate]:
        """A candidate for each name of one entry, however far from the mention."""
        phrase = Phrase.parse(name_key(text), self._relations)
        names = dict.fromkeys(map(name_key, entry.names[:_NAMES_AN_ENTRY]))
        return [self._candidate(text, phrase, name, entry) for name in names]

    @cached_property
    def _relations(self) -> WordRelations:
        learned, keys = self.learned, self.matcher.keys
        attested = learned.attested
        if len(keys) <= SHORT_LIST or not attested.swaps:
            attested = attested.updated(count_pairs(self.matcher, learned.labelled, _MOST_COUNTED))
        index = NameIndex(chain(keys, learned.labelled.aliases))
        return WordRelations(index, attested, learned.language, self.rules)

    def _candidates(self, text: str) -> list[Candidate]:
        key = name_key(text)
        if not key or key.count(" ") >= _MOST_WORDS:
            return []
        found: list[Candidate] = []
        relations, numbers = self._relations, set(_NUMBER.findall(key))
        for reading, must_match_whole in relations.readings(key):
            phrase = Phrase.parse(reading, relations)
            query = {
                word: {other: relation.weight for other, relation in relations.of(word).items()}
                for word in phrase.words
            }
            for name in relations.index.nearest(query, self.rules.retrieved):
                if _numbers_agree(numbers, set(_NUMBER.findall(name))):
                    compared = (self._candidate(text, phrase, name, e) for e in self._entries(name))
                    found += (c for c in compared if c.is_misspelling or not must_match_whole)
        return found

    def _entries(self, key: str) -> Iterator[Entry]:
        yield from self.matcher.entries_keyed(key)
        if entry_id := self.learned.labelled.aliases.get(key):
            yield from filter(None, [self.matcher.lexicon.get(entry_id)])

    def _candidate(self, text: str, phrase: Phrase, name: str, entry: Entry) -> Candidate:
        relations, words = self._relations, self._words_of(entry)
        alignment = Alignment.of(phrase, name, words.uses, relations)
        is_explained = alignment.is_explained(phrase, relations)
        is_broader = bool(alignment.modifiers(relations)) or self._narrows(alignment)
        if is_explained and is_broader:
            is_explained = not _is_proper_name(text)
        elif is_explained:
            is_explained = not _has_false_stem(text, name, entry)
        return Candidate(
            entry,
            self._features(phrase, name, entry, alignment),
            "broader" if is_broader else "variant",
            is_explained,
            is_shortened=text.istitle() and alignment.only_omits,
            is_misspelling=is_explained and alignment.is_misspelling,
        )

    def _narrows(self, alignment: Alignment) -> bool:
        """Whether an optional word still says something, as "acute" does and "syndrome" not."""
        shares = map(self._relations.attested.swap, alignment.extra)
        return any(share < self.rules.empty_word for share in shares)

    def _features(self, phrase: Phrase, name: str, entry: Entry, alignment: Alignment) -> Features:
        pairs, extra, missing = alignment
        index, attested = self._relations.index, self._relations.attested
        words, name_words = self._words_of(entry), content_words(name)
        paired = [other for other, _ in pairs.values()]
        mended = [
            pairs[word][0] if word in pairs and pairs[word][1].reason is not Reason.SWAP else word
            for word in phrase.words
        ]
        return Features(
            bias=1,
            cosine=self.learned.encoder.cosine(mended, name_words),
            doubt=sum(1 - relation.weight for _, relation in pairs.values()),
            length=log(len(phrase.words)),
            code=all(map(is_code, phrase.words)),
            has_extra=bool(extra),
            extra=len(extra) - sum(map(attested.swap, extra)),
            extra_rarity=max(map(self._rarity, extra), default=0),
            extra_code=any(map(is_code, extra)),
            extra_listed=any(self._names_another(word, entry) for word in extra),
            has_missing=bool(missing),
            missing=len(missing) - sum(map(attested.swap, missing)),
            missing_share=sum(map(index.idf, missing)) / (sum(map(index.idf, name_words)) or 1),
            missing_usual=sum(map(words.uses.__getitem__, missing)) / words.names,
            missing_code=any(map(is_code, missing)),
            replaced=bool(extra and missing),
            unpaired=not pairs,
            usual=sum(map(words.uses.__getitem__, paired)) / words.names / len(phrase.words),
            distinctive=max((words.uses[word] / index.uses(word) for word in paired), default=0),
            main_name=sum(word in paired for word in words.main) / len(words.main),
        )

    def _rarity(self, word: str) -> float:
        general = self.learned.language.general
        return max(1 - general.log(word) / _PLAIN_WORD, 0) if len(general.hashes) else 0

    def _names_another(self, word: str, entry: Entry) -> bool:
        others = self.matcher.entries_keyed(word)
        return any(other.type == entry.type and other is not entry for other in others)


def count_pairs(matcher: Matcher, labelled: LabelledLinks, most_names: int) -> Attested:
    """The minimal pairs among the first names of a lexicon, and the labelled names."""
    keys = iter(matcher.keys[:most_names])
    names = {entry.id: list(islice(keys, len(entry.names))) for entry in matcher.lexicon}
    for key, entry_id in labelled.aliases.items():
        names.setdefault(entry_id, []).append(key)
    return Attested.from_names(names.values())


def _entry_words(entry: Entry) -> _EntryWords:
    keys = dict.fromkeys(map(name_key, entry.names[:_NAMES_AN_ENTRY]))
    uses = Counter(chain.from_iterable(map(content_words, keys)))
    return _EntryWords(len(keys), uses, content_words(next(iter(keys))))


def _is_proper_name(text: str) -> bool:
    """Whether all of a mention's words have capitals. New York is no kind of York."""
    words = [form for form in word_forms(text) if form.isalpha() and is_content_word(form)]
    return sum(map(str.istitle, words)) > 1 and not any(map(str.islower, words))


def _has_false_stem(text: str, key: str, entry: Entry) -> bool:
    """Whether a mention has the key of an entry's name only by a false stem, as "Julie" has."""
    if name_key(text) != key:
        return False
    return any(name_key(name) == key and is_false_stem(name, text) for name in entry.names)


def _numbers_agree(one: set[str], other: set[str]) -> bool:
    """One may leave numbers out, as "6204" does of "6204-2RS", and none may differ."""
    return one <= other or other <= one
