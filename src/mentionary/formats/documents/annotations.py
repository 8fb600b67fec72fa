"""What other tools' annotations have in common: offsets in doubtful units, pieces, and ids."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from mentionary.document import Document, Entity, Mention
from mentionary.errors import MentionaryError
from mentionary.formats.base.lines import Lines

Span = tuple[int, int]
_NO_ID = ("", "-", "-1")
_BETWEEN_IDS = re.compile(r"\||(?<=\d)\+(?=\w)")


def locate(text: str, span: Span, quoted: str | None) -> Span:
    """The span in code points. Where it misses the `quoted` text, other units are tried."""
    start, end = span
    if 0 <= start < end:
        for convert in _UNITS if quoted and end <= 4 * len(text) else _UNITS[:1]:
            first, last = convert(text, start), convert(text, end)
            is_quoted = not quoted or text[first:last].split() == quoted.split()
            if first < last <= len(text) and is_quoted:
                return first, last
    if quoted and 0 <= start < end <= len(text):
        raise MentionaryError(
            f"the mention {quoted!r:.60} has the offsets {start} to {end}, where the text has "
            f"{text[start:end]!r:.60}. Was the text changed after it was labelled?"
        )
    raise MentionaryError(
        f"the offsets {start} to {end} are no span of a text of {len(text)} characters."
    )


def whole_span(text: str, pieces: Sequence[Span], lines: Lines, number: int) -> Span | None:
    """One span from pieces that only white space parts. Others are left out, with a warning."""
    pieces = sorted(pieces)
    if any(text[end:start].strip() for (_, end), (start, _) in pairwise(pieces)):
        lines.warn_once("a mention in several pieces is left out, as are any after it.", number)
        return None
    return pieces[0][0], max(end for _, end in pieces)


def parse_ids(written: str) -> list[Entity]:
    """Ids as NCBI writes them: joined by a bar or a plus, and with `MESH:` or without."""
    ids = (bare_id(part.strip()) for part in _BETWEEN_IDS.split(written))
    return [Entity(part, part) for part in dict.fromkeys(ids) if part not in _NO_ID]


def bare_id(identifier: str) -> str:
    """An id without the prefix `MESH:`, which corpora and vocabularies write or omit at will."""
    return identifier[5:] if identifier[:5].upper() == "MESH:" else identifier


def joined_ids(mention: Mention) -> str:
    return "|".join(entity.id for entity in mention.entities)


def title_end(document: Document) -> int | None:
    """Where a title is parted from its abstract by a space, if the reader said so."""
    end = document.meta.get("title_end")
    is_sound = type(end) is int and end >= 0 and document.text[end : end + 1] == " "
    return end if is_sound else None


def _encoded(encoding: str, width: int) -> Callable[[str, int], int]:
    def convert(text: str, offset: int) -> int:
        return len(
            text[:offset].encode(encoding, "replace")[: offset * width].decode(encoding, "ignore")
        )

    return convert


def _without_returns(text: str, offset: int) -> int:
    """The offsets were counted before the line ends became CR LF."""
    for line_end in re.finditer("\r\n", text):
        if line_end.start() >= offset:
            break
        offset += 1
    return offset


_UNITS: tuple[Callable[[str, int], int], ...] = (
    lambda _, offset: offset,
    _encoded("utf-16-le", 2),
    _encoded("utf-8", 1),
    _without_returns,
)
