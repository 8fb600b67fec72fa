"""The one-pass span scorer, merged with lookup."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, NamedTuple, Self

import numpy as np

from mentionary.component import Finder
from mentionary.document import Document, Mention
from mentionary.find.merging import combine, pool_scores
from mentionary.lexicon.matching import Matcher
from mentionary.lexicon.trust import Trust
from mentionary.text.passages import Passage, cut_passages, scorer_inputs, unpadded_batches
from mentionary.text.sentences import split_sentences
from mentionary.text.subwords import SubwordTokenizer
from mentionary.text.words import Words, split_words
from mentionary.utils.onnx import Graph, on_all_cores


class Decoding(NamedTuple):
    """How span scores become mentions. The values were chosen on dev files, and are stored.

    A folder of format 1 stores none and was released with these defaults, so they must stay.
    Training passes any new values.

    Attributes:
        least_to_pool: A span that scores less plays no part in its name's pooled score.
        pooling: The `weight` of `pool_scores`.
        agreement: As for `combine`.
    """

    least_to_pool: float = 0.02
    pooling: float = 0.5
    agreement: float = 0.4


class ScoredSpan(NamedTuple):
    """A span of a passage's words, with its likeliest type."""

    start: int
    stop: int
    type: str
    score: float


@dataclass(frozen=True, kw_only=True)
class SpanFinder(Finder):
    """Scores every span against every type, in one encoder pass a sentence.

    Attributes:
        graph: From `scorer_inputs` to the probability (spans, types) that a span is of a type.
        subwords: The encoder's tokenizer.
        types: In the order of the graph's output.
        max_width: The most words in a span.
        threshold: The least score of a mention, unless the caller gives another.
        trust: Which listed names count without the model.
        decoding: The other constants that decide the result.
    """

    kind = "spans"

    graph: Graph
    subwords: SubwordTokenizer
    types: Sequence[str]
    max_width: int
    threshold: float
    trust: Trust = Trust()  # noqa: RUF009 - it is frozen
    decoding: Decoding = Decoding()  # noqa: RUF009

    def find(
        self, documents: Sequence[Document], matcher: Matcher, threshold: float | None
    ) -> Iterator[list[Mention]]:
        least = self.threshold if threshold is None else threshold
        all_words = [split_words(document.text) for document in documents]
        proposals = self.propose(documents, all_words, least)
        for document, words, proposed in zip(documents, all_words, proposals, strict=True):
            yield combine(
                document, words, proposed, matcher, self.trust, least, self.decoding.agreement
            )

    def propose(
        self,
        documents: Sequence[Document],
        all_words: Sequence[Words],
        threshold: float = 1.0,
    ) -> list[list[Mention]]:
        """Score the spans of some documents, and pool the scores of each name in a document.

        Args:
            documents: The texts.
            all_words: The words of each.
            threshold: Spans down to this score are kept, even where that is too low to pool.

        Returns:
            Each document's spans, but for the very unlikely. They may overlap.
        """
        scored = self.candidates(documents, all_words, min(threshold, self.decoding.least_to_pool))
        return [list(pool_scores(spans, self.decoding.pooling)) for spans in scored]

    def candidates(
        self, documents: Sequence[Document], all_words: Sequence[Words], least: float
    ) -> list[list[Mention]]:
        """Each document's spans that score at least `least` in their sentence, before pooling."""
        passages = [
            list(
                cut_passages(words, split_sentences(words, d.turns), self.subwords, self.max_width)
            )
            for d, words in zip(documents, all_words, strict=True)
        ]
        scored = iter(self.score([passage for cut in passages for passage in cut], least))
        proposals = []
        for words, cut in zip(all_words, passages, strict=True):
            proposed = []
            for passage in cut:
                for span in next(scored):
                    first = passage.first_word
                    start, end = words.offsets(first + span.start, first + span.stop)
                    text = words.text[start:end]
                    proposed.append(Mention(start, end, text, span.type, span.score, "model"))
            proposals.append(proposed)
        return proposals

    def score(
        self, passages: Sequence[Passage], threshold: float | None = None
    ) -> list[list[ScoredSpan]]:
        """The spans of each passage that reach the threshold."""
        least = self.threshold if threshold is None else threshold
        scored: list[list[ScoredSpan]] = [[] for _ in passages]

        def run(batch: list[int]) -> None:
            members = [passages[index] for index in batch]
            [probabilities] = self.graph(scorer_inputs(members))
            scores = probabilities.sum(axis=1)
            kept = np.flatnonzero(scores >= least)
            owners = np.repeat(batch, [len(passage.spans) for passage in members])[kept]
            spans = np.concatenate([passage.spans for passage in members])[kept]
            columns = (owners, spans, probabilities[kept].argmax(axis=1), scores[kept])
            for owner, (start, stop), best, score in zip(
                *(c.tolist() for c in columns), strict=True
            ):
                scored[owner].append(ScoredSpan(start, stop, self.types[best], round(score, 4)))

        lengths = [len(passage.tokens) for passage in passages]
        on_all_cores(run, unpadded_batches(lengths, self.graph.batch_tokens))
        return scored

    def settings(self) -> dict[str, Any]:
        return {
            "types": self.types,
            "max_width": self.max_width,
            "threshold": self.threshold,
            "decoding": self.decoding._asdict(),
            **{name: sorted(names) for name, names in vars(self.trust).items()},
        }

    def files(self) -> dict[str, bytes]:
        return {"spans.onnx": self.graph.model, "tokenizer.json": self.subwords.definition.encode()}

    @classmethod
    def restore(cls, settings: Mapping[str, Any], files: Mapping[str, bytes]) -> Self:
        return cls(
            graph=Graph(files["spans.onnx"]),
            subwords=SubwordTokenizer(files["tokenizer.json"].decode()),
            types=settings["types"],
            max_width=settings["max_width"],
            threshold=settings["threshold"],
            decoding=Decoding(**settings.get("decoding", {})),
            trust=Trust(*(frozenset(settings.get(f.name, ())) for f in fields(Trust))),
        )
