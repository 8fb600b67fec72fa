"""The tagger: one reading of a document, which the finder and both resolvers share."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import chain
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
_GRAPH = "tagger.onnx"
_NAMES = "names.json"
# Columns of `word_features`. Training hides those of case and of the gazetteer at times.
CASE_COLUMNS = slice(0, 5)
GAZETTEER_COLUMNS = slice(5, 8)
_LOWER_CASE, _TURN_HAS_CAPITALS = 0, 4
_AFTER_LINE_BREAK, _OPENS_TURN, _CLOSES_TURN = -3, -2, -1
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
COLUMNS = {label: column for column, label in enumerate(chain.from_iterable(GROUPS))}


@dataclass(frozen=True)
class Gazetteer:
    """Common names of people, without case.

    Attributes:
        first_names: The gender of each first name, from 1 for masculine to -1 for feminine.
        surnames: Family names.
    """

    first_names: Mapping[str, float]
    surnames: frozenset[str]


@dataclass(frozen=True)
class TaggerOutput:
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
        """The probability that the word at one index has one of some labels of a group."""
        return float(sum(self.labels[word, COLUMNS[label]] for label in labels))


class Tagger:
    """A BiLSTM over an encoder's word vectors, and over case, punctuation and common names.

    Args:
        encoder: Gives the word vectors.
        graph: The BiLSTM. `TaggerModel` describes it.
        gazetteer: The common names.
    """

    def __init__(self, encoder: FrozenEncoder, graph: Graph, gazetteer: Gazetteer) -> None:
        self.encoder = encoder
        self.graph = graph
        self.gazetteer = gazetteer
        self._last: tuple[object, TaggerOutput] | None = None

    def __reduce__(self) -> tuple[type["Tagger"], tuple[FrozenEncoder, Graph, Gazetteer]]:
        return Tagger, (self.encoder, self.graph, self.gazetteer)

    def read(self, document: Document, vectors: Halves | None = None) -> TaggerOutput:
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
        labels = np.zeros((len(words), len(COLUMNS)), np.float32)
        states = []
        pointers = np.zeros((len(words), POINTER_SIZE), np.float16)
        start = 0
        stretches = word_vectors(self.encoder, words) if vectors is None else [vectors]
        for stretch in stretches:
            part = slice(start, start + len(stretch))
            layers, pointers[part] = split_pointers(stretch)
            inputs = {"vectors": layers[None].astype(np.float32), "features": features[None, part]}
            [stretch_labels], [stretch_states] = self.graph(inputs)
            labels[part] = stretch_labels
            states.append(stretch_states.astype(np.float16))
            start = part.stop
        all_states = np.vstack(states) if states else np.zeros((0, 0), np.float16)
        reading = TaggerOutput(words, turns, labels, all_states, pointers)
        self._last = key, reading
        return reading

    def files(self) -> dict[str, bytes]:
        """The content of the files that store this tagger, by name."""
        names = {"first": self.gazetteer.first_names, "last": sorted(self.gazetteer.surnames)}
        listed = json.dumps(names, ensure_ascii=False, separators=(",", ":"))
        return self.encoder.files() | {_GRAPH: self.graph.model, _NAMES: listed.encode()}

    @classmethod
    def restore(cls, files: Mapping[str, bytes]) -> "Tagger":
        """Read what `files` gave. A finder and a linker with equal files share one tagger."""
        key = hashlib.sha256(files[_GRAPH] + files[_NAMES]).hexdigest()
        tagger = _loaded.get(key)
        if tagger is None:
            names = json.loads(files[_NAMES])
            tagger = _loaded[key] = cls(
                FrozenEncoder.restore(files),
                Graph(files[_GRAPH]),
                Gazetteer(names["first"], frozenset(names["last"])),
            )
        return tagger


def word_features(words: Words, turns: Sequence[range], gazetteer: Gazetteer) -> Floats:
    """What the uncased encoder cannot see of each word, (words, features).

    Args:
        words: A document's words.
        turns: The words of each turn.
        gazetteer: Common names.
    """
    by_form = {form: _form_features(form, gazetteer) for form in set(words.forms)}
    width = len(_form_features("a", gazetteer))
    features = np.zeros((len(words), width + 3), np.float32)
    for index, form in enumerate(words.forms):
        features[index, :width] = by_form[form]
        features[index, _AFTER_LINE_BREAK] = "\n" in words.gap_before(index)
    for turn in turns:
        in_turn = features[turn.start : turn.stop]
        in_turn[:, _TURN_HAS_CAPITALS] = not in_turn[:, _LOWER_CASE].all()
        in_turn[0, _OPENS_TURN] = 1
        in_turn[-1, _CLOSES_TURN] = 1
    return features


def _form_features(form: str, gazetteer: Gazetteer) -> list[float]:
    """The features that a word has wherever it stands."""
    word = plain(form)
    features: list[float] = [word_shape(form) == shape for shape in range(4)]
    features.append(0)  # the place of _TURN_HAS_CAPITALS
    features.append(word in gazetteer.first_names)
    features.append(gazetteer.first_names.get(word, 0))
    features.append(word in gazetteer.surnames)
    features.extend(form[0] in marks for marks in _MARKS)
    features.append(form[0].isdigit())
    return features
