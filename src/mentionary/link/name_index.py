"""An inverted index from words to the names that have them."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from itertools import chain
from math import log1p

import numpy as np
from numpy.typing import NDArray

from mentionary.link.name_encoder import is_content_word
from mentionary.text.numbering import NumberedWords, bounds_of

# A score adds how much of the name a query covers, by this weight, to how much of the query the
# name covers. A mention may say more than its entry's name, and seldom says less.
_NAME_WEIGHT = 0.6
_LAST_CHARACTER = "\U0010ffff"


class NameIndex:
    """Retrieves the names that share the most with a query, by inverse document frequency (IDF).

    It is built in time and memory that are linear in the number of words, so it is never stored.

    Args:
        keys: Normalised names.
    """

    def __init__(self, keys: Iterable[str]) -> None:
        self._keys = [key for key in dict.fromkeys(keys) if key]
        words = NumberedWords.of(chain.from_iterable(key.split(" ") for key in self._keys))
        self._numbers = {word: number for number, word in enumerate(words.vocabulary)}
        self._sorted_words = sorted(words.vocabulary)

        # The postings hold the rows of the names that have the first word, then the second's, ...
        key_lengths = [key.count(" ") + 1 for key in self._keys]
        rows = np.arange(len(self._keys), dtype=np.int32).repeat(key_lengths)
        uses = np.bincount(words.numbers, minlength=len(words.vocabulary))
        self._postings = rows[np.argsort(words.numbers, kind="stable")]
        self._posting_bounds: list[int] = bounds_of(uses).tolist()
        self._uses: dict[str, int] = dict(zip(words.vocabulary, uses.tolist(), strict=True))

        word_idfs = np.log1p(len(self._keys) / uses)[words.numbers] * words.flags(is_content_word)
        self._name_idfs = np.bincount(rows, word_idfs, len(self._keys)).clip(min=log1p(1))

    def __contains__(self, word: str) -> bool:
        return word in self._numbers

    def __len__(self) -> int:
        return len(self._numbers)

    def uses(self, word: str) -> int:
        """How often a `word` stands in a name. A word that is in no name counts as in one."""
        return self._uses.get(word, 1)

    def idf(self, word: str) -> float:
        """How much a `word` tells about which name is meant."""
        return log1p(len(self._keys) / self.uses(word))

    def starting_with(self, prefix: str) -> list[str]:
        """The indexed words that have a `prefix`, sorted."""
        start = bisect_left(self._sorted_words, prefix)
        stop = bisect_left(self._sorted_words, prefix + _LAST_CHARACTER, start)
        return self._sorted_words[start:stop]

    def nearest(self, query: Mapping[str, Mapping[str, float]], count: int) -> list[str]:
        """The keys that cover most of a query, and that it covers most of, the best first.

        Args:
            query: Each of its words, with the indexed words that may stand for it and how well.
            count: How many keys to give. Unrelated ones make up the number.
        """
        scores = self._scores(query)
        hits = np.flatnonzero(scores > 0)
        if len(hits) > count:
            least = np.partition(scores[hits], -count)[-count]
            hits = hits[scores[hits] >= least]
        best_first = hits[np.argsort(-scores[hits], kind="stable")]

        padding = range(min(count, len(self._keys)))
        rows = list(dict.fromkeys(chain(best_first[:count].tolist(), padding)))
        return [self._keys[row] for row in rows[:count]]

    def _scores(self, query: Mapping[str, Mapping[str, float]]) -> NDArray[np.float32]:
        """(keys,). Each word of the query adds what its best stand-in in a name is worth."""
        query_idf = sum(map(self.idf, query)) or 1
        scores = np.zeros(len(self._keys), np.float32)
        for word, stand_ins in query.items():
            query_coverage = (1 - _NAME_WEIGHT) * self.idf(word) / query_idf
            gains = np.zeros(len(self._keys), np.float32)
            for stand_in in sorted(stand_ins, key=stand_ins.__getitem__):  # the best goes last
                rows = self._rows_with(stand_in)
                name_coverage = _NAME_WEIGHT * self.idf(stand_in) / self._name_idfs.take(rows)
                gains.put(rows, stand_ins[stand_in] * (name_coverage + query_coverage))
            scores += gains
        return scores

    def _rows_with(self, word: str) -> NDArray[np.int32]:
        number = self._numbers[word]
        return self._postings[self._posting_bounds[number] : self._posting_bounds[number + 1]]
