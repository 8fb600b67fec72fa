"""Training a resolver's network on blocks with their right choices."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from mentionary.dialogue.features import Block
from mentionary.training.core.checkpoint import fingerprint
from mentionary.training.core.export import export
from mentionary.training.core.loop import Objective, Run, fit
from mentionary.training.dialogue.people.resolver_model import (
    ResolverEnsemble,
    ResolverModel,
    ResolverSettings,
)
from mentionary.utils.chunks import chunked
from mentionary.utils.onnx import Graph

Batch = dict[str, Tensor]
_EARLY_ROUNDS_WEIGHT = 0.3  # low, since they only have to inform the last round
_CHOICES_WEIGHT = 0.5  # of each mention's own choice, beside the entity that it leads to


@dataclass(frozen=True)
class BlockExample:
    """A block's inputs, in half precision to save memory, with its answers.

    Attributes:
        inputs: As `ResolverModel.forward` takes them, without the axis of blocks.
        choices: (m, c + m), the right ones of each mention.
        referents: (m, c), the columns that they may lead to.
        weights: (m,), 0 for a mention that has no label or is only context.
    """

    inputs: Mapping[str, NDArray[np.float16]]
    choices: NDArray[np.bool_]
    referents: NDArray[np.bool_]
    weights: NDArray[np.float32]

    @classmethod
    def of(
        cls,
        block: Block,
        choices: NDArray[np.bool_],
        referents: NDArray[np.bool_],
        weights: NDArray[np.float32],
    ) -> "BlockExample":
        """An example in which only those mentions count that the block decides, and could miss."""
        allowed = block.inputs["allowed"] > 0
        choices = choices & allowed
        is_open = choices.any(axis=1) & (allowed & ~choices).any(axis=1)
        weights = weights * is_open * np.isin(block.references, block.owned)
        inputs = {name: array.astype(np.float16) for name, array in block.inputs.items()}
        return cls(inputs, choices, referents, weights.astype(np.float32))


def train_resolver(
    examples: Sequence[BlockExample], settings: ResolverSettings, run: Run, *, task: str
) -> Graph:
    """Train each member of an ensemble, and export them as one graph.

    Args:
        examples: The blocks with their answers.
        settings: The hyperparameters.
        run: The seed, the device and where to report progress.
        task: The name under which progress is reported.
    """
    examples = [example for example in examples if example.weights.any()]
    arrays: list[NDArray[Any]] = []
    for example in examples:
        arrays += [example.inputs["traits"], example.choices]
    data = fingerprint(*arrays)
    members = []
    for member in range(settings.members):
        torch.manual_seed(run.seed * settings.members + member)
        objective = ResolverObjective(examples, settings, run.device)
        identity = fingerprint(settings, member, data)
        name = f"{task} {member + 1} of {settings.members}"
        fit(objective, run, task=name, fingerprint=identity, epochs=settings.epochs)
        members.append(objective.model)
    checks = []
    for example in examples[:: max(len(examples) // 3, 1)]:
        inputs = example.inputs
        checks.append({name: inputs[name][None].astype(np.float32) for name in inputs})
    return export(ResolverEnsemble(members), checks)


class ResolverObjective(Objective[list[BlockExample]]):
    """The marginal likelihood of the right choices, and of the right entity."""

    model: ResolverModel
    max_gradient_norm = 1.0
    warm_up = 0.03

    def __init__(
        self, examples: Sequence[BlockExample], settings: ResolverSettings, device: str
    ) -> None:
        sizes = {name: array.shape[-1] for name, array in examples[0].inputs.items()}
        self.model = ResolverModel(sizes, settings)
        self.optimizer = torch.optim.AdamW(
            self.model.parameters(),
            settings.learning_rate,
            weight_decay=settings.weight_decay,
            fused=True,
        )
        self._device = device
        self._batches = list(
            chunked(
                sorted(examples, key=lambda example: len(example.weights)),
                len(examples),
                size=lambda example: len(example.weights),
                full_at=settings.batch_mentions,
            )
        )
        self._mean_weight = sum(e.weights.sum() for e in examples) / len(self._batches)

    def batches(self, rng: np.random.Generator) -> list[list[BlockExample]]:
        return [self._batches[index] for index in rng.permutation(len(self._batches))]

    def loss(self, batch: list[BlockExample], elapsed: float, rng: np.random.Generator) -> Tensor:
        tensors = {name: array.to(self._device) for name, array in padded(batch).items()}
        right_choices = tensors.pop("choices")
        right_referents = tensors.pop("referents")
        weights = tensors.pop("weights")
        choices, referents = self.model(**tensors)
        choice_losses = -((choices * right_choices).sum(-1) + 1e-6).log()
        referent_losses = -((referents * right_referents).sum(-1) + 1e-6).log()
        losses = _CHOICES_WEIGHT * choice_losses + referent_losses
        by_round = (losses * weights).sum((1, 2)) / self._mean_weight
        total: Tensor = by_round[-1] + _EARLY_ROUNDS_WEIGHT * by_round[:-1].sum()
        return total


def padded(batch: Sequence[BlockExample]) -> Batch:
    """The examples' inputs and answers as tensors of one size, filled up with zeros."""
    columns = max(example.referents.shape[1] for example in batch)
    arrays = [_with_columns(example, columns) for example in batch]
    tensors = {}
    for name in arrays[0]:
        shape = np.max([named[name].shape for named in arrays], axis=0)
        tensors[name] = torch.zeros(len(batch), *shape.tolist())
        for row, named in zip(tensors[name], arrays, strict=True):
            corner = tuple(slice(0, size) for size in named[name].shape)
            row[corner] = torch.as_tensor(named[name])
    return tensors


def _with_columns(example: BlockExample, columns: int) -> dict[str, NDArray[Any]]:
    """An example's arrays by name, with its choices padded to so many columns of entities."""
    arrays: dict[str, NDArray[Any]] = dict(example.inputs)
    arrays.update(choices=example.choices, referents=example.referents, weights=example.weights)
    own_columns = example.referents.shape[1]
    for name in ("allowed", "choices"):
        arrays[name] = np.insert(arrays[name], [own_columns] * (columns - own_columns), 0, axis=1)
    return arrays
