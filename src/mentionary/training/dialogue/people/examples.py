"""From an annotated document to the resolvers' examples, through the code that tagging runs."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from mentionary.dialogue import english
from mentionary.dialogue.cast import Cast
from mentionary.dialogue.english import Kind, kind_of, plain
from mentionary.dialogue.features import Block
from mentionary.dialogue.names import Fit
from mentionary.dialogue.people.features import people_blocks
from mentionary.dialogue.people.finder import MentionFinder
from mentionary.dialogue.people.resolver import PEOPLE_BLOCKS, THING_BLOCKS
from mentionary.dialogue.people.scene import PeopleScene
from mentionary.dialogue.people.tagger import Category, Reading, Tag, Tagger
from mentionary.dialogue.people.things import ThingScene
from mentionary.dialogue.plurals import is_plural
from mentionary.document import Document
from mentionary.lexicon import Entry, Lexicon
from mentionary.text.overlaps import keep_longest
from mentionary.training.dialogue.people.annotated import PRONOUN, Annotated
from mentionary.training.dialogue.people.resolver import Example

_UNLISTED = "unlisted"  # the chain of a phrase of which we know only that it means no listed thing
_COMPETITOR_WEIGHT = 0.3  # of a phrase that is never reported


def people_examples(
    annotated: Annotated, reading: Reading, tagger: Tagger, weight: float
) -> Iterator[Example]:
    """The blocks of a document's people. Mentions that only the finder has are there as context."""
    document = annotated.document
    marked = [m for m in document.mentions if m.type in (str(Tag.NAME), str(Tag.PERSON))]
    marked += [m for m in document.mentions if m.type == PRONOUN and kind_of(m.text).is_pronoun]
    labels = chain.from_iterable(turn.speakers for turn in document.turns)
    found = MentionFinder(tagger=tagger).mentions(reading, Cast(annotated.cast, labels, {}), None)
    taken = {offset for mention in marked for offset in range(mention.start, mention.end)}
    others = [m for m in found if taken.isdisjoint(range(m.start, m.end))]
    mentions = keep_longest([*marked, *others])
    scene = PeopleScene(
        replace(document, mentions=mentions), annotated.cast, reading, tagger.gazetteer
    )
    chains = _people_chains(scene)
    entries = _entries_of_chains(annotated, scene, chains)
    # A narrator's "I" and "you" have no speaker to go by, and would teach guessing.
    is_narrator = [
        r.kind in (Kind.FIRST, Kind.SECOND) and not (r.is_quoted or scene.speakers[r.turn])
        for r in scene.references
    ]
    weights = weight * np.logical_not(is_narrator)
    for block in people_blocks(scene, PEOPLE_BLOCKS):
        read = slice(block.references.start, block.references.stop)
        yield _example(
            block, chains[read], entries, weights[read], is_partial=not annotated.complete
        )


def _people_chains(scene: PeopleScene) -> list[str]:
    """Each reference's chain, or "". A "we" is asked who is addressed, and so takes a "you"'s."""
    chains = [
        r.mention.entities[0].id if r.mention.entities and not is_plural(scene, r) else ""
        for r in scene.references
    ]
    addressed = {
        r.turn: found
        for r, found in zip(scene.references, chains, strict=True)
        if r.kind == Kind.SECOND and found and not found.startswith("nobody")
    }
    return [
        addressed.get(r.turn, "")
        if r.word in english.FIRST_PLURAL and scene.speakers[r.turn]
        else found
        for r, found in zip(scene.references, chains, strict=True)
    ]


def _entries_of_chains(
    annotated: Annotated, scene: PeopleScene, chains: Sequence[str]
) -> dict[str, set[Entry]]:
    """The known people that each chain is: its entry, or its speakers, or else those it names."""
    entries = defaultdict(set, {entry.id: {entry} for entry in annotated.cast})
    for turn, found in zip(annotated.document.turns, annotated.speakers, strict=False):
        if found:
            entries[found].add(scene.cast.speakers[turn.speakers[0]])
    taken, settled = set().union(*entries.values()), set(entries)
    votes: defaultdict[Entry, Counter[str]] = defaultdict(Counter)
    for reference, found in zip(scene.references, chains, strict=True):
        for person, fit in reference.fits.items():
            if found and reference.kind == Kind.NAME and person not in taken:
                votes[person][found] += 10 if fit == Fit.WHOLE else 1
    for person, counts in votes.items():
        if (found := counts.most_common(1)[0][0]) not in settled:
            entries[found].add(person)
    return dict(entries)


def listed_things(
    annotated: Annotated, also_nouns: random.Random | None = None
) -> tuple[Document, Lexicon]:
    """A document with its named things linked, as lookup would give it, and the list of them.

    Args:
        annotated: A document with chains of things.
        also_nouns: Users list common nouns too. With this, it draws which named things to list,
            and which of those that only have a noun to list under it.
    """
    marks = annotated.document.mentions
    categories = {
        m.end: m.type.partition(".")[2].title() for m in marks if m.type.startswith("Category")
    }
    said = defaultdict(list)
    for mention in marks:
        if mention.entities and mention.type in (str(Tag.THING_NAME), str(Tag.THING), PRONOUN):
            said[mention.entities[0].id].append(mention)
    entries, mentions = [], []
    for found, all_said in said.items():
        names = [m for m in all_said if m.type == str(Tag.THING_NAME)]
        nouns = [m for m in all_said if m.type == str(Tag.THING)]
        if also_nouns and not names and nouns and len(all_said) > 1 and also_nouns.random() < 0.4:
            names = [m for m in nouns if plain(m.text) == plain(nouns[0].text)]
        elif also_nouns and also_nouns.random() < 0.2:
            continue
        type = categories.get(names[0].end, "Thing") if names else Category.TIME.name.title()
        if type not in ("Time", "Person"):
            type = found[:-1] if found[0].isupper() else type  # a slot, such as "Product1"
            entries.append(Entry(names[0].text, type, found, tuple({m.text: 0 for m in names[1:]})))
            mentions += [replace(m, type=type) for m in names]
    return replace(annotated.document, mentions=keep_longest(mentions)), Lexicon(entries)


def thing_examples(
    annotated: Annotated, reading: Reading, tagger: Tagger, rng: random.Random
) -> Iterator[Example]:
    """The blocks of a document's things, with a list that `rng` draws from its chains."""
    document, lexicon = listed_things(annotated, rng)
    scene = ThingScene(document, lexicon, reading, tagger.encoder)
    by_end = {m.end: m.entities[0].id for m in annotated.document.mentions if m.entities}
    chains = [by_end.get(reading.words.ends[p.stop - 1], _UNLISTED) for p in scene.phrases]
    entries = {entry.id: {entry} for entry in lexicon}
    weights = np.array([_COMPETITOR_WEIGHT if p.first is None else 1 for p in scene.phrases])
    for block in scene.blocks(THING_BLOCKS):
        read = slice(block.references.start, block.references.stop)
        yield _example(block, chains[read], entries, weights[read], is_partial=False)


def _example(
    block: Block,
    chains: Sequence[str],
    entries: Mapping[str, set[Entry]],
    weights: NDArray[np.float64],
    *,
    is_partial: bool,
) -> Example:
    """The answers for a block.

    Args:
        block: The inputs.
        chains: The chain of each of its mentions, or "" where that is not known.
        entries: The known entities that each chain is.
        weights: (m,), how much each mention counts.
        is_partial: Whether a chain may have more mentions and names than are marked, as in GAP.
    """
    ids = np.array(chains, object)
    known = np.array([[p in entries.get(c, ()) for p in block.people] for c in chains], bool)
    known = known.reshape(len(chains), len(block.people))
    is_known = known.any(axis=1)
    same = np.tril(ids[:, None] == ids, -1)
    is_first = ~(same & (block.inputs["allowed"][:, 1 + len(block.people) :] > 0)).any(axis=1)
    is_vague = np.array([c == _UNLISTED or c.startswith("nobody") for c in chains])
    same |= np.tril(np.outer(is_vague, is_vague), -1)
    if is_partial:
        same |= np.tril(np.tile(ids == "", (len(ids), 1)), -1)
        known[~is_known] = ~known.any(axis=0)
    new = ~is_known & (is_first | is_vague)
    choices = np.column_stack([new, known, same])
    referents = np.column_stack([~is_known, known])
    return Example.of(block, choices, referents, (weights * (ids != "")).astype(np.float32))
