"""Whether a stretch of text that folds like a listed name also has what folding leaves out."""

import re
import unicodedata
from typing import NamedTuple

from mentionary.text.folding import have_same_words
from mentionary.text.normalisation import (
    is_false_stem,
    normalise_unicode,
    normalise_word,
    strip_accents,
)
from mentionary.text.rewording import FUNCTION_WORDS

POSSESSIVES = ("'s", "’s", "'S", "’S")
_MARKS = ".,:!_'’ "
_ATTACHED_SIGNS = re.compile(r"^[#@+]\w|\w[#+]+$")  # as in "#tag" and "C#"
_IN_A_NUMBER = re.compile(r"(?<=\d) ?([.,:]) ?(?=\d)")
# A mark that ends a phrase. The stop of an initial or of "St." does not.
_BREAK = re.compile(r"[,:!]|\.\.|(?<!\b[A-Z])(?<!\b[A-Z] )(?<!^[A-Z][a-z])\.(?=\s)")
_ENDS_IN_INITIALS = re.compile(r"\b\w\.\w\.$")
_LETTERS = re.compile(r"[^\W\d_]+")
_NUMBER = re.compile(r"[1-9]\d{0,3}(?:[.,]\d+)?|0(?:[.,]\d+)?")  # a longer one is a code


def is_written_like(name: str, surface: str, *, has_its_key: bool, is_firm: bool) -> bool:
    """Whether a surface is a way to write a name, case aside.

    Args:
        name: A listed name.
        surface: Text that folds as the name does.
        has_its_key: Whether the two also have one `name_key`, and so the same words and marks.
        is_firm: Whether the name has a legal form, so that its stops and commas do not count.
    """
    if name.endswith(POSSESSIVES) and not surface.endswith(("s", "S")):
        return False  # "McDonald's" is not "McDonald"
    if surface.endswith(POSSESSIVES) and not _owns_possessive(name, surface):
        return False
    are_letters_only = surface.isalpha() and name.isalpha()
    if not are_letters_only and not _has_its_marks(name, surface, is_firm):
        return False
    return (has_its_key or have_same_words(name, surface)) and not is_false_stem(name, surface)


def lacks_capital(name: str, surface: str) -> bool:
    """Whether a word that has a capital in a `name` has none in a `surface`."""
    if surface.islower():
        return not name.islower()
    capitalised = {normalise_word(word) for word in _LETTERS.findall(name) if not word.islower()}
    for word in _LETTERS.findall(surface):
        is_telling = len(word) > 1 and word not in FUNCTION_WORDS
        if is_telling and word.islower() and normalise_word(word) in capitalised:
            return True
    return False


def differs_in_number(name: str, surface: str) -> bool:
    """Whether only one of a `name` and a `surface` is a plural, as of "Windows" and "Window".

    A name of several words is no plain word in either number: "an Academy Award".
    """
    name = name.rstrip(_MARKS).lower()
    surface = surface.rstrip(_MARKS).lower()
    return " " not in name and name.endswith("s") != surface.endswith("s")


def is_bare_word(surface: str) -> bool:
    """Whether a `surface` is a number or a function word. In capitals, "ALL" is an acronym."""
    if surface.lower() in FUNCTION_WORDS:
        return len(surface) == 1 or not surface.isupper()
    return surface[:1].isdigit() and bool(_NUMBER.fullmatch(surface))


def capitals(text: str) -> list[str]:
    """The capital letters of a `text`, without their accents."""
    bare = strip_accents(normalise_unicode(text))
    return [letter for letter in bare if letter.isupper()]


def accented(text: str) -> list[str]:
    """The letters of a `text` that have an accent, in lower case."""
    if text.isascii():
        return []
    letters = unicodedata.normalize("NFC", text).replace("İ", "i").lower()
    return [letter for letter in letters if letter != strip_accents(letter)]


def _owns_possessive(name: str, surface: str) -> bool:
    """Whether a surface's possessive belongs to the name, also if that is listed as "McDonalds"."""
    if name.endswith(POSSESSIVES):
        return True
    already_ends_in_s = surface[:-2].endswith(("s", "S"))  # as "Lens's" does
    return name.endswith(("s", "S")) and surface[0].isupper() and not already_ends_in_s


class _Marked(NamedTuple):
    """A text in three parts: the marks that it starts with, its middle, and its last marks."""

    opening: str
    middle: str
    closing: str


def _has_its_marks(name: str, surface: str, is_firm: bool) -> bool:
    """A surface may leave a name's inner and last marks out, but brings no break of its own."""
    name = strip_accents(unicodedata.normalize("NFKC", name))
    surface = strip_accents(unicodedata.normalize("NFKC", surface))
    listed, written = _split_marks(name), _split_marks(surface)
    if written.opening != listed.opening:
        return False
    if _IN_A_NUMBER.findall(written.middle) != _IN_A_NUMBER.findall(listed.middle):
        return False
    if written.closing not in ("", listed.closing) and not _ENDS_IN_INITIALS.search(surface):
        return False
    if not all(signs.lower() in surface.lower() for signs in _ATTACHED_SIGNS.findall(name)):
        return False
    if is_firm:
        return True
    if written.closing == "." and "." in listed.middle and "." not in written.middle:
        return False  # the stop after "US" ends its sentence, though "U.S." is listed
    return set(_BREAK.findall(written.middle)) <= set(_BREAK.findall(listed.middle))


def _split_marks(text: str) -> _Marked:
    middle = text.strip(_MARKS)
    opening, _, closing = text.partition(middle or " ")
    return _Marked(opening.strip(), middle, closing.strip().replace("’", "'"))
