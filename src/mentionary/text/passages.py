"""Passages: what an encoder reads in one pass, and the spans that are looked at there."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from mentionary.text.normalisation import HYPHENS
from mentionary.text.sentences import windows
from mentionary.text.subwords import SubwordTokenizer
from mentionary.text.words import Words, word_shape

Indices = NDArray[np.int64]
_WINDOW_TOKENS = 126
_LEAST_OVERLAP = 8
_NEVER_FIRST = HYPHENS | {*",;:/.!?)]}", "'s", "’s"}
_NEVER_LAST = HYPHENS | set(",;:/([{")


@dataclass(frozen=True, slots=True)
class Passage:
    """A sentence, or a window of a long one."""

    first_word: int  # in the document; the other word indices count from it
    tokens: Indices  # (tokens,), special ones included
    shapes: Indices  # (tokens,), the shape of each token's word
    edges: Indices  # (words + 1,), where each word's tokens begin
    spans: Indices  # (spans, 2), the start and stop word of each candidate


def cut_passages(
    words: Words, sentences: Sequence[range], subwords: SubwordTokenizer, max_width: int
) -> Iterator[Passage]:
    """Passages in which each candidate span of up to `max_width` words stands exactly once."""
    ids = list(map(subwords.of, words.forms))
    sizes = list(map(len, ids))
    # Worked out for the whole document, so that a passage costs only slices.
    edges = np.cumsum([0, *sizes])
    tokens = np.fromiter(chain.from_iterable(ids), np.int64)
    shapes = np.fromiter(map(word_shape, words.forms), np.int64).repeat(sizes)
    spans = candidate_spans(words.forms, max_width)
    first_span = np.searchsorted(spans[:, 0], np.arange(len(words) + 1))
    prefix, suffix = (np.array(own, np.int64) for own in (subwords.prefix, subwords.suffix))
    shapeless = np.zeros_like(prefix), np.zeros_like(suffix)
    overlap = max(max_width, _LEAST_OVERLAP)
    for sentence in sentences:
        for read, owned in windows(sentence, sizes, limit=_WINDOW_TOKENS, overlap=overlap):
            own = spans[first_span[owned.start] : first_span[owned.stop]]
            own = own[own[:, 1] <= read.stop]
            if len(own):
                stretch = slice(edges[read.start], edges[read.stop])
                yield Passage(
                    read.start,
                    np.concatenate([prefix, tokens[stretch], suffix]),
                    np.concatenate([shapeless[0], shapes[stretch], shapeless[1]]),
                    edges[read.start : read.stop + 1] + (len(prefix) - stretch.start),
                    own - read.start,
                )


def candidate_spans(forms: Sequence[str], max_width: int) -> Indices:
    """The start and stop (spans, 2) of each span that no stray punctuation begins or ends."""
    starts = np.flatnonzero([form not in _NEVER_FIRST for form in forms])
    can_end = np.array([form not in _NEVER_LAST for form in forms] + [False] * max_width)
    rows, extra_words = np.nonzero(can_end[starts[:, None] + np.arange(max_width)])
    return np.column_stack([starts[rows], starts[rows] + extra_words + 1])


def scorer_inputs(passages: Sequence[Passage], padding: int = 0) -> dict[str, Indices]:
    """The arrays that the scorer takes. `firsts` and `lasts` index the flattened `tokens`."""
    length = max(len(passage.tokens) for passage in passages)
    tokens = np.full((len(passages), length), padding, np.int64)
    shapes = np.zeros_like(tokens)
    for row, passage in enumerate(passages):
        shapes[row, : len(passage.tokens)] = passage.shapes
        tokens[row, : len(passage.tokens)] = passage.tokens
    bounds = np.concatenate([p.edges[p.spans] + row * length for row, p in enumerate(passages)])
    spans = np.concatenate([passage.spans for passage in passages])
    return {
        "tokens": tokens,
        "shapes": shapes,
        "firsts": np.ascontiguousarray(bounds[:, 0]),
        "lasts": bounds[:, 1] - 1,
        "widths": spans[:, 1] - spans[:, 0],
    }


def unpadded_batches(lengths: Sequence[int], tokens: int) -> Iterator[list[int]]:
    """Batches of one length, longest first. Without padding, no input can affect another."""
    by_length = defaultdict(list)
    for index, length in enumerate(lengths):
        by_length[length].append(index)
    for length, indices in sorted(by_length.items(), reverse=True):
        size = max(tokens // length, 1)
        for start in range(0, len(indices), size):
            yield indices[start : start + size]
