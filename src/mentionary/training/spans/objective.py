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
    """The span scorer's hyperparameters. The defaults are `balanced`'s, chosen on dev files.

    Attributes:
        max_width: The most words in a span.
        negatives: For each positive, how many spans of its sentence it is set against: TEDC's r.
        temperature: That of the contrastive loss: TEDC's tau.
        dropout: On the encoder's output.
        substitution: The chance that a mention is replaced by a listed name of its type.
        masking: The chance that a token is masked.
        unlabelled_above: The score over which an assumed negative is left unlabelled, as it may
            be a name that the list lacks (positive-unlabelled learning).
        unlabelled_after: The share of training before the model's scores count for that.
        encoder_rate, head_rate: The peak learning rates.
        warm_up: The share of the steps in which they rise.
        batch_size: In sentences.
        steps: A small corpus is repeated to reach about this many, within the budget.
        least_epochs: A large one is read this often, within the budget.
    """

    max_width: int = 8
    negatives: int = 200
    temperature: float = 1.0
    dropout: float = 0.1
    substitution: float = 0.3
    masking: float = 0.1
    unlabelled_above: float = 0.6
    unlabelled_after: float = 0.15
    encoder_rate: float = 1.5e-4
    head_rate: float = 2e-3
    warm_up: float = 0.08
    batch_size: int = 8
    steps: int = 400
    least_epochs: int = 2


class SpanObjective(Objective[list[Sentence]]):
    """TEDC's loss, with every pair of a sentence scored in one pass.

    Args:
        scorer: The model to train.
        sentences: The labelled text.
        substitute: Puts other names in the places of mentions.
        settings: The hyperparameters.
    """

    max_gradient_norm = 1.0

    def __init__(
        self,
        scorer: Scorer,
        sentences: Sequence[Sentence],
        substitute: Substitution,
        settings: SpanSettings,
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
            for sentence in sentences
        ]
        self._scorer = scorer
        self._sentences = sentences
        self.warm_up = settings.warm_up
        self._substitute = substitute
        self._settings = settings

    def batches(self, rng: np.random.Generator) -> list[list[Sentence]]:
        batches = batches_by_length(self._lengths, self._settings.batch_size, rng)
        return [[self._sentences[index] for index in batch] for batch in batches]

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
        usable = self._usable_negatives(examples, logits, elapsed)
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
            weight=dynamic_weight(elapsed),
            temperature=settings.temperature,
            # Summed for each positive. As a mean of thousands of pairs it would teach no types.
            cross_entropy_weight=targets.size / max(len(contrasts), settings.batch_size),
        )

    def _usable_negatives(
        self, examples: Sequence[Example], logits: Tensor, elapsed: float
    ) -> NDArray[np.bool_]:
        """Spans without a label, less those that may well be names which the list lacks."""
        usable: NDArray[np.bool_] = np.concatenate([(e.targets == 0).all(axis=1) for e in examples])
        if elapsed > self._settings.unlabelled_after:
            is_assumed = np.concatenate([example.is_assumed for example in examples])
            scores = logits.detach().sigmoid().sum(1).cpu().numpy()
            usable &= ~(is_assumed & (scores > self._settings.unlabelled_above))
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
