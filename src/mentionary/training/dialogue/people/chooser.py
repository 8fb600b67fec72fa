"""Fitting a `Chooser` by maximum likelihood."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array

from mentionary.dialogue.people.chooser import Chooser, Features

Doubles = NDArray[np.float64]


class Choice(NamedTuple):
    """One labelled decision.

    Attributes:
        options: The features of each option.
        is_right: Whether each option is a right answer. At least one is.
        weight: How much the decision counts.
    """

    options: Sequence[Features]
    is_right: Sequence[bool]
    weight: float = 1.0

    @classmethod
    def yes_or_no(cls, features: Features, is_yes: bool, weight: float = 1.0) -> "Choice":
        """A decision of the kind that `Chooser.probability` makes."""
        return cls([features, {}], [is_yes, not is_yes], weight)


def fit_chooser(choices: Sequence[Choice], *, penalty: float, min_count: int = 1) -> Chooser:
    """Find the weights that make the right options likeliest.

    Args:
        choices: The labelled decisions.
        penalty: The strength of the L2 penalty, against the summed loss.
        min_count: A feature that fewer options have gets no weight.
    """
    options = [features for choice in choices for features in choice.options]
    counts = Counter(chain.from_iterable(options))
    names = sorted(name for name, count in counts.items() if count >= min_count)
    if not names:
        return Chooser({})
    matrix = _feature_matrix(options, names)
    sizes = [len(choice.options) for choice in choices]
    starts = np.cumsum([0, *sizes[:-1]])
    is_right = np.concatenate([choice.is_right for choice in choices])
    importance = np.array([choice.weight for choice in choices])

    def loss_and_gradient(weights: Doubles) -> tuple[float, Doubles]:
        logits = matrix @ weights
        odds = np.exp(logits - np.repeat(np.maximum.reduceat(logits, starts), sizes)) + 1e-30
        totals = np.add.reduceat(odds, starts)
        right_totals = np.add.reduceat(odds * is_right, starts)
        loss = importance @ np.log(totals / right_totals) + penalty / 2 * weights @ weights
        predicted = odds * np.repeat(importance / totals, sizes)
        wanted = odds * is_right * np.repeat(importance / right_totals, sizes)
        return loss, matrix.T @ (predicted - wanted) + penalty * weights

    result = minimize(loss_and_gradient, np.zeros(len(names)), jac=True, method="L-BFGS-B")
    return Chooser(dict(zip(names, result.x.round(3).tolist(), strict=True)))


def held_out_losses(groups: Sequence[Sequence[Choice]], *, penalty: float) -> list[float]:
    """The mean log loss on each group of decisions, of a chooser fitted on the other groups.

    Args:
        groups: The labelled decisions, by genre. An empty group has the loss NaN.
        penalty: The strength of the L2 penalty.
    """
    losses = []
    for group in groups:
        if not group:
            losses.append(np.nan)
            continue
        others = list(chain.from_iterable(other for other in groups if other is not group))
        chooser = fit_chooser(others, penalty=penalty)
        likelihoods = [np.dot(chooser.probabilities(c.options), c.is_right) for c in group]
        weights = [choice.weight for choice in group]
        losses.append(float(np.average(-np.log(likelihoods), weights=weights)))
    return losses


def _feature_matrix(options: Sequence[Features], names: Sequence[str]) -> csr_array:
    """A sparse matrix (options, names) of the features' values."""
    others = len(names)  # the column for features without a weight, which is cut off
    column_of = defaultdict(lambda: others, {name: column for column, name in enumerate(names)})
    columns = np.fromiter(map(column_of.__getitem__, chain.from_iterable(options)), np.int32)
    values = np.fromiter(chain.from_iterable(features.values() for features in options), float)
    row_starts = np.cumsum([0, *map(len, options)])
    return csr_array((values, columns, row_starts), shape=(len(options), others + 1))[:, :others]
