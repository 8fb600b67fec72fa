"""The frozen encoder that ships with `people`: the lower layers of a small one, in int8."""

import numpy as np
import torch
from torch import Tensor, nn

from mentionary.dialogue.encoder import FrozenEncoder
from mentionary.text.subwords import SubwordTokenizer
from mentionary.training.core.encoder import load_encoder
from mentionary.training.core.export import export
from mentionary.training.core.quantise import quantise
from mentionary.utils.onnx import Graph

# A sentence encoder's last layers hold a sentence's topic and little syntax. A linear probe for
# grammatical role on GUM's training documents chose this encoder and these of its layers.
ENCODER = "intfloat/e5-small-v2"
_LAYERS = (2, 4, 6)


class _LowerLayers(nn.Module):
    def __init__(self, encoder: nn.Module) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, input_ids: Tensor) -> Tensor:
        """From (sequences, tokens) to (sequences, tokens, layers * size)."""
        states = self.encoder(input_ids=input_ids, output_hidden_states=True).hidden_states
        return torch.cat([states[layer] for layer in _LAYERS], dim=-1)


def freeze_lower_layers(name: str = ENCODER) -> FrozenEncoder:
    """Export an encoder's lower layers, with their outputs side by side, and quantise them."""
    model, tokenizer = load_encoder(name)
    rng = np.random.default_rng(0)
    checks = [
        {"input_ids": rng.integers(5, tokenizer.vocab_size, shape)} for shape in ((2, 9), (1, 30))
    ]
    graph = export(_LowerLayers(model), checks)  # the tracer leaves out the unused upper layers
    subwords = SubwordTokenizer(tokenizer.backend_tokenizer.to_str())
    return FrozenEncoder(Graph(quantise(graph.model)), subwords)
