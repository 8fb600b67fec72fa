"""Which words of a lexicon a word of a mention may stand for, and why."""

from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from mentionary.link.frequencies import Language
from mentionary.link.name_index import NameIndex
from mentionary.link.settings import Rules
from mentionary.link.synonyms import Attested
from mentionary.text.typos import (
    LONGEST_ENDING,
    SHORTEST_STEM,
    differing_endings,
    is_inflection,
    is_one_edit,
)

_CACHED_WORDS = 20_000
_LOOK_ALIKES = 4  # are retrieved for each word that the lexicon lacks
_LEAST_LIKENESS = 60  # of a look-alike, as a percentage
_MOST_WORDS_TO_SEARCH = 2_000  # among more, a look-alike must have the same first letter
_LONGEST_FIRST_HALF = 63  # letters of a word that is cut in two


class Reason(Enum):
    """Why one word may stand for another. `LOOKS_ALIKE` proposes a name, and explains nothing."""

    SAME = auto()
    TYPO = auto()
    ENDING = auto()
    SWAP = auto()
    LOOKS_ALIKE = auto()


class Relation(NamedTuple):
    """A reason, and a weight from 0 to 1 for how well it holds."""

    reason: Reason
    weight: float


class Reading(NamedTuple):
    """A key with its spaces set as the lexicon has them.

    Attributes:
        key: Normalised words.
        must_match_whole: A word was cut in two. That is only a missing space if a name has both
            halves: "hypertension" is no kind of tension.
    """

    key: str
    must_match_whole: bool = False


class WordRelations:
    """Relates any normalised word to the words of an index. The results for a word are cached.

    Args:
        index: The words of the lexicon.
        attested: What its synonyms show.
        language: How common each word is.
        rules: The thresholds and weights.

    Attributes:
        related: Gives the indexed words that a word is related to, each with its relation.
        partners: Gives the related words that a word may pair up with, so none by looks alone.
        has_partner: False for a word that has no `partners`. It skips the slow search by looks.
    """

    def __init__(
        self, index: NameIndex, attested: Attested, language: Language, rules: Rules
    ) -> None:
        self.index = index
        self.attested = attested
        self.language = language
        self.rules = rules
        self.related = lru_cache(maxsize=_CACHED_WORDS)(self._related)
        self.partners = lru_cache(maxsize=_CACHED_WORDS)(self._partners)
        self.has_partner = lru_cache(maxsize=_CACHED_WORDS)(self._has_partner)

    def is_optional(self, word: str) -> bool:
        """Whether the lexicon's synonyms show that a `word` may be left out, as "acute" may."""
        return self.attested.optionality(word) >= self.rules.optional_word

    def is_empty(self, word: str) -> bool:
        """Whether an optional `word` says next to nothing, as "syndrome" does."""
        return self.is_optional(word) and self.attested.optionality(word) >= self.rules.empty_word

    def readings(self, key: str) -> Iterator[Reading]:
        """A `key` itself, and each form of it with a space more or less that has indexed words."""
        yield Reading(key)
        words = key.split(" ")
        for place, word in enumerate(words):
            before, after = words[:place], words[place + 1 :]
            if after and word + after[0] in self.index:
                yield Reading(" ".join([*before, word + after[0], *after[1:]]))
            if word not in self.index:
                for halves, is_compound in self._cuts(word):
                    cut_key = " ".join([*before, halves, *after])
                    yield Reading(cut_key, must_match_whole=not is_compound)

    def _cuts(self, word: str) -> Iterator[tuple[str, bool]]:
        """Each way to cut a word so that its second half is indexed, and whether as a compound."""
        for cut in range(1, min(len(word), _LONGEST_FIRST_HALF + 1)):
            second = word[cut:]
            if second not in self.index:
                continue
            first = word[:cut]
            are_both_words = len(first) > 2 and len(second) > 2
            is_at_a_digit = first[-1].isdigit() != second[0].isdigit()
            if are_both_words and self._is_compound(first, second):
                yield f"{first} {second}", True
            elif (are_both_words or is_at_a_digit) and first in self.index:
                yield f"{first} {second}", False

    def _is_compound(self, first: str, second: str) -> bool:
        """As "Hydraulik|pumpe" is, in a language that writes a modifier and its noun as one."""
        return (
            self.language.joins_compounds
            and len(second) >= SHORTEST_STEM
            and self.language.general.log(first) >= self.rules.common_word
        )

    def _related(self, word: str) -> dict[str, Relation]:
        found = [*self._misspelled(word), *self._inflected(word), *self._swapped(word)]
        if word in self.index:
            found.append((word, Relation(Reason.SAME, 1)))
        found.sort(key=lambda pair: pair[1].weight)  # so that the best relation to a word is kept
        return dict(found)

    def _partners(self, word: str) -> dict[str, Relation]:
        partners = {}
        for other, relation in self.related(word).items():
            if relation.reason is not Reason.LOOKS_ALIKE:
                partners[other] = relation
        return partners

    def _has_partner(self, word: str) -> bool:
        if word in self.index or any(self._swapped(word)):
            return True
        if any(relation.reason is Reason.ENDING for _, relation in self._inflected(word)):
            return True
        same_initial = self.index.starting_with(word[0])
        return bool(process.extractOne(word, same_initial, scorer=OSA.distance, score_cutoff=1))

    def _misspelled(self, word: str) -> Iterator[tuple[str, Relation]]:
        """The indexed words that are spelled most like a word that is not indexed."""
        if word in self.index:
            return
        prefix = word[0] if len(self.index) > _MOST_WORDS_TO_SEARCH else ""
        look_alikes = process.extract(
            word,
            self.index.starting_with(prefix),
            scorer=fuzz.ratio,
            limit=_LOOK_ALIKES,
            score_cutoff=_LEAST_LIKENESS,
        )
        for other, likeness, _ in look_alikes:
            if is_one_edit(word, other) and not self._is_another_word(word, other):
                yield other, Relation(Reason.TYPO, self.rules.typo)
            else:
                yield other, Relation(Reason.LOOKS_ALIKE, self.rules.least_weight * likeness / 100)

    def _is_another_word(self, word: str, listed: str) -> bool:
        """Whether a word is used too often to be a typo of a listed one that is an edit away."""
        general, corpus = self.language.general, self.language.corpus
        rules = self.rules
        is_substitution = len(word) == len(listed) and sorted(word) != sorted(listed)
        rarer = rules.substitution_rarer if is_substitution else rules.typo_rarer
        return (
            general.log(word) >= rules.common_word
            or general.log(word) > max(general.log(listed) - rarer, 0)
            or corpus.log(word) > max(corpus.log(listed) - rules.typo_rarer_in_corpus, 0)
            or self.attested.ending(differing_endings(word, listed)) == 0
        )

    def _inflected(self, word: str) -> Iterator[tuple[str, Relation]]:
        """The indexed words that have the stem of a word, and another ending."""
        if len(word) < SHORTEST_STEM:
            return
        shortest_stem = word[: max(SHORTEST_STEM, len(word) - LONGEST_ENDING)]
        for other in self.index.starting_with(shortest_stem):
            endings = differing_endings(word, other)
            if not endings:
                continue
            weight = self.rules.inflection if is_inflection(word, other) else 0
            stem_length = min(len(word), len(other)) - min(map(len, endings))
            if stem_length > SHORTEST_STEM:
                weight = max(weight, self.attested.ending(endings) or 0)
            if weight > self.rules.least_weight:
                yield other, Relation(Reason.ENDING, weight)
            else:
                yield other, Relation(Reason.LOOKS_ALIKE, self.rules.least_weight)

    def _swapped(self, word: str) -> Iterator[tuple[str, Relation]]:
        """The indexed words that the lexicon's synonyms put in the place of a word."""
        for other, share in self.attested.swaps.get(word, {}).items():
            if share > self.rules.least_weight and other in self.index:
                yield other, Relation(Reason.SWAP, share)
