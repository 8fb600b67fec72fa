"""Passages: what an encoder reads in one pass, and the spans that are looked at there."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from mentionary.text.folding import HYPHENS
from mentionary.text.pieces import Pieces
from mentionary.text.sentences import windows
from mentionary.text.words import Words, word_shape

Indices = NDArray[np.int64]
_WINDOW_TOKENS = 126
_LEAST_OVERLAP = 8
_BATCH_TOKENS = 384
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
    words: Words, sentences: Sequence[range], pieces: Pieces, max_width: int
) -> Iterator[Passage]:
    """Passages in which each candidate span of up to `max_width` words stands exactly once."""
    ids = list(map(pieces.of, words.forms))
    sizes = list(map(len, ids))
    shapes = np.array(list(map(word_shape, words.forms)), np.int64)
    can_start = np.array([form not in _NEVER_FIRST for form in words.forms], bool)
    can_end = np.array([form not in _NEVER_LAST for form in words.forms], bool)
    specials = (len(pieces.prefix), len(pieces.suffix))
    overlap = max(max_width, _LEAST_OVERLAP)
    for sentence in sentences:
        for read, owned in windows(sentence, sizes, limit=_WINDOW_TOKENS, overlap=overlap):
            starts = np.flatnonzero(can_start[owned.start : owned.stop]) + owned.start
            stops = np.flatnonzero(can_end[read.start : read.stop]) + read.start + 1
            widths = stops - starts[:, None]
            rows, columns = np.nonzero((widths > 0) & (widths <= max_width))
            if len(rows):
                yield Passage(
                    read.start,
                    np.array([*chain(pieces.prefix, *ids[read.start : read.stop], pieces.suffix)]),
                    np.pad(
                        shapes[read.start : read.stop].repeat(sizes[read.start : read.stop]),
                        specials,
                    ),
                    np.cumsum([len(pieces.prefix), *sizes[read.start : read.stop]]),
                    np.column_stack([starts[rows], stops[columns]]) - read.start,
                )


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


def unpadded_batches(passages: Sequence[Passage]) -> Iterator[list[int]]:
    """Batches of one length, longest first. Without padding, no passage can affect another."""
    by_length = defaultdict(list)
    for index, passage in enumerate(passages):
        by_length[len(passage.tokens)].append(index)
    for length, indices in sorted(by_length.items(), reverse=True):
        size = max(_BATCH_TOKENS // length, 1)
        for start in range(0, len(indices), size):
            yield indices[start : start + size]
