"""The features that people and things share: distance, grammatical role and agreement.

Stored networks were trained on exactly these columns, so a change here needs a new kind of model.
"""

from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mentionary.dialogue import english
from mentionary.dialogue.english import plain
from mentionary.dialogue.features import differences
from mentionary.dialogue.people.pointing import Pointing
from mentionary.dialogue.people.tagger import COLUMNS, Category, Role, Tag, TaggerOutput
from mentionary.utils.vectors import Floats, unit_rows

Array = NDArray[Any]
_MOST_MODIFIERS = 4  # between a determiner and its noun
_LEAST_MODIFIER_PROBABILITY = 0.3
_COPULAS = "is was 's 'm am are 're were as".split()
_ROLE_COLUMNS = [COLUMNS[role] for role in Role]
CATEGORY_COLUMNS = [COLUMNS[category] for category in Category]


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


def noun_phrase(reading: TaggerOutput, start: int) -> tuple[int, Determiner]:
    """Find the determiner of a noun, by walking back over its modifiers.

    Args:
        reading: The tagged document.
        start: The index of the noun.

    Returns:
        The index of the first word after the determiner, and the determiner. Without one, that
        index is `start`.
    """
    for first in range(start, max(start - _MOST_MODIFIERS - 1, 0), -1):
        before = plain(reading.words.forms[first - 1])
        if "\n" in reading.words.gap_before(first):
            break
        if before in _DETERMINERS:
            return first, _DETERMINERS[before]
        modifies = reading.of(first - 1, Role.MODIFIER) + reading.of(first - 1, Tag.THING_NAME)
        if before != "-" and modifies < _LEAST_MODIFIER_PROBABILITY:
            break
    return start, Determiner.NONE


class Discourse:
    """A block's mentions as arrays. Axes are mentions (m, or i and j) and known entities (p).

    Args:
        reading: The tagged document.
        spans: The first word of each mention and the word after its last, in order.
        sentences: The number of each mention's sentence.

    Attributes:
        labels: (m, labels), the tagger's probabilities for each mention's last word.
        earlier: (i, j), whether j stands before i.
    """

    def __init__(
        self, reading: TaggerOutput, spans: Sequence[tuple[int, int]], sentences: Sequence[int]
    ) -> None:
        self._reading = reading
        self._starts, self._stops = np.array(spans).T
        self._sentences = np.array(sentences)
        phrases = [noun_phrase(reading, start) for start, _ in spans]
        self._phrase_starts = np.array([first for first, _ in phrases])
        self._determiners = np.array([determiner for _, determiner in phrases])
        self.labels = reading.labels[self._stops - 1]
        self.earlier = differences(range(len(spans))) > 0
        self._subjects = self.labels[:, COLUMNS[Role.SUBJECT]]

    def traits(self) -> Floats:
        """The features of each mention by itself, (m, features).

        The first is always 1, which tells a mention from padding. The last says that a name is
        being given, as in "a man called Omar".
        """
        after = self._words(self._stops)
        is_naming = np.isin(self._words(self._starts - 1), ["called", "named"])
        is_naming |= self._words(self._starts - 2) == "name"
        has_modifiers = self._phrase_starts < self._starts
        opens_sentence = np.diff(self._sentences, prepend=-1) > 0

        features: list[Array] = [np.ones(len(after))]
        features.extend(self.labels.T)
        features.extend(self._determiners == determiner for determiner in Determiner)
        features += [
            has_modifiers,
            self._stops - self._starts > 1,
            opens_sentence,
            after == "of",
            after == ",",
            np.isin(after, ["who", "that", "which"]),
            is_naming,
        ]
        return np.stack(features, axis=-1).astype(np.float32)

    def pairs(self, named: Array, competes: Array) -> Iterator[Array]:
        """Features (m, p) of where each entity was last named, and where it is named next.

        Args:
            named: (m, p), how far each mention names each entity.
            competes: (i, j), whether j is of a kind that i could refer back to.
        """
        count = len(named)
        rows = np.arange(count)[:, None]
        last = _last_naming(named)
        following = count - 1 - _last_naming(named[::-1])[::-1]
        yield from self._naming_features(last, last >= 0, competes)
        yield from self._naming_features(following, following < count, competes)

        # Whether the entity is the latest subject, and how many subjects came after its name.
        subjects_since = self._subjects_since(competes)
        is_latest_subject = self.earlier * (subjects_since < 0.5) * self._subjects
        yield is_latest_subject @ named > 0.5
        yield (last >= 0) * np.tanh(subjects_since[rows, last.clip(0)])

        # How often it was named: lately, lately as a subject, and in the whole block so far.
        recency = self.earlier * np.exp(-np.abs(differences(self._starts)) / 60)
        yield np.tanh(recency @ named)
        yield np.tanh(recency @ (named * self._subjects[:, None]))
        yield np.tanh(self.earlier @ named / 4)

        # Whether the mention is of the category that the entity's names are.
        categories = self.labels[:, CATEGORY_COLUMNS]
        yield categories @ (categories.T @ named) / (named.sum(axis=0) + 1e-6)

    def links(self, competes: Array) -> Iterator[Array]:
        """Features (i, j) for j as the antecedent of i.

        Args:
            competes: (i, j), whether j is of a kind that i could refer back to.
        """
        # Distance, in words and in competing mentions.
        yield np.log1p(np.abs(differences(self._starts))) / 3
        rivals = np.cumsum(competes, axis=1)
        itself = np.diag(competes)[:, None] * self.earlier
        rivals_between = np.abs(np.diag(rivals)[:, None] - rivals - itself)
        yield competes
        yield competes * (rivals_between == 0)
        yield np.log1p(rivals_between) / 2

        # Subjects that follow each other, and parallel roles and categories.
        subjects_since = self._subjects_since(competes)
        both_subjects = np.outer(self._subjects, self._subjects)
        yield np.tanh(subjects_since)
        yield self.earlier * competes * (subjects_since < 0.5) * both_subjects
        for columns in (_ROLE_COLUMNS, CATEGORY_COLUMNS):
            yield self.labels[:, columns] @ self.labels[:, columns].T

        # Phrases side by side ("my friend Ruth"), in apposition, and around a copula.
        has_determiner = self._determiners != Determiner.NONE
        gaps = (self._phrase_starts - has_determiner)[:, None] - self._stops
        after = self._words(self._stops)
        in_apposition = (gaps == 1) & (after == ",")
        around_copula = (gaps == 1) & np.isin(after, _COPULAS)
        for joined in (gaps == 0, in_apposition, around_copula):
            yield joined | joined.T

        # The same head, the same determiner, and similar states of the tagger.
        heads = self._words(self._stops - 1)
        openers = self._words(self._phrase_starts - 1)
        yield heads[:, None] == heads
        yield (openers[:, None] == openers) & has_determiner
        states = unit_rows(self._reading.states[self._stops - 1].astype(np.float32))
        yield states @ states.T

    def pointing(self, takes_part: Array, is_pronoun: Array) -> Pointing:
        """The encoder's own scores for antecedents.

        Args:
            takes_part: (m,), whether each mention is singular and in the third person.
            is_pronoun: (m,), whether it is a pronoun.
        """
        pointers = self._reading.pointers[self._stops - 1].astype(np.float32)
        return Pointing(pointers, self._stops, self._words(self._stops - 1), takes_part, is_pronoun)

    def _naming_features(self, naming: Array, exists: Array, competes: Array) -> Iterator[Array]:
        """Features (m, p) of the mention `naming` (m, p) that names each entity, if it `exists`."""
        rows = np.arange(len(naming))[:, None]
        naming = naming.clip(0, len(naming) - 1)
        words_apart = np.abs(self._starts[rows] - self._starts[naming])
        for reach in (4, 20, 100):
            yield exists * np.exp(-words_apart / reach)
        yield exists * (self._sentences[rows] == self._sentences[naming])
        rivals = np.cumsum(competes, axis=1)
        yield exists / (1 + np.abs(rivals[rows, rows] - rivals[rows, naming]))
        for role in (Role.SUBJECT, Role.POSSESSOR, Role.PREDICATE, Role.MODIFIER):
            yield exists * self.labels[naming, COLUMNS[role]]

    def _subjects_since(self, competes: Array) -> Array:
        """(i, j): how many competing names and nouns were subjects after j and before i.

        Each may shift the centre of attention (Grosz, Joshi and Weinstein 1995).
        """
        is_nominal = 1 - self.labels[:, COLUMNS[Tag.OTHER]]
        counts = np.cumsum(self.earlier * competes * self._subjects * is_nominal, axis=1)
        since: Array = counts[:, -1:] - counts
        return since

    def _words(self, indices: Array) -> Array:
        """The words at some indices, without case, and "" for an index outside the document."""
        forms = self._reading.words.forms
        return np.array([plain(forms[at])[:30] if 0 <= at < len(forms) else "" for at in indices])


def _last_naming(named: Array) -> Array:
    """(m, p): the last mention before each mention that names each entity, or -1."""
    rows = np.arange(len(named))[:, None]
    up_to_here = np.maximum.accumulate(np.where(named > 0, rows, -1))
    return np.vstack([np.full_like(up_to_here[:1], -1), up_to_here[:-1]])


def stacked(features: Iterable[Array], shape: tuple[int, int]) -> Floats:
    """Broadcast each of some features to `shape`, and stack them along a last axis."""
    columns = [np.broadcast_to(feature, shape) for feature in features]
    return np.stack(columns, axis=-1).astype(np.float32)


def with_new_entity(pairs: Floats) -> Floats:
    """Add a first entity to `pairs` (m, p, f) that stands for a new one: (m, 1 + p, 1 + f).

    The added first feature marks that entity.
    """
    padded = np.pad(pairs, [(0, 0), (1, 0), (1, 0)])
    padded[:, 0, 0] = 1
    return padded
