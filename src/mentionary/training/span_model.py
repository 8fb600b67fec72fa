"""The span scorer's network."""

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from mentionary.text.words import SHAPES

_HEAD_SIZE = 128
_PRIOR_LOG_ODDS = -4.0  # nearly every span is no mention


class SpanModel(nn.Module):
    """An encoder, and a small head over each span's first, last and mean token and its width."""

    def __init__(
        self, encoder: PreTrainedModel, *, types: int, max_width: int, dropout: float
    ) -> None:
        super().__init__()
        self.encoder = encoder
        # Frozen, the pieces of unseen names stay comparable with those of listed ones.
        encoder.get_input_embeddings().requires_grad_(False)
        size = encoder.config.hidden_size
        self.shape = nn.Embedding(
            SHAPES, encoder.get_input_embeddings().get_parameter("weight").shape[1]
        )
        self.dropout = nn.Dropout(dropout)
        self.first = nn.Linear(size, _HEAD_SIZE)
        self.last = nn.Linear(size, _HEAD_SIZE, bias=False)
        self.inside = nn.Linear(size, _HEAD_SIZE, bias=False)
        self.width = nn.Embedding(max_width + 1, _HEAD_SIZE)
        self.entailment = nn.Linear(_HEAD_SIZE, types)
        self.similarity = nn.Linear(_HEAD_SIZE, types)
        nn.init.zeros_(self.shape.weight)
        nn.init.zeros_(self.width.weight)
        nn.init.constant_(self.entailment.bias, _PRIOR_LOG_ODDS)

    def forward(
        self, tokens: Tensor, shapes: Tensor, firsts: Tensor, lasts: Tensor, widths: Tensor
    ) -> Tensor:
        """The probability (spans, types) that each span is each type, for unpadded `tokens`."""
        return torch.sigmoid(self.entailment(self.represent(tokens, shapes, firsts, lasts, widths)))

    def represent(
        self,
        tokens: Tensor,
        shapes: Tensor,
        firsts: Tensor,
        lasts: Tensor,
        widths: Tensor,
        mask: Tensor | None = None,
    ) -> Tensor:
        """A vector for each span, (spans, head size).

        Args:
            tokens, shapes, mask: (passages, length).
            firsts, lasts: (spans,), indices into the flattened tokens.
            widths: (spans,), in words.
        """
        embedded = self.encoder.get_input_embeddings()(tokens) + self.shape(shapes)
        states = self.dropout(self.encoder(inputs_embeds=embedded, attention_mask=mask)[0])
        # Projecting tokens rather than spans leaves a span nothing to cost but sums.
        inside = self.inside(states)
        through = inside.cumsum(dim=1)
        total = _rows(through, lasts) - _rows(through - inside, firsts)
        mean = total / (lasts - firsts + 1).unsqueeze(1)
        edges = _rows(self.first(states), firsts) + _rows(self.last(states), lasts)
        return torch.relu(edges + mean + self.width(widths))


def _rows(states: Tensor, indices: Tensor) -> Tensor:
    return states.reshape(-1, _HEAD_SIZE).index_select(0, indices)
