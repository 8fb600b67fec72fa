"""Vectors for names, summed from those of their words' character n-grams."""

from collections.abc import Sequence, Set
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from mentionary.utils.vectors import Floats, unit_rows

_GRAM_SIZES = (3, 4, 5)
_REMEMBERED = 4096  # keys: the same names are near to many mentions
_LONGEST_WORD = 64  # characters; of a longer one, the n-grams of the rest add nothing


@lru_cache(maxsize=_REMEMBERED)
def key_words(key: str) -> Sequence[str]:
    """The words of a folded name, without its punctuation."""
    return tuple(word for word in key.split(" ") if word[:1].isalnum()) or (key,)


def gram_rows(word: str, rows: int) -> list[int]:
    """Where a word and its n-grams lie in a table. Stored models depend on this."""
    marked = f"<{word[:_LONGEST_WORD]}>"
    grams = {marked[at : at + n] for n in _GRAM_SIZES for at in range(len(marked) - n + 1)}
    return sorted(crc32(gram.encode()) % rows for gram in grams | {f"<{word}>"})


@lru_cache(maxsize=_REMEMBERED)
def trigrams(key: str) -> Set[str]:
    marked = f" {' '.join(key_words(key))} "
    return {marked[at : at + 3] for at in range(len(marked) - 2)}


class WordVectors(NamedTuple):
    """The words of some names, end to end. A word's length is its weight in its name."""

    vectors: Floats  # (words, size)
    starts: list[int]  # of each name

    def names(self) -> Floats:
        """Unit vectors, (names, size)."""
        return unit_rows(np.add.reduceat(self.vectors, self.starts))


class NameEncoder:
    """It has no vocabulary, so a name that is added later is embedded as well as any."""

    def __init__(self, table: NDArray[np.int8]) -> None:
        self.table = table  # (rows, size)
        self._word = lru_cache(maxsize=100_000)(self._embed)

    def __reduce__(self) -> tuple[type["NameEncoder"], tuple[NDArray[np.int8]]]:
        return NameEncoder, (self.table,)

    def __call__(self, keys: Sequence[str]) -> Floats:
        """Unit vectors, (keys, size)."""
        return self.words(keys).names() if keys else np.zeros((0, self.table.shape[1]), np.float32)

    def words(self, keys: Sequence[str]) -> WordVectors:
        names = list(map(key_words, keys))
        vectors = np.array([self._word(word) for name in names for word in name])
        return WordVectors(vectors, list(accumulate(map(len, names[:-1]), initial=0)))

    def _embed(self, word: str) -> Floats:
        rows = gram_rows(word, len(self.table))
        vector: Floats = self.table[rows].sum(axis=0, dtype=np.float32)
        vector /= len(rows) ** 0.5
        return vector
