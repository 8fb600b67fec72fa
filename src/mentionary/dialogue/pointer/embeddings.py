"""What the encoder makes of a scene's mentions and of its people's names."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from mentionary.dialogue.cast import declared_gender
from mentionary.dialogue.encoder import FrozenEncoder
from mentionary.dialogue.names import Name
from mentionary.dialogue.scene import Reference, Scene
from mentionary.lexicon import Entry
from mentionary.utils.vectors import Floats

# The line between their means is where the encoder keeps gender.
_MASCULINE = "he man boy father john david michael james carlos ahmed ivan hiroshi".split()
_FEMININE = "she woman girl mother mary sarah linda emily maria fatima olga yuki".split()
_GUESS_WEIGHT = 0.6  # the most that a guess from a name counts, where a stated gender counts 1


class Embeddings:
    """Vectors for one scene's mentions and people.

    Args:
        scene: The conversation.
        encoder: What gives the vectors.
        people: Who may be asked about, beside the speakers and the people whom the scene names.

    Attributes:
        states: (references, size), the vector of each reference's last word in its context.
    """

    def __init__(self, scene: Scene, encoder: FrozenEncoder, people: Iterable[Entry]) -> None:
        self.states = _states(scene, encoder)

        everyone = {*people, *scene.cast.speakers.values()}
        phrases = {*_MASCULINE, *_FEMININE}
        for reference in scene.references:
            everyone.update(reference.fits)
            if not reference.kind.is_pronoun:
                phrases.add(reference.word)
        for person in everyone:
            phrases.update([person.name, _gendered_word(person)])
        ordered = sorted(phrases)
        self._vectors = dict(zip(ordered, encoder.embed(ordered), strict=True))

        # Measured from the middle along this axis, the masculine mean is 1 and the feminine -1.
        masculine = self._stack(_MASCULINE).mean(axis=0)
        feminine = self._stack(_FEMININE).mean(axis=0)
        difference = masculine - feminine
        self._middle = (masculine + feminine) / 2
        self._gender_axis = 2 * difference / max(np.sum(difference**2), 1e-9)

    def gender_of(self, reference: Reference) -> float:
        """The gender that a `reference` suggests, from 1 for masculine to -1 for feminine."""
        if reference.gender or reference.kind.is_pronoun:
            return float(reference.gender)
        return self._guess_gender(reference.word)

    def gender_of_person(self, person: Entry) -> float:
        """The gender of a `person`, as declared or else as guessed from their name."""
        declared = declared_gender(person)
        return self._guess_gender(_gendered_word(person)) if declared is None else declared

    def similarity(self, references: Sequence[Reference], people: Sequence[Entry]) -> Floats:
        """(references, people): the cosine of each name or noun with each person's name."""
        said = ["" if reference.kind.is_pronoun else reference.word for reference in references]
        names = [person.name for person in people]
        return self._stack(said) @ self._stack(names).T

    def _guess_gender(self, phrase: str) -> float:
        position = (self._vectors[phrase] - self._middle) @ self._gender_axis
        return _GUESS_WEIGHT * float(np.tanh(2 * position))

    def _stack(self, phrases: Sequence[str]) -> Floats:
        """(phrases, size): the vector of each phrase, or zeros for one that has none."""
        rows = np.zeros((len(phrases), self.states.shape[1]), np.float32)
        for row, phrase in enumerate(phrases):
            rows[row] = self._vectors.get(phrase, 0)
        return rows


def _gendered_word(person: Entry) -> str:
    """The word of a name that says most about gender: a title, a noun, or the first name."""
    name = Name.parse(person.name)
    if name.title or not name.words:
        return name.title
    return name.words[-1] if name.owner else name.words[0]


def _states(scene: Scene, encoder: FrozenEncoder) -> Floats:
    """(references, size): the vector of each reference's last word."""
    all_last_words = [reference.stop - 1 for reference in scene.references]
    last_words, rows = np.unique(all_last_words, return_inverse=True)

    def keep(indices: NDArray[np.int64], vectors: Floats) -> tuple[NDArray[np.int64], Floats]:
        """The vectors of a passage's last words, and the place of each in `last_words`."""
        places = np.searchsorted(last_words, indices).clip(max=len(last_words) - 1)
        is_last_word = last_words[places] == indices
        return places[is_last_word], vectors[is_last_word]

    turn_numbers = sorted({reference.turn for reference in scene.references})
    turns = [scene.turns[number] for number in turn_numbers]
    states = np.zeros((len(last_words), encoder.size), np.float32)
    for places, vectors in encoder.read(scene.words, turns, keep):
        states[places] = vectors
    return states[rows]
