"""A linear model that chooses among options. The last stage of `people` is made of several."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from mentionary.dialogue.people.vectors import Halves
from mentionary.dialogue.scores import Meant
from mentionary.lexicon import Entry

Features = dict[str, float]  # the value of each feature, by its name. A missing one is 0
Options = dict[Entry | None, Features]  # those of each entity, and under None of "none of these"
_LEAST_PROBABILITY = 0.002  # keeps the logarithm of a probability finite
_STATE_SCALE = 0.27  # makes the tagger's states vary as much as four binary features do


@dataclass(frozen=True)
class Chooser:
    """A conditional logit model (McFadden 1974): a softmax over the options' weighted features.

    Attributes:
        weights: The weight of each feature, by its name. A feature that is missing has none.
    """

    weights: Mapping[str, float]

    def logit(self, features: Features) -> float:
        """The weighted sum of one option's features."""
        return float(sum(self.weights.get(name, 0.0) * value for name, value in features.items()))

    def probabilities(self, options: Sequence[Features]) -> list[float]:
        """The probability of each option, given the features of each. They sum to 1."""
        logits = np.array([self.logit(features) for features in options])
        odds = np.exp(logits - logits.max())
        probabilities: list[float] = (odds / odds.sum()).tolist()
        return probabilities

    def choose(self, options: Options) -> Meant:
        """The probability of each entity among `options`. What is left over is for none."""
        probabilities = zip(options, self.probabilities(list(options.values())), strict=True)
        return {entity: share for entity, share in probabilities if entity is not None}

    def probability(self, features: Features) -> float:
        """The probability of "yes" in a choice between yes, with `features`, and no."""
        return self.probabilities([features, {}])[0]

    def to_bytes(self) -> bytes:
        """The weights as JSON."""
        return json.dumps(self.weights, ensure_ascii=False, indent=0).encode()

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        """Read what `to_bytes` wrote."""
        return cls(json.loads(content))


def log_probability(probability: float) -> float:
    """The logarithm of a probability, as a feature. It has a floor, so 0 is allowed."""
    return float(np.log(max(probability, _LEAST_PROBABILITY)))


def log_odds(probability: float) -> float:
    """The logit of a probability, as a feature. 0 and 1 are allowed."""
    return log_probability(probability) - log_probability(1 - probability)


def state_features(state: Halves) -> Features:
    """A feature for each number of the tagger's hidden state at one word."""
    values = (_STATE_SCALE * state.astype(float)).tolist()
    return {f"state {number}": value for number, value in enumerate(values)}


def prefixed(prefix: str, features: Features) -> Features:
    """A copy of `features` under names that start with `prefix`, to get weights of their own."""
    return {f"{prefix}: {name}": value for name, value in features.items()}
