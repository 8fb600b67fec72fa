"""Vectors for names, summed from those of their words' character n-grams."""

from collections.abc import Sequence
from functools import lru_cache, reduce
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from mentionary.utils.vectors import Floats

_GRAM_SIZES = (3, 4, 5)
_REMEMBERED = 20_000  # words and names: the same ones are near to many mentions
_LONGEST_WORD = 64  # characters; of a longer one, the n-grams of the rest add nothing
_GRAMMAR = frozenset("an and by due for in of on or the to with".split())


def is_content_word(word: str) -> bool:
    """Whether a normalised word is no punctuation or grammar. The marks of "C++" and "C#" count."""
    return (word[:1].isalnum() and word not in _GRAMMAR) or word in ("+", "#")


@lru_cache(maxsize=_REMEMBERED)
def content_words(key: str) -> tuple[str, ...]:
    """The distinct content words of a normalised name, or the whole of one that has none."""
    return tuple(dict.fromkeys(filter(is_content_word, key.split(" ")))) or (key,)


def gram_rows(word: str, rows: int) -> list[int]:
    """Where a word and its n-grams lie in a table of so many rows. Stored models depend on this."""
    marked = f"<{word[:_LONGEST_WORD]}>"
    grams = {marked[at : at + n] for n in _GRAM_SIZES for at in range(len(marked) - n + 1)}
    return sorted(crc32(gram.encode()) % rows for gram in grams | {f"<{word}>"})


class NameEncoder:
    """Embeds names by hashed n-grams, as fastText does words (Bojanowski et al. 2017).

    It has no vocabulary, so a name that is added later is embedded as well as any.

    Args:
        table: A vector for each hash, (rows, size).
    """

    def __init__(self, table: NDArray[np.int8]) -> None:
        self.table = table
        self._word = lru_cache(maxsize=_REMEMBERED)(self._embed_word)
        self._name = lru_cache(maxsize=_REMEMBERED)(self._embed_name)

    def __reduce__(self) -> tuple[type["NameEncoder"], tuple[NDArray[np.int8]]]:
        return NameEncoder, (self.table,)

    def __call__(self, keys: Sequence[str]) -> Floats:
        """The unit vectors of normalised names, (keys, size)."""
        return np.array([self._name(content_words(key)) for key in keys])

    def cosine(self, one: Sequence[str], other: Sequence[str]) -> float:
        """The cosine of two names, each given as its words."""
        return float(self._name(tuple(one)).dot(self._name(tuple(other))))

    def _embed_name(self, words: tuple[str, ...]) -> Floats:
        vector: Floats = reduce(np.add, map(self._word, words))
        length: float = float(vector.dot(vector)) ** 0.5
        return vector / (length or 1)

    def _embed_word(self, word: str) -> Floats:
        rows = gram_rows(word, len(self.table))
        vector: Floats = self.table[rows].sum(axis=0, dtype=np.float32)
        vector /= len(rows) ** 0.5
        return vector
