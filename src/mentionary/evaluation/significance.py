"""The approximate randomisation test (Noreen 1989) between two systems' classes."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

TRIALS = 10_000


def randomisation_test(
    gold: Sequence[str], first: Sequence[str], second: Sequence[str], *, seed: int = 0
) -> dict[str, float]:
    """Test whether two systems' scores differ by more than chance.

    Each trial swaps their answers on a random half of the items. Where there are no more than
    `TRIALS` ways to do so, all are tried and the test is exact.

    Args:
        gold: The right class of each item.
        first: One system's classes.
        second: The other's.
        seed: Of the trials.

    Returns:
        Two-sided p-values for `accuracy` and `macro_f1`, at least 1 / (`TRIALS` + 1).
    """
    from scipy.stats import permutation_test  # slow to import, and seldom needed

    names, codes = np.unique([gold, first, second], return_inverse=True)
    truth, one, other = codes.reshape(3, -1)
    differ = np.flatnonzero(one != other)  # a swap changes nothing on the other items
    if len(differ) < 2:  # any swap leaves the size of the difference as it is
        return {"accuracy": 1.0, "macro_f1": 1.0}
    expected = np.bincount(truth, minlength=len(names))
    present = expected > 0

    def scores(differing: NDArray[np.intp]) -> NDArray[np.float64]:
        answers = one.copy()
        answers[differ] = differing
        hits = np.bincount(truth[answers == truth], minlength=len(names))
        totals = expected + np.bincount(answers, minlength=len(names))
        return np.array([hits.sum() / len(truth), np.mean(2 * hits[present] / totals[present])])

    def p_value(measure: int) -> float:
        result = permutation_test(
            (one[differ], other[differ]),
            lambda a, b: round(abs(scores(a) - scores(b))[measure], 12),  # so that ties are ties
            permutation_type="samples",
            vectorized=False,
            n_resamples=TRIALS,
            batch=100,
            alternative="greater",
            random_state=seed,
        )
        return float(result.pvalue)

    return {"accuracy": p_value(0), "macro_f1": p_value(1)}
