"""The AMORE-UPF linker (Aina et al. 2018): BiLSTMs over each word and its speakers."""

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
from mentionary.text.words import Words, split_words
from mentionary.utils.onnx import Graph, on_all_cores
from mentionary.utils.vectors import Floats, softmax


@dataclass(frozen=True)
class SceneChunk:
    """A stretch of one conversation, as ids. Id 0 stands for an unknown word, or for no speaker.

    Attributes:
        words: (steps,), the id of each word.
        speakers: (steps, most speakers of a turn), the ids of those who say each word.
        mentions: The indices of its mentions among the document's.
        positions: The step of each mention's last word.
    """

    words: NDArray[np.int64]
    speakers: NDArray[np.int64]
    mentions: list[int]
    positions: list[int]


class Vocabulary:
    """The words and speakers that have an embedding.

    Args:
        words: The words, without case.
        speakers: The speaker labels, without case.

    Attributes:
        words, speakers: The id of each, from 1.
        word_list, speaker_list: Each in the order of the ids.
    """

    def __init__(self, words: Sequence[str], speakers: Sequence[str]) -> None:
        self.word_list = words
        self.speaker_list = speakers
        self.words = {word: index for index, word in enumerate(words, 1)}
        self.speakers = {speaker: index for index, speaker in enumerate(speakers, 1)}

    def chunks(self, document: Document, size: int) -> list[SceneChunk]:
        """Cut a `document` into chunks of at most `size` words, and keep those with a mention."""
        words = split_words(document.text)
        if not len(words):
            return []
        word_ids = np.array([self.words.get(plain(form), 0) for form in words.forms], np.int64)
        speaker_ids = self._speaker_ids(document, words)
        chunks = []
        for start in range(0, len(words), size):
            steps = slice(start, start + size)
            chunks.append(
                SceneChunk(word_ids[steps], speaker_ids[steps], mentions=[], positions=[])
            )
        for index, mention in enumerate(document.mentions):
            last_word = max(bisect_left(words.starts, mention.end) - 1, 0)
            number, position = divmod(last_word, size)
            chunks[number].mentions.append(index)
            chunks[number].positions.append(position)
        return [chunk for chunk in chunks if chunk.mentions]

    def _speaker_ids(self, document: Document, words: Words) -> NDArray[np.int64]:
        """(words, most speakers of a turn): the ids of those who say each word, padded with 0."""
        most_speakers = max((len(turn.speakers) for turn in document.turns), default=0)
        speaker_ids = np.zeros((len(words), max(most_speakers, 1)), np.int64)
        for turn in document.turns:
            steps = slice(bisect_left(words.starts, turn.start), bisect_right(words.ends, turn.end))
            for column, speaker in enumerate(turn.speakers):
                speaker_ids[steps, column] = self.speakers.get(plain(speaker), 0)
        return speaker_ids


def batch_inputs(chunks: Sequence[SceneChunk]) -> dict[str, NDArray[np.int64]]:
    """The arrays that the network takes.

    Args:
        chunks: The batch. Each chunk becomes a column.

    Returns:
        `words` (steps, chunks) and `speakers` (steps, chunks, speakers of a turn), padded with 0;
        `lengths` (chunks,); and `steps` and `columns` (mentions,), where each mention ends.
    """
    lengths = np.array([len(chunk.words) for chunk in chunks])
    most_speakers = max(chunk.speakers.shape[1] for chunk in chunks)
    words = np.zeros((lengths.max(), len(chunks)), np.int64)
    speakers = np.zeros((lengths.max(), len(chunks), most_speakers), np.int64)
    for column, chunk in enumerate(chunks):
        steps, turn_speakers = chunk.speakers.shape
        words[:steps, column] = chunk.words
        speakers[:steps, column, :turn_speakers] = chunk.speakers
    mention_counts = [len(chunk.positions) for chunk in chunks]
    return {
        "words": words,
        "speakers": speakers,
        "lengths": lengths,
        "steps": np.concatenate([chunk.positions for chunk in chunks]),
        "columns": np.repeat(np.arange(len(chunks)), mention_counts),
    }


@dataclass(frozen=True, kw_only=True)
class AmoreLinker(Linker):
    """An ensemble that averages its members' distributions, and takes the top entity.

    A softmax over unscaled cosines is nearly flat, so the model has no threshold of its own.

    Attributes:
        graphs: The members' networks.
        libraries: An entity library for each member, or none for the variant without.
        ids: The entity of each column of a distribution.
        vocabulary: The words and speakers that the networks know.
        chunk_size: The most words that a network reads at once.
    """

    kind = "amore"
    needs_speakers = True

    graphs: Sequence[Graph]
    libraries: Sequence[EntityLibrary]
    ids: Sequence[str]
    vocabulary: Vocabulary
    chunk_size: int

    def link(self, document: Document, matcher: Matcher, options: LinkOptions) -> list[Mention]:
        entries = [matcher.lexicon.get(entity_id) for entity_id in self.ids]
        is_listed = np.array([entry is not None for entry in entries])
        runners_up = options.candidates or 0
        chunks = self.vocabulary.chunks(document, self.chunk_size)
        distributions = on_all_cores(self._distributions, chunks)
        linked = list(document.mentions)
        for chunk, rows in zip(chunks, distributions, strict=True):
            for index, scores in zip(chunk.mentions, rows * is_listed, strict=True):
                mention = linked[index]
                ranking = []
                for column in np.argsort(-scores, kind="stable")[: 1 + runners_up]:
                    entry = entries[column]
                    if entry:
                        ranking.append(as_entity(mention.text, entry, float(scores[column])))
                links = Links.choose([ranking], options.threshold or 0, runners_up)
                linked[index] = links.on(mention)
        return linked

    def _distributions(self, chunk: SceneChunk) -> Floats:
        """(mentions, entities): the members' mean of equation 3 of Aina et al. (2018).

        Without libraries, it is their equation 5.
        """
        inputs = batch_inputs([chunk])
        logits = [graph(inputs)[0] for graph in self.graphs]
        for member, library in enumerate(self.libraries):
            logits[member] = library.cosines(logits[member])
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
        files = {}
        for member, graph in enumerate(self.graphs):
            files[f"amore-{member}.onnx"] = graph.model
        for member, library in enumerate(self.libraries):
            files[f"library-{member}.safetensors"] = library.to_bytes()
        return files

    @classmethod
    def restore(cls, settings: Mapping[str, Any], files: Mapping[str, bytes]) -> Self:
        ids = settings["ids"]
        graphs = []
        libraries = []
        for name in sorted(files):
            if name.startswith("amore"):
                graphs.append(Graph(files[name]))
            elif name.startswith("library"):
                libraries.append(EntityLibrary.from_bytes(ids, files[name]))
        return cls(
            graphs=graphs,
            libraries=libraries,
            ids=ids,
            vocabulary=Vocabulary(settings["words"], settings["speakers"]),
            chunk_size=settings["chunk_size"],
        )
