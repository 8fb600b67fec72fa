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
    end = len(text) if end is None else end
    left, right = max(mention.start - _MARGIN, start), min(mention.end + _MARGIN, end)
    words = split_words(text[left:right])
    breaks = [left + words.starts[sentence.start] for sentence in split_sentences(words)[1:]]
    first = max((at for at in breaks if at <= mention.start), default=left)
    last = min((at for at in breaks if at >= mention.end and at > first), default=right)
    before, after = text[first : mention.start], text[mention.end : last]
    if first == left > start:
        before = "…" + before.split(" ", 1)[-1]
    if last == right < end:
        after = after.rsplit(" ", 1)[0] + "…"
    return Snippet(*(_SPACE.sub(" ", p) for p in (before.lstrip(), mention.text, after.rstrip())))
