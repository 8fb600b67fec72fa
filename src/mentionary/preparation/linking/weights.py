"""Fitting the weights of the linker's scores to labelled links."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from mentionary.component import LinkOptions
from mentionary.document import Document, Mention
from mentionary.link.settings import Features
from mentionary.link.similarity import DocumentLinker, SimilarityLinker


class Trial(NamedTuple):
    """An unlisted mention with a known answer.

    Attributes:
        entries: For each candidate entry, the features of each of its retrieved names.
        answer: The index of the right entry, or None if no candidate is right.
    """

    entries: tuple[tuple[Features, ...], ...]
    answer: int | None


def collect_trials(linker: SimilarityLinker, documents: Iterable[Document]) -> Counter[Trial]:
    """Make a trial of each unlisted mention that has candidates, and count equal trials.

    Args:
        linker: Retrieves the candidates.
        documents: Their mentions have ids as the lexicon writes them, and none for NIL. A mention
            with several ids is left out.
    """
    trials: Counter[Trial] = Counter()
    for document in documents:
        document_linker = DocumentLinker(linker, document, linker.library.matcher, LinkOptions())
        for mention in document.mentions:
            if len(mention.entities) > 1:
                continue
            is_listed = document_linker.listed[mention.text, mention.type].parts
            if is_listed:
                continue
            trial = _trial(mention, document_linker)
            if trial.entries:
                trials[trial] += 1
    return trials


def _trial(mention: Mention, linker: DocumentLinker) -> Trial:
    features_by_id: defaultdict[str, list[Features]] = defaultdict(list)
    for candidate in linker.candidates(mention.text, mention.type):
        features_by_id[candidate.entry.id].append(candidate.features)
    answer = None
    if mention.entities and mention.entities[0].id in features_by_id:
        answer = list(features_by_id).index(mention.entities[0].id)
    return Trial(tuple(map(tuple, features_by_id.values())), answer)


def fit_weights(
    trials: Counter[Trial], prior: Features, strength: float, unused: Sequence[str] = ()
) -> Features:
    """Maximise the likelihood of the answers, under the softmax by which the linker scores.

    A trial counts with the square root of its frequency, so that a few common names do not decide.

    Args:
        trials: From `collect_trials`.
        prior: The weights to start from and stay near.
        strength: The factor on the weights' squared distance from the prior.
        unused: The names of features to ignore.
    """
    if not trials:
        return prior

    # Flatten the trials into arrays, with a row for each name and for each candidate entry.
    name_features: list[Features] = []
    entry_sizes = []
    answers = []
    for trial in trials:
        for index, names in enumerate(trial.entries):
            name_features += names
            entry_sizes.append(len(names))
            answers.append(index == trial.answer)
    is_used = [name not in unused for name in Features._fields]
    features = np.array(name_features, np.float64) * is_used
    is_answer = np.array(answers)
    entry_of_name = np.repeat(np.arange(len(entry_sizes)), entry_sizes)
    last_name_of_entry = np.cumsum(entry_sizes) - 1
    trial_sizes = [len(trial.entries) for trial in trials]
    trial_of_entry = np.repeat(np.arange(len(trials)), trial_sizes)
    trial_weights = np.sqrt(list(trials.values()))
    entry_weights = trial_weights[trial_of_entry]

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        """The penalised negative log-likelihood, and its gradient."""
        # An entry scores as its best name, which is its last once names are sorted by score.
        by_entry_and_score = np.lexsort((features @ weights, entry_of_name))
        best_features = features[by_entry_and_score[last_name_of_entry]]
        logits = best_features @ weights

        # The softmax is over a trial's entries and "no entry", whose logit is 0.
        denominators = 1 + np.bincount(trial_of_entry, np.exp(logits))
        probabilities = np.exp(logits) / denominators[trial_of_entry]
        log_likelihood = (entry_weights * is_answer) @ logits - trial_weights @ np.log(denominators)
        gradient = (entry_weights * (probabilities - is_answer)) @ best_features

        distance = weights - prior
        penalty = strength * distance @ distance
        return penalty - log_likelihood, gradient + 2 * strength * distance

    fitted = minimize(loss, prior, jac=True, method="L-BFGS-B", options={"maxiter": 100})
    return Features(*fitted.x.round(2).tolist())
