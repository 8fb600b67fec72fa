"""The names that a mention stands for, once the document's abbreviations are spelled out."""

from itertools import pairwise

import regex

from mentionary.document import Document
from mentionary.text.abbreviations import find_definitions, is_acronym

_WORD = regex.compile(r"\w+")
_BRACKETED = regex.compile(r" ?\(([\w-]{2,})[);,]")
_LONGEST_ACRONYM = 11  # characters, of one that stands in brackets after a mention


class LongForms:
    """Spells out the acronyms that a document defines, or puts in brackets after a mention.

    Args:
        document: A text and its mentions.
    """

    def __init__(self, document: Document) -> None:
        self._long_forms: dict[str, list[str]] = {}  # by short form, without a plural's "s"
        if "(" in document.text or "[" in document.text:
            self._add_definitions(document)
            self._add_bracketed_acronyms(document)

    def __call__(self, text: str) -> list[str]:
        """What the `text` of a mention may stand for.

        Returns:
            For a short form, its long forms, the longest first. For any other text, that text, and
            then the text with the short forms in it spelled out, if it has any.
        """
        long_forms = self._long_forms.get(text.removesuffix("s"))
        if long_forms:
            return long_forms
        for short_form in self._long_forms:
            if short_form in text:
                spelled_out = _WORD.sub(self._spelled_out, text)
                return [text] if spelled_out == text else [text, spelled_out]
        return [text]

    def _add_definitions(self, document: Document) -> None:
        mention_ending_at = {mention.end: mention for mention in document.mentions}
        for short_form, definition in find_definitions(document.text).items():
            long_forms = [document.text[definition.start : definition.end]]
            # The mention there may have more words, which the short form's letters skip.
            mention = mention_ending_at.get(definition.end)
            if mention and mention.text not in long_forms:
                long_forms.append(mention.text)
            long_forms.sort(key=len, reverse=True)
            self._long_forms[short_form.removesuffix("s")] = long_forms

    def _add_bracketed_acronyms(self, document: Document) -> None:
        """Add those whose letters do not spell the mention, as in "myotonic dystrophy (DM)"."""
        for mention, following in pairwise(document.mentions):
            if following.start - mention.end > len(" ("):
                continue
            bracket = _BRACKETED.match(document.text, mention.end)
            is_bracketed = bracket and bracket.span(1) == (following.start, following.end)
            if is_bracketed and is_acronym(following.text, longest=_LONGEST_ACRONYM):
                self._long_forms.setdefault(following.text.removesuffix("s"), [mention.text])

    def _spelled_out(self, word: regex.Match[str]) -> str:
        """The shortest long form of a word, or the word itself."""
        long_forms = self._long_forms.get(word[0].removesuffix("s"))
        return long_forms[-1] if long_forms else word[0]
