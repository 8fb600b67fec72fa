"""Numbered words, with which the work on a batch is done once for each distinct word."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import count
from typing import Self

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int64]
Flags = NDArray[np.bool_]


@dataclass(frozen=True, slots=True)
class NumberedWords:
    """A sequence of words, held as a vocabulary and an array of indices into it.

    Text repeats its words, so Python runs once for each word of the vocabulary, and NumPy spreads
    the results over the sequence.

    Attributes:
        vocabulary: The distinct words, in the order of their first use.
        numbers: (words,), the index in the vocabulary of each word of the sequence.
    """

    vocabulary: list[str]
    numbers: Indices

    @classmethod
    def of(cls, words: Iterable[str]) -> Self:
        """Number a sequence of `words`."""
        number_of: defaultdict[str, int] = defaultdict(count().__next__)
        numbers = np.fromiter(map(number_of.__getitem__, words), np.int64)
        return cls(list(number_of), numbers)

    def flags(self, test: Callable[[str], bool]) -> Flags:
        """(words,), whether each word of the sequence passes a `test`."""
        return np.fromiter(map(test, self.vocabulary), bool)[self.numbers]


def bounds_of(lengths: Indices | list[int]) -> Indices:
    """For pieces of some `lengths` that lie end to end: where each starts, and the last ends."""
    bounds = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=bounds[1:])
    return bounds


def concatenated_ranges(starts: Indices, lengths: Indices) -> Indices:
    """Several ranges end to end: [5, 6, 2] for the `starts` [5, 2] and the `lengths` [2, 1]."""
    bounds = bounds_of(lengths)
    shifts = (starts - bounds[:-1]).repeat(lengths)
    integers: Indices = np.arange(bounds[-1]) + shifts
    return integers
