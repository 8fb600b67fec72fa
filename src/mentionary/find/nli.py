"""Asking an entailment model whether "<span> is a <type>" follows from the sentence."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import log
from typing import Any, NamedTuple, Self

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

PAPER_THRESHOLD = 0.5
_PAIRS_IN_MEMORY = 100_000
_EPSILON = 5e-5  # half a score's last decimal place. It keeps the odds of 0 and 1 finite


@dataclass(frozen=True)
class NliModel(Component):
    """An entailment model: a cross-encoder, which reads the sentence again for each claim.

    Attributes:
        graph: From `tokens` and `segments` (pairs, length) to probabilities (pairs,).
        hypotheses: Turns claims into tokenised pairs.
    """

    graph: Graph
    hypotheses: Hypotheses

    def entailment(self, pairs: Iterable[Pair]) -> Iterator[float]:
        """Score pairs.

        Args:
            pairs: A stream, which is read a chunk at a time.

        Yields:
            For each pair in order, the probability that its premise entails its hypothesis.
        """
        for chunk in chunked(pairs, _PAIRS_IN_MEMORY):
            yield from self._scores(chunk).tolist()

    def _scores(self, pairs: Sequence[Pair]) -> Floats:
        scores = np.zeros(len(pairs), np.float32)

        def score_batch(batch: list[int]) -> None:
            inputs = pair_inputs([pairs[index] for index in batch])
            [probabilities] = self.graph(inputs)
            scores[batch] = probabilities

        lengths = [len(pair.tokens) for pair in pairs]
        on_all_cores(score_batch, unpadded_batches(lengths, self.graph.batch_tokens))
        return scores

    def settings(self) -> dict[str, Any]:
        return {
            "predicates": dict(self.hypotheses.predicates),
            "context_tokens": self.hypotheses.context_tokens,
        }

    def files(self) -> dict[str, bytes]:
        tokenizer = self.hypotheses.subwords.definition.encode()
        return {"judge.onnx": self.graph.model, "judge-tokenizer.json": tokenizer}

    @classmethod
    def restore(cls, settings: Mapping[str, Any], files: Mapping[str, bytes]) -> Self:
        subwords = SubwordTokenizer(files["judge-tokenizer.json"].decode())
        hypotheses = Hypotheses(subwords, settings["predicates"], settings["context_tokens"])
        return cls(Graph(files["judge.onnx"]), hypotheses)


class _Sentence(NamedTuple):
    """A sentence to tag: the index of its document, that document's words, and its own words."""

    document: int
    words: Words
    indices: range

    @property
    def forms(self) -> Sequence[str]:
        return self.words.forms[self.indices.start : self.indices.stop]

    def mention(self, claim: Claim, score: float) -> Mention:
        first = self.indices.start
        start, end = self.words.offsets(first + claim.start, first + claim.stop)
        return Mention(start, end, self.words.text[start:end], claim.type, round(score, 4), "model")


@dataclass(frozen=True, kw_only=True)
class EntailmentFinder(Finder):
    """TEDC's inference: every span of up to `max_width` words against every type. No lookup.

    Attributes:
        nli: The entailment model.
        max_width: The most words of a mention, the paper's L.
        threshold: The least score of a mention. Training sets it on held-out names.
        word_bonus: Where spans overlap, each word adds this much to a span's log odds. Training
            seldom draws a part of a name as a negative, so parts often outscore the whole.
        stop_bonus: What a final full stop adds, in place of `word_bonus`. With any bonus, the last
            name of a sentence tends to take the sentence's stop.
    """

    kind = "entailment"
    characters_at_once = 1000  # a CPU tags only a few words a second

    nli: NliModel
    max_width: int
    threshold: float = PAPER_THRESHOLD
    word_bonus: float = 1.0
    stop_bonus: float = 0.0

    def find(
        self, documents: Sequence[Document], matcher: Matcher, threshold: float | None
    ) -> list[list[Mention]]:
        least = self.threshold if threshold is None else threshold
        found = []
        for entailed in self.propose(documents, least):
            allowed = [mention for mention in entailed if not matcher.blocks(mention)]
            found.append(self.without_overlaps(allowed))
        return found

    def without_overlaps(self, mentions: Iterable[Mention]) -> list[Mention]:
        """Settle overlaps by log odds, with `word_bonus` added for each word.

        Args:
            mentions: The scored spans of one document.

        Returns:
            The spans that win, in the order of the text.
        """

        def rank(mention: Mention) -> float:
            odds = (mention.score + _EPSILON) / (1 - mention.score + _EPSILON)
            *first_words, last_word = word_forms(mention.text)
            last_bonus = self.stop_bonus if last_word == "." else self.word_bonus
            return log(odds) + (self.word_bonus * len(first_words) + last_bonus)

        return keep_likeliest(mentions, rank)

    def propose(self, documents: Sequence[Document], least: float) -> list[list[Mention]]:
        """Score every span against every type.

        Args:
            documents: The texts.
            least: The least score to keep.

        Returns:
            For each document, the spans that reach that score. They may overlap.
        """
        sentences = []
        for index, document in enumerate(documents):
            words = split_words(document.text)
            for indices in split_sentences(words, document.turns):
                sentences.append(_Sentence(index, words, indices))

        # There are too many claims to keep, so they are made twice: to score, and to read off.
        scores = self.nli.entailment(self._pairs(sentences))
        entailed: list[list[Mention]] = [[] for _ in documents]
        for sentence in sentences:
            for claim in self._claims(sentence):
                score = next(scores)
                if score >= least:
                    entailed[sentence.document].append(sentence.mention(claim, score))
        return entailed

    def _pairs(self, sentences: Iterable[_Sentence]) -> Iterator[Pair]:
        for sentence in sentences:
            yield from self.nli.hypotheses.pairs(sentence.forms, self._claims(sentence))

    def _claims(self, sentence: _Sentence) -> Iterator[Claim]:
        for start, stop in candidate_spans(sentence.forms, self.max_width).tolist():
            for type in self.nli.hypotheses.predicates:
                yield Claim(start, stop, type)

    def settings(self) -> dict[str, Any]:
        return self.nli.settings() | {
            "max_width": self.max_width,
            "threshold": self.threshold,
            "word_bonus": self.word_bonus,
            "stop_bonus": self.stop_bonus,
        }

    def files(self) -> dict[str, bytes]:
        return self.nli.files()

    @classmethod
    def restore(cls, settings: Mapping[str, Any], files: Mapping[str, bytes]) -> Self:
        return cls(
            nli=NliModel.restore(settings, files),
            max_width=settings["max_width"],
            threshold=settings["threshold"],
            word_bonus=settings["word_bonus"],
            stop_bonus=settings["stop_bonus"],
        )
