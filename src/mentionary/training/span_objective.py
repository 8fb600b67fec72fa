"""What the span scorer learns: lookup matches against negatives sampled from their sentences."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from mentionary.lexicon import Lexicon
from mentionary.text.passages import Passage, cut_passages, scorer_inputs
from mentionary.text.pieces import Pieces
from mentionary.text.words import split_words, word_forms
from mentionary.training.loop import Objective, as_tensors, batches_by_length
from mentionary.training.losses import tedc_loss
from mentionary.training.sample import Sentence
from mentionary.training.span_model import SpanModel
from mentionary.training.substitution import Substitution

_ABSENT = -1  # in place of a negative, where a short passage has too few


@dataclass(frozen=True, kw_only=True)
class SpanSettings:
    """The `balanced` preset."""

    max_width: int = 8
    negatives: int = 200  # for each positive: TEDC's r
    temperature: float = 1.0
    dropout: float = 0.1
    substitution: float = 0.25
    masking: float = 0.1
    belief: float = 0.6  # a free-standing negative that scores higher is taken to be unlisted
    belief_after: float = 0.15  # the share of training before the model's belief counts
    encoder_rate: float = 1.2e-4
    head_rate: float = 1e-3
    warm_up: float = 0.08
    batch_size: int = 16
    epochs: int = 2
    least_steps: int = 400
    threshold: float = 0.5


@dataclass(frozen=True)
class Example:
    """A passage with a target for each span and type: 1, 0, or NaN for unknown."""

    passage: Passage
    targets: NDArray[np.float32]  # (spans, types)
    free: NDArray[np.bool_]  # (spans,), whether it overlaps no match


def make_examples(
    sentence: Sentence, pieces: Pieces, types: Sequence[str], max_width: int
) -> Iterator[Example]:
    """The passages of a sentence, with its labels laid over their spans."""
    words = split_words(sentence.text)
    for passage in cut_passages(words, [range(len(words))], pieces, max_width):
        starts, stops = (passage.spans + passage.first_word).T
        targets = np.zeros((len(starts), len(types)), np.float32)
        free = np.ones(len(starts), bool)
        for label in sentence.labels:
            columns = [types.index(name) for name in label.types or types]
            row = (starts == label.start) & (stops == label.stop)
            targets[np.ix_(row, columns)] = 1 if len(label.types) == 1 else np.nan
            free &= (stops <= label.start) | (starts >= label.stop)
        yield Example(passage, targets, free)


def sample_negatives(
    batch: Sequence[Example], usable: NDArray[np.bool_], count: int, rng: np.random.Generator
) -> tuple[NDArray[np.bool_], NDArray[np.int64]]:
    """Draw `count` usable spans for each positive from its passage, and for a passage with none.

    Returns:
        Which of the batch's spans are positive or were drawn, (spans,). And each positive followed
        by its negatives, (positives, 1 + count), as indices into the flattened (spans, types).
    """
    counted = np.zeros(len(usable), bool)
    contrasts = []
    start = 0
    for example in batch:
        spans, types = example.targets.shape
        pool = start + np.flatnonzero(usable[start : start + spans])
        positives = np.argwhere(example.targets == 1)
        for span, column in positives:
            drawn = np.append(start + span, rng.permutation(pool)[:count])
            counted[drawn] = True
            missing = (0, 1 + count - len(drawn))
            contrasts.append(np.pad(drawn * types + column, missing, constant_values=_ABSENT))
        if not len(positives):
            counted[rng.permutation(pool)[:count]] = True
        start += spans
    return counted, np.array(contrasts, np.int64).reshape(-1, 1 + count)


class SpanObjective(Objective[list[Sentence]]):
    """TEDC's loss, with every pair of a sentence scored in one pass."""

    model: SpanModel
    max_gradient_norm = 1.0
    announces_time = True

    def __init__(
        self,
        model: SpanModel,
        sentences: Sequence[Sentence],
        settings: SpanSettings,
        *,
        lexicon: Lexicon,
        types: Sequence[str],
        pieces: Pieces,
        padding_id: int,
        mask_id: int,
    ) -> None:
        self.model = model
        head = [value for name, value in model.named_parameters() if "encoder." not in name]
        groups = [
            {"params": list(model.encoder.parameters()), "lr": settings.encoder_rate},
            {"params": head, "lr": settings.head_rate},
        ]
        self.optimizer = torch.optim.AdamW(groups, fused=True)
        self._sentences = sentences
        self._lengths = [sum(len(pieces.of(f)) for f in word_forms(s.text)) for s in sentences]
        self._substitute = Substitution(
            lexicon, probability=settings.substitution, max_width=settings.max_width
        )
        self._types = types
        self._pieces = pieces
        self._settings = settings
        self._padding_id = padding_id
        self._mask_id = mask_id

    def batches(self, rng: np.random.Generator) -> list[list[Sentence]]:
        batches = batches_by_length(self._lengths, self._settings.batch_size, rng)
        return [[self._sentences[index] for index in batch] for batch in batches]

    def examples(self, sentences: Iterable[Sentence]) -> list[Example]:
        return [
            example
            for sentence in sentences
            for example in make_examples(
                sentence, self._pieces, self._types, self._settings.max_width
            )
        ]

    def rate(self, elapsed: float) -> float:
        return min(elapsed / self._settings.warm_up + 0.01, 1 - elapsed)

    def loss(self, batch: list[Sentence], elapsed: float, rng: np.random.Generator) -> Tensor:
        settings = self._settings
        examples = self.examples(self._substitute(sentence, rng) for sentence in batch)
        if not examples:  # nothing but punctuation
            return self.model.width.weight.sum() * 0
        spans = self._represent([example.passage for example in examples], rng)
        logits: Tensor = self.model.entailment(spans)
        targets = np.concatenate([example.targets for example in examples])
        usable = (targets == 0).all(axis=1)
        if elapsed > settings.belief_after:
            believed = logits.detach().sigmoid().amax(1).cpu().numpy() > settings.belief
            usable &= ~(believed & np.concatenate([example.free for example in examples]))

        counted, contrasts = sample_negatives(examples, usable, settings.negatives, rng)
        if not counted.any():
            return logits.sum() * 0

        # Unlike indexing, index_select adds up its gradients in a fixed order.
        pairs = torch.as_tensor(contrasts, device=logits.device)
        similarities = (
            self.model.similarity(spans).flatten().index_select(0, pairs.flatten().relu())
        )
        similarities = similarities.view_as(pairs).masked_fill(pairs == _ABSENT, -torch.inf)
        return tedc_loss(
            logits[torch.as_tensor(counted)].flatten(),
            torch.as_tensor(targets[counted], device=logits.device).flatten(),
            similarities,
            elapsed=elapsed,
            temperature=settings.temperature,
        )

    def _represent(self, passages: Sequence[Passage], rng: np.random.Generator) -> Tensor:
        """Span vectors, with some tokens masked so that context has to carry weight."""
        inputs = scorer_inputs(passages, self._padding_id)
        tokens = inputs["tokens"]
        positions = np.arange(tokens.shape[1])
        lengths = np.array([[len(passage.tokens)] for passage in passages])
        inner = (positions > 0) & (positions < lengths - 1)
        tokens[inner & (rng.random(tokens.shape) < self._settings.masking)] = self._mask_id
        inputs["mask"] = (positions < lengths).astype(np.int64)
        return self.model.represent(**as_tensors(inputs, self.model.width.weight.device))
