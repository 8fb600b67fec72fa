"""Features of who speaks, who is addressed and who is named. None is about a particular cast.

Stored networks were trained on exactly these columns, so a change here needs a new kind of model.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from mentionary.dialogue import english
from mentionary.dialogue.english import Kind
from mentionary.dialogue.names import Fit, Name
from mentionary.dialogue.scene import Reference, Scene
from mentionary.lexicon import Entry
from mentionary.utils.vectors import Floats, unit_rows

_TURNS_AROUND = 4
_MOST_SHARING_A_NAME = 12
_FIT_WEIGHTS = (1.0, 1.0, 0.5, 0.5, 0.25)


class AliasPrior(NamedTuple):
    """The share of times that a mention's words meant a person in training."""

    from_anyone: float = 0.0
    from_speaker: float = 0.0


class Meanings(Protocol):
    """What a model makes of a scene's words. Genders go from 1, masculine, to -1, feminine."""

    states: Floats  # (references, size)

    def gender_of(self, reference: Reference) -> float: ...

    def gender_of_person(self, person: Entry) -> float: ...

    def similarity(self, references: Sequence[Reference], people: Sequence[Entry]) -> Floats: ...


class BlockSizes(NamedTuple):
    """How many mentions a block decides, and how many it reads before and after those."""

    owned: int
    before: int
    after: int


@dataclass(frozen=True)
class Block:
    """A run of references as a network's inputs. Its size is bounded, so time is linear.

    Attributes:
        references: The indices of all that it reads.
        owned: Those that it decides. The rest are context.
        people: The entity of each column of scores, but for the one that stands for anyone else.
        inputs: The arrays, by the names that the network gives them.
    """

    references: range
    owned: range
    people: list[Entry]
    inputs: dict[str, Floats]


def block_ranges(references: int, sizes: BlockSizes) -> Iterator[tuple[range, range]]:
    """What each block reads, and what it decides, of so many references."""
    everything = range(references)
    for start in range(0, references, sizes.owned):
        stop = start + sizes.owned
        yield everything[max(start - sizes.before, 0) : stop + sizes.after], everything[start:stop]


def traits(scene: Scene, reference: Reference) -> list[float]:
    """The features of one mention: its kind, the words beside it, and its place in the turn."""
    turn, sentence = scene.turns[reference.turn], scene.sentences[reference.sentence]
    before, after = (scene.form(at, reference.turn) for at in (reference.start - 1, reference.stop))
    # "We" is scored like "you": the question is who else it takes in.
    kind = Kind.SECOND if reference.word in english.FIRST_PLURAL else reference.kind
    neighbours = [
        scene.turns[max(reference.turn - 1, 0)],
        *scene.turns[reference.turn : reference.turn + 2],
    ]
    return [
        *(kind == each for each in Kind),
        reference.is_address,
        reference.is_quoted,
        abs(reference.gender),
        reference.word in english.POSSESSIVE,
        reference.word in english.RELATIONS,
        reference.word in english.ENDEARMENTS,
        bool(reference.fits),
        before == "my",
        before == "your",
        before in ("his", "her", "'s"),
        before in ("a", "an"),
        before in ("the", "this", "that"),
        before in ("'m", "am"),
        after == "'s",
        sentence.start == turn.start,
        sentence.stop == turn.stop,
        "?" in scene.forms[sentence.stop - 1],
        "?" in scene.forms[turn.stop - 1],
        "?" in scene.forms[max(turn.start - 1, 0)],
        np.log1p(min(reference.start - turn.start, 100)) / 3,
        np.log1p(np.clip(turn.stop - reference.stop, 0, 100)) / 3,  # a given one may run over
        np.log1p(min(len(neighbours[0]), 100)) / 3,
        np.log1p(min(len(neighbours[-1]), 100)) / 3,
        reference.turn == 0,
        reference.turn == len(scene.turns) - 1,
    ]


class BlockView:
    """One block as arrays. Axes are mentions (m, or i and j), turns (t) and people (p).

    Attributes:
        people: Those who speak near the mentions, or whom they could name.
        turn: (m,), each mention's row of `speaks`.
        speaks: (t, p), who speaks each turn near a mention.
        fit: (m, p), the `Fit` of each mention to each name, or -1.
        named: (m, p), each name's share for each person whom it fits.
        gender, address: (m,), each mention's gender, and whether it is a form of address.
        mentions_apart, turns_apart, sentences_apart: (i, j), how far j lies before i.
        same_speaker: (i, j).
    """

    def __init__(
        self,
        scene: Scene,
        read: range,
        meanings: Meanings,
        priors: Sequence[Mapping[Entry, AliasPrior]] = (),
    ) -> None:
        """View the references `read`. `priors` has the alias priors of each, if there are any."""
        self.references = references = scene.references[read.start : read.stop]
        self._meanings = meanings
        self._priors = priors or [{}] * len(read)
        self._states = unit_rows(meanings.states[read.start : read.stop])
        fits = [
            dict(sorted(r.fits.items(), key=lambda f: f[1])[:_MOST_SHARING_A_NAME])
            for r in references
        ]
        around = range(-_TURNS_AROUND, _TURNS_AROUND + 1)
        near = sorted({r.turn + step for r in references for step in around})
        speakers = [scene.speakers[t] if 0 <= t < len(scene.turns) else [] for t in near]
        groups = (*speakers, *fits, *self._priors)
        self.people = list(dict.fromkeys(person for group in groups for person in group))

        self.turn = np.searchsorted(near, [r.turn for r in references])
        self._columns = {person: column for column, person in enumerate(self.people)}
        self.speaks = self._table([dict.fromkeys(group, 1.0) for group in speakers], 0.0)
        self.fit = self._table(fits, -1)
        weights = np.array([*_FIT_WEIGHTS, 0.0])[self.fit] * (1 + 3 * self.speaks.any(axis=0))
        self.named = weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-6)  # (m, p)
        self.gender = np.array([meanings.gender_of(r) for r in references])
        self.address = np.array([r.is_address for r in references])
        self.mentions_apart = differences(range(len(references)))
        self.turns_apart = differences(self.turn)
        self.sentences_apart = differences([r.sentence for r in references])
        self.same_speaker = self.speaks[self.turn] @ self.speaks[self.turn].T > 0

    def pairs(self) -> Floats:
        """(m, p + 1, features), where the last feature marks the column for anyone else."""
        features = [*self._turn_taking(), *self._names_nearby(), *self._wording()]
        shape = (len(self.references), len(self.people))
        pairs = np.zeros((shape[0], shape[1] + 1, len(features) + 1), np.float32)
        pairs[:, :-1, :-1] = np.stack([np.broadcast_to(f, shape) for f in features], axis=-1)
        pairs[:, -1, -1] = 1
        return pairs

    def links(self) -> Floats:
        """(i, j, features): reasons to think that mention i goes on from mention j."""
        words = np.array([reference.word for reference in self.references])
        starts, stops = np.array([(r.start, r.stop) for r in self.references]).T
        gaps = np.maximum(starts[:, None] - stops, starts - stops[:, None])
        features = [
            self.mentions_apart > 0,
            self.mentions_apart == 0,
            np.abs(self.mentions_apart) == 1,
            np.log1p(np.abs(self.mentions_apart)) / 3,
            np.log1p(np.abs(self.sentences_apart)) / 3,
            np.log1p(np.abs(self.turns_apart)) / 3,
            *(self.turns_apart == step for step in (-2, -1, 0, 1, 2)),
            self.sentences_apart == 0,
            gaps <= 0,
            (gaps > 0) & (gaps <= 3),
            self.same_speaker,
            words[:, None] == words,
            np.outer(self.gender, self.gender),
            self.named @ self.named.T,
            self._states @ self._states.T,
        ]
        return np.stack(features, axis=-1).astype(np.float32)

    def _table(self, rows: Sequence[Mapping[Entry, Any]], missing: Any) -> NDArray[Any]:
        """(rows, p, ...): each row's value for each person."""
        table = np.full((len(rows), len(self.people), *np.shape(missing)), missing)
        for row, values in enumerate(rows):
            for person, value in values.items():
                table[row, self._columns[person]] = value
        return table

    def _turn_taking(self) -> Iterator[NDArray[Any]]:
        """Who speaks, who spoke before and next, and who trades turns with the speaker."""
        speaks, turn = self.speaks, self.turn
        for step in range(-_TURNS_AROUND, _TURNS_AROUND + 1):
            yield speaks[turn + step]
        apart = turn[:, None] - np.arange(len(speaks))  # (m, t)
        for side in (apart, -apart):
            yield np.tanh(fading(side, 2) @ speaks)
            yield np.tanh(fading(side, 8) @ speaks / 2)
            yield (side > 0) @ speaks > 0
        yield speaks.mean(axis=0)
        yield np.array(2 / max(speaks.any(axis=0).sum(), 2))
        beside = np.roll(speaks, 1, axis=0) + np.roll(speaks, -1, axis=0)
        speaker_turns = speaks[turn] @ speaks.T
        for reach in (4, 30):
            weights = speaker_turns * np.exp(-np.abs(apart) / reach)
            yield weights @ beside / (2 * weights.sum(axis=1, keepdims=True) + 1e-6)

    def _names_nearby(self) -> Iterator[NDArray[Any]]:
        """Who is talked about, who is addressed, and who addresses the speaker."""
        others = self.mentions_apart != 0
        about, addressed = self.named * ~self.address[:, None], self.named * self.address[:, None]
        for sign in (1, -1):
            mentions, turns = sign * self.mentions_apart, sign * self.turns_apart
            for reach in (3, 15):
                yield np.tanh(fading(mentions, reach) @ about)
            yield np.tanh(((turns == 0) & (mentions > 0)) @ addressed)
            yield np.tanh((turns == 1) @ addressed)
            yield np.tanh(fading(turns, 6) @ addressed)
            yield np.tanh((fading(turns, 6) * self.same_speaker) @ addressed)
            calls_speaker = self.speaks[self.turn] @ addressed.T
            yield np.tanh((fading(turns, 3) * calls_speaker) @ self.speaks[self.turn])
        yield np.tanh(((self.sentences_apart == 0) & others) @ addressed)
        yield np.tanh(((self.sentences_apart == 0) & others) @ about)
        yield np.tanh(others @ about / 2)
        yield np.tanh(others @ addressed / 2)

    def _wording(self) -> Iterator[NDArray[Any]]:
        """How the mention itself fits each person: name, meaning, gender and alias priors."""
        yield from (self.fit == fit for fit in Fit)
        yield self.named
        yield self._meanings.similarity(self.references, self.people)
        yield np.outer(self.gender, [self._meanings.gender_of_person(p) for p in self.people])
        names = [Name.parse(person.name) for person in self.people]
        yield np.array([bool(name.owner) for name in names])
        firsts = np.array([name.words[0] if name.words else " " for name in names], str)
        owns = firsts[:, None] == np.array([name.owner for name in names], str)
        for step in (0, -1):
            yield self.speaks[self.turn + step] @ owns
        yield from np.moveaxis(self._table(self._priors, AliasPrior()), -1, 0)


def differences(positions: Sequence[int] | NDArray[Any]) -> NDArray[np.int64]:
    """(i, j): how far j lies before i."""
    differences: NDArray[np.int64] = np.subtract.outer(positions, positions)
    return differences


def fading(distances: NDArray[Any], reach: float) -> NDArray[np.float64]:
    """1 at distance 1, fading beyond it, and 0 on the other side."""
    return np.where(distances > 0, np.exp((1 - np.abs(distances)) / reach), 0)
