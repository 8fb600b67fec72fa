"""The pointer: a score for each mention and each person near it, refined by the other mentions."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain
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
_BLOCKS = BlockSizes(owned=120, before=40, after=16)
_GRAPH = "pointer.onnx"
_LIBRARY = "library.safetensors"
# Lower scores are dropped, which bounds how many people a mention has.
_LEAST_SCORE = 1e-4
_LEAST_ABSENT_SCORE = 1e-3


@dataclass(frozen=True, kw_only=True)
class PointerConstants:
    """What decides links beside the weights. The last two were chosen on Emory's season 3.

    Attributes:
        blocks: How a conversation is cut up for the network.
        library_scale: The factor on cosines, which alone would make a softmax nearly flat.
        nil_weight: A person is chosen whose score reaches this share of NIL's. NIL is overrated,
            since SemEval leaves some real mentions unlabelled.
        least_for_a_name: The least total score at which a name goes to one of its bearers.
    """

    blocks: BlockSizes = _BLOCKS
    library_scale: float = 10.0
    nil_weight: float = 0.25
    least_for_a_name: float = 0.05


@dataclass(frozen=True, kw_only=True)
class PointerLinker(Linker):
    """Points at a person who speaks or is named nearby, or else asks the library who is meant.

    Attributes:
        graph: The ensemble of networks. `PointerModel.forward` describes its inputs.
        encoder: What gives the mentions' vectors.
        library: A vector for each entity of the training data. It is empty in a model that knows
            no particular cast.
        alias_priors: Whom each label, name and noun meant in the training data.
        constants: What else decides.
    """

    kind = "pointer"
    needs_speakers = True

    graph: Graph
    encoder: FrozenEncoder
    library: EntityLibrary
    alias_priors: AliasPriors
    constants: PointerConstants = PointerConstants()

    def link(self, document: Document, matcher: Matcher, options: LinkOptions) -> list[Mention]:
        lexicon = matcher.lexicon
        constants = self.constants
        scene = Scene(document, lexicon, self.alias_priors.speakers)
        linked = list(document.mentions)
        if not scene.references:
            return linked
        blocks = scene_blocks(scene, lexicon, self.encoder, self.alias_priors, constants.blocks)
        referents: list[ReferentScores] = []
        for block in blocks:
            referents += self._score(block, lexicon)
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
        """The scores of each reference that a block decides."""
        near_ids = [person.id for person in block.people]
        # The last column stands for anyone else, and has a vector of zeros.
        vectors = np.pad(self.library.vectors(near_ids), [(0, 1), (0, 0)])
        near_scores, queries = self.graph(block.inputs | {"vectors": vectors})
        absent_scores = self._absent(queries, near_ids) * near_scores[:, -1:]
        absent_ids = self.library.ids or [NIL]
        nil_column = absent_ids.index(NIL)
        for index in block.owned:
            row = index - block.references.start
            scores = dict(zip(block.people, near_scores[row, :-1].tolist(), strict=True))
            for column in np.flatnonzero(absent_scores[row] > _LEAST_ABSENT_SCORE):
                entry = lexicon.get(absent_ids[column])
                if entry:
                    scores[entry] = float(absent_scores[row, column])
            likely = {person: score for person, score in scores.items() if score > _LEAST_SCORE}
            yield ReferentScores(likely, nil=float(absent_scores[row, nil_column]))

    def _absent(self, queries: Floats, near_ids: list[str]) -> Floats:
        """(mentions, library ids): who is meant if it is nobody near. Without a library, NIL."""
        if not self.library.ids:
            return np.ones((len(queries), 1), np.float32)
        logits = self.constants.library_scale * self.library.cosines(queries)
        logits[:, np.isin(self.library.ids, near_ids)] = -np.inf
        return softmax(logits)

    def settings(self) -> dict[str, Any]:
        return {
            "ids": self.library.ids,
            "habits": vars(self.alias_priors),
            "constants": vars(self.constants),
        }

    def files(self) -> dict[str, bytes]:
        return self.encoder.files() | {_GRAPH: self.graph.model, _LIBRARY: self.library.to_bytes()}

    @classmethod
    def restore(cls, settings: Mapping[str, Any], files: Mapping[str, bytes]) -> Self:
        constants = PointerConstants(**settings["constants"])
        return cls(
            constants=replace(constants, blocks=BlockSizes(*constants.blocks)),
            graph=Graph(files[_GRAPH]),
            encoder=FrozenEncoder.restore(files),
            library=EntityLibrary.from_bytes(settings["ids"], files[_LIBRARY]),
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

    Args:
        scene: The conversation.
        lexicon: The cast.
        encoder: What gives the mentions' vectors.
        alias_priors: Whom each name and noun meant in the training data.
        sizes: The size of a block.
        training: Leave the scene's own labels out of the alias priors.

    Yields:
        The blocks, in order. `PointerModel.forward` gives the shapes of their inputs.
    """
    priors = alias_priors.shares(scene, lexicon, training=training)
    embeddings = Embeddings(scene, encoder, chain.from_iterable(priors))
    for read, owned in block_ranges(len(scene.references), sizes):
        view = BlockView(scene, read, embeddings, priors[read.start : read.stop])
        mention_traits = [traits(scene, reference) for reference in view.references]
        inputs = {
            "states": embeddings.states[read.start : read.stop],
            "traits": np.array(mention_traits, np.float32),
            "genders": view.gender.astype(np.float32),
            "speakers": np.pad(view.speaks[view.turn], [(0, 0), (0, 1)]).astype(np.float32),
            "pairs": view.pairs(),
            "links": view.links(),
        }
        yield Block(read, owned, view.people, inputs)
