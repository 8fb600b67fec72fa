"""What an entailment model learns: each known mention against negatives from its sentence."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from mentionary.text.pairs import Claim, Pair
from mentionary.text.passages import candidate_spans
from mentionary.text.words import word_forms
from mentionary.training.choices import Contrastive
from mentionary.training.core.loop import Objective
from mentionary.training.core.losses import contrastive_weight, tedc_loss
from mentionary.training.data.labels import Sentence
from mentionary.training.nli.model import Entailer

Positive = tuple[int, int]  # the index of a sentence, and of one of its labels
_CHECKED_POSITIVES = 200


@dataclass(frozen=True, kw_only=True)
class PairSettings:
    """TEDC's hyperparameters. The paper gives no `temperature` and no `max_width`."""

    negatives: int = 20
    learning_rate: float = 1e-5
    dropout: float = 0.2
    temperature: float = 1.0
    max_width: int = 5
    contrastive: Contrastive = Contrastive.DYNAMIC
    # The rest departs from the paper, and is off.
    positives_a_step: int = 1
    hard_share: float = 0  # of the negatives: those that overlap the positive, or mistype it
    warm_up: float | None = None  # then the rate falls to 0


class PairObjective(Objective[list[Positive]]):
    """A positive and its negatives share a batch. All the steps make up one epoch."""

    def __init__(
        self,
        entailer: Entailer,
        sentences: Sequence[Sentence],
        settings: PairSettings,
        *,
        steps: int,
        substitute: Callable[[Sentence, np.random.Generator], Sentence] | None = None,
    ) -> None:
        self.model = entailer.model
        self.optimizer = torch.optim.Adam(
            self.model.parameters(), lr=settings.learning_rate, fused=True
        )
        self.warm_up = settings.warm_up
        self.entailer, self._sentences, self._settings = entailer, sentences, settings
        self._positives = positives_of(sentences, settings.max_width)
        self.steps, self._substitute = steps, substitute

    def batches(self, rng: np.random.Generator) -> list[list[Positive]]:
        shape = self.steps, self._settings.positives_a_step
        order = np.resize(rng.permutation(len(self._positives)), shape)
        return [[self._positives[index] for index in batch] for batch in order]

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
        """The positive's pair, and then those of its negatives."""
        sentence = self._sentences[positive[0]]
        if self._substitute:
            sentence = self._substitute(sentence, rng)
        start, stop, (type,) = sentence.labels[positive[1]]
        claim, hypotheses = Claim(start, stop, type), self.entailer.hypotheses
        negatives = draw_negatives(sentence, claim, [*hypotheses.predicates], self._settings, rng)
        return list(hypotheses.pairs(word_forms(sentence.text), [claim, *negatives]))


def positives_of(sentences: Sequence[Sentence], max_width: int) -> list[Positive]:
    """The labels that have one type, and that inference could find."""
    return [
        (index, number)
        for index, sentence in enumerate(sentences)
        for number, (start, stop, types) in enumerate(sentence.labels)
        if len(types) == 1 and stop <= min(start + max_width, sentence.size)
    ]


def draw_negatives(
    sentence: Sentence,
    positive: Claim,
    types: Sequence[str],
    settings: PairSettings,
    rng: np.random.Generator,
) -> list[Claim]:
    """Distinct claims about the sentence that no label allows. A short one may have too few."""
    spans = candidate_spans(word_forms(sentence.text), settings.max_width)
    starts, stops = spans.T
    weights = np.ones((len(spans), len(types)))
    for label in sentence.labels:
        columns = [types.index(name) for name in label.types or types]
        weights[np.ix_((starts == label.start) & (stops == label.stop), columns)] = 0
    if settings.hard_share:
        # Most long spans are plainly no names, and teach little.
        slack = np.abs(starts - positive.start) + np.abs(stops - positive.stop)
        overlaps = (starts < positive.stop) & (stops > positive.start)
        is_hard = (overlaps[:, None] & (np.array(types) == positive.type)) | (slack == 0)[:, None]
        hard = weights * is_hard / np.maximum(slack, 1)[:, None] ** 2
        other = weights * (~overlaps / (stops - starts) ** 2)[:, None]
        weights = settings.hard_share * hard / max(hard.sum(), 1e-9)
        weights += (1 - settings.hard_share) * other / max(other.sum(), 1e-9)
    count = min(settings.negatives, int(np.count_nonzero(weights)))
    if not count:
        return []
    drawn = rng.choice(weights.size, count, replace=False, p=weights.ravel() / weights.sum())
    rows, columns = (part.tolist() for part in np.divmod(drawn, len(types)))
    return [
        Claim(int(starts[row]), int(stops[row]), types[column])
        for row, column in zip(rows, columns, strict=True)
    ]
