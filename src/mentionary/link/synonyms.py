"""What a lexicon teaches about words: which differences leave a name's meaning as it is.

Two names that differ by one word are a minimal pair. Within an entry, it attests that the words
mean the same ("renal failure", "kidney failure"). Across entries it is a hard negative ("hepatitis
B", "hepatitis C"). The same goes for a word that one name lacks, and for two endings of one stem.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations
from math import log
from typing import NamedTuple, Self

from mentionary.link.name_encoder import content_words
from mentionary.text.typos import SHORTEST, differing_endings

Pair = tuple[str, str]  # sorted
_NEIGHBOURS = 4  # in sorted order, among which a word's other endings are sought
_MOST_WORDS = 12  # of a name; a longer one is a description or a formula
_MOST_SYNONYMS = 30  # in one place of one entry's names; more are examples, and no synonyms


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
        """Count the minimal pairs of a lexicon, given the keys of each entry's names."""
        slots = _slots(entries)
        synonyms: defaultdict[Pair, set[int]] = defaultdict(set)
        places: defaultdict[str, dict[str, set[int]]] = defaultdict(dict)
        same_endings: defaultdict[Pair, set[Pair]] = defaultdict(set)
        other_endings: defaultdict[Pair, set[Pair]] = defaultdict(set)
        for rest, fillers in slots.items():
            if len(fillers) > 1:
                for entry, pair in _synonymous(fillers):
                    synonyms[pair].add(entry)
                for word, owners in fillers.items():
                    places[word][rest] = owners
                for endings, (one, other) in _inflected(sorted(fillers)):
                    is_same = not fillers[one].isdisjoint(fillers[other])
                    (same_endings if is_same else other_endings)[endings].add((one, other))
        swaps: defaultdict[str, dict[str, float]] = defaultdict(dict)
        for (one, other), attesting in synonyms.items():
            if not one and len(attesting) < 2:
                continue  # "filter" for "oil filter" does not make "engine oil" an engine
            shared = places[one].keys() & places[other].keys()
            contrasts = sum(places[one][rest].isdisjoint(places[other][rest]) for rest in shared)
            # The more places a word has, the likelier it is to meet another in one by chance.
            doubt = log(1 + len(places[other]) * (len(places[one]) if one else 1)) / 3
            swaps[one][other] = swaps[other][one] = _share(len(attesting), contrasts, doubt=doubt)
        swaps.pop("", None)
        shares = {}
        for pair in sorted(same_endings.keys() | other_endings.keys()):
            same, different = len(same_endings[pair]), len(other_endings[pair])
            if same > 1 or (different > 1 and not same):
                shares[" ".join(pair)] = _share(same, different, doubt=2)
        return cls(dict(swaps), shares)

    def ending(self, endings: Pair | None) -> float | None:
        """The share for two sorted endings, or None where the lexicon says too little."""
        return self.endings.get(" ".join(endings or ()))

    def swap(self, one: str, other: str = "") -> float:
        """The share for two words, or for leaving one out. It is 0 where nothing attests it."""
        return self.swaps.get(one, {}).get(other, 0.0)

    def updated(self, newer: Self) -> Self:
        """These shares, with the newer ones in their place where there are any."""
        swaps = {word: self.swaps.get(word, {}) | others for word, others in newer.swaps.items()}
        return type(self)(self.swaps | swaps, self.endings | newer.endings)


def _slots(entries: Iterable[Iterable[str]]) -> dict[str, dict[str, set[int]]]:
    """By the rest of a name and then the word that completes it, the entries with that name."""
    slots: defaultdict[str, dict[str, set[int]]] = defaultdict(dict)
    for entry, keys in enumerate(entries):
        for words in dict.fromkeys(tuple(sorted(content_words(key))) for key in keys):
            if len(words) <= _MOST_WORDS:
                for at, word in enumerate([*words, ""]):
                    rest = " ".join(words[:at] + words[at + 1 :])
                    slots[rest].setdefault(word, set()).add(entry)
    return slots


def _synonymous(fillers: dict[str, set[int]]) -> Iterator[tuple[int, Pair]]:
    by_entry = defaultdict(list)
    for word in sorted(fillers):
        for entry in fillers[word]:
            by_entry[entry].append(word)
    for entry, words in by_entry.items():
        if len(words) <= _MOST_SYNONYMS:
            yield from ((entry, pair) for pair in combinations(words, 2))


def _inflected(words: list[str]) -> Iterator[tuple[Pair, Pair]]:
    """The endings and words of each pair of sorted words that has one stem."""
    for at, one in enumerate(words):
        for other in words[at + 1 : at + 1 + _NEIGHBOURS]:
            if one[:SHORTEST] != other[:SHORTEST]:
                break
            if endings := differing_endings(one, other):
                yield endings, (one, other)


def _share(same: int, different: int, *, doubt: float) -> float:
    return round(same / (same + different + doubt), 3)
