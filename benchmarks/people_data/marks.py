"""Labels on spans of a text, and what the readers of the corpora share."""

import re
import tarfile
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace
from enum import Enum
from pathlib import Path

from mentionary import Document, Entity, Mention
from mentionary.dialogue import english

BEFORE_A_NAME = {*english.TITLES, *english.HONORIFICS, "the", "old", "young", "little", "poor"}
_SPACE_OF_TOKENISING = r" (?=[,.?!:;]|n['’]t\b|['’](?:s|m|re|ll|ve|d)\b)"


def mark(text: str, start: int, end: int, label: Enum | str, chain: str = "") -> Mention:
    """A label on a span, and the coreference chain that the span belongs to, if any."""
    entities = [Entity(chain, chain)] if chain else []
    return Mention(start, end, text[start:end], str(label), entities=entities)


def read_archive(archive: Path, pattern: str) -> dict[str, str]:
    """The content of each file in a tar archive whose name matches a pattern, sorted by name."""
    contents = {}
    with tarfile.open(archive) as files:
        for member in files:
            if re.search(pattern, member.name):
                contents[member.name] = files.extractfile(member).read().decode()
    return dict(sorted(contents.items()))


def untokenised(document: Document) -> Document:
    """A document without the spaces that a tokeniser put before punctuation and clitics."""
    return rewrite(document, _SPACE_OF_TOKENISING, lambda _: "")


def rewrite(document: Document, pattern: str, replacement: Callable[[str], str]) -> Document:
    """Replace a pattern in the text, and move the turns and mentions along.

    Args:
        document: What to change. A mention of which nothing is left is dropped.
        pattern: A regular expression.
        replacement: Gives the new text for the text of a match.
    """
    ends = []
    shifts = [0]  # how far the text has moved after each number of matches
    for match in re.finditer(pattern, document.text):
        ends.append(match.end())
        shifts.append(shifts[-1] + len(replacement(match[0])) - len(match[0]))
    text = re.sub(pattern, lambda match: replacement(match[0]), document.text)

    def moved(offset: int) -> int:
        return offset + shifts[bisect_left(ends, offset + 1)]

    turns = [replace(turn, start=moved(turn.start), end=moved(turn.end)) for turn in document.turns]
    mentions = []
    for mention in document.mentions:
        start, end = moved(mention.start), moved(mention.end)
        if start < end:
            mentions.append(replace(mention, start=start, end=end, text=text[start:end]))
    return replace(document, text=text, turns=turns, mentions=mentions)
