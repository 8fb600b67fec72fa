"""Labelling a corpus by lookup, and keeping a sample of it that is spread over the entries."""

import heapq
import random
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from mentionary.document import Document
from mentionary.find.lookup import listed_mentions
from mentionary.find.short_forms import apply_abbreviations
from mentionary.lexicon.matching import Matcher
from mentionary.text.sentences import split_sentences, windows
from mentionary.text.words import split_words
from mentionary.training.loop import Run

_LONGEST_SENTENCE = 120  # words; a longer one is sampled in parts
_UNMATCHED_SHARE = 1 / 3


class Label(NamedTuple):
    """A span of a sentence's words, which is one of `types`. With none, it may be anything."""

    start: int
    stop: int
    types: tuple[str, ...]


class Sentence(NamedTuple):
    """A sentence with what lookup found in it."""

    text: str
    size: int  # in words
    labels: list[Label]


@dataclass
class Sample:
    """The sentences to train on, and counts over the whole corpus."""

    sentences: list[Sentence] = field(default_factory=list)
    documents: int = 0
    words: int = 0
    matches: Counter[str] = field(default_factory=Counter)  # by entry id


def draw_sample(documents: Iterable[Document], matcher: Matcher, size: int, run: Run) -> Sample:
    """Read the corpus once, holding about `size` words at most.

    A sentence's chance falls with how often its rarest entry was met before, so that common
    names do not crowd out the rest. Sentences without a match get a fixed share.
    """
    rng = random.Random(run.seed)
    sample = Sample()
    matched, unmatched = _Reservoir(size), _Reservoir(size * _UNMATCHED_SHARE)
    for document in documents:
        for sentence, entry_ids in _label(document, matcher):
            sample.words += sentence.size
            sample.matches.update(entry_ids)
            rarest = min((sample.matches[entry_id] for entry_id in entry_ids), default=1)
            (matched if sentence.labels else unmatched).offer(sentence, rng.random() * rarest)
        sample.documents += 1
        run.progress.advance("Reading documents", sample.documents)
    run.progress.advance("Reading documents", sample.documents, sample.documents)
    unmatched.shrink(matched.words * _UNMATCHED_SHARE / (1 - _UNMATCHED_SHARE))
    matched.shrink(size - unmatched.words)
    sample.sentences = [*matched, *unmatched]
    return sample


def _label(document: Document, matcher: Matcher) -> Iterator[tuple[Sentence, list[str]]]:
    """Each sentence, with the ids of the entries that it matches."""
    words = split_words(document.text)
    matches = {(match.start, match.end): match for match in matcher.find(words)}
    found: dict[tuple[int, int], tuple[tuple[str, ...], str]] = {
        span: ((), "") for span, match in matches.items() if not match.certain
    }
    for mention in apply_abbreviations(listed_mentions(document, matches.values()), words):
        span = (mention.start, mention.end)
        if mention.source == "lexicon":
            entries = matches[span].entries
            found[span] = (tuple(sorted({entry.type for entry in entries})), entries[0].id)
        else:
            found[span] = ((mention.type,), "")
    pending = [
        (bisect_left(words.starts, start), bisect_left(words.starts, end), types, entry_id)
        for (start, end), (types, entry_id) in sorted(found.items(), reverse=True)
    ]
    sizes = [1] * len(words)
    for sentence in split_sentences(words, document.turns):
        for part, _ in windows(sentence, sizes, limit=_LONGEST_SENTENCE, overlap=0):
            labels, entry_ids = [], []
            while pending and pending[-1][0] < part.stop:
                start, stop, types, entry_id = pending.pop()
                labels.append(Label(start - part.start, stop - part.start, types))
                entry_ids += [entry_id] if entry_id else []
            yield Sentence(words.surface(part.start, part.stop), len(part), labels), entry_ids


class _Reservoir:
    """The sentences with the lowest keys, within a number of words."""

    def __init__(self, limit: float) -> None:
        self.words = 0
        self._limit = limit
        self._heap: list[tuple[float, Sentence]] = []

    def __iter__(self) -> Iterator[Sentence]:
        return (sentence for _, sentence in sorted(self._heap))

    def offer(self, sentence: Sentence, key: float) -> None:
        heapq.heappush(self._heap, (-key, sentence))
        self.words += sentence.size
        self.shrink(self._limit)

    def shrink(self, limit: float) -> None:
        while self.words > limit and len(self._heap) > 1:
            self.words -= heapq.heappop(self._heap)[1].size
