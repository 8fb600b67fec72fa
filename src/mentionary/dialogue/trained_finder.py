"""The finder that `train-dialogue` trains: a small tagger over a frozen encoder's word vectors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mentionary.component import Finder
from mentionary.dialogue import english
from mentionary.dialogue.cast import Cast
from mentionary.dialogue.encoder import FrozenEncoder
from mentionary.dialogue.english import Kind, kind_of, plain
from mentionary.dialogue.known_words import is_known_name, is_personal_pronoun, listed_names
from mentionary.dialogue.scene import split_turns
from mentionary.document import PERSON, Document, Mention
from mentionary.lexicon.matching import Matcher
from mentionary.text.overlaps import keep_longest
from mentionary.text.words import Words, split_words
from mentionary.utils.onnx import Graph
from mentionary.utils.vectors import Floats

TAGS = OUTSIDE, BEGINS, CONTINUES = range(3)
_GRAPH = "people.onnx"
_ANTECEDENT_WORDS = 12  # before a "they", in which a plural of things is taken to be what it means
_MID_SENTENCE_CAPITAL = 2  # the column of `word_shapes` that marks one


@dataclass(frozen=True, kw_only=True)
class TrainedFinder(Finder):
    """Finds what may refer to a person in English speech: pronouns, names and nouns.

    Both thresholds were chosen on Emory's season 3.

    Attributes:
        graph: The tagger. From word vectors and shapes it gives (words, 3) probabilities of tags.
        encoder: What gives the word vectors.
        threshold: The least score of a name or noun.
        least_for_a_known_name: The least score of the name of a speaker or an entry.
    """

    kind = "people"

    graph: Graph
    encoder: FrozenEncoder
    threshold: float = 0.4
    least_for_a_known_name: float = 0.02

    def find(
        self, documents: Sequence[Document], matcher: Matcher, threshold: float | None
    ) -> list[list[Mention]]:
        if threshold is None:
            threshold = self.threshold
        return [self._find(document, matcher, threshold) for document in documents]

    def _find(self, document: Document, matcher: Matcher, threshold: float) -> list[Mention]:
        words = split_words(document.text)
        turns, labels = split_turns(document, words)
        shapes = word_shapes(words, turns)
        tags = self._tag(words, turns, shapes)
        scores = tags[:, BEGINS] + tags[:, CONTINUES]
        continues = tags[:, CONTINUES] > tags[:, BEGINS]

        # A name of the cast needs less. At the start of a sentence it needs something, since only
        # the tagger tells "Mark agrees" from "Mark it done".
        cast = Cast(matcher.lexicon, chain.from_iterable(labels), {})
        has_capital = shapes[:, _MID_SENTENCE_CAPITAL] > 0
        is_plausible = has_capital | (scores >= self.least_for_a_known_name)
        for index in np.flatnonzero(is_plausible & (scores < threshold)).tolist():
            if is_known_name(words.forms[index], cast):
                scores[index] = threshold
        is_person = scores >= threshold

        span_scores = {}
        for turn in turns:
            for index in turn:
                is_pronoun = is_personal_pronoun(words, index, turn)
                if is_pronoun and not _follows_things(words, index, turn):
                    span_scores[index, index + 1] = 1.0
            tagged = [index for index in turn if is_person[index]]
            for start, stop in _join_words(words, tagged, continues):
                span_scores[start, stop] = round(float(scores[start:stop].max()), 4)
        mentions = []
        for (start, stop), score in span_scores.items():
            text = words.surface(start, stop)
            mentions.append(Mention(*words.offsets(start, stop), text, PERSON, score, "model"))
        return keep_longest([*listed_names(document, matcher, words, mentions), *mentions])

    def _tag(self, words: Words, turns: Sequence[range], shapes: Floats) -> Floats:
        """(words, 3): the probability of each tag. Words that the encoder skips have zeros."""

        def tag(indices: NDArray[np.int64], states: Floats) -> tuple[NDArray[np.int64], Floats]:
            return indices, self.graph({"states": states, "shapes": shapes[indices]})[0]

        tags = np.zeros((len(words), len(TAGS)), np.float32)
        for indices, probabilities in self.encoder.read(words, turns, tag):
            tags[indices] = probabilities
        return tags

    def settings(self) -> dict[str, Any]:
        constants = {
            "threshold": self.threshold,
            "least_for_a_known_name": self.least_for_a_known_name,
        }
        return {"constants": constants}

    def files(self) -> dict[str, bytes]:
        return self.encoder.files() | {_GRAPH: self.graph.model}

    @classmethod
    def restore(cls, settings: Mapping[str, Any], files: Mapping[str, bytes]) -> Self:
        encoder = FrozenEncoder.restore(files)
        return cls(graph=Graph(files[_GRAPH]), encoder=encoder, **settings["constants"])


def word_shapes(words: Words, turns: Sequence[range]) -> Floats:
    """What an uncased encoder cannot see of each word and its neighbours.

    Args:
        words: A document's words.
        turns: The words of each turn. The edge of a turn counts as a full stop.

    Returns:
        (words, 11): whether the word has a capital, is all capitals, and has a capital within a
        sentence; then the case and punctuation of the word before, and of the word after.
    """
    shapes = np.zeros((len(words), 4), np.float32)
    for index, form in enumerate(words.forms):
        shapes[index] = form[0].isupper(), form.isupper(), form in ".!?", form == ","
    full_stop = (0, 0, 1, 0)
    before = np.roll(shapes, 1, axis=0)
    before[[turn.start for turn in turns]] = full_stop
    after = np.roll(shapes, -1, axis=0)
    after[[turn.stop - 1 for turn in turns]] = full_stop
    mid_sentence_capital = shapes[:, :1] * (1 - before[:, 2:3])
    return np.hstack([shapes[:, :2], mid_sentence_capital, before, after])


def _follows_things(words: Words, index: int, turn: range) -> bool:
    """Whether a word is the "they" of "the tests passed, and they are quick"."""
    if plain(words.forms[index]) not in english.THIRD_PLURAL:
        return False
    before = words.forms[max(index - _ANTECEDENT_WORDS, turn.start) : index]
    return any(english.is_plural_of_things(plain(form)) for form in before)


def _join_words(
    words: Words, indices: Sequence[int], continues: NDArray[np.bool_]
) -> list[tuple[int, int]]:
    """Join the tagged words at some indices into spans. A name leaves out its title."""
    spans: list[tuple[int, int]] = []
    for index in indices:
        form = words.forms[index]
        if not form[0].isalpha() or kind_of(form).is_pronoun:
            continue
        start = index
        if spans and index - spans[-1][1] <= 1:
            last = spans[-1][1] - 1
            if _is_title_of(words, last, index):
                spans.pop()
            elif _goes_on(words, last, index, is_tagged_so=bool(continues[index])):
                start, _ = spans.pop()
        spans.append((start, index + 1))
    return spans


def _is_title_of(words: Words, title: int, name: int) -> bool:
    between = words.text[words.ends[title] : words.starts[name]]
    is_title = plain(words.forms[title]) in english.TITLES
    return is_title and words.forms[name][0].isupper() and not between.strip(". ")


def _goes_on(words: Words, last: int, index: int, *, is_tagged_so: bool) -> bool:
    """Whether the word at `index` belongs to the span whose last word is at `last`."""
    previous, form = words.forms[last], words.forms[index]
    are_names = kind_of(previous) == kind_of(form) == Kind.NAME
    if index == last + 1:
        return are_names or is_tagged_so
    between = words.text[words.ends[last] : words.starts[index]]
    is_stutter = form.startswith(previous)  # "R-Ross"
    return are_names and between in ("-", "'", "’") and not is_stutter
