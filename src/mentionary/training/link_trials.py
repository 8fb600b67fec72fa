"""Setting the linker's scores and threshold without labels, by hiding names and entries."""

import random
from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from mentionary.lexicon import Entry
from mentionary.lexicon.matching import Matcher
from mentionary.link.likeness import Calibration
from mentionary.link.name_encoder import key_words
from mentionary.link.name_library import NameLibrary

_USUAL = Calibration(scale=16, nothing=0.6, threshold=0.5)  # a short list stays near these
_SCALES, _NOTHINGS = np.arange(8, 25), np.arange(45, 91) / 100
_RIVALS = 10
_REFUSED = 0.75  # the share of the names of hidden entries that the threshold leaves unlinked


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
    likeness = np.array([_likeness(trial, library, matcher) for trial in trials])
    likeness = likeness.reshape(len(trials), 1 + _RIVALS)
    likeness = likeness[likeness[:, 0] > 0]  # a synonym that is like nothing tells nothing

    def surprise(parameters: tuple[float, float]) -> float:
        scale, nothing = parameters
        odds = np.exp(scale * (likeness - nothing))
        rest = 1 + odds[:, 1:].sum(axis=1)
        present, hidden = odds[:, 0] / (odds[:, 0] + rest), 1 / rest
        prior = ((scale - _USUAL.scale) / 2) ** 2 + ((nothing - _USUAL.nothing) / 0.05) ** 2
        return float(prior - np.log(present).sum() - np.log(hidden).sum())

    scale, nothing = min(product(_SCALES.tolist(), _NOTHINGS.tolist()), key=surprise)
    fitted = _USUAL._replace(scale=scale, nothing=nothing)
    strangers = [fitted.chances(rivals)[0] for rivals in likeness[:, 1:].tolist()]
    threshold = max(np.quantile(strangers, _REFUSED), 0) if strangers else 0
    print("calib", len(likeness), fitted, threshold)
    return fitted


def _likeness(trial: Trial, library: NameLibrary, matcher: Matcher) -> Iterable[float]:
    """That of the trial's entry by its other names, and then those of its best rivals."""
    bag = sorted(key_words(trial.key))
    best: dict[str, float] = {}
    for name, value in library.alike(trial.key).items():
        for entry in matcher.entries_keyed(name) if sorted(key_words(name)) != bag else ():
            if entry.type == trial.entry.type:
                best[entry.id] = max(value, best.get(entry.id, 0))
    own = best.pop(trial.entry.id, 0)
    return [own, *sorted([*best.values(), *[0.0] * _RIVALS], reverse=True)[:_RIVALS]]
