"""The recogniser in torch: a span encoder, and the head of the type library."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from mentionary.find.library import FEATURES, HEAD_SIZE, SpanVectors, unit_length
from mentionary.text.passages import Passage
from mentionary.text.span_inputs import encoder_inputs
from mentionary.text.subwords import SubwordTokenizer
from mentionary.text.words import SHAPES
from mentionary.training.core.encoder import mixed_precision
from mentionary.training.core.loop import as_tensors

_EDGE_SIZE = 256
_FIRST_NAME_LOGIT = -4.0  # about one span in fifty is a name
_WIDTHS = 8  # wider spans share the last embedding
# The most tokens, and the most padding, in a group of passages that is encoded at once.
_CPU_GROUP = (1024, 100)
_GPU_GROUP = (16_384, 8192)
# The similarities start with the right sign, so the head ranks spans sensibly from the first step.
_FIRST_DIRECT_WEIGHTS = (2.0, 2.0, 2.0, 0.0, 2.0, 2.0, 2.0, 1.0, 1.0, 0.0, 0.0)


class Recogniser(nn.Module):
    """Gives every span a vector of its meaning, one of its edges, and its odds of being a name.

    Args:
        encoder: A pretrained transformer. Its token vectors stay frozen, so that the subwords of
            unseen names remain comparable with those that training met.
        subwords: Its tokenizer.

    Attributes:
        head: The weights with which `TypeLibrary.logits` scores spans.
    """

    def __init__(self, encoder: Any, subwords: SubwordTokenizer) -> None:
        super().__init__()
        encoder.pooler = None
        table = encoder.get_input_embeddings().requires_grad_(False)
        self.encoder = encoder
        self.subwords = subwords
        self.shape = nn.Embedding(SHAPES, table.embedding_dim)
        self.first = nn.Linear(encoder.config.hidden_size, _EDGE_SIZE)
        self.last = nn.Linear(encoder.config.hidden_size, _EDGE_SIZE)
        self.width = nn.Embedding(_WIDTHS, _EDGE_SIZE)
        self.edge = nn.Linear(_EDGE_SIZE, _EDGE_SIZE)
        self.mention = nn.Linear(_EDGE_SIZE, 1)
        self.head = nn.ParameterDict(
            {
                "direct": torch.tensor(_FIRST_DIRECT_WEIGHTS),
                "weight": torch.randn(FEATURES, HEAD_SIZE) / (3 * FEATURES) ** 0.5,
                "bias": torch.zeros(HEAD_SIZE),
                "output": torch.randn(HEAD_SIZE) / (3 * HEAD_SIZE) ** 0.5,
                "offset": torch.zeros(1),
            }
        )
        nn.init.zeros_(self.shape.weight)
        nn.init.zeros_(self.width.weight)
        nn.init.constant_(self.mention.bias, _FIRST_NAME_LOGIT)
        # Drawing the masks of dropout takes a CPU a third of each step.
        for module in encoder.modules():
            if isinstance(module, nn.Dropout):
                module.p = 0.0

    def keep_layers(self, count: int) -> None:
        """Drop the transformer's upper layers, so that `count` are left."""
        del self.encoder.encoder.layer[count:]
        self.encoder.config.num_hidden_layers = count

    def forward(
        self,
        vectors: Tensor,
        shapes: Tensor,
        pooling: Tensor,
        rows: Tensor,
        starts: Tensor,
        stops: Tensor,
        least_logit: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Encode passages of one length. This is the graph of a `SpanEncoder`.

        Args:
            vectors: (passages, length, size), the tokens' rows of the token table.
            shapes, pooling, rows, starts, stops: From `encoder_inputs`.
            least_logit: (1,). Spans that are less like a name are left out.

        Returns:
            The indices of the spans that are kept, and then their `SpanVectors`.
        """
        embedded = (vectors + self.shape(shapes)).to(self.encoder.dtype)
        words = pooling @ self.encoder(inputs_embeds=embedded)[0].float()
        hidden = self._hidden(words, rows, starts, stops)
        name_logits = self.mention(hidden)[:, 0]
        kept = torch.nonzero(name_logits > least_logit)[:, 0]
        meanings = _meanings(words, rows[kept], starts[kept], stops[kept])
        return kept, meanings, unit_length(self.edge(hidden[kept])), name_logits[kept]

    def read(self, passages: Sequence[Passage], *, holds_encoder: bool = False) -> SpanVectors:
        """Encode passages of any lengths for training, in mixed precision.

        Args:
            passages: At least one.
            holds_encoder: Whether to keep gradients out of the transformer.

        Returns:
            The vectors of all their spans, in order.
        """
        device = self.shape.weight.device
        precision = mixed_precision(device)
        by_passage: dict[int, list[Tensor]] = {}
        # One context for all the groups, so that each weight is cast once.
        with torch.autocast(device.type, precision, enabled=precision != torch.float32):
            for group in _groups_by_length(passages, device):
                members = [passages[index] for index in group]
                fields = self._read_padded(members, holds_encoder)
                span_counts = [len(passage.spans) for passage in members]
                pieces = [torch.split(field, span_counts) for field in fields]
                for place, index in enumerate(group):
                    by_passage[index] = [field[place] for field in pieces]
        in_order = [by_passage[index] for index in range(len(passages))]
        return SpanVectors(*(torch.cat(field) for field in zip(*in_order, strict=True)))

    def _read_padded(
        self, passages: Sequence[Passage], holds_encoder: bool
    ) -> tuple[Tensor, Tensor, Tensor]:
        device = self.shape.weight.device
        inputs = as_tensors(encoder_inputs(passages), device)
        tokens = inputs["tokens"]
        lengths = torch.tensor([len(passage.tokens) for passage in passages], device=device)
        mask = torch.arange(tokens.shape[1], device=device) < lengths[:, None]
        with torch.set_grad_enabled(torch.is_grad_enabled() and not holds_encoder):
            embedded = self.encoder.get_input_embeddings()(tokens) + self.shape(inputs["shapes"])
            states = self.encoder(inputs_embeds=embedded, attention_mask=mask.long())[0]
        with torch.autocast(device.type, enabled=False):
            words = inputs["pooling"] @ states.float()
            spans = inputs["rows"], inputs["starts"], inputs["stops"]
            hidden = self._hidden(words, *spans)
            edges = unit_length(self.edge(hidden))
            return _meanings(words, *spans), edges, self.mention(hidden)[:, 0]

    def _hidden(self, words: Tensor, rows: Tensor, starts: Tensor, stops: Tensor) -> Tensor:
        """(spans, edge size). Projecting the words leaves each span only two additions."""
        firsts = _select(self.first(words), rows, starts)
        lasts = _select(self.last(words), rows, stops - 1)
        widths = self.width((stops - starts - 1).clamp(max=_WIDTHS - 1))
        return functional.gelu(firsts + lasts + widths)


def _meanings(words: Tensor, rows: Tensor, starts: Tensor, stops: Tensor) -> Tensor:
    """The direction of the sum of each span's words, from running sums."""
    through = words.cumsum(dim=1)
    sums = _select(through, rows, stops - 1) - _select(through - words, rows, starts)
    meanings: Tensor = unit_length(sums)
    return meanings


def _select(words: Tensor, rows: Tensor, places: Tensor) -> Tensor:
    """`words[rows, places]`. Unlike indexing, this adds up its gradients in a fixed order."""
    return words.flatten(0, 1).index_select(0, rows * words.shape[1] + places)


def _groups_by_length(passages: Sequence[Passage], device: torch.device) -> Iterator[list[int]]:
    """Group the indices of passages that are about equally long."""
    most_tokens, most_padding = _CPU_GROUP if device.type == "cpu" else _GPU_GROUP
    lengths = [len(passage.tokens) for passage in passages]
    group: list[int] = []
    for index in np.argsort(lengths, kind="stable").tolist():
        padding = sum(lengths[index] - lengths[member] for member in group)
        if group and ((len(group) + 1) * lengths[index] > most_tokens or padding > most_padding):
            yield group
            group = []
        group.append(index)
    yield group
