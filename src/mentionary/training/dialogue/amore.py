"""Training the AMORE-UPF ensemble: one model for each fold of the conversations."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from mentionary.dialogue.amore import AmoreLinker, Chunk, Vocabulary, batch_inputs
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
    chunk: Chunk
    targets: list[int]


def train_amore(
    documents: Sequence[Document],
    cast: Lexicon,
    starting_vectors: Callable[[Mapping[str, int]], Tensor],
    settings: AmoreSettings,
    run: Run,
) -> AmoreLinker:
    """Train the ensemble and export it. `starting_vectors` embeds the vocabulary's words."""
    vocabulary = build_vocabulary(documents, cast)
    word_vectors = starting_vectors(vocabulary.words)
    models = fit_ensemble(documents, cast, vocabulary, word_vectors, settings, run)
    chunks = (chunk for d in documents for chunk in vocabulary.chunks(d, settings.chunk_size))
    checks = [batch_inputs([chunk]) for chunk in islice(chunks, 3)]
    ids = [entry.id for entry in cast]
    return AmoreLinker(
        graphs=[export(model, checks) for model in models],
        libraries=[
            EntityLibrary(ids, model.library.detach().numpy())
            for model in models
            if model.library is not None
        ],
        ids=ids,
        vocabulary=vocabulary,
        chunk_size=settings.chunk_size,
    )


def build_vocabulary(documents: Sequence[Document], cast: Lexicon) -> Vocabulary:
    """Every word of the documents. The speakers are the cast, then the other labels."""
    words = {plain(form) for document in documents for form in word_forms(document.text)}
    names = [plain(entry.name) for entry in cast]
    labels = {plain(name) for doc in documents for turn in doc.turns for name in turn.speakers}
    return Vocabulary(sorted(words), names + sorted(labels - set(names)))


def fit_ensemble(
    documents: Sequence[Document],
    cast: Lexicon,
    vocabulary: Vocabulary,
    word_vectors: Tensor,
    settings: AmoreSettings,
    run: Run,
) -> list[AmoreModel]:
    """Train a model on all folds but one, stopped by macro-F1 on that one, for each fold."""
    examples = [_examples(document, cast, vocabulary, settings) for document in documents]
    folds = np.random.default_rng(run.seed).permutation(len(documents)) % settings.folds
    if len({fold for fold, chunks in zip(folds, examples, strict=True) if chunks}) < settings.folds:
        raise MentionaryError(
            f"{len(documents)} conversations are too few for AMORE-UPF's {settings.folds} folds. "
            "Split them into scenes, or use the pointer method."
        )
    data = [
        (e.chunk.words.tolist(), e.chunk.speakers.tolist(), e.chunk.positions, e.targets)
        for chunks in examples
        for e in chunks
    ]
    models = []
    for fold in range(settings.folds):
        torch.manual_seed(run.seed * settings.folds + fold)
        speakers = max(vocabulary.speakers.values())
        model = AmoreModel(word_vectors, speakers=speakers, entities=len(cast), settings=settings)
        training = [e for index in np.flatnonzero(folds != fold) for e in examples[index]]
        held_out = [e for index in np.flatnonzero(folds == fold) for e in examples[index]]
        fit(
            _AmoreObjective(model, training, held_out, settings, run.device),
            run,
            task=f"Fold {fold + 1} of {settings.folds}",
            fingerprint=fingerprint(settings, fold, data, word_vectors.numpy()),
            epochs=settings.epochs,
            patience=settings.patience,
        )
        models.append(model)
    return models


def _examples(
    document: Document, cast: Lexicon, vocabulary: Vocabulary, settings: AmoreSettings
) -> list[_Example]:
    """The paper's model names exactly one entity, so only such mentions have a target."""
    rows = {entry.id: row for row, entry in enumerate(cast)}
    targets = [
        rows[mention.entities[0].id] if len(mention.entities) == 1 else _NO_TARGET
        for mention in document.mentions
    ]
    examples = [
        _Example(chunk, [targets[index] for index in chunk.mentions])
        for chunk in vocabulary.chunks(document, settings.chunk_size)
    ]
    return [example for example in examples if max(example.targets) != _NO_TARGET]


class _AmoreObjective(Objective[list[_Example]]):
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
        # Summed, because batches of short scenes hold far fewer mentions than those of long ones.
        return functional.cross_entropy(*self._score(batch), reduction="sum")

    def validate(self) -> float:
        batches = _batched(self._held_out, self._batch_size // 4 + 1, np.random.default_rng(0))
        logits, targets = map(torch.cat, zip(*map(self._score, batches), strict=True))
        return macro_f1(targets.tolist(), logits.argmax(1).tolist()) / 100

    def _score(self, batch: list[_Example]) -> tuple[Tensor, Tensor]:
        """Logits (mentions, entities) and targets (mentions,)."""
        inputs = as_tensors(batch_inputs([example.chunk for example in batch]), self._device)
        targets = torch.tensor(
            [t for example in batch for t in example.targets], device=self._device
        )
        known = targets != _NO_TARGET
        return self.model.logits(self.model(**inputs))[known], targets[known]


def _batched(examples: list[_Example], size: int, rng: np.random.Generator) -> list[list[_Example]]:
    lengths = [len(example.chunk.words) for example in examples]
    return [[examples[i] for i in batch] for batch in batches_by_length(lengths, size, rng)]
