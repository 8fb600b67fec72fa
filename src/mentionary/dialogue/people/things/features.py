"""A document's things as the inputs of the resolver's network.

Stored networks were trained on exactly these columns, so a change here needs a new kind of model.
Axes are phrases (m, or i and j) and listed entries (p).
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from mentionary.dialogue.encoder import FrozenEncoder
from mentionary.dialogue.features import Block, BlockSizes, block_ranges, differences
from mentionary.dialogue.people.discourse import (
    CATEGORY_COLUMNS,
    Array,
    Discourse,
    stacked,
    with_new_entity,
)
from mentionary.dialogue.people.tagger import Category
from mentionary.dialogue.people.things.entries import (
    PUBLIC_BODIES,
    category_of,
    may_be_a_public_body,
    name_parts,
)
from mentionary.dialogue.people.things.scene import IT, ThingPhrase, ThingScene
from mentionary.dialogue.people.vectors import split_pointers
from mentionary.lexicon import Entry
from mentionary.utils.vectors import Floats, unit_rows

_TOPICS = 4  # the most named entries so far, which stay candidates however far back they stand
_WORDS_TO_NAME = 3  # within which a description may stand before its name: "the thriller Flight"
# The mean of their vectors is what all nouns share.
_PLAIN_NOUNS = "time way year problem house water idea group paper part".split()


def thing_blocks(scene: ThingScene, encoder: FrozenEncoder, sizes: BlockSizes) -> Iterator[Block]:
    """Cut a scene into blocks. `ResolverModel.forward` gives the shapes of their inputs.

    Args:
        scene: A document's things. A stretch with no listed thing to refer to gets no block.
        encoder: Gives the vectors by which a noun is compared with a name and a type.
        sizes: How many phrases a block decides, and how many it reads around those.
    """
    times_named: Counter[Entry] = Counter()
    for read, owned in block_ranges(len(scene.phrases), sizes):
        phrases = scene.phrases[read.start : read.stop]
        topics = [entry for entry, _ in times_named.most_common(_TOPICS)]
        entries = list(dict.fromkeys(_entries_named(phrases) + topics))
        if entries:
            block = _BlockFeatures(scene, phrases, entries, times_named)
            inputs = {
                "states": block.states(),
                "traits": block.traits(),
                "genders": np.zeros(len(phrases), np.float32),
                "speakers": np.zeros((len(phrases), 1 + len(entries)), np.float32),
                "pairs": block.pairs(encoder),
                "links": block.links(),
                "allowed": block.allowed(),
            }
            yield Block(read, owned, entries, inputs)
        times_named.update(_entries_named(scene.phrases[owned.start : owned.stop]))


def _entries_named(phrases: Sequence[ThingPhrase]) -> list[Entry]:
    return [phrase.entry for phrase in phrases if phrase.entry]


class _BlockFeatures:
    """The arrays for a run of phrases, and for the entries that they may refer to."""

    def __init__(
        self,
        scene: ThingScene,
        phrases: Sequence[ThingPhrase],
        entries: Sequence[Entry],
        times_named: Counter[Entry],
    ) -> None:
        """`times_named` counts how often each entry was named before the block."""
        self._scene = scene
        self._phrases = phrases
        self._entries = entries
        self._sentences = [scene.sentence_of(phrase.start) for phrase in phrases]
        spans = [(phrase.start, phrase.stop) for phrase in phrases]
        self._discourse = Discourse(scene.reading, spans, self._sentences)
        earlier = self._discourse.earlier

        self._heads = np.array([scene.head(phrase) for phrase in phrases])
        self._is_it = np.isin(self._heads, IT)
        self._refers = np.array([phrase.first is not None for phrase in phrases])
        self._same_head = earlier & (self._heads[:, None] == self._heads)
        self._competes = np.broadcast_to(~self._is_it, earlier.shape)
        self._pointing = self._discourse.pointing(np.ones(len(phrases), bool), self._is_it)

        self._named = np.zeros((len(phrases), len(entries)))
        for row, phrase in enumerate(phrases):
            self._named[row] = [phrase.entry is entry for entry in entries]
        self._counts = np.array([times_named[entry] for entry in entries]) + earlier @ self._named
        self._words_ahead = -differences([phrase.start for phrase in phrases])
        is_just_ahead = (self._words_ahead > 0) & (self._words_ahead <= _WORDS_TO_NAME)
        self._named_next = is_just_ahead @ self._named

    def states(self) -> Floats:
        """(m, size): the tagger's state at each phrase's last word."""
        last_words = [phrase.stop - 1 for phrase in self._phrases]
        return self._scene.reading.states[last_words].astype(np.float32)

    def traits(self) -> Floats:
        """(m, features): each phrase by itself."""
        columns: list[Any] = [self._discourse.traits(), *self._pointing.traits()]
        columns += [
            self._is_it,
            self._heads == "its",
            self._refers,
            self._named.any(axis=1),
            self._same_head.any(axis=1),
        ]
        return np.column_stack(columns).astype(np.float32)

    def pairs(self, encoder: FrozenEncoder) -> Floats:
        """(m, 1 + p, features): each phrase with a new entity, and with each entry."""
        named, counts = self._named, self._counts
        named_beside = (np.abs(self._words_ahead) <= _WORDS_TO_NAME) @ named
        categories = [category_of(entry) for entry in self._entries]
        has_category = np.array(list(Category))[:, None] == np.array(categories)
        features = [
            named,
            counts == 0,
            self._named_next,
            np.tanh((self._same_head & ~self._is_it) @ named_beside),
            2 * self._discourse.labels[:, CATEGORY_COLUMNS] @ has_category,
            np.array([category is None for category in categories]),
        ]
        features.extend(self._discourse.pairs(named, self._competes))
        features.extend(self._pointing.pairs(named))
        features.append(np.log1p(counts.clip(max=30)) / 2)
        features.append(counts / (counts.sum(axis=1, keepdims=True) + 1))
        features.extend(self._noun_features(encoder))
        return with_new_entity(stacked(features, named.shape))

    def links(self) -> Floats:
        """(i, j, features): each phrase with each other one as its antecedent."""
        sentences_apart = differences(self._sentences)
        turns = [self._scene.turn_of(phrase.start) for phrase in self._phrases]
        features: list[Array] = [self._discourse.earlier]
        features.extend(self._discourse.links(self._competes))
        features.extend(self._pointing.links())
        features.extend(sentences_apart == step for step in (0, 1, 2))
        features += [
            np.log1p(np.abs(sentences_apart)) / 2,
            differences(turns) == 0,
            self._named @ self._named.T,
        ]
        return stacked(features, self._competes.shape)

    def allowed(self) -> Floats:
        """(m, 1 + p + m): 1 where a phrase may choose a new entity, an entry or a phrase."""
        is_unlisted = ~self._named.any(axis=1, keepdims=True)
        # "the agency" is not the firm that it fined, directly or by way of another phrase.
        is_body = np.isin(self._heads, list(PUBLIC_BODIES))[:, None]
        is_no_body = np.array([not may_be_a_public_body(entry) for entry in self._entries])
        may_mean = (self._counts + self._named_next > 0) & ~(is_body & is_no_body)
        may_follow = self._discourse.earlier & is_unlisted
        may_follow &= self._same_head | ~(is_body & is_no_body.any())
        entries = np.where(is_unlisted, may_mean, self._named)
        return np.hstack([is_unlisted, entries, may_follow]).astype(np.float32)

    def _noun_features(self, encoder: FrozenEncoder) -> Iterator[Array]:
        """Features (m, p) of how a referring noun is like an entry's name and its type."""
        nouns = np.where(self._refers & ~self._is_it, self._heads, "").tolist()
        meanings = _embed(encoder, nouns)
        yield 3 * meanings @ _embed(encoder, [entry.name for entry in self._entries]).T
        yield 3 * meanings @ _embed(encoder, [entry.type for entry in self._entries]).T

        is_part = np.zeros(self._named.shape)
        starts_with_part = np.zeros(self._named.shape)
        for column, entry in enumerate(self._entries):
            parts = tuple(name_parts(entry))
            is_part[:, column] = [noun in parts for noun in nouns]
            starts_with_part[:, column] = [noun.startswith(parts) for noun in nouns]
        yield is_part
        yield starts_with_part


def _embed(encoder: FrozenEncoder, phrases: Sequence[str]) -> Floats:
    """(phrases, size): unit vectors without what all nouns share, and zeros for ""."""
    centre = np.mean([_vector(encoder, noun) for noun in _PLAIN_NOUNS], axis=0)
    vectors = [_vector(encoder, phrase) if phrase else centre for phrase in phrases]
    return unit_rows(np.array(vectors) - centre)


@lru_cache(maxsize=4096)
def _vector(encoder: FrozenEncoder, phrase: str) -> Floats:
    layers, _ = split_pointers(encoder.embed([phrase])[0])
    return layers
