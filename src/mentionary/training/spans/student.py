"""The `fast` preset: a few convolutions that learn from what a trained recogniser finds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor

from mentionary.find.spans import SpanFinder
from mentionary.text.passages import Passage, cut_passages, scorer_inputs
from mentionary.text.subwords import SubwordTokenizer
from mentionary.training.core.checkpoint import fingerprint
from mentionary.training.core.export import export
from mentionary.training.core.loop import Objective, Run, as_tensors, batches_by_length, fit
from mentionary.training.core.losses import dynamic_weight, tedc_loss
from mentionary.training.data.labels import Sentence
from mentionary.training.data.substitution import Substitution
from mentionary.training.pretraining.exporting import check_batches
from mentionary.training.pretraining.network import Recogniser
from mentionary.training.spans.examples import (
    ABSENT,
    LabelledPassage,
    label_passages,
    sample_negatives,
)
from mentionary.training.spans.model import MAX_WIDTH, SpanModel


@dataclass(frozen=True, kw_only=True)
class StudentSettings:
    """The student's hyperparameters, chosen on dev files.

    Attributes:
        negatives: For each positive, how many spans of its sentence it is set against: TEDC's r.
        substitution: The chance that a mention is replaced by a listed name of its type.
        masking: The chance that a token is hidden, so that context has to carry weight.
        rate: The peak learning rate.
        batch_size: In sentences.
        steps_a_word: The steps for each word of the budget.
        most_epochs: Over a small corpus.
    """

    negatives: int = 200
    substitution: float = 0.2
    masking: float = 0.1
    rate: float = 3e-3
    batch_size: int = 16
    steps_a_word: float = 0.003
    most_epochs: int = 60


class Distillation(Objective[list[Sentence]]):
    """TEDC's loss (its equations 3 to 6), with every pair of a span and a type scored in one pass.

    Args:
        model: The student.
        subwords: Its tokenizer.
        types: In the order of its outputs.
        sentences: The labelled text.
        names: Listed names with their types, to put in the places of mentions.
        settings: The hyperparameters.
    """

    model: SpanModel
    max_gradient_norm = 1.0
    warm_up = 0.08

    def __init__(
        self,
        model: SpanModel,
        subwords: SubwordTokenizer,
        types: Sequence[str],
        sentences: Sequence[Sentence],
        names: Sequence[tuple[str, str]],
        settings: StudentSettings,
    ) -> None:
        self.model = model
        self.optimizer = torch.optim.AdamW(model.parameters(), settings.rate, fused=True)
        self._cut = partial(cut_passages, subwords=subwords, max_width=MAX_WIDTH)
        self._blank = subwords.suffix[-1]  # a special token, which says nothing of the word
        self._types = types
        self._sentences = sentences
        self._settings = settings
        self._substitute = Substitution(
            names, probability=settings.substitution, max_width=MAX_WIDTH
        )

    def batches(self, rng: np.random.Generator) -> list[list[Sentence]]:
        lengths = [sentence.size for sentence in self._sentences]
        batches = batches_by_length(lengths, self._settings.batch_size, rng)
        return [[self._sentences[index] for index in batch] for batch in batches]

    def loss(self, batch: list[Sentence], elapsed: float, rng: np.random.Generator) -> Tensor:
        labelled: list[LabelledPassage] = []
        for sentence in batch:
            labelled += label_passages(self._substitute(sentence, rng), self._cut, self._types)
        if not labelled:  # nothing but punctuation
            return self.model.width.weight.sum() * 0
        spans = self._represent([passage.passage for passage in labelled], rng)
        logits = self.model.entailment(spans)
        targets = np.concatenate([passage.targets for passage in labelled])
        is_negative = (targets == 0).all(axis=1)
        counted, contrasts = sample_negatives(labelled, is_negative, self._settings.negatives, rng)
        if not counted.any():
            return logits.sum() * 0

        # Unlike indexing, index_select adds up its gradients in a fixed order.
        pairs = torch.as_tensor(contrasts, device=logits.device)
        all_similarities = self.model.similarity(spans).flatten()
        valid_indices = pairs.flatten().clamp(min=0)  # the absent ones are masked below
        similarities = all_similarities.index_select(0, valid_indices).view_as(pairs)
        targets = targets[counted]
        return tedc_loss(
            logits[torch.as_tensor(counted)].flatten(),
            torch.as_tensor(targets, device=logits.device).flatten(),
            similarities.masked_fill(pairs == ABSENT, -torch.inf),
            weight=dynamic_weight(elapsed),
            temperature=1.0,
            # Summed for each positive. As a mean of thousands of pairs it would teach no types.
            cross_entropy_weight=targets.size / max(len(contrasts), self._settings.batch_size),
        )

    def _represent(self, passages: Sequence[Passage], rng: np.random.Generator) -> Tensor:
        """Span vectors, with some tokens hidden."""
        inputs = scorer_inputs(passages)
        tokens = inputs["tokens"]
        positions = np.arange(tokens.shape[1])
        lengths = np.array([[len(passage.tokens)] for passage in passages])
        is_inner = (positions > 0) & (positions < lengths - 1)
        is_drawn = rng.random(tokens.shape) < self._settings.masking
        tokens[is_inner & is_drawn] = self._blank
        inputs["mask"] = (positions < lengths).astype(np.int64)
        return self.model.represent(**as_tensors(inputs, self.model.width.weight.device))


def distil(
    teacher: Recogniser,
    types: Sequence[str],
    sentences: Sequence[Sentence],
    names: Sequence[tuple[str, str]],
    *,
    threshold: float,
    budget: int,
    run: Run,
) -> SpanFinder:
    """Train a student on a recogniser's labels.

    Args:
        teacher: The trained recogniser, whose tokenizer and token vectors the student takes over.
        types: The lexicon's types.
        sentences: The corpus as the teacher labels it.
        names: Listed names with their types, to put in the places of mentions.
        threshold: The least score of a mention.
        budget: The words that the teacher could read, which set the student's steps.
        run: The seed, device, checkpoints and progress.

    Returns:
        The student in float ONNX.
    """
    settings = StudentSettings()
    torch.manual_seed(run.seed)
    embeddings = teacher.encoder.get_input_embeddings()
    model = SpanModel(embeddings, len(types))
    steps_an_epoch = math.ceil(len(sentences) / settings.batch_size)
    wanted_steps = settings.steps_a_word * budget
    epochs = min(math.ceil(wanted_steps / steps_an_epoch), settings.most_epochs)
    history = fingerprint(settings, sentences, epochs, names, model)
    objective = Distillation(model, teacher.subwords, types, sentences, names, settings)
    fit(objective, run, task="Student", fingerprint=history, epochs=epochs)
    model.encoder.tabulate(embeddings.num_embeddings)

    checks = [scorer_inputs(batch) for batch in check_batches(teacher.subwords, MAX_WIDTH)]
    return SpanFinder(
        graph=export(model, checks),
        subwords=teacher.subwords,
        types=types,
        max_width=MAX_WIDTH,
        threshold=threshold,
    )
