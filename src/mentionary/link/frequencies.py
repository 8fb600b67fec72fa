"""How common a word is, which tells a typo from another word that is spelled nearly alike."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

_HEAD_FIRST_LANGUAGES = frozenset("ar ca es fr gl he id it ms pt ro vi".split())
_COMPOUNDING_LANGUAGES = frozenset("af da de et fi hu is nb nl nn no sv".split())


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
        """The table of the `frequencies` of some normalised words. None may be under 1."""
        hashes = np.array([crc32(word.encode()) for word in frequencies], np.uint32)
        tenths = np.rint(10 * np.log10(list(frequencies.values()))).astype(np.uint8)
        order = np.argsort(hashes, kind="stable")
        return cls(hashes[order], tenths[order])

    @property
    def is_empty(self) -> bool:
        """Whether no frequency is known."""
        return len(self.hashes) == 0

    def log(self, word: str) -> float:
        """The base-10 logarithm of the frequency of a `word`, and 0 for a word that is not held."""
        word_hash = crc32(word.encode())
        hashes = self.hashes.data  # a plain buffer, since NumPy is slow for one value
        place = bisect_left(hashes, word_hash)
        if place == len(hashes) or hashes[place] != word_hash:
            return 0
        return self.tenths.data[place] / 10

    def reaches(self, word: str, least: float) -> bool:
        """Whether the `log` of a `word` is `least` or more. An empty table rules no word out."""
        return self.is_empty or self.log(word) >= least


class Language(NamedTuple):
    """What the linker knows about the language of the training text.

    Attributes:
        codes: The codes of the text's languages, the commonest first.
        general: The frequency of words in those languages, per billion.
        corpus: In how many documents of the training text a word stands, if in several.
    """

    codes: tuple[str, ...]
    general: Frequencies
    corpus: Frequencies

    @property
    def has_head_first(self) -> bool:
        """Whether a noun comes before its modifiers, as in "pompe hydraulique"."""
        return not _HEAD_FIRST_LANGUAGES.isdisjoint(self.codes[:1])

    @property
    def joins_compounds(self) -> bool:
        """Whether a noun and its modifier are one word, as in "Hydraulikpumpe"."""
        return not _COMPOUNDING_LANGUAGES.isdisjoint(self.codes)

    def arrays(self) -> dict[str, NDArray[Any]]:
        """The frequencies by name, for storing."""
        return {
            "general_hashes": self.general.hashes,
            "general_tenths": self.general.tenths,
            "corpus_hashes": self.corpus.hashes,
            "corpus_tenths": self.corpus.tenths,
        }

    @classmethod
    def from_arrays(cls, codes: Iterable[str], arrays: Mapping[str, NDArray[Any]]) -> Self:
        """Rebuild a language from its `codes`, and from the `arrays` that were stored."""
        general = Frequencies(arrays["general_hashes"], arrays["general_tenths"])
        corpus = Frequencies(arrays["corpus_hashes"], arrays["corpus_tenths"])
        return cls(tuple(codes), general, corpus)
