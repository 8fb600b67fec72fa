"""TEDC's loss. The equations are numbered as in its paper, "Textual Entailment with Dynamic
Contrastive Learning for Zero-shot NER".
"""

import math

from torch import Tensor
from torch.nn import functional

from mentionary.training.choices import Contrastive

_FIXED_WEIGHT = 0.1  # in the paper's ablation without the dynamic weight


def tedc_loss(
    logits: Tensor,
    labels: Tensor,
    similarities: Tensor,
    *,
    weight: float,
    temperature: float,
    cross_entropy_weight: float = 1.0,
) -> Tensor:
    """Cross-entropy, plus the contrastive loss at its current weight (equations 3 and 5).

    Args:
        logits: (pairs,), the log odds that each pair is entailed. Their sigmoid is the paper's
            two-way softmax.
        labels: (pairs,), 1 for a positive and 0 for a negative.
        similarities: (positives, 1 + r), each positive's similarity and then its negatives'.
        weight: The weight d of the contrastive loss.
        temperature: The τ of the contrastive loss.
        cross_entropy_weight: The weight of the cross-entropy, which is 1 in the paper.

    Returns:
        A scalar.
    """
    cross_entropy = functional.binary_cross_entropy_with_logits(logits, labels)
    contrastive = contrastive_loss(similarities, temperature)
    return cross_entropy_weight * cross_entropy + weight * contrastive


def contrastive_loss(similarities: Tensor, temperature: float) -> Tensor:
    """Equation 4, averaged over the positives.

    Args:
        similarities: (positives, 1 + r), a positive and then its negatives. An absent negative
            is minus infinity.
        temperature: τ, which divides the similarities.

    Returns:
        A scalar, which is 0 if there is no positive.
    """
    losses = -functional.log_softmax(similarities / temperature, dim=1)[:, 0]
    return losses.sum() / max(len(losses), 1)


def contrastive_weight(schedule: Contrastive, elapsed: float) -> float:
    """The weight d of the contrastive loss in equation 5.

    Args:
        schedule: The paper's dynamic weight, or one of its ablations.
        elapsed: The current step over the total, t / T.
    """
    if schedule is Contrastive.DYNAMIC:
        return dynamic_weight(elapsed)
    if schedule is Contrastive.FIXED:
        return _FIXED_WEIGHT
    return 0.0


def dynamic_weight(elapsed: float) -> float:
    """Equation 6: half a cosine wave, from 0 at the first step to 1 at the last.

    Args:
        elapsed: The current step over the total, t / T.
    """
    return max(0.0, (1 + math.cos((1 - elapsed) * math.pi)) / 2)
