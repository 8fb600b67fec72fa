"""Precision, recall and F1 from counts."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import TypeVar

Label = TypeVar("Label", bound=Hashable)


@dataclass
class Counts:
    """How many were expected, how many were predicted, and how many of those were right."""

    gold: int = 0
    predicted: int = 0
    right: int = 0

    def report(self) -> dict[str, float]:
        """`precision`, `recall` and `f1` in percent, and the three counts."""
        return {
            "precision": percent(self.right, self.predicted),
            "recall": percent(self.right, self.gold),
            "f1": percent(2 * self.right, self.gold + self.predicted),
            "gold": self.gold,
            "predicted": self.predicted,
            "right": self.right,
        }


def percent(part: float, whole: float) -> float:
    """`part` in percent of `whole`, or 0 if that is nothing."""
    return 100 * part / whole if whole else 0.0


def count_by_class(gold: Sequence[Label], predicted: Sequence[Label]) -> dict[Label, Counts]:
    """The counts of each class that occurs in `gold`, given one label an item."""
    hits = Counter(right for right, guess in zip(gold, predicted, strict=True) if right == guess)
    guessed = Counter(predicted)
    return {label: Counts(n, guessed[label], hits[label]) for label, n in Counter(gold).items()}


def macro_f1(gold: Sequence[Label], predicted: Sequence[Label]) -> float:
    """The mean F1 in percent over the classes that occur in `gold`."""
    scores = [counts.report()["f1"] for counts in count_by_class(gold, predicted).values()]
    return sum(scores) / len(scores) if scores else 0.0
