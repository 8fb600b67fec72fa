"""Finding names in their inflected forms, in languages other than English."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from mentionary.lexicon.index import KeyIndex
from mentionary.text.folding import fold_text
from mentionary.text.languages import (
    ENGLISH,
    detect_language,
    has_korean,
    is_english_word,
    is_plainly_english,
    lemmatiser,
    possible_stems,
    stem_of,
    without_particles,
)
from mentionary.text.normalisation import normalise_word
from mentionary.text.words import Words, word_forms

_SAMPLED_NAMES = 200  # that tell whether a list is English
_LEAST_ENGLISH_SHARE = 0.8  # of their words


class _Lemmas(NamedTuple):
    """A lexicon in one language.

    Attributes:
        lemma: Gives a word's dictionary form.
        names: The numbers of the listed names, by the dictionary forms of their words.
    """

    lemma: Callable[[str], str]
    names: KeyIndex


class Inflections:
    """Reads a text's words as forms of listed ones. All is built when a text first needs it.

    Args:
        names: The listed names, which are numbered by their place in this list.
        languages: The languages that the texts are known to be in. With none, any may be.

    Attributes:
        language_of: Gives a text's language, or English if no other could change its matches.
    """

    def __init__(self, names: Sequence[str], languages: Sequence[str]) -> None:
        self._names = names
        self._languages = tuple(languages)
        self.language_of = lru_cache(maxsize=1)(self._language_of)  # a finder asks, then a linker
        self._lemmas = cache(self._lemmatise_names)
        self._may_be_inflected = lru_cache(maxsize=50_000)(self._is_near_a_listed_word)

    def readings(self, text: str) -> list[str]:
        """A Korean `text` without the particles after listed words, and nothing for any other."""
        return [without_particles(text, self._normalised_words)] if has_korean(text) else []

    def spans(self, words: Words, language: str) -> list[tuple[int, int]]:
        """The start and stop of each run of `words` that has a name's lemmas, in a `language`."""
        lemmas = self._lemmas(language)
        if lemmas is None:
            return []
        lemmatised, places = fold_text(words.forms, lemmas.lemma)
        runs = lemmas.names.runs(lemmatised)
        return [(places[first], places[last] + 1) for first, last, _ in runs]

    def numbers(self, surface: str, language: str) -> list[int]:
        """The numbers of the names that a `surface` is a form of, in a `language`."""
        lemmas = self._lemmas(language)
        if lemmas is None:
            return []
        forms = _words_of(surface)
        key = "".join(map(lemmas.lemma, forms))
        numbers = []
        for number in lemmas.names.numbers(key):
            if _start_alike(_words_of(self._names[number]), forms):
                numbers.append(number)
        return numbers

    def _language_of(self, text: str) -> str:
        if self._languages == (ENGLISH,) or is_plainly_english(text):
            return ENGLISH
        if len(self._languages) == 1:
            return self._languages[0]
        if not any(map(self._may_be_inflected, word_forms(text))) or self._is_english_list:
            return ENGLISH
        return detect_language(text, self._languages)

    def _is_near_a_listed_word(self, form: str) -> bool:
        """Whether a word is neither listed nor English, but has the stem of a listed word."""
        if len(form) < 3 or not form.isalpha() or normalise_word(form) in self._normalised_words:
            return False
        return not self._stems.isdisjoint(possible_stems(form)) and not is_english_word(form)

    def _lemmatise_names(self, language: str) -> _Lemmas | None:
        lemma = lemmatiser(language)
        if lemma is None:
            return None
        names = list(map(_words_of, self._names))
        lemmatised = [" ".join(map(lemma, forms)) for forms in names]
        # A name also stands as typed, since the dictionary takes a small "pumpe" for a verb.
        as_typed = [" ".join(forms).casefold() for forms in names]
        numbers = list(range(len(names)))
        return _Lemmas(lemma, KeyIndex(lemmatised + as_typed, numbers + numbers))

    @cached_property
    def _is_english_list(self) -> bool:
        """Whether the names are English, so that a text's jargon is no sign of another language."""
        step = len(self._names) // _SAMPLED_NAMES + 1
        forms = word_forms(" ".join(self._names[::step]))
        words = [form for form in forms if form.isalpha() and len(form) > 2]
        return sum(map(is_english_word, words)) >= _LEAST_ENGLISH_SHARE * len(words)

    @cached_property
    def _forms(self) -> set[str]:
        """The distinct words of the names. Repeats go before the costlier splitting into words."""
        chunks = set(" ".join(self._names).split())
        return set(word_forms(" ".join(chunks)))

    @cached_property
    def _normalised_words(self) -> set[str]:
        return set(map(normalise_word, self._forms))

    @cached_property
    def _stems(self) -> set[str]:
        return {stem_of(form) for form in self._forms if form.isalpha() and not form.isupper()}


def _words_of(name: str) -> list[str]:
    """The words of a name as written, without hyphens and possessives."""
    return list(filter(normalise_word, word_forms(name)))


def _start_alike(listed: Sequence[str], written: Sequence[str]) -> bool:
    """Whether each written word starts as its listed word does.

    The dictionary also takes the verb "isst" to "essen", which is not the listed "Essen".
    """
    if len(listed) != len(written):
        return False
    pairs = zip(listed, written, strict=True)
    return all(stem_of(form).startswith(stem_of(word)[:2]) for word, form in pairs)
