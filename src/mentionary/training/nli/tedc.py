"""TEDC as its paper has it: plain lookup for labels, and no audit."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from mentionary.errors import MentionaryError
from mentionary.find.lookup import listed_mentions
from mentionary.find.nli import EntailmentFinder
from mentionary.formats.documents.mnli import read_mnli
from mentionary.text.words import split_words
from mentionary.training.core.checkpoint import fingerprint
from mentionary.training.core.loop import Run, fit, minutes_for, seconds_a_step
from mentionary.training.data.labels import Label, Sentence, labelled_sentences
from mentionary.training.data.scan import CorpusScan
from mentionary.training.nli.mnli import pretrain
from mentionary.training.nli.model import Entailer
from mentionary.training.nli.objective import PairObjective, PairSettings, positives_of
from mentionary.utils.files import staged
from mentionary.utils.progress import counted


@dataclass(frozen=True, kw_only=True)
class Plan:
    """Without `steps` or `minutes`, fine-tuning takes one epoch. With both, the shorter holds."""

    encoder: str
    settings: PairSettings
    mnli: Path | None = None
    steps: int | None = None
    minutes: float | None = None


def train_tedc(scan: CorpusScan, plan: Plan, run: Run) -> tuple[EntailmentFinder, dict[str, Any]]:
    """The finder, and facts for the model card."""
    objective = fit_tedc(scan, plan, run)
    nli, precision = objective.entailer.exported(objective.sample())
    facts = {
        "encoder": plan.encoder,
        "weights": precision,
        "steps": objective.steps,
        "contrastive": str(plan.settings.contrastive),
    }
    return EntailmentFinder(nli=nli, max_width=plan.settings.max_width), facts


def fit_tedc(scan: CorpusScan, plan: Plan, run: Run) -> PairObjective:
    """Both phases. The trained model is the objective's."""
    inferences = read_mnli(plan.mnli) if plan.mnli else None
    sentences = list(lookup_sentences(scan))
    epoch = len(positives_of(sentences, plan.settings.max_width))
    if not epoch:
        raise MentionaryError(
            f"TEDC needs matches of at most {plan.settings.max_width} words, and there is none. "
            "Use --method span."
        )
    torch.manual_seed(run.seed)
    entailer = Entailer.start(plan.encoder, scan.matcher.lexicon, dropout=plan.settings.dropout)
    if not (inferences or entailer.knows_entailment):
        raise MentionaryError(
            f"The encoder {plan.encoder} has no label for entailment. Choose one that was trained "
            "on NLI, or pre-train this one with --mnli FILE."
        )
    first_phase = pretrain(entailer, inferences, run) if inferences else ""
    history = fingerprint(first_phase, entailer, plan, sentences)
    objective = PairObjective(entailer, sentences, plan.settings, steps=plan.steps or epoch)
    if plan.minutes:
        affordable = _steps_within(plan.minutes, objective, history, run)
        objective.steps = min(objective.steps, affordable)
    run.progress.note(
        f"Fine-tuning for {counted(objective.steps, 'step')}, of {epoch:,} an epoch, should take "
        f"about {minutes_for(objective, objective.steps, run):,} min."
    )
    fit(objective, run, task="Fine-tuning", fingerprint=history, epochs=1)
    return objective


def lookup_sentences(scan: CorpusScan) -> Iterator[Sentence]:
    """The longest matches are positives. No other match may be a negative."""
    for excerpt in scan.excerpts:
        words = split_words(excerpt.text)
        matches = list(scan.matcher.find(words))
        labels = {(m.start, m.end): Label(m.start, m.end, ()) for m in matches}
        for mention in listed_mentions(excerpt, (match for match in matches if match.certain)):
            labels[mention.start, mention.end] = Label(mention.start, mention.end, (mention.type,))
        yield from labelled_sentences(excerpt, words, labels.values())


def _steps_within(minutes: float, objective: PairObjective, history: str, run: Run) -> int:
    """Timed once and kept: the schedule depends on the total, so a resumed run needs the same."""
    path = run.checkpoints and run.checkpoints / f"{history}-steps.json"
    if path and path.exists():
        return int(json.loads(path.read_bytes()))
    steps = max(int(60 * minutes / seconds_a_step(objective, run)), 1)
    if path:
        with staged(path) as draft:
            draft.write_text(json.dumps(steps))
    return steps
