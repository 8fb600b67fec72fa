"""The names that a mention may stand for: with abbreviations spelled out, or several in one."""

from collections.abc import Iterator
from itertools import pairwise

import regex

from mentionary.document import Document
from mentionary.lexicon.coordination import CONJUNCTIONS
from mentionary.text.abbreviations import find_definitions
from mentionary.text.words import word_forms

_WORD = regex.compile(r"\w+")
_BRACKETED_ACRONYM = regex.compile(r" ?\((\p{Lu}[\p{Lu}\d-]{1,9}s?)[);,]")
_MOST_WORDS = 24  # of a mention that is split


class Spellings:
    """Spells out the acronyms that a document defines, or puts in brackets after a mention."""

    def __init__(self, document: Document) -> None:
        by_end = {mention.end: mention for mention in document.mentions}
        self._long_forms: dict[str, list[str]] = {}
        for short, definition in find_definitions(document.text).items():
            forms = [document.text[definition.start : definition.end]]
            if mention := by_end.get(definition.end):  # it may have words that the letters skip
                forms.append(mention.text)
            self._long_forms[short.removesuffix("s")] = sorted(
                dict.fromkeys(forms), key=len, reverse=True
            )
        for long, acronym in pairwise(document.mentions):  # as in "myotonic dystrophy (DM)"
            bracket = _BRACKETED_ACRONYM.match(document.text, long.end)
            if bracket and bracket.span(1) == (acronym.start, acronym.end):
                self._long_forms.setdefault(acronym.text.removesuffix("s"), [long.text])

    def __call__(self, text: str) -> list[str]:
        """A short form's long forms. For any other text, itself, and with short forms spelled."""
        if long_forms := self._long_forms.get(text.removesuffix("s")):
            return long_forms
        if any(map(text.__contains__, self._long_forms)):
            return list(dict.fromkeys([text, _WORD.sub(self._spelled, text)]))
        return [text]

    def _spelled(self, word: regex.Match[str]) -> str:
        return self._long_forms.get(word[0].removesuffix("s"), [word[0]])[-1]


def splits(text: str) -> Iterator[list[str]]:
    """Each way to read a text as several names, which may share their first or last words.

    Among those of "breast and ovarian cancer" is ["breast cancer", "ovarian cancer"].
    """
    forms = word_forms(text)
    if len(forms) > _MOST_WORDS or CONJUNCTIONS.isdisjoint(map(str.lower, forms)):
        return
    runs: list[list[str]] = [[]]
    for form in forms:
        if form == "," or form.lower() in CONJUNCTIONS:
            runs.append([])
        else:
            runs[-1].append(form)
    parts = list(filter(None, runs))
    if len(parts) > 1:
        first, last = parts[0], parts[-1]
        for cut in range(1, len(last) + 1):
            yield list(map(" ".join, [*(part + last[cut:] for part in parts[:-1]), last]))
        for cut in range(1, len(first)):
            yield list(map(" ".join, [first, *(first[:cut] + part for part in parts[1:])]))
