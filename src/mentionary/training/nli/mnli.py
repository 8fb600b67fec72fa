"""TEDC's first phase: learning entailment from a file in MNLI's format."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from mentionary.formats.documents.mnli import Inference
from mentionary.text.pairs import Pair
from mentionary.text.subwords import SubwordTokenizer
from mentionary.text.words import word_forms
from mentionary.training.core.checkpoint import fingerprint
from mentionary.training.core.loop import Objective, Run, batches_by_length, fit, minutes_for
from mentionary.training.nli.model import Entailer
from mentionary.utils.progress import counted

_MOST_TOKENS = 512
_BATCH_SIZE, _RATE, _WARM_UP = 32, 1e-5, 0.06  # RoBERTa's recipe for MNLI (Liu et al. 2019)


def pretrain(entailer: Entailer, inferences: Sequence[Inference], run: Run) -> str:
    """Train the encoder and its two-way head in place, for one epoch of cross-entropy.

    Args:
        entailer: The model.
        inferences: Labelled pairs. Those of over 512 tokens are left out, with a note.
        run: The seed, device, checkpoints and progress.

    Returns:
        A fingerprint of this phase, which ties the next one's checkpoint to it.
    """
    objective = _MnliObjective(entailer, inferences)
    if too_long := len(inferences) - len(objective.pairs):
        run.progress.note(f"Left out {counted(too_long, 'pair')} of over {_MOST_TOKENS} tokens.")
    steps = len(objective.batches(np.random.default_rng(0)))
    run.progress.note(
        f"Pre-training on {counted(len(objective.pairs), 'pair')} should take about "
        f"{minutes_for(objective, steps, run):,} min."
    )
    history = fingerprint(entailer.encoder_name, inferences)
    fit(objective, run, task="Pre-training", fingerprint=history, epochs=1)
    return history


class _MnliObjective(Objective[list[int]]):
    warm_up = _WARM_UP

    def __init__(self, entailer: Entailer, inferences: Sequence[Inference]) -> None:
        self.model, self._entailer = entailer.model, entailer
        self.optimizer = torch.optim.Adam(self.model.parameters(), lr=_RATE, fused=True)
        pairs = ((_pair(each, entailer.hypotheses.subwords), each.entailed) for each in inferences)
        self.pairs = [(pair, label) for pair, label in pairs if len(pair.tokens) <= _MOST_TOKENS]

    def batches(self, rng: np.random.Generator) -> list[list[int]]:
        return batches_by_length([len(pair.tokens) for pair, _ in self.pairs], _BATCH_SIZE, rng)

    def loss(self, batch: list[int], elapsed: float, rng: np.random.Generator) -> Tensor:
        pairs, labels = zip(*(self.pairs[index] for index in batch), strict=True)
        logits, _ = self._entailer.heads(pairs)
        return functional.binary_cross_entropy_with_logits(logits, logits.new_tensor(labels))


def _pair(inference: Inference, subwords: SubwordTokenizer) -> Pair:
    premise, hypothesis = (
        list(chain.from_iterable(map(subwords.of, word_forms(text)))) for text in inference[:2]
    )
    first = subwords.prefix + premise + subwords.separator
    return Pair(np.array(first + hypothesis + subwords.suffix), len(first))
