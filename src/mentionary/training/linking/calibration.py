"""Setting the linker's scores and threshold without labels, by hiding names and entries."""

import random
from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from mentionary.lexicon import Entry
from mentionary.lexicon.matching import Matcher
from mentionary.link.name_encoder import key_words
from mentionary.link.name_library import NameLibrary
from mentionary.link.similarity import Calibration, alike_entries

_USUAL = Calibration(scale=16, nothing=0.72, threshold=0.5)  # a short list stays near these
_SCALES, _NOTHINGS = np.arange(8, 25), np.arange(45, 91) / 100
_RIVALS = 10
_FEWEST_TRIALS = 50
_LEAST_LIKENESS = 0.45  # a synonym such as a brand name is like nothing, and so tells nothing
# The threshold refuses this share of the hidden entries' names, and more while that loses few.
_REFUSED, _LOST = 0.6, 0.1


class Trial(NamedTuple):
    """A key that the encoder was not trained on, and the entry that it means."""

    key: str
    entry: Entry


def misspelled(key: str, rng: random.Random) -> str:
    """With a letter dropped, or doubled."""
    letters = [at for at, letter in enumerate(key) if letter.isalpha()]
    if not letters:
        return key
    at = rng.choice(letters)
    return key[:at] + rng.choice(["", 2 * key[at]]) + key[at + 1 :]


def calibrate(trials: Sequence[Trial], library: NameLibrary, matcher: Matcher) -> Calibration:
    """Each trial is asked twice: with its entry in the list, and with that entry hidden."""
    similarity = np.array([_likeness(trial, library, matcher) for trial in trials])
    similarity = similarity.reshape(len(trials), 1 + _RIVALS)
    similarity = similarity[similarity[:, 0] > _LEAST_LIKENESS]

    def surprise(parameters: tuple[float, float]) -> float:
        scale, nothing = parameters
        odds = np.exp(scale * (similarity - nothing))
        rest = 1 + odds[:, 1:].sum(axis=1)
        present, hidden = odds[:, 0] / (odds[:, 0] + rest), 1 / rest
        prior = ((scale - _USUAL.scale) / 2) ** 2 + ((nothing - _USUAL.nothing) / 0.05) ** 2
        return float(prior - np.log(present).sum() - np.log(hidden).sum())

    scale, nothing = min(product(_SCALES.tolist(), _NOTHINGS.tolist()), key=surprise)
    fitted = _USUAL._replace(scale=scale, nothing=nothing)
    if len(similarity) < _FEWEST_TRIALS:
        return fitted
    strangers = [fitted.chances(row[1:])[0] for row in similarity.tolist()]
    owners = [fitted.chances(row)[0] for row in similarity.tolist()]
    threshold = max(np.quantile(strangers, _REFUSED), np.quantile(owners, _LOST))
    return fitted._replace(threshold=round(float(np.clip(threshold, 0.1, 0.5)), 2))


def _likeness(trial: Trial, library: NameLibrary, matcher: Matcher) -> Iterable[float]:
    """That of the trial's entry by its other names, and then those of its best rivals."""
    bag = sorted(key_words(trial.key))
    names = library.alike(trial.key).items()
    others = ((name, value) for name, value in names if sorted(key_words(name)) != bag)
    best = {e.id: max(value, 0) for value, e in alike_entries(others, trial.entry.type, matcher)}
    own = best.pop(trial.entry.id, 0)
    return [own, *sorted([*best.values(), *[0.0] * _RIVALS], reverse=True)[:_RIVALS]]
