"""Acronyms, and the abbreviations that a document defines (Schwartz and Hearst 2003)."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

import regex

_ONE_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}-]*")
_BRACKETED = re.compile(r"[(\[]\s*([^()\[\]]{2,120}?)\s*(?:[)\]]|[;,]\s)")
# As contracts define a term: ("FCU"), (the “FCU”), (hereinafter "FCU").
_QUOTED = re.compile(r"""^(?:[a-z]+ ){0,5}["“'‘]([^"“”]+)["”'’]$""")
_CHUNK = re.compile(r"\S+")  # what the paper calls a word
_WORD_START = re.compile(r"(?<![^\W_])[^\W_]")
_CLAUSE_END = regex.compile(r"(?r)[.;:!?]\s|\n\s*\n")
_COMPARISONS = frozenset("=<>")
_LOOK_BACK = 200  # characters before a bracket, in which its long form must start
_SHORT_FORM_LENGTHS = range(2, 11)  # in characters, as in the paper


def is_acronym(name: str, *, longest: int = 6) -> bool:
    """Whether a name is written as an acronym or symbol: "ECG", "mRNA", "IL-2", "p53" or "K".

    That is one short run of letters, digits and hyphens, which has a capital after its first
    character, or starts with a letter and has a digit, or is a lone capital.

    Args:
        name: A name or mention, as written.
        longest: The most characters that count as short.
    """
    if len(name) > longest or not _ONE_WORD.fullmatch(name):
        return False
    if len(name) == 1:
        return name.isupper()
    has_inner_capital = any(map(str.isupper, name[1:]))
    return has_inner_capital or (name[0].isalpha() and any(map(str.isdigit, name)))


@dataclass(frozen=True, slots=True)
class Definition:
    """A place where a text says what an abbreviation stands for.

    Attributes:
        short: The short form, as written.
        start, end: The character offsets of its long form.
    """

    short: str
    start: int
    end: int


@lru_cache(maxsize=1)  # a finder asks about each text, and then a linker
def find_definitions(text: str) -> Mapping[str, Definition]:
    """Find the abbreviations that a `text` defines, as "long form (LF)" or as "LF (long form)".

    Returns:
        The first definition of each short form, by that form. It is cached, so do not change it.
    """
    definitions: dict[str, Definition] = {}
    if "(" not in text and "[" not in text:
        return definitions
    for bracket in _BRACKETED.finditer(text):
        definition = _definition_at(bracket, text)
        if definition:
            definitions.setdefault(definition.short, definition)
    return definitions


def _definition_at(bracket: re.Match[str], text: str) -> Definition | None:
    inside = bracket[1]
    if inside[-1] in "\"”'’":
        inside = _QUOTED.sub(r"\1", inside)
    if inside == inside.lower() and not _follows_capital(text, bracket.start()):
        return None  # as for most brackets, such as "(p < 0.05)"
    chunks = _chunks_before(text, bracket.start())
    if not chunks:
        return None

    # The short form may be in the bracket. The paper limits the words of its long form.
    if _is_short_form(inside):
        most_words = min(len(inside) + 5, 2 * len(inside))
        earliest = chunks[-most_words:][0]
        definition = _align(inside, text, earliest.start(), chunks[-1].end())
        if definition:
            return definition

    # Or it is the word before the bracket, and then its long form must fill the bracket.
    before = chunks[-1][0]
    if _is_short_form(before) and not before.istitle():
        definition = _align(before, text, bracket.start(1), bracket.end(1))
        if definition and definition.start == bracket.start(1):
            return definition
    return None


def _follows_capital(text: str, offset: int) -> bool:
    """Whether the word before an offset has a capital letter."""
    chunks = text[max(offset - _LOOK_BACK, 0) : offset].rsplit(maxsplit=1)
    return bool(chunks) and chunks[-1] != chunks[-1].lower()


def _chunks_before(text: str, offset: int) -> list[re.Match[str]]:
    """The runs between white space, from the start of the clause up to an offset."""
    start = max(offset - _LOOK_BACK, 0)
    clause_end = _CLAUSE_END.search(text, start, offset)
    if clause_end:
        start = clause_end.end()
    return list(_CHUNK.finditer(text, start, offset))


def _is_short_form(form: str) -> bool:
    """Looser than `is_acronym` ("Dox", "Ang II"), since a long form must then spell it."""
    is_proper_name = len(form) > 4 and form.istitle() and form.isalpha()
    return (
        len(form) in _SHORT_FORM_LENGTHS
        and form[0].isalnum()
        and form.count(" ") <= 1
        and form != form.lower()
        and _COMPARISONS.isdisjoint(form)
        and not is_proper_name
    )


def _align(short: str, text: str, start: int, end: int) -> Definition | None:
    """The shortest end of `text[start:end]` that spells a short form, from the start of a word."""
    letters = [letter.lower() for letter in short if letter.isalnum()]
    long_start = _spelled_by_initials(letters, text, start, end)
    if long_start is None:
        long_start = _spelled_by_letters(letters, text, start, end)
    if long_start is None:
        return None
    long_form = text[long_start:end]
    if len(long_form) <= len(short) or short in long_form.split():
        return None
    return Definition(short, long_start, end)


def _spelled_by_initials(letters: list[str], text: str, start: int, end: int) -> int | None:
    """Where the last words of a span start, if their initials are the letters."""
    initials = list(_WORD_START.finditer(text, start, end))[-len(letters) :]
    if [initial[0].lower() for initial in initials] != letters:
        return None
    return initials[0].start()


def _spelled_by_letters(letters: list[str], text: str, start: int, end: int) -> int | None:
    """Seek the letters from the end of a span backwards. The first letter must start a word."""
    unmatched = letters.copy()
    for position in reversed(range(start, end)):
        if text[position].lower() != unmatched[-1]:
            continue
        if len(unmatched) > 1:
            unmatched.pop()
        elif _WORD_START.match(text, position):
            return position
    return None
