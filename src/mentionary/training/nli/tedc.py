"""Training TEDC: distant supervision from plain lookup, with no audit of the list.

The paper is "Textual Entailment with Dynamic Contrastive Learning for Zero-shot NER".
"""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import torch

from mentionary.errors import MentionaryError
from mentionary.find.lookup import listed_mentions
from mentionary.find.nli import EntailmentFinder, NliModel
from mentionary.formats.documents.mnli import read_mnli
from mentionary.preparation.scan import CorpusScan
from mentionary.text.words import split_words
from mentionary.training.choices import TEDC_EPOCHS
from mentionary.training.core.checkpoint import fingerprint
from mentionary.training.core.encoder import LARGE_ENCODER, NLI_ENCODER
from mentionary.training.core.loop import Run, fit, seconds_a_step
from mentionary.training.data.labels import Label, Sentence, labelled_sentences
from mentionary.training.nli.mnli import pretrain
from mentionary.training.nli.model import Entailer
from mentionary.training.nli.objective import PairObjective, PairSettings, positives_of
from mentionary.training.nli.threshold import held_out_threshold, hold_out_names
from mentionary.utils.files import staged
from mentionary.utils.progress import counted

PAPER_ENCODER = LARGE_ENCODER
# Tagging a sentence costs as much as training on a few positives. So that setting the threshold
# takes less time than training did, a short run tags fewer held-out sentences.
_POSITIVES_A_HELD_OUT_SENTENCE = 10
_FEWEST_HELD_OUT_SENTENCES = 20


@dataclass(frozen=True, kw_only=True)
class Plan:
    """What to train, and for how long.

    Attributes:
        encoder: A hub name or folder: a plain encoder, or one that was trained on NLI.
        settings: The hyperparameters.
        mnli: A file of entailment pairs to pre-train on, as the paper's first phase does.
        epochs: How many times fine-tuning reads each positive.
        steps: The number of steps, in place of `epochs`.
        minutes: Take fewer steps if need be, so as to fine-tune for about this long.
    """

    encoder: str
    settings: PairSettings = field(default_factory=PairSettings)
    mnli: Path | None = None
    epochs: int = TEDC_EPOCHS
    steps: int | None = None
    minutes: float | None = None


def train_tedc(scan: CorpusScan, plan: Plan, run: Run) -> tuple[EntailmentFinder, dict[str, Any]]:
    """Train TEDC, export it to ONNX, and set its threshold.

    Args:
        scan: The lexicon and the raw text.
        plan: What to train, and for how long.
        run: The seed, device, checkpoints and progress.

    Returns:
        The finder, and facts for the model card.

    Raises:
        MentionaryError: As `fit_tedc` does, or if the export differs from the trained model.
    """
    objective, held_out = fit_tedc(scan, plan, run)
    exported, precision = objective.entailer.exported(objective.sample())
    # With a GPU, the held-out sentences are tagged in torch: ONNX Runtime may have only the CPU.
    scorer = exported if run.device == "cpu" else objective.entailer.live(run.device)
    finder = calibrated_finder(scorer, plan.settings.max_width, held_out, run)
    facts = {
        "encoder": plan.encoder,
        "weights": precision,
        "steps": objective.steps,
        "contrastive": str(plan.settings.contrastive),
        "threshold": round(finder.threshold, 4),
    }
    return replace(finder, nli=exported), facts


def fit_tedc(scan: CorpusScan, plan: Plan, run: Run) -> tuple[PairObjective, list[Sentence]]:
    """Pre-train on entailment pairs if the plan has any, and then fine-tune on lookup's matches.

    Args:
        scan: The lexicon and the raw text.
        plan: What to train, and for how long.
        run: The seed, device, checkpoints and progress.

    Returns:
        The objective, whose `entailer` is the trained model in torch, and held-out sentences to
        set the threshold on.

    Raises:
        MentionaryError: If lookup finds no positive, the encoder cannot be loaded, or the file of
            pairs is malformed.
    """
    settings = plan.settings
    inferences = read_mnli(plan.mnli) if plan.mnli else []
    sentences, held_out = hold_out_names(list(lookup_sentences(scan)), settings.max_width, run.seed)
    positives = positives_of(sentences, settings.max_width)
    if not positives:
        raise MentionaryError(
            f"TEDC needs matches of at most {settings.max_width} words, and there is none. "
            "Use --method span."
        )

    torch.manual_seed(run.seed)
    entailer = Entailer.start(plan.encoder, scan.matcher.lexicon, dropout=settings.dropout)
    checkpoint_name = fingerprint(entailer, plan, inferences, sentences)
    steps_an_epoch = math.ceil(len(positives) / settings.positives_a_step)
    steps = plan.steps or plan.epochs * steps_an_epoch
    objective = PairObjective(entailer, sentences, settings, steps=steps)

    step_seconds = _time_a_step(objective, settings, run)
    if plan.minutes:
        affordable = max(int(60 * plan.minutes / step_seconds), 1)
        objective.steps = _kept_for_resuming(min(steps, affordable), checkpoint_name, run)
    run.progress.note(
        f"Fine-tuning for {counted(objective.steps, 'step')}, at {steps_an_epoch:,} an epoch."
    )
    _report_duration(objective.steps * step_seconds, plan.encoder, run)

    if inferences:
        pretrain(entailer, inferences, run)
    fit(objective, run, task="Fine-tuning", fingerprint=checkpoint_name, epochs=1)

    positives_read = objective.steps * settings.positives_a_step
    to_tag = max(positives_read // _POSITIVES_A_HELD_OUT_SENTENCE, _FEWEST_HELD_OUT_SENTENCES)
    return objective, held_out[:to_tag]


def calibrated_finder(
    nli: NliModel, max_width: int, held_out: Sequence[Sentence], run: Run
) -> EntailmentFinder:
    """Make a finder whose threshold is set on held-out names, or is 0.5 if none was found.

    Args:
        nli: The trained model.
        max_width: The most words of a mention.
        held_out: The sentences that `fit_tedc` set aside.
        run: Where to report.
    """
    finder = EntailmentFinder(nli=nli, max_width=max_width)
    if not held_out:
        run.progress.note(f"Too few names matched, so the threshold stays at {finder.threshold}.")
        return finder

    run.progress.note(f"Setting the threshold on {counted(len(held_out), 'held-out sentence')}.")
    threshold = held_out_threshold(finder, held_out)
    if threshold is None:
        run.progress.note(
            f"The model finds no held-out name, so the threshold stays at {finder.threshold}."
        )
        return finder
    return replace(finder, threshold=threshold)


def lookup_sentences(scan: CorpusScan) -> Iterator[Sentence]:
    """Label the scanned text by lookup.

    The longest certain matches are positives. Any other match gets a label with no type, which
    keeps it from being drawn as a negative.

    Args:
        scan: The lexicon and the raw text.
    """
    for excerpt in scan.excerpts:
        words = split_words(excerpt.text)
        matches = list(scan.matcher.find(words))
        labels = {}
        for match in matches:
            labels[match.start, match.end] = Label(match.start, match.end, ())
        certain = [match for match in matches if match.certain]
        for mention in listed_mentions(excerpt, certain):
            labels[mention.start, mention.end] = Label(mention.start, mention.end, (mention.type,))
        yield from labelled_sentences(excerpt, words, labels.values())


def _time_a_step(objective: PairObjective, settings: PairSettings, run: Run) -> float:
    """Estimate the seconds of one step. A CPU, where a step can take a minute, times a part."""
    if run.device != "cpu":
        return seconds_a_step(objective, run)
    one_positive = [objective.typical_positive()]
    return settings.positives_a_step * seconds_a_step(objective, run, [one_positive] * 3)


def _report_duration(seconds: float, encoder: str, run: Run) -> None:
    """Say how long fine-tuning should take. The paper's encoder on a CPU gets a warning."""
    minutes = math.ceil(seconds / 60)
    duration = f"{minutes} min" if minutes < 120 else f"{minutes / 60:,.0f} hours"
    if run.device == "cpu" and encoder == PAPER_ENCODER:
        run.progress.warn(
            f"On this CPU, fine-tuning {encoder} should take about {duration}. A GPU is far "
            f"faster. Without one, the smaller encoder {NLI_ENCODER} takes half as long, and you "
            "can limit the epochs or the minutes."
        )
    else:
        run.progress.note(f"Fine-tuning should take about {duration}.")


def _kept_for_resuming(steps: int, checkpoint_name: str, run: Run) -> int:
    """Store the number of steps beside the checkpoint, or give the number that is stored there.

    Timings vary, and the schedules depend on the number of steps, so a resumed run must keep it.
    """
    if run.checkpoints is None:
        return steps
    path = run.checkpoints / f"{checkpoint_name}-steps.json"
    if not path.exists():
        with staged(path) as draft:
            draft.write_text(json.dumps(steps))
    return int(json.loads(path.read_bytes()))
