"""The span scorer's inputs: passages of tokens, each with the candidate spans to score there."""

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
# Stored models were trained on these four, so a change needs a new format of the model folder.
_WINDOW_TOKENS = 126  # 128 with the special tokens
_LEAST_OVERLAP = 8  # words
_NEVER_FIRST = HYPHENS | {*",;:/.!?)]}", "'s", "’s"}
_NEVER_LAST = HYPHENS | set(",;:/([{")


@dataclass(frozen=True, slots=True)
class Passage:
    """What an encoder reads in one pass: a sentence, or a window of a long one.

    Attributes:
        first_word: The index of its first word in the document. `spans` count from there.
        tokens: (tokens,), the token ids, special ones included.
        shapes: (tokens,), the `word_shape` of each token's word.
        edges: (words + 1,), where each word's tokens begin, and where the last word's end.
        spans: (spans, 2), the start and stop word of each candidate.
    """

    first_word: int
    tokens: Indices
    shapes: Indices
    edges: Indices
    spans: Indices


def cut_passages(
    words: Words, sentences: Sequence[range], subwords: SubwordTokenizer, max_width: int
) -> Iterator[Passage]:
    """Tokenise sentences for the span scorer.

    Args:
        words: The document's words.
        sentences: The ranges of them to cover.
        subwords: The encoder's tokenizer.
        max_width: The most words of a candidate span.

    Yields:
        Passages in order, such that each candidate within a sentence is in exactly one of them.
    """
    ids = list(map(subwords.of, words.forms))
    sizes = list(map(len, ids))
    # Worked out for the whole document, so that a passage costs only slices.
    edges = np.cumsum([0, *sizes])
    tokens = np.fromiter(chain.from_iterable(ids), np.int64)
    shapes = np.fromiter(map(word_shape, words.forms), np.int64).repeat(sizes)
    spans = candidate_spans(words.forms, max_width)
    first_span = np.searchsorted(spans[:, 0], np.arange(len(words) + 1))
    prefix, suffix = (np.array(ends, np.int64) for ends in (subwords.prefix, subwords.suffix))
    shapeless = np.zeros_like(prefix), np.zeros_like(suffix)
    overlap = max(max_width, _LEAST_OVERLAP)
    for sentence in sentences:
        for read, owned in windows(sentence, sizes, limit=_WINDOW_TOKENS, overlap=overlap):
            candidates = spans[first_span[owned.start] : first_span[owned.stop]]
            candidates = candidates[candidates[:, 1] <= read.stop]
            if len(candidates):
                stretch = slice(edges[read.start], edges[read.stop])
                yield Passage(
                    read.start,
                    np.concatenate([prefix, tokens[stretch], suffix]),
                    np.concatenate([shapeless[0], shapes[stretch], shapeless[1]]),
                    edges[read.start : read.stop + 1] + (len(prefix) - stretch.start),
                    candidates - read.start,
                )


def candidate_spans(forms: Sequence[str], max_width: int) -> Indices:
    """List the spans that could be a name: those that no stray punctuation begins or ends.

    Args:
        forms: The words.
        max_width: The most words of a span.

    Returns:
        (spans, 2), the start and stop word of each, sorted.
    """
    starts = np.flatnonzero([form not in _NEVER_FIRST for form in forms])
    can_end = np.array([form not in _NEVER_LAST for form in forms] + [False] * max_width)
    rows, extra_words = np.nonzero(can_end[starts[:, None] + np.arange(max_width)])
    return np.column_stack([starts[rows], starts[rows] + extra_words + 1])


def scorer_inputs(passages: Sequence[Passage], padding: int = 0) -> dict[str, Indices]:
    """Stack passages into the arrays that the span scorer takes.

    Args:
        passages: At least one.
        padding: The token id that fills up shorter passages.

    Returns:
        `tokens` and `shapes`, each (passages, length). `firsts` and `lasts`, each (spans,), which
        index a span's first and last token in the flattened `tokens`. `widths` (spans,), in words.
    """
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
    """Batch inputs of equal length, so that none is padded and no score depends on its batch.

    Args:
        lengths: The number of tokens of each input.
        tokens: The most tokens in a batch, unless one input has more.

    Yields:
        Lists of indices into `lengths`, the longest inputs first.
    """
    by_length = defaultdict(list)
    for index, length in enumerate(lengths):
        by_length[length].append(index)
    for length, indices in sorted(by_length.items(), reverse=True):
        size = max(tokens // length, 1)
        for start in range(0, len(indices), size):
            yield indices[start : start + size]
