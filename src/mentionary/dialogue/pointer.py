"""The pointer: a score for each mention and each person near it, refined by the other mentions."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from mentionary.component import Linker, LinkOptions
from mentionary.dialogue.alias_priors import AliasPriors
from mentionary.dialogue.embeddings import Embeddings
from mentionary.dialogue.encoder import FrozenEncoder
from mentionary.dialogue.features import Block, build_blocks
from mentionary.dialogue.rules import settle
from mentionary.dialogue.scene import Scene
from mentionary.dialogue.scores import ReferentScores, as_entity
from mentionary.document import Document, Entity, Mention
from mentionary.lexicon import Entry, Lexicon
from mentionary.lexicon.matching import Matcher
from mentionary.link.entity_library import EntityLibrary
from mentionary.utils.onnx import Graph
from mentionary.utils.vectors import Floats, softmax

NOBODY = ""  # the library's id for a mention that means no entry
LIBRARY_SCALE = 10.0  # cosines alone would make a softmax nearly flat
_RUNNERS_UP, _LEAST_RUNNER_UP = 2, 0.05


@dataclass(frozen=True, kw_only=True)
class PointerLinker(Linker):
    """Points at a person who speaks or is named nearby, or else asks the library who is meant.

    With an empty library and no habits, it knows no particular cast.
    """

    kind = "pointer"
    needs_speakers = True

    graph: Graph
    encoder: FrozenEncoder
    library: EntityLibrary
    alias_priors: AliasPriors

    def link(self, document: Document, matcher: Matcher, options: LinkOptions) -> list[Mention]:
        lexicon = matcher.lexicon
        scene = Scene(document, lexicon, self.alias_priors.speakers)
        linked = list(document.mentions)
        if not scene.references:
            return linked
        blocks = scene_blocks(scene, lexicon, self.encoder, self.alias_priors)
        beliefs = [belief for block in blocks for belief in self._beliefs(block, lexicon)]

        listed = _RUNNERS_UP if options.candidates is None else options.candidates

        def entities(text: str, scores: Mapping[Entry, float], least: float) -> list[Entity]:
            return [
                as_entity(text, person, score)
                for person, score in scores.items()
                if score >= least and scene.cast.is_reported(person)
            ]

        for index, belief, meant in zip(scene.order, beliefs, settle(scene, beliefs), strict=True):
            text = linked[index].text
            chosen = entities(text, meant, options.threshold or 0)
            ranked = entities(text, belief.ranked(), _LEAST_RUNNER_UP)
            others = [other for other in ranked if all(other.id != own.id for own in chosen)]
            linked[index] = replace(linked[index], entities=chosen, candidates=others[:listed])
        return linked

    def _beliefs(self, block: Block, lexicon: Lexicon) -> Iterator[ReferentScores]:
        ids = [person.id for person in block.people]
        vectors = np.pad(self.library.vectors(ids), [(0, 1), (0, 0)])
        near, queries = self.graph(block.inputs | {"vectors": vectors})
        beyond = self._beyond(queries, ids) * near[:, -1:]
        beyond_ids = self.library.ids or [NOBODY]
        for row in (index - block.references.start for index in block.owned):
            people = dict(zip(block.people, near[row, :-1].tolist(), strict=True))
            for column in np.flatnonzero(beyond[row] > 1e-3):
                if entry := lexicon.get(beyond_ids[column]):
                    people[entry] = float(beyond[row, column])
            nobody = float(beyond[row, beyond_ids.index(NOBODY)])
            yield ReferentScores({p: score for p, score in people.items() if score > 1e-4}, nobody)

    def _beyond(self, queries: Floats, near_ids: list[str]) -> Floats:
        """Who is meant if it is nobody near: a distribution over the library, or only nobody."""
        if not self.library.ids:
            return np.ones((len(queries), 1), np.float32)
        logits = LIBRARY_SCALE * self.library.cosines(queries)
        logits[:, np.isin(self.library.ids, near_ids)] = -np.inf
        return softmax(logits)

    def settings(self) -> dict[str, Any]:
        alias_priors = vars(self.alias_priors)
        return self.encoder.settings() | {"ids": self.library.ids, "habits": alias_priors}

    def files(self) -> dict[str, bytes]:
        own = {"pointer.onnx": self.graph.model, "library.safetensors": self.library.to_bytes()}
        return self.encoder.files() | own

    @classmethod
    def restore(cls, settings: Mapping[str, Any], files: Mapping[str, bytes]) -> Self:
        return cls(
            graph=Graph(files["pointer.onnx"]),
            encoder=FrozenEncoder.restore(settings, files),
            library=EntityLibrary.from_bytes(settings["ids"], files["library.safetensors"]),
            alias_priors=AliasPriors(**settings["habits"]),
        )


def scene_blocks(
    scene: Scene,
    lexicon: Lexicon,
    encoder: FrozenEncoder,
    alias_priors: AliasPriors,
    *,
    training: bool = False,
) -> Iterator[Block]:
    """A scene as the network sees it, in training and in use alike."""
    hints = alias_priors.hints(scene, lexicon, training=training)
    embeddings = Embeddings(scene, encoder, (person for people in hints for person in people))
    return build_blocks(scene, embeddings, hints)
