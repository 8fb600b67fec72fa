"""The tagger: one reading of a document, which the finder and both resolvers share."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from weakref import WeakValueDictionary

import numpy as np

from mentionary.dialogue.encoder import FrozenEncoder
from mentionary.dialogue.english import plain
from mentionary.dialogue.people.vectors import POINTER_SIZE, Halves, split_pointers, word_vectors
from mentionary.dialogue.scene import split_turns
from mentionary.document import Document
from mentionary.text.words import Words, split_words, word_shape
from mentionary.utils.onnx import Graph
from mentionary.utils.vectors import Floats

_MARKS = (".!", "?", ",", ":;", '"“”', "'’", "-–—")
_GRAPH, _NAMES = "tagger.onnx", "names.json"
_loaded: "WeakValueDictionary[str, Tagger]" = WeakValueDictionary()


class Tag(Enum):
    """What a word is a mention of. Of a noun phrase, only the head is tagged."""

    OTHER = auto()
    NAME = auto()  # the first word of a person's name
    NAME_REST = auto()
    PERSON = auto()
    PEOPLE = auto()
    THING_NAME = auto()
    THING = auto()
    THINGS = auto()


class Role(Enum):
    """A word's grammatical role."""

    OTHER = auto()
    SUBJECT = auto()
    OBJECT = auto()
    POSSESSOR = auto()
    OBLIQUE = auto()
    VOCATIVE = auto()
    PREDICATE = auto()  # or apposition
    MODIFIER = auto()  # of a noun that follows


class Category(Enum):
    """The type of entity that a mention means. An empty "it" and a generic "you" have NONE."""

    NONE = auto()
    PERSON = auto()
    ORGANIZATION = auto()
    PLACE = auto()
    OBJECT = auto()
    SUBSTANCE = auto()
    LIFE = auto()
    EVENT = auto()
    TIME = auto()
    ABSTRACT = auto()


class Gender(Enum):
    """The pronouns that a name or noun goes with."""

    MASCULINE = auto()
    FEMININE = auto()


GROUPS: tuple[type[Enum], ...] = (Tag, Role, Category, Gender)  # a softmax for each
COLUMNS = {label: column for column, label in enumerate(x for group in GROUPS for x in group)}


@dataclass(frozen=True)
class Gazetteer:
    """Common names without case. A first name has a gender from 1, masculine, to -1, feminine."""

    first_names: Mapping[str, float]
    surnames: frozenset[str]


@dataclass(frozen=True)
class Reading:
    """What the tagger makes of a document.

    Attributes:
        words: The document's words.
        turns: The words of each turn.
        labels: (words, len(COLUMNS)), the probability of each label within its group.
        states: (words, size), the tagger's hidden states.
        pointers: (words, POINTER_SIZE), from which `Pointing` scores antecedents.
    """

    words: Words
    turns: list[range]
    labels: Floats
    states: Halves
    pointers: Halves

    def chance(self, *labels: Enum) -> Floats:
        """(words,): the probability that each word has one of some labels of a group."""
        total: Floats = self.labels[:, [COLUMNS[label] for label in labels]].sum(axis=1)
        return total

    def of(self, word: int, *labels: Enum) -> float:
        """`chance`, for the word at one index."""
        return float(sum(self.labels[word, COLUMNS[label]] for label in labels))


class Tagger:
    """A BiLSTM over an encoder's word vectors, and over what that encoder cannot see."""

    def __init__(self, encoder: FrozenEncoder, graph: Graph, gazetteer: Gazetteer) -> None:
        self.encoder, self.graph, self.gazetteer = encoder, graph, gazetteer
        self._last: tuple[object, Reading] | None = None

    def __reduce__(self) -> tuple[type["Tagger"], tuple[FrozenEncoder, Graph, Gazetteer]]:
        return Tagger, (self.encoder, self.graph, self.gazetteer)

    def read(self, document: Document, vectors: Halves | None = None) -> Reading:
        """Tag a document. The last result is kept, since a linker asks for it after a finder.

        Args:
            document: The text and its turns.
            vectors: What `word_vectors` gives for it, (words, size), if that is at hand.
        """
        key = document.text, tuple(document.turns)
        last = self._last
        if last and last[0] == key:
            return last[1]
        words = split_words(document.text)
        turns, _ = split_turns(document, words)
        features = word_features(words, turns, self.gazetteer)
        labels, states = [np.zeros((0, len(COLUMNS)), np.float32)], []
        pointers = np.zeros((len(words), POINTER_SIZE), np.float16)
        start = 0
        for stretch in word_vectors(self.encoder, words) if vectors is None else [vectors]:
            part = features[None, start : start + len(stretch)]
            layers, pointers[start : start + len(stretch)] = split_pointers(stretch)
            outputs = self.graph({"vectors": layers[None].astype(np.float32), "features": part})
            labels.append(outputs[0][0])
            states.append(outputs[1][0].astype(np.float16))
            start += len(stretch)
        all_states = np.vstack(states or [np.float16(0)])
        reading = Reading(words, turns, np.vstack(labels), all_states, pointers)
        self._last = key, reading
        return reading

    def files(self) -> dict[str, bytes]:
        """What a component that has this tagger stores of it."""
        names = {"first": self.gazetteer.first_names, "last": sorted(self.gazetteer.surnames)}
        listed = json.dumps(names, ensure_ascii=False, separators=(",", ":"))
        return self.encoder.files() | {_GRAPH: self.graph.model, _NAMES: listed.encode()}

    @classmethod
    def restore(cls, files: Mapping[str, bytes]) -> "Tagger":
        """The inverse of `files`. A finder and a linker with the same tagger get one object."""
        key = hashlib.sha256(files[_GRAPH] + files[_NAMES]).hexdigest()
        if (tagger := _loaded.get(key)) is None:
            names = json.loads(files[_NAMES])
            tagger = _loaded[key] = cls(
                FrozenEncoder.restore(files),
                Graph(files[_GRAPH]),
                Gazetteer(names["first"], frozenset(names["last"])),
            )
        return tagger


def word_features(words: Words, turns: Sequence[range], gazetteer: Gazetteer) -> Floats:
    """(words, features): case, then the gazetteer's entries, then punctuation and breaks.

    The first 4 are the word's shape, the 5th says that its turn has capitals at all, and the
    next 3 come from the gazetteer. Training hides each of these parts at times.
    """

    def of_form(form: str) -> list[float]:
        word = plain(form)
        return [
            *(word_shape(form) == shape for shape in range(4)),
            0,
            word in gazetteer.first_names,
            gazetteer.first_names.get(word, 0),
            word in gazetteer.surnames,
            *(form[0] in marks for marks in _MARKS),
            form[0].isdigit(),
        ]

    known = {form: of_form(form) for form in {"a", *words.forms}}
    features = np.zeros((len(words), len(known["a"]) + 3), np.float32)
    for index, form in enumerate(words.forms):
        features[index] = [*known[form], "\n" in words.gap_before(index), 0, 0]
    for turn in turns:
        features[turn.start : turn.stop, 4] = not features[turn.start : turn.stop, 0].all()
        features[turn.start, -2] = features[turn.stop - 1, -1] = 1
    return features
