"""The order in which sentences are worth checking: those that teach a model most come first.

This is active learning by weighted coverage. A sentence covers its names and its words. An item
weighs more the more sentences have it and the less sure the model is of it, and it counts only
once, so that the next sentence is unlike those before. Coverage is submodular, which lets the
greedy choice be made lazily (Minoux 1978).
"""

import heapq
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from mentionary.document import Document, Mention
from mentionary.text.normalisation import name_key

# The model gives no score to a word outside its mentions, which may still be a name that it missed.
_MIN_UNCERTAINTY = 0.1


def most_instructive(sentences: Sequence[Document], done: Iterable[Document] = ()) -> Iterator[int]:
    """Rank sentences for a person to check.

    Args:
        sentences: A document for each sentence, with the mentions that the model found.
        done: Sentences that are checked already. Their words and names have nothing more to teach.

    Yields:
        Each index into `sentences` once, the most instructive first.
    """
    uncertainties = [_uncertainty_by_item(sentence) for sentence in sentences]
    frequencies: Counter[str] = Counter()
    for by_item in uncertainties:
        frequencies.update(by_item.keys())
    covered: set[str] = set()
    for sentence in done:
        covered.update(_uncertainty_by_item(sentence))

    def gain(index: int) -> float:
        total = 0.0
        for item, uncertainty in uncertainties[index].items():
            if item not in covered:
                total += uncertainty * math.log1p(frequencies[item])
        # A long sentence covers more, but also takes longer to check.
        return total / math.sqrt(max(len(uncertainties[index]), 1))

    # A gain can only fall, so a sentence that still leads once its gain is updated is the best.
    heap = [(-gain(index), index) for index in range(len(sentences))]
    heapq.heapify(heap)
    while heap:
        _, index = heapq.heappop(heap)
        updated = (-gain(index), index)
        if heap and updated > heap[0]:
            heapq.heappush(heap, updated)
        else:
            covered.update(uncertainties[index])
            yield index


def _uncertainty_by_item(sentence: Document) -> dict[str, float]:
    """The normalised words and names of a sentence, each with the model's uncertainty about it."""
    words = [word for word in name_key(sentence.text).split() if word.isalpha()]
    by_item = dict.fromkeys(words, _MIN_UNCERTAINTY)
    for mention in sentence.mentions:
        by_item[name_key(mention.text)] = _uncertainty(mention)
    return by_item


def _uncertainty(mention: Mention) -> float:
    """The chance that a mention or its link is wrong, by the model's own scores."""
    link_score = min((entity.score for entity in mention.entities), default=1.0)
    return max(1 - mention.score * link_score, _MIN_UNCERTAINTY)
