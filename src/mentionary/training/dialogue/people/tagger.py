"""Training the tagger. Each corpus labels only a part of what it predicts."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from mentionary.dialogue.encoder import FrozenEncoder
from mentionary.dialogue.english import HONORIFICS, THIRD_SINGULAR, TITLES, plain
from mentionary.dialogue.people.tagger import (
    CASE_COLUMNS,
    COLUMNS,
    GAZETTEER_COLUMNS,
    GROUPS,
    Gazetteer,
    Gender,
    Role,
    Tag,
    Tagger,
    word_features,
)
from mentionary.dialogue.people.vectors import Halves, split_pointers
from mentionary.dialogue.scene import split_turns
from mentionary.document import Document
from mentionary.text.words import Words, split_words
from mentionary.training.core.checkpoint import fingerprint
from mentionary.training.core.export import export
from mentionary.training.core.loop import Objective, Run, fit
from mentionary.training.dialogue.people.annotated import Annotated

Vectors = Callable[[Document], Halves]  # (words, size), which the caller may keep on disk
_LABELS = {str(label): label for label in COLUMNS}
_GROUP_SIZES = [len(group) for group in GROUPS]


@dataclass(frozen=True, kw_only=True)
class TaggerSettings:
    """The tagger's hyperparameters.

    Attributes:
        case_dropout: The share of crops that are shown as if all in lower case.
        gazetteer_dropout: The share of crops that are shown as if no name were a common one.
        crop_words: The length of the runs of words that it is trained on.
    """

    projection_size: int = 128
    hidden_size: int = 80
    dropout: float = 0.2
    case_dropout: float = 0.15
    gazetteer_dropout: float = 0.3
    crop_words: int = 48
    batch_size: int = 24
    learning_rate: float = 3e-3
    weight_decay: float = 0.05
    epochs: int = 3


class TaggerModel(nn.Module):
    """A projection and a BiLSTM, with a softmax for each group of labels."""

    mean: Tensor
    scale: Tensor

    def __init__(self, sample: Tensor, features: int, settings: TaggerSettings) -> None:
        """`sample` is some word vectors (words, size), by which all are standardised."""
        super().__init__()
        projected = settings.projection_size
        self.register_buffer("mean", sample.mean(0))
        self.register_buffer("scale", 1 / (sample.std(0) + 1e-3))
        self.dropout = nn.Dropout(settings.dropout)
        self.vectors = nn.Linear(sample.shape[1], projected)
        self.features = nn.Linear(features, projected, bias=False)
        self.lstm = nn.LSTM(projected, settings.hidden_size, batch_first=True, bidirectional=True)
        self.labels = nn.Linear(projected + 2 * settings.hidden_size, len(COLUMNS))

    def forward(self, vectors: Tensor, features: Tensor) -> tuple[Tensor, Tensor]:
        """Give the labels' probabilities and the hidden states. Axes are (batch, words, ...)."""
        states = self.states(vectors, features)
        groups = self.labels(states).split(_GROUP_SIZES, -1)
        return torch.cat([logits.softmax(-1) for logits in groups], -1), states

    def states(self, vectors: Tensor, features: Tensor) -> Tensor:
        """The hidden states, (batch, words, projection size + 2 * hidden size)."""
        scale = self.dropout(self.scale.expand_as(vectors[:, :1]))  # one mask for a whole crop
        # The encoder's many inputs are damped, or they would drown the few features.
        projected = self.vectors((vectors - self.mean) * scale) / 3 + 2 * self.features(features)
        words = self.dropout(functional.gelu(projected))
        return torch.cat([words, self.dropout(self.lstm(words)[0])], -1)


def train_tagger(
    corpus: Sequence[Annotated],
    encoder: FrozenEncoder,
    vectors: Vectors,
    gazetteer: Gazetteer,
    settings: TaggerSettings,
    run: Run,
) -> Tagger:
    """Train the tagger on crops of a corpus, and export it.

    Args:
        corpus: The labelled documents.
        encoder: The encoder that the tagger will read through.
        vectors: Gives a document's word vectors from that encoder.
        gazetteer: The names that the tagger will be told of.
        settings: The hyperparameters.
        run: The seed, the device and where to report progress.
    """
    parts = []
    for annotated in corpus:
        words = split_words(annotated.document.text)
        features = word_features(words, split_turns(annotated.document, words)[0], gazetteer)
        layers, _ = split_pointers(vectors(annotated.document))
        parts.append((layers, features, allowed_labels(annotated, words)))
    all_vectors, features, allowed = map(np.concatenate, zip(*parts, strict=True))
    torch.manual_seed(run.seed)
    objective = _TaggerObjective(all_vectors, features, allowed, settings, run.device)
    identity = fingerprint(settings, features, allowed)
    fit(objective, run, task="Tagger", fingerprint=identity, epochs=settings.epochs)
    checks = [
        {"vectors": all_vectors[None, :size].astype(np.float32), "features": features[None, :size]}
        for size in (9, 1, 70)
    ]
    return Tagger(encoder, export(objective.model, checks), gazetteer)


def allowed_labels(annotated: Annotated, words: Words) -> NDArray[np.bool_]:
    """(words, labels): which labels each word may have, given what the corpus marks.

    Args:
        annotated: The document.
        words: Its words.
    """
    marked = _marked_labels(annotated, words)
    # A word with no mark in a group may have any label there that the corpus does not always mark.
    may_be_unmarked = np.array([label not in annotated.complete for label in COLUMNS])
    may_be_unmarked[[COLUMNS[Tag.OTHER], COLUMNS[Role.OTHER]]] = True
    groups = np.split(marked, np.cumsum(_GROUP_SIZES)[:-1], axis=1)
    has_mark = np.repeat([group.any(axis=1) for group in groups], _GROUP_SIZES, axis=0).T
    return np.where(has_mark, marked, may_be_unmarked)


def _marked_labels(annotated: Annotated, words: Words) -> NDArray[np.bool_]:
    """(words, labels): the corpus's marks. A person's gender is that of their chain's pronouns."""
    genders: Counter[str] = Counter()
    for mention in annotated.document.mentions:
        for entity in mention.entities:
            genders[entity.id] += THIRD_SINGULAR.get(plain(mention.text), 0)

    marked = np.zeros((len(words), len(COLUMNS)), bool)
    for mention in annotated.document.mentions:
        label = _LABELS.get(mention.type)
        if label is None:
            continue
        start, stop = words.covering(mention.start, mention.end)
        gender = sum(genders[entity.id] for entity in mention.entities)
        if gender and label in (Tag.NAME, Tag.PERSON):
            marked[start:stop, COLUMNS[Gender.MASCULINE if gender > 0 else Gender.FEMININE]] = True
        if label == Tag.NAME:
            while start < stop - 1 and plain(words.forms[start]) in {*TITLES, *HONORIFICS, "."}:
                start += 1
            marked[start + 1 : stop, COLUMNS[Tag.NAME_REST]] = True
            stop = start + 1
        marked[start:stop, COLUMNS[label]] = True
    return marked


class _TaggerObjective(Objective[NDArray[np.int64]]):
    model: TaggerModel
    max_gradient_norm = 1.0
    warm_up = 0.03

    def __init__(
        self,
        vectors: Halves,
        features: NDArray[np.float32],
        allowed: NDArray[np.bool_],
        settings: TaggerSettings,
        device: str,
    ) -> None:
        sample = torch.as_tensor(vectors[:: len(vectors) // 5000 + 1]).float()
        self.model = TaggerModel(sample, features.shape[1], settings)
        self.optimizer = torch.optim.AdamW(
            self.model.parameters(),
            settings.learning_rate,
            weight_decay=settings.weight_decay,
            fused=True,
        )
        self._arrays = [torch.as_tensor(array) for array in (vectors, features, allowed)]
        self._settings = settings
        self._device = device

    def batches(self, rng: np.random.Generator) -> list[NDArray[np.int64]]:
        """Batches of word indices, (crops, words). The cuts move from epoch to epoch."""
        width = self._settings.crop_words
        starts = rng.permutation(len(self._arrays[0]) // width - 1) * width + rng.integers(width)
        count = max(len(starts) // self._settings.batch_size, 1)
        return np.array_split(starts[:, None] + np.arange(width), count)

    def loss(self, batch: NDArray[np.int64], elapsed: float, rng: np.random.Generator) -> Tensor:
        vectors, features, allowed = (array[batch].to(self._device) for array in self._arrays)
        uncased = torch.as_tensor(rng.random(len(batch)) < self._settings.case_dropout)
        unlisted = torch.as_tensor(rng.random(len(batch)) < self._settings.gazetteer_dropout)
        features[uncased, :, CASE_COLUMNS] = features.new_tensor([1, 0, 0, 0, 0])  # all lower case
        features[unlisted, :, GAZETTEER_COLUMNS] = 0
        logits = self.model.labels(self.model.states(vectors.float(), features))
        return tagging_loss(logits, allowed)


def tagging_loss(logits: Tensor, allowed: Tensor) -> Tensor:
    """The negative log of the probability that each group gives to its allowed labels.

    Args:
        logits: (..., words, labels).
        allowed: The same shape, as `allowed_labels` gives it.
    """
    groups = torch.split(logits, _GROUP_SIZES, -1)
    masks = torch.split(allowed, _GROUP_SIZES, -1)
    losses = []
    for group, mask in zip(groups, masks, strict=True):
        losses.append(group.logsumexp(-1) - group.masked_fill(~mask, -1e4).logsumexp(-1))
    return torch.stack([*losses, losses[0]]).sum(0).mean()  # the tags count double
