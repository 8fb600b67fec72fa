"""What an entailment model learns: each known mention against negatives from its sentence."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from mentionary.text.pairs import Claim, Pair
from mentionary.text.passages import candidate_spans
from mentionary.text.words import word_forms
from mentionary.training.choices import Contrastive
from mentionary.training.core.loop import Objective, batches_by_length
from mentionary.training.core.losses import contrastive_weight, tedc_loss
from mentionary.training.data.labels import Sentence
from mentionary.training.nli.model import Entailer

Positive = tuple[int, int]  # the index of a sentence, and of one of its labels
_CHECKED_POSITIVES = 200


@dataclass(frozen=True, kw_only=True)
class PairSettings:
    """TEDC's hyperparameters. The first four are the paper's, and it does not give the next four.

    Attributes:
        negatives: How many are drawn for each positive, r.
        learning_rate: Adam's, at its peak.
        dropout: On the first token's vector, h.
        contrastive: How the contrastive loss is weighted over time.
        temperature: Of the contrastive loss, τ.
        max_width: The most words of a span, L.
        warm_up: The share of the steps in which the learning rate rises, before it falls to 0.
            RoBERTa's share (Liu et al. 2019). With None the rate is constant.
        max_gradient_norm: The first gradients are twenty times the later ones. Unclipped, they
            inflate Adam's second moments, which damps the steps that follow.
        positives_a_step: 1 in the paper.
    """

    negatives: int = 20
    learning_rate: float = 1e-5
    dropout: float = 0.2
    contrastive: Contrastive = Contrastive.DYNAMIC
    temperature: float = 1.0
    max_width: int = 5
    warm_up: float | None = 0.06
    max_gradient_norm: float | None = 1.0
    positives_a_step: int = 1


class PairObjective(Objective[list[Positive]]):
    """TEDC's loss, where a positive and its negatives share a batch. All steps make one epoch.

    Args:
        entailer: The model to train.
        sentences: Labelled text. Those without a positive are never read.
        settings: The hyperparameters.
        steps: How many batches there are. The positives repeat if there are too few.
    """

    def __init__(
        self,
        entailer: Entailer,
        sentences: Sequence[Sentence],
        settings: PairSettings,
        *,
        steps: int,
    ) -> None:
        self.model = entailer.model
        self.optimizer = torch.optim.Adam(
            self.model.parameters(), lr=settings.learning_rate, fused=True
        )
        self.warm_up, self.max_gradient_norm = settings.warm_up, settings.max_gradient_norm
        self.entailer, self._sentences, self._settings = entailer, sentences, settings
        self._positives = positives_of(sentences, settings.max_width)
        self.steps = steps

    def batches(self, rng: np.random.Generator) -> list[list[Positive]]:
        size = self._settings.positives_a_step
        order = np.resize(rng.permutation(len(self._positives)), self.steps * size)
        drawn = [self._positives[index] for index in order]
        lengths = [len(self._sentences[index].text) for index, _ in drawn]
        return [[drawn[at] for at in batch] for batch in batches_by_length(lengths, size, rng)]

    def loss(self, batch: list[Positive], elapsed: float, rng: np.random.Generator) -> Tensor:
        groups = [self.pairs(positive, rng) for positive in batch]
        logits, similarities = self.entailer.heads([pair for group in groups for pair in group])
        labels = [float(index == 0) for group in groups for index in range(len(group))]
        rows = list(torch.split(similarities, [len(group) for group in groups]))
        return tedc_loss(
            logits,
            torch.tensor(labels, device=logits.device),
            pad_sequence(rows, batch_first=True, padding_value=-torch.inf),
            weight=contrastive_weight(self._settings.contrastive, elapsed),
            temperature=self._settings.temperature,
        )

    def sample(self) -> list[Pair]:
        """Some positives, each with one negative, to check an export on."""
        rng = np.random.default_rng(0)
        chosen = rng.permutation(len(self._positives))[:_CHECKED_POSITIVES]
        return [pair for index in chosen for pair in self.pairs(self._positives[index], rng)[:2]]

    def pairs(self, positive: Positive, rng: np.random.Generator) -> list[Pair]:
        """The entailment pair of a positive, and then those of newly drawn negatives."""
        sentence = self._sentences[positive[0]]
        start, stop, (type,) = sentence.labels[positive[1]]
        claim, hypotheses = Claim(start, stop, type), self.entailer.hypotheses
        negatives = draw_negatives(sentence, [*hypotheses.predicates], self._settings, rng)
        return list(hypotheses.pairs(word_forms(sentence.text), [claim, *negatives]))


def positives_of(sentences: Sequence[Sentence], max_width: int) -> list[Positive]:
    """The labels that have one type, and lie within their sentence and `max_width` words."""
    return [
        (index, number)
        for index, sentence in enumerate(sentences)
        for number, (start, stop, types) in enumerate(sentence.labels)
        if len(types) == 1 and stop <= min(start + max_width, sentence.size)
    ]


def draw_negatives(
    sentence: Sentence, types: Sequence[str], settings: PairSettings, rng: np.random.Generator
) -> list[Claim]:
    """Sample claims about a sentence that none of its labels allows.

    Args:
        sentence: The positive's sentence.
        types: All the lexicon's types.
        settings: How many to draw, and how wide.
        rng: The source of randomness.

    Returns:
        Distinct claims: `settings.negatives` of them, or all there are in a short sentence.
    """
    spans = candidate_spans(word_forms(sentence.text), settings.max_width)
    starts, stops = spans.T
    weights = np.ones((len(spans), len(types)))
    for label in sentence.labels:
        columns = [types.index(name) for name in label.types or types]
        weights[np.ix_((starts == label.start) & (stops == label.stop), columns)] = 0
    count = min(settings.negatives, int(np.count_nonzero(weights)))
    if not count:
        return []
    drawn = rng.choice(weights.size, count, replace=False, p=weights.ravel() / weights.sum())
    rows, columns = (part.tolist() for part in np.divmod(drawn, len(types)))
    return [
        Claim(int(starts[row]), int(stops[row]), types[column])
        for row, column in zip(rows, columns, strict=True)
    ]
