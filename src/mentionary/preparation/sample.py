"""Reading a corpus once, and keeping a sample of it that is spread over the entries."""

import heapq
import random
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from mentionary.audit.usage import Usage
from mentionary.document import Document
from mentionary.lexicon.matching import Match
from mentionary.text.abbreviations import find_definitions
from mentionary.text.sentences import short_sentences
from mentionary.text.words import Words
from mentionary.utils.progress import Progress

_UNMATCHED_SHARE = 1 / 3  # of the sample. Unlisted names also stand where no listed one does
_EXCERPT_SENTENCES = 100  # a longer document gives several excerpts


class _Candidate(NamedTuple):
    """A sentence that may be drawn.

    Attributes:
        excerpt: The number of its document, and of its excerpt within that document.
        size: Its number of words.
        texts: The sentence and those that define its abbreviations, by their position.
    """

    excerpt: tuple[int, int]
    size: int
    texts: dict[int, str]


def draw_sample(
    documents: Iterable[Document], usage: Usage, size: int, *, seed: int, progress: Progress
) -> list[Document]:
    """Sample the sentences of a corpus, and join those of each document into an excerpt.

    A sentence's chance falls with how often its rarest name was met before, so that common
    names do not crowd out the rest. Sentences without a match get a third of the sample, and
    whatever the others leave.

    Args:
        documents: The corpus, which is read once.
        usage: Counts each document, and finds its matches.
        size: How many words to keep.
        seed: Decides the sample.
        progress: Gets the count of documents.
    """
    rng = random.Random(seed)
    matched = _Reservoir(size)
    unmatched = _Reservoir(size)
    for number, document in enumerate(documents):
        words, matches = usage.add(document)
        for candidate, sentence_matches in _candidates(number, document, words, matches):
            if sentence_matches:
                rarest_count = min(usage.names[match.name].count for match in sentence_matches)
                matched.offer(candidate, rng.random() * rarest_count)
            else:
                unmatched.offer(candidate, rng.random())
        progress.advance("Reading documents", usage.documents)
    progress.advance("Reading documents", usage.documents, usage.documents)

    unmatched.shrink(max(size * _UNMATCHED_SHARE, size - matched.words))
    matched.shrink(size - unmatched.words)
    return _excerpts([*matched, *unmatched])


def even_sample(documents: Sequence[Document], characters: int) -> Sequence[Document]:
    """Take every n-th document.

    Args:
        documents: The corpus.
        characters: About the most that the sample may hold.
    """
    total = sum(len(document.text) for document in documents)
    stride = total // characters + 1
    return documents[::stride]


def _candidates(
    number: int, document: Document, words: Words, matches: Sequence[Match]
) -> Iterator[tuple[_Candidate, Sequence[Match]]]:
    """Each sentence of the corpus's `number`-th document, with the matches that start in it."""
    sentences = list(short_sentences(words, document.turns))
    texts = [words.surface(sentence.start, sentence.stop) for sentence in sentences]
    sentence_starts = [words.starts[sentence.start] for sentence in sentences]
    match_starts = [match.start for match in matches]

    defining_sentence = {}
    for abbreviation, definition in find_definitions(document.text).items():
        defining_sentence[abbreviation] = bisect_right(sentence_starts, definition.start) - 1

    for position, sentence in enumerate(sentences):
        needed = {position: texts[position]}
        for form in words.forms[sentence.start : sentence.stop]:
            if form in defining_sentence:
                needed[defining_sentence[form]] = texts[defining_sentence[form]]
        excerpt = (number, position // _EXCERPT_SENTENCES)

        start, end = words.offsets(sentence.start, sentence.stop)
        first_match = bisect_left(match_starts, start)
        stop_match = bisect_left(match_starts, end)
        yield _Candidate(excerpt, len(sentence), needed), matches[first_match:stop_match]


def _excerpts(drawn: Iterable[_Candidate]) -> list[Document]:
    """Join the drawn sentences of each excerpt into a document, in the order of the corpus."""
    texts_by_excerpt: defaultdict[tuple[int, int], dict[int, str]] = defaultdict(dict)
    for candidate in drawn:
        texts_by_excerpt[candidate.excerpt].update(candidate.texts)

    excerpts = []
    for _, texts in sorted(texts_by_excerpt.items()):
        in_order = [texts[position] for position in sorted(texts)]
        excerpts.append(Document("\n\n".join(in_order)))
    return excerpts


class _Reservoir:
    """Keeps the sentences with the lowest random keys, up to a number of words."""

    def __init__(self, limit: float) -> None:
        self.words = 0
        self._limit = limit
        self._heap: list[tuple[float, _Candidate]] = []  # keys are negated: the highest is on top

    def __iter__(self) -> Iterator[_Candidate]:
        return (candidate for _, candidate in self._heap)

    def offer(self, candidate: _Candidate, key: float) -> None:
        heapq.heappush(self._heap, (-key, candidate))
        self.words += candidate.size
        self.shrink(self._limit)

    def shrink(self, limit: float) -> None:
        while self.words > limit and len(self._heap) > 1:
            _, dropped = heapq.heappop(self._heap)
            self.words -= dropped.size
