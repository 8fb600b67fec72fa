"""A mention with a little of the text around it."""

from typing import NamedTuple

import regex

from mentionary.document import Mention

_MARGIN = 80  # characters
_SPACE = regex.compile(r"\s+")
_BREAK = regex.compile(
    r"""(?<=(?:\p{L}{3}|[\d)])[.!?]["”]?)\s+(?=\p{Lu})|(?<=[.!?])[\r\n]+|(?<=[。！？])"""
)


class Snippet(NamedTuple):
    """One line of text in three parts, so that the middle can be highlighted."""

    before: str
    text: str
    after: str


def snippet(text: str, mention: Mention, start: int = 0, end: int | None = None) -> Snippet:
    """Roughly the mention's sentence within `text[start:end]`, with "…" where it is cut short."""
    end = len(text) if end is None else end
    left, right = max(mention.start - _MARGIN, start), min(mention.end + _MARGIN, end)
    breaks = [left + found.end() for found in _BREAK.finditer(text[left:right])]
    first = max((at for at in breaks if at <= mention.start), default=left)
    last = min((at for at in breaks if at >= mention.end and at > first), default=right)
    before, after = text[first : mention.start], text[mention.end : last]
    if first == left > start:
        before = "…" + before.split(" ", 1)[-1]
    if last == right < end:
        after = after.rsplit(" ", 1)[0] + "…"
    return Snippet(*(_SPACE.sub(" ", p) for p in (before.lstrip(), mention.text, after.rstrip())))
