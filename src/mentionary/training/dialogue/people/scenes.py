"""An annotated document as the scenes that tagging would make of it, with their right answers."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from mentionary.dialogue.cast import Cast
from mentionary.dialogue.english import Kind, kind_of, plain
from mentionary.dialogue.names import Fit
from mentionary.dialogue.people.finder import MentionFinder
from mentionary.dialogue.people.scene import PeopleScene
from mentionary.dialogue.people.tagger import Tag, Tagger, TaggerOutput
from mentionary.dialogue.plurals import is_plural
from mentionary.document import Document, Mention
from mentionary.lexicon import Entry, Lexicon
from mentionary.text.overlaps import keep_longest
from mentionary.training.dialogue.people.annotated import PRONOUN, Annotated

# With a drawn list: the share of things with only a noun that are listed, and of others left out.
_NOUNS_LISTED = 0.4
_NAMES_UNLISTED = 0.2
_WHOLE_NAME_VOTES = 10  # for the chain that a known person is, where a part of a name has 1


class LabelledScene(NamedTuple):
    """A scene of people with its answers.

    Attributes:
        scene: The marked mentions, and as context those that only the finder has.
        chains: The chain of each reference, or "" for a plural and where it is not known.
        entries: The speakers, listed and named people that each chain is.
    """

    scene: PeopleScene
    chains: list[str]
    entries: dict[str, set[Entry]]


def labelled_scene(annotated: Annotated, reading: TaggerOutput, tagger: Tagger) -> LabelledScene:
    """The scene of a document's people.

    Args:
        annotated: The document.
        reading: What the tagger made of it.
        tagger: That tagger.
    """
    document = annotated.document
    marked = []
    for mention in document.mentions:
        is_pronoun = mention.type == PRONOUN and kind_of(mention.text).is_pronoun
        if is_pronoun or mention.type in (str(Tag.NAME), str(Tag.PERSON)):
            marked.append(mention)
    taken: set[int] = set()
    for mention in marked:
        taken.update(range(mention.start, mention.end))
    labels = chain.from_iterable(turn.speakers for turn in document.turns)
    found = MentionFinder(tagger=tagger).mentions(reading, Cast(annotated.cast, labels, {}), None)
    others = [mention for mention in found if taken.isdisjoint(range(mention.start, mention.end))]

    document = replace(document, mentions=keep_longest(marked + others))
    scene = PeopleScene(document, annotated.cast, reading, tagger.gazetteer)
    chains = []
    for reference in scene.references:
        entities = reference.mention.entities
        chains.append(entities[0].id if entities and not is_plural(scene, reference) else "")
    return LabelledScene(scene, chains, _entries_of_chains(annotated, scene, chains))


def _entries_of_chains(
    annotated: Annotated, scene: PeopleScene, chains: Sequence[str]
) -> dict[str, set[Entry]]:
    """The known people that each chain is: its entry, or its speakers, or else those it names."""
    entries = defaultdict(set, {entry.id: {entry} for entry in annotated.cast})
    for turn, chain_id in zip(annotated.document.turns, annotated.speakers, strict=False):
        if chain_id:
            entries[chain_id].add(scene.cast.speakers[turn.speakers[0]])
    settled_people = set().union(*entries.values())
    settled_chains = set(entries)

    votes: defaultdict[Entry, Counter[str]] = defaultdict(Counter)
    for reference, chain_id in zip(scene.references, chains, strict=True):
        if not chain_id or reference.kind != Kind.NAME:
            continue
        for person, fit in reference.fits.items():
            if person not in settled_people:
                votes[person][chain_id] += _WHOLE_NAME_VOTES if fit == Fit.WHOLE else 1
    for person, counts in votes.items():
        [(chain_id, _)] = counts.most_common(1)
        if chain_id not in settled_chains:
            entries[chain_id].add(person)
    return dict(entries)


def listed_things(
    annotated: Annotated, rng: random.Random | None = None
) -> tuple[Document, Lexicon]:
    """A document with its named things linked, as lookup would give it, and the list of them.

    Args:
        annotated: A document with chains of things.
        rng: Users leave names out, and list common nouns too. This draws which named things to
            list, and which of those that only have a noun. Without it, all names are listed.
    """
    types = {}
    by_chain = defaultdict(list)
    for mention in annotated.document.mentions:
        group, _, label = mention.type.partition(".")
        if group == "Category":
            types[mention.end] = label.title()
        if mention.entities and mention.type in (str(Tag.THING_NAME), str(Tag.THING), PRONOUN):
            by_chain[mention.entities[0].id].append(mention)

    entries = []
    mentions: list[Mention] = []
    for chain_id, said in by_chain.items():
        names = _names_to_list(said, rng)
        if not names:
            continue
        type = types.get(names[0].end, "Thing")
        if type in ("Time", "Person"):
            continue
        if chain_id[0].isupper():  # a slot of a written conversation, such as "Product1"
            type = chain_id[:-1]
        synonyms = tuple(dict.fromkeys(name.text for name in names[1:]))
        entries.append(Entry(names[0].text, type, chain_id, synonyms))
        mentions.extend(replace(name, type=type) for name in names)
    return replace(annotated.document, mentions=keep_longest(mentions)), Lexicon(entries)


def _names_to_list(said: Sequence[Mention], rng: random.Random | None) -> list[Mention]:
    """The mentions of one chain whose words go on the list."""
    names = [mention for mention in said if mention.type == str(Tag.THING_NAME)]
    nouns = [mention for mention in said if mention.type == str(Tag.THING)]
    if rng is None:
        return names
    if not names and nouns and len(said) > 1 and rng.random() < _NOUNS_LISTED:
        return [noun for noun in nouns if plain(noun.text) == plain(nouns[0].text)]
    return [] if rng.random() < _NAMES_UNLISTED else names
