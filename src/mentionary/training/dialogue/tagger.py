"""Training the tagger that finds names and nouns for people, over a frozen encoder."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from mentionary.dialogue.encoder import FrozenEncoder
from mentionary.dialogue.english import kind_of
from mentionary.dialogue.finder import BEGINS, CONTINUES, OUTSIDE, PeopleFinder, word_shapes
from mentionary.dialogue.scene import split_turns
from mentionary.document import Document
from mentionary.text.words import split_words
from mentionary.training.core.checkpoint import fingerprint
from mentionary.training.core.export import export
from mentionary.training.core.loop import Objective, Run, fit
from mentionary.utils.vectors import Floats

_HIDDEN_SIZE, _BATCH_SIZE, _EPOCHS, _LEAST_STEPS = 128, 256, 5, 500
_MOST_WORDS = 400_000  # whose vectors are held in memory


class _Tagger(nn.Module):
    def __init__(self, state_size: int, shape_size: int) -> None:
        super().__init__()
        self.state = nn.Sequential(nn.Dropout(0.2), nn.Linear(state_size, _HIDDEN_SIZE))
        self.shape = nn.Linear(shape_size, _HIDDEN_SIZE)
        self.tags = nn.Sequential(nn.ReLU(), nn.Dropout(0.2), nn.Linear(_HIDDEN_SIZE, 3))

    def forward(self, states: Tensor, shapes: Tensor) -> Tensor:
        """The probability of each tag, (words, 3)."""
        return self.logits(states, shapes).softmax(-1)

    def logits(self, states: Tensor, shapes: Tensor) -> Tensor:
        logits: Tensor = self.tags(self.state(states) + self.shape(shapes))
        return logits


class _TaggerObjective(Objective[NDArray[np.int64]]):
    model: _Tagger
    warm_up = 0

    def __init__(
        self, states: Floats, shapes: Floats, tags: NDArray[np.int64], device: str
    ) -> None:
        self.model = _Tagger(states.shape[1], shapes.shape[1])
        self.optimizer = torch.optim.AdamW(self.model.parameters(), 3e-3, fused=True)
        self._arrays = (states, shapes, tags)
        self._device = device

    def batches(self, rng: np.random.Generator) -> list[NDArray[np.int64]]:
        words = len(self._arrays[0])
        return np.array_split(rng.permutation(words), math.ceil(words / _BATCH_SIZE))

    def loss(self, batch: NDArray[np.int64], elapsed: float, rng: np.random.Generator) -> Tensor:
        states, shapes, tags = (
            torch.as_tensor(a[batch], device=self._device) for a in self._arrays
        )
        return functional.cross_entropy(self.model.logits(states, shapes), tags)


def train_people_finder(
    documents: Sequence[Document], encoder: FrozenEncoder, run: Run
) -> PeopleFinder:
    """Train on the documents' names and nouns. Pronouns need no learning."""
    parts = []
    words = 0
    for done, index in enumerate(np.random.default_rng(run.seed).permutation(len(documents)), 1):
        if words < _MOST_WORDS:
            parts += (passages := list(_tagged_words(documents[index], encoder)))
            words += sum(len(tags) for _, _, tags in passages)
        run.progress.advance("Reading words", done, len(documents))
    states, shapes, tags = map(np.concatenate, zip(*parts, strict=True))
    del parts
    torch.manual_seed(run.seed)
    objective = _TaggerObjective(states, shapes, tags, run.device)
    epochs = max(_EPOCHS, math.ceil(_LEAST_STEPS / math.ceil(len(tags) / _BATCH_SIZE)))
    fit(objective, run, task="Finder", fingerprint=fingerprint(states, shapes, tags), epochs=epochs)
    checks = [{"states": states[:size], "shapes": shapes[:size]} for size in (2, 50)]
    return PeopleFinder(graph=export(objective.model, checks), encoder=encoder)


def _tagged_words(
    document: Document, encoder: FrozenEncoder
) -> Iterator[tuple[Floats, Floats, NDArray[np.int64]]]:
    words = split_words(document.text)
    turns, _ = split_turns(document, words)
    shapes = word_shapes(words, turns)
    tags = np.full(len(words), OUTSIDE)
    for mention in document.mentions:
        if not kind_of(mention.text).is_pronoun:
            start, stop = (bisect_left(words.starts, at) for at in (mention.start, mention.end))
            tags[start:stop] = CONTINUES
            tags[start : min(start + 1, stop)] = BEGINS
    for at, states in encoder.read(words, turns, lambda at, states: (at, states)):
        known = tags[at] != OUTSIDE if document.partial else slice(None)
        yield states[known], shapes[at][known], tags[at][known]
