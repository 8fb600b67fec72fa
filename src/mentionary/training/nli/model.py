"""TEDC's network: equations 1 and 2 of its paper, and the similarity head of section 2.2."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoModelForSequenceClassification, PreTrainedModel

from mentionary.errors import MentionaryError
from mentionary.find.nli import PAPER_THRESHOLD, NliModel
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
    """An encoder, and two linear heads on the vector h that it gives each pair.

    For a plain encoder, h is the first token's vector, as in the paper. For an NLI checkpoint, h is
    the input of its last layer, and the two-way head starts from the weights of that layer.

    Args:
        classifier: A pretrained encoder, loaded as a sequence classifier. It is changed in place.
        dropout: The dropout rate on h.
    """

    def __init__(self, classifier: PreTrainedModel, *, dropout: float) -> None:
        super().__init__()
        config = classifier.config
        label = _entailment_label(config.id2label or {})
        self._is_nli_checkpoint = label is not None
        self._has_segments = getattr(config, "type_vocab_size", 0) > 1
        _finish_first_token_only(classifier)

        # The two outputs of the two-way head are "not entailed" and "entailed".
        if label is None:
            self.encoder = classifier.base_model
            self.two_way = nn.Linear(config.hidden_size, 2)
        else:
            self.encoder = classifier
            self.two_way = _two_way_head(_remove_last_layer(classifier), label)
        self.similarity = nn.Linear(self.two_way.in_features, 1)
        self.dropout = nn.Dropout(dropout)

    @property
    def device(self) -> torch.device:
        """Where the weights are."""
        return self.two_way.weight.device

    def forward(self, tokens: Tensor, segments: Tensor) -> Tensor:
        """Give the probability of entailment (equation 2).

        Args:
            tokens, segments: (pairs, length), from `pair_inputs`, with no padding.

        Returns:
            (pairs,), from 0 to 1.
        """
        logits = self.two_way(self.represent(tokens, segments))
        return torch.softmax(logits, dim=1)[:, 1]

    def represent(self, tokens: Tensor, segments: Tensor, mask: Tensor | None = None) -> Tensor:
        """Encode pairs (equation 1). In training, the encoder runs in mixed precision.

        Args:
            tokens, segments: (pairs, length), from `pair_inputs`.
            mask: (pairs, length), 0 for padding. None if there is no padding.

        Returns:
            (pairs, hidden size), h after dropout, in float32.
        """
        inputs = {"input_ids": tokens, "attention_mask": mask}
        if self._has_segments:
            inputs["token_type_ids"] = segments
        with training_precision(self, tokens.device):
            output = self.encoder(**inputs)[0]
        vectors = output if self._is_nli_checkpoint else output[:, 0]
        dropped: Tensor = self.dropout(vectors.float())
        return dropped


def _entailment_label(names: Mapping[int, str] | Mapping[str, str]) -> int | None:
    """The index of entailment in a checkpoint's `id2label`, or None if it has no such label."""
    for index, name in names.items():
        if name.lower().startswith("entail"):
            return int(index)
    return None


def _remove_last_layer(classifier: PreTrainedModel) -> nn.Linear:
    """Take the output layer off a classifier, and turn off the dropout of its head."""
    body = set(classifier.base_model.modules())
    linear_layers = []
    for name, module in classifier.named_modules():
        if module in body:
            continue
        if isinstance(module, nn.Dropout):
            module.p = 0  # `EntailmentModel.dropout` takes its place
        elif isinstance(module, nn.Linear):
            linear_layers.append((name, module))
    name, last_layer = linear_layers[-1]
    classifier.set_submodule(name, nn.Identity())
    return last_layer


def _two_way_head(nli_layer: nn.Linear, entailment: int) -> nn.Linear:
    """Turn an NLI output layer into two rows: the mean of its other labels, and entailment."""
    head = nn.Linear(nli_layer.in_features, 2)
    is_other = torch.arange(nli_layer.out_features) != entailment
    for new, old in zip(head.parameters(), nli_layer.parameters(), strict=True):
        not_entailed = old.data[is_other].mean(dim=0)
        new.data = torch.stack([not_entailed, old.data[entailment]])
    return head


def _finish_first_token_only(classifier: PreTrainedModel) -> None:
    """Drop all tokens but the first after the top layer's attention, since nothing reads them.

    That saves three quarters of a layer's work. An encoder whose modules are not named as BERT's
    are is left as it is.
    """

    def keep_first_token(_: nn.Module, inputs: tuple[Tensor, ...]) -> tuple[Tensor, ...]:
        return tuple(states[:, :1] for states in inputs)

    modules = classifier.named_modules()
    projections = [module for name, module in modules if name.endswith("attention.output")]
    if projections:
        projections[-1].register_forward_pre_hook(keep_first_token)


@dataclass(frozen=True, repr=False)
class Entailer:
    """An entailment model in torch, with what turns claims into its inputs.

    Attributes:
        model: The network.
        encoder_name: The hub name or folder that the network started from.
        hypotheses: The tokenizer, and the predicate of each type.
        padding_id: The token that fills up a batch.
    """

    model: EntailmentModel
    encoder_name: str
    hypotheses: Hypotheses
    padding_id: int

    @classmethod
    def start(cls, encoder_name: str, lexicon: Lexicon, *, dropout: float) -> Self:
        """Load a pretrained encoder, and word a hypothesis for each type.

        Args:
            encoder_name: A hub name or folder.
            lexicon: Gives the types and their descriptions.
            dropout: The dropout rate on the vector of a pair.

        Raises:
            MentionaryError: If the encoder cannot be loaded, or a description is too long.
        """
        classifier, tokenizer = load_encoder(encoder_name, AutoModelForSequenceClassification)
        subwords = SubwordTokenizer(tokenizer.backend_tokenizer.to_str())
        descriptions = lexicon.type_descriptions
        predicates = {type: predicate(type, descriptions.get(type, "")) for type in lexicon.types}
        hypotheses = Hypotheses(subwords, predicates)
        if hypotheses.too_long:
            raise MentionaryError(
                f"The description of the type {hypotheses.too_long[0]!r} is too long for a "
                "hypothesis. Shorten it to about 25 words."
            )
        model = EntailmentModel(classifier, dropout=dropout)
        return cls(model, encoder_name, hypotheses, padding_id=tokenizer.pad_token_id or 0)

    def __repr__(self) -> str:
        return f"Entailer({self.encoder_name!r}, {self.hypotheses.predicates!r})"

    def heads(self, pairs: Sequence[Pair]) -> tuple[Tensor, Tensor]:
        """Run both heads on a batch.

        Args:
            pairs: Of any lengths.

        Returns:
            The log odds of entailment and the similarity, each (pairs,).
        """
        inputs = pair_inputs(pairs, self.padding_id)
        lengths = np.array([len(pair.tokens) for pair in pairs])
        is_token = np.arange(lengths.max()) < lengths[:, None]
        inputs["mask"] = is_token.astype(np.int64)
        vectors = self.model.represent(**as_tensors(inputs, self.model.device))
        not_entailed, entailed = self.model.two_way(vectors).unbind(dim=1)
        return entailed - not_entailed, self.model.similarity(vectors)[:, 0]

    def live(self, device: str) -> NliModel:
        """A copy of the model as it stands, which tags in torch on `device`."""
        return NliModel(LiveGraph(self.model, device), self.hypotheses)

    def exported(self, pairs: Sequence[Pair]) -> tuple[NliModel, str]:
        """Export the model to ONNX, in int8 if int8 and float32 find the same pairs entailed.

        Args:
            pairs: A sample to check the export on.

        Returns:
            The exported model, and its precision: "int8" or "float32".

        Raises:
            MentionaryError: If the graph's scores differ from torch's.
        """

        def entailed_pairs(graph: Graph) -> dict[Hashable, float]:
            """The index of each entailed pair, with its score minus the threshold."""
            margins: dict[Hashable, float] = {}
            for index, score in enumerate(NliModel(graph, self.hypotheses).entailment(pairs)):
                if score >= PAPER_THRESHOLD:
                    margins[index] = score - PAPER_THRESHOLD
            return margins

        # A batch of two is traced, and single pairs of other lengths check the trace.
        examples = [pair_inputs([pairs[0], pairs[0]])]
        examples += [pair_inputs([pair]) for pair in pairs[:4]]
        graph, precision = quantised_if_faithful(export(self.model, examples), entailed_pairs)
        return NliModel(graph, self.hypotheses), precision
