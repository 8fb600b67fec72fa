"""Training the AMORE-UPF ensemble: one model for each fold of the conversations."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from mentionary.dialogue.amore import AmoreLinker, SceneChunk, Vocabulary, batch_inputs
from mentionary.dialogue.english import plain
from mentionary.document import Document
from mentionary.errors import MentionaryError
from mentionary.evaluation.classes import macro_f1
from mentionary.lexicon import Lexicon
from mentionary.link.entity_library import EntityLibrary
from mentionary.text.words import word_forms
from mentionary.training.core.checkpoint import fingerprint
from mentionary.training.core.export import export
from mentionary.training.core.loop import Objective, Run, as_tensors, batches_by_length, fit
from mentionary.training.dialogue.amore_model import AmoreModel, AmoreSettings

_NO_TARGET = -1


@dataclass(frozen=True)
class _Example:
    """A chunk, with the cast's row for each of its mentions, or `_NO_TARGET`."""

    chunk: SceneChunk
    targets: list[int]


def train_amore(
    documents: Sequence[Document],
    cast: Lexicon,
    starting_vectors: Callable[[Mapping[str, int]], Tensor],
    settings: AmoreSettings,
    run: Run,
) -> AmoreLinker:
    """Train the ensemble, and export it.

    Args:
        documents: Conversations whose mentions have the cast's ids.
        cast: The people.
        starting_vectors: Given each word's row, it makes the table of first word embeddings.
        settings: The hyperparameters.
        run: The seed, the device, and where progress and checkpoints go.

    Raises:
        MentionaryError: If there are too few conversations to fill the folds.
    """
    vocabulary = _vocabulary(documents, cast)
    word_vectors = starting_vectors(vocabulary.words)
    models = _fit_folds(documents, cast, vocabulary, word_vectors, settings, run)

    chunk_lists = (vocabulary.chunks(document, settings.chunk_size) for document in documents)
    checks = [batch_inputs([chunk]) for chunk in islice(chain.from_iterable(chunk_lists), 3)]
    ids = [entry.id for entry in cast]
    graphs = []
    libraries = []
    for model in models:
        graphs.append(export(model, checks))
        if model.library is not None:
            libraries.append(EntityLibrary(ids, model.library.detach().numpy()))
    return AmoreLinker(
        graphs=graphs,
        libraries=libraries,
        ids=ids,
        vocabulary=vocabulary,
        chunk_size=settings.chunk_size,
    )


def _vocabulary(documents: Sequence[Document], cast: Lexicon) -> Vocabulary:
    """Every word of the documents. The speakers are the cast, and then the other labels."""
    words: set[str] = set()
    labels: set[str] = set()
    for document in documents:
        words.update(map(plain, word_forms(document.text)))
        for turn in document.turns:
            labels.update(map(plain, turn.speakers))
    names = [plain(entry.name) for entry in cast]
    return Vocabulary(sorted(words), names + sorted(labels - set(names)))


def _fit_folds(
    documents: Sequence[Document],
    cast: Lexicon,
    vocabulary: Vocabulary,
    word_vectors: Tensor,
    settings: AmoreSettings,
    run: Run,
) -> list[AmoreModel]:
    """For each fold, train a model on the other folds, until its macro-F1 on this one peaks."""
    folds = np.random.default_rng(run.seed).permutation(len(documents)) % settings.folds
    examples: list[tuple[int, _Example]] = []  # each with its document's fold
    for document, fold in zip(documents, folds.tolist(), strict=True):
        for example in _examples(document, cast, vocabulary, settings.chunk_size):
            examples.append((fold, example))
    if len({fold for fold, _ in examples}) < settings.folds:
        raise MentionaryError(
            f"{len(documents)} conversations are too few for AMORE-UPF's {settings.folds} folds. "
            "Split them into scenes, or use the pointer method."
        )
    data = []
    for _, example in examples:
        chunk = example.chunk
        data.append(
            (chunk.words.tolist(), chunk.speakers.tolist(), chunk.positions, example.targets)
        )

    speakers = max(vocabulary.speakers.values())
    models = []
    for held_out_fold in range(settings.folds):
        torch.manual_seed(run.seed * settings.folds + held_out_fold)
        model = AmoreModel(word_vectors, speakers=speakers, entities=len(cast), settings=settings)
        training = [example for fold, example in examples if fold != held_out_fold]
        held_out = [example for fold, example in examples if fold == held_out_fold]
        fit(
            _AmoreObjective(model, training, held_out, settings, run.device),
            run,
            task=f"Fold {held_out_fold + 1} of {settings.folds}",
            fingerprint=fingerprint(settings, held_out_fold, data, word_vectors.numpy()),
            epochs=settings.epochs,
            patience=settings.patience,
        )
        models.append(model)
    return models


def _examples(
    document: Document, cast: Lexicon, vocabulary: Vocabulary, chunk_size: int
) -> list[_Example]:
    """A document's chunks that have a target, which only a mention of exactly one entity has."""
    rows = {entry.id: row for row, entry in enumerate(cast)}
    targets = []
    for mention in document.mentions:
        is_singular = len(mention.entities) == 1
        targets.append(rows[mention.entities[0].id] if is_singular else _NO_TARGET)
    examples = []
    for chunk in vocabulary.chunks(document, chunk_size):
        chunk_targets = [targets[index] for index in chunk.mentions]
        if max(chunk_targets) != _NO_TARGET:
            examples.append(_Example(chunk, chunk_targets))
    return examples


class _AmoreObjective(Objective[list[_Example]]):
    """Cross-entropy over the cast, validated by macro-F1 on the held-out examples."""

    model: AmoreModel

    def __init__(
        self,
        model: AmoreModel,
        training: list[_Example],
        held_out: list[_Example],
        settings: AmoreSettings,
        device: str,
    ) -> None:
        self.model = model
        self.optimizer = torch.optim.Adam(model.parameters(), settings.learning_rate, fused=True)
        self._training = training
        self._held_out = held_out
        self._batch_size = settings.batch_size
        self._device = device

    def batches(self, rng: np.random.Generator) -> list[list[_Example]]:
        return _batched(self._training, self._batch_size, rng)

    def loss(self, batch: list[_Example], elapsed: float, rng: np.random.Generator) -> Tensor:
        logits, targets = self._score(batch)
        # Summed, because batches of short scenes hold far fewer mentions than those of long ones.
        return functional.cross_entropy(logits, targets, reduction="sum")

    def validate(self) -> float:
        gold = []
        predicted = []
        for batch in _batched(self._held_out, self._batch_size // 4 + 1, np.random.default_rng(0)):
            logits, targets = self._score(batch)
            gold += targets.tolist()
            predicted += logits.argmax(1).tolist()
        return macro_f1(gold, predicted) / 100

    def _score(self, batch: list[_Example]) -> tuple[Tensor, Tensor]:
        """The logits (mentions, entities) and targets (mentions,) of the mentions with a target."""
        inputs = as_tensors(batch_inputs([example.chunk for example in batch]), self._device)
        logits = self.model.logits(self.model(**inputs))
        all_targets = np.concatenate([example.targets for example in batch])
        targets = torch.as_tensor(all_targets, device=self._device)
        has_target = targets != _NO_TARGET
        return logits[has_target], targets[has_target]


def _batched(examples: list[_Example], size: int, rng: np.random.Generator) -> list[list[_Example]]:
    """Batches of examples of like length, in random order."""
    lengths = [len(example.chunk.words) for example in examples]
    batches = []
    for indices in batches_by_length(lengths, size, rng):
        batches.append([examples[index] for index in indices])
    return batches
