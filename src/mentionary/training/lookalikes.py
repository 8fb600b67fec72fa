"""Unlisted phrases that keep standing where listed names do.

Such a phrase recurs, so as a negative it would be learned by heart, against its contexts.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from mentionary.audit.language import function_words
from mentionary.audit.usage import context_of
from mentionary.audit.verdicts import Audit
from mentionary.text.words import Words
from mentionary.training.labels import Label

_WIDEST = 3  # words
_FEWEST_CONTEXTS = 3
_LEAST_FIT = 1.8  # log odds: neighbours that are six times as likely beside a name as by chance


class Lookalikes:
    """The phrases of some texts whose neighbours are clearly those of a type."""

    def __init__(self, audit: Audit, texts: Iterable[Words]) -> None:
        self._matcher = audit.usage.matcher
        self._function_words = function_words(audit.languages)
        contexts = defaultdict(list)
        for words in texts:
            for start, stop, phrase in self._unlisted_phrases(words):
                contexts[phrase].append(context_of(words, start, stop))
        self._phrases = {
            phrase
            for phrase, own in contexts.items()
            if len(set(own)) >= _FEWEST_CONTEXTS and audit.contexts.best_fit(own) >= _LEAST_FIT
        }

    def find(self, words: Words) -> Iterator[Label]:
        """Their spans, in characters."""
        for start, stop, phrase in self._unlisted_phrases(words):
            if phrase in self._phrases:
                yield Label(*words.offsets(start, stop), ())

    def _unlisted_phrases(self, words: Words) -> Iterator[tuple[int, int, str]]:
        matches = self._matcher.find(words)
        matched = {word for m in matches for word in range(*words.covering(m.start, m.end))}
        forms = [form.lower() for form in words.forms]
        run = 0
        for index, form in enumerate(forms):
            is_plain = form.isalpha() and index not in matched and form not in self._function_words
            run = min(run + 1, _WIDEST) if is_plain else 0
            for start in range(index + 1 - run, index + 1):
                yield start, index + 1, " ".join(forms[start : index + 1])
