"""From the phrase probe's scores to the spans that are accepted as names, or left in doubt.

Listed names are scored as held-out examples, so they show what score a true name gets. Every
bar is set against them, with no labels. The constants were chosen together on the dev files of
the benchmarks, and act only in training.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from mentionary.lexicon.matching import Matcher
from mentionary.text.normalisation import name_key
from mentionary.training.teachers.phrases import Phrases
from mentionary.training.teachers.text import Span
from mentionary.utils.vectors import Floats

Typed = dict[Span, tuple[str, float]]  # each span's type and score
_UNSEEN_NAMES = 300  # assumed to be missing from any list, so that a short one is never full
_FULL_COVERAGE = 0.2  # of the estimate, which is low: the probe also scores many non-names highly
_FULL_USES = 0.75  # the same by uses, which is where the largest lists stand
_HIGHEST_BAR = 0.5  # the share of a full list's names that a new one must outscore
_FLOOR = 0.01  # the same share for a name that the detector vouches for
_FREQUENT = 0.75  # the quantile of the listed names' counts from which a phrase is suspect
_PROPER = 1 / 3  # a type whose listed names are in lower case less often than this has capitals
# The rest are in standard deviations of the listed names' scores.
_DOUBT = 0.5  # how far under the bar a phrase is unlabelled and no negative, at fullness 0
_UNDETECTED = 2.0  # how far over it a phrase must be, of a type that the detector always finds
_WORD_BONUS, _DETECTED_BONUS = 0.5, 1.0  # among overlapping spans
_MOST_BONUS_WORDS = 4
_GENERIC = 4  # a word that so many listed names hold, and that is not listed, is no name


class Margins(NamedTuple):
    """How far each phrase's score is over the bar, in standard deviations of listed names' scores.

    Attributes:
        values: (phrases,).
        floor: The least margin at which a detected proper name is accepted.
        fullness: From 0 for a list that lacks nearly every name to 1 for one that has most.
        caution: The same, but lower if the names that it lacks are much used.
    """

    values: Floats
    floor: float
    fullness: float = 0.0
    caution: float = 0.0


def margins(scores: Floats, is_listed: NDArray[np.bool_], counts: Sequence[int]) -> Margins:
    """Set the bar for new names, and measure each phrase against it.

    The fuller a list, the more it says against a phrase that it lacks. Its coverage is estimated
    as its share of the phrases that reach the median listed name's score (after Elkan and Noto
    2008), and the bar rises with it. Under a low bar, a phrase that is commoner than most listed
    names needs more: it is likelier to be a general word than a name that was forgotten.

    Args:
        scores: (phrases,), from `held_out_scores`, each for its best type.
        is_listed: (phrases,).
        counts: How often the text uses each phrase.
    """
    listed = scores[is_listed]
    median = np.median(listed)
    coverage = np.sum(listed >= median) / (np.sum(scores >= median) + _UNSEEN_NAMES)
    fullness = min(float(coverage) / _FULL_COVERAGE, 1)
    bar, floor = np.quantile(listed, [_HIGHEST_BAR * fullness, _FLOOR])
    spread = max(listed.std(), 1e-6)
    uses = np.array(counts)
    excess = np.log(uses / np.quantile(uses[is_listed], _FREQUENT)).clip(min=0)
    values = (scores - bar) / spread - (1 - fullness) * excess
    likely = uses * (scores >= median)
    caution = min(fullness, float(likely[is_listed].sum() / likely.sum()) / _FULL_USES)
    return Margins(values, float((floor - bar) / spread), fullness, caution)


def case_penalties(phrases: Phrases, types: Sequence[str]) -> Floats:
    """How far to lower each margin for lacking a capital, which an uncased encoder cannot see.

    Args:
        phrases: The listed names and the candidates.
        types: The type of each phrase.

    Returns:
        (phrases,): the share of its uses in lower case, or 0 unless its type has capitals.
    """
    shares = defaultdict(list)
    for row in np.flatnonzero(phrases.is_listed & ~np.isnan(phrases.lower_case)).tolist():
        shares[types[row]].append(phrases.lower_case[row])
    proper = [type for type in shares if fmean(shares[type]) < _PROPER]
    penalties: Floats = np.nan_to_num(phrases.lower_case) * np.isin(types, proper)
    return penalties


def select(
    phrases: Phrases,
    margins: Margins,
    types: Sequence[str],
    detected: Collection[Span],
    matcher: Matcher,
) -> tuple[Typed, Typed]:
    """Weigh the probe and the detector, and choose among overlapping spans.

    Args:
        phrases: The listed names and the candidates.
        margins: Theirs.
        types: The type of each phrase.
        detected: The detector's spans, if it is used.
        matcher: The lexicon. Its distrusted names are left to the span scorer.

    Returns:
        The accepted spans, which do not overlap, and the doubtful ones.
    """
    hits = defaultdict(list)
    for row in np.flatnonzero(phrases.is_listed).tolist():
        hits[types[row]].append(phrases.uses[row][0] in detected)
    rivals, doubtful = [], {}
    bars = {type: _UNDETECTED * fmean(found) for type, found in hits.items()}
    for row in _eligible(phrases, margins, types, matcher, has_proper_names=bool(detected)):
        margin, spans = float(margins.values[row]), phrases.uses[row]
        label = types[row], round(float(expit(2 * max(margin, 0))), 4)
        rank = margin + _WORD_BONUS * min(phrases.keys[row].count(" ") + 1, _MOST_BONUS_WORDS)
        for span in spans:
            is_detected = span in detected and margin >= margins.floor
            if is_detected or margin >= bars.get(types[row], 0):
                has_edges = is_detected or phrases.is_attested[row] or len(spans) > 1
                rivals.append((-rank - _DETECTED_BONUS * is_detected, span, label, has_edges))
            if margin >= -_DOUBT * (1 - margins.fullness) or span in detected:
                doubtful[span] = label
    accepted = {}
    taken: set[int] = set()
    for _, span, label, has_edges in sorted(rivals):
        if taken.isdisjoint(range(*span)):
            taken.update(range(*span))
            if has_edges:  # or else the span scorer finds them, as it does for listed names
                accepted[span] = label
    return accepted, doubtful


def _eligible(
    phrases: Phrases,
    margins: Margins,
    types: Sequence[str],
    matcher: Matcher,
    *,
    has_proper_names: bool,
) -> Iterator[int]:
    """The unlisted phrases, less generic words ("syndrome") and mixed types ("replace hose").

    A proper name may hold a name of another type, as "Bank of England" does.
    """
    keys, is_listed = phrases.keys, phrases.is_listed
    parts = Counter(
        word for row in np.flatnonzero(is_listed).tolist() for word in set(keys[row].split())
    )
    named = {
        keys[row]: types[row] for row in np.flatnonzero(is_listed | (margins.values >= 0)).tolist()
    }
    for row in np.flatnonzero(~is_listed).tolist():
        key, type = keys[row], types[row]
        is_generic = parts[key] >= _GENERIC or key == name_key(type)
        is_mixed = not has_proper_names and any(named.get(w, type) != type for w in key.split())
        if not (is_generic or is_mixed or matcher.has_key(key)):
            yield row
