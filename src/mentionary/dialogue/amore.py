"""The AMORE-UPF linker (Aina et al. 2018): BiLSTMs that read a word and its speakers a step."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mentionary.component import Linker, LinkOptions
from mentionary.dialogue.english import plain
from mentionary.dialogue.scores import as_entity
from mentionary.document import Document, Mention
from mentionary.lexicon.matching import Matcher
from mentionary.link.entity_library import EntityLibrary
from mentionary.link.exact import Links
from mentionary.text.words import split_words
from mentionary.utils.onnx import Graph, on_all_cores
from mentionary.utils.vectors import Floats, softmax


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
    """The arrays that the network takes, with a column for each chunk.

    Returns:
        `words` (steps, chunks) and `speakers` (steps, chunks, speakers of a turn), padded with 0;
        `lengths` (chunks,); and `steps` and `columns` (mentions,), where each mention ends.
    """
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


@dataclass(frozen=True, kw_only=True)
class AmoreLinker(Linker):
    """Averages its members' distributions, and takes the top entity.

    A softmax over unscaled cosines is nearly flat, so no threshold is ever applied.
    """

    kind = "amore"
    needs_speakers = True

    graphs: Sequence[Graph]
    libraries: Sequence[EntityLibrary]  # one for each graph, or none
    ids: Sequence[str]
    vocabulary: Vocabulary
    chunk_size: int

    def link(self, document: Document, matcher: Matcher, options: LinkOptions) -> list[Mention]:
        entries = [matcher.lexicon.get(entity) for entity in self.ids]
        is_listed = np.array([entry is not None for entry in entries])
        chunks = self.vocabulary.chunks(document, self.chunk_size)
        linked, listed = list(document.mentions), options.candidates or 0
        for chunk, rows in zip(chunks, on_all_cores(self._distributions, chunks), strict=True):
            for index, row in zip(chunk.mentions, rows * is_listed, strict=True):
                ranking = [
                    as_entity(linked[index].text, entry, float(row[column]))
                    for column in np.argsort(-row, kind="stable")[: 1 + listed]
                    if (entry := entries[column])
                ]
                linked[index] = Links.choose([ranking], options.threshold or 0, listed).on(
                    linked[index]
                )
        return linked

    def _distributions(self, chunk: Chunk) -> Floats:
        """The members' mean of equation 3 of the paper, or of 5 if they have no library.

        Its shape is (mentions, entities).
        """
        logits = [graph(batch_inputs([chunk]))[0] for graph in self.graphs]
        if self.libraries:
            logits = list(map(EntityLibrary.cosines, self.libraries, logits))
        mean: Floats = softmax(np.stack(logits)).mean(axis=0)
        return mean

    def settings(self) -> dict[str, Any]:
        return {
            "chunk_size": self.chunk_size,
            "ids": self.ids,
            "words": self.vocabulary.word_list,
            "speakers": self.vocabulary.speaker_list,
        }

    def files(self) -> dict[str, bytes]:
        graphs = {f"amore-{n}.onnx": graph.model for n, graph in enumerate(self.graphs)}
        return graphs | {
            f"library-{n}.safetensors": library.to_bytes()
            for n, library in enumerate(self.libraries)
        }

    @classmethod
    def restore(cls, settings: Mapping[str, Any], files: Mapping[str, bytes]) -> Self:
        ids, names = settings["ids"], sorted(files)
        return cls(
            graphs=[Graph(files[name]) for name in names if name.startswith("amore")],
            libraries=[
                EntityLibrary.from_bytes(ids, files[n]) for n in names if n.startswith("library")
            ],
            ids=ids,
            vocabulary=Vocabulary(settings["words"], settings["speakers"]),
            chunk_size=settings["chunk_size"],
        )
