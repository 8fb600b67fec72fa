"""The approximate randomisation test (Noreen 1989) between two systems' classes."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

TRIALS = 10_000


def randomisation_test(
    gold: Sequence[str], first: Sequence[str], second: Sequence[str], *, seed: int = 0
) -> dict[str, float]:
    """Two-sided p-values for the differences in accuracy and macro-F1.

    Each trial swaps the systems' answers on a random half of the items. With the usual
    correction, the smallest p-value is 1 / (TRIALS + 1).
    """
    names, codes = np.unique([gold, first, second], return_inverse=True)
    truth, one, other = codes.reshape(3, -1)
    expected = np.bincount(truth, minlength=len(names))
    present = expected > 0

    def scores(answers: NDArray[np.intp]) -> NDArray[np.float64]:
        hits = np.bincount(truth[answers == truth], minlength=len(names))
        totals = expected + np.bincount(answers, minlength=len(names))
        return np.array([hits.sum() / len(truth), np.mean(2 * hits[present] / totals[present])])

    observed = np.abs(scores(one) - scores(other))
    rng = np.random.default_rng(seed)
    as_large = np.zeros(2)
    for _ in range(TRIALS):
        swap = rng.random(len(truth)) < 0.5
        difference = scores(np.where(swap, other, one)) - scores(np.where(swap, one, other))
        as_large += np.abs(difference) >= observed - 1e-12
    accuracy, macro_f1 = ((as_large + 1) / (TRIALS + 1)).tolist()
    return {"accuracy": accuracy, "macro_f1": macro_f1}
