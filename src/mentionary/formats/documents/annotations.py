"""What other tools' annotations have in common: offsets in doubtful units, pieces, and ids."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise, repeat
from typing import Literal, get_args

import regex

from mentionary.document import Assertion, Document, Entity, Mention
from mentionary.errors import MentionaryError
from mentionary.formats.base.lines import MAX_RECORD, Lines

Span = tuple[int, int]
Unit = Literal["code points", "UTF-16", "bytes", "CR LF as one", "graphemes"]  # in order of trial
ASSERTIONS: dict[str, Assertion] = {name: name for name in get_args(Assertion)}

_GRAPHEME = regex.compile(r"\X")  # what shows as one character
_NOT_SPACE = re.compile(r"\S")
_MESH_PREFIX = "MESH:"
_NO_ID = ("", "-", "-1", "None")
_BETWEEN_IDS = re.compile(r"\||(?<=\d)\+(?=\w)")
_CODE = re.compile(r"(?:[A-Za-z]\w{0,20}:)?[A-Za-z_]{0,10}\d+(?:\(\w+:\d+\))?|-1?")
# tmVar spells a mutation with bars, as in p|SUB|V|600|E, and may add what it knows of it.
_MUTATION = re.compile(r"(?:tmVar:)?[a-z]{0,2}\|(?:SUB|DEL|INS|INDEL|DELINS|DUP|FS|Allele)\|")
_MUTATION_FACT = re.compile(r";(?:HGVS|RS#|CA#|VariantGroup|Corresponding\w+):")


class Locator:
    """Finds the spans of one text that an annotation tool means, whatever unit it counts in.

    Args:
        text: The annotated text.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self._offsets: dict[Unit, Sequence[int]] = {}
        self._covered = 0

    def locate(self, span: Span, quoted: str | None = None, base: int = 0) -> Span:
        """Find a span in code points. If it misses the text that it quotes, try other units.

        Args:
            span: The start and end as the tool wrote them.
            quoted: The text that the tool says is there, if it does.
            base: The code point from which the tool counts.

        Raises:
            MentionaryError: If in no unit it is a span of the text that reads as quoted.
        """
        start, end = span
        text = self.text
        if 0 <= start < end:
            for candidate_start, candidate_end in self._readings(span, quoted, base):
                if not candidate_start < candidate_end <= len(text):
                    continue
                self.count_covered(candidate_end - candidate_start)
                if not quoted or text[candidate_start:candidate_end].split() == quoted.split():
                    return candidate_start, candidate_end

        if quoted and 0 <= start < end <= len(text):
            raise MentionaryError(
                f"the mention {quoted!r:.60} has the offsets {start} to {end}, where the text has "
                f"{text[start:end]!r:.60}. Was the text changed after it was labelled?"
            )
        raise MentionaryError(
            f"the offsets {start} to {end} are no span of a text of {len(text)} characters."
        )

    def convert(self, span: Span, unit: Unit, base: int = 0) -> Span:
        """Convert a span to code points. An end past the text stays past it.

        Args:
            span: The start and end.
            unit: What they count.
            base: The code point from which they count.
        """
        start, end = span
        if unit == "code points":
            return base + start, base + end
        if unit not in self._offsets:
            self._offsets[unit] = unit_offsets(self.text, unit)
        offsets = self._offsets[unit]
        start += offsets[base]
        end += offsets[base]
        overshoot = max(end - offsets[-1], 0)
        return bisect_right(offsets, start) - 1, bisect_right(offsets, end) - 1 + overshoot

    def trimmed(self, span: Span) -> Span:
        """A `span` without the white space that a drag of the mouse often takes along."""
        start, end = span
        words = self.text[start:end].strip()
        if not words:
            return span
        start = self.text.index(words, start)
        return start, start + len(words)

    def count_covered(self, characters: int) -> None:
        """Add a span of so many `characters` to the total that `check_coverage` limits."""
        self._covered += characters
        check_coverage(self._covered)

    def _readings(self, span: Span, quoted: str | None, base: int) -> Iterator[Span]:
        yield self.convert(span, "code points", base)
        if quoted:  # nothing else could show that another unit is meant
            for unit in get_args(Unit)[1:]:
                yield self.convert(span, unit, base)


def unit_offsets(text: str, unit: Unit) -> Sequence[int]:
    """The offset of each code point of a `text`, and of its end, counted in another `unit`."""
    return array("q", accumulate(_widths(text, unit), initial=0))


def check_coverage(characters: int) -> None:
    """Refuse a document's mentions if copies of their texts would fill the memory.

    Args:
        characters: The sum of their lengths.

    Raises:
        MentionaryError: If that passes the limit of a record.
    """
    if characters > MAX_RECORD:
        raise MentionaryError(
            f"the mentions add up to over {MAX_RECORD:,} characters. Check their offsets."
        )


def whole_span(text: str, pieces: Sequence[Span], lines: Lines, number: int) -> Span | None:
    """Join the pieces of a mention, if only white space parts them.

    Args:
        text: The annotated text.
        pieces: The spans that make up the mention.
        lines: The file, which is warned if the mention is discontinuous.
        number: The mention's line.

    Returns:
        One span, or None for a discontinuous mention, which is left out.
    """
    pieces = sorted(pieces)
    for (_, gap_start), (gap_end, _) in pairwise(pieces):
        if _NOT_SPACE.search(text, gap_start, gap_end):
            lines.warn_once("a mention in several pieces is left out, as are any after it.", number)
            lines.found.skip("discontinuous mention")
            return None
    start, _ = pieces[0]
    return start, max(end for _, end in pieces)


def parse_ids(written: str) -> list[Entity]:
    """Read a cell of ids as NCBI writes them.

    Args:
        written: The cell. A bar or a plus parts ids. So does a comma or a semicolon between codes,
            but not inside a name that serves as an id. A mutation such as p|SUB|V|600|E is one id.

    Returns:
        An entity for each distinct id, without `MESH:`.
    """
    parts = [part.strip() for part in re.split("[,;]", written)]
    is_list_of_codes = all(map(_holds_only_codes, parts)) and not _MUTATION_FACT.search(written)
    if not is_list_of_codes:
        parts = [written.strip()]

    ids = []
    for part in parts:
        if _MUTATION.match(part):
            ids.append(part)
        else:
            ids += [bare_id(piece.strip()) for piece in _BETWEEN_IDS.split(part)]
    return [Entity(each, each) for each in dict.fromkeys(ids) if each not in _NO_ID]


def bare_id(identifier: str) -> str:
    """An `identifier` without the prefix `MESH:`, which corpora write or omit at will."""
    if identifier.upper().startswith(_MESH_PREFIX):
        return identifier[len(_MESH_PREFIX) :]
    return identifier


def joined_ids(mention: Mention) -> str:
    """The ids of the entities of a `mention` in one cell, as `parse_ids` reads them."""
    ids = [entity.id for entity in mention.entities]
    separator = ";" if any(map(_MUTATION.match, ids)) else "|"
    return separator.join(ids)


def title_end(document: Document) -> int | None:
    """The offset of the space after the title of a `document`, if its reader recorded one."""
    end = document.meta.get("title_end")
    if type(end) is int and end >= 0 and document.text[end : end + 1] == " ":
        return end
    return None


def _widths(text: str, unit: Unit) -> Iterator[int]:
    """How many units each code point of a text takes."""
    if unit == "UTF-16":
        for character in text:
            yield 2 if character > "\uffff" else 1
    elif unit == "bytes":
        for character in text:
            yield len(character.encode(errors="replace"))
    elif unit == "CR LF as one":
        for previous, character in pairwise(f" {text}"):
            yield 0 if previous == "\r" and character == "\n" else 1
    elif unit == "graphemes":
        for grapheme in _GRAPHEME.findall(text):
            yield 1
            yield from repeat(0, len(grapheme) - 1)
    else:
        yield from repeat(1, len(text))


def _holds_only_codes(part: str) -> bool:
    if not part or _MUTATION.match(part):
        return True
    return all(map(_CODE.fullmatch, part.split("|")))
