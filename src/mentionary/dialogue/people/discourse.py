"""What people and things share: features of distance, role and agreement, and decoding."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import Enum, auto
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mentionary.dialogue import english
from mentionary.dialogue.english import plain
from mentionary.dialogue.features import Block, differences
from mentionary.dialogue.people.pointing import Pointing
from mentionary.dialogue.people.tagger import COLUMNS, Category, Reading, Role, Tag
from mentionary.dialogue.scores import Meant
from mentionary.lexicon import Entry
from mentionary.utils.onnx import Graph
from mentionary.utils.vectors import Floats, unit_rows

Array = NDArray[Any]
_MOST_MODIFIERS = 4
_LEAST_KEPT = 0.005  # of a mention's scores, which bounds how many it passes on
_COPULAS = frozenset("is was 's 'm am are 're were as".split())
_CATEGORIES = [COLUMNS[category] for category in Category]


class Determiner(Enum):
    """The word that opens a noun phrase."""

    NONE = auto()
    DEFINITE = auto()
    DEMONSTRATIVE = auto()
    POSSESSIVE = auto()
    INDEFINITE = auto()


_DETERMINERS = {
    "the": Determiner.DEFINITE,
    **dict.fromkeys(["this", "that"], Determiner.DEMONSTRATIVE),
    **dict.fromkeys([*english.POSSESSIVE, "its", "ur", "'s"], Determiner.POSSESSIVE),
    **dict.fromkeys("a an another some any every each no one".split(), Determiner.INDEFINITE),
}


def noun_phrase(reading: Reading, start: int) -> tuple[int, Determiner]:
    """Where the modifiers before the word at `start` begin, and the determiner before those."""
    forms = reading.words.forms
    for first in range(start, max(start - _MOST_MODIFIERS - 1, 0), -1):
        before = plain(forms[first - 1])
        if "\n" in reading.words.gap_before(first):
            break
        if before in _DETERMINERS:
            return first, _DETERMINERS[before]
        modifies = reading.of(first - 1, Role.MODIFIER) + reading.of(first - 1, Tag.THING_NAME)
        if before != "-" and modifies < 0.3:
            break
    return start, Determiner.NONE


class Discourse:
    """A block's mentions as arrays. Axes are mentions (m, or i and j) and known entities (p).

    Attributes:
        labels: (m, labels), what the tagger says of each mention's last word.
        determiners: (m,).
        earlier: (i, j), whether j stands before i.
    """

    def __init__(
        self, reading: Reading, spans: Sequence[tuple[int, int]], sentences: Sequence[int]
    ) -> None:
        """`spans` are the mentions' words, in order, and `sentences` the number of each one's."""
        self._reading = reading
        self._starts, self._stops = np.array(spans).T
        self._sentences = np.array(sentences)
        self.labels = reading.labels[self._stops - 1]
        self._firsts, self.determiners = zip(
            *(noun_phrase(reading, a) for a, _ in spans), strict=True
        )
        self.earlier = differences(range(len(spans))) > 0
        self._subjects = self.labels[:, COLUMNS[Role.SUBJECT]]

    def traits(self) -> Floats:
        """(m, features). The first is always 1, which tells a mention from padding."""
        after = self._words(self._stops)
        naming = np.isin(self._words(self._starts - 1), ["called", "named"])
        naming |= self._words(self._starts - 2) == "name"
        features = [
            np.ones(len(after)),
            *self.labels.T,
            *([found == each for found in self.determiners] for each in Determiner),
            np.array(self._firsts) < self._starts,
            self._stops - self._starts > 1,
            np.diff(self._sentences, prepend=-1) > 0,
            after == "of",
            after == ",",
            np.isin(after, ["who", "that", "which"]),
            naming,
        ]
        return np.stack(features, axis=-1).astype(np.float32)

    def pairs(self, named: Array, competes: Array) -> Iterator[Array]:
        """Features (m, p) of where each entity was last named, and where it is named next.

        Args:
            named: (m, p), how far each mention names each entity.
            competes: (i, j), whether j is of a kind that i could go back to.
        """
        rows = np.arange(len(named))[:, None]
        rivals = np.cumsum(competes, axis=1)
        lasts = np.maximum.accumulate(np.where(named > 0, rows, -1))
        last = np.vstack([np.full_like(lasts[:1], -1), lasts[:-1]])
        nexts = np.minimum.accumulate(np.where(named > 0, rows, len(named))[::-1])[::-1]
        following = np.vstack([nexts[1:], np.full_like(nexts[:1], len(named))])
        for other, exists in ((last, last >= 0), (following, following < len(named))):
            other = other.clip(0, len(named) - 1)
            words = np.abs(self._starts[rows] - self._starts[other])
            yield from (exists * np.exp(-words / reach) for reach in (4, 20, 100))
            yield exists * (self._sentences[rows] == self._sentences[other])
            yield exists / (1 + np.abs(rivals[rows, rows] - rivals[rows, other]))
            for role in (Role.SUBJECT, Role.POSSESSOR, Role.PREDICATE, Role.MODIFIER):
                yield exists * self.labels[other, COLUMNS[role]]
        since = self._subjects_since(competes)
        yield (self.earlier * (since < 0.5) * self._subjects) @ named > 0.5
        yield (last >= 0) * np.tanh(since[rows, last.clip(0)])
        subjects = named * self._subjects[:, None]
        fades = self.earlier * np.exp(-np.abs(differences(self._starts)) / 60)
        yield from (np.tanh(fades @ weights) for weights in (named, subjects))
        yield np.tanh(self.earlier @ named / 4)
        categories = self.labels[:, _CATEGORIES]
        yield categories @ (categories.T @ named) / (named.sum(axis=0) + 1e-6)

    def links(self, competes: Array) -> Iterator[Array]:
        """Features (i, j) for j as the antecedent of i. `competes` is as for `pairs`."""
        yield np.log1p(np.abs(differences(self._starts))) / 3
        rivals = np.cumsum(competes, axis=1)
        between = np.abs(
            np.diag(rivals)[:, None] - rivals - np.diag(competes)[:, None] * self.earlier
        )
        yield competes
        yield competes * (between == 0)
        yield np.log1p(between) / 2
        since = self._subjects_since(competes)
        yield np.tanh(since)
        yield self.earlier * competes * (since < 0.5) * np.outer(self._subjects, self._subjects)
        roles, categories = self.labels[:, [COLUMNS[r] for r in Role]], self.labels[:, _CATEGORIES]
        yield roles @ roles.T
        yield categories @ categories.T
        has_determiner = np.array([found != Determiner.NONE for found in self.determiners])
        gaps = (np.array(self._firsts) - has_determiner)[:, None] - self._stops
        after = self._words(self._stops)
        for joined in (
            gaps == 0,
            (gaps == 1) & (after == ","),
            (gaps == 1) & np.isin(after, list(_COPULAS)),
        ):
            yield joined | joined.T
        heads, openers = self._words(self._stops - 1), self._words(np.array(self._firsts) - 1)
        yield heads[:, None] == heads
        yield (openers[:, None] == openers) & has_determiner
        states = unit_rows(self._reading.states[self._stops - 1].astype(np.float32))
        yield states @ states.T

    def pointing(self, takes_part: Array, is_pronoun: Array) -> Pointing:
        """What the encoder points at. `takes_part` (m,) marks the singular third persons."""
        pointers = self._reading.pointers[self._stops - 1].astype(np.float32)
        return Pointing(pointers, self._stops, self._words(self._stops - 1), takes_part, is_pronoun)

    def _subjects_since(self, competes: Array) -> Array:
        """(i, j): how many competing names and nouns were subjects after j and before i.

        Each may shift the centre of attention, as centering theory has it.
        """
        is_nominal = 1 - self.labels[:, COLUMNS[Tag.OTHER]]
        counts = np.cumsum(self.earlier * competes * self._subjects * is_nominal, axis=1)
        since: Array = counts[:, -1:] - counts
        return since

    def _words(self, indices: Array) -> Array:
        forms = self._reading.words.forms
        return np.array([plain(forms[at])[:30] if 0 <= at < len(forms) else "" for at in indices])


def stacked(features: Iterable[Array], shape: tuple[int, int]) -> Floats:
    """Features side by side, (*shape, features)."""
    return np.stack([np.broadcast_to(f, shape) for f in features], axis=-1).astype(np.float32)


def with_new_entity(pairs: Floats) -> Floats:
    """From (m, p, f) to (m, 1 + p, 1 + f): a first column for a new entity, marked as such."""
    padded = np.pad(pairs, [(0, 0), (1, 0), (1, 0)])
    padded[:, 0, 0] = 1
    return padded


def decode(
    graph: Graph, blocks: Iterable[Block], start: Callable[[int], Entry]
) -> Iterator[tuple[int, Meant]]:
    """Read through a document, and let its library of entities grow.

    A mention points to a known entity, to an earlier mention, or to nothing. One that points to a
    mention takes over that one's scores, so its score for an entity sums over all ways there.

    Args:
        graph: A resolver's network. `ResolverModel.forward` describes it.
        blocks: The document's blocks, in order.
        start: Gives the entity that the mention of an index starts, if it is the first of it. It
            is called after the scores of all earlier mentions were yielded.

    Yields:
        The index of each mention that a block decides, and its probability for each entity.
    """
    decided: dict[int, Meant] = {}
    for block in blocks:
        [choices] = graph({name: array[None] for name, array in block.inputs.items()})[0]
        known = 1 + len(block.people)
        for index in block.owned:
            row = choices[index - block.references.start]
            meant: dict[Entry, float] = {}
            for column in np.flatnonzero(row > _LEAST_KEPT / 5).tolist():
                if column >= known:
                    passed = decided.get(block.references[column - known], {})
                else:
                    passed = {block.people[column - 1] if column else start(index): 1.0}
                for entity, score in passed.items():
                    meant[entity] = meant.get(entity, 0.0) + float(row[column]) * score
            decided[index] = {entity: s for entity, s in meant.items() if s >= _LEAST_KEPT}
            yield index, decided[index]
