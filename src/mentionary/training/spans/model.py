"""The network of the `fast` preset: static token vectors, a few convolutions and a span head."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from mentionary.text.words import SHAPES

MAX_WIDTH = 8  # the most words in a span
_SIZE = 96
_HEAD_SIZE = 64
_DILATIONS = (1, 2, 4, 1)  # how far each layer looks, in tokens
_DROPOUT = 0.1
_PRIOR_LOG_ODDS = -4.0  # nearly every span is no mention


class Convolutions(nn.Module):
    """Static token vectors under residual, dilated convolutions.

    Args:
        embeddings: The teacher's frozen table of token vectors.
        size: The embedding dimension.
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
        self.layers = nn.ModuleList()
        self.norms = nn.ModuleList()
        for dilation in _DILATIONS:
            self.layers.append(nn.Conv1d(_SIZE, _SIZE, 3, padding=dilation, dilation=dilation))
            self.norms.append(nn.LayerNorm(_SIZE))
        self.dropout = nn.Dropout(dropout)

    def forward(self, states: Tensor, mask: Tensor | None) -> Tensor:
        """Mix each token's state with those of its neighbours.

        Args:
            states: (passages, length, size).
            mask: (passages, length), 0 for padding. That is zeroed, like all beyond a passage.
        """
        for layer, norm in zip(self.layers, self.norms, strict=True):
            if mask is not None:
                states = states * mask.unsqueeze(2)
            update = layer(states.transpose(1, 2)).transpose(1, 2)
            states = norm(states + self.dropout(torch.relu(update)))
        return states

    def tabulate(self, tokens: int) -> None:
        """Replace the layers under the convolutions by a table of their output for each token."""
        with torch.no_grad():
            table = self.embed.eval()(torch.arange(tokens))
        self.embed = nn.Embedding.from_pretrained(table)  # type: ignore[no-untyped-call]


class SpanModel(nn.Module):
    """Convolutions, and a small head over each span's first, last and mean token and its width.

    Args:
        embeddings: A frozen table of token vectors.
        types: How many types there are.
    """

    def __init__(self, embeddings: nn.Embedding, types: int) -> None:
        super().__init__()
        self.encoder = Convolutions(embeddings, embeddings.embedding_dim, _DROPOUT)
        self.shape = nn.Embedding(SHAPES, _SIZE)
        self.dropout = nn.Dropout(_DROPOUT)
        self.first = nn.Linear(_SIZE, _HEAD_SIZE)
        self.last = nn.Linear(_SIZE, _HEAD_SIZE, bias=False)
        self.inside = nn.Linear(_SIZE, _HEAD_SIZE, bias=False)
        self.width = nn.Embedding(MAX_WIDTH + 1, _HEAD_SIZE)
        self.mention = nn.Linear(_HEAD_SIZE, 1)
        self.typing = nn.Linear(_HEAD_SIZE, types)
        self.similarity = nn.Linear(_HEAD_SIZE, types)
        nn.init.zeros_(self.shape.weight)
        nn.init.zeros_(self.width.weight)
        nn.init.constant_(self.mention.bias, _PRIOR_LOG_ODDS)

    def forward(
        self, tokens: Tensor, shapes: Tensor, firsts: Tensor, lasts: Tensor, widths: Tensor
    ) -> Tensor:
        """The probability (spans, types) that each span is each type, for unpadded `tokens`."""
        spans = self.represent(tokens, shapes, firsts, lasts, widths)
        return torch.sigmoid(self.mention(spans)) * torch.softmax(self.typing(spans), dim=1)

    def entailment(self, spans: Tensor) -> Tensor:
        """The log odds (spans, types) of `forward`'s probabilities, from span vectors.

        Being a mention is learned once for all types, which a list with many small types needs.
        """
        log_mention = functional.logsigmoid(self.mention(spans))
        log_type = torch.log_softmax(self.typing(spans), dim=1)
        log_probability = (log_mention + log_type).clamp(max=-1e-7)
        log_complement = torch.log(-torch.expm1(log_probability))
        return log_probability - log_complement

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
        embedded = self.encoder.embed(tokens) + self.shape(shapes)
        states = self.dropout(self.encoder(embedded, mask))
        # Tokens are projected once, so that each of the many spans costs only a few additions.
        inside = self.inside(states)
        running_sums = inside.cumsum(dim=1)
        total = _rows(running_sums, lasts) - _rows(running_sums - inside, firsts)
        mean = total / (lasts - firsts + 1).unsqueeze(1)
        edges = _rows(self.first(states), firsts) + _rows(self.last(states), lasts)
        return torch.relu(edges + mean + self.width(widths))


def _rows(states: Tensor, indices: Tensor) -> Tensor:
    return states.flatten(0, 1).index_select(0, indices)
