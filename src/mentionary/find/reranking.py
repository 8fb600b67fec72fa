"""The `best` models of version 0.1.0, which rerank unsure spans. Training makes no new ones."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from typing import Any, Self

from mentionary.document import Document
from mentionary.find.merging import Proposal
from mentionary.find.nli import NliModel
from mentionary.find.spans import SpanFinder
from mentionary.text.pairs import Claim, Pair
from mentionary.text.sentences import split_sentences
from mentionary.text.words import Words


@dataclass(frozen=True, kw_only=True)
class RerankedFinder(SpanFinder):
    """A span scorer whose unsure spans are scored again by an entailment model.

    A folder of format 1 stores no numbers and was released with these defaults, so they must stay.

    Attributes:
        nli: The reranker.
        unsure: The scores from which and under which a span is reranked.
        nli_weight: The reranker's weight in the geometric mean of the two scores.
    """

    kind = "judged-spans"

    nli: NliModel
    unsure: tuple[float, float] = (0.1, 0.98)
    nli_weight: float = 0.5

    def candidates(
        self, documents: Sequence[Document], all_words: Sequence[Words], least: float
    ) -> list[list[Proposal]]:
        proposed = list(super().candidates(documents, all_words, least))
        verdicts = self.nli.entailment(
            chain.from_iterable(map(self._pairs, documents, all_words, proposed))
        )
        return [
            [self._combined(m, next(verdicts)) if self._is_unsure(m) else m for m in p]
            for p in proposed
        ]

    def _pairs(self, document: Document, words: Words, spans: Iterable[Proposal]) -> Iterator[Pair]:
        sentence_of = [span for span in split_sentences(words, document.turns) for _ in span]
        claims = (
            Claim(*words.covering(m.start, m.end), m.type) for m in spans if self._is_unsure(m)
        )
        for sentence, group in groupby(claims, lambda claim: sentence_of[claim.start]):
            first = sentence.start
            shifted = (Claim(start - first, stop - first, type) for start, stop, type in group)
            yield from self.nli.hypotheses.pairs(words.forms[first : sentence.stop], shifted)

    def _is_unsure(self, span: Proposal) -> bool:
        return self.unsure[0] <= span.score < self.unsure[1]

    def _combined(self, span: Proposal, entailment: float) -> Proposal:
        score = span.score ** (1 - self.nli_weight) * entailment**self.nli_weight
        return span._replace(score=round(score, 4))

    def settings(self) -> dict[str, Any]:
        reranking = {"unsure": self.unsure, "nli_weight": self.nli_weight}
        return super().settings() | self.nli.settings() | reranking

    def files(self) -> dict[str, bytes]:
        return super().files() | self.nli.files()

    @classmethod
    def restore(cls, settings: Mapping[str, Any], files: Mapping[str, bytes]) -> Self:
        scorer = SpanFinder.restore(settings, files)
        low, high = settings.get("unsure", cls.unsure)
        nli, weight = NliModel.restore(settings, files), settings.get("nli_weight", cls.nli_weight)
        return cls(**vars(scorer), nli=nli, unsure=(low, high), nli_weight=weight)
