"""Reading a text with a frozen encoder, for a vector a word."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file
from transformers import AutoModel

from mentionary.text.passages import Indices, unpadded_batches
from mentionary.text.sentences import windows
from mentionary.text.subwords import SubwordTokenizer
from mentionary.training.core.checkpoint import fingerprint
from mentionary.training.core.encoder import load_encoder, mixed_precision
from mentionary.training.core.loop import Run
from mentionary.training.teachers.text import FlatText
from mentionary.utils.files import staged
from mentionary.utils.vectors import Floats, unit_rows

Vectors = NDArray[np.float16]  # (words, size); half the memory, and ample for a linear probe
Arrays = dict[str, NDArray[Any]]
_WINDOW_TOKENS = 256
_BATCH_TOKENS = 1024


class FrozenEncoder:
    """A pretrained encoder, or a token classifier on one, that is never trained.

    Args:
        name: A hub name or folder.
        run: For the device, the progress bar and the folder in which results are kept.
        thirds: Which layers make a word's vector, in thirds of the encoder's depth. The middle
            ones say most about what kind of thing a word is.
        loader: The `transformers` class to load it with.

    Raises:
        MentionaryError: If it cannot be loaded.
    """

    def __init__(
        self, name: str, run: Run, *, thirds: Sequence[int], loader: Any = AutoModel
    ) -> None:
        kept = max(thirds) if loader is AutoModel else 3  # a classifier's head reads the top
        model, tokenizer = load_encoder(name, loader, depth=kept / 3)
        self.config = model.config
        self._name, self._run, self._device = name, run, torch.device(run.device)
        self._model: torch.nn.Module = model.train(False)
        self._model.to(self._device, mixed_precision(self._device))
        self._subwords = SubwordTokenizer(tokenizer.backend_tokenizer.to_str())
        self._layers = [-(-self.config.num_hidden_layers * third // kept) for third in thirds]

    def vectors(self, text: FlatText, task: str) -> Vectors:
        """The "vectors" of `read`."""
        return self.read(text, task)["vectors"]

    def read(self, text: FlatText, task: str) -> Arrays:
        """Encode a text, or load the result that an interrupted run left in its checkpoints.

        Args:
            text: What to encode.
            task: The title of the progress bar.

        Returns:
            "vectors", (words, size): the mean state of each word's tokens, summed over the chosen
            layers. From a token classifier also "tags", (words,): that of the first token.
        """
        name = fingerprint(self._name, self._layers, text.forms, text.sentences)
        return _kept(name, self._run, lambda: self._encode(text, task))

    def _encode(self, text: FlatText, task: str) -> Arrays:
        vectors = np.zeros((len(text), self.config.hidden_size), np.float16)
        tags = np.zeros(len(text), np.int64)
        done = 0
        for words, edges, states, token_tags in self._passes(text):
            sums = np.add.reduceat(states[: edges[-1]], edges[:-1])
            vectors[words.start : words.stop] = sums / np.diff(edges)[:, None]
            tags[words.start : words.stop] = token_tags[edges[:-1]]
            done += len(words)
            self._run.progress.advance(task, done, len(text))
        return {"vectors": vectors, "tags": tags}

    def _passes(self, text: FlatText) -> Iterator[tuple[range, Indices, Floats, Indices]]:
        """For each window: its words, where their tokens begin, and each token's state and tag."""
        prefix, suffix = self._subwords.prefix, self._subwords.suffix
        ids = list(map(self._subwords.of, text.forms))
        sizes = list(map(len, ids))
        parts = [
            window.owned
            for sentence in text.sentences
            for window in windows(sentence, sizes, limit=_WINDOW_TOKENS, overlap=0)
        ]
        tokens = [list(chain(prefix, *ids[part.start : part.stop], suffix)) for part in parts]
        for batch in unpadded_batches(list(map(len, tokens)), _BATCH_TOKENS):
            with torch.inference_mode():
                inputs = torch.tensor([tokens[index] for index in batch], device=self._device)
                output = self._model(inputs, output_hidden_states=True)
            layers = [output.hidden_states[layer].float().cpu().numpy() for layer in self._layers]
            states = np.sum([unit_rows(layer) for layer in layers], axis=0)
            tags = output.logits.argmax(2) if "logits" in output else torch.zeros_like(inputs)
            for row, part in enumerate(parts[index] for index in batch):
                edges = np.cumsum([len(prefix), *sizes[part.start : part.stop]])
                yield part, edges, states[row], tags[row].cpu().numpy()


def _kept(name: str, run: Run, compute: Callable[[], Arrays]) -> Arrays:
    if run.checkpoints is None:
        return compute()
    path = run.checkpoints / f"{name}-frozen.safetensors"
    if not path.exists():
        with staged(path) as draft:
            save_file(compute(), draft)
    return load_file(path)
