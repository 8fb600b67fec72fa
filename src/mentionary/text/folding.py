"""Folding: the one normalisation under which the ways to write a name are the same.

A folded name is its normalised words run together, without the marks that people leave out. So
"COVID-19", "Covid 19" and "COVID19" all fold to "covid19". That finds candidates, and
`have_same_words` then rules out those that only run together alike, as "the rapist" does.

It builds on `name_key`, which stored models are keyed by and which therefore cannot change.
"""

import html
import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import compress, count

import regex

from mentionary.text.normalisation import SOFT_HYPHEN, name_key, normalise_word

OPTIONAL_MARKS = frozenset(".,:!_'")
# `name_key` takes the "s" off "NodeJS", so the short word "js" must lose it too.
_SHORT_PLURAL = re.compile(r"s\b(?<=[^\Wsui]s)(?<!\w{4})")
_HTML_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{2,5}|#[xX][0-9a-fA-F]{2,4});")
# Trademark signs, and a footnote's sign after a word. The ² of "m²" or "Ca²⁺" is no footnote.
_NOTE_SIGNS = regex.compile(r"[®™©℠†‡]|[¹²³⁰⁴-⁹](?<=(?:\p{L}{3}|\p{L}-?[0-9]+).)[¹²³⁰⁴-⁹]*")
_FOOTNOTE_IN_A_LIST = re.compile(r"(?<=[^\W\d]{2}[\w.])(?:\*+|\s?\[(?:\d{1,2}|[a-z])\])$")
# A mark that may be left out between two parts of a word, and the space between two initials.
_JOINT = re.compile(
    r"(?<=[^\W_])[-\u2010\u2011\u2013._'’](?!s\b)(?=[^\W\d_])"
    r"|(?:(?<=[^\W\d_])|(?<=\d{3}))[-\u2010\u2011\u2013._](?=\d)"
    r"|(?<=\b[A-Z])\. (?=[A-Z]\.)"
)
# Where a space may be put into a word: "Exxon|Mobil", "COVID|19".
_SEAM = re.compile(r"(?<=[a-zA-Z]{2}[a-z])(?=[A-Z][a-zA-Z])|(?<=[a-zA-Z]{3})(?=\d)")
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx".split()
_TO_ARABIC = {numeral: str(number) for number, numeral in enumerate(_ROMAN, 1)}
_TO_ROMAN = {number: numeral for numeral, number in _TO_ARABIC.items()}
_OTHER_NUMERAL = _TO_ARABIC | _TO_ROMAN
_NUMERAL = re.compile(rf" (?=[ivx\d])({'|'.join(_OTHER_NUMERAL)})\b")
_ENDS_IN_A_SMALL_LETTER = re.compile(r"\b[ivx]$")  # which is no numeral in "Norvik v Quillon"
_DOTTED_ACRONYM_LENGTHS = range(3, 7)  # in letters, as of "U.P.S."


def plain_reading(text: str) -> str:
    """A `text` with its HTML entities decoded, and without trademark and footnote signs.

    The result is as long as the text, so that offsets carry over.
    """
    if "&" in text:
        text = _HTML_ENTITY.sub(_decoded_and_padded, text)
    return without_note_signs(text)


def without_note_signs(text: str) -> str:
    """A `text` with spaces in place of its trademark and footnote signs."""
    if text.isascii():
        return text
    return _NOTE_SIGNS.sub(lambda signs: " " * len(signs[0]), text)


def plain_name(name: str) -> str:
    """A listed `name` without HTML entities, trademark signs, or a footnote such as "[2]"."""
    if name.endswith(("*", "]")):
        name = _FOOTNOTE_IN_A_LIST.sub("", name)
    padded = plain_reading(name)
    if padded == name:
        return name
    return " ".join(padded.replace(SOFT_HYPHEN, "").split())


@lru_cache(maxsize=50_000)
def fold_word(form: str) -> str:
    """What one word of a text adds to a folded name. For an optional mark that is nothing."""
    return fold_key(normalise_word(form))


def fold_text(
    forms: Iterable[str], fold: Callable[[str], str] = fold_word
) -> tuple[list[str], list[int]]:
    """Fold the words of a text, and leave out those that fold to nothing, such as hyphens.

    Args:
        forms: The words as written.
        fold: Gives what a word adds to a folded name.

    Returns:
        The folded words, and the index of each among the `forms`.
    """
    folded = list(map(fold, forms))
    return list(filter(None, folded)), list(compress(count(), folded))


def fold_key(key: str) -> str:
    """The folded name for a `name_key`."""
    if key.isalnum() and not key.endswith("s"):  # as most words are
        return key
    return fold_words(key).replace(" ", "")


def fold_words(keys: str) -> str:
    """Fold the words of a `name_key`, or of one on each line, and keep the spaces between them."""
    for mark in OPTIONAL_MARKS:
        keys = keys.replace(mark, "")
    return _SHORT_PLURAL.sub("", keys).replace("&", "and")


def other_numerals(keys: str) -> str:
    """Swap Roman and Arabic numerals in a `name_key`, or in one on each line."""
    return _NUMERAL.sub(lambda numeral: f" {_OTHER_NUMERAL[numeral[1]]}", keys)


def acronym_keys(name: str) -> list[str]:
    """The keys of a `name` in capitals without stops and with them: "UPS" and "U.P.S.".

    They may differ in a last "s". A name that is too short or too long for stops has neither.
    """
    letters = name.replace(".", "")
    if len(letters) in _DOTTED_ACRONYM_LENGTHS and letters.isalpha():
        return [name_key(letters), " ".join(letters.lower())]
    return []


def joined(name: str) -> str:
    """A `name` without the hyphens, stops and apostrophes inside its words."""
    return _JOINT.sub("", name)


def have_same_words(one: str, other: str) -> bool:
    """Whether two names have the same words, if these may be joined at a mark or cut at a seam."""
    return not _word_sequences(one).isdisjoint(_word_sequences(other))


def _decoded_and_padded(entity: re.Match[str]) -> str:
    return html.unescape(entity[0]).rjust(len(entity[0]), SOFT_HYPHEN)


def _word_sequences(name: str) -> set[tuple[str, ...]]:
    """Each way to read a name as words: as written, joined or cut, and with Arabic numerals."""
    may_have_numerals = not _ENDS_IN_A_SMALL_LETTER.search(name)
    sequences = set()
    for spelling in {name, joined(name), _SEAM.sub(" ", name)}:
        normalised = name_key(spelling).replace("&", "and").split(" ")
        words = [word for word in normalised if word not in OPTIONAL_MARKS]
        sequences.add(tuple(words))
        if may_have_numerals:
            later_words = [_TO_ARABIC.get(word, word) for word in words[1:]]
            sequences.add(tuple(words[:1] + later_words))
    return sequences
