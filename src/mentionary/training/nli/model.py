"""TEDC's network: equations 1 and 2 of its paper, and the similarity head of section 2.2."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoModelForSequenceClassification, PreTrainedModel

from mentionary.errors import MentionaryError
from mentionary.find.nli import NliModel
from mentionary.lexicon import Lexicon
from mentionary.text.pairs import Hypotheses, Pair, pair_inputs, predicate
from mentionary.text.subwords import SubwordTokenizer
from mentionary.training.core.encoder import load_encoder, training_precision
from mentionary.training.core.export import export
from mentionary.training.core.live import LiveGraph
from mentionary.training.core.loop import as_tensors
from mentionary.training.core.quantise import quantised_if_faithful
from mentionary.utils.onnx import Graph


class EntailmentModel(nn.Module):
    """An encoder, and two linear heads on its first token's vector, h.

    The encoder is a sequence classifier that has lost its last layer, so h is the vector that an
    NLI checkpoint was trained to classify. If that layer had a label for entailment, the two-way
    head starts from it.

    Args:
        classifier: A pretrained sequence classifier. It is changed in place.
        dropout: The rate on h.
    """

    def __init__(self, classifier: PreTrainedModel, *, dropout: float) -> None:
        super().__init__()
        last = _remove_last_layer(classifier)
        _finish_first_token_only(classifier)
        self.encoder = classifier
        self.dropout = nn.Dropout(dropout)
        self.two_way = nn.Linear(last.in_features, 2)  # not entailed, entailed
        self.similarity = nn.Linear(last.in_features, 1)
        self._has_segments = getattr(classifier.config, "type_vocab_size", 0) > 1
        if (label := entailment_label(classifier.config.id2label or {})) is not None:
            others = torch.arange(last.out_features) != label
            for new, old in zip(self.two_way.parameters(), last.parameters(), strict=True):
                new.data = torch.stack([old.data[others].mean(0), old.data[label]])

    def forward(self, tokens: Tensor, segments: Tensor) -> Tensor:
        """The probability (pairs,) of entailment, from unpadded inputs of (pairs, length)."""
        return torch.softmax(self.two_way(self.represent(tokens, segments)), dim=1)[:, 1]

    def represent(self, tokens: Tensor, segments: Tensor, mask: Tensor | None = None) -> Tensor:
        """Encode pairs (equation 1).

        Args:
            tokens, segments: (pairs, length), from `pair_inputs`.
            mask: (pairs, length), 0 for padding. None if there is none.

        Returns:
            (pairs, size), h after dropout.
        """
        extra = {"token_type_ids": segments} if self._has_segments else {}
        with training_precision(self, tokens.device):
            first = self.encoder(input_ids=tokens, attention_mask=mask, **extra)[0]
        dropped: Tensor = self.dropout(first.float())
        return dropped


def entailment_label(names: Mapping[int, str] | Mapping[str, str]) -> int | None:
    """The index of entailment in a checkpoint's `id2label`, which varies, or else None."""
    return next((int(n) for n, name in names.items() if name.lower().startswith("entail")), None)


def _remove_last_layer(classifier: PreTrainedModel) -> nn.Linear:
    """Also turns off the dropout of the classifier's head, since ours takes its place."""
    body = set(classifier.base_model.modules())
    head = [(name, module) for name, module in classifier.named_modules() if module not in body]
    for _, module in head:
        if isinstance(module, nn.Dropout):
            module.p = 0
    name, last = [(name, module) for name, module in head if isinstance(module, nn.Linear)][-1]
    classifier.set_submodule(name, nn.Identity())
    return last


def _finish_first_token_only(classifier: PreTrainedModel) -> None:
    """Drop the other tokens after the top layer's attention, since nothing reads them again.

    That saves an eighth of a six-layer encoder's work. Families that are not laid out as BERT is
    do all the work.
    """
    projections = [m for name, m in classifier.named_modules() if name.endswith("attention.output")]
    for projection in projections[-1:]:
        projection.register_forward_pre_hook(lambda _, inputs: tuple(x[:, :1] for x in inputs))


@dataclass(frozen=True, repr=False)
class Entailer:
    """An entailment model, with what it takes to turn claims into its inputs.

    Attributes:
        model: The network.
        encoder_name: The hub name or folder that it started from.
        hypotheses: Its tokenizer, and the predicate of each type.
        padding_id: The token that fills up a batch.
        knows_entailment: Whether that checkpoint had a label for entailment.
    """

    model: EntailmentModel
    encoder_name: str
    hypotheses: Hypotheses
    padding_id: int
    knows_entailment: bool

    @classmethod
    def start(cls, encoder_name: str, lexicon: Lexicon, *, dropout: float) -> Self:
        """Load a pretrained encoder, and word a hypothesis for each type.

        Args:
            encoder_name: A hub name or folder.
            lexicon: Gives the types and their descriptions.
            dropout: The rate on the first token's vector.

        Raises:
            MentionaryError: If the encoder cannot be loaded, or a description is too long.
        """
        classifier, tokenizer = load_encoder(encoder_name, AutoModelForSequenceClassification)
        described = lexicon.type_descriptions
        hypotheses = Hypotheses(
            SubwordTokenizer(tokenizer.backend_tokenizer.to_str()),
            {type: predicate(type, described.get(type, "")) for type in lexicon.types},
        )
        if hypotheses.too_long:
            raise MentionaryError(
                f"The description of the type {hypotheses.too_long[0]!r} is too long for a "
                "hypothesis. Shorten it to about 25 words."
            )
        return cls(
            EntailmentModel(classifier, dropout=dropout),
            encoder_name,
            hypotheses,
            padding_id=tokenizer.pad_token_id or 0,
            knows_entailment=entailment_label(classifier.config.id2label or {}) is not None,
        )

    def __repr__(self) -> str:
        return f"Entailer({self.encoder_name!r}, {self.hypotheses.predicates!r})"

    def heads(self, pairs: Sequence[Pair]) -> tuple[Tensor, Tensor]:
        """The log odds of entailment and the similarity, each (pairs,)."""
        inputs = pair_inputs(pairs, self.padding_id)
        lengths = np.array([[len(pair.tokens)] for pair in pairs])
        inputs["mask"] = (np.arange(lengths.max()) < lengths).astype(np.int64)
        first = self.model.represent(**as_tensors(inputs, self.model.two_way.weight.device))
        against, entailed = self.model.two_way(first).unbind(dim=1)
        return entailed - against, self.model.similarity(first)[:, 0]

    def live(self, device: str) -> NliModel:
        """A copy of the model as it stands, which tags in torch on `device`."""
        return NliModel(LiveGraph(self.model, device), self.hypotheses)

    def exported(self, pairs: Sequence[Pair]) -> tuple[NliModel, str]:
        """Export the model to ONNX, in int8 if that finds the same pairs entailed.

        Args:
            pairs: A sample to check the export on.

        Returns:
            The exported model, and its precision: "int8" or "float32".

        Raises:
            MentionaryError: If the graph's scores differ from torch's.
        """

        def entailed(graph: Graph) -> dict[Hashable, float]:
            scores = NliModel(graph, self.hypotheses).entailment(pairs)
            return {index: score - 0.5 for index, score in enumerate(scores) if score >= 0.5}

        checks = [pair_inputs([pairs[0]] * 2), *(pair_inputs([pair]) for pair in pairs[:4])]
        graph, precision = quantised_if_faithful(export(self.model, checks), entailed)
        return NliModel(graph, self.hypotheses), precision
