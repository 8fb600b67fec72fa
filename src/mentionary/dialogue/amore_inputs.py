"""A conversation as AMORE-UPF reads it: a word and its speakers at each step."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mentionary.dialogue.english import plain
from mentionary.document import Document
from mentionary.text.words import split_words


@dataclass(frozen=True)
class Chunk:
    """A stretch of one conversation. Id 0 stands for an unknown word, or for no speaker."""

    words: NDArray[np.int64]  # (steps,)
    speakers: NDArray[np.int64]  # (steps, most speakers of a turn)
    mentions: list[int]  # indices into the document's mentions
    positions: list[int]  # the step of each mention's last word


class Vocabulary:
    """The words and speakers that have an embedding, both without case."""

    def __init__(self, words: Sequence[str], speakers: Sequence[str]) -> None:
        self.word_list, self.speaker_list = words, speakers
        self.words = {word: index for index, word in enumerate(words, 1)}
        self.speakers = {speaker: index for index, speaker in enumerate(speakers, 1)}

    def chunks(self, document: Document, size: int) -> list[Chunk]:
        """Cut a document into chunks of at most `size` words, and keep those with a mention."""
        words = split_words(document.text)
        word_ids = np.array([self.words.get(plain(form), 0) for form in words.forms], np.int64)
        most_speakers = max((len(turn.speakers) for turn in document.turns), default=0)
        speaker_ids = np.zeros((len(words), most_speakers or 1), np.int64)
        for turn in document.turns:
            steps = slice(bisect_left(words.starts, turn.start), bisect_right(words.ends, turn.end))
            for column, speaker in enumerate(turn.speakers):
                speaker_ids[steps, column] = self.speakers.get(plain(speaker), 0)

        chunks = [
            Chunk(word_ids[start : start + size], speaker_ids[start : start + size], [], [])
            for start in range(0, len(words), size)
        ]
        for index, mention in enumerate(document.mentions if chunks else []):
            number, position = divmod(max(bisect_left(words.starts, mention.end) - 1, 0), size)
            chunks[number].mentions.append(index)
            chunks[number].positions.append(position)
        return [chunk for chunk in chunks if chunk.mentions]


def batch_inputs(chunks: Sequence[Chunk]) -> dict[str, NDArray[np.int64]]:
    """The arrays that the network takes, with a column for each chunk."""
    lengths = np.array([len(chunk.words) for chunk in chunks])
    words = np.zeros((lengths.max(), len(chunks)), np.int64)
    speakers = np.zeros((*words.shape, max(chunk.speakers.shape[1] for chunk in chunks)), np.int64)
    for column, chunk in enumerate(chunks):
        words[: lengths[column], column] = chunk.words
        speakers[: lengths[column], column, : chunk.speakers.shape[1]] = chunk.speakers
    return {
        "words": words,
        "speakers": speakers,
        "lengths": lengths,
        "steps": np.concatenate([chunk.positions for chunk in chunks]),
        "columns": np.repeat(np.arange(len(chunks)), [len(chunk.positions) for chunk in chunks]),
    }
