"""Scoring the spans of many documents with one network, in batches and ahead of the caller."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mentionary.document import Document
from mentionary.find.merging import Proposal
from mentionary.find.scoring import ScoringFinder
from mentionary.text.numbering import Indices, bounds_of
from mentionary.text.passages import Passage, unpadded_batches
from mentionary.text.sentences import split_sentences
from mentionary.text.words import Words
from mentionary.utils.chunks import chunked, one_ahead
from mentionary.utils.onnx import Graph, Map, thread_map
from mentionary.utils.vectors import Floats

# A block of documents must be large enough for its sentences of one length to fill batches.
_LEAST_BLOCK_WORDS = 20_000
_BATCHES_A_BLOCK = 20  # where batches are large, as on a GPU


class _Block(NamedTuple):
    """Some documents that the graph is at work on. Their words are counted end to end.

    Attributes:
        all_words: The words of each document.
        passages: Their sentences, tokenised.
        batches: The indices of the passages in each batch.
        outputs: The graph's output for each batch, which is waited for when it is asked for.
    """

    all_words: list[Words]
    passages: list[Passage]
    batches: list[list[int]]
    outputs: Iterator[list[NDArray[Any]]]


@dataclass(frozen=True, kw_only=True)
class GraphFinder(ScoringFinder):
    """A finder whose scores come from an ONNX graph, in one pass a sentence."""

    @property
    @abstractmethod
    def _graph(self) -> Graph:
        """The network, which runs in other threads."""

    @abstractmethod
    def _passages(self, words: Sequence[str], sentences: Sequence[range]) -> Iterable[Passage]:
        """Tokenise the sentences, which are ranges of the words."""

    @abstractmethod
    def _inputs(self, passages: Sequence[Passage]) -> Mapping[str, NDArray[Any]]:
        """The graph's inputs for passages of one length."""

    @abstractmethod
    def _likely_spans(
        self, output: Sequence[NDArray[Any]], least: float
    ) -> tuple[Indices, Indices, Floats]:
        """From the graph's output, the spans that score `least` or more.

        Returns:
            Their indices among the batch's spans, the indices of their types, and their scores.
        """

    def candidates(
        self, documents: Sequence[Document], all_words: Sequence[Words], least: float
    ) -> Iterable[list[Proposal]]:
        """The graph runs a block of documents ahead, while the caller works on those it has."""
        block_words = max(_LEAST_BLOCK_WORDS, _BATCHES_A_BLOCK * self._graph.batch_tokens)
        texts = zip(documents, all_words, strict=True)
        chunks = chunked(texts, block_words, size=lambda text: len(text[1]), full_at=block_words)
        with thread_map() as in_threads:
            blocks = (self._start_block(chunk, in_threads) for chunk in chunks)
            for block in one_ahead(blocks):
                yield from self._proposals(block, least)

    def _start_block(self, texts: Sequence[tuple[Document, Words]], in_threads: Map) -> _Block:
        """Tokenise some documents, and set the graph to work on them."""
        forms: list[str] = []
        sentences = []
        for document, words in texts:
            for sentence in split_sentences(words, document.turns):
                sentences.append(range(len(forms) + sentence.start, len(forms) + sentence.stop))
            forms += words.forms
        passages = list(self._passages(forms, sentences))
        lengths = [len(passage.tokens) for passage in passages]
        batches = list(unpadded_batches(lengths, self._graph.batch_tokens))

        # A thread runs nothing but the graph, since it would queue for the GIL at every step.
        inputs = (self._inputs([passages[index] for index in batch]) for batch in batches)
        outputs = in_threads(self._graph, inputs)
        return _Block([words for _, words in texts], passages, batches, outputs)

    def _proposals(self, block: _Block, least: float) -> list[list[Proposal]]:
        """The likely spans of each document of a block, in the order of the text."""
        proposals: list[list[Proposal]] = [[] for _ in block.all_words]
        if not block.passages:
            return proposals
        spans, types, scores = self._likely_spans_of_block(block, least)

        # From here on, a span's words are counted within its own document.
        document_bounds = bounds_of([len(words) for words in block.all_words])
        owners = document_bounds.searchsorted(spans[:, 0], side="right") - 1
        spans -= document_bounds[owners, None]
        rounded_scores = scores.astype(np.float64).round(4)
        for owner, (start, stop), type, score in zip(
            owners.tolist(), spans.tolist(), types.tolist(), rounded_scores.tolist(), strict=True
        ):
            words = block.all_words[owner]
            offset, end = words.offsets(start, stop)
            text = words.text[offset:end]
            proposals[owner].append(Proposal(offset, end, text, self.types[type], score))
        return proposals

    def _likely_spans_of_block(
        self, block: _Block, least: float
    ) -> tuple[Indices, Indices, Floats]:
        """The spans that score `least` or more, sorted by their start.

        Returns:
            Their start and stop among the block's words (spans, 2), their types and their scores.
        """
        # The passages in the order in which they ran, and their spans end to end.
        passages = [block.passages[index] for index in chain.from_iterable(block.batches)]
        all_spans = np.concatenate([passage.spans for passage in passages])
        span_bounds = bounds_of([len(passage.spans) for passage in passages])
        first_words = np.array([passage.first_word for passage in passages])

        likely = []
        passages_done = 0
        for batch, output in zip(block.batches, block.outputs, strict=True):
            indices, types, scores = self._likely_spans(output, least)
            likely.append((indices + span_bounds[passages_done], types, scores))
            passages_done += len(batch)
        indices, types, scores = map(np.concatenate, zip(*likely, strict=True))

        owners = span_bounds.searchsorted(indices, side="right") - 1
        spans = all_spans[indices] + first_words[owners, None]
        order = np.argsort(spans[:, 0], kind="stable")
        return spans[order], types[order], scores[order]
