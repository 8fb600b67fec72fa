"""The `best` preset: the span scorer proposes, and an entailment model judges what is unsure."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby
from typing import Any, Self

from mentionary.document import Document, Mention
from mentionary.find.nli import NliModel
from mentionary.find.spans import SpanFinder
from mentionary.text.pairs import Claim, Pair
from mentionary.text.sentences import split_sentences
from mentionary.text.words import Words

_UNSURE = (0.1, 0.98)
_JUDGE_WEIGHT = 0.5  # in the geometric mean of the two scores


@dataclass(frozen=True, kw_only=True)
class RerankedFinder(SpanFinder):
    """A span scorer with a second opinion."""

    kind = "judged-spans"

    nli: NliModel

    def candidates(
        self, documents: Sequence[Document], all_words: Sequence[Words], least: float
    ) -> list[list[Mention]]:
        proposed = super().candidates(documents, all_words, least)
        verdicts = self.nli.entailment(
            chain.from_iterable(map(self._pairs, documents, all_words, proposed))
        )
        return [[_combined(m, next(verdicts)) if _is_unsure(m) else m for m in p] for p in proposed]

    def _pairs(
        self, document: Document, words: Words, mentions: Iterable[Mention]
    ) -> Iterator[Pair]:
        sentence_of = [own for own in split_sentences(words, document.turns) for _ in own]
        claims = (Claim(*words.covering(m.start, m.end), m.type) for m in mentions if _is_unsure(m))
        for sentence, own in groupby(claims, lambda claim: sentence_of[claim.start]):
            first = sentence.start
            shifted = (Claim(start - first, stop - first, type) for start, stop, type in own)
            yield from self.nli.hypotheses.pairs(words.forms[first : sentence.stop], shifted)

    def settings(self) -> dict[str, Any]:
        return super().settings() | self.nli.settings()

    def files(self) -> dict[str, bytes]:
        return super().files() | self.nli.files()

    @classmethod
    def restore(cls, settings: Mapping[str, Any], files: Mapping[str, bytes]) -> Self:
        scorer = SpanFinder.restore(settings, files)
        return cls(**vars(scorer), nli=NliModel.restore(settings, files))


def _is_unsure(mention: Mention) -> bool:
    return _UNSURE[0] <= mention.score < _UNSURE[1]


def _combined(mention: Mention, verdict: float) -> Mention:
    score = mention.score ** (1 - _JUDGE_WEIGHT) * verdict**_JUDGE_WEIGHT
    return replace(mention, score=round(score, 4))
