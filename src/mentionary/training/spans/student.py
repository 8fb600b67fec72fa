"""The `fast` preset: a few convolutions that learn from what a trained scorer finds."""

import math
from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import Tensor, nn

from mentionary.training.core.checkpoint import fingerprint
from mentionary.training.core.loop import Run, fit
from mentionary.training.data.labels import Sentence
from mentionary.training.data.substitution import Substitution
from mentionary.training.spans.model import Scorer, SpanModel
from mentionary.training.spans.objective import SpanObjective, SpanSettings

_SIZE, _HEAD_SIZE = 96, 64
_DILATIONS = (1, 2, 4, 1)  # how far each layer looks, in tokens
# The teacher has labelled what the list lacks, so the student's scores unlabel no negative.
_SETTINGS = SpanSettings(
    encoder_rate=3e-3, head_rate=3e-3, batch_size=16, substitution=0.2, unlabelled_after=1
)
_STEPS_A_WORD = 0.003  # of the budget
_MOST_EPOCHS = 60


class Convolutions(nn.Module):
    """Static token vectors under residual, dilated convolutions.

    Args:
        embeddings: The teacher's frozen table of token vectors.
        size: That of those vectors.
        dropout: On the vectors, and on each layer's update.
    """

    def __init__(self, embeddings: nn.Module, size: int, dropout: float) -> None:
        super().__init__()
        # The pretrained vectors stay frozen, so what is learned also holds for unseen tokens.
        self.embed: nn.Module = nn.Sequential(
            embeddings,
            nn.LayerNorm(size),
            nn.Dropout(dropout),
            nn.Linear(size, 4 * _SIZE),
            nn.GELU(),
            nn.Linear(4 * _SIZE, _SIZE),
        )
        self.layers = nn.ModuleList(
            nn.Conv1d(_SIZE, _SIZE, 3, padding=d, dilation=d) for d in _DILATIONS
        )
        self.norms = nn.ModuleList(nn.LayerNorm(_SIZE) for _ in _DILATIONS)
        self.dropout = nn.Dropout(dropout)

    def forward(self, states: Tensor, mask: Tensor | None) -> Tensor:
        """(passages, length, size) to the same. Padding reads as the edge of a passage does."""
        for layer, norm in zip(self.layers, self.norms, strict=True):
            states = states if mask is None else states * mask.unsqueeze(2)
            update = layer(states.transpose(1, 2)).transpose(1, 2)
            states = norm(states + self.dropout(torch.relu(update)))
        return states

    def tabulate(self, tokens: int) -> None:
        """Work out each token's vector once, which leaves tagging only a table to look in."""
        with torch.no_grad():
            table = self.embed.eval()(torch.arange(tokens))
        self.embed = nn.Embedding.from_pretrained(table)  # type: ignore[no-untyped-call]


class StudentModel(SpanModel):
    """A span model whose encoder is `Convolutions`."""

    encoder: Convolutions

    def encode(self, tokens: Tensor, shapes: Tensor, mask: Tensor | None) -> Tensor:
        states: Tensor = self.encoder(self.encoder.embed(tokens) + self.shape(shapes), mask)
        return states


def distil(
    teacher: Scorer,
    sentences: Sequence[Sentence],
    names: Sequence[tuple[str, str]],
    budget: int,
    run: Run,
) -> Scorer:
    """Train a student on a scorer's labels.

    Args:
        teacher: The trained scorer, whose token vectors the student takes over.
        sentences: The corpus as the teacher labels it.
        names: Listed names with their types, to put in the places of mentions.
        budget: The words that the teacher could read, which set the student's steps.
        run: The seed, device, checkpoints and progress.
    """
    torch.manual_seed(run.seed)
    embeddings = teacher.model.encoder.get_input_embeddings()
    tokens, size = embeddings.get_parameter("weight").shape
    model = StudentModel(
        Convolutions(embeddings, size, _SETTINGS.dropout),
        sizes=(_SIZE, _SIZE, _HEAD_SIZE),
        types=len(teacher.types),
        max_width=_SETTINGS.max_width,
        dropout=_SETTINGS.dropout,
    )
    student = replace(teacher, model=model)
    steps_an_epoch = math.ceil(len(sentences) / _SETTINGS.batch_size)
    epochs = min(math.ceil(_STEPS_A_WORD * budget / steps_an_epoch), _MOST_EPOCHS)
    substitute = Substitution(
        names, probability=_SETTINGS.substitution, max_width=_SETTINGS.max_width
    )
    history = fingerprint(_SETTINGS, teacher.encoder_name, sentences, epochs, names, model)
    objective = SpanObjective(student, sentences, substitute, _SETTINGS)
    fit(objective, run, task="Student", fingerprint=history, epochs=epochs)
    model.encoder.tabulate(tokens)
    return student
