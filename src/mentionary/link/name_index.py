"""An inverted index from words to the names that have them."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import count
from math import log1p

import numpy as np

from mentionary.link.name_encoder import is_content_word

_NAME_SHARE = 0.6  # of a score. A mention may say more than its entry's name, and seldom says less.
_KEYS_AT_ONCE = 50_000


class NameIndex:
    """Retrieves the names that share the most with a query, by inverse document frequency (IDF).

    It is built in time and memory that are linear in the number of words, so it is never stored.

    Args:
        keys: Normalised names.
    """

    def __init__(self, keys: Iterable[str]) -> None:
        self._keys = [key for key in dict.fromkeys(keys) if key]
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        chunks = [np.zeros(0, np.int32)]
        for start in range(0, len(self._keys), _KEYS_AT_ONCE):
            words = " ".join(self._keys[start : start + _KEYS_AT_ONCE]).split(" ")
            chunks.append(np.fromiter(map(numbers.__getitem__, words), np.int32))
        columns = np.concatenate(chunks)
        lengths = [key.count(" ") + 1 for key in self._keys]
        rows = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
        uses = np.bincount(columns, minlength=len(numbers))
        self._numbers = dict(numbers)
        self._vocabulary = sorted(numbers)
        self._postings = rows[np.argsort(columns, kind="stable")]
        self._starts = np.concatenate([[0], np.cumsum(uses)])
        idf = np.log1p(len(lengths) / uses) * list(map(is_content_word, numbers))
        self._weights = np.bincount(rows, idf[columns], len(lengths)).clip(min=log1p(1))
        self._uses: dict[str, int] = dict(zip(numbers, uses.tolist(), strict=True))

    def __contains__(self, word: str) -> bool:
        return word in self._numbers

    def __len__(self) -> int:
        return len(self._numbers)

    def uses(self, word: str) -> int:
        """How often a word stands in a name. One that is in none counts as in one."""
        return self._uses.get(word, 1)

    def idf(self, word: str) -> float:
        """How much a word tells about which name is meant."""
        return log1p(len(self._keys) / self.uses(word))

    def starting_with(self, prefix: str) -> list[str]:
        """The words that have this prefix, sorted."""
        start = bisect_left(self._vocabulary, prefix)
        return self._vocabulary[start : bisect_left(self._vocabulary, f"{prefix}\U0010ffff", start)]

    def nearest(self, query: Mapping[str, Mapping[str, float]], count: int) -> list[str]:
        """The keys that cover most of a query, and that it covers most of, the best first.

        Args:
            query: Each of its words, with the indexed words that may stand for it and how well.
            count: How many keys to give. Unrelated ones make up the number.
        """
        total = sum(map(self.idf, query)) or 1
        scores = np.zeros(len(self._keys), np.float32)
        for word, related in query.items():
            gains, of_query = np.zeros_like(scores), (1 - _NAME_SHARE) * self.idf(word) / total
            for other in sorted(related, key=related.__getitem__):  # the best is written last
                number = self._numbers[other]
                rows = self._postings[self._starts[number] : self._starts[number + 1]]
                of_name = _NAME_SHARE * self.idf(other) / self._weights[rows]
                gains[rows] = related[other] * (of_name + of_query)
            scores += gains
        hits = np.flatnonzero(scores > 0)
        if len(hits) > count:
            hits = hits[scores[hits] >= np.partition(scores[hits], -count)[-count]]
        best = hits[np.argsort(-scores[hits], kind="stable")].tolist()
        padded = dict.fromkeys([*best[:count], *range(min(count, len(scores)))])
        return [self._keys[row] for row in padded][:count]
