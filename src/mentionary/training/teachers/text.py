"""A corpus as one run of words, so that teachers can work on arrays."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import accumulate

import numpy as np

from mentionary.document import Mention
from mentionary.text.normalisation import normalise_word
from mentionary.text.sentences import short_sentences
from mentionary.text.words import Words

Span = tuple[int, int]  # the start and stop word in a `FlatText`


class FlatText:
    """The words of some documents, numbered from the first document to the last.

    Attributes:
        forms: Each word as written.
        keys: Each word normalised. A hyphen or a possessive is "".
        sentences: The words of each sentence.
        sentence_of: (words,), the index of each word's sentence.
        is_joined: Whether each word follows the one before with no space, as in "node.js".
    """

    def __init__(self, documents: Sequence[Words]) -> None:
        self._documents = documents
        self._firsts = list(accumulate(map(len, documents), initial=0))
        self.forms = [form for words in documents for form in words.forms]
        self.keys = list(map(normalise_word, self.forms))
        self.is_joined = [
            index > 0 and not words.gap_before(index)
            for words in documents
            for index in range(len(words))
        ]
        self.sentences = [
            range(first + sentence.start, first + sentence.stop)
            for first, words in zip(self._firsts, documents, strict=False)
            for sentence in short_sentences(words)
        ]
        sizes = np.fromiter(map(len, self.sentences), np.int64)
        self.sentence_of = np.arange(len(sizes)).repeat(sizes)

    def __len__(self) -> int:
        return len(self.forms)

    def key(self, span: Span) -> str:
        """What all spellings of a span's phrase share: its normalised words."""
        return " ".join(filter(None, self.keys[slice(*span)]))

    def beside(self, word: int, step: int) -> list[int]:
        """The word `step` places from this one, if both are in one sentence of the text."""
        is_there = word < len(self) and word + step in self.sentences[self.sentence_of[word]]
        return [word + step] * is_there

    def are_content(self, function_words: Collection[str]) -> list[bool]:
        """Whether each word may begin or end a name: it is no sign and no function word."""
        return [
            form[0].isalnum() and bool(key) and form.lower() not in function_words
            for form, key in zip(self.forms, self.keys, strict=True)
        ]

    def surface(self, words: range) -> str:
        """Some words as one line of text, with a space wherever there was any."""
        return "".join(" " * (not self.is_joined[word]) + self.forms[word] for word in words)

    def spans(self, mentions: Iterable[Iterable[Mention]]) -> dict[Span, Mention]:
        """The mentions of each document, by their spans. One that covers no word is left out."""
        return {
            (first + start, first + stop): mention
            for first, words, found in zip(self._firsts, self._documents, mentions, strict=False)
            for mention in found
            for start, stop in [words.covering(mention.start, mention.end)]
            if start < stop
        }

    def mentions(self, typed: Mapping[Span, tuple[str, float]]) -> list[list[Mention]]:
        """The mentions of each document, from a type and a score for each span."""
        mentions: list[list[Mention]] = [[] for _ in self._documents]
        for (start, stop), (type, score) in sorted(typed.items()):
            index = bisect_right(self._firsts, start) - 1
            words, first = self._documents[index], self._firsts[index]
            begin, end = words.offsets(start - first, stop - first)
            mentions[index].append(Mention(begin, end, words.text[begin:end], type, score, "model"))
        return mentions
