"""The approximate randomisation test (Noreen 1989) between two systems' classes."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

TRIALS = 10_000


def randomisation_test(
    gold: Sequence[str], first: Sequence[str], second: Sequence[str], *, seed: int = 0
) -> dict[str, float]:
    """Test whether two systems' scores differ by more than chance.

    Each trial swaps the systems' answers on a random half of the items. Where there are at most
    `TRIALS` ways to do so, all are tried and the test is exact.

    Args:
        gold: The right class of each item.
        first: The class that the first system gives each item.
        second: The class that the second system gives each item.
        seed: Decides the trials.

    Returns:
        Two-sided p-values for `accuracy` and `macro_f1`, at least 1 / (`TRIALS` + 1).
    """
    from scipy.stats import permutation_test  # slow to import, and seldom needed

    names, codes = np.unique([gold, first, second], return_inverse=True)
    truth, first_answers, second_answers = codes.reshape(3, -1)
    differing = np.flatnonzero(first_answers != second_answers)  # a swap changes no other item
    if len(differing) < 2:  # any swap leaves the size of the difference as it is
        return {"accuracy": 1.0, "macro_f1": 1.0}
    gold_counts = np.bincount(truth, minlength=len(names))
    in_gold = gold_counts > 0

    def score(measure: str, differing_answers: NDArray[np.intp]) -> float:
        """The score of a system that gives these answers where the two systems differ."""
        answers = first_answers.copy()
        answers[differing] = differing_answers
        hits = np.bincount(truth[answers == truth], minlength=len(names))
        if measure == "accuracy":
            return float(hits.sum() / len(truth))
        totals = gold_counts + np.bincount(answers, minlength=len(names))
        return float(np.mean(2 * hits[in_gold] / totals[in_gold]))

    def gap(measure: str, one: NDArray[np.intp], other: NDArray[np.intp]) -> float:
        # Rounded, so that floating-point error cannot break a tie.
        return round(abs(score(measure, one) - score(measure, other)), 12)

    p_values = {}
    for measure in ("accuracy", "macro_f1"):
        result = permutation_test(
            (first_answers[differing], second_answers[differing]),
            partial(gap, measure),
            permutation_type="samples",
            vectorized=False,
            n_resamples=TRIALS,
            batch=100,
            alternative="greater",
            random_state=seed,
        )
        p_values[measure] = float(result.pvalue)
    return p_values
