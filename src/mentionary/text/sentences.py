"""Sentences, and the windows that a long one is read through."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import regex

from mentionary.document import Turn
from mentionary.text.words import Words

PARAGRAPH_BREAK = regex.compile(r"\n[^\S\n]*\n|\r\r|[\f\u2029]")
_TERMINATOR = regex.compile(r"""[.!?।؟]["'”’)\]]*+(?=\s)|[。！？]""")
_LONGEST_SENTENCE = 120  # words
_ABBREVIATED = frozenset(["al", "Dr", "Fig", "Jr", "Mr", "Mrs", "Ms", "No", "Prof", "St", "vs"])


class Window(NamedTuple):
    """A run of words to read together. Each span belongs to the window that owns its start."""

    words: range
    owned: range


def split_sentences(words: Words, turns: Sequence[Turn] = ()) -> list[range]:
    """The sentences, as ranges of words. None crosses a blank line or the start of a turn."""
    offsets = [turn.start for turn in turns]
    offsets += [match.end() for match in PARAGRAPH_BREAK.finditer(words.text)]
    starts = {0, len(words), *(bisect_left(words.starts, offset) for offset in offsets)}
    for match in _TERMINATOR.finditer(words.text):
        following = bisect_left(words.starts, match.end())
        if following == len(words) or words.forms[following].islower():
            continue
        before = words.forms[max(bisect_left(words.starts, match.start()) - 1, 0)]
        is_initial = len(before) == 1 and before.isupper()
        if not (match[0] == "." and (is_initial or before in _ABBREVIATED)):
            starts.add(following)
    return [range(start, stop) for start, stop in pairwise(sorted(starts))]


def short_sentences(words: Words, turns: Sequence[Turn] = ()) -> Iterator[range]:
    """The sentences, with each very long one in parts."""
    for sentence in split_sentences(words, turns):
        for start in range(0, len(sentence), _LONGEST_SENTENCE):
            yield sentence[start : start + _LONGEST_SENTENCE]


def windows(sentence: range, sizes: Sequence[int], *, limit: int, overlap: int) -> Iterator[Window]:
    """Cover a sentence with windows whose words' `sizes` add up to at most `limit`.

    A window has at least `overlap` words after those that it owns, so that every span of that
    width fits, and half as many before them for context. It runs over `limit` rather than have
    fewer.
    """
    ends = list(accumulate(sizes[sentence.start : sentence.stop], initial=0))
    owned = 0
    while owned < len(sentence):
        start = max(owned - overlap // 2, 0)
        stop = max(bisect_left(ends, ends[start] + limit + 1) - 1, owned + overlap + 1)
        next_owned = len(sentence) if stop >= len(sentence) else stop - overlap
        yield Window(sentence[start:stop], sentence[owned:next_owned])
        owned = next_owned
