"""What the span scorer learns: known mentions against negatives sampled from their sentences."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from mentionary.text.passages import Passage, scorer_inputs
from mentionary.text.words import word_forms
from mentionary.training.core.loop import Objective, as_tensors, batches_by_length
from mentionary.training.core.losses import dynamic_weight, tedc_loss
from mentionary.training.data.labels import Sentence
from mentionary.training.data.substitution import Substitution
from mentionary.training.spans.examples import ABSENT, Example, make_examples, sample_negatives
from mentionary.training.spans.model import Scorer


@dataclass(frozen=True, kw_only=True)
class SpanSettings:
    """The `balanced` preset."""

    max_width: int = 8
    negatives: int = 200  # for each positive: TEDC's r
    temperature: float = 1.0
    dropout: float = 0.1
    substitution: float = 0.3
    masking: float = 0.1
    belief: float = 0.6  # a guessed negative that scores higher is taken to be unlisted
    belief_after: float = 0.15  # the share of training before the model's belief counts
    encoder_rate: float = 1.5e-4
    head_rate: float = 2e-3
    warm_up: float = 0.08
    batch_size: int = 8
    steps_a_round: int = 200  # a small corpus is repeated to reach it


@dataclass(frozen=True, kw_only=True)
class Round:
    """One stretch of training on fixed labels.

    Attributes:
        stretch: Where it starts and ends on the schedules, which run from 0 to 1.
        negative_share: The chance that a span which cuts no mention may be a negative.
    """

    sentences: Sequence[Sentence]
    epochs: int
    stretch: tuple[float, float] = (0, 1)
    negative_share: float = 1


class SpanObjective(Objective[list[Sentence]]):
    """TEDC's loss, with every pair of a sentence scored in one pass."""

    max_gradient_norm = 1.0

    def __init__(
        self, scorer: Scorer, round: Round, substitute: Substitution, settings: SpanSettings
    ) -> None:
        self.model = model = scorer.model
        head = [value for name, value in model.named_parameters() if "encoder." not in name]
        groups = [
            {"params": list(model.encoder.parameters()), "lr": settings.encoder_rate},
            {"params": head, "lr": settings.head_rate},
        ]
        self.optimizer = torch.optim.AdamW(groups, fused=True)
        self._lengths = [
            sum(len(scorer.subwords.of(form)) for form in word_forms(sentence.text))
            for sentence in round.sentences
        ]
        self._scorer = scorer
        self._round = round
        self._substitute = substitute
        self._settings = settings

    def batches(self, rng: np.random.Generator) -> list[list[Sentence]]:
        batches = batches_by_length(self._lengths, self._settings.batch_size, rng)
        return [[self._round.sentences[index] for index in batch] for batch in batches]

    def rate(self, elapsed: float) -> float:
        return min(elapsed / self._settings.warm_up + 0.01, 1 - self._overall(elapsed))

    def loss(self, batch: list[Sentence], elapsed: float, rng: np.random.Generator) -> Tensor:
        scorer, settings = self._scorer, self._settings
        examples = [
            example
            for sentence in batch
            for example in make_examples(
                self._substitute(sentence, rng), scorer.subwords, scorer.types, settings.max_width
            )
        ]
        if not examples:  # nothing but punctuation
            return scorer.model.width.weight.sum() * 0
        spans = self._represent([example.passage for example in examples], rng)
        logits = scorer.model.entailment(spans)
        usable = self._usable_negatives(examples, logits, elapsed, rng)
        counted, contrasts = sample_negatives(examples, usable, settings.negatives, rng)
        if not counted.any():
            return logits.sum() * 0

        # Unlike indexing, index_select adds up its gradients in a fixed order.
        pairs = torch.as_tensor(contrasts, device=logits.device)
        similarities = scorer.model.similarity(spans).flatten()
        similarities = similarities.index_select(0, pairs.flatten().relu()).view_as(pairs)
        targets = np.concatenate([example.targets for example in examples])[counted]
        return tedc_loss(
            logits[torch.as_tensor(counted)].flatten(),
            torch.as_tensor(targets, device=logits.device).flatten(),
            similarities.masked_fill(pairs == ABSENT, -torch.inf),
            weight=dynamic_weight(self._overall(elapsed)),
            temperature=settings.temperature,
            # Summed for each positive. As a mean of thousands of pairs it would teach no types.
            cross_entropy_weight=targets.size / max(len(contrasts), settings.batch_size),
        )

    def _overall(self, elapsed: float) -> float:
        start, end = self._round.stretch
        return start + elapsed * (end - start)

    def _usable_negatives(
        self, examples: Sequence[Example], logits: Tensor, elapsed: float, rng: np.random.Generator
    ) -> NDArray[np.bool_]:
        """Spans without a label, less those that may well be names which the list lacks."""
        usable: NDArray[np.bool_] = np.concatenate([(e.targets == 0).all(axis=1) for e in examples])
        guessed = np.concatenate([example.guessed for example in examples])
        usable &= ~guessed | (rng.random(len(guessed)) < self._round.negative_share)
        if self._overall(elapsed) > self._settings.belief_after:
            believed = logits.detach().sigmoid().sum(1).cpu().numpy() > self._settings.belief
            usable &= ~(believed & guessed)
        return usable

    def _represent(self, passages: Sequence[Passage], rng: np.random.Generator) -> Tensor:
        """Span vectors, with some tokens masked so that context has to carry weight."""
        scorer = self._scorer
        inputs = scorer_inputs(passages, scorer.padding_id)
        tokens = inputs["tokens"]
        positions = np.arange(tokens.shape[1])
        lengths = np.array([[len(passage.tokens)] for passage in passages])
        inner = (positions > 0) & (positions < lengths - 1)
        tokens[inner & (rng.random(tokens.shape) < self._settings.masking)] = scorer.mask_id
        inputs["mask"] = (positions < lengths).astype(np.int64)
        return scorer.model.represent(**as_tensors(inputs, scorer.model.width.weight.device))
