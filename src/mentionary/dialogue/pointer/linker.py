"""The pointer: a score for each mention and each person near it, refined by the other mentions."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from mentionary.component import Linker, LinkOptions
from mentionary.dialogue.encoder import FrozenEncoder
from mentionary.dialogue.features import Block, BlockSizes, BlockView, block_ranges, traits
from mentionary.dialogue.pointer.alias_priors import AliasPriors
from mentionary.dialogue.pointer.embeddings import Embeddings
from mentionary.dialogue.pointer.rules import settle
from mentionary.dialogue.scene import Scene
from mentionary.dialogue.scores import ReferentScores, with_links
from mentionary.document import Document, Mention
from mentionary.lexicon import Lexicon
from mentionary.lexicon.matching import Matcher
from mentionary.link.entity_library import EntityLibrary
from mentionary.utils.onnx import Graph
from mentionary.utils.vectors import Floats, softmax

NIL = ""  # the library's id for a mention that means no entry
_RELEASED_BLOCKS = BlockSizes(owned=120, before=40, after=16)


@dataclass(frozen=True, kw_only=True)
class PointerConstants:
    """What decides links beside the weights. A folder of format 1 was made with these defaults.

    Attributes:
        blocks: How a conversation is cut up for the network.
        library_scale: The factor on cosines, which alone would make a softmax nearly flat.
        nil_weight: A person is chosen whose score reaches this share of NIL's. NIL is overrated,
            since SemEval leaves some real mentions unlabelled. Set on Emory's season 3.
        least_for_a_name: The least total score at which a name goes to one of those who have it.
            Set likewise.
    """

    blocks: BlockSizes = _RELEASED_BLOCKS
    library_scale: float = 10.0
    nil_weight: float = 0.25
    least_for_a_name: float = 0.05


@dataclass(frozen=True, kw_only=True)
class PointerLinker(Linker):
    """Points at a person who speaks or is named nearby, or else asks the library who is meant.

    With an empty library and no alias priors, it knows no particular cast.
    """

    kind = "pointer"
    needs_speakers = True

    graph: Graph
    encoder: FrozenEncoder
    library: EntityLibrary
    alias_priors: AliasPriors
    constants: PointerConstants = PointerConstants()

    def link(self, document: Document, matcher: Matcher, options: LinkOptions) -> list[Mention]:
        lexicon, constants = matcher.lexicon, self.constants
        scene = Scene(document, lexicon, self.alias_priors.speakers)
        linked = list(document.mentions)
        if not scene.references:
            return linked
        blocks = scene_blocks(scene, lexicon, self.encoder, self.alias_priors, constants.blocks)
        referents = [scores for block in blocks for scores in self._score(block, lexicon)]
        settled = settle(
            scene,
            referents,
            nil_weight=constants.nil_weight,
            least_for_a_name=constants.least_for_a_name,
        )
        for index, scores, meant in zip(scene.order, referents, settled, strict=True):
            linked[index] = with_links(
                linked[index], meant, scores, options, scene.cast.is_reported
            )
        return linked

    def _score(self, block: Block, lexicon: Lexicon) -> Iterator[ReferentScores]:
        ids = [person.id for person in block.people]
        vectors = np.pad(self.library.vectors(ids), [(0, 1), (0, 0)])
        near, queries = self.graph(block.inputs | {"vectors": vectors})
        beyond = self._beyond(queries, ids) * near[:, -1:]
        beyond_ids = self.library.ids or [NIL]
        for row in (index - block.references.start for index in block.owned):
            people = dict(zip(block.people, near[row, :-1].tolist(), strict=True))
            for column in np.flatnonzero(beyond[row] > 1e-3):
                if entry := lexicon.get(beyond_ids[column]):
                    people[entry] = float(beyond[row, column])
            nil = float(beyond[row, beyond_ids.index(NIL)])
            yield ReferentScores({p: score for p, score in people.items() if score > 1e-4}, nil)

    def _beyond(self, queries: Floats, near_ids: list[str]) -> Floats:
        """Who is meant if it is nobody near, (mentions, library ids). Without a library, NIL."""
        if not self.library.ids:
            return np.ones((len(queries), 1), np.float32)
        logits = self.constants.library_scale * self.library.cosines(queries)
        logits[:, np.isin(self.library.ids, near_ids)] = -np.inf
        return softmax(logits)

    def settings(self) -> dict[str, Any]:
        return self.encoder.settings() | {
            "ids": self.library.ids,
            "habits": vars(self.alias_priors),
            "constants": vars(self.constants),
        }

    def files(self) -> dict[str, bytes]:
        graphs = {"pointer.onnx": self.graph.model, "library.safetensors": self.library.to_bytes()}
        return self.encoder.files() | graphs

    @classmethod
    def restore(cls, settings: Mapping[str, Any], files: Mapping[str, bytes]) -> Self:
        constants = PointerConstants(**settings.get("constants", {}))
        return cls(
            constants=replace(constants, blocks=BlockSizes(*constants.blocks)),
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
    sizes: BlockSizes,
    *,
    training: bool = False,
) -> Iterator[Block]:
    """A scene as the network sees it, in training and in use alike.

    `PointerModel.forward` gives the shapes of a block's inputs. With `training`, the scene's labels
    are left out of the alias priors.
    """
    priors = alias_priors.shares(scene, lexicon, training=training)
    embeddings = Embeddings(scene, encoder, (person for people in priors for person in people))
    for read, owned in block_ranges(len(scene.references), sizes):
        view = BlockView(scene, read, embeddings, priors[read.start : read.stop])
        inputs = {
            "states": embeddings.states[read.start : read.stop],
            "traits": np.array([traits(scene, r) for r in view.references], np.float32),
            "genders": view.gender.astype(np.float32),
            "speakers": np.pad(view.speaks[view.turn], [(0, 0), (0, 1)]).astype(np.float32),
            "pairs": view.pairs(),
            "links": view.links(),
        }
        yield Block(read, owned, view.people, inputs)
