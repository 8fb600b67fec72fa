"""Training the pointer for one cast."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from mentionary.dialogue.cast import vote_on_speakers
from mentionary.dialogue.encoder import FrozenEncoder
from mentionary.dialogue.english import FIRST_PLURAL
from mentionary.dialogue.features import Block
from mentionary.dialogue.pointer.alias_priors import AliasPriors, count_alias_priors
from mentionary.dialogue.pointer.linker import NIL, PointerConstants, PointerLinker, scene_blocks
from mentionary.dialogue.scene import Scene
from mentionary.document import Document
from mentionary.lexicon import Lexicon
from mentionary.link.entity_library import EntityLibrary
from mentionary.training.core.checkpoint import fingerprint
from mentionary.training.core.export import export
from mentionary.training.core.loop import Objective, Run, as_tensors, fit
from mentionary.training.dialogue.pointer_model import (
    PointerEnsemble,
    PointerModel,
    PointerSettings,
)

_IGNORED = -100  # the target that cross-entropy skips
_NO_ROW = -1  # of a person whom the library lacks
_EARLY_ROUND_WEIGHT = 0.3  # of the loss. Earlier rounds only have to inform the last
_CONSTANTS = PointerConstants()


@dataclass(frozen=True)
class _Example:
    """A block with its answers.

    Attributes:
        block: The network's inputs.
        near_targets: For each mention, the column of the block that it means.
        absent_targets: For each mention whose column is "anyone else", its row of the library.
        library_rows: For each column of the block, its row of the library.
    """

    block: Block
    near_targets: list[int]
    absent_targets: list[int]
    library_rows: list[int]


def train_pointer(
    documents: Sequence[Document],
    cast: Lexicon,
    encoder: FrozenEncoder,
    settings: PointerSettings,
    run: Run,
) -> PointerLinker:
    """Train the ensemble, and export it as one graph.

    Args:
        documents: Conversations whose mentions have the cast's ids.
        cast: The people.
        encoder: What gives the mentions' vectors.
        settings: The hyperparameters.
        run: The seed, the device, and where progress and checkpoints go.
    """
    speakers = vote_on_speakers(documents)
    scenes = [Scene(document, cast, speakers) for document in documents]
    alias_priors = AliasPriors(speakers, count_alias_priors(scenes))
    ids = [NIL, *_mentioned_ids(documents)]
    rows = {entity_id: row for row, entity_id in enumerate(ids)}
    examples = []
    for done, scene in enumerate(scenes, 1):
        blocks = scene_blocks(scene, cast, encoder, alias_priors, _CONSTANTS.blocks, training=True)
        examples += [_example(scene, block, rows) for block in blocks]
        run.progress.advance("Reading conversations", done, len(scenes))

    members, library = _fit_members(examples, ids, settings, run)
    checks = []
    for example in examples[:3]:
        column_ids = [person.id for person in example.block.people]
        checks.append(example.block.inputs | {"vectors": library.vectors([*column_ids, NIL])})
    graph = export(PointerEnsemble(members), checks)
    return PointerLinker(graph=graph, encoder=encoder, library=library, alias_priors=alias_priors)


def _mentioned_ids(documents: Sequence[Document]) -> list[str]:
    ids: set[str] = set()
    for document in documents:
        for mention in document.mentions:
            ids.update(entity.id for entity in mention.entities)
    return sorted(ids)


def _fit_members(
    examples: Sequence[_Example], ids: Sequence[str], settings: PointerSettings, run: Run
) -> tuple[list[PointerModel], EntityLibrary]:
    """Train each network. The library has their vectors for each entity side by side."""
    input_sizes = {name: array.shape[-1] for name, array in examples[0].block.inputs.items()}
    contents: list[object] = []
    for example in examples:
        contents += [*example.block.inputs.values(), example.near_targets, example.absent_targets]
    data = fingerprint(*contents)
    epochs = max(settings.epochs, math.ceil(settings.least_steps / len(examples)))
    members = []
    vectors = []
    for member in range(settings.members):
        torch.manual_seed(run.seed * settings.members + member)
        pointer = PointerModel(input_sizes, settings)
        objective = _PointerObjective(pointer, len(ids), examples, settings)
        fit(
            objective,
            run,
            task=f"Linker {member + 1} of {settings.members}",
            fingerprint=fingerprint(settings, member, data),
            epochs=epochs,
        )
        members.append(pointer)
        vectors.append(functional.normalize(objective.library.weight.detach()))
    return members, EntityLibrary(ids, torch.cat(vectors, dim=1).numpy())


def _example(scene: Scene, block: Block, rows: dict[str, int]) -> _Example:
    """A block with its answers, given each id's row of the library."""
    columns = {person.id: column for column, person in enumerate(block.people)}
    anyone_else = len(block.people)
    near_targets = []
    absent_targets = []
    for index in block.references:
        reference = scene.references[index]
        entities = reference.mention.entities
        entity_id = entities[0].id if entities else NIL
        is_plural = len(entities) > 1 or reference.word in FIRST_PLURAL  # left to the rules
        if is_plural or index not in block.owned:
            near_targets.append(_IGNORED)
            absent_targets.append(_IGNORED)
        elif entity_id in columns:
            near_targets.append(columns[entity_id])
            absent_targets.append(_IGNORED)
        else:
            near_targets.append(anyone_else)
            absent_targets.append(rows[entity_id])
    library_rows = [rows.get(person.id, _NO_ROW) for person in block.people]
    return _Example(block, near_targets, absent_targets, [*library_rows, _NO_ROW])


class _PointerObjective(Objective[_Example]):
    """Cross-entropy over the people near each mention, and over the library for anyone else."""

    max_gradient_norm = 1.0
    warm_up = 0

    def __init__(
        self,
        pointer: PointerModel,
        entities: int,
        examples: Sequence[_Example],
        settings: PointerSettings,
    ) -> None:
        self.pointer = pointer
        self.library = nn.Embedding(entities, settings.entity_size)
        nn.init.normal_(self.library.weight, std=0.2)
        self.model = nn.ModuleList([pointer, self.library])
        self.optimizer = torch.optim.AdamW(
            self.model.parameters(),
            settings.learning_rate,
            weight_decay=settings.weight_decay,
            fused=True,
        )
        self._examples = examples
        self._entity_dropout = settings.entity_dropout
        self._mean_mentions = float(np.mean([len(example.near_targets) for example in examples]))

    def batches(self, rng: np.random.Generator) -> list[_Example]:
        return [self._examples[index] for index in rng.permutation(len(self._examples))]

    def loss(self, batch: _Example, elapsed: float, rng: np.random.Generator) -> Tensor:
        library = functional.normalize(self.library.weight)
        device = library.device

        # Some people's vectors are hidden. `_NO_ROW` picks the row of zeros that is padded on.
        is_hidden = rng.random(len(batch.library_rows)) < self._entity_dropout
        shown_rows = torch.as_tensor(
            np.where(is_hidden, _NO_ROW, batch.library_rows), device=device
        )
        vectors = functional.pad(library, (0, 0, 0, 1))[shown_rows]
        logits, queries = self.pointer(**as_tensors(batch.block.inputs, device), vectors=vectors)

        rounds = len(logits)
        near_targets = torch.tensor(batch.near_targets, device=device).expand(rounds, -1)
        losses = functional.cross_entropy(logits.mT, near_targets, reduction="none")
        round_weights = torch.tensor([_EARLY_ROUND_WEIGHT] * (rounds - 1) + [1.0], device=device)
        near_loss = round_weights @ losses.sum(1)

        is_near = torch.as_tensor(np.isin(range(len(library)), batch.library_rows), device=device)
        absent_logits = (_CONSTANTS.library_scale * queries @ library.T).masked_fill(is_near, -1e4)
        absent_targets = torch.tensor(batch.absent_targets, device=device)
        absent_loss = functional.cross_entropy(absent_logits, absent_targets, reduction="sum")
        return (near_loss + absent_loss) / self._mean_mentions
