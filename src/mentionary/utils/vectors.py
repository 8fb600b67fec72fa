"""Small operations on rows of floats."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


def unit_rows(vectors: Floats) -> Floats:
    """Each row scaled to length 1. A zero row stays zero."""
    lengths: Floats = np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-12)
    return vectors / lengths


def softmax(logits: Floats) -> Floats:
    """Probabilities of the same shape as `logits`, which sum to 1 over the last axis."""
    weights = np.exp(logits - logits.max(axis=-1, keepdims=True))
    probabilities: Floats = weights / weights.sum(axis=-1, keepdims=True)
    return probabilities
