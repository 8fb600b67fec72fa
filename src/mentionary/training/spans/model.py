"""The span scorer's network."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.checkpoint import checkpoint

from mentionary.find.spans import SpanFinder
from mentionary.text.passages import Passage, scorer_inputs
from mentionary.text.subwords import SubwordTokenizer
from mentionary.text.words import SHAPES
from mentionary.training.core.encoder import load_encoder, training_precision
from mentionary.training.core.export import export
from mentionary.training.core.live import LiveGraph
from mentionary.utils.onnx import Graph

_HEAD_SIZE = 256
_PRIOR_LOG_ODDS = -4.0  # nearly every span is no mention
_STATES_IN_MEMORY = 10_000_000  # tokens * layers * size; their backward pass needs about 1 GB


class SpanModel(nn.Module):
    """An encoder, and a small head over each span's first, last and mean token and its width.

    Args:
        encoder: Turns tokens into states.
        sizes: Those of the encoder's inputs, of its outputs and of the head.
        types: How many there are.
        max_width: The most words in a span.
        dropout: On the encoder's output.
    """

    encoder: Any

    def __init__(
        self,
        encoder: nn.Module,
        *,
        sizes: tuple[int, int, int],
        types: int,
        max_width: int,
        dropout: float,
    ) -> None:
        super().__init__()
        inputs, outputs, head = sizes
        self.encoder = encoder
        self.shape = nn.Embedding(SHAPES, inputs)
        self.dropout = nn.Dropout(dropout)
        self.first = nn.Linear(outputs, head)
        self.last = nn.Linear(outputs, head, bias=False)
        self.inside = nn.Linear(outputs, head, bias=False)
        self.width = nn.Embedding(max_width + 1, head)
        self.mention = nn.Linear(head, 1)
        self.typing = nn.Linear(head, types)
        self.similarity = nn.Linear(head, types)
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
        mention = functional.logsigmoid(self.mention(spans))
        logs = (mention + torch.log_softmax(self.typing(spans), dim=1)).clamp(max=-1e-7)
        return logs - torch.log(-torch.expm1(logs))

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
        states = self.dropout(self.encode(tokens, shapes, mask).float())
        # Projecting tokens rather than spans leaves a span nothing to cost but sums.
        inside = self.inside(states)
        through = inside.cumsum(dim=1)
        total = _rows(through, lasts) - _rows(through - inside, firsts)
        mean = total / (lasts - firsts + 1).unsqueeze(1)
        edges = _rows(self.first(states), firsts) + _rows(self.last(states), lasts)
        return torch.relu(edges + mean + self.width(widths))

    def encode(self, tokens: Tensor, shapes: Tensor, mask: Tensor | None) -> Tensor:
        """(passages, length, size), from a pretrained transformer."""
        embedded = self.encoder.get_input_embeddings()(tokens) + self.shape(shapes)
        embedded = embedded.to(self.encoder.dtype)
        if not self.training or mask is None:
            return self._transform(embedded, mask)
        config = self.encoder.config
        states_a_passage = tokens.shape[1] * config.num_hidden_layers * config.hidden_size
        at_once = max(_STATES_IN_MEMORY // states_a_passage, 1)
        if len(tokens) <= at_once:
            return self._transform(embedded, mask)
        # The backward pass works each part out again, so that long sentences fit in memory.
        parts = zip(torch.split(embedded, at_once), torch.split(mask, at_once), strict=True)
        return torch.cat([checkpoint(self._transform, *p, use_reentrant=False) for p in parts])

    def _transform(self, embedded: Tensor, mask: Tensor | None) -> Tensor:
        with training_precision(self, embedded.device):
            states: Tensor = self.encoder(inputs_embeds=embedded, attention_mask=mask)[0]
        return states


def _rows(states: Tensor, indices: Tensor) -> Tensor:
    return states.flatten(0, 1).index_select(0, indices)


@dataclass(frozen=True)
class Scorer:
    """A span model, with what it takes to turn text into its inputs.

    Attributes:
        model: The network.
        encoder_name: The hub name or folder that it started from.
        subwords: That encoder's tokenizer.
        types: In the order of the model's outputs.
        padding_id, mask_id: The tokens that pad a batch, and that hide a token in training.
    """

    model: SpanModel
    encoder_name: str
    subwords: SubwordTokenizer
    types: Sequence[str]
    padding_id: int
    mask_id: int

    @classmethod
    def start(
        cls,
        encoder_name: str,
        types: Sequence[str],
        *,
        max_width: int,
        dropout: float,
        depth: float = 1,
    ) -> Self:
        """Put a new head on a pretrained encoder. See `SpanModel` and `load_encoder`.

        Raises:
            MentionaryError: If the encoder cannot be loaded.
        """
        encoder, tokenizer = load_encoder(encoder_name, depth=depth)
        padding_id = tokenizer.pad_token_id or 0
        # Frozen, the subwords of unseen names stay comparable with those of listed ones.
        table = encoder.get_input_embeddings().requires_grad_(False).get_parameter("weight")
        sizes = (table.shape[1], encoder.config.hidden_size, _HEAD_SIZE)
        return cls(
            SpanModel(encoder, sizes=sizes, types=len(types), max_width=max_width, dropout=dropout),
            encoder_name,
            SubwordTokenizer(tokenizer.backend_tokenizer.to_str()),
            types,
            padding_id,
            mask_id=tokenizer.mask_token_id or tokenizer.unk_token_id or padding_id,
        )

    def live(self, device: str) -> SpanFinder:
        """The model as it stands, in torch."""
        return self._finder(LiveGraph(self.model, device))

    def exported(self, passages: Sequence[Passage]) -> SpanFinder:
        """The model in float ONNX, checked on the first passages."""
        checks = [scorer_inputs(passages[:2]), *(scorer_inputs([p]) for p in passages[:4])]
        return self._finder(export(self.model, checks))

    def _finder(self, graph: Graph) -> SpanFinder:
        return SpanFinder(
            graph=graph,
            subwords=self.subwords,
            types=self.types,
            max_width=self.model.width.num_embeddings - 1,
            threshold=0.5,
        )
