"""Precision, recall and F1 from counts."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import TypeVar

Label = TypeVar("Label", bound=Hashable)


@dataclass
class ConfusionCounts:
    """The numbers of gold items, of predicted items, and of predictions that are right."""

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
    """`part` as a percentage of `whole`, or 0 if `whole` is 0."""
    return 100 * part / whole if whole else 0.0


def count_by_class(
    gold: Sequence[Label], predicted: Sequence[Label]
) -> dict[Label, ConfusionCounts]:
    """Count the gold, predicted and right items of each class that occurs in `gold`.

    Args:
        gold: The right class of each item.
        predicted: The predicted class of each item.
    """
    counts = {label: ConfusionCounts() for label in gold}
    for expected, actual in zip(gold, predicted, strict=True):
        counts[expected].gold += 1
        if actual in counts:
            counts[actual].predicted += 1
        if actual == expected:
            counts[expected].right += 1
    return counts


def macro_f1(gold: Sequence[Label], predicted: Sequence[Label]) -> float:
    """The mean F1 in percent over the classes that occur in `gold`.

    Args:
        gold: The right class of each item.
        predicted: The predicted class of each item.
    """
    scores = [counts.report()["f1"] for counts in count_by_class(gold, predicted).values()]
    return sum(scores) / len(scores) if scores else 0.0
