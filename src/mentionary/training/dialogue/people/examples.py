"""From an annotated document to the examples of the resolvers' networks."""

import random
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from mentionary.dialogue import english
from mentionary.dialogue.english import Kind
from mentionary.dialogue.features import Block
from mentionary.dialogue.people.features import people_blocks
from mentionary.dialogue.people.resolver import PEOPLE_BLOCKS, THING_BLOCKS
from mentionary.dialogue.people.scene import PeopleScene
from mentionary.dialogue.people.tagger import Tagger, TaggerOutput
from mentionary.dialogue.people.things.features import thing_blocks
from mentionary.dialogue.people.things.scene import ThingScene
from mentionary.lexicon import Entry
from mentionary.training.dialogue.people.annotated import NOBODY, Annotated
from mentionary.training.dialogue.people.resolver import BlockExample
from mentionary.training.dialogue.people.scenes import labelled_scene, listed_things

_UNLISTED = "unlisted"  # the chain of a phrase of which we know only that it means no listed thing
_COMPETITOR_WEIGHT = 0.3  # of a phrase that is never reported


def people_examples(
    annotated: Annotated, reading: TaggerOutput, tagger: Tagger, weight: float
) -> Iterator[BlockExample]:
    """The blocks of a document's people.

    Args:
        annotated: The document.
        reading: What the tagger made of it.
        tagger: That tagger.
        weight: How much each of its mentions counts.
    """
    scene, chains, entries = labelled_scene(annotated, reading, tagger)
    chains = _with_addressees_of_we(scene, chains)
    weights = np.full(len(chains), float(weight))
    for index, reference in enumerate(scene.references):
        # A narrator's "I" and "you" have no speaker to go by, and would teach guessing.
        has_speaker = reference.is_quoted or scene.speakers[reference.turn]
        if reference.kind in (Kind.FIRST, Kind.SECOND) and not has_speaker:
            weights[index] = 0
    is_partial = not annotated.complete
    for block in people_blocks(scene, PEOPLE_BLOCKS):
        read = slice(block.references.start, block.references.stop)
        yield _example(block, chains[read], entries, weights[read], is_partial=is_partial)


def _with_addressees_of_we(scene: PeopleScene, chains: Sequence[str]) -> list[str]:
    """The chains, where each "we" has that of a "you" in its turn, to teach who is addressed."""
    addressed = {}
    for reference, chain in zip(scene.references, chains, strict=True):
        if reference.kind == Kind.SECOND and chain and not chain.startswith(NOBODY):
            addressed[reference.turn] = chain
    filled = list(chains)
    for index, reference in enumerate(scene.references):
        if reference.word in english.FIRST_PLURAL and scene.speakers[reference.turn]:
            filled[index] = addressed.get(reference.turn, "")
    return filled


def thing_examples(
    annotated: Annotated, reading: TaggerOutput, tagger: Tagger, rng: random.Random
) -> Iterator[BlockExample]:
    """The blocks of a document's things.

    Args:
        annotated: The document.
        reading: What the tagger made of it.
        tagger: That tagger.
        rng: Draws the list of things from the document's chains.
    """
    document, lexicon = listed_things(annotated, rng)
    scene = ThingScene(document, lexicon, reading)
    by_end = annotated.chains_by_end()
    chains = [by_end.get(reading.words.ends[p.stop - 1], _UNLISTED) for p in scene.phrases]
    entries = {entry.id: {entry} for entry in lexicon}
    weights = np.array([_COMPETITOR_WEIGHT if p.first is None else 1 for p in scene.phrases])
    for block in thing_blocks(scene, tagger.encoder, THING_BLOCKS):
        read = slice(block.references.start, block.references.stop)
        yield _example(block, chains[read], entries, weights[read], is_partial=False)


def _example(
    block: Block,
    chains: Sequence[str],
    entries: Mapping[str, set[Entry]],
    weights: NDArray[np.float64],
    *,
    is_partial: bool,
) -> BlockExample:
    """A block with its right answers.

    Args:
        block: The inputs.
        chains: The chain of each of its mentions, or "" where that is not known.
        entries: The known entities that each chain is.
        weights: (m,), how much each mention counts.
        is_partial: Whether a chain may have more mentions and names than are marked, as in GAP.
    """
    ids = np.array(chains, object)
    right_entities = np.zeros((len(chains), len(block.people)), bool)
    for row, chain in enumerate(chains):
        right_entities[row] = [entity in entries.get(chain, ()) for entity in block.people]
    is_known = right_entities.any(axis=1)

    right_antecedents = np.tril(ids[:, None] == ids, -1)
    allowed_antecedents = block.inputs["allowed"][:, 1 + len(block.people) :] > 0
    is_first = ~(right_antecedents & allowed_antecedents).any(axis=1)
    # A mention of nobody in particular may start an entity, or follow any other such mention.
    is_vague = np.array([chain == _UNLISTED or chain.startswith(NOBODY) for chain in chains])
    right_antecedents |= np.tril(np.outer(is_vague, is_vague), -1)
    if is_partial:  # whatever is unmarked may be right too
        right_antecedents |= np.tril(np.tile(ids == "", (len(ids), 1)), -1)
        right_entities[~is_known] = ~right_entities.any(axis=0)

    is_new = ~is_known & (is_first | is_vague)
    choices = np.column_stack([is_new, right_entities, right_antecedents])
    referents = np.column_stack([~is_known, right_entities])
    return BlockExample.of(block, choices, referents, (weights * (ids != "")).astype(np.float32))
