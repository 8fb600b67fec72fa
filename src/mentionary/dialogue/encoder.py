"""A pretrained encoder that is only read from, and never trained."""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from mentionary.errors import MentionaryError
from mentionary.text.passages import cut_passages, unpadded_batches
from mentionary.text.subwords import SubwordTokenizer
from mentionary.text.words import Words, split_words
from mentionary.utils.onnx import Graph, on_all_cores
from mentionary.utils.vectors import Floats, unit_rows

Kept = TypeVar("Kept")
_GRAPH, _TOKENIZER = "encoder.onnx", "tokenizer.json"
_loaded: "WeakValueDictionary[str, FrozenEncoder]" = WeakValueDictionary()


class FrozenEncoder:
    """Word and phrase vectors. It is stored with the model, or fetched from the `hub`."""

    def __init__(
        self, graph: Graph, subwords: SubwordTokenizer, hub: Mapping[str, str] | None = None
    ) -> None:
        self.graph = graph
        self.subwords = subwords
        self._hub = hub

    def read(
        self, words: Words, runs: Sequence[range], keep: Callable[[NDArray[np.int64], Floats], Kept]
    ) -> Iterator[Kept]:
        """Encode each run of words, and yield what `keep` makes of each passage.

        `keep` gets the indices of words and their vectors (words, size), for all but inner
        punctuation. So a long text never has all its vectors in memory.
        """
        passages = list(cut_passages(words, runs, self.subwords, max_width=1))

        def run(batch: list[int]) -> list[Kept]:
            tokens = np.stack([passages[index].tokens for index in batch])
            states = self.graph(encoder_inputs(tokens))[0]
            kept = []
            for index, sequence in zip(batch, states, strict=True):
                passage = passages[index]
                firsts, stops = passage.edges[passage.spans].T
                vectors = (sequence[firsts] + sequence[stops - 1]) / 2
                kept.append(keep(passage.first_word + passage.spans[:, 0], vectors))
            return kept

        batches = unpadded_batches([len(p.tokens) for p in passages], self.graph.batch_tokens)
        return (kept for batch in on_all_cores(run, batches) for kept in batch)

    def embed(self, phrases: Sequence[str]) -> Floats:
        """A unit vector for each phrase, (phrases, size): the mean over its words."""
        words = split_words("\n".join(phrases))
        offsets = np.cumsum([0, *(len(phrase) + 1 for phrase in phrases)])
        edges = np.searchsorted(words.starts, offsets)
        vectors = np.zeros((len(phrases), self.size), np.float32)
        runs = list(map(range, edges[:-1], edges[1:]))
        for first, total in self.read(words, runs, lambda at, states: (at[0], states.sum(0))):
            vectors[np.searchsorted(edges, first, side="right") - 1] += total
        return unit_rows(vectors)

    @cached_property
    def size(self) -> int:
        """The length of a word's vector."""
        tokens = np.array([self.subwords.prefix + self.subwords.of("a") + self.subwords.suffix])
        return int(self.graph(encoder_inputs(tokens))[0].shape[-1])

    def settings(self) -> dict[str, Any]:
        return {"hub_encoder": self._hub}

    def files(self) -> dict[str, bytes]:
        if self._hub:
            return {}
        return {_GRAPH: self.graph.model, _TOKENIZER: self.subwords.definition.encode()}

    @classmethod
    def restore(cls, settings: Mapping[str, Any], files: Mapping[str, bytes]) -> "FrozenEncoder":
        """A finder and a linker with the same encoder get the same object."""
        hub = settings["hub_encoder"]
        key = repr(hub) if hub else hashlib.sha256(files[_GRAPH] + files[_TOKENIZER]).hexdigest()
        if (encoder := _loaded.get(key)) is None:
            stored = _fetch(hub) if hub else files
            encoder = _loaded[key] = cls(
                Graph(stored[_GRAPH]), SubwordTokenizer(stored[_TOKENIZER].decode()), hub
            )
        return encoder


def encoder_inputs(tokens: NDArray[np.int64]) -> dict[str, NDArray[np.int64]]:
    """What ONNX encoders on the hub take, for unpadded (sequences, length) tokens."""
    return {
        "input_ids": tokens,
        "attention_mask": np.ones_like(tokens),
        "token_type_ids": np.zeros_like(tokens),
    }


def _fetch(hub: Mapping[str, str]) -> dict[str, bytes]:
    """The hub's files, from its cache if they are there, so that only the first use is online."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    repository, revision = hub["repository"], hub["revision"]
    files = {}
    for name, remote in {_GRAPH: "onnx/model.onnx", _TOKENIZER: _TOKENIZER}.items():
        path = try_to_load_from_cache(repository, remote, revision=revision)
        try:
            if not isinstance(path, str):
                path = hf_hub_download(repository, remote, revision=revision)
        except Exception as error:  # the hub's client raises whatever its HTTP library does
            raise MentionaryError(
                f"Cannot fetch the encoder {repository} from huggingface.co ({type(error).__name__}"
                "). This model needs the network on its first use. Connect, and try again."
            ) from error
        files[name] = Path(path).read_bytes()
    return files
