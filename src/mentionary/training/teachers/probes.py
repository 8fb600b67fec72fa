"""Linear probes on frozen word vectors. Each distinct phrase is one example, however frequent."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from mentionary.text.passages import Indices
from mentionary.training.teachers.encoding import Vectors
from mentionary.training.teachers.phrases import UNLISTED
from mentionary.training.teachers.text import FlatText, Span
from mentionary.utils.vectors import Floats, unit_rows

Uses = Sequence[Sequence[Span]]  # the spans of each phrase
_MOST_USES = 50  # of a phrase: more do not move its mean
_FOLDS = 5
# The inverse strengths of the two probes' L2 penalties, chosen on the benchmarks' dev files. The
# phrase probe is held back hard, since many of its negatives are names.
_PHRASE_C, _TYPE_C = 0.03, 10.0
_NEIGHBOURS = 0.7  # their weight for the type probe, where the name itself has 1
_CLEAR_NEGATIVE = 0.1  # the quantile of listed names' scores under which a negative stays one


def phrase_features(
    text: FlatText, vectors: Vectors, uses: Uses, titles: Uses
) -> tuple[Floats, Floats]:
    """Describe each phrase by its first and last word and its two neighbours, over all its uses.

    Args:
        text: The corpus.
        vectors: (words, size), for the corpus and whatever follows it.
        uses: The spans of each phrase.
        titles: The span of each type's name, after the corpus. It has no neighbours.

    Returns:
        (phrases, 4 * size) and (types, 4 * size), centred on the corpus.
    """
    centred = vectors.astype(np.float32)
    centred -= centred[: len(text)].mean(axis=0)

    def part(words: Callable[[int, int], Iterable[int]]) -> Floats:
        pooled = _pooled(centred, uses, words)
        pooled -= pooled.mean(axis=0)
        return pooled

    edges = [part(lambda start, _: [start]), part(lambda _, stop: [stop - 1])]
    around = [part(lambda a, _: text.beside(a, -1)), part(lambda _, b: text.beside(b - 1, 1))]
    length = np.linalg.norm(centred, axis=1).mean().clip(min=1e-6)
    features: Floats = np.hstack([*map(unit_rows, edges), *(side / length for side in around)])
    title = unit_rows(_pooled(centred, titles, range))
    examples = np.hstack([title, title, 0 * title, 0 * title])
    return features / np.float32(2**0.5), examples / np.float32(2**0.5)


def held_out_scores(features: Floats, targets: Indices, priors: Floats, seed: int) -> Floats:
    """Score each phrase by a probe that never saw it, as a name or as a negative.

    This is positive-unlabelled learning, cross-fitted. A second pass takes the phrases that
    outscored the median listed name as further positives, and only clear non-names as negatives.

    Args:
        features: (phrases, size).
        targets: (phrases,), a type's index or `UNLISTED`.
        priors: (types, size), an example of each type that every fold learns from.
        seed: Decides the folds.

    Returns:
        (phrases, types), the log odds of each type against being no name.
    """
    folds = np.empty(len(targets), np.int64)
    shuffled = np.random.default_rng(seed).permutation(len(targets))
    folds[shuffled[np.argsort(targets[shuffled], kind="stable")]] = np.arange(len(targets)) % _FOLDS

    def cross_fitted(labels: Indices, is_used: Any) -> Floats:
        scores = np.zeros((len(labels), len(priors)), np.float32)
        # The mean phrase stands for no name, so that a fold always has every class.
        always = np.vstack([np.zeros_like(priors[:1]), priors]), np.arange(UNLISTED, len(priors))
        for fold in np.unique(folds):
            rows = is_used & (folds != fold)
            examples = np.vstack([features[rows], always[0]]), np.append(labels[rows], always[1])
            logs = _fitted(*examples, _PHRASE_C).predict_log_proba(features[folds == fold])
            scores[folds == fold] = logs[:, 1:] - logs[:, :1]
        return scores

    scores = cross_fitted(targets, True)
    best, is_listed = scores.max(axis=1), targets != UNLISTED
    clear, median = np.quantile(best[is_listed], [_CLEAR_NEGATIVE, 0.5])
    grown = np.where(~is_listed & (best > median), scores.argmax(axis=1), targets)
    return cross_fitted(grown, (grown != UNLISTED) | (best < clear))


class TypeProbe:
    """Tells the types apart by a name's words and its neighbours.

    It learns from listed names alone, so it needs less restraint than the phrase probe. For proper
    names it takes larger encoders: a small one knows too little to tell a band from an album.

    Args:
        text: The corpus.
        vectors: (words, size) from each encoder, for the corpus and whatever follows it.
        uses: The spans of each listed name.
        types: The type of each. There must be two or more.
    """

    def __init__(
        self, text: FlatText, vectors: Sequence[Vectors], uses: Uses, types: Sequence[str]
    ) -> None:
        def around(start: int, stop: int) -> list[int]:
            return text.beside(start, -1) + text.beside(stop - 1, 1)

        self._parts = [
            (table, words, _pooled(table, uses, words).mean(axis=0), weight / len(vectors) ** 0.5)
            for words, weight in ((range, 1.0), (around, _NEIGHBOURS))
            for table in vectors
        ]
        self._examples, self._types = self._features(uses), np.array(types)
        self._probe = _fitted(self._examples, self._types, _TYPE_C)

    def __call__(self, uses: Uses) -> list[str]:
        """The likeliest type of each phrase."""
        return self._probe.predict(self._features(uses)).tolist() if uses else []

    def self_trained(self, uses: Uses) -> list[str]:
        """The same for phrases that are names, after learning from the surer half of each type."""
        if not uses:
            return []
        features = self._features(uses)
        probabilities = self._probe.predict_proba(features)
        types, scores = self._probe.classes_[probabilities.argmax(1)], probabilities.max(1)
        medians = {type: np.median(scores[types == type]) for type in set(types)}
        is_sure = scores >= [medians[type] for type in types]
        examples = np.vstack([self._examples, features[is_sure]])
        probe = _fitted(examples, np.append(self._types, types[is_sure]), _TYPE_C)
        return list(map(str, probe.predict(features)))

    def _features(self, uses: Uses) -> Floats:
        features: Floats = np.hstack(
            [
                weight * unit_rows(_pooled(table, uses, words) - mean)
                for table, words, mean, weight in self._parts
            ]
        )
        return features


def _pooled(
    vectors: Floats | Vectors, uses: Uses, words: Callable[[int, int], Iterable[int]]
) -> Floats:
    """(phrases, size): the mean over a phrase's uses of the mean of the `words` of each."""
    rows, columns, weights = [], [], []
    for row, spans in enumerate(uses):
        for span in spans[:_MOST_USES]:
            for word in (chosen := list(words(*span))):
                rows.append(row)
                columns.append(word)
                weights.append(1 / len(chosen) / min(len(spans), _MOST_USES))
    means = sparse.csr_array((weights, (rows, columns)), (len(uses), len(vectors)), np.float32)
    pooled: Floats = means @ vectors.astype(np.float32, copy=False)
    return pooled


def _fitted(features: Floats, labels: Any, c: float) -> Any:
    """Logistic regression in which each class weighs the same."""
    probe = LogisticRegression(C=c, class_weight="balanced", max_iter=60, tol=1e-3)
    return fit_quietly(probe, features, labels)


def fit_quietly(probe: LogisticRegression, features: Floats, labels: Any) -> Any:
    """Fit a probe, which need not converge and may have nearly as many classes as examples."""
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        warnings.filterwarnings("ignore", "The number of unique classes")
        return probe.fit(features, labels)
