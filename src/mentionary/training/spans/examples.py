"""Labelled sentences as a model sees them, and the negatives that are drawn from them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mentionary.text.passages import Passage
from mentionary.text.words import word_forms
from mentionary.training.data.labels import Sentence

ABSENT = -1  # in place of a negative, where a short passage has too few


@dataclass(frozen=True)
class LabelledPassage:
    """A passage, with what is known of its spans.

    Attributes:
        passage: The tokens and the candidate spans.
        targets: (spans, types): 1 for a positive, 0 for a negative, and NaN for unlabelled.
        is_complete: Whether the user vouches for the negatives.
    """

    passage: Passage
    targets: NDArray[np.float32]
    is_complete: bool = False

    def may_be_missed(self) -> NDArray[np.bool_]:
        """(spans,), which could be mentions that the labels lack, as they overlap no positive."""
        spans = self.passage.spans
        if self.is_complete:
            return np.zeros(len(spans), bool)
        is_free = np.ones(len(spans), bool)
        for start, stop in spans[(self.targets == 1).any(axis=1)]:
            is_free &= (spans[:, 1] <= start) | (spans[:, 0] >= stop)
        return is_free


def label_passages(
    sentence: Sentence,
    cut: Callable[[Sequence[str], Sequence[range]], Iterable[Passage]],
    types: Sequence[str],
) -> Iterator[LabelledPassage]:
    """Cut a sentence into passages, and lay its labels over their spans.

    Args:
        sentence: The labelled text.
        cut: Tokenises the given ranges of some words for the model.
        types: In the order of the model's outputs. A label of another type is passed over.
    """
    words = word_forms(sentence.text)
    for passage in cut(words, [range(len(words))]):
        spans = passage.spans + passage.first_word
        starts, stops = spans.T
        targets = np.zeros((len(starts), len(types)), np.float32)
        for label in sentence.labels:
            label_types = label.types or types
            columns = [types.index(type) for type in label_types if type in types]
            is_labelled_span = (starts == label.start) & (stops == label.stop)
            is_positive = len(label.types) == 1
            targets[np.ix_(is_labelled_span, columns)] = 1 if is_positive else np.nan
        yield LabelledPassage(passage, targets, sentence.is_complete)


def sample_negatives(
    batch: Sequence[LabelledPassage],
    usable: NDArray[np.bool_],
    count: int,
    rng: np.random.Generator,
) -> tuple[NDArray[np.bool_], NDArray[np.int64]]:
    """Draw `count` usable spans for each positive from its passage, and for a passage with none.

    Args:
        batch: The passages.
        usable: (spans,), which of all their spans may be negatives.
        count: How many to draw.
        rng: The source of the draws.

    Returns:
        Which of the batch's spans are positive or were drawn, (spans,). And each positive followed
        by its negatives, (positives, 1 + count), as indices into the flattened (spans, types).
    """
    counted = np.zeros(len(usable), bool)
    contrasts = []
    start = 0
    for labelled in batch:
        span_count, type_count = labelled.targets.shape
        pool = start + np.flatnonzero(usable[start : start + span_count])
        positives = np.argwhere(labelled.targets == 1)
        for span, column in positives:
            negatives = rng.permutation(pool)[:count]
            drawn = np.append(start + span, negatives)
            counted[drawn] = True
            flat_indices = drawn * type_count + column
            padding = (0, count - len(negatives))
            contrasts.append(np.pad(flat_indices, padding, constant_values=ABSENT))
        if not len(positives):
            counted[rng.permutation(pool)[:count]] = True
        start += span_count
    return counted, np.array(contrasts, np.int64).reshape(-1, 1 + count)
