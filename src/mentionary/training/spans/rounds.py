"""The rounds in which a span scorer is trained, each labelled by what the last one showed."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mentionary.text.passages import Passage
from mentionary.training.core.checkpoint import fingerprint
from mentionary.training.core.loop import Run, fit, minutes_for
from mentionary.training.data.corpus import Corpus
from mentionary.training.data.held_out import HeldOutNames
from mentionary.training.data.labels import Sentence
from mentionary.training.data.substitution import Substitution
from mentionary.training.spans.examples import make_examples
from mentionary.training.spans.model import Scorer
from mentionary.training.spans.objective import Round, SpanObjective, SpanSettings
from mentionary.training.spans.type_probe import retyped
from mentionary.utils.progress import counted

_TYPES_TO_ADVISE_ON = 3
_ON_TRAINING_TEXT = 0.75  # of the threshold: there, a model has seen new names as negatives
_CHECKED_SENTENCES = 600


class Rounds:
    """Trains a scorer in place.

    Attributes:
        passages: A sample of the training text, to check exports on.
    """

    def __init__(
        self,
        scorer: Scorer,
        corpus: Corpus,
        names: Sequence[tuple[str, str]],
        *,
        budget: int,
        settings: SpanSettings,
        run: Run,
    ) -> None:
        self._scorer, self._corpus, self._names = scorer, corpus, names
        self._budget, self._settings, self._run = budget, settings, run
        self._by_lookup = corpus.sentences()
        self._history = fingerprint(settings, scorer.encoder_name, scorer.types, names)
        order = np.random.default_rng(0).permutation(len(self._by_lookup))[:_CHECKED_SENTENCES]
        self.passages: list[Passage] = [
            example.passage
            for index in order
            for example in make_examples(
                self._by_lookup[index], scorer.subwords, scorer.types, settings.max_width
            )
        ]

    def train(self, hidden: HeldOutNames, adviser: str | None) -> float:
        """Two rounds on lookup's labels, and for a thin list a third on the model's own.

        Returns the threshold.
        """
        first = self._round(self._by_lookup, stretch=(0, 0.5))
        self._announce(first)
        self._fit(first, "Round 1")
        coverage = hidden.coverage(self._scorer.live(self._run.device))
        if coverage.is_thin:
            self._run.progress.note(
                "The list seems to lack most names, so a third round will learn from new ones."
            )
            self._scorer.reset_encoder()  # it has learned those names as negatives
            self._fit(
                replace(first, stretch=(0, 1), negative_share=coverage.negative_share), "Round 2"
            )
            sentences = self.by_teacher(_ON_TRAINING_TEXT * coverage.threshold, adviser)
            self._fit(self._round(sentences, length=2), "Round 3")
        else:
            self._fit(replace(first, stretch=(0.5, 1)), "Round 2")
        return coverage.threshold

    def to_teach(self, threshold: float) -> list[Sentence]:
        """The labels for a student."""
        return self.by_teacher(_ON_TRAINING_TEXT * threshold)

    def by_teacher(self, threshold: float, adviser: str | None = None) -> list[Sentence]:
        """The corpus as the scorer now labels it."""
        corpus = self._corpus
        proposals = self._scorer.live(self._run.device).propose(corpus.documents, corpus.words)
        if adviser and len(self._scorer.types) >= _TYPES_TO_ADVISE_ON:
            known = [[m for m in own if not corpus.is_hidden(m)] for own in corpus.mentions()]
            likely = [[m for m in own if m.score >= threshold] for own in proposals]
            advised = retyped(corpus.words, known, likely, adviser, self._run)
            proposals = [
                better + [m for m in own if m.score < threshold]
                for better, own in zip(advised, proposals, strict=True)
            ]
        return corpus.sentences(proposals, threshold)

    def _round(
        self,
        sentences: Sequence[Sentence],
        *,
        stretch: tuple[float, float] = (0, 1),
        length: int = 1,
    ) -> Round:
        """At least one epoch, and more of a small corpus, within half the budget."""
        steps_an_epoch = math.ceil(len(sentences) / self._settings.batch_size)
        wanted = math.ceil(length * self._settings.steps_a_round / steps_an_epoch)
        affordable = self._budget // 2 // sum(sentence.size for sentence in sentences)
        return Round(sentences=sentences, epochs=max(min(wanted, affordable), 1), stretch=stretch)

    def _objective(self, round: Round) -> SpanObjective:
        settings = self._settings
        substitute = Substitution(
            self._names, probability=settings.substitution, max_width=settings.max_width
        )
        return SpanObjective(self._scorer, round, substitute, settings)

    def _announce(self, round: Round) -> None:
        steps = 2 * round.epochs * math.ceil(len(round.sentences) / self._settings.batch_size)
        minutes = minutes_for(self._objective(round), steps, self._run)
        words = sum(sentence.size for sentence in round.sentences)
        self._run.progress.note(
            f"Training on {words:,} words, for {counted(2 * round.epochs, 'epoch')}, should take "
            f"about {minutes} min, or over twice that if the list lacks most names."
        )

    def _fit(self, round: Round, task: str) -> None:
        self._history = fingerprint(self._history, round)
        fit(
            self._objective(round),
            self._run,
            task=task,
            fingerprint=self._history,
            epochs=round.epochs,
        )
