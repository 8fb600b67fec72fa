"""The AMORE-UPF linker: an ensemble of BiLSTMs, with or without entity libraries."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from mentionary.component import Linker, LinkOptions
from mentionary.dialogue.amore_inputs import Chunk, Vocabulary, batch_inputs
from mentionary.dialogue.scores import as_entity
from mentionary.document import Document, Mention
from mentionary.lexicon.matching import Matcher
from mentionary.link.entity_library import EntityLibrary
from mentionary.link.exact import Links
from mentionary.utils.onnx import Graph, on_all_cores
from mentionary.utils.vectors import Floats, softmax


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
        """Equation 3, or without a library equation 5, averaged: (mentions, entities)."""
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
