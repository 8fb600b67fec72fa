"""The span scorer's inputs: passages of tokens, each with the candidate spans to score there."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from mentionary.text.normalisation import HYPHENS
from mentionary.text.numbering import Indices, NumberedWords, bounds_of, concatenated_ranges
from mentionary.text.sentences import windows
from mentionary.text.subwords import SubwordTokenizer
from mentionary.text.words import word_shape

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


class _Windows(NamedTuple):
    """The `Window` of each passage, as arrays of word indices, each (passages,)."""

    starts: Indices
    stops: Indices
    owned_starts: Indices
    owned_stops: Indices


def cut_passages(
    words: Iterable[str], sentences: Sequence[range], subwords: SubwordTokenizer, max_width: int
) -> Iterator[Passage]:
    """Tokenise sentences for the span scorer.

    Each distinct word is tokenised once. The rest is done on arrays for the whole input, of which
    a passage has only slices. So one call for many texts is much faster than a call for each.

    Args:
        words: The words of a text, or of several texts end to end.
        sentences: The ranges of them to cover.
        subwords: The encoder's tokenizer.
        max_width: The most words of a candidate span.

    Yields:
        Passages in order, such that each candidate within a sentence is in exactly one of them.
    """
    numbered = NumberedWords.of(words)
    token_ids = list(map(subwords.of, numbered.vocabulary))
    token_counts = np.array(list(map(len, token_ids)), np.int64)[numbered.numbers]
    cuts = _cut_windows(sentences, token_counts.tolist(), overlap=max(max_width, _LEAST_OVERLAP))
    if not len(cuts.starts):
        return
    tokens, shapes, edges = _tokenise(numbered, token_ids, cuts, subwords)
    spans = _spans_by_passage(numbered, cuts, max_width)
    for passage in map(Passage, cuts.starts.tolist(), tokens, shapes, edges, spans):
        if len(passage.spans):
            yield passage


def candidate_spans(forms: Sequence[str], max_width: int) -> Indices:
    """List the spans that could be a name: those that no stray punctuation begins or ends.

    Args:
        forms: The words.
        max_width: The most words of a span.

    Returns:
        (spans, 2), the start and stop word of each, sorted.
    """
    start, stop = np.array([0]), np.array([len(forms)])
    whole = _Windows(start, stop, start, stop)
    [spans] = _spans_by_passage(NumberedWords.of(forms), whole, max_width)
    return spans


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
    shapes = np.zeros((len(passages), length), np.int64)
    spans_in_tokens = []
    for row, passage in enumerate(passages):
        tokens[row, : len(passage.tokens)] = passage.tokens
        shapes[row, : len(passage.tokens)] = passage.shapes
        flattened_edges = passage.edges + row * length
        spans_in_tokens.append(flattened_edges.take(passage.spans))
    token_spans = np.concatenate(spans_in_tokens)
    word_spans = np.concatenate([passage.spans for passage in passages])
    return {
        "tokens": tokens,
        "shapes": shapes,
        "firsts": np.ascontiguousarray(token_spans[:, 0]),
        "lasts": token_spans[:, 1] - 1,
        "widths": word_spans[:, 1] - word_spans[:, 0],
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


def _cut_windows(sentences: Sequence[range], token_counts: list[int], overlap: int) -> _Windows:
    rows = []
    for sentence in sentences:
        for read, owned in windows(sentence, token_counts, limit=_WINDOW_TOKENS, overlap=overlap):
            rows.append((read.start, read.stop, owned.start, owned.stop))
    columns = np.array(rows, np.int64).reshape(-1, 4).T
    return _Windows(*columns)


def _tokenise(
    words: NumberedWords, token_ids: list[list[int]], cuts: _Windows, subwords: SubwordTokenizer
) -> tuple[list[Indices], list[Indices], list[Indices]]:
    """The `tokens`, the `shapes` and the `edges` of each passage.

    Args:
        words: The text.
        token_ids: The tokens of each word of its vocabulary.
        cuts: Where the passages lie.
        subwords: Has the special tokens.
    """
    # The special tokens that open and close a passage count as two more words of the vocabulary.
    opening, closing = len(token_ids), len(token_ids) + 1
    token_ids = [*token_ids, subwords.prefix, subwords.suffix]
    vocabulary_tokens = np.fromiter(chain.from_iterable(token_ids), np.int64)
    vocabulary_sizes = np.array(list(map(len, token_ids)))
    vocabulary_shapes = np.array([*map(word_shape, words.vocabulary), 0, 0])

    # The words of all passages end to end, with an opening before each and a closing after it.
    word_counts = cuts.stops - cuts.starts + 2
    word_bounds = bounds_of(word_counts)
    numbers = words.numbers.take(concatenated_ranges(cuts.starts - 1, word_counts), mode="clip")
    numbers[word_bounds[:-1]] = opening
    numbers[word_bounds[1:] - 1] = closing

    # Each of those words gives way to its tokens.
    sizes = vocabulary_sizes[numbers]
    first_tokens = bounds_of(vocabulary_sizes)[numbers]
    tokens = vocabulary_tokens[concatenated_ranges(first_tokens, sizes)]
    shapes = vocabulary_shapes[numbers].repeat(sizes)
    word_starts = bounds_of(sizes)
    token_bounds = word_starts[word_bounds]

    # Within a passage, the first edge is the end of the opening, and the last ends the last word.
    word_ends = word_starts[1:] - token_bounds[:-1].repeat(word_counts)
    edges = [ends[:-1] for ends in _split(word_ends, word_bounds)]
    return _split(tokens, token_bounds), _split(shapes, token_bounds), edges


def _spans_by_passage(words: NumberedWords, cuts: _Windows, max_width: int) -> list[Indices]:
    """The candidate `spans` of each passage, which start at the words that it owns."""
    owned_counts = cuts.owned_stops - cuts.owned_starts
    firsts = concatenated_ranges(cuts.owned_starts, owned_counts)
    can_start = ~words.flags(_NEVER_FIRST.__contains__)
    can_end = ~words.flags(_NEVER_LAST.__contains__)

    # A table with a row for each first word, and a column for each number of further words.
    further_words = np.arange(max_width)
    words_left = cuts.stops.repeat(owned_counts) - firsts
    is_candidate = further_words < words_left[:, None]
    is_candidate &= can_start[firsts, None]
    is_candidate &= can_end.take(firsts[:, None] + further_words, mode="clip")
    rows, columns = is_candidate.nonzero()

    starts = (firsts - cuts.starts.repeat(owned_counts))[rows]
    spans = np.column_stack([starts, starts + columns + 1])
    return _split(spans, rows.searchsorted(bounds_of(owned_counts)))


def _split(array: Indices, bounds: Indices) -> list[Indices]:
    """The slices of an array between each two neighbouring bounds."""
    return [array[start:stop] for start, stop in pairwise(bounds.tolist())]
