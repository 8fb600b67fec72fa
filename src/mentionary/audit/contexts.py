"""How well the words around a name suit its type."""

import math
from collections import Counter, defaultdict
from statistics import fmean

from mentionary.audit.usage import Usage, Uses

_SMOOTHING = 0.5


def context_fits(usage: Usage) -> dict[str, float]:
    """For each matched name, the mean log odds of its neighbours under its type against chance.

    The name's own matches are left out of its type's counts, so that junk cannot vouch for itself.
    """
    neighbours = {name: _neighbours(uses) for name, uses in usage.names.items()}
    by_type: defaultdict[str, Counter[tuple[int, str]]] = defaultdict(Counter)
    for name, uses in usage.names.items():
        by_type[uses.entries[0].type].update(neighbours[name])
    totals = {type: counts.total() for type, counts in by_type.items()}
    words = usage.background.total()

    def fit(name: str, uses: Uses) -> float:
        type, of_name = uses.entries[0].type, neighbours[name]
        other_uses = (totals[type] - of_name.total()) / 2

        def log_odds(side: int, word: str) -> float:
            seen = by_type[type][side, word] - of_name[side, word]
            expected = other_uses * usage.background[word] / words
            return math.log((seen + _SMOOTHING) / (expected + _SMOOTHING))

        return fmean(log_odds(0, before) + log_odds(1, after) for before, after in uses.contexts)

    return {name: fit(name, uses) for name, uses in usage.names.items()}


def _neighbours(uses: Uses) -> Counter[tuple[int, str]]:
    """Counts by side and word, scaled down so that common names do not speak for their type."""
    counts = Counter(neighbour for context in uses.contexts for neighbour in enumerate(context))
    scale = math.sqrt(len(uses.contexts))
    return Counter({neighbour: count / scale for neighbour, count in counts.items()})
