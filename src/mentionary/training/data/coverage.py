"""What follows from how much of its text a list covers."""

from typing import NamedTuple

_THIN = 0.4
_FULL = 0.75
_LEAST_NEGATIVE_SHARE = 0.1
_LEAST_THRESHOLD = 0.2


class Coverage(NamedTuple):
    """The chance that a mention is listed, or None where too few names matched to tell."""

    chance: float | None

    @property
    def is_thin(self) -> bool:
        """Whether the list lacks so many names that unmatched spans are poor negatives."""
        return self.chance is not None and self.chance < _THIN

    @property
    def negative_share(self) -> float:
        """The share of unmatched spans to keep, which divides the model's odds by that share."""
        if self.chance is None or not self.is_thin:
            return 1.0
        return max(round(_odds(self.chance) / _odds(_FULL), 2), _LEAST_NEGATIVE_SHARE)

    @property
    def threshold(self) -> float:
        """The fuller the list, the more it says against a name that it lacks."""
        if self.chance is None:
            return 0.5
        return min(max(self.chance, _LEAST_THRESHOLD), _FULL)


def _odds(probability: float) -> float:
    return probability / (1 - probability)
