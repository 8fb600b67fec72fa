"""Labelled sentences, the markup that they are written in, and variations on them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mentionary.assertion.cues import find_cues
from mentionary.assertion.passages import AssertionPassage, tokenise
from mentionary.document import Assertion, Document, Mention
from mentionary.text.words import split_words, word_forms

_MARKED_MENTION = re.compile(r"\[([-?]?)([^\]]+)\]")
_MARKS: dict[str, Assertion] = {"": "present", "-": "negated", "?": "possible"}

# The probability of each variation.
_RENAME = 0.3
_NARROW = 0.15
_EXTEND_TO_LIST = 0.06
_JOIN = 0.25
_DROP_COMMAS = 0.1
_DROP_STOP = 0.15
_WRAP = 0.05

_LONGEST_LIST = 8  # names
# What stands between two joined sentences. One that is listed twice is drawn twice as often.
_JOINTS = (". ", ". ", ".\n", "\n", "\n", "; ", ", ", " ", ", and ", ", but ")


class Piece(NamedTuple):
    """A stretch of a sentence: a mention with its assertion, or the text between mentions."""

    text: str
    assertion: Assertion | None = None


Example = list[Piece]


def parse_example(line: str) -> Example:
    r"""Read a sentence such as `A [cough] but no [-fever], perhaps a [?cold].`

    Args:
        line: Brackets mark a mention: negated with "-", possible with "?", and otherwise present.
            `\n` stands for a line break.
    """
    line = line.replace(r"\n", "\n")
    pieces = []
    position = 0
    for match in _MARKED_MENTION.finditer(line):
        mark, name = match.groups()
        pieces.append(Piece(line[position : match.start()]))
        pieces.append(Piece(name, _MARKS[mark]))
        position = match.end()
    pieces.append(Piece(line[position:]))
    return pieces


def as_document(example: Example) -> Document:
    """Turn `example` into a document with gold mentions."""
    text = ""
    mentions = []
    for piece in example:
        if piece.assertion:
            end = len(text) + len(piece.text)
            mentions.append(Mention(len(text), end, piece.text, "Thing", assertion=piece.assertion))
        text += piece.text
    return Document(text, mentions=mentions)


def as_example(document: Document) -> Example:
    """Turn a labelled `document` into an example. Of mentions that overlap, the first is kept."""
    pieces = []
    position = 0
    for mention in sorted(document.mentions, key=lambda mention: mention.start):
        if mention.start >= position:
            pieces.append(Piece(document.text[position : mention.start]))
            pieces.append(Piece(mention.text, mention.assertion))
            position = mention.end
    return [*pieces, Piece(document.text[position:])]


def as_passage(example: Example) -> AssertionPassage:
    """Tokenise `example` with all its mentions in order, whether or not a cue reaches them."""
    document = as_document(example)
    words = split_words(document.text)
    mentions = {}
    for number, mention in enumerate(document.mentions):
        mentions[number] = range(*words.covering(mention.start, mention.end))
    return tokenise(words, range(len(words)), find_cues(words.forms), mentions)


class Variations:
    """Varies examples in ways that keep their labels.

    Other names stop the classifier from learning that "explosion" is mostly possible. Lists, joined
    sentences and lost punctuation teach it how far a cue reaches.

    Args:
        examples: Where other names and sentences are drawn from.
    """

    def __init__(self, examples: Sequence[Example]) -> None:
        self._examples = examples
        names: set[str] = set()
        for example in examples:
            names.update(piece.text for piece in example if piece.assertion)
        self._names = sorted(filter(_is_free_of_cues, names))
        self._replaceable = set(self._names)

    def vary(self, example: Example, rng: np.random.Generator) -> Example:
        """Make one random variation, which may be the example itself.

        Args:
            example: It is not changed.
            rng: The source of randomness.
        """
        if rng.random() < _JOIN:
            other = self._examples[int(rng.integers(len(self._examples)))]
            example = _joined(example, other, rng)
        renamed = []
        for piece in example:
            renamed += self._renamed(piece, rng)
        example = renamed
        if rng.random() < _DROP_COMMAS:
            example = [piece._replace(text=piece.text.replace(",", "")) for piece in example]
        if rng.random() < _DROP_STOP:
            example = _without_stop(example)
        if rng.random() < _WRAP:
            example = _wrapped_in_capitals(example, rng)
        return example

    def _renamed(self, piece: Piece, rng: np.random.Generator) -> list[Piece]:
        """A mention as it is, or renamed, narrowed to its last word, or extended to a list."""
        if not piece.assertion or piece.text not in self._replaceable:
            return [piece]

        def another() -> Piece:
            return piece._replace(text=self._names[int(rng.integers(len(self._names)))])

        pieces = [another() if rng.random() < _RENAME else piece]
        if rng.random() < _NARROW:  # a list may hold "pain" where the text has "chest pain"
            modifiers, space, head = pieces[0].text.rpartition(" ")
            pieces = [Piece(modifiers + space), piece._replace(text=head)]
        if rng.random() < _EXTEND_TO_LIST:
            for _ in range(rng.integers(_LONGEST_LIST - 1)):
                pieces += [Piece(", "), another()]
            conjunction = " and " if piece.assertion == "present" else " or "
            last_joint = str(rng.choice([conjunction, f",{conjunction}", ", "]))
            pieces += [Piece(last_joint), another()]
        return pieces


def _is_free_of_cues(name: str) -> bool:
    return not find_cues(word_forms(name))


def _without_stop(example: Example) -> Example:
    *pieces, last = example
    return [*pieces, last._replace(text=last.text.removesuffix("."))]


def _joined(first: Example, second: Example, rng: np.random.Generator) -> Example:
    """Two sentences as one, as the splitter leaves them where a stop or a capital is missing."""
    joint = str(rng.choice(_JOINTS))
    return [*_without_stop(first), Piece(joint), *second]


def _wrapped_in_capitals(example: Example, rng: np.random.Generator) -> Example:
    """Put an example in capitals and break a line, where no small letter shows that it goes on."""
    pieces = [piece._replace(text=piece.text.upper()) for piece in example]
    index = int(rng.integers(len(pieces)))
    pieces[index] = pieces[index]._replace(text=pieces[index].text.replace(" ", "\n", 1))
    return pieces
