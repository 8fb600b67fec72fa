"""What the finders share that score every span of a sentence in one pass."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mentionary.component import Finder
from mentionary.document import Document, Mention
from mentionary.find.merging import Proposal, combine, pool_scores
from mentionary.lexicon.matching import Matcher
from mentionary.lexicon.trust import Trust
from mentionary.text.numbering import Indices, bounds_of
from mentionary.text.passages import Passage, unpadded_batches
from mentionary.text.sentences import split_sentences
from mentionary.text.words import Words, split_words
from mentionary.utils.chunks import chunked, one_ahead
from mentionary.utils.onnx import Graph, Map, thread_map
from mentionary.utils.vectors import Floats

# A block of documents must be large enough for its sentences of one length to fill batches.
_LEAST_BLOCK_WORDS = 20_000
_BATCHES_A_BLOCK = 20  # where batches are large, as on a GPU


class Decoding(NamedTuple):
    """How span scores become mentions. The defaults were chosen on dev files. A model stores them.

    Attributes:
        least_to_pool: A span that scores less plays no part in its name's pooled score.
        pooling: Where a name's pooled score lies, from the mean of its uses (0) to their best (1).
        agreement: The share of the threshold that is enough for a distrusted listed name.
        width_bonus: Where spans overlap, each score is multiplied by its words to this power.
    """

    least_to_pool: float = 0.02
    pooling: float = 0.5
    agreement: float = 0.4
    width_bonus: float = 0.0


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
class ScoringFinder(Finder):
    """Scores every span against every type, in one encoder pass a sentence, and adds lookup.

    Attributes:
        types: The types that it can find.
        threshold: The least score of a mention, unless the caller gives another.
        trust: Which listed names count without the model.
        decoding: The other constants that decide the result.
    """

    types: Sequence[str]
    threshold: float
    trust: Trust = Trust()  # noqa: RUF009 - it is frozen
    decoding: Decoding = Decoding()  # noqa: RUF009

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

    def find(
        self, documents: Sequence[Document], matcher: Matcher, threshold: float | None
    ) -> Iterator[list[Mention]]:
        if threshold is None:
            threshold = self.threshold
        least_to_pool, pooling, agreement, width_bonus = self.decoding
        lowest_threshold = threshold * min(agreement, 1)  # that of a distrusted listed name
        all_words = [split_words(document.text) for document in documents]
        scored = self.candidates(documents, all_words, min(threshold, least_to_pool))
        for document, words, spans in zip(documents, all_words, scored, strict=True):
            proposed = pool_scores(spans, pooling, lowest_threshold)
            yield combine(
                document, words, proposed, matcher, self.trust, threshold, agreement, width_bonus
            )

    def propose(
        self, documents: Sequence[Document], all_words: Sequence[Words]
    ) -> list[list[Mention]]:
        """Score the spans of some documents, and pool the scores of each name in a document.

        Args:
            documents: The texts.
            all_words: The words of each.

        Returns:
            Each document's spans, but for the very unlikely. They may overlap.
        """
        scored = self.candidates(documents, all_words, self.decoding.least_to_pool)
        return [list(pool_scores(spans, self.decoding.pooling)) for spans in scored]

    def candidates(
        self, documents: Sequence[Document], all_words: Sequence[Words], least: float
    ) -> Iterable[list[Proposal]]:
        """Score the spans of some documents, each span in its own sentence and with no pooling.

        The graph runs a block of documents ahead, while the caller works on those that it has.

        Args:
            documents: The texts.
            all_words: The words of each.
            least: A span that scores less is left out.

        Returns:
            The spans of each document.
        """
        block_words = max(_LEAST_BLOCK_WORDS, _BATCHES_A_BLOCK * self._graph.batch_tokens)
        texts = zip(documents, all_words, strict=True)
        chunks = chunked(texts, block_words, size=lambda text: len(text[1]), full_at=block_words)
        with thread_map() as in_threads:
            blocks = (self._start_block(chunk, in_threads) for chunk in chunks)
            for block in one_ahead(blocks):
                yield from self._proposals(block, least)

    def settings(self) -> dict[str, Any]:
        settings = {
            "types": self.types,
            "threshold": self.threshold,
            "decoding": self.decoding._asdict(),
        }
        return settings | {name: sorted(names) for name, names in vars(self.trust).items()}

    @staticmethod
    def _stored_fields(settings: Mapping[str, Any]) -> dict[str, Any]:
        """The arguments of the constructor that `settings` stored."""
        trust = {field.name: frozenset(settings[field.name]) for field in fields(Trust)}
        return {
            "types": settings["types"],
            "threshold": settings["threshold"],
            "decoding": Decoding(**settings["decoding"]),
            "trust": Trust(**trust),
        }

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
