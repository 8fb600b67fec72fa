"""Starting vectors for the words of a vocabulary. Row 0, the unknown word, is zero."""

from collections.abc import Mapping
from functools import partial
from itertools import takewhile
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from mentionary.dialogue.english import plain
from mentionary.errors import MentionaryError
from mentionary.training.core.encoder import load_encoder


def from_encoder(words: Mapping[str, int], name: str) -> Tensor:
    """Each word as the mean of its pieces' input embeddings, scaled to unit variance."""
    encoder, tokenizer = load_encoder(name)
    table = encoder.get_input_embeddings().get_parameter("weight").detach()
    table = (table - table.mean(0)) / table.std()
    vectors = torch.zeros(len(words) + 1, table.shape[1])
    for word, row in words.items():
        if subwords := tokenizer.encode(word, add_special_tokens=False):
            vectors[row] = table[subwords].mean(0)
    return vectors


def from_word2vec(words: Mapping[str, int], path: Path) -> Tensor:
    """Each word's vector from a word2vec file: binary if it ends in .bin, and else text.

    Words match without case, and the first spelling in the file wins, being the most frequent.
    """
    with path.open("rb") as file:
        header = file.readline(100).split()
        if len(header) != 2 or not all(map(bytes.isdigit, header)):
            raise MentionaryError(f"{path}, line 1: expected word2vec's header, 'WORDS SIZE'.")
        count, size = map(int, header)
        found: dict[int, NDArray[np.float32]] = {}
        for number in range(2, count + 2):
            word = b"".join(takewhile(b" ".__ne__, iter(partial(file.read, 1), b"")))
            raw = file.read(4 * size) if path.suffix == ".bin" else file.readline()
            row = words.get(plain(word.decode(errors="replace").strip()))
            try:
                if not raw or (row is not None and row not in found):
                    values = np.frombuffer(raw, "<f4") if path.suffix == ".bin" else raw.split()
                    found[row or 0] = np.array(values, np.float32).reshape(size)
            except ValueError as error:
                raise MentionaryError(
                    f"{path}, line {number}: expected a word and {size} numbers. "
                    "The file may be cut short, or binary without the extension .bin."
                ) from error
    if not found:
        raise MentionaryError(f"{path} has none of the conversations' words. Check its language.")
    vectors = torch.zeros(len(words) + 1, size)
    vectors[list(found)] = torch.from_numpy(np.stack(list(found.values())))
    return vectors
