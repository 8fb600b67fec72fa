"""Features of who speaks, who is addressed and who is named. None is about a particular cast.

Stored networks were trained on exactly these columns, so a change here needs a new kind of model.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from mentionary.dialogue import english
from mentionary.dialogue.english import Kind
from mentionary.dialogue.names import Fit, Name
from mentionary.dialogue.scene import Reference, Scene
from mentionary.lexicon import Entry
from mentionary.utils.vectors import Floats, unit_rows

_TURNS_AROUND = 4  # on each side of a mention, whose speakers it may mean
_MAX_NAMESAKES = 12  # among whom a name chooses
_FIT_WEIGHTS = (1.0, 1.0, 0.5, 0.5, 0.25)  # how far a name counts for a person, by its `Fit`
_SPEAKER_BONUS = 3  # a name counts this many times more again for a person who speaks nearby
_MAX_LENGTH = 100  # words, beyond which all lengths are alike


class AliasPrior(NamedTuple):
    """The share of times that a mention's words meant a person in training.

    Attributes:
        from_anyone: Among all uses of the words.
        from_speaker: Among their uses by the mention's speaker.
    """

    from_anyone: float = 0.0
    from_speaker: float = 0.0


class Meanings(Protocol):
    """What a model makes of a scene's words.

    Attributes:
        states: (references, size), a vector for each reference in its context.
    """

    states: Floats

    def gender_of(self, reference: Reference) -> float:
        """The gender that a `reference` suggests, from 1 for masculine to -1 for feminine."""

    def gender_of_person(self, person: Entry) -> float:
        """The gender of a `person`, from 1 for masculine to -1 for feminine."""

    def similarity(self, references: Sequence[Reference], people: Sequence[Entry]) -> Floats:
        """(references, people): how alike each name or noun is to each person's name."""


class BlockSizes(NamedTuple):
    """How many mentions a block decides (`owned`), and how many it reads `before` and `after`."""

    owned: int
    before: int
    after: int


@dataclass(frozen=True)
class Block:
    """A run of references as a network's inputs. Its size is bounded, so time is linear.

    Attributes:
        references: The indices of the references that it reads.
        owned: The indices of the references that it decides. The rest are context.
        people: The entity of each column of scores, but for the one that stands for anyone else.
        inputs: The arrays, by the names that the network gives them.
    """

    references: range
    owned: range
    people: list[Entry]
    inputs: dict[str, Floats]


def block_ranges(references: int, sizes: BlockSizes) -> Iterator[tuple[range, range]]:
    """Cut a scene into overlapping blocks.

    Args:
        references: How many references the scene has.
        sizes: The size of a block.

    Yields:
        The indices of the references that each block reads, and of those that it decides.
    """
    everything = range(references)
    for start in range(0, references, sizes.owned):
        stop = start + sizes.owned
        read = everything[max(start - sizes.before, 0) : stop + sizes.after]
        yield read, everything[start:stop]


def traits(scene: Scene, reference: Reference) -> list[float]:
    """The features of one mention: its kind, the words beside it, and its place in the turn.

    Args:
        scene: The conversation.
        reference: The mention.
    """
    # "We" is scored like "you": the question is who else it takes in.
    kind = Kind.SECOND if reference.word in english.FIRST_PLURAL else reference.kind
    form = [
        *(kind == each for each in Kind),
        reference.is_address,
        reference.is_quoted,
        abs(reference.gender),
        reference.word in english.POSSESSIVE,
        reference.word in english.RELATIONS,
        reference.word in english.ENDEARMENTS,
        bool(reference.fits),
    ]

    before = scene.form(reference.start - 1, reference.turn)
    after = scene.form(reference.stop, reference.turn)
    neighbours = [
        before == "my",
        before == "your",
        before in ("his", "her", "'s"),
        before in ("a", "an"),
        before in ("the", "this", "that"),
        before in ("'m", "am"),
        after == "'s",
    ]

    last_turn = len(scene.turns) - 1
    turn = scene.turns[reference.turn]
    previous_turn = scene.turns[max(reference.turn - 1, 0)]
    next_turn = scene.turns[min(reference.turn + 1, last_turn)]
    sentence = scene.sentences[reference.sentence]
    place = [
        sentence.start == turn.start,
        sentence.stop == turn.stop,
        "?" in scene.forms[sentence.stop - 1],
        "?" in scene.forms[turn.stop - 1],
        "?" in scene.forms[max(turn.start - 1, 0)],
        _scaled_length(reference.start - turn.start),
        _scaled_length(turn.stop - reference.stop),
        _scaled_length(len(previous_turn)),
        _scaled_length(len(next_turn)),
        reference.turn == 0,
        reference.turn == last_turn,
    ]
    return [*form, *neighbours, *place]


def _scaled_length(words: int) -> float:
    """A number of words as a feature. It is negative where a given span runs over its turn."""
    return float(np.log1p(min(max(words, 0), _MAX_LENGTH)) / 3)


class BlockView:
    """One block as arrays. Axes are mentions (m, or i and j), turns (t) and people (p).

    Args:
        scene: The conversation.
        read: The indices of the block's references.
        meanings: What the model makes of the scene's words.
        priors: The alias priors of each of the block's references, if the model has any.

    Attributes:
        references: The block's references.
        people: Everyone who speaks near the mentions, or whom they could name.
        turn: (m,), each mention's row of `speaks`.
        speaks: (t, p), who speaks each turn near a mention.
        fit: (m, p), the `Fit` of each mention to each person's name, or -1.
        named: (m, p), each name's share for each person whom it fits.
        gender: (m,), each mention's gender.
        address: (m,), whether each mention is a form of address.
        mentions_apart, turns_apart, sentences_apart: (i, j), how far j lies before i.
        same_speaker: (i, j), whether one person says both mentions.
    """

    def __init__(
        self,
        scene: Scene,
        read: range,
        meanings: Meanings,
        priors: Sequence[Mapping[Entry, AliasPrior]] = (),
    ) -> None:
        self.references = scene.references[read.start : read.stop]
        self._meanings = meanings
        self._priors = priors or [{}] * len(read)
        self._states = unit_rows(meanings.states[read.start : read.stop])

        turns = [reference.turn for reference in self.references]
        near_turns = _turns_around(turns)
        speakers = []  # of each near turn. Those beyond the ends of the scene have none
        for turn in near_turns:
            speakers.append(scene.speakers[turn] if 0 <= turn < len(scene.turns) else [])
        fits = [_best_fits(reference) for reference in self.references]
        self.people = list(dict.fromkeys(chain(*speakers, *fits, *self._priors)))
        self._columns = {person: column for column, person in enumerate(self.people)}

        self.turn = np.searchsorted(near_turns, turns)
        self.speaks = self._table([dict.fromkeys(group, 1.0) for group in speakers], missing=0.0)
        self.fit = self._table(fits, missing=-1)
        fit_weights = np.array([*_FIT_WEIGHTS, 0.0])[self.fit]  # -1 takes the last
        weights = fit_weights * (1 + _SPEAKER_BONUS * self.speaks.any(axis=0))
        self.named = weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-6)
        self.gender = np.array([meanings.gender_of(reference) for reference in self.references])
        self.address = np.array([reference.is_address for reference in self.references])
        self.mentions_apart = differences(range(len(self.references)))
        self.turns_apart = differences(self.turn)
        self.sentences_apart = differences([reference.sentence for reference in self.references])
        self._speaker = self.speaks[self.turn]  # (m, p), who says each mention
        self.same_speaker = self._speaker @ self._speaker.T > 0

    def pairs(self) -> Floats:
        """(m, p + 1, features), where the last feature marks the column for anyone else."""
        features = [*self._turn_taking(), *self._names_nearby(), *self._wording()]
        shape = len(self.references), len(self.people) + 1, len(features) + 1
        pairs = np.zeros(shape, np.float32)
        for number, feature in enumerate(features):
            pairs[:, :-1, number] = feature
        pairs[:, -1, -1] = 1
        return pairs

    def links(self) -> Floats:
        """(i, j, features): reasons to think that mention i goes on from mention j."""
        words = np.array([reference.word for reference in self.references])
        starts = np.array([reference.start for reference in self.references])
        stops = np.array([reference.stop for reference in self.references])
        words_between = np.maximum(starts[:, None] - stops, starts - stops[:, None])
        features = [
            self.mentions_apart > 0,
            self.mentions_apart == 0,
            np.abs(self.mentions_apart) == 1,
            np.log1p(np.abs(self.mentions_apart)) / 3,
            np.log1p(np.abs(self.sentences_apart)) / 3,
            np.log1p(np.abs(self.turns_apart)) / 3,
            *(self.turns_apart == step for step in (-2, -1, 0, 1, 2)),
            self.sentences_apart == 0,
            words_between <= 0,
            (words_between > 0) & (words_between <= 3),
            self.same_speaker,
            words[:, None] == words,
            np.outer(self.gender, self.gender),
            self.named @ self.named.T,
            self._states @ self._states.T,
        ]
        return np.stack(features, axis=-1).astype(np.float32)

    def _table(self, rows: Sequence[Mapping[Entry, Any]], missing: Any) -> NDArray[Any]:
        """(rows, p, ...): each row's value for each person, or `missing` where it has none."""
        table = np.full((len(rows), len(self.people), *np.shape(missing)), missing)
        for row, values in enumerate(rows):
            for person, value in values.items():
                table[row, self._columns[person]] = value
        return table

    def _turn_taking(self) -> Iterator[NDArray[Any]]:
        """Features (m, p) of who speaks, who spoke before and next, and who trades turns."""
        speaks = self.speaks
        for step in range(-_TURNS_AROUND, _TURNS_AROUND + 1):
            yield speaks[self.turn + step]

        # How recently each person spoke, and then how soon they will.
        turns_since = self.turn[:, None] - np.arange(len(speaks))  # (m, t)
        for distances in (turns_since, -turns_since):
            yield np.tanh(fading(distances, reach=2) @ speaks)
            yield np.tanh(fading(distances, reach=8) @ speaks / 2)
            yield (distances > 0) @ speaks > 0

        # Each person's share of the turns, and how few people speak.
        yield speaks.mean(axis=0)
        speaker_count = speaks.any(axis=0).sum()
        yield np.array(2 / max(speaker_count, 2))

        # How often each person's turns are next to those of the mention's speaker.
        speaks_beside = np.roll(speaks, 1, axis=0) + np.roll(speaks, -1, axis=0)
        own_turns = self._speaker @ speaks.T  # (m, t)
        for reach in (4, 30):
            weights = own_turns * np.exp(-np.abs(turns_since) / reach)
            yield weights @ speaks_beside / (2 * weights.sum(axis=1, keepdims=True) + 1e-6)

    def _names_nearby(self) -> Iterator[NDArray[Any]]:
        """Features (m, p) of who is talked about, who is addressed, and who calls the speaker."""
        talked_about = self.named * ~self.address[:, None]
        addressed = self.named * self.address[:, None]
        calls_speaker = self._speaker @ addressed.T  # (i, j): j addresses the one who says i
        for direction in (1, -1):  # before the mention, and then after it
            mentions_apart = direction * self.mentions_apart
            turns_apart = direction * self.turns_apart
            yield np.tanh(fading(mentions_apart, reach=3) @ talked_about)
            yield np.tanh(fading(mentions_apart, reach=15) @ talked_about)
            yield np.tanh(((turns_apart == 0) & (mentions_apart > 0)) @ addressed)
            yield np.tanh((turns_apart == 1) @ addressed)
            yield np.tanh(fading(turns_apart, reach=6) @ addressed)
            yield np.tanh((fading(turns_apart, reach=6) * self.same_speaker) @ addressed)
            yield np.tanh((fading(turns_apart, reach=3) * calls_speaker) @ self._speaker)
        others = self.mentions_apart != 0
        others_in_sentence = others & (self.sentences_apart == 0)
        yield np.tanh(others_in_sentence @ addressed)
        yield np.tanh(others_in_sentence @ talked_about)
        yield np.tanh(others @ talked_about / 2)
        yield np.tanh(others @ addressed / 2)

    def _wording(self) -> Iterator[NDArray[Any]]:
        """Features (m, p) of how the mention itself fits: name, meaning, gender, alias priors."""
        for fit in Fit:
            yield self.fit == fit
        yield self.named
        yield self._meanings.similarity(self.references, self.people)
        genders = [self._meanings.gender_of_person(person) for person in self.people]
        yield np.outer(self.gender, genders)

        # Whether a person is a description such as "Ines's sister", and Ines speaks or just spoke.
        names = [Name.parse(person.name) for person in self.people]
        yield np.array([bool(name.owner) for name in names])
        first_words = np.array([name.words[0] if name.words else " " for name in names], str)
        owners = np.array([name.owner for name in names], str)
        owns = first_words[:, None] == owners  # (p, p)
        yield self._speaker @ owns
        yield self.speaks[self.turn - 1] @ owns

        priors = self._table(self._priors, missing=AliasPrior())  # (m, p, 2)
        yield from np.moveaxis(priors, -1, 0)


def _turns_around(turns: Iterable[int]) -> list[int]:
    """The numbers of the turns near any of some, in order. They may lie beyond a scene's ends."""
    near: set[int] = set()
    for turn in turns:
        near.update(range(turn - _TURNS_AROUND, turn + _TURNS_AROUND + 1))
    return sorted(near)


def _best_fits(reference: Reference) -> dict[Entry, Fit]:
    people = sorted(reference.fits, key=reference.fits.__getitem__)
    return {person: reference.fits[person] for person in people[:_MAX_NAMESAKES]}


def differences(positions: Sequence[int] | NDArray[Any]) -> NDArray[np.int64]:
    """(i, j): how far each of some `positions` j lies before each position i."""
    differences: NDArray[np.int64] = np.subtract.outer(positions, positions)
    return differences


def fading(distances: NDArray[Any], reach: float) -> NDArray[np.float64]:
    """A weight for each distance: 1 at distance 1, less beyond it, and 0 if it is not positive.

    Args:
        distances: An array of any shape.
        reach: The distance over which the weight falls by a factor of e.
    """
    return np.where(distances > 0, np.exp((1 - np.abs(distances)) / reach), 0)
