"""The encoder's own scores for antecedents, as features of the resolvers."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mentionary.dialogue.features import differences
from mentionary.dialogue.people.vectors import QUERY_SIZE
from mentionary.utils.vectors import Floats, softmax

Mask = NDArray[np.bool_]
_DISTANCE_COST = 0.75  # a logit for each log of distance. The encoder is fine-tuned with it
_LEAST_SHARE = 1e-3  # where the logarithm of a share levels off
_BARRED = -1e4  # the logit of a choice that is not allowed


def distance_costs(positions: NDArray[Any]) -> Floats:
    """(i, j): what is taken off an antecedent's logit, given where the mentions stand in words."""
    return (_DISTANCE_COST * np.log1p(np.abs(differences(positions)) / 3)).astype(np.float32)


def antecedent_candidates(forms: NDArray[np.str_], is_pronoun: Mask) -> tuple[Mask, Mask]:
    """Two masks (i, j): every earlier mention, and the earlier names and nouns of another word.

    A "he" after a "he" is easy, and so is a repeated noun. The second mask looks past such cases.

    Args:
        forms: (m,), each mention's last word, without case.
        is_pronoun: (m,), whether it is a pronoun.
    """
    earlier = differences(range(len(forms))) > 0
    return earlier, earlier & ~is_pronoun & (forms[:, None] != forms)


class Pointing:
    """How strongly each mention (i) of a block points at each other (j).

    Args:
        pointers: (m, POINTER_SIZE): a query, a key, and for each mask of `antecedent_candidates`
            the logit of none. The product of i's query with j's key is the logit of j.
        positions: (m,), where each mention stands, in words.
        forms: (m,), its last word, without case.
        takes_part: (m,), whether it is of a kind that the encoder was trained on.
        is_pronoun: (m,), whether it is a pronoun.
    """

    def __init__(
        self,
        pointers: Floats,
        positions: NDArray[Any],
        forms: NDArray[np.str_],
        takes_part: Mask,
        is_pronoun: Mask,
    ) -> None:
        queries, keys, none_logits = np.split(pointers, [QUERY_SIZE, 2 * QUERY_SIZE], axis=1)
        both_take_part = np.outer(takes_part, takes_part)
        logits = queries @ keys.T - distance_costs(positions)
        # How far each antecedent beats "none", squashed into the range from -2 to 2.
        self._margins = both_take_part * np.tanh((logits - none_logits[:, :1]) / 6) * 2
        # For each mask, the probability (i, j) of each antecedent that it allows.
        self._shares = []
        masks = antecedent_candidates(forms, is_pronoun)
        for allowed, none in zip(masks, none_logits.T, strict=True):
            choices = np.column_stack([none, np.where(both_take_part & allowed, logits, _BARRED)])
            self._shares.append(softmax(choices)[:, 1:])

    def traits(self) -> Iterator[NDArray[Any]]:
        """Features (m,): how likely each mention is to have an antecedent at all."""
        return (2 * shares.sum(axis=1) for shares in self._shares)

    def links(self) -> Iterator[NDArray[Any]]:
        """Features (i, j) for j as the antecedent of i."""
        yield self._margins
        for shares in self._shares:
            yield from _scaled(shares)
        yield 2 * self._shares[0].T

    def pairs(self, named: NDArray[Any]) -> Iterator[NDArray[Any]]:
        """Features (m, p) for each entity, given how far each mention names it, `named` (m, p)."""
        for shares in self._shares:
            yield from _scaled(shares @ named)
            yield from _scaled((shares.T @ named).clip(max=1))  # a later name that points back


def _scaled(shares: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Probabilities as two features of like range: as they are, and on a logarithmic scale."""
    return 2 * shares, np.log1p(shares / _LEAST_SHARE) / 3
