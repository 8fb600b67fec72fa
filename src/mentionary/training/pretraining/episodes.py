"""Episodes from labelled corpora: pick some types, sample a short list, and find the rest."""

import json
import lzma
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, chain, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mentionary.text.span_inputs import MAX_WIDTH, Example, sentence_passages
from mentionary.text.subwords import SubwordTokenizer
from mentionary.text.words import word_forms
from mentionary.training.pretraining.loss import Episode

_SENTENCES = 32  # of an episode. Half are drawn at random, and half for a mention that they hold
_TYPE_COUNTS = (1, 2, 3, 4, 6, 10)
_LIST_LENGTHS = (3, 6, 12, 20, 30)  # names of each type
_MOST_EXAMPLES = 80
_LEAST_NAMES = 8  # a type with fewer leaves too little to find
_LONGEST_SENTENCE = 100  # in words. Longer ones are lists or tables, and slow
_POPULARITY = 0.8  # people list a name with odds of about its frequency to this power
_HEAD_ONLY = 0.1  # lookup often matches only the last word of a longer name
_WITHOUT_CONTEXT = 0.1  # a listed name may be absent from the text
_LISTED_WEIGHT = 0.2  # lookup finds a listed name anyway, so it teaches less
# The shares of episodes that are as written, in small letters, in capitals, and partly in capitals.
_CASINGS = (0.8, 0.1, 0.05, 0.05)

Recase = Callable[[Sequence[str]], tuple[str, ...]]


class LabelledSentence(NamedTuple):
    """A sentence's words, and the start, stop and type of each mention."""

    words: list[str]
    spans: list[tuple[int, int, str]]


class _Use(NamedTuple):
    """Where a name occurs: the number of its sentence, and its words there."""

    sentence: int
    start: int
    stop: int


def read_corpus(path: Path) -> Iterator[LabelledSentence]:
    """Read a labelled corpus, and split its words as tagging would.

    Args:
        path: JSON Lines in xz. A line has `words`, and `spans` of [start, stop, type].
    """
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        for line in lines:
            record = json.loads(line)
            parts = [word_forms(word) for word in record["words"]]
            new_index = list(accumulate(map(len, parts), initial=0))  # of each original word
            spans = []
            for start, stop, type in record["spans"]:
                spans.append((new_index[start], new_index[stop], type))
            yield LabelledSentence(list(chain.from_iterable(parts)), spans)


class LabelledCorpus:
    """One corpus to draw episodes from. Each labels only its own types, so none are mixed.

    Args:
        sentences: The text with all its mentions.

    Attributes:
        weight: Its odds of being drawn, which grow with its types and, more slowly, its size.
    """

    def __init__(self, sentences: Sequence[LabelledSentence]) -> None:
        self._sentences = [s for s in sentences if 0 < len(s.words) <= _LONGEST_SENTENCE]
        uses: dict[str, dict[str, list[_Use]]] = defaultdict(lambda: defaultdict(list))
        for number, sentence in enumerate(self._sentences):
            for start, stop, type in sentence.spans:
                if 0 < stop - start <= MAX_WIDTH:
                    uses[type][_key(sentence.words[start:stop])].append(_Use(number, start, stop))

        # For each type, a list of uses for each of its distinct names.
        self._names: dict[str, list[list[_Use]]] = {}
        for type, uses_by_name in uses.items():
            if len(uses_by_name) >= _LEAST_NAMES:
                self._names[type] = list(uses_by_name.values())
        self.weight: float = len(self._names) ** 0.5 * len(self._sentences) ** 0.3

    def episode(self, subwords: SubwordTokenizer, rng: np.random.Generator) -> Episode:
        """Draw some types, a list of their names, and sentences to search.

        Args:
            subwords: The encoder's tokenizer.
            rng: The source of every draw.
        """
        shuffled_types = rng.permutation(list(self._names))
        types: list[str] = shuffled_types[: rng.choice(_TYPE_COUNTS)].tolist()
        recase = _draw_casing(rng)
        examples: list[Example] = []
        example_types: list[int] = []
        for index, type in enumerate(types):
            for example in self._draw_list(type, _MOST_EXAMPLES // len(types), rng):
                examples.append(example._replace(words=recase(example.words)))
                example_types.append(index)
        listed = {_key(example.words[example.start : example.stop]) for example in examples}

        sentences = self._draw_sentences(types, rng)
        words = list(chain.from_iterable(recase(sentence.words) for sentence in sentences))
        firsts = list(accumulate((len(sentence.words) for sentence in sentences), initial=0))
        ranges = [range(start, stop) for start, stop in pairwise(firsts)]
        passages = list(sentence_passages(words, ranges, subwords))
        spans = np.concatenate([passage.spans + passage.first_word for passage in passages])

        targets = np.zeros((len(spans), len(types)), np.float32)
        is_name = np.zeros(len(spans), np.float32)
        weights = np.ones(len(spans), np.float32)
        rows = {(start, stop): row for row, (start, stop) in enumerate(spans.tolist())}
        for sentence, first in zip(sentences, firsts, strict=False):
            for start, stop, type in sentence.spans:
                row = rows.get((first + start, first + stop))
                if row is None:
                    continue
                is_name[row] = 1
                if type in types:
                    targets[row, types.index(type)] = 1
                if _key(sentence.words[start:stop]) in listed:
                    weights[row] = _LISTED_WEIGHT

        # A type from WordNet ends in its number: "motor vehicle#3791235".
        titles = [Example.of_title(type.partition("#")[0]) for type in types]
        return Episode(examples, example_types, titles, passages, targets, is_name, weights)

    def _draw_list(self, type: str, most: int, rng: np.random.Generator) -> Iterator[Example]:
        """Draw names as a person would list them, commonest first, each in one of its contexts."""
        names = self._names[type]
        length = min(int(rng.choice(_LIST_LENGTHS)), len(names) // 2, most)
        odds = np.array([len(uses) for uses in names]) ** _POPULARITY
        for name in rng.choice(len(names), length, replace=False, p=odds / odds.sum()):
            sentence, start, stop = names[name][rng.integers(len(names[name]))]
            words = self._sentences[sentence].words
            if rng.random() < _HEAD_ONLY:
                start = stop - 1
            if rng.random() < _WITHOUT_CONTEXT:
                yield Example(tuple(words[start:stop]), 0, stop - start)
            else:
                yield Example.in_context(words, start, stop)

    def _draw_sentences(
        self, types: Sequence[str], rng: np.random.Generator
    ) -> list[LabelledSentence]:
        numbers = rng.integers(len(self._sentences), size=_SENTENCES // 2).tolist()
        while len(numbers) < _SENTENCES:
            names = self._names[types[int(rng.integers(len(types)))]]
            uses = names[rng.integers(len(names))]
            numbers.append(uses[rng.integers(len(uses))].sentence)
        return [self._sentences[number] for number in numbers]


def _draw_casing(rng: np.random.Generator) -> Recase:
    """Choose how an episode's sentences are written, since users' text often lacks its case."""
    # Each sentence of the episode is written in one of these ways. `str` leaves a word as it is.
    casings: list[list[Callable[[str], str]]] = [[str], [str.lower], [str.upper], [str, str.upper]]
    ways = casings[rng.choice(len(casings), p=_CASINGS)]

    def recase(words: Sequence[str]) -> tuple[str, ...]:
        return tuple(map(ways[rng.integers(len(ways))], words))

    return recase


def _key(words: Sequence[str]) -> str:
    return " ".join(words).lower()
