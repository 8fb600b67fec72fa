"""The classifier in torch."""

from typing import Any

import torch
from torch import Tensor, nn

from mentionary.assertion.classifier import CLASSES
from mentionary.assertion.cues import CueKind
from mentionary.training.core.encoder import training_precision

# Tokens beyond these share the last position. Only a passage of very long words has any.
_POSITIONS = 192


class AssertionModel(nn.Module):
    """A BERT encoder without its token table, and a head over a mention's first and last token.

    The encoder is not told where the mentions are, so one pass serves them all, and a mention's
    assertion does not depend on what else is listed.

    Args:
        encoder: A pretrained `BertModel`, whose weights are taken over.
        layers: How many of its layers to keep, from the lowest.
    """

    def __init__(self, encoder: Any, layers: int) -> None:
        super().__init__()
        size = encoder.config.hidden_size
        embeddings = encoder.embeddings
        # Every token is in the first segment, so that segment's vector joins the positions'.
        segment = embeddings.token_type_embeddings.weight[0]
        positions = embeddings.position_embeddings.weight[:_POSITIONS] + segment
        self.positions = nn.Embedding(len(positions), size, _weight=positions.detach())
        self.cues = nn.Embedding(len(CueKind), size)
        self.norm = embeddings.LayerNorm
        self.layers = encoder.encoder.layer[:layers]
        self.dropout = nn.Dropout(0.1)
        self.head = nn.Sequential(nn.Linear(2 * size, 128), nn.GELU(), nn.Linear(128, len(CLASSES)))
        nn.init.zeros_(self.cues.weight)

    def forward(
        self,
        vectors: Tensor,
        cues: Tensor,
        firsts: Tensor,
        lasts: Tensor,
        is_padding: Tensor | None = None,
    ) -> Tensor:
        """The logits of each mention, (mentions, classes).

        Args:
            vectors: (passages, length, dimension), from the shipped token table.
            cues: (passages, length), the `CueKind` of each token.
            firsts, lasts: (mentions,), indices into the flattened tokens.
            is_padding: (passages, length), true for padding. None if there is no padding.
        """
        positions = torch.arange(vectors.shape[1], device=vectors.device)
        positions = positions.clamp(max=self.positions.num_embeddings - 1)
        embedded = vectors + self.positions(positions) + self.cues(cues)
        states = self.dropout(self.norm(embedded))
        attention_bias = None if is_padding is None else -1e4 * is_padding[:, None, None, :]
        *lower_layers, top_layer = self.layers
        with training_precision(self, vectors.device):
            for layer in lower_layers:
                states = layer(states, attention_bias)
            # The head reads only the mentions' edges, so only they take the last feed-forward step.
            attended = top_layer.attention(states, attention_bias)[0].flatten(0, 1)
            edges = attended[torch.stack([firsts, lasts], dim=1)]  # (mentions, 2, size)
            edges = top_layer.feed_forward_chunk(edges)
        logits: Tensor = self.head(self.dropout(edges.float().flatten(1)))
        return logits
