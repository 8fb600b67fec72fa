"""Folding words, so that the spellings of one name share a key."""

import unicodedata
from functools import lru_cache

import regex

from mentionary.text.words import word_forms

NORMALISATION_VERSION = 2  # raise it when keys change, so that cached ones are made again
HYPHENS = frozenset("-\u2010\u2011\u2012\u2013\u2212")
_INVISIBLE = regex.compile(r"[\p{Cf}\p{Cs}\s]")  # Cs: half an emoji, which JSON can hold
_PLAIN_QUOTES = str.maketrans("‘’‚“”„", "'''\"\"\"")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
# The letter that British spelling has and American lacks: anaemia, oedema, tumour.
_BRITISH_LETTER = regex.compile(
    r"a(?=em[a-z]|esth|etiol)|(?<=p)a(?=ed)|(?<=ph)a(?=eo)|(?<=[cfn])a(?=e[cs][a-z])"
    r"|o(?=edem|esoph|estr[aou])|(?<=rrh|pn)o(?=e)|(?<=[cf])o(?=eli|et[au])"
    r"|(?<=[a-z]{3}o)u(?=r(?:al)?$)"
)
_BRITISH_ENDINGS = {"isation": "ization", "ised": "ized", "bre": "ber", "tre": "ter"}
_ENDINGS = tuple(_BRITISH_ENDINGS)


def normalise_unicode(form: str) -> str:
    """A word in one Unicode form, with plain quotes and without invisible characters."""
    if form.isascii():
        return form
    return _INVISIBLE.sub("", unicodedata.normalize("NFKC", form)).translate(_PLAIN_QUOTES)


@lru_cache(maxsize=50_000)
def normalise_word(form: str) -> str:
    """A word without its case, plural ending and regional spelling.

    A hyphen or a possessive folds to nothing.
    """
    if len(form) > 2 and form[-1] == "s" and form[:-1].isupper():
        form = form[:-1]
    word = (
        form.lower() if form.isascii() else normalise_unicode(form).casefold().translate(_UMLAUTS)
    )
    return "" if word in HYPHENS or word == "'s" else _respell(_stem(word))


def name_key(name: str) -> str:
    """The folded words of a name, joined by spaces."""
    return " ".join(filter(None, map(normalise_word, word_forms(name))))


def _respell(word: str) -> str:
    if len(word) < 5:
        return word
    if "ae" in word or "oe" in word or "our" in word:
        word = _BRITISH_LETTER.sub("", word)
    if word.endswith(_ENDINGS):
        british = next(filter(word.endswith, _ENDINGS))
        return word.removesuffix(british) + _BRITISH_ENDINGS[british]
    return word


def _stem(word: str) -> str:
    """What an English singular shares with its regular plural. It need not be a word."""
    if len(word) < 4 or not word.isalpha():
        return word
    if word.endswith("s") and not word.endswith(("ss", "us", "is")):
        word = word[:-1]
    if len(word) > 3 and word.endswith("ie"):
        return word[:-2] + "y"
    if word.endswith(("sse", "xe", "che", "she")) or (len(word) > 5 and word.endswith("use")):
        return word[:-1]
    return word
