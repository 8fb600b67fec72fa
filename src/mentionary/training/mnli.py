"""TEDC's first phase: learning entailment from a file in MNLI's format."""

import json
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from mentionary.errors import MentionaryError
from mentionary.progress import counted
from mentionary.text.pairs import Pair
from mentionary.text.pieces import Pieces
from mentionary.text.words import word_forms
from mentionary.training.checkpoint import fingerprint
from mentionary.training.entailment_model import Entailer
from mentionary.training.loop import Objective, Run, batches_by_length, fit, minutes_for

# MNLI's own files name their labels. Its copy on the hub numbers them.
_FIELDS = (("sentence1", "sentence2", "gold_label"), ("premise", "hypothesis", "label"))
_ENTAILED = {"entailment": True, "neutral": False, "contradiction": False, "not_entailment": False}
_ENTAILED |= {"0": True, "1": False, "2": False}
_NO_CONSENSUS = ("-", "-1")
_MOST_TOKENS = 512
_BATCH_SIZE, _RATE, _WARM_UP = 32, 1e-5, 0.06  # RoBERTa's recipe for MNLI (Liu et al. 2019)


class Inference(NamedTuple):
    premise: str
    hypothesis: str
    entailed: bool


def read_mnli(path: Path) -> list[Inference]:
    """JSON Lines, or tab-separated with a header. A pair that its labellers split on is none."""
    inferences = []
    for number, record in _records(path):
        fields = next((own for own in _FIELDS if all(name in record for name in own)), None)
        if fields is None:
            wanted = " or ".join(", ".join(own) for own in _FIELDS)
            raise MentionaryError(f"{path}, line {number}: expected the fields {wanted}.")
        premise, hypothesis, label = (str(record[name]).strip() for name in fields)
        if label.lower() in _ENTAILED:
            inferences.append(Inference(premise, hypothesis, _ENTAILED[label.lower()]))
        elif label not in _NO_CONSENSUS:
            raise MentionaryError(
                f"{path}, line {number}: the label {label!r} is not one of: {', '.join(_ENTAILED)}."
            )
    if not inferences:
        raise MentionaryError(f"{path} holds no labelled pairs. Give a file such as MNLI's.")
    return inferences


def _records(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    header: list[str] = []
    for number, line in enumerate(path.read_text("utf-8-sig").split("\n"), 1):
        if not line.strip():
            continue
        if header:  # MNLI's tables do not quote, and hold stray quotation marks
            yield number, dict(zip(header, line.split("\t"), strict=False))
        elif line.lstrip().startswith("{"):
            try:
                yield number, json.loads(line)
            except ValueError as error:
                raise MentionaryError(f"{path}, line {number}: not JSON ({error}).") from error
        else:
            header = [name.strip().lower() for name in line.split("\t")]


def pretrain(entailer: Entailer, inferences: Sequence[Inference], run: Run) -> str:
    """One epoch of cross-entropy on the two-way head. Returns the fingerprint of what it did."""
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
    def __init__(self, entailer: Entailer, inferences: Sequence[Inference]) -> None:
        self.model, self._entailer = entailer.model, entailer
        self.optimizer = torch.optim.Adam(self.model.parameters(), lr=_RATE, fused=True)
        pairs = ((_pair(each, entailer.hypotheses.pieces), each.entailed) for each in inferences)
        self.pairs = [(pair, label) for pair, label in pairs if len(pair.tokens) <= _MOST_TOKENS]

    def batches(self, rng: np.random.Generator) -> list[list[int]]:
        return batches_by_length([len(pair.tokens) for pair, _ in self.pairs], _BATCH_SIZE, rng)

    def rate(self, elapsed: float) -> float:
        return min(elapsed / _WARM_UP + 0.01, 1 - elapsed)

    def loss(self, batch: list[int], elapsed: float, rng: np.random.Generator) -> Tensor:
        pairs, labels = zip(*(self.pairs[index] for index in batch), strict=True)
        logits, _ = self._entailer.heads(pairs)
        return functional.binary_cross_entropy_with_logits(logits, logits.new_tensor(labels))


def _pair(inference: Inference, pieces: Pieces) -> Pair:
    premise, hypothesis = (
        list(chain.from_iterable(map(pieces.of, word_forms(text)))) for text in inference[:2]
    )
    first = pieces.prefix + premise + pieces.separator
    return Pair(np.array(first + hypothesis + pieces.suffix), len(first))
