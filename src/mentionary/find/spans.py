"""The one-pass span scorer, merged with lookup."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any, NamedTuple, Self

import numpy as np

from mentionary.component import Finder
from mentionary.document import Document, Mention
from mentionary.find.lookup import listed_mentions
from mentionary.find.overlaps import merge
from mentionary.find.short_forms import apply_abbreviations
from mentionary.lexicon.matching import Matcher
from mentionary.runtime import Graph, on_all_cores
from mentionary.text.passages import Passage, cut_passages, scorer_inputs, unpadded_batches
from mentionary.text.pieces import Pieces
from mentionary.text.sentences import split_sentences
from mentionary.text.words import split_words

_LEAST_TO_POOL = 0.02


class ScoredSpan(NamedTuple):
    """A span of a passage's words, with its likeliest type."""

    start: int
    stop: int
    type: str
    score: float


@dataclass(frozen=True, kw_only=True)
class SpanFinder(Finder):
    """Scores every span against every type, in one encoder pass a sentence."""

    kind = "spans"

    graph: Graph
    pieces: Pieces
    types: Sequence[str]
    max_width: int
    threshold: float

    def find(
        self, documents: Sequence[Document], matcher: Matcher, threshold: float | None
    ) -> list[list[Mention]]:
        least = self.threshold if threshold is None else threshold
        all_words = [split_words(document.text) for document in documents]
        passages = [
            list(cut_passages(words, split_sentences(words, d.turns), self.pieces, self.max_width))
            for d, words in zip(documents, all_words, strict=True)
        ]
        flattened = [passage for own in passages for passage in own]
        scored = iter(self.score(flattened, min(least, _LEAST_TO_POOL)))
        found = []
        for document, words, own in zip(documents, all_words, passages, strict=True):
            proposed = []
            for passage in own:
                for span in next(scored):
                    first = passage.first_word
                    start, end = words.offsets(first + span.start, first + span.stop)
                    text = words.text[start:end]
                    proposed.append(Mention(start, end, text, span.type, span.score, "model"))
            listed = listed_mentions(document, matcher.find(words))
            merged = merge(listed, (m for m in pool_scores(proposed) if m.score >= least))
            found.append(apply_abbreviations(merged, words))
        return found

    def score(
        self, passages: Sequence[Passage], threshold: float | None = None
    ) -> list[list[ScoredSpan]]:
        """The spans of each passage that reach the threshold."""
        least = self.threshold if threshold is None else threshold
        scored: list[list[ScoredSpan]] = [[] for _ in passages]

        def run(batch: list[int]) -> None:
            members = [passages[index] for index in batch]
            [probabilities] = self.graph(scorer_inputs(members))
            scores = probabilities.max(axis=1)
            kept = np.flatnonzero(scores >= least)
            owners = np.repeat(batch, [len(passage.spans) for passage in members])[kept]
            spans = np.concatenate([passage.spans for passage in members])[kept]
            columns = (owners, spans, probabilities[kept].argmax(axis=1), scores[kept])
            for owner, (start, stop), best, score in zip(
                *(c.tolist() for c in columns), strict=True
            ):
                scored[owner].append(ScoredSpan(start, stop, self.types[best], round(score, 4)))

        on_all_cores(run, unpadded_batches(passages))
        return scored

    def settings(self) -> dict[str, Any]:
        return {"types": self.types, "max_width": self.max_width, "threshold": self.threshold}

    def files(self) -> dict[str, bytes]:
        return {"spans.onnx": self.graph.model, "tokenizer.json": self.pieces.definition.encode()}

    @classmethod
    def restore(cls, settings: Mapping[str, Any], files: Mapping[str, bytes]) -> Self:
        pieces = Pieces(files["tokenizer.json"].decode())
        return cls(graph=Graph(files["spans.onnx"]), pieces=pieces, **settings)


def pool_scores(proposed: Iterable[Mention]) -> Iterator[Mention]:
    """Give a name one score throughout its document: halfway from its mean to its best."""
    uses = defaultdict(list)
    for mention in proposed:
        name = mention.text.lower() if mention.text.istitle() else mention.text
        uses[name, mention.type].append(mention)
    for mentions in uses.values():
        scores = [mention.score for mention in mentions]
        pooled = round((fmean(scores) + max(scores)) / 2, 4)
        yield from (replace(mention, score=pooled) for mention in mentions)
