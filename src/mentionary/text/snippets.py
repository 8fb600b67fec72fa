"""A mention with a little of the text around it."""

from typing import NamedTuple

import regex

from mentionary.document import Mention
from mentionary.text.sentences import split_sentences
from mentionary.text.words import split_words

_MARGIN = 80  # characters
_SPACE = regex.compile(r"\s+")


class Snippet(NamedTuple):
    """One line of text in three parts, so that the mention in the middle can be highlighted."""

    before: str
    text: str
    after: str


def snippet(text: str, mention: Mention, start: int = 0, end: int | None = None) -> Snippet:
    """Quote the sentence that a mention stands in.

    Args:
        text: The document's text.
        mention: A span of it, which may be empty.
        start, end: Offsets that the quote stays within, such as those of a turn.

    Returns:
        The sentence on one line, with "…" where it goes on for over 80 characters from the mention.
    """
    if end is None:
        end = len(text)
    left = max(mention.start - _MARGIN, start)
    right = min(mention.end + _MARGIN, end)

    # Narrow those margins to the mention's sentence.
    words = split_words(text[left:right])
    sentence_starts = [left + words.starts[later.start] for later in split_sentences(words)[1:]]
    starts_before = [offset for offset in sentence_starts if offset <= mention.start]
    first = max(starts_before, default=left)
    starts_after = [
        offset for offset in sentence_starts if offset >= mention.end and offset > first
    ]
    last = min(starts_after, default=right)

    # Where a margin cuts the sentence, an ellipsis takes the place of the broken word.
    before = text[first : mention.start]
    if first == left and left > start:
        before = "…" + before.split(" ", 1)[-1]
    after = text[mention.end : last]
    if last == right and right < end:
        after = after.rsplit(" ", 1)[0] + "…"
    return Snippet(_one_line(before.lstrip()), _one_line(mention.text), _one_line(after.rstrip()))


def _one_line(text: str) -> str:
    return _SPACE.sub(" ", text)
