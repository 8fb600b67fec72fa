"""Word vectors from the encoder of `people`, which was fine-tuned to point at antecedents."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from mentionary.dialogue.encoder import FrozenEncoder, encoder_inputs
from mentionary.text.subwords import SubwordTokenizer
from mentionary.text.words import Words
from mentionary.utils.onnx import on_all_cores

Halves = NDArray[np.float16]
Real = TypeVar("Real", np.float16, np.float32)
QUERY_SIZE = 192
POINTER_SIZE = 2 * QUERY_SIZE + 2  # the end of a word's vector, which `Pointing` describes
_WINDOW_TOKENS = 254  # 256 with the special tokens
_WORDS_BEFORE = 18  # that a window reads for context, since an antecedent stands before
_WORDS_AFTER = 4
_STRETCH = 4096  # words whose vectors are in memory at once


class EncoderWindow(NamedTuple):
    """What the encoder reads in one pass.

    Attributes:
        words: The words that get their vectors from it.
        tokens: (tokens,), their token ids, with context and the special tokens.
        ends: (2, words), the index of each word's first token, and of its last.
    """

    words: range
    tokens: NDArray[np.int64]
    ends: NDArray[np.int64]


def cut_windows(forms: Sequence[str], subwords: SubwordTokenizer) -> Iterator[EncoderWindow]:
    """Cover some words with overlapping windows, which run on across sentences and turns.

    Args:
        forms: The words.
        subwords: The encoder's tokenizer.
    """
    ids = list(map(subwords.of, forms))
    edges = np.cumsum([0, *map(len, ids)])  # the number of tokens before each word
    first = 0
    while first < len(forms):
        # The window reads the words from `start` to `stop`, and owns those from `first` to `last`.
        earliest = int(np.searchsorted(edges, edges[first] - _WINDOW_TOKENS // 4))
        start = max(first - _WORDS_BEFORE, earliest)
        stop = int(np.searchsorted(edges, edges[start] + _WINDOW_TOKENS, side="right")) - 1
        last = stop if stop == len(forms) else stop - _WORDS_AFTER
        tokens = [*subwords.prefix, *chain.from_iterable(ids[start:stop]), *subwords.suffix]
        owned = edges[first : last + 1] - edges[start] + len(subwords.prefix)
        yield EncoderWindow(
            range(first, last), np.array(tokens), np.stack([owned[:-1], owned[1:] - 1])
        )
        first = last


def split_pointers(vectors: NDArray[Real]) -> tuple[NDArray[Real], NDArray[Real]]:
    """Split vectors (..., size) into the outputs of the encoder's layers, and its pointers."""
    return vectors[..., :-POINTER_SIZE], vectors[..., -POINTER_SIZE:]


def word_vectors(encoder: FrozenEncoder, words: Words) -> Iterator[Halves]:
    """Each word's vector, which is the mean of its first token's and its last token's.

    Args:
        encoder: The encoder of `people`.
        words: A document's words.

    Yields:
        The vectors in stretches of (words, size), so that a long text is never in memory whole.
    """

    def encode(window: EncoderWindow) -> Halves:
        [states] = encoder.graph(encoder_inputs(window.tokens[None]))[0]
        vectors: Halves = states[window.ends].mean(axis=0).astype(np.float16)
        return vectors

    for start in range(0, len(words), _STRETCH):
        windows = cut_windows(words.forms[start : start + _STRETCH], encoder.subwords)
        yield np.vstack(on_all_cores(encode, windows))
