"""How common a word is, which tells a typo from another word that is spelled nearly alike."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

_HEAD_FIRST = frozenset("ar ca es fr gl he id it ms pt ro vi".split())
_COMPOUNDING = frozenset("af da de et fi hu is nb nl nn no sv".split())
_ARRAYS = ("general_hashes", "general_tenths", "corpus_hashes", "corpus_tenths")


class Frequencies(NamedTuple):
    """A frequency for each of many words, in five bytes a word and with no time to load.

    Attributes:
        hashes: The CRC-32 of each normalised word, sorted.
        tenths: Ten times the base-10 logarithm of its frequency.
    """

    hashes: NDArray[np.uint32]
    tenths: NDArray[np.uint8]

    @classmethod
    def of(cls, frequencies: Mapping[str, float]) -> Self:
        """The table of some frequencies, none of which is under 1."""
        hashes = np.array([crc32(word.encode()) for word in frequencies], np.uint32)
        tenths = np.rint(10 * np.log10(list(frequencies.values()))).astype(np.uint8)
        order = np.argsort(hashes, kind="stable")
        return cls(hashes[order], tenths[order])

    def log(self, word: str) -> float:
        """The base-10 logarithm of a word's frequency, and 0 for a word that is not held."""
        wanted, hashes = crc32(word.encode()), self.hashes.data  # NumPy is slow for one value
        at = bisect_left(hashes, wanted)
        return self.tenths.data[at] / 10 if at < len(hashes) and hashes[at] == wanted else 0

    def reaches(self, word: str, least: float) -> bool:
        """Whether a word's `log` is at least this. An empty table rules no word out."""
        return not len(self.hashes) or self.log(word) >= least


class Language(NamedTuple):
    """What the linker knows about the language of the training text.

    Attributes:
        codes: Of its languages, the commonest first.
        general: The frequency of words in those, per billion.
        corpus: In how many documents of the training text a word stands, if in several.
    """

    codes: tuple[str, ...]
    general: Frequencies
    corpus: Frequencies

    @property
    def has_head_first(self) -> bool:
        """Whether a noun comes before its modifiers, as in "pompe hydraulique"."""
        return not _HEAD_FIRST.isdisjoint(self.codes[:1])

    @property
    def joins_compounds(self) -> bool:
        """Whether a noun and its modifier are one word, as in "Hydraulikpumpe"."""
        return not _COMPOUNDING.isdisjoint(self.codes)

    def arrays(self) -> dict[str, NDArray[Any]]:
        """The frequencies by name, for storing."""
        return dict(zip(_ARRAYS, (*self.general, *self.corpus), strict=True))

    @classmethod
    def from_arrays(cls, codes: Iterable[str], arrays: Mapping[str, NDArray[Any]]) -> Self:
        """The inverse of `arrays`. Where there are none, no word's frequency is known."""
        found = [arrays.get(name, np.zeros(0)) for name in _ARRAYS]
        return cls(tuple(codes), Frequencies(*found[:2]), Frequencies(*found[2:]))
