"""Splitting words into sentences, and a long sentence into overlapping windows."""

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
    """A stretch of a sentence that an encoder reads in one pass.

    Attributes:
        words: The words that it reads, which overlap those of its neighbours.
        owned: Those of them that no other window owns. It scores the spans that start there.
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
    """As `split_sentences`, but one of over 120 words is cut into parts of at most that many."""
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
    if sentence and sum(sizes[sentence.start : sentence.stop]) <= limit:
        yield Window(sentence, sentence)
        return
    ends = list(accumulate(sizes[sentence.start : sentence.stop], initial=0))
    owned = 0
    while owned < len(sentence):
        start = max(owned - overlap // 2, 0)
        stop = max(bisect_left(ends, ends[start] + limit + 1) - 1, owned + overlap + 1)
        next_owned = len(sentence) if stop >= len(sentence) else stop - overlap
        yield Window(sentence[start:stop], sentence[owned:next_owned])
        owned = next_owned
