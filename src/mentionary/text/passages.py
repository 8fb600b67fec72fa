"""The span scorer's inputs: passages of tokens, each with the candidate spans to score there."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count, pairwise, starmap

import numpy as np
from numpy.typing import NDArray

from mentionary.text.normalisation import HYPHENS
from mentionary.text.sentences import windows
from mentionary.text.subwords import SubwordTokenizer
from mentionary.text.words import word_shape

Indices = NDArray[np.int64]
Flags = NDArray[np.bool_]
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
    words: Iterable[str], sentences: Sequence[range], subwords: SubwordTokenizer, max_width: int
) -> Iterator[Passage]:
    """Tokenise sentences for the span scorer.

    All the work is on arrays for the whole input, and a passage is only slices of those. So one
    call for many texts is much faster than a call for each.

    Args:
        words: The words of a text, or of several texts end to end.
        sentences: The ranges of them to cover.
        subwords: The encoder's tokenizer.
        max_width: The most words of a candidate span.

    Yields:
        Passages in order, such that each candidate within a sentence is in exactly one of them.
    """
    numbers: defaultdict[str, int] = defaultdict(count().__next__)  # of each distinct word
    text = np.fromiter(map(numbers.__getitem__, words), np.int64)
    ids = [*map(subwords.of, numbers), subwords.prefix, subwords.suffix]
    sizes = np.array(list(map(len, ids)))
    shapes = np.array([*map(word_shape, numbers), 0, 0])
    word_sizes, overlap = sizes[text].tolist(), max(max_width, _LEAST_OVERLAP)
    cuts = [
        (read.start, read.stop, owned.start, owned.stop)
        for sentence in sentences
        for read, owned in windows(sentence, word_sizes, limit=_WINDOW_TOKENS, overlap=overlap)
    ]
    if not cuts:
        return
    starts, stops, owned_starts, owned_stops = np.array(cuts).T

    # The passages end to end, with the special tokens as a word before each and a word after.
    laid, bounds = _ranges(starts - 1, stops + 1)
    laid = text.take(laid, mode="clip")
    laid[bounds[:-1]], laid[bounds[1:] - 1] = len(ids) - 2, len(ids) - 1
    id_stops = sizes.cumsum()[laid]
    places, edges = _ranges(id_stops - sizes[laid], id_stops)
    tokens = np.fromiter(chain.from_iterable(ids), np.int64)[places]
    token_shapes, token_bounds = shapes[laid].repeat(sizes[laid]), edges[bounds]
    edges = edges[:-1] - token_bounds[:-1].repeat(np.diff(bounds))

    can_start, can_end = (allowed[text] for allowed in _allowed_edges(numbers))
    firsts, owned_bounds = _ranges(owned_starts, owned_stops)
    owners = np.arange(len(cuts)).repeat(np.diff(owned_bounds))
    room = (stops[owners] - firsts) * can_start[firsts]
    rows, widths = _widths(firsts, room, can_end, max_width)
    span_starts = (firsts - starts[owners])[rows]
    spans = np.column_stack([span_starts, span_starts + widths])

    slices = (starmap(slice, pairwise(b.tolist())) for b in (token_bounds, bounds))
    by_span = starmap(slice, pairwise(rows.searchsorted(owned_bounds).tolist()))
    for first_word, at_tokens, at_words, at_spans in zip(
        starts.tolist(), *slices, by_span, strict=True
    ):
        if at_spans.start < at_spans.stop:
            yield Passage(
                first_word,
                tokens[at_tokens],
                token_shapes[at_tokens],
                edges[at_words][1:],
                spans[at_spans],
            )


def candidate_spans(forms: Sequence[str], max_width: int) -> Indices:
    """List the spans that could be a name: those that no stray punctuation begins or ends.

    Args:
        forms: The words.
        max_width: The most words of a span.

    Returns:
        (spans, 2), the start and stop word of each, sorted.
    """
    can_start, can_end = _allowed_edges(forms)
    firsts = np.arange(len(forms))
    starts, widths = _widths(firsts, (len(forms) - firsts) * can_start, can_end, max_width)
    return np.column_stack([starts, starts + widths])


def _allowed_edges(forms: Collection[str]) -> tuple[Flags, Flags]:
    """Whether each word may begin a span, and whether it may end one."""
    return (
        ~np.fromiter(map(_NEVER_FIRST.__contains__, forms), bool),
        ~np.fromiter(map(_NEVER_LAST.__contains__, forms), bool),
    )


def _widths(firsts: Indices, room: Indices, can_end: Flags, most: int) -> tuple[Indices, Indices]:
    """The spans that begin at `firsts` and fit their `room`: an index into those, and a width."""
    extra = np.arange(most)
    fits = can_end.take(firsts[:, None] + extra, mode="clip") & (extra < room[:, None])
    rows, extra_words = fits.nonzero()
    return rows, extra_words + 1


def _ranges(starts: Indices, stops: Indices) -> tuple[Indices, Indices]:
    """Some ranges end to end, and (ranges + 1,), where each begins there and the last ends."""
    lengths = stops - starts
    bounds = np.concatenate([[0], lengths.cumsum()])
    return np.arange(bounds[-1]) + (starts - bounds[:-1]).repeat(lengths), bounds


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
    bounds = np.concatenate(
        [p.edges.take(p.spans) + row * length for row, p in enumerate(passages)]
    )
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
