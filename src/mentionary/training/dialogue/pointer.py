"""Training the pointer, for one cast or for any."""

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

_IGNORED = -100
_CONSTANTS = PointerConstants()


@dataclass(frozen=True)
class Example:
    """A block with its answers."""

    block: Block
    near: list[int]  # for each mention, its column of the block
    far: list[int]  # and its row of the library, where that column is "anyone else"
    rows: list[int]  # for each column, its row of the library, or -1


def train_pointer(
    conversations: Sequence[tuple[Document, Lexicon]],
    encoder: FrozenEncoder,
    settings: PointerSettings,
    run: Run,
    *,
    learn_cast: bool,
) -> PointerLinker:
    """Train on conversations, each with its cast. Without `learn_cast`, nobody is remembered."""
    mentioned = {e.id for d, _ in conversations for m in d.mentions for e in m.entities}
    ids = [NIL, *sorted(mentioned)] if learn_cast else []
    speakers = vote_on_speakers(d for d, _ in conversations) if learn_cast else {}
    scenes = [Scene(document, cast, speakers) for document, cast in conversations]
    alias_priors = (
        AliasPriors(speakers, count_alias_priors(scenes)) if learn_cast else AliasPriors()
    )
    rows = {entity: row for row, entity in enumerate(ids)}
    examples = []
    for done, (scene, (_, cast)) in enumerate(zip(scenes, conversations, strict=True), 1):
        blocks = scene_blocks(scene, cast, encoder, alias_priors, _CONSTANTS.blocks, training=True)
        examples += [_example(scene, block, rows) for block in blocks]
        run.progress.advance("Reading conversations", done, len(scenes))
    return fit_pointer(examples, ids, encoder, alias_priors, settings, run)


def fit_pointer(
    examples: Sequence[Example],
    ids: Sequence[str],
    encoder: FrozenEncoder,
    alias_priors: AliasPriors,
    settings: PointerSettings,
    run: Run,
) -> PointerLinker:
    """Train each member of the ensemble, and export them as one graph."""
    sizes = {name: array.shape[-1] for name, array in examples[0].block.inputs.items()}
    data = fingerprint(
        *(part for e in examples for part in (*e.block.inputs.values(), e.near, e.far))
    )
    epochs = max(settings.epochs, math.ceil(settings.least_steps / len(examples)))
    members, libraries = [], []
    for member in range(settings.members):
        torch.manual_seed(run.seed * settings.members + member)
        objective = _PointerObjective(PointerModel(sizes, settings), len(ids), examples, settings)
        task = f"Linker {member + 1} of {settings.members}"
        fit(
            objective,
            run,
            task=task,
            fingerprint=fingerprint(settings, member, data),
            epochs=epochs,
        )
        members.append(objective.pointer)
        libraries.append(functional.normalize(objective.library.weight.detach()))
    library = EntityLibrary(ids, torch.cat(libraries, dim=1).numpy())
    checks = [
        example.block.inputs
        | {"vectors": library.vectors([*(person.id for person in example.block.people), NIL])}
        for example in examples[:3]
    ]
    graph = export(PointerEnsemble(members), checks)
    return PointerLinker(graph=graph, encoder=encoder, library=library, alias_priors=alias_priors)


def _example(scene: Scene, block: Block, rows: dict[str, int]) -> Example:
    """Plurals are left to the rules, and so have no target."""
    columns = {person.id: column for column, person in enumerate(block.people)}
    near, far = [], []
    for index in block.references:
        reference = scene.references[index]
        entities = reference.mention.entities
        entity = entities[0].id if entities else NIL
        is_target = (
            index in block.owned and len(entities) < 2 and reference.word not in FIRST_PLURAL
        )
        near.append(columns.get(entity, len(block.people)) if is_target else _IGNORED)
        far.append(rows.get(entity, _IGNORED) if is_target and entity not in columns else _IGNORED)
    return Example(block, near, far, [*(rows.get(person.id, -1) for person in block.people), -1])


class _PointerObjective(Objective[Example]):
    max_gradient_norm = 1.0
    warm_up = 0

    def __init__(
        self,
        pointer: PointerModel,
        entities: int,
        examples: Sequence[Example],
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
        self._mean_size = float(np.mean([len(example.near) for example in examples]))

    def batches(self, rng: np.random.Generator) -> list[Example]:
        return [self._examples[index] for index in rng.permutation(len(self._examples))]

    def loss(self, batch: Example, elapsed: float, rng: np.random.Generator) -> Tensor:
        library = functional.normalize(self.library.weight)
        shown = np.where(rng.random(len(batch.rows)) < self._entity_dropout, -1, batch.rows)
        arrays = {"shown": shown, "near": np.array(batch.near), "far": np.array(batch.far)}
        shown_rows, near, far = as_tensors(arrays, library.device).values()
        vectors = functional.pad(library, (0, 0, 0, 1))[shown_rows]
        logits, queries = self.pointer(
            **as_tensors(batch.block.inputs, library.device), vectors=vectors
        )
        # Earlier rounds count less: they only have to inform the last.
        weights = torch.tensor([0.3] * (len(logits) - 1) + [1.0], device=library.device)
        losses = functional.cross_entropy(logits.mT, near.expand(len(logits), -1), reduction="none")
        total = weights @ losses.sum(1)
        if len(library):
            is_near = torch.as_tensor(
                np.isin(range(len(library)), batch.rows), device=library.device
            )
            scores = (_CONSTANTS.library_scale * queries @ library.T).masked_fill(is_near, -1e4)
            total = total + functional.cross_entropy(scores, far, reduction="sum")
        return total / self._mean_size
