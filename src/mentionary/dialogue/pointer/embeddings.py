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
_GUESSED = 0.6  # the most that a guess from a name counts, where a stated gender counts 1


class Embeddings:
    """Vectors for one scene.

    Attributes:
        states: Each reference's last word in context, (references, size).
    """

    def __init__(self, scene: Scene, encoder: FrozenEncoder, people: Iterable[Entry]) -> None:
        """`people` are those who may be asked about beside the speakers and those named."""
        self.states = _states(scene, encoder)
        everyone = {*people, *scene.cast.speakers.values()}
        everyone.update(person for reference in scene.references for person in reference.fits)
        phrases = {r.word for r in scene.references if not r.kind.is_pronoun}
        phrases.update(text for person in everyone for text in (person.name, _calling_name(person)))
        ordered = sorted(phrases.union(_MASCULINE, _FEMININE))
        self._vectors = dict(zip(ordered, encoder.embed(ordered), strict=True))
        masculine, feminine = (self._stack(words).mean(axis=0) for words in (_MASCULINE, _FEMININE))
        self._middle = (masculine + feminine) / 2
        self._axis = 2 * (masculine - feminine) / max(np.sum((masculine - feminine) ** 2), 1e-9)

    def gender_of(self, reference: Reference) -> float:
        """From 1 for masculine to -1 for feminine."""
        return reference.gender or (
            0.0 if reference.kind.is_pronoun else self._guess(reference.word)
        )

    def gender_of_person(self, person: Entry) -> float:
        declared = declared_gender(person)
        return self._guess(_calling_name(person)) if declared is None else declared

    def similarity(self, references: Sequence[Reference], people: Sequence[Entry]) -> Floats:
        """The cosine of each name or noun with each person's name, (references, people)."""
        said = self._stack([r.word if not r.kind.is_pronoun else "" for r in references])
        return said @ self._stack([person.name for person in people]).T

    def _guess(self, phrase: str) -> float:
        return _GUESSED * float(np.tanh(2 * (self._vectors[phrase] - self._middle) @ self._axis))

    def _stack(self, phrases: Sequence[str]) -> Floats:
        nothing = np.zeros(self.states.shape[1], np.float32)
        rows = [self._vectors.get(phrase, nothing) for phrase in phrases]
        return np.array(rows, np.float32).reshape(len(rows), len(nothing))


def _calling_name(person: Entry) -> str:
    """The word of a name that says most about gender. A surname after a title says nothing."""
    name = Name.parse(person.name)
    return name.title or "".join(name.words[-1:] if name.owner else name.words[:1])


def _states(scene: Scene, encoder: FrozenEncoder) -> Floats:
    lasts, rows = np.unique([r.stop - 1 for r in scene.references], return_inverse=True)
    states = np.zeros((len(lasts), encoder.size), np.float32)

    def keep(indices: NDArray[np.int64], vectors: Floats) -> tuple[NDArray[np.int64], Floats]:
        slots = np.searchsorted(lasts, indices).clip(max=len(lasts) - 1)
        wanted = lasts[slots] == indices
        return slots[wanted], vectors[wanted]

    turns = [scene.turns[turn] for turn in sorted({r.turn for r in scene.references})]
    for slots, vectors in encoder.read(scene.words, turns, keep):
        states[slots] = vectors
    return states[rows]
