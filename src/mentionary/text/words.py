"""Words: the units that lookup matches and that spans are made of."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, compress, count

import regex

SHAPES = 4  # how many values `word_shape` has
_LOWER_CASE, _CAPITALISED, _UPPER_CASE, _MIXED_CASE = range(SHAPES)
# Scripts that are written without spaces: there, every character is a word.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTERS = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{_UNSPACED}]]+"
_WORD = regex.compile(
    rf"""(
      {_LETTERS} (?: [\p{{Cf}}--\u200b]+ {_LETTERS} )*  # a soft hyphen or joiner does not end it
    | ['’] (?i: s|t|m|d|re|ve|ll ) \b                   # a clitic
    | \.{{2,}} | -{{2,}}
    | [^\s\p{{Cf}}\p{{Cc}}] \p{{M}}*
    )""",
    regex.VERBOSE | regex.VERSION1,
)
# Splits ASCII text exactly as `_WORD` does, at three times the speed.
_ASCII_WORD = re.compile(r"([A-Za-z0-9]+|'(?i:s|t|m|d|re|ve|ll)\b|\.{2,}|-{2,}|[!-~])")


@dataclass(frozen=True, slots=True)
class Words:
    """The words of a text. Each punctuation mark is a word too.

    Throughout, `start` and `stop` count words as a slice does, and offsets count characters.

    Attributes:
        text: The whole text.
        forms: Each word as written.
        starts, ends: Each word's offsets, so that `forms[i] == text[starts[i]:ends[i]]`.
    """

    text: str
    forms: list[str]
    starts: list[int]
    ends: list[int]

    def __len__(self) -> int:
        return len(self.forms)

    def __iter__(self) -> Iterator[str]:
        return iter(self.forms)

    def form_at(self, index: int) -> str:
        """The word at an `index`, or "" beyond either end of the text."""
        return self.forms[index] if 0 <= index < len(self.forms) else ""

    def gap_before(self, index: int) -> str:
        """The white space between the word at an `index` and the word before it."""
        previous_end = self.ends[index - 1] if index else 0
        return self.text[previous_end : self.starts[index]]

    def offsets(self, start: int, stop: int) -> tuple[int, int]:
        """The character span of the words `start` up to `stop`."""
        return self.starts[start], self.ends[stop - 1]

    def covering(self, start: int, end: int) -> tuple[int, int]:
        """The start and stop of the words that the characters `start` up to `end` touch."""
        return bisect_right(self.ends, start), bisect_left(self.starts, end)

    def surface(self, start: int, stop: int) -> str:
        """The words `start` up to `stop`, as written."""
        return self.text[self.starts[start] : self.ends[stop - 1]]


def split_words(text: str) -> Words:
    """Split a `text` into words, keeping their offsets."""
    pattern = _ASCII_WORD if text.isascii() else _WORD
    parts = pattern.split(text)  # a gap, a word, a gap, and so on
    part_ends = list(accumulate(map(len, parts)))
    return Words(text, forms=parts[1::2], starts=part_ends[:-1:2], ends=part_ends[1::2])


def word_forms(text: str) -> list[str]:
    """Split a `text` into words, without their offsets."""
    pattern = _ASCII_WORD if text.isascii() else _WORD
    return pattern.findall(text)


def positions_in(words: Iterable[str], wanted: Container[str]) -> Iterator[int]:
    """The index of each of some `words` that is `wanted`, found with no Python step for a word."""
    return compress(count(), map(wanted.__contains__, words))


@lru_cache(maxsize=50_000)
def word_shape(form: str) -> int:
    """A word's case, for uncased encoders: 0 lower or none, 1 Capitalised, 2 CAPITALS, 3 miXed."""
    if form.islower() or form.lower() == form:
        return _LOWER_CASE
    if form.isupper():
        return _UPPER_CASE
    return _CAPITALISED if form.istitle() else _MIXED_CASE
