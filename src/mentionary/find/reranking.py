"""The `best` models of version 0.1.0, which rerank unsure spans. Training makes no new ones."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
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

    Attributes:
        nli: The reranker.
        unsure: A span is reranked if its score is at least the first number, and under the second.
        nli_weight: The reranker's weight in the geometric mean of the two scores.
    """

    kind = "judged-spans"

    nli: NliModel
    unsure: tuple[float, float]
    nli_weight: float

    def candidates(
        self, documents: Sequence[Document], all_words: Sequence[Words], least: float
    ) -> list[list[Proposal]]:
        proposed = list(super().candidates(documents, all_words, least))
        pairs = chain.from_iterable(map(self._unsure_pairs, documents, all_words, proposed))
        entailments = self.nli.entailment(pairs)
        reranked = []
        for spans in proposed:
            rescored = []
            for span in spans:
                if self._is_unsure(span):
                    span = self._combined(span, next(entailments))
                rescored.append(span)
            reranked.append(rescored)
        return reranked

    def _unsure_pairs(
        self, document: Document, words: Words, spans: Iterable[Proposal]
    ) -> Iterator[Pair]:
        """The entailment pair of each unsure span of a document, in order."""
        sentence_of_word: list[range] = []
        for sentence in split_sentences(words, document.turns):
            sentence_of_word += [sentence] * len(sentence)
        for span in filter(self._is_unsure, spans):
            start, stop = words.covering(span.start, span.end)
            sentence = sentence_of_word[start]
            forms = words.forms[sentence.start : sentence.stop]
            claim = Claim(start - sentence.start, stop - sentence.start, span.type)
            yield from self.nli.hypotheses.pairs(forms, [claim])

    def _is_unsure(self, span: Proposal) -> bool:
        low, high = self.unsure
        return low <= span.score < high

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
        low, high = settings["unsure"]
        return cls(
            **vars(scorer),
            nli=NliModel.restore(settings, files),
            unsure=(low, high),
            nli_weight=settings["nli_weight"],
        )
