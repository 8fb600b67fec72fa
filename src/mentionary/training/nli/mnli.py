"""TEDC's first phase: learning entailment from a file in MNLI's format."""

import math
from collections.abc import Sequence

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

_MOST_TOKENS = 512  # the paper's limit, and the encoders' number of positions
# RoBERTa's recipe for MNLI (Liu et al. 2019).
_BATCH_SIZE = 32
_LEARNING_RATE = 1e-5
_WARM_UP = 0.06


def pretrain(entailer: Entailer, inferences: Sequence[Inference], run: Run) -> None:
    """Train the encoder and its two-way head in place, for one epoch of cross-entropy.

    Args:
        entailer: The model.
        inferences: Labelled sentence pairs. Any of over 512 tokens are left out, with a note.
        run: The seed, device, checkpoints and progress.
    """
    objective = _MnliObjective(entailer, inferences)
    too_long = len(inferences) - len(objective.pairs)
    if too_long:
        run.progress.note(f"Left out {counted(too_long, 'pair')} of over {_MOST_TOKENS} tokens.")
    if not objective.pairs:
        return
    steps = math.ceil(len(objective.pairs) / _BATCH_SIZE)
    run.progress.note(
        f"Pre-training on {counted(len(objective.pairs), 'pair')} should take about "
        f"{minutes_for(objective, steps, run):,} min."
    )
    name = fingerprint(entailer.encoder_name, inferences)
    fit(objective, run, task="Pre-training", fingerprint=name, epochs=1)


class _MnliObjective(Objective[list[int]]):
    """Cross-entropy on whether each pair is entailed. A batch holds indices into `pairs`."""

    warm_up = _WARM_UP

    def __init__(self, entailer: Entailer, inferences: Sequence[Inference]) -> None:
        self.model = entailer.model
        self.optimizer = torch.optim.Adam(self.model.parameters(), lr=_LEARNING_RATE, fused=True)
        self.pairs: list[Pair] = []
        self._is_entailed: list[bool] = []
        self._entailer = entailer
        for inference in inferences:
            pair = _tokenised_pair(inference, entailer.hypotheses.subwords)
            if len(pair.tokens) <= _MOST_TOKENS:
                self.pairs.append(pair)
                self._is_entailed.append(inference.entailed)

    def batches(self, rng: np.random.Generator) -> list[list[int]]:
        lengths = [len(pair.tokens) for pair in self.pairs]
        return batches_by_length(lengths, _BATCH_SIZE, rng)

    def loss(self, batch: list[int], elapsed: float, rng: np.random.Generator) -> Tensor:
        logits, _ = self._entailer.heads([self.pairs[index] for index in batch])
        labels = logits.new_tensor([self._is_entailed[index] for index in batch])
        return functional.binary_cross_entropy_with_logits(logits, labels)


def _tokenised_pair(inference: Inference, subwords: SubwordTokenizer) -> Pair:
    premise = subwords.prefix + _token_ids(inference.premise, subwords) + subwords.separator
    hypothesis = _token_ids(inference.hypothesis, subwords) + subwords.suffix
    return Pair(np.array(premise + hypothesis), len(premise))


def _token_ids(text: str, subwords: SubwordTokenizer) -> list[int]:
    ids = []
    for word in word_forms(text):
        ids += subwords.of(word)
    return ids
