"""What an entailment model learns: each known mention against negatives from its sentence."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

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

# The most tokens of one forward pass, which bounds memory: roberta-base keeps about 1 MB a token
# for the backward pass, in float32. A positive and its negatives always share a pass.
_CPU_PASS_TOKENS = 2_000
_GPU_PASS_TOKENS = 10_000
_CHECKED_POSITIVES = 200


@dataclass(frozen=True, kw_only=True)
class PairSettings:
    """TEDC's hyperparameters.

    Attributes:
        negatives: How many negatives are drawn for each positive: the paper's r.
        dropout: The dropout rate on the vector of a pair, as in the paper.
        contrastive: How the weight of the contrastive loss changes over time.
        positives_a_step: The paper has 1, which leaves most of a GPU idle.
        learning_rate: Adam's peak rate. The paper has 1e-5, for one positive a step.
        temperature: The τ of the contrastive loss. The similarity head can learn any scale.
        max_width: The most words of a span: the paper's L. Five cover 95% of the dev mentions.
        warm_up: The share of the steps in which the learning rate rises, before it falls to 0.
            This is RoBERTa's value (Liu et al. 2019).
        max_gradient_norm: The first gradients are twenty times the later ones. Unclipped, they
            inflate Adam's second moments, which damps the steps that follow.
    """

    negatives: int = 20
    dropout: float = 0.2
    contrastive: Contrastive = Contrastive.DYNAMIC
    positives_a_step: int = 8
    learning_rate: float = 2e-5
    temperature: float = 1.0
    max_width: int = 5
    warm_up: float = 0.06
    max_gradient_norm: float = 1.0


class Positive(NamedTuple):
    """A known mention: the index of its sentence, and its span and type there."""

    sentence: int
    claim: Claim


class PairObjective(Objective[list[Positive]]):
    """TEDC's loss (equation 5), averaged over the positives of a step.

    `batches` gives the whole run, which may end within an epoch, so `fit` takes it as one epoch.

    Args:
        entailer: The model to train.
        sentences: Labelled text with at least one positive. Sentences without any are never read.
        settings: The hyperparameters.
        steps: The length of the run.
    """

    def __init__(
        self,
        entailer: Entailer,
        sentences: Sequence[Sentence],
        settings: PairSettings,
        *,
        steps: int,
    ) -> None:
        self.entailer = entailer
        self.steps = steps
        self.model = entailer.model
        self.optimizer = torch.optim.Adam(
            self.model.parameters(), lr=settings.learning_rate, fused=True
        )
        self.warm_up = settings.warm_up
        self.max_gradient_norm = settings.max_gradient_norm
        self._sentences = sentences
        self._settings = settings
        self._positives = positives_of(sentences, settings.max_width)
        self._pair_lengths: dict[Positive, int] = {}  # in tokens
        for positive in self._positives:
            [pair] = self._pairs(positive, [])
            self._pair_lengths[positive] = len(pair.tokens)

    def batches(self, rng: np.random.Generator) -> list[list[Positive]]:
        lengths = [self._pair_lengths[positive] for positive in self._positives]
        batches: list[list[Positive]] = []
        while len(batches) < self.steps:
            epoch = batches_by_length(lengths, self._settings.positives_a_step, rng)
            for indices in epoch:
                batches.append([self._positives[index] for index in indices])
        return batches[: self.steps]

    def micro_batches(self, batch: list[Positive]) -> list[list[Positive]]:
        is_on_cpu = self.entailer.model.device.type == "cpu"
        pass_tokens = _CPU_PASS_TOKENS if is_on_cpu else _GPU_PASS_TOKENS
        longest_pair = max(self._pair_lengths[positive] for positive in batch)
        tokens_a_positive = longest_pair * (1 + self._settings.negatives)
        size = max(pass_tokens // tokens_a_positive, 1)
        return [batch[start : start + size] for start in range(0, len(batch), size)]

    def loss(self, batch: list[Positive], elapsed: float, rng: np.random.Generator) -> Tensor:
        """The share of a step's loss that comes from the positives in `batch`."""
        pairs: list[Pair] = []
        labels: list[float] = []
        group_sizes = []
        for positive in batch:
            group = self._pairs(positive, self._negatives(positive, rng))
            pairs += group
            labels += [1.0] + [0.0] * (len(group) - 1)
            group_sizes.append(len(group))

        logits, similarities = self.entailer.heads(pairs)
        rows = list(torch.split(similarities, group_sizes))
        mean_loss = tedc_loss(
            logits,
            logits.new_tensor(labels),
            pad_sequence(rows, batch_first=True, padding_value=-math.inf),
            weight=contrastive_weight(self._settings.contrastive, elapsed),
            temperature=self._settings.temperature,
        )
        return mean_loss * len(batch) / self._settings.positives_a_step

    def typical_positive(self) -> Positive:
        """The positive whose pair is nearest to the mean length."""
        mean_length = sum(self._pair_lengths.values()) / len(self._pair_lengths)
        return min(self._positives, key=lambda each: abs(self._pair_lengths[each] - mean_length))

    def sample(self) -> list[Pair]:
        """The pairs of some positives, each with one negative, to check an export on."""
        rng = np.random.default_rng(0)
        pairs = []
        for index in rng.permutation(len(self._positives))[:_CHECKED_POSITIVES]:
            positive = self._positives[index]
            pairs += self._pairs(positive, self._negatives(positive, rng)[:1])
        return pairs

    def _negatives(self, positive: Positive, rng: np.random.Generator) -> list[Claim]:
        types = list(self.entailer.hypotheses.predicates)
        return draw_negatives(self._sentences[positive.sentence], types, self._settings, rng)

    def _pairs(self, positive: Positive, negatives: Sequence[Claim]) -> list[Pair]:
        """The entailment pair of a positive, and then the pair of each negative."""
        words = word_forms(self._sentences[positive.sentence].text)
        return list(self.entailer.hypotheses.pairs(words, [positive.claim, *negatives]))


def positives_of(sentences: Sequence[Sentence], max_width: int) -> list[Positive]:
    """List the labels that have exactly one type, and that end within their sentence.

    Args:
        sentences: Labelled text.
        max_width: A label of more words is left out.
    """
    positives = []
    for index, sentence in enumerate(sentences):
        for start, stop, types in sentence.labels:
            if len(types) == 1 and stop - start <= max_width and stop <= sentence.size:
                positives.append(Positive(index, Claim(start, stop, types[0])))
    return positives


def draw_negatives(
    sentence: Sentence, types: Sequence[str], settings: PairSettings, rng: np.random.Generator
) -> list[Claim]:
    """Sample evenly from the claims about a sentence that none of its labels allows.

    Args:
        sentence: The positive's sentence. A label with no type allows every type.
        types: All the lexicon's types.
        settings: How many to draw, and how wide.
        rng: The source of randomness.

    Returns:
        Distinct claims: `settings.negatives` of them, or all there are in a short sentence.
    """
    spans = candidate_spans(word_forms(sentence.text), settings.max_width)
    is_negative = np.ones((len(spans), len(types)), bool)
    for label in sentence.labels:
        is_this_span = (spans[:, 0] == label.start) & (spans[:, 1] == label.stop)
        for type in label.types or types:
            is_negative[is_this_span, types.index(type)] = False

    cells = np.argwhere(is_negative)
    drawn = rng.permutation(len(cells))[: settings.negatives]
    negatives = []
    for row, column in cells[drawn].tolist():
        start, stop = spans[row].tolist()
        negatives.append(Claim(start, stop, types[column]))
    return negatives
