"""Normalising words, so that the spellings of one name share a key.

Stored linkers hold these keys, and hashes of these words, so what `normalise_word` and `name_key`
give cannot change. Whatever more lookup should ignore goes into `folding`.
"""

import re
import unicodedata
from collections.abc import Collection
from functools import cache, lru_cache

import regex

from mentionary.text.words import word_forms

NORMALISATION_VERSION = 3  # raise it when keys change, so that cached ones are made again
HYPHENS = frozenset("-\u2010\u2011\u2012\u2013\u2212")
SOFT_HYPHEN = "\u00ad"  # joins the letters around it into one word, and is no part of a key
_INVISIBLE = regex.compile(r"[\p{Cf}\p{Cs}\s]")  # Cs: half an emoji, which JSON can hold
_PLAIN_QUOTES = str.maketrans("‘’‚“”„", "'''\"\"\"")
# In other scripts a mark may be a vowel, or make another letter.
_ACCENTS = regex.compile(r"(?<=[\p{Latin}\p{Greek}])\p{Mn}+|(?<=[еЕ])\u0308")
_STROKED = str.maketrans("ıłøđðħŁØĐÐĦ", "iloddhLODDH")  # Unicode does not decompose these
_WRITTEN_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "æ": "ae", "œ": "oe", "þ": "th"})
_BARE_UMLAUTS = str.maketrans("äöüÄÖÜ\u0308", f"aouAOU{SOFT_HYPHEN}")
_LONE_GREEK_LETTER = regex.compile(r"(?<!\p{Greek})[α-ω](?!\p{Greek})")
_LINE_END_HYPHEN = re.compile(r"[-\u00ad\u2010](?<=[^\W\d].)[ \t]*\r?\n[ \t]*(?=[^\W\d])")
# The letter that British spelling has and American lacks: anaemia, oedema, tumour.
_BRITISH_LETTER = regex.compile(
    r"a(?=em[a-z]|esth|etiol)|(?<=p)a(?=ed)|(?<=ph)a(?=eo)|(?<=[cfn])a(?=e[cs][a-z])"
    r"|o(?=edem|esoph|estr[aou])|(?<=rrh|pn)o(?=e)|(?<=[cf])o(?=eli|et[au])"
    r"|(?<=[a-z]{3}o)u(?=r(?:al)?$)"
)
_BRITISH_ENDINGS = {"isation": "ization", "ised": "ized", "bre": "ber", "tre": "ter"}
_ANY_BRITISH_ENDING = tuple(_BRITISH_ENDINGS)
# English words that would be another word without their last letter.
_NO_PLURALS = frozenset(
    """aerobics besides customs does economics ethics goods lens mars mathematics means mechanics
    news odds physics politics species statistics thanks wales""".split()
)


def normalise_unicode(form: str) -> str:
    """A word in one Unicode form, with plain quotes and without invisible characters."""
    if form.isascii():
        return form
    composed = unicodedata.normalize("NFKC", form)
    return _INVISIBLE.sub("", composed).translate(_PLAIN_QUOTES)


def strip_accents(text: str) -> str:
    """A `text` without the accents of its Latin and Greek letters."""
    if text.isascii():
        return text
    decomposed = unicodedata.normalize("NFD", text)
    bare = _ACCENTS.sub("", decomposed).translate(_STROKED)
    return unicodedata.normalize("NFC", bare)


@lru_cache(maxsize=50_000)
def normalise_word(form: str) -> str:
    """A word without its case, accents, plural ending and regional spelling.

    A hyphen or a possessive becomes "". A lone Greek letter becomes its name, as a word of its
    own: "TNFβ" gives "tnf beta".
    """
    if len(form) > 2 and form[-1] == "s" and form[:-1].isupper():  # an acronym's plural: "ECGs"
        form = form[:-1]
    word = _lower_case(form)
    if word in HYPHENS or word == "'s":
        return ""
    if word.isascii():
        return _american_spelling(_stem(word))
    parts = _LONE_GREEK_LETTER.sub(_greek_letter_name, word).split()
    return " ".join(_american_spelling(_stem(part)) for part in parts)


def name_key(name: str) -> str:
    """The normalised words of a `name`, joined by spaces."""
    words = map(normalise_word, word_forms(name))
    return " ".join(filter(None, words))


def respellings(text: str) -> list[str]:
    """Other readings of a `text`, each as long as it, so that offsets carry over.

    One key cannot cover these. A hyphen at the end of a line may join two words or break one, and
    people write "ü" as "ue" or as "u".
    """
    readings = []
    rejoined = text
    if "\n" in text:
        rejoined = _LINE_END_HYPHEN.sub(lambda gap: SOFT_HYPHEN * len(gap[0]), text)
        if rejoined != text:
            readings.append(rejoined)
    if not text.isascii():
        without_umlauts = rejoined.translate(_BARE_UMLAUTS)
        if without_umlauts != rejoined:
            readings.append(without_umlauts)
    return readings


def is_false_stem(one: str, other: str) -> bool:
    """Whether two names share a key, though a word of one is no form of the other's.

    The key of "Julie" is that of "July", since either could have the plural "Julies". And
    "Williams" is not several of "William".
    """
    for forms in zip(_lettered_words(one), _lettered_words(other), strict=False):
        short, long = sorted(map(_lower_case, forms), key=len)
        if short == long:
            continue
        if long == f"{short}s":
            if all(map(str.istitle, forms)) and short in given_names():
                return True
        elif long.endswith("e") and _stem(long) == short:
            return True
    return False


@cache
def given_names() -> Collection[str]:
    """Common English first names, in lower case."""
    from nicknames import NickNamer

    return frozenset(NickNamer().nickname_lookup)


def _lower_case(form: str) -> str:
    if form.isascii():
        return form.lower()
    caseless = normalise_unicode(form).casefold()
    return strip_accents(caseless.translate(_WRITTEN_OUT))


def _lettered_words(name: str) -> list[str]:
    return [form for form in word_forms(name) if form[0].isalpha()]


def _greek_letter_name(letter: regex.Match[str]) -> str:
    name = unicodedata.name(letter[0]).split()[-1].lower()  # of "GREEK SMALL LETTER BETA"
    return f" {name.replace('lamda', 'lambda')} "


def _american_spelling(word: str) -> str:
    if len(word) < 5:
        return word
    if "ae" in word or "oe" in word or "our" in word:
        word = _BRITISH_LETTER.sub("", word)
    if word.endswith(_ANY_BRITISH_ENDING):
        british = next(filter(word.endswith, _BRITISH_ENDINGS))
        return word.removesuffix(british) + _BRITISH_ENDINGS[british]
    return word


def _stem(word: str) -> str:
    """What an English singular shares with its regular plural. It need not be a word."""
    if len(word) < 4 or word[-1] not in "se" or not word.isalpha() or word in _NO_PLURALS:
        return word
    if word.endswith("es") and word[:-2] in _NO_PLURALS:  # "lenses"
        return word[:-2]
    if word.endswith("s") and not word.endswith(("ss", "us", "is")):
        word = word[:-1]
    if len(word) > 3 and word.endswith("ie"):  # "bodies"
        return word[:-2] + "y"
    if word.endswith(("sse", "xe", "che", "she")):  # "boxes"
        return word[:-1]
    if len(word) > 5 and word.endswith("use"):  # "viruses"
        return word[:-1]
    return word
