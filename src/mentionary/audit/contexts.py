"""How well the words around a phrase suit a type."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean

from mentionary.audit.usage import Context, Usage

Neighbours = Counter[tuple[int, str]]  # by side and word
_SMOOTHING = 0.5


class Contexts:
    """The neighbours of each type's matched names."""

    def __init__(self, usage: Usage) -> None:
        self._usage = usage
        self._by_type: defaultdict[str, Neighbours] = defaultdict(Counter)
        for uses in usage.names.values():
            self._by_type[uses.entries[0].type].update(_neighbours(uses.contexts))
        self._totals = {type: counts.total() for type, counts in self._by_type.items()}
        self._words = usage.background.total()

    def fits(self) -> dict[str, float]:
        """The fit of each matched name, less its own matches: junk cannot vouch for itself."""
        return {
            name: self._fit(uses.contexts, uses.entries[0].type, _neighbours(uses.contexts))
            for name, uses in self._usage.names.items()
        }

    def best_fit(self, contexts: Sequence[Context]) -> float:
        """The fit of an unlisted phrase to the type that suits it best."""
        return max((self._fit(contexts, type, Counter()) for type in self._totals), default=0)

    def _fit(self, contexts: Sequence[Context], type: str, left_out: Neighbours) -> float:
        """The mean log odds of the neighbours under a type, against chance."""
        uses = (self._totals[type] - left_out.total()) / 2

        def log_odds(side: int, word: str) -> float:
            seen = self._by_type[type][side, word] - left_out[side, word]
            expected = uses * self._usage.background[word] / self._words
            return math.log((seen + _SMOOTHING) / (expected + _SMOOTHING))

        return fmean(log_odds(0, before) + log_odds(1, after) for before, after in contexts)


def _neighbours(contexts: Sequence[Context]) -> Neighbours:
    """Scaled down, so that common names do not speak for their type."""
    counts = Counter(neighbour for context in contexts for neighbour in enumerate(context))
    scale = math.sqrt(len(contexts))
    return Counter({neighbour: count / scale for neighbour, count in counts.items()})
