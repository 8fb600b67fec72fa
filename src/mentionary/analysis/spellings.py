"""Counting how a name is written, with one rule for ties."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from mentionary.document import Mention


@dataclass(slots=True)
class NameUses:
    """The mentions of one name, which may differ in case, number and type.

    Attributes:
        spellings: How often each spelling occurs.
        types: How many mentions were given each type.
        total_score: The sum of the mentions' scores.
    """

    spellings: Counter[str] = field(default_factory=Counter)
    types: Counter[str] = field(default_factory=Counter)
    total_score: float = 0.0

    def add(self, mention: Mention) -> None:
        """Count one more `mention` of the name."""
        self.spellings[spelling_of(mention)] += 1
        self.types[mention.type] += 1
        self.total_score += mention.score

    @property
    def count(self) -> int:
        """How many mentions there are."""
        return self.spellings.total()

    @property
    def name(self) -> str:
        """The commonest spelling."""
        return commonest(self.spellings)

    @property
    def type(self) -> str:
        """The commonest type."""
        return commonest(self.types)

    @property
    def mean_score(self) -> float:
        """The mean of the mentions' scores."""
        return self.total_score / self.count


def spelling_of(mention: Mention) -> str:
    """The text of a `mention` with one space between its words, even across a line break."""
    return " ".join(mention.text.split())


def ranked(counts: Mapping[str, int]) -> list[str]:
    """The keys of `counts`, the commonest first.

    A tie goes to the last by sort, and so to small letters. The order of the input never matters.
    """
    return sorted(counts, key=lambda text: (counts[text], text), reverse=True)


def commonest(counts: Mapping[str, int]) -> str:
    """The commonest key of `counts`, which must not be empty. Ties go as in `ranked`."""
    return max(counts, key=lambda text: (counts[text], text))
