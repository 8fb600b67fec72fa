"""What a lexicon teaches about words: which differences leave a name's meaning as it is.

Two names that differ by one word are a minimal pair. Within an entry, it attests that the words
mean the same ("renal failure", "kidney failure"). Across entries it is a hard negative ("hepatitis
B", "hepatitis C"). A word that one name lacks is counted likewise, as are two endings of one stem.

A name with one word taken out is a frame, and a word that completes it is a filler. The filler ""
stands for the frame as a name by itself.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations
from math import log
from typing import NamedTuple, Self

from mentionary.link.name_encoder import content_words
from mentionary.text.typos import SHORTEST_STEM, differing_endings

_SortedPair = tuple[str, str]
_Fillers = dict[str, set[int]]  # of one frame: for each filler, the entries that have that name
_NEIGHBOURS = 4  # in sorted order, among which a word's other endings are sought
_MOST_WORDS = 12  # of a name; a longer one is a description or a formula
_MOST_SYNONYMS = 30  # in one frame of one entry; more are examples, and no synonyms
# A share is smoothed by counting some pairs against it that the lexicon does not have.
_ENDING_SMOOTHING = 2
_SWAP_SMOOTHING_DIVISOR = 3  # of the logarithm of the chances that two words had to meet


class Attested(NamedTuple):
    """For each kind of difference, the share of its minimal pairs that are synonyms.

    Attributes:
        swaps: By one word and then the other. The word "" stands for leaving a word out.
        endings: By the two endings, sorted and joined by a space.
    """

    swaps: dict[str, dict[str, float]]
    endings: dict[str, float]

    @classmethod
    def from_names(cls, entries: Iterable[Iterable[str]]) -> Self:
        """Count the minimal pairs of a lexicon.

        Args:
            entries: For each entry, the keys of its names.
        """
        frames = _frames_with_pairs(entries)
        return cls(_swap_shares(frames), _ending_shares(frames))

    def ending(self, endings: _SortedPair | None) -> float | None:
        """The share for two sorted `endings`, or None where the lexicon says too little."""
        return self.endings.get(" ".join(endings or ()))

    def swap(self, one: str, other: str) -> float:
        """The share for two words. It is 0 where nothing attests it."""
        swaps = self.swaps.get(one)
        return swaps.get(other, 0.0) if swaps else 0.0

    def optionality(self, word: str) -> float:
        """The share for leaving a `word` out."""
        return self.swap(word, "")

    def updated(self, newer: Self) -> Self:
        """These shares, with the `newer` ones in their place where there are any."""
        swaps = self.swaps.copy()
        for word, shares in newer.swaps.items():
            swaps[word] = self.swaps.get(word, {}) | shares
        return type(self)(swaps, self.endings | newer.endings)


def _frames_with_pairs(entries: Iterable[Iterable[str]]) -> list[_Fillers]:
    """The fillers of each frame that has more than one. Word order does not count."""
    frames: defaultdict[str, _Fillers] = defaultdict(dict)
    for entry, keys in enumerate(entries):
        names = dict.fromkeys(tuple(sorted(content_words(key))) for key in keys)
        for words in names:
            if len(words) > _MOST_WORDS:
                continue
            for place, filler in enumerate([*words, ""]):
                frame = " ".join(words[:place] + words[place + 1 :])
                frames[frame].setdefault(filler, set()).add(entry)
    return [fillers for fillers in frames.values() if len(fillers) > 1]


def _swap_shares(frames: list[_Fillers]) -> dict[str, dict[str, float]]:
    attesting_entries: defaultdict[_SortedPair, set[int]] = defaultdict(set)
    frames_of: defaultdict[str, set[int]] = defaultdict(set)  # the frames that a word fills
    for frame, fillers in enumerate(frames):
        for entry, pair in _synonymous_pairs(fillers):
            attesting_entries[pair].add(entry)
        for word in fillers:
            frames_of[word].add(frame)

    shares: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for (one, other), attesting in attesting_entries.items():
        is_omission = one == ""
        if is_omission and len(attesting) < 2:
            continue  # "filter" for "oil filter" does not make "engine oil" an engine
        contrasts = 0
        for frame in frames_of[one] & frames_of[other]:
            contrasts += frames[frame][one].isdisjoint(frames[frame][other])

        # The more frames a word fills, the likelier it is to meet another in one by chance.
        chances = len(frames_of[other]) * (1 if is_omission else len(frames_of[one]))
        smoothing = log(1 + chances) / _SWAP_SMOOTHING_DIVISOR
        share = _share(len(attesting), contrasts, smoothing)
        shares[one][other] = share
        shares[other][one] = share
    shares.pop("", None)
    return dict(shares)


def _ending_shares(frames: list[_Fillers]) -> dict[str, float]:
    # For two endings, the pairs of words that have them within an entry, and across entries.
    synonymous: defaultdict[_SortedPair, set[_SortedPair]] = defaultdict(set)
    contrasting: defaultdict[_SortedPair, set[_SortedPair]] = defaultdict(set)
    for fillers in frames:
        for endings, (one, other) in _pairs_of_one_stem(sorted(fillers)):
            if fillers[one].isdisjoint(fillers[other]):
                contrasting[endings].add((one, other))
            else:
                synonymous[endings].add((one, other))

    shares = {}
    for endings in sorted(synonymous.keys() | contrasting.keys()):
        synonyms = len(synonymous[endings])
        contrasts = len(contrasting[endings])
        if synonyms > 1 or (contrasts > 1 and not synonyms):
            shares[" ".join(endings)] = _share(synonyms, contrasts, _ENDING_SMOOTHING)
    return shares


def _synonymous_pairs(fillers: _Fillers) -> Iterator[tuple[int, _SortedPair]]:
    """Each two fillers of a frame that make names of one entry, with that entry."""
    by_entry = defaultdict(list)
    for word in sorted(fillers):
        for entry in fillers[word]:
            by_entry[entry].append(word)
    for entry, words in by_entry.items():
        if len(words) <= _MOST_SYNONYMS:
            for pair in combinations(words, 2):
                yield entry, pair


def _pairs_of_one_stem(sorted_words: list[str]) -> Iterator[tuple[_SortedPair, _SortedPair]]:
    """The two endings and the two words of each pair that has one stem."""
    for place, one in enumerate(sorted_words):
        for other in sorted_words[place + 1 : place + 1 + _NEIGHBOURS]:
            if one[:SHORTEST_STEM] != other[:SHORTEST_STEM]:
                break
            endings = differing_endings(one, other)
            if endings:
                yield endings, (one, other)


def _share(synonyms: int, contrasts: int, smoothing: float) -> float:
    return round(synonyms / (synonyms + contrasts + smoothing), 3)
