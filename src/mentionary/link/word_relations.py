"""Which words of a lexicon a word of a mention may stand for, and why."""

from collections.abc import Iterable, Iterator
from enum import Enum, auto
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from mentionary.link.frequencies import Language
from mentionary.link.name_index import NameIndex
from mentionary.link.settings import Rules
from mentionary.link.synonyms import Attested
from mentionary.text.typos import SHORTEST, differing_endings, is_inflection, is_one_edit

_REMEMBERED = 20_000  # words
_LOOK_ALIKES = 4  # for each word that the lexicon lacks
_SEARCHED_WHOLE = 2_000  # words; among more, a look-alike must have the same first letter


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
    """Relates any normalised word to the words of an index.

    Attributes:
        of: For a word, the indexed words that it is related to. Results are cached.
    """

    def __init__(
        self, index: NameIndex, attested: Attested, language: Language, rules: Rules
    ) -> None:
        self.index, self.attested, self.language, self.rules = index, attested, language, rules
        self.of = lru_cache(maxsize=_REMEMBERED)(self._relate)

    def has_partner(self, word: str) -> bool:
        """False if no indexed word can pair up with this one. It skips the search by looks."""
        if word in self.index:
            return True
        related = (relation for _, relation in chain(self._inflected(word), self._swapped(word)))
        if any(relation.reason is not Reason.LOOKS_ALIKE for relation in related):
            return True
        choices = self.index.starting_with(word[0])
        return bool(process.extractOne(word, choices, scorer=OSA.distance, score_cutoff=1))

    def partners(self, words: Iterable[str]) -> set[str]:
        """The indexed words that may pair up with any of these: related, and not by looks alone."""
        related = (pair for word in words for pair in self.of(word).items())
        return {other for other, (reason, _) in related if reason is not Reason.LOOKS_ALIKE}

    def readings(self, key: str) -> Iterator[Reading]:
        """The key itself, and each form with a space more or less that gives indexed words."""
        yield Reading(key)
        words = key.split(" ")
        for at, word in enumerate(words):
            before, after = words[:at], words[at + 1 :]
            if after and word + after[0] in self.index:
                yield Reading(" ".join([*before, word + after[0], *after[1:]]))
            if word not in self.index:
                for halves, is_compound in self._cuts(word):
                    yield Reading(" ".join([*before, halves, *after]), not is_compound)

    def _cuts(self, word: str) -> Iterator[tuple[str, bool]]:
        for cut in range(1, min(len(word), 64)):
            first, second = word[:cut], word[cut:]
            if second not in self.index:
                continue
            shorter = min(len(first), len(second))
            is_clean_cut = shorter > 2 or first[-1].isdigit() != second[0].isdigit()
            if shorter > 2 and self._is_compound(first, second):
                yield f"{first} {second}", True
            elif is_clean_cut and first in self.index:
                yield f"{first} {second}", False

    def _is_compound(self, first: str, second: str) -> bool:
        """As "Hydraulik|pumpe" is, in a language that writes a modifier and its noun as one."""
        return (
            self.language.joins_compounds
            and len(second) >= SHORTEST
            and self.language.general.log(first) >= self.rules.common_word
        )

    def _relate(self, word: str) -> dict[str, Relation]:
        found = [*self._misspelled(word), *self._inflected(word), *self._swapped(word)]
        if word in self.index:
            found.append((word, Relation(Reason.SAME, 1)))
        return dict(sorted(found, key=lambda pair: pair[1].weight))  # the best of a word wins

    def _misspelled(self, word: str) -> Iterator[tuple[str, Relation]]:
        if word in self.index:
            return
        choices = self.index.starting_with(word[0] if len(self.index) > _SEARCHED_WHOLE else "")
        for other, ratio, _ in process.extract(
            word, choices, scorer=fuzz.ratio, limit=_LOOK_ALIKES, score_cutoff=60
        ):
            if is_one_edit(word, other) and not self._is_another_word(word, other):
                yield other, Relation(Reason.TYPO, self.rules.typo)
            else:
                yield other, Relation(Reason.LOOKS_ALIKE, self.rules.least_weight * ratio / 100)

    def _is_another_word(self, word: str, listed: str) -> bool:
        """Whether a word is used too often to be a typo of one that is an edit away."""
        general, corpus, rules = self.language.general, self.language.corpus, self.rules
        is_substitution = len(word) == len(listed) and sorted(word) != sorted(listed)
        rarer = rules.substitution_rarer if is_substitution else rules.typo_rarer
        in_corpus = corpus.log(word)
        return (
            general.log(word) >= rules.common_word
            or general.log(word) > max(general.log(listed) - rarer, 0)
            or in_corpus > max(corpus.log(listed) - rules.typo_rarer_in_corpus, 0)
            or self.attested.ending(differing_endings(word, listed)) == 0
        )

    def _inflected(self, word: str) -> Iterator[tuple[str, Relation]]:
        if len(word) < SHORTEST:
            return
        for other in self.index.starting_with(word[: max(SHORTEST, len(word) - 5)]):
            if endings := differing_endings(word, other):
                has_long_stem = min(len(word), len(other)) - min(map(len, endings)) > SHORTEST
                attested = (self.attested.ending(endings) or 0) * has_long_stem
                weight = max(attested, self.rules.inflection * is_inflection(word, other))
                reason = Reason.ENDING if weight > self.rules.least_weight else Reason.LOOKS_ALIKE
                yield other, Relation(reason, max(weight, self.rules.least_weight))

    def _swapped(self, word: str) -> Iterator[tuple[str, Relation]]:
        for other, share in self.attested.swaps.get(word, {}).items():
            if share > self.rules.least_weight and other in self.index:
                yield other, Relation(Reason.SWAP, share)
