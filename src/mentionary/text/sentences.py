"""Splitting words into sentences, and a long sentence into overlapping windows."""

from bisect import bisect_left, bisect_right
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
    """A stretch of a sentence that an encoder reads in one pass.

    Attributes:
        words: The words that it reads, which overlap the words of its neighbours.
        owned: The words that no other window owns. It scores the spans that start there.
    """

    words: range
    owned: range


def split_sentences(words: Words, turns: Sequence[Turn] = ()) -> list[range]:
    """Split a text into sentences, by rule.

    A sentence ends at a blank line, at the start of a turn, and at a stop, "!" or "?" that no
    lower-case word follows. The stop of an initial or a title ("J.", "Prof.") ends none.

    Args:
        words: The text's words.
        turns: Its turns, if it is a conversation.

    Returns:
        Ranges of word indices, in order, which hold each word once.
    """
    bounds = {0, len(words)}
    for turn in turns:
        bounds.add(bisect_left(words.starts, turn.start))
    if not words.text.isprintable():  # or it has no line break
        for paragraph_break in PARAGRAPH_BREAK.finditer(words.text):
            bounds.add(bisect_left(words.starts, paragraph_break.end()))
    for terminator in _TERMINATOR.finditer(words.text):
        following = bisect_left(words.starts, terminator.end())
        if words.form_at(following).islower():
            continue
        if terminator[0] != "." or not _ends_an_abbreviation(words, terminator.start()):
            bounds.add(following)
    return [range(start, stop) for start, stop in pairwise(sorted(bounds))]


def short_sentences(words: Words, turns: Sequence[Turn] = ()) -> Iterator[range]:
    """Split a text into sentences, and cut any of over 120 words into parts of at most that many.

    Args:
        words: The text's words.
        turns: Its turns, if it is a conversation.
    """
    for sentence in split_sentences(words, turns):
        for start in range(0, len(sentence), _LONGEST_SENTENCE):
            yield sentence[start : start + _LONGEST_SENTENCE]


def windows(sentence: range, sizes: Sequence[int], *, limit: int, overlap: int) -> Iterator[Window]:
    """Cover a sentence with overlapping windows, so that each span lies whole in one of them.

    Args:
        sentence: A range of word indices.
        sizes: The size of each word of the text, such as its number of tokens.
        limit: The most that a window's sizes add up to, unless the overlap alone needs more.
        overlap: How many words a window reads after those that it owns, so that a span of that
            width fits. It reads half as many before them, for context.

    Yields:
        The windows in order. A sentence within the limit is one window.
    """
    word_sizes = sizes[sentence.start : sentence.stop]
    if sentence and sum(word_sizes) <= limit:
        yield Window(sentence, sentence)
        return
    size_before = list(accumulate(word_sizes, initial=0))
    owned_start = 0
    while owned_start < len(sentence):
        start = max(owned_start - overlap // 2, 0)
        stop_at_limit = bisect_right(size_before, size_before[start] + limit) - 1
        stop = max(stop_at_limit, owned_start + overlap + 1)  # it must own a word
        owned_stop = len(sentence) if stop >= len(sentence) else stop - overlap
        yield Window(sentence[start:stop], sentence[owned_start:owned_stop])
        owned_start = owned_stop


def _ends_an_abbreviation(words: Words, offset: int) -> bool:
    """Whether the stop at an offset follows an initial, a title or the like."""
    before = words.form_at(bisect_left(words.starts, offset) - 1)
    return before in _ABBREVIATED or (len(before) == 1 and before.isupper())
