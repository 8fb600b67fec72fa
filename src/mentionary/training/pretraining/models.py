"""The three pre-trained recognisers: how each is made, and how its shipped weights are read."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from transformers import BertConfig, BertModel

from mentionary.find.span_encoder import GRAPH_FILE, shipped_encoder
from mentionary.find.token_table import PRETRAINED
from mentionary.text.subwords import SubwordTokenizer
from mentionary.training.core import encoder as encoders
from mentionary.training.core.adapters import add_adapters
from mentionary.training.core.quantise import quantise, stored_weights
from mentionary.training.pretraining.exporting import exported_encoder
from mentionary.training.pretraining.network import Recogniser
from mentionary.training.pretraining.objective import Schedule

_ADAPTER_RANK = 16
_ADAPTED_LAYERS = 6  # the top ones. Leaving the lower ones alone halves the time of a step
# The sizes of all-MiniLM-L6-v2, so that the small model is rebuilt with no download.
_SMALL_SIZES = {"hidden_size": 384, "num_hidden_layers": 6, "intermediate_size": 1536}


@dataclass(frozen=True, kw_only=True)
class Pretrained:
    """One of the shipped recognisers.

    Attributes:
        name: Names it in the command that pre-trains it, and an adapter's file in the package.
        encoder: The hub name of the transformer that it starts from.
        layers: How many of the transformer's layers it keeps, from the bottom.
        is_adapter: Whether it learns only low-rank adapters, and not the transformer's weights.
        schedule: Its pre-training.
    """

    name: str
    encoder: str
    layers: int
    is_adapter: bool
    schedule: Schedule

    def untrained(self) -> Recogniser:
        """The hub's encoder under new heads, with only the weights to be learned unfrozen."""
        model = new_recogniser(self.encoder)
        model.keep_layers(self.layers)
        if self.is_adapter:
            model.encoder.requires_grad_(False)
            model.shape.requires_grad_(False)
            add_adapters(model.encoder.encoder.layer[-_ADAPTED_LAYERS:], _ADAPTER_RANK)
        return model

    def load(self) -> Recogniser:
        """The model with its shipped weights. An adapter's encoder is downloaded once.

        Raises:
            MentionaryError: If that download fails.
        """
        if not self.is_adapter:
            return _small_from_int8()
        model = self.untrained()
        model.load_state_dict(load_file(PRETRAINED / f"{self.name}.safetensors"), strict=False)
        return model

    def ship(self, model: Recogniser, folder: Path) -> None:
        """Write a trained model's files for the package: an adapter in float16, or else int8."""
        if self.is_adapter:
            learned = {name: w.half() for name, w in model.named_parameters() if w.requires_grad}
            save_file(learned, folder / f"{self.name}.safetensors")
            return
        files = exported_encoder(model).files()
        files[GRAPH_FILE] = quantise(files[GRAPH_FILE])
        for name, content in files.items():
            (folder / name).write_bytes(content)


SMALL = Pretrained(
    name="small",
    encoder=encoders.ENGLISH_ENCODER,
    layers=6,
    is_adapter=False,
    schedule=Schedule(steps=3000, encoder_rate=1e-4),
)
LARGE = Pretrained(
    name="large",
    encoder=encoders.LARGE_ENCODER,
    layers=12,
    is_adapter=True,
    schedule=Schedule(steps=1400, encoder_rate=7e-4),
)
MULTILINGUAL = Pretrained(
    name="multilingual",
    encoder=encoders.MULTILINGUAL_ENCODER,
    layers=6,  # of 12. The upper ones blur each word into the meaning of its sentence
    is_adapter=True,
    schedule=Schedule(steps=1000, encoder_rate=1e-3),
)


def new_recogniser(encoder: str) -> Recogniser:
    """Put new heads on a transformer, given by its hub name or its folder.

    Raises:
        MentionaryError: If the encoder cannot be loaded.
    """
    transformer, tokenizer = encoders.load_encoder(encoder)
    return Recogniser(transformer, SubwordTokenizer(tokenizer.backend_tokenizer.to_str()))


def _small_from_int8() -> Recogniser:
    """The small model ships once, as the graph that tags, and training reads it back from there."""
    shipped = shipped_encoder()
    weights = stored_weights(shipped.graph.model)
    token_vectors = shipped.table[np.arange(len(shipped.table))]
    weights["encoder.embeddings.word_embeddings.weight"] = token_vectors
    weights |= {f"head.{name}": weight for name, weight in shipped.head.items()}

    config = BertConfig.from_dict(_SMALL_SIZES | {"attn_implementation": "eager"})
    model = Recogniser(BertModel(config), shipped.subwords)
    model.load_state_dict({name: torch.tensor(weights[name]) for name in model.state_dict()})
    return model
