"""What lookup knows of languages: which one a text is in, and the dictionary forms of its words.

The dictionaries are simplemma's. A stemmer would be smaller, but takes "Eisen" for "Eis" and
"Reise" for "Reis". simplemma unpacks each into the user's cache folder at its first use, which
takes up to a few seconds, and later processes open it at once. The detector takes most of a second
to load, so cheap tests come first.
"""

import re
from collections.abc import Callable, Collection, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from mentionary.text.normalisation import normalise_word, strip_accents

if TYPE_CHECKING:
    from simplemma.strategies import DictionaryFactory

ENGLISH = "en"
_OPENING_CHARACTERS = 600  # enough to tell a language by
_OPENING_WORDS = 75
_ENGLISH_ONLY = frozenset("The This and from that the this were which with you".split())
# These are also words of Dutch, German, Polish and so on, but not several of one language.
_ENGLISH_TOO = frozenset("a an are as at be by for has have in is of on or to was".split())
_FEWEST_ENGLISH_TOO = 5  # in a text that has none of `_ENGLISH_ONLY`
_CHARACTERS_AN_ENGLISH_WORD = 200  # a longer text must have more of these words
_LEAST_ENGLISH_SHARE = 0.6  # of the longer words, for a text to be English by the dictionary
_LEAST_LEAD = 8.0  # of another language over English, in log likelihood
_SIMPLEMMA_CODES = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs"}  # where they differ
_LONGEST_ENDING = 6  # letters
_LONGER_WORD = re.compile(r"[^\W\d_]{4,}")
_HANGUL = re.compile("[가-힣]")
_KOREAN_WORD = re.compile(r"\w{2,40}(?<=[가-힣])")
_PARTICLES = re.compile(
    "(?:은|는|이|가|을|를|의|에|에서|에게|께|께서|한테|로|으로|로서|으로서|로써|으로써|와|과|랑|이랑|하고"
    "|도|만|까지|부터|보다|처럼|마다|조차|마저|밖에|나|이나|라고|이라고|라는|이라는|이다|입니다|였다|이었다"
    "|이며|이고|예요|이에요|들){1,3}"
)


def is_plainly_english(text: str) -> bool:
    """Whether a `text` opens with enough of the commonest English words to need no further look."""
    opening = text[:_OPENING_CHARACTERS]
    if opening.isupper():
        opening = opening.lower()
    if opening.count(" the ") > 1:
        return True
    words = set(opening.split())
    only_english = len(words & _ENGLISH_ONLY)
    also_english = len(words & _ENGLISH_TOO)
    if not only_english:
        return also_english >= _FEWEST_ENGLISH_TOO
    return only_english + also_english > len(opening) // _CHARACTERS_AN_ENGLISH_WORD


def detect_language(text: str, among: Sequence[str] = ()) -> str:
    """The code of a text's language. It is English where the text leaves doubt.

    Args:
        text: A document.
        among: The languages to choose from. By default, all that the detector knows.
    """
    if _has_mostly_english_words(text):
        return ENGLISH
    import py3langid

    log_likelihoods = dict(py3langid.rank(text[:_OPENING_CHARACTERS].lower()))

    def lead_over_english(code: str) -> float:
        english: float = log_likelihoods[ENGLISH]
        return float(log_likelihoods.get(code, english) - english)

    best = max(among or log_likelihoods, key=lead_over_english)
    return best if lead_over_english(best) >= _LEAST_LEAD else ENGLISH


@lru_cache(maxsize=50_000)
def is_english_word(form: str) -> bool:
    """Whether the English dictionary has a word, be it a common word or a name."""
    return bool(_english_lemma(form.lower()) or _english_lemma(form.title()))


@lru_cache(maxsize=50_000)
def is_common_word(form: str) -> bool:
    """Whether the English dictionary has a word in small letters: "Target", and not "Boeing"."""
    return _english_lemma(form.lower()).islower()


@cache
def lemmatiser(language: str) -> Callable[[str], str] | None:
    """The function that gives a word's dictionary form, in lower case.

    Args:
        language: A code that `detect_language` may give.

    Returns:
        None for a language with no dictionary, and for English, whose forms `name_key` covers.
    """
    from simplemma import Lemmatizer
    from simplemma.strategies import DefaultStrategy
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    code = _SIMPLEMMA_CODES.get(language, language)
    if code == ENGLISH or code not in SUPPORTED_LANGUAGES:
        return None
    strategy = DefaultStrategy(dictionary_factory=_dictionaries())
    lemmatize = Lemmatizer(lemmatization_strategy=strategy).lemmatize

    @lru_cache(maxsize=50_000)
    def lemma(form: str) -> str:
        if len(form) < 2 or not form.isalpha():
            return normalise_word(form)
        if form.isupper():
            form = form.title()
        return lemmatize(form, code).casefold()

    return lemma


def stem_of(word: str) -> str:
    """What the forms of a `word` share: it without accents and its last two letters, down to 3."""
    bare = strip_accents(word.casefold())
    return bare[: max(len(bare) - 2, 3)]


def possible_stems(form: str) -> list[str]:
    """The `stem_of` each word that `form` could be an inflection of."""
    bare = strip_accents(form.casefold())
    shortest = max(len(bare) - _LONGEST_ENDING, 2)
    return [bare[:length] for length in range(shortest, len(bare) + 1)]


def has_korean(text: str) -> bool:
    """Whether a `text` has a word in Hangul."""
    return not text.isascii() and _HANGUL.search(text) is not None


def without_particles(text: str, listed: Collection[str]) -> str:
    """A Korean text with spaces in place of the particles that follow listed words.

    A word of one syllable keeps them, since "사과" (apple) is not "사" and the particle "과".

    Args:
        text: A document.
        listed: The normalised words of the lexicon.
    """

    def blanked(word: re.Match[str]) -> str:
        form = word[0]
        if normalise_word(form) in listed:
            return form
        for cut in reversed(range(2, len(form))):
            if _PARTICLES.fullmatch(form, cut) and normalise_word(form[:cut]) in listed:
                return form[:cut].ljust(len(form))
        return form

    return _KOREAN_WORD.sub(blanked, text)


def _has_mostly_english_words(text: str) -> bool:
    words = _LONGER_WORD.findall(text)[:_OPENING_WORDS]
    in_lower_case = list(filter(str.islower, words))  # the others may be names
    if len(in_lower_case) > 2:
        words = in_lower_case
    return sum(map(is_english_word, words)) >= _LEAST_ENGLISH_SHARE * len(words)


def _english_lemma(form: str) -> str:
    """The dictionary form of a word that the dictionary has in this very case, or else ""."""
    from simplemma.strategies import DictionaryLookupStrategy

    return DictionaryLookupStrategy(_dictionaries()).exact_lemma(form, ENGLISH) or ""


@cache
def _dictionaries() -> "DictionaryFactory":
    from simplemma.strategies import TrieDictionaryFactory

    return TrieDictionaryFactory()
