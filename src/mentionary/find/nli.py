"""Asking an entailment model whether "<span> is a <type>" follows from the sentence."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import log
from typing import Any, Self

import numpy as np

from mentionary.component import Component, Finder
from mentionary.document import Document, Mention
from mentionary.lexicon.matching import Matcher
from mentionary.text.overlaps import keep_likeliest
from mentionary.text.pairs import Claim, Hypotheses, Pair, pair_inputs
from mentionary.text.passages import candidate_spans, unpadded_batches
from mentionary.text.sentences import split_sentences
from mentionary.text.subwords import SubwordTokenizer
from mentionary.text.words import Words, split_words, word_forms
from mentionary.utils.chunks import chunked
from mentionary.utils.onnx import Graph, on_all_cores
from mentionary.utils.vectors import Floats

_PAIRS_IN_MEMORY = 100_000
_ROUNDING = 5e-5  # of a score, which keeps the odds of 0 and 1 finite


@dataclass(frozen=True)
class NliModel(Component):
    """An entailment model: a cross-encoder, which reads the sentence again for each claim.

    Attributes:
        graph: From `tokens` and `segments` (pairs, length) to probabilities (pairs,).
        hypotheses: Turns claims into its pairs.
    """

    graph: Graph
    hypotheses: Hypotheses

    def entailment(self, pairs: Iterable[Pair]) -> Iterator[float]:
        """Yield, in order, the probability that each pair's premise entails its hypothesis."""
        for chunk in chunked(pairs, _PAIRS_IN_MEMORY):
            yield from self._run(chunk).tolist()

    def _run(self, pairs: Sequence[Pair]) -> Floats:
        scores = np.zeros(len(pairs), np.float32)

        def run(batch: list[int]) -> None:
            [scores[batch]] = self.graph(pair_inputs([pairs[index] for index in batch]))

        on_all_cores(run, unpadded_batches([len(p.tokens) for p in pairs], self.graph.batch_tokens))
        return scores

    def settings(self) -> dict[str, Any]:
        predicates, context_tokens = self.hypotheses.predicates, self.hypotheses.context_tokens
        return {"predicates": dict(predicates), "context_tokens": context_tokens}

    def files(self) -> dict[str, bytes]:
        tokenizer = self.hypotheses.subwords.definition.encode()
        return {"judge.onnx": self.graph.model, "judge-tokenizer.json": tokenizer}

    @classmethod
    def restore(cls, settings: Mapping[str, Any], files: Mapping[str, bytes]) -> Self:
        subwords = SubwordTokenizer(files["judge-tokenizer.json"].decode())
        context_tokens = settings.get("context_tokens", 100)  # as format 1 was released
        hypotheses = Hypotheses(subwords, settings["predicates"], context_tokens)
        return cls(Graph(files["judge.onnx"]), hypotheses)


@dataclass(frozen=True, kw_only=True)
class EntailmentFinder(Finder):
    """TEDC's inference: every span of up to `max_width` words against every type. No lookup.

    Attributes:
        nli: The entailment model.
        max_width: The most words of a mention, the paper's L.
        threshold: The least score of a mention. Training sets it on held-out names.
        word_bonus: What each word adds to a span's log odds among those that overlap it. Training
            seldom draws a part of a name as a negative, so parts often outscore the whole.
    """

    kind = "entailment"
    characters_at_once = 1000  # at a few words a second

    nli: NliModel
    max_width: int
    threshold: float = 0.5
    word_bonus: float = 1.0

    def find(
        self, documents: Sequence[Document], matcher: Matcher, threshold: float | None
    ) -> list[list[Mention]]:
        least = self.threshold if threshold is None else threshold
        return [
            self.without_overlaps(m for m in entailed if not matcher.blocks(m))
            for entailed in self.propose(documents, least)
        ]

    def without_overlaps(self, mentions: Iterable[Mention]) -> list[Mention]:
        """Those that win by their log odds and `word_bonus`, in the order of the text."""

        def rank(mention: Mention) -> float:
            odds = (mention.score + _ROUNDING) / (1 - mention.score + _ROUNDING)
            return log(odds) + self.word_bonus * len(word_forms(mention.text))

        return keep_likeliest(mentions, rank)

    def propose(self, documents: Sequence[Document], least: float) -> list[list[Mention]]:
        """Score every span against every type.

        Args:
            documents: The texts.
            least: The least score to keep.

        Returns:
            For each document, the spans that reach it. They may overlap.
        """
        all_words = [split_words(document.text) for document in documents]
        sentences = [
            (index, words, sentence)
            for index, (document, words) in enumerate(zip(documents, all_words, strict=True))
            for sentence in split_sentences(words, document.turns)
        ]
        scores = self.nli.entailment(
            pair
            for _, words, sentence in sentences
            for pair in self.nli.hypotheses.pairs(
                words.forms[sentence.start : sentence.stop], self._claims(words, sentence)
            )
        )
        entailed: list[list[Mention]] = [[] for _ in documents]
        for index, words, sentence in sentences:
            for claim, score in zip(self._claims(words, sentence), scores, strict=False):
                if score >= least:
                    start, end = words.offsets(sentence[claim.start], sentence.start + claim.stop)
                    text = words.text[start:end]
                    entailed[index].append(
                        Mention(start, end, text, claim.type, round(score, 4), "model")
                    )
        return entailed

    def _claims(self, words: Words, sentence: range) -> Iterator[Claim]:
        forms = words.forms[sentence.start : sentence.stop]
        for start, stop in candidate_spans(forms, self.max_width).tolist():
            yield from (Claim(start, stop, type) for type in self.nli.hypotheses.predicates)

    def settings(self) -> dict[str, Any]:
        return self.nli.settings() | {
            "max_width": self.max_width,
            "threshold": self.threshold,
            "word_bonus": self.word_bonus,
        }

    def files(self) -> dict[str, bytes]:
        return self.nli.files()

    @classmethod
    def restore(cls, settings: Mapping[str, Any], files: Mapping[str, bytes]) -> Self:
        return cls(
            nli=NliModel.restore(settings, files),
            max_width=settings["max_width"],
            threshold=settings["threshold"],
            word_bonus=settings.get("word_bonus", 0),  # as format 1 was released
        )
