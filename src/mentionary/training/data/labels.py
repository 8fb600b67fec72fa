"""Sentences, with what is known of their spans."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mentionary.document import Document
from mentionary.text.sentences import short_sentences
from mentionary.text.words import Words


class Label(NamedTuple):
    """A span that is one of `types`. With none, it may be anything."""

    start: int
    stop: int
    types: tuple[str, ...]


class Sentence(NamedTuple):
    """Labels count words. Unless it is `complete`, a span without one may still be a mention."""

    text: str
    size: int  # in words
    labels: list[Label]
    complete: bool = False


def labelled_sentences(
    document: Document, words: Words, labels: Iterable[Label], *, complete: bool = False
) -> Iterator[Sentence]:
    """Cut a document into sentences, with the `labels`, which here count characters."""
    pending = sorted(
        (Label(*words.covering(start, end), types) for start, end, types in labels), reverse=True
    )
    for sentence in short_sentences(words, document.turns):
        own = []
        while pending and pending[-1].start < sentence.stop:
            start, stop, types = pending.pop()
            own.append(Label(start - sentence.start, stop - sentence.start, types))
        yield Sentence(words.surface(sentence.start, sentence.stop), len(sentence), own, complete)
