"""How well the words around a name suit its type."""

import math
from collections import Counter, defaultdict
from statistics import fmean

from mentionary.audit.usage import NameUsage, Usage

_SMOOTHING = 0.5  # added to each count
_BEFORE = 0
_AFTER = 1

_Neighbours = Counter[tuple[int, str]]  # weighted counts, by side and word


def context_fits(usage: Usage) -> dict[str, float]:
    """Measure how typical the neighbours of each matched name are of its type.

    A name's own matches are left out of its type's counts, so that junk cannot vouch for itself.

    Args:
        usage: The corpus's matches.

    Returns:
        By name, the mean log odds of its two neighbours: next to other names of its type, against
        anywhere in the corpus.
    """
    neighbours = {name: _neighbours(uses) for name, uses in usage.names.items()}
    by_type: defaultdict[str, _Neighbours] = defaultdict(Counter)
    for name, uses in usage.names.items():
        by_type[uses.type].update(neighbours[name])
    type_totals = {type: counts.total() for type, counts in by_type.items()}
    corpus_words = usage.background.total()

    def fit(uses: NameUsage, own: _Neighbours) -> float:
        other_matches = (type_totals[uses.type] - own.total()) / 2  # each has two neighbours

        def log_odds(side: int, word: str) -> float:
            seen = by_type[uses.type][side, word] - own[side, word]
            expected = other_matches * usage.background[word] / corpus_words
            return math.log((seen + _SMOOTHING) / (expected + _SMOOTHING))

        scores = []
        for before, after in uses.contexts:
            scores.append(log_odds(_BEFORE, before) + log_odds(_AFTER, after))
        return fmean(scores)

    return {name: fit(uses, neighbours[name]) for name, uses in usage.names.items()}


def _neighbours(uses: NameUsage) -> _Neighbours:
    """Count a name's neighbours, scaled down so that a common name does not dominate its type."""
    counts: _Neighbours = Counter()
    for before, after in uses.contexts:
        counts[_BEFORE, before] += 1
        counts[_AFTER, after] += 1
    scale = math.sqrt(len(uses.contexts))
    return Counter({neighbour: count / scale for neighbour, count in counts.items()})
