"""Fine-tuning the classifier on labelled sentences, and exporting it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from mentionary.assertion.classifier import CLASSES
from mentionary.assertion.passages import classifier_inputs
from mentionary.training.assertion.examples import Example, Variations, as_passage, parse_example
from mentionary.training.assertion.model import AssertionModel
from mentionary.training.core.checkpoint import fingerprint
from mentionary.training.core.encoder import ENGLISH_ENCODER, load_encoder
from mentionary.training.core.export import export
from mentionary.training.core.loop import Objective, Run, as_tensors, batches_by_length, fit
from mentionary.training.core.quantise import quantise
from mentionary.utils.onnx import Graph

# Batches to export with. The first is traced, and the second checks the trace on other shapes.
_TRACED = (["No [-fever] or [-rash].", "A [leak] may start a [?fire]."], ["[?Gout]?"])


@dataclass(frozen=True, kw_only=True)
class AssertionSettings:
    """How the classifier is trained.

    Attributes:
        encoder: Where the layers start from. The shipped token table must be this encoder's.
        layers: How many of the encoder's layers are kept, from the lowest.
        epochs: Passes over the written sentences, each with other variations.
        published_per_epoch: How many sentences an epoch draws from the public corpora.
        batch_size: In sentences.
        learning_rate: The peak rate for the pretrained weights.
        new_learning_rate: The peak rate for the head and the cues' vectors.
        label_smoothing: The probability that the targets spread over all classes.
    """

    encoder: str = ENGLISH_ENCODER
    layers: int = 4
    epochs: int = 10
    published_per_epoch: int = 300
    batch_size: int = 24
    learning_rate: float = 1.5e-4
    new_learning_rate: float = 1e-3
    label_smoothing: float = 0.05


def train_classifier(
    written: Sequence[Example], published: Sequence[Example], settings: AssertionSettings, run: Run
) -> Graph:
    """Train a classifier of assertions.

    Args:
        written: Sentences that were written for the task. Each epoch has a variation of each.
        published: Sentences of corpora, which are longer and less surely labelled. Each epoch has
            a sample of them.
        settings: The encoder and the optimiser's settings.
        run: The seed, device, checkpoints and progress.

    Returns:
        The graph that `assertion.classifier.classify` runs, in int8.
    """
    torch.manual_seed(run.seed)
    encoder, _ = load_encoder(settings.encoder)
    model = AssertionModel(encoder, settings.layers)
    objective = _Classification(model, written, published, settings)
    identity = fingerprint(written, published, settings)
    fit(objective, run, task="Assertions", fingerprint=identity, epochs=settings.epochs)

    traced = []
    for lines in _TRACED:
        traced.append(classifier_inputs([as_passage(parse_example(line)) for line in lines]))
    return Graph(quantise(export(model, traced).model))


class _Classification(Objective[list[Example]]):
    """Cross-entropy over the mentions of varied examples."""

    max_gradient_norm = 1.0
    warm_up = 0.06

    def __init__(
        self,
        model: AssertionModel,
        written: Sequence[Example],
        published: Sequence[Example],
        settings: AssertionSettings,
    ) -> None:
        self.model = model
        self._written = written
        self._published = published
        self._variations = Variations(written)
        self._settings = settings
        new = [*model.head.parameters(), *model.cues.parameters()]
        pretrained = [*model.layers.parameters(), *model.norm.parameters(), model.positions.weight]
        groups: list[dict[str, Any]] = [
            {"params": pretrained},
            {"params": new, "lr": settings.new_learning_rate},
        ]
        self.optimizer = torch.optim.AdamW(groups, settings.learning_rate, fused=True)

    def batches(self, rng: np.random.Generator) -> list[list[Example]]:
        # Variations change the length, so they are made before the examples are batched by it.
        varied = [self._variations.vary(example, rng) for example in self._written]
        sample = rng.permutation(len(self._published))[: self._settings.published_per_epoch]
        varied += [self._published[index] for index in sample]
        lengths = [len(as_passage(example).tokens) for example in varied]
        batches = []
        for indices in batches_by_length(lengths, self._settings.batch_size, rng):
            batches.append([varied[index] for index in indices])
        return batches

    def loss(self, batch: list[Example], elapsed: float, rng: np.random.Generator) -> Tensor:
        device = next(self.model.parameters()).device
        passages = [as_passage(example) for example in batch]
        inputs = classifier_inputs(passages)
        lengths = np.array([len(passage.tokens) for passage in passages])
        inputs["is_padding"] = np.arange(lengths.max()) >= lengths[:, None]
        logits = self.model(**as_tensors(inputs, device))

        classes = []
        for example in batch:
            classes += [CLASSES.index(piece.assertion) for piece in example if piece.assertion]
        targets = torch.tensor(classes, device=device)
        smoothing = self._settings.label_smoothing
        return functional.cross_entropy(logits, targets, label_smoothing=smoothing)
