"""The span encoder's inputs: sentences with all their spans, and names in their contexts."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from mentionary.text.passages import Passage, cut_passages
from mentionary.text.subwords import SubwordTokenizer
from mentionary.text.words import word_forms, word_shape

MAX_WIDTH = 10  # the most words in a span, where each punctuation mark is a word
_CONTEXT_WORDS = 6  # on either side of an example
_MAX_EXAMPLE_WORDS = 16  # of a longer name or description, the encoder reads only the start


class Example(NamedTuple):
    """A name among the words around it. It is `words[start:stop]`."""

    words: tuple[str, ...]
    start: int
    stop: int

    @classmethod
    def in_context(cls, sentence: Sequence[str], start: int, stop: int) -> Self:
        """The name `sentence[start:stop]`, with a few words on either side."""
        stop = min(stop, start + _MAX_EXAMPLE_WORDS)
        first = max(start - _CONTEXT_WORDS, 0)
        words = tuple(sentence[first : stop + _CONTEXT_WORDS])
        return cls(words, start - first, stop - first)

    @classmethod
    def alone(cls, name: str) -> Self:
        """A `name` with no context. An empty one reads "?"."""
        words = tuple(word_forms(name)[:_MAX_EXAMPLE_WORDS]) or ("?",)
        return cls(words, 0, len(words))

    @classmethod
    def of_title(cls, title: str) -> Self:
        """A type's name or description as plain words: "SIDE_EFFECT" reads "side effect"."""
        return cls.alone(title.lower().replace("_", " "))

    def passage(self, subwords: SubwordTokenizer) -> Passage:
        """These words as `subwords` tokenises them, with the name as the only span."""
        words = _readable(self.words, subwords)
        pieces = [subwords.prefix, *map(subwords.of, words), subwords.suffix]
        sizes = np.array([len(piece) for piece in pieces])
        shapes = np.array([0, *map(word_shape, words), 0])
        return Passage(
            first_word=0,
            tokens=np.fromiter(chain.from_iterable(pieces), np.int64),
            shapes=shapes.repeat(sizes),
            edges=sizes.cumsum()[:-1],
            spans=np.array([[self.start, self.stop]]),
        )


def sentence_passages(
    words: Sequence[str], sentences: Sequence[range], subwords: SubwordTokenizer
) -> Iterator[Passage]:
    """Tokenise sentences, each with every span that could be a name.

    Args:
        words: The words of a text, or of several texts end to end.
        sentences: The ranges of them to cover.
        subwords: The encoder's tokenizer.
    """
    readable = list(words)
    for sentence in sentences:
        place = slice(sentence.start, sentence.stop)
        readable[place] = _readable(words[place], subwords)
    return cut_passages(readable, sentences, subwords, MAX_WIDTH)


def _readable(sentence: Sequence[str], subwords: SubwordTokenizer) -> Sequence[str]:
    """A sentence in capitals goes into small letters, if the tokenizer would shatter its words."""
    if subwords.is_cased and len(sentence) > 1 and "".join(sentence).isupper():
        return [word.lower() for word in sentence]
    return sentence


def encoder_inputs(passages: Sequence[Passage]) -> dict[str, NDArray[Any]]:
    """Stack passages into arrays, padding the shorter ones with zeros.

    Args:
        passages: At least one.

    Returns:
        `tokens` and `shapes`, each (passages, length). `pooling`, (passages, words, length), whose
        rows average the tokens of one word. `rows`, `starts` and `stops`, each (spans,), which give
        a span's passage and its words there.
    """
    length = max(len(passage.tokens) for passage in passages)
    most_edges = max(len(passage.edges) for passage in passages)
    tokens = np.zeros((len(passages), length), np.int64)
    shapes = np.zeros_like(tokens)
    edges = np.full((len(passages), most_edges), length)
    for row, passage in enumerate(passages):
        tokens[row, : len(passage.tokens)] = passage.tokens
        shapes[row, : len(passage.tokens)] = passage.shapes
        edges[row, : len(passage.edges)] = passage.edges

    positions = np.arange(length)
    word_starts = edges[:, :-1, None]
    word_stops = edges[:, 1:, None]
    is_in_word = (word_starts <= positions) & (positions < word_stops)  # (passages, words, length)
    word_sizes = np.diff(edges).clip(min=1).astype(np.float32)
    spans = np.concatenate([passage.spans for passage in passages])
    span_counts = [len(passage.spans) for passage in passages]
    return {
        "tokens": tokens,
        "shapes": shapes,
        "pooling": is_in_word / word_sizes[:, :, None],
        "rows": np.arange(len(passages)).repeat(span_counts),
        "starts": np.ascontiguousarray(spans[:, 0]),
        "stops": np.ascontiguousarray(spans[:, 1]),
    }
