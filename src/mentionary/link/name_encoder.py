"""Vectors for names, summed from those of their words' character n-grams."""

from collections.abc import Sequence
from functools import lru_cache, reduce
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from mentionary.utils.vectors import Floats

_GRAM_SIZES = (3, 4, 5)
_CACHED = 20_000  # words, and names: the same ones are near to many mentions
_LONGEST_WORD = 64  # characters; of a longer one, the n-grams of the rest add nothing
_GRAMMAR_WORDS = frozenset("an and by due for in of on or the to with".split())


def is_content_word(word: str) -> bool:
    """Whether a normalised `word` is no punctuation or grammar. The signs of "C++" count."""
    return (word[:1].isalnum() and word not in _GRAMMAR_WORDS) or word in ("+", "#")


@lru_cache(maxsize=_CACHED)
def content_words(key: str) -> tuple[str, ...]:
    """The distinct content words of a name's `key`, or the whole key if it has none."""
    words = filter(is_content_word, key.split(" "))
    return tuple(dict.fromkeys(words)) or (key,)


def gram_rows(word: str, rows: int) -> list[int]:
    """Where a `word` and its n-grams lie in a table of so many `rows`. Stored models rely on it."""
    marked = f"<{word[:_LONGEST_WORD]}>"
    grams = {f"<{word}>"}
    for size in _GRAM_SIZES:
        for start in range(len(marked) - size + 1):
            grams.add(marked[start : start + size])
    return sorted([crc32(gram.encode()) % rows for gram in grams])


class NameEncoder:
    """Embeds names by hashed n-grams, as fastText does words (Bojanowski et al. 2017).

    It has no vocabulary, so a name that is added later is embedded as well as any.

    Args:
        table: A vector for each hash, (rows, embedding dimension).
    """

    def __init__(self, table: NDArray[np.int8]) -> None:
        self.table = table
        self._word_vector = lru_cache(maxsize=_CACHED)(self._embed_word)
        self._name_vector = lru_cache(maxsize=_CACHED)(self._embed_name)

    def __reduce__(self) -> tuple[type["NameEncoder"], tuple[NDArray[np.int8]]]:
        return NameEncoder, (self.table,)

    def __call__(self, keys: Sequence[str]) -> Floats:
        """The unit vectors of the `keys` of some names, (keys, embedding dimension)."""
        return np.array([self._name_vector(content_words(key)) for key in keys])

    def cosine(self, one: Sequence[str], other: Sequence[str]) -> float:
        """The cosine of two names, each given as its words."""
        return float(self._name_vector(tuple(one)).dot(self._name_vector(tuple(other))))

    def _embed_name(self, words: tuple[str, ...]) -> Floats:
        vector: Floats = reduce(np.add, map(self._word_vector, words))
        length: float = float(vector.dot(vector)) ** 0.5
        return vector / (length or 1)

    def _embed_word(self, word: str) -> Floats:
        rows = gram_rows(word, len(self.table))
        vector: Floats = self.table.take(rows, axis=0).astype(np.float32).sum(axis=0)
        vector /= len(rows) ** 0.5
        return vector
