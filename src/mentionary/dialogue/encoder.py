"""A pretrained encoder that is only read from, and never trained."""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, pairwise
from typing import TypeVar
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from mentionary.text.passages import cut_passages, unpadded_batches
from mentionary.text.subwords import SubwordTokenizer
from mentionary.text.words import Words, split_words
from mentionary.utils.onnx import Graph, on_all_cores
from mentionary.utils.vectors import Floats, unit_rows

Kept = TypeVar("Kept")
_GRAPH = "encoder.onnx"
_TOKENIZER = "tokenizer.json"
_loaded: "WeakValueDictionary[str, FrozenEncoder]" = WeakValueDictionary()  # by content hash


class FrozenEncoder:
    """Gives vectors for words in context, and for phrases.

    Args:
        graph: The encoder, which maps tokens to states.
        subwords: Its tokenizer.
    """

    def __init__(self, graph: Graph, subwords: SubwordTokenizer) -> None:
        self.graph = graph
        self.subwords = subwords

    def read(
        self, words: Words, runs: Sequence[range], keep: Callable[[NDArray[np.int64], Floats], Kept]
    ) -> Iterator[Kept]:
        """Encode a text passage by passage, so that its vectors are never all in memory.

        Args:
            words: The words of the text.
            runs: The stretches of words to encode, each without the others as context.
            keep: Takes what is needed from one passage. It gets the indices of its words, without
                inner punctuation, and their vectors (words, size).

        Returns:
            What `keep` gave for each passage, in no particular order.
        """
        passages = list(cut_passages(words, runs, self.subwords, max_width=1))

        def encode(batch: list[int]) -> list[Kept]:
            tokens = np.stack([passages[index].tokens for index in batch])
            batch_states = self.graph(encoder_inputs(tokens))[0]
            kept = []
            for index, states in zip(batch, batch_states, strict=True):
                passage = passages[index]
                # A word's vector is the mean of its first and its last token's.
                firsts, stops = passage.edges[passage.spans].T
                vectors = (states[firsts] + states[stops - 1]) / 2
                kept.append(keep(passage.first_word + passage.spans[:, 0], vectors))
            return kept

        lengths = [len(passage.tokens) for passage in passages]
        batches = unpadded_batches(lengths, self.graph.batch_tokens)
        return chain.from_iterable(on_all_cores(encode, batches))

    def embed(self, phrases: Sequence[str]) -> Floats:
        """(phrases, size): for each of some `phrases`, the mean of its words, as a unit vector."""
        words = split_words("\n".join(phrases))
        offsets = np.cumsum([0] + [len(phrase) + 1 for phrase in phrases])
        first_words = np.searchsorted(words.starts, offsets)
        runs = [range(start, stop) for start, stop in pairwise(first_words)]

        def total(indices: NDArray[np.int64], states: Floats) -> tuple[int, Floats]:
            return indices[0], states.sum(axis=0)

        vectors = np.zeros((len(phrases), self.size), np.float32)
        for first_word, passage_total in self.read(words, runs, total):
            phrase = np.searchsorted(first_words, first_word, side="right") - 1
            vectors[phrase] += passage_total
        return unit_rows(vectors)

    @cached_property
    def size(self) -> int:
        """The embedding dimension."""
        tokens = np.array([self.subwords.prefix + self.subwords.of("a") + self.subwords.suffix])
        return int(self.graph(encoder_inputs(tokens))[0].shape[-1])

    def files(self) -> dict[str, bytes]:
        """What a component that has this encoder stores of it, by file name."""
        return {_GRAPH: self.graph.model, _TOKENIZER: self.subwords.definition.encode()}

    @classmethod
    def restore(cls, files: Mapping[str, bytes]) -> "FrozenEncoder":
        """The encoder in stored `files`. A finder and a linker that share it get one object."""
        key = hashlib.sha256(files[_GRAPH] + files[_TOKENIZER]).hexdigest()
        encoder = _loaded.get(key)
        if encoder is None:
            encoder = cls(Graph(files[_GRAPH]), SubwordTokenizer(files[_TOKENIZER].decode()))
            _loaded[key] = encoder
        return encoder


def encoder_inputs(tokens: NDArray[np.int64]) -> dict[str, NDArray[np.int64]]:
    """The inputs of an encoder's graph, for unpadded `tokens` of shape (sequences, length)."""
    return {
        "input_ids": tokens,
        "attention_mask": np.ones_like(tokens),
        "token_type_ids": np.zeros_like(tokens),
    }
