"""Spans that are nearly a listed name: typos, inflections and compounds."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product

from mentionary.lexicon.matching import Matcher
from mentionary.text.normalisation import normalise_word
from mentionary.text.typos import SHORTEST, allows_typo, deletions
from mentionary.text.words import Words
from mentionary.training.data.labels import Label

_LONGEST_ENDING = 3
_WIDEST = 4  # words
_MOST_READINGS = 8


class Variants:
    """Reads each word of some texts as the listed words that it may stand for."""

    def __init__(self, matcher: Matcher, texts: Iterable[Words]) -> None:
        self._matcher = matcher
        listed = {word for key in matcher.keys for word in key.split() if allows_typo(word)}
        joined = {key.replace(" ", ""): key for key in matcher.keys if key.count(" ") == 1}
        written = {
            word
            for words in texts
            for word in map(normalise_word, words.forms)
            if allows_typo(word)
        }
        by_slip = defaultdict(set)
        for word in written:
            for slip in deletions(word):
                by_slip[slip].add(word)
        readings = defaultdict(set)
        for word in listed:
            for slip in deletions(word):
                for near in by_slip.get(slip, ()):
                    if near[0] == word[0]:
                        readings[near].add(word)
        for word in written:
            readings[word] |= listed.intersection(_stems(word)) | {joined.get(word, word)}
        self._readings = {w: sorted(own - {w})[:_MOST_READINGS] for w, own in readings.items()}

    def find(self, words: Words) -> Iterator[Label]:
        """The spans, in characters, that are a name once a single word is read otherwise."""
        kept = [index for index, form in enumerate(words.forms) if normalise_word(form)]
        keys = [normalise_word(words.forms[index]) for index in kept]
        for at, key in enumerate(keys):
            starts = range(max(at - _WIDEST + 1, 0), at + 1)
            for reading, start in product(self._readings.get(key, ()), starts):
                for stop in range(at + 1, min(start + _WIDEST, len(keys)) + 1):
                    name = " ".join([*keys[start:at], reading, *keys[at + 1 : stop]])
                    if self._matcher.has_key(name):
                        yield Label(*words.offsets(kept[start], kept[stop - 1] + 1), ())


def _stems(word: str) -> Iterator[str]:
    """The word without an ending, and without the first part of a compound."""
    for end in range(len(word) - _LONGEST_ENDING, len(word) + 1):
        for start in (0, *range(2, end - SHORTEST)):
            yield word[start:end]
