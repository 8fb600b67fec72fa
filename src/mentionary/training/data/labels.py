"""Sentences, with what is known of their spans."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mentionary.document import Document
from mentionary.text.sentences import short_sentences
from mentionary.text.words import Words


class Label(NamedTuple):
    """What is known of a span.

    Attributes:
        start, stop: Its first word or character, and the one after its last.
        types: With exactly one, the span is a positive of that type. With several, it is left
            unlabelled for those. With none, it is left unlabelled for every type.
    """

    start: int
    stop: int
    types: tuple[str, ...]


class Sentence(NamedTuple):
    """A sentence to train on.

    Attributes:
        text: As written.
        size: In words.
        labels: Their offsets count words.
        is_complete: Whether the user vouches that it has no other mention.
    """

    text: str
    size: int
    labels: list[Label]
    is_complete: bool = False


def labelled_sentences(
    document: Document, words: Words, labels: Iterable[Label]
) -> Iterator[Sentence]:
    """Cut a document into labelled sentences.

    Args:
        document: The text and its turns.
        words: Its words.
        labels: Their offsets count the document's characters.
    """
    pending = []
    for label in labels:
        start, stop = words.covering(label.start, label.stop)
        pending.append(Label(start, stop, label.types))
    pending.sort(reverse=True)  # so that the next label in the text is popped first

    for sentence in short_sentences(words, document.turns):
        inside = []
        while pending and pending[-1].start < sentence.stop:
            start, stop, types = pending.pop()
            inside.append(Label(start - sentence.start, stop - sentence.start, types))
        text = words.surface(sentence.start, sentence.stop)
        yield Sentence(text, len(sentence), inside)
