"""From the evidence for some entries to their chances of being what a mention means."""

from collections.abc import Iterable, Sequence
from itertools import chain
from math import exp

import numpy as np

from mentionary.document import Entity, MatchKind
from mentionary.lexicon import Entry
from mentionary.link.exact import Ranking
from mentionary.link.name_library import Candidate
from mentionary.link.settings import Features, Rules

SUREST_GUESS = 0.9999  # the score 1 is kept for a listed name
_NIL_LOGIT = 0.0


def rank_candidates(candidates: Sequence[Candidate], weights: Features, rules: Rules) -> Ranking:
    """Score entries by a softmax over them and NIL, with each entry judged by its best name.

    Args:
        candidates: The names that were retrieved for one mention.
        weights: The weight of each feature in a logit.
        rules: Says what share of its score an unexplained candidate keeps.
    """
    if not candidates:
        return []
    values = chain.from_iterable(candidate.features for candidate in candidates)
    features = np.fromiter(values, np.float64).reshape(len(candidates), len(weights))
    logits: list[float] = (features @ weights).tolist()
    best_row_by_id = {}
    for row in sorted(range(len(logits)), key=logits.__getitem__):  # the best is written last
        best_row_by_id[candidates[row].entry.id] = row
    rows = list(best_row_by_id.values())

    *entry_chances, _nil_chance = chances([logits[row] for row in rows] + [_NIL_LOGIT])
    scored = []
    for row, chance in zip(rows, entry_chances, strict=True):
        candidate = candidates[row]
        score = chance if candidate.is_explained else chance * rules.unexplained
        scored.append((candidate.entry, score, candidate.match))
    return best_first(scored)


def best_first(scored: Iterable[tuple[Entry, float, MatchKind]]) -> Ranking:
    """Turn entries, each `scored` and with its kind of match, into links with rounded scores."""
    ranking = []
    for entry, score, match in sorted(scored, key=lambda link: -link[1]):
        ranking.append(Entity(entry.id, entry.name, min(round(score, 4), SUREST_GUESS), match))
    return ranking


def chances(logits: Sequence[float]) -> list[float]:
    """The softmax of a few `logits`, for which NumPy would take several times as long."""
    highest = max(logits)
    odds = [exp(logit - highest) for logit in logits]
    total = sum(odds)
    return [odd / total for odd in odds]
