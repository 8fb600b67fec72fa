"""Training the finder of names and nouns for people, over a frozen encoder."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from mentionary.dialogue.encoder import FrozenEncoder
from mentionary.dialogue.english import kind_of
from mentionary.dialogue.scene import split_turns
from mentionary.dialogue.trained_finder import (
    BEGINS,
    CONTINUES,
    OUTSIDE,
    TAGS,
    TrainedFinder,
    word_shapes,
)
from mentionary.document import Document
from mentionary.text.words import split_words
from mentionary.training.core.checkpoint import fingerprint
from mentionary.training.core.export import export
from mentionary.training.core.loop import Objective, Run, fit
from mentionary.utils.vectors import Floats


@dataclass(frozen=True, kw_only=True)
class FinderSettings:
    """The finder's hyperparameters.

    Attributes:
        hidden_size: The width of the hidden layer.
        dropout: The dropout on the word vectors and on that layer.
        learning_rate: AdamW's learning rate.
        batch_size: The words in a batch.
        epochs: How many passes are made over the words.
        least_steps: The fewest steps, so that a small corpus gets more epochs.
        max_words: The most words to train on, since their vectors are held in memory.
    """

    hidden_size: int = 128
    dropout: float = 0.2
    learning_rate: float = 3e-3
    batch_size: int = 256
    epochs: int = 5
    least_steps: int = 500
    max_words: int = 400_000


class _TaggedWords(NamedTuple):
    """Training examples: for each word, its vector, its shape and its tag."""

    states: Floats
    shapes: Floats
    tags: NDArray[np.int64]


class _Tagger(nn.Module):
    """One hidden layer over a word's vector and shape."""

    def __init__(self, state_size: int, shape_size: int, settings: FinderSettings) -> None:
        super().__init__()
        self.state = nn.Sequential(
            nn.Dropout(settings.dropout), nn.Linear(state_size, settings.hidden_size)
        )
        self.shape = nn.Linear(shape_size, settings.hidden_size)
        self.tags = nn.Sequential(
            nn.ReLU(), nn.Dropout(settings.dropout), nn.Linear(settings.hidden_size, len(TAGS))
        )

    def forward(self, states: Tensor, shapes: Tensor) -> Tensor:
        """The probability of each tag, (words, 3)."""
        return self.logits(states, shapes).softmax(-1)

    def logits(self, states: Tensor, shapes: Tensor) -> Tensor:
        logits: Tensor = self.tags(self.state(states) + self.shape(shapes))
        return logits


class _TaggerObjective(Objective[NDArray[np.int64]]):
    """Cross-entropy on words in random order. A batch is the indices of its words."""

    model: _Tagger
    warm_up = 0

    def __init__(self, words: _TaggedWords, settings: FinderSettings, device: str) -> None:
        self.model = _Tagger(words.states.shape[1], words.shapes.shape[1], settings)
        self.optimizer = torch.optim.AdamW(
            self.model.parameters(), settings.learning_rate, fused=True
        )
        self.steps_per_epoch = math.ceil(len(words.tags) / settings.batch_size)
        self._words = words
        self._device = device

    def batches(self, rng: np.random.Generator) -> list[NDArray[np.int64]]:
        return np.array_split(rng.permutation(len(self._words.tags)), self.steps_per_epoch)

    def loss(self, batch: NDArray[np.int64], elapsed: float, rng: np.random.Generator) -> Tensor:
        states = torch.as_tensor(self._words.states[batch], device=self._device)
        shapes = torch.as_tensor(self._words.shapes[batch], device=self._device)
        tags = torch.as_tensor(self._words.tags[batch], device=self._device)
        return functional.cross_entropy(self.model.logits(states, shapes), tags)


def train_finder(
    documents: Sequence[Document], encoder: FrozenEncoder, settings: FinderSettings, run: Run
) -> TrainedFinder:
    """Train a finder on the names and nouns of conversations. Pronouns need no learning.

    Args:
        documents: Labelled conversations. Of very many, a random sample is used.
        encoder: What gives the word vectors.
        settings: The hyperparameters.
        run: The seed, the device, and where progress and checkpoints go.
    """
    words = _sample_words(documents, encoder, settings.max_words, run)
    torch.manual_seed(run.seed)
    objective = _TaggerObjective(words, settings, run.device)
    epochs = max(settings.epochs, math.ceil(settings.least_steps / objective.steps_per_epoch))
    fit(objective, run, task="Finder", fingerprint=fingerprint(*words), epochs=epochs)
    checks = [{"states": words.states[:size], "shapes": words.shapes[:size]} for size in (2, 50)]
    return TrainedFinder(graph=export(objective.model, checks), encoder=encoder)


def _sample_words(
    documents: Sequence[Document], encoder: FrozenEncoder, max_words: int, run: Run
) -> _TaggedWords:
    """The words of documents in random order, until there are `max_words` of them."""
    passages = []
    word_count = 0
    order = np.random.default_rng(run.seed).permutation(len(documents))
    for done, index in enumerate(order, 1):
        if word_count < max_words:
            for passage in _tagged_passages(documents[index], encoder):
                passages.append(passage)
                word_count += len(passage.tags)
        run.progress.advance("Reading words", done, len(documents))
    return _TaggedWords(
        states=np.concatenate([passage.states for passage in passages]),
        shapes=np.concatenate([passage.shapes for passage in passages]),
        tags=np.concatenate([passage.tags for passage in passages]),
    )


def _tagged_passages(document: Document, encoder: FrozenEncoder) -> Iterator[_TaggedWords]:
    words = split_words(document.text)
    turns, _ = split_turns(document, words)
    shapes = word_shapes(words, turns)
    tags = np.full(len(words), OUTSIDE)
    for mention in document.mentions:
        start = bisect_left(words.starts, mention.start)
        stop = bisect_left(words.starts, mention.end)
        if start < stop and not kind_of(mention.text).is_pronoun:
            tags[start] = BEGINS
            tags[start + 1 : stop] = CONTINUES
    for indices, states in encoder.read(words, turns, lambda indices, states: (indices, states)):
        # Where the labels are partial, a word outside them may still be a mention.
        is_known = tags[indices] != OUTSIDE if document.partial else slice(None)
        known = indices[is_known]
        yield _TaggedWords(states[is_known], shapes[known], tags[known])
