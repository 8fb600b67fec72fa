"""TEDC's learning curve. Tagging is too dear to repeat, so it ranks a fixed sample of claims."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import average_precision_score
from torch import Tensor

from mentionary import Document
from mentionary.text.words import split_words
from mentionary.training.data.labels import Label, labelled_sentences
from mentionary.training.nli.model import Entailer
from mentionary.training.nli.objective import PairObjective, PairSettings, Positive, positives_of

SHARES = (0, 0.05, 0.25, 0.5, 1)  # of the steps
_MENTIONS = 150


class WatchedObjective(PairObjective):
    """Notes how well the model ranks gold mentions over other spans. Training never reads that."""

    def __init__(
        self, entailer: Entailer, *args: Any, gold: Sequence[Document], path: Path, **keywords: Any
    ) -> None:
        super().__init__(entailer, *args, **keywords)
        self._path, types = path, list(entailer.hypotheses.predicates)
        sentences = [
            sentence
            for document in gold
            for sentence in labelled_sentences(
                document, split_words(document.text), _labels(document, types)
            )
        ]
        sampler = PairObjective(entailer, sentences, PairSettings(), steps=0)
        positives, rng = positives_of(sentences, PairSettings.max_width), np.random.default_rng(0)
        chosen = rng.permutation(len(positives))[:_MENTIONS]
        self._groups = [sampler.pairs(positives[index], rng) for index in chosen]

    def loss(self, batch: list[Positive], elapsed: float, rng: np.random.Generator) -> Tensor:
        if (step := round(elapsed * self.steps)) in (int(share * self.steps) for share in SHARES):
            self._note(step)
        return super().loss(batch, elapsed, rng)

    def validate(self) -> None:
        self._note(self.steps)

    def _note(self, step: int) -> None:
        curve = json.loads(self._path.read_text()) if self._path.exists() else {}
        if str(step) not in curve:
            nli = self.entailer.live(str(next(self.model.parameters()).device))
            scores = list(nli.entailment(pair for group in self._groups for pair in group))
            is_gold = [index == 0 for group in self._groups for index in range(len(group))]
            curve[str(step)] = 100 * average_precision_score(is_gold, scores)
            self._path.write_text(json.dumps(curve))


def _labels(document: Document, types: Sequence[str]) -> Iterable[Label]:
    """With a list of one type, every gold type counts as that."""
    for mention in document.mentions:
        yield Label(mention.start, mention.end, (mention.type if len(types) > 1 else types[0],))
