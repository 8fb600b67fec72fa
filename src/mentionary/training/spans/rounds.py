"""Training a span scorer on the teachers' labels, and then perhaps on its own (self-training)."""

import math
from collections.abc import Sequence

import numpy as np

from mentionary.document import Mention
from mentionary.text.passages import Passage
from mentionary.training.core.checkpoint import fingerprint
from mentionary.training.core.loop import Run, fit, minutes_for
from mentionary.training.data.corpus import PseudoLabels
from mentionary.training.data.labels import Sentence
from mentionary.training.data.substitution import Substitution
from mentionary.training.spans.examples import make_examples
from mentionary.training.spans.model import Scorer
from mentionary.training.spans.objective import SpanObjective, SpanSettings
from mentionary.training.teachers.discovery import Discovery
from mentionary.utils.progress import counted

# The scores from which the scorer's own span is a pseudo-label, and from which it is unlabelled.
# They are low, because in its training text it has seen some names as negatives.
_ACCEPTED, _DOUBTFUL = 0.4, 0.1
_CHECKED_SENTENCES = 600


class Rounds:
    """Trains a scorer in place.

    Args:
        scorer: A pretrained encoder under a new head.
        discovery: The corpus, and what the teachers found in it.
        names: Listed names with their types, to put in the places of mentions.
        budget: How many words training may read, counting each epoch again.
        settings: The hyperparameters.
        run: The seed, device, checkpoints and progress.

    Attributes:
        passages: A sample of the training text, to check exports on.
    """

    def __init__(
        self,
        scorer: Scorer,
        discovery: Discovery,
        names: Sequence[tuple[str, str]],
        *,
        budget: int,
        settings: SpanSettings,
        run: Run,
    ) -> None:
        self._scorer, self._discovery = scorer, discovery
        self._budget, self._settings, self._run = budget, settings, run
        self._substitute = Substitution(
            names, probability=settings.substitution, max_width=settings.max_width
        )
        self._sentences = discovery.corpus.sentences(discovery.labels)
        self._history = fingerprint(
            settings, scorer.encoder_name, scorer.types, names, scorer.model
        )
        order = np.random.default_rng(0).permutation(len(self._sentences))[:_CHECKED_SENTENCES]
        self.passages: list[Passage] = [
            example.passage
            for index in order
            for example in make_examples(
                self._sentences[index], scorer.subwords, scorer.types, settings.max_width
            )
        ]

    def train(self) -> None:
        """Learn the teachers' labels.

        Where there is a type probe, the steps are shared with a round of self-training: the scorer
        finds names that the teachers missed, and the probes correct their edges and types.
        """
        rounds = 2 if self._discovery.type_probe else 1
        words = sum(sentence.size for sentence in self._sentences)
        steps_an_epoch = math.ceil(len(self._sentences) / self._settings.batch_size)
        wanted = max(round(self._settings.steps / steps_an_epoch), self._settings.least_epochs)
        epochs = max(min(wanted, self._budget // words) // rounds, 1)
        objective = self._objective(self._sentences)
        self._run.progress.note(
            f"Training on {words:,} words, for {counted(rounds * epochs, 'epoch')}, should take "
            f"about {minutes_for(objective, rounds * epochs * steps_an_epoch, self._run)} min."
        )
        self._fit(self._sentences, epochs, "Training")
        if rounds > 1:
            self._fit(self._relabelled(), epochs, "Self-training")

    def tagged(self, threshold: float) -> list[Sentence]:
        """The corpus as the scorer would tag it, with no doubt left for a student to guess at."""
        corpus, accepted = self._discovery.corpus, _over(self._proposals(), threshold)
        return corpus.sentences(PseudoLabels(accepted, [[] for _ in accepted]))

    def _relabelled(self) -> list[Sentence]:
        """The corpus as the scorer now labels it. A teacher's name that it drops is unlabelled."""
        discovery, proposals = self._discovery, self._proposals()
        accepted = discovery.corrected(_over(proposals, _ACCEPTED))
        doubts = zip(discovery.labels.accepted, _over(proposals, _DOUBTFUL), strict=True)
        doubtful = [[*taught, *found] for taught, found in doubts]
        return discovery.corpus.sentences(PseudoLabels(accepted, doubtful))

    def _proposals(self) -> list[list[Mention]]:
        corpus = self._discovery.corpus
        return self._scorer.live(self._run.device).propose(corpus.documents, corpus.words)

    def _objective(self, sentences: Sequence[Sentence]) -> SpanObjective:
        return SpanObjective(self._scorer, sentences, self._substitute, self._settings)

    def _fit(self, sentences: Sequence[Sentence], epochs: int, task: str) -> None:
        self._history = fingerprint(self._history, sentences, epochs)
        objective = self._objective(sentences)
        fit(objective, self._run, task=task, fingerprint=self._history, epochs=epochs)


def _over(proposals: Sequence[Sequence[Mention]], least: float) -> list[list[Mention]]:
    return [[mention for mention in found if mention.score >= least] for found in proposals]
