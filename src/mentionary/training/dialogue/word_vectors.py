"""Starting vectors for the words of a vocabulary. Row 0, the unknown word, is zero."""

from collections.abc import Mapping
from pathlib import Path
from typing import BinaryIO

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from mentionary.dialogue.english import plain
from mentionary.errors import MentionaryError
from mentionary.training.core.encoder import load_encoder


def from_encoder(words: Mapping[str, int], name: str) -> Tensor:
    """Each word as the mean of its subwords' input embeddings, scaled to unit variance.

    Args:
        words: The row of each word, from 1.
        name: The encoder whose embeddings are used.
    """
    encoder, tokenizer = load_encoder(name)
    table = encoder.get_input_embeddings().get_parameter("weight").detach()
    table = (table - table.mean(0)) / table.std()
    vectors = torch.zeros(len(words) + 1, table.shape[1])
    for word, row in words.items():
        subwords = tokenizer.encode(word, add_special_tokens=False)
        if subwords:
            vectors[row] = table[subwords].mean(0)
    return vectors


def from_word2vec(words: Mapping[str, int], path: Path) -> Tensor:
    """Each word's vector from a word2vec file, or zeros if the file lacks it.

    Words match without case, and the first spelling in the file wins, being the most frequent.

    Args:
        words: The row of each word, from 1.
        path: The file. It is binary if it ends in .bin, and else text.

    Raises:
        MentionaryError: If the file is malformed, or has none of the words.
    """
    is_binary = path.suffix == ".bin"
    found: dict[int, NDArray[np.float32]] = {}
    with path.open("rb") as file:
        header = file.readline(100).split()
        if len(header) != 2 or not all(field.isdigit() for field in header):
            raise MentionaryError(f"{path}, line 1: expected word2vec's header, 'WORDS SIZE'.")
        count, size = map(int, header)
        for number in range(2, count + 2):
            row = words.get(plain(_read_word(file)))
            numbers = file.read(4 * size) if is_binary else file.readline()
            try:
                if not numbers:
                    raise ValueError("the file has ended")
                if row is not None and row not in found:
                    values = np.frombuffer(numbers, "<f4") if is_binary else numbers.split()
                    found[row] = np.array(values, np.float32).reshape(size)
            except ValueError as error:
                raise MentionaryError(
                    f"{path}, line {number}: expected a word and {size} numbers. "
                    "The file may be cut short, or binary without the extension .bin."
                ) from error
    if not found:
        raise MentionaryError(f"{path} has none of the conversations' words. Check its language.")
    vectors = torch.zeros(len(words) + 1, size)
    for row, vector in found.items():
        vectors[row] = torch.from_numpy(vector)
    return vectors


def _read_word(file: BinaryIO) -> str:
    """Read up to the next space, or to the end of the file."""
    word = bytearray()
    while (byte := file.read(1)) not in (b" ", b""):
        word += byte
    return word.decode(errors="replace").strip()
