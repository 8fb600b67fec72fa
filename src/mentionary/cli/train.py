"""`mentionary train` and `mentionary train-dialogue`."""

import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import mentionary
from mentionary.cli import options
from mentionary.cli.console import ConsoleProgress, say
from mentionary.cli.decisions import Chosen, Ignored, apply_decisions, decisions_file
from mentionary.cli.tables import print_table
from mentionary.document import PERSON, Document
from mentionary.errors import MentionaryError
from mentionary.training.choices import (
    DEFAULT_BUDGET,
    TEDC_EPOCHS,
    Contrastive,
    Device,
    DialogueMethod,
    Method,
    Preset,
)
from mentionary.utils.progress import logger

Lexicons = Annotated[list[Path], Option(metavar="FILE", help=options.LEXICON_HELP)]
Out = Annotated[Path, Option(metavar="DIR", help="The model folder to write.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace a model that is already there.")]
Seed = Annotated[int, Option(metavar="N", help="The same seed gives the same model.")]
DeviceOption = Annotated[Device, Option(help="Where to train.")]
Encoder = Annotated[
    str | None,
    Option(metavar="NAME", help="A BERT, RoBERTa, MPNet or DeBERTa encoder: hub name or folder."),
]


@options.with_reading
def train(
    texts: Annotated[
        list[Path], Argument(metavar="TEXT", help="Files, folders, or - for standard input.")
    ],
    lexicon: Lexicons,
    out: Out,
    labels: Annotated[
        list[Path] | None,
        Option(
            metavar="FILE", help="Documents with correct mentions, to learn from too. May repeat."
        ),
    ] = None,
    dev: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="Labelled documents on which to score the model and lookup. They select nothing.",
        ),
    ] = None,
    preset: Annotated[
        Preset, Option(help="instant trains nothing. The rest trade speed for accuracy.")
    ] = Preset.BALANCED,
    budget: Annotated[
        int | None,
        Option(
            metavar="WORDS",
            help="How many words training may read, over all epochs.",
            show_default=f"{DEFAULT_BUDGET:,}, or for TEDC the whole text",
        ),
    ] = None,
    encoder: Encoder = None,
    device: DeviceOption = Device.CPU,
    seed: Seed = 0,
    overwrite: Overwrite = False,
    decisions: Chosen = None,
    no_decisions: Ignored = False,
    method: Annotated[
        Method, Option(help="How spans are scored.", rich_help_panel=options.PAPERS)
    ] = Method.SPAN,
    mnli: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="TEDC's first phase: pre-train --encoder on these entailment pairs.",
            rich_help_panel=options.PAPERS,
        ),
    ] = None,
    contrastive: Annotated[
        Contrastive,
        Option(
            help="The weight of TEDC's contrastive loss: rising to 1, 0.1 throughout, or 0.",
            rich_help_panel=options.PAPERS,
        ),
    ] = Contrastive.DYNAMIC,
    epochs: Annotated[
        int | None,
        Option(
            metavar="N",
            help="How many times TEDC reads each match.",
            show_default=str(TEDC_EPOCHS),
            rich_help_panel=options.PAPERS,
        ),
    ] = None,
    steps: Annotated[
        int | None,
        Option(
            metavar="N", help="TEDC's steps, in place of --epochs.", rich_help_panel=options.PAPERS
        ),
    ] = None,
    minutes: Annotated[
        float | None,
        Option(metavar="N", help="A time budget for TEDC's steps.", rich_help_panel=options.PAPERS),
    ] = None,
    *,
    reading: options.ReadingFlags,
) -> None:
    """Learn to find mentions from a list of names and raw text.

    If it is interrupted, the same command resumes.
    """
    gold = list(reading.others(dev)) if dev else []
    if dev and not any(document.labelled for document in gold):
        raise MentionaryError(f"{dev} has no labelled document. Give --dev a file with mentions.")
    with _training(out, overwrite) as (progress, checkpoints):
        names = reading.lexicon(lexicon, progress)
        saved = decisions_file(decisions, no_decisions, None, lexicon)
        if saved:
            names = apply_decisions(mentionary.lookup(names), saved).lexicon
        pipeline = mentionary.train(
            names,
            reading.documents(*texts),
            labels=reading.others(*labels) if labels else (),
            preset=preset,
            method=method,
            mnli=mnli,
            contrastive=contrastive,
            epochs=epochs,
            steps=steps,
            minutes=minutes,
            encoder=encoder,
            budget=budget,
            seed=seed,
            device=device,
            checkpoints=checkpoints,
            progress=progress,
        )
        pipeline.save(out, overwrite=overwrite)
    if gold:
        _print_dev_scores(pipeline, gold)


@options.with_reading
def train_dialogue(
    conversations: Annotated[
        list[Path],
        Argument(metavar="LABELLED", help="Conversations whose mentions name their entities."),
    ],
    lexicon: Lexicons,
    out: Out,
    encoder: Encoder = None,
    epochs: Annotated[
        int | None, Option(metavar="N", min=1, help="In place of the method's default.")
    ] = None,
    device: DeviceOption = Device.CPU,
    seed: Seed = 0,
    overwrite: Overwrite = False,
    method: Annotated[
        DialogueMethod,
        Option(help="The pointer, or AMORE-UPF and its ablation.", rich_help_panel=options.PAPERS),
    ] = DialogueMethod.POINTER,
    word_vectors: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="AMORE's starting vectors, as word2vec text or .bin, in place of the encoder's.",
            rich_help_panel=options.PAPERS,
        ),
    ] = None,
    *,
    reading: options.ReadingFlags,
) -> None:
    """Learn who is meant in conversations with a known cast.

    If it is interrupted, the same command resumes.
    """
    with _training(out, overwrite) as (progress, checkpoints):
        pipeline = mentionary.train_dialogue(
            reading.lexicon(lexicon, progress, PERSON),
            reading.documents(*conversations),
            method=method,
            encoder=encoder,
            word_vectors=word_vectors,
            epochs=epochs,
            seed=seed,
            device=device,
            checkpoints=checkpoints,
            progress=progress,
        )
        pipeline.save(out, overwrite=overwrite)


def _print_dev_scores(model: "mentionary.Pipeline", gold: Sequence[Document]) -> None:
    """Print how well lookup and the model find the mentions of the labelled documents."""
    from mentionary.evaluation.finding import score_finding
    from mentionary.evaluation.pairs import pair_documents

    gold_types: set[str] = set()
    for document in gold:
        gold_types.update(mention.type for mention in document.mentions)
    unknown_types = sorted(gold_types.difference(model.lexicon.types))
    if unknown_types:
        logger.warning(
            "--dev has types that the lexicon lacks (%s), so their mentions count as missed. "
            "`evaluate --map-type` renames them.",
            ", ".join(unknown_types),
        )

    pipelines = {"Lookup": mentionary.lookup(model.lexicon), "The model": model}
    rows = []
    for title, pipeline in pipelines.items():
        tagged = pipeline.pipe(gold, assertions=False)
        scores = score_finding(pair_documents(gold, tagged))["overall"]
        cells = [f"{scores[name]:.1f}" for name in ("precision", "recall", "f1")]
        rows.append([title, *cells])
    print_table(["On --dev", "Precision", "Recall", "F1"], rows, len(rows))


@contextmanager
def _training(out: Path, overwrite: bool) -> Iterator[tuple[ConsoleProgress, Path]]:
    """Check the destination before any time is spent, and clear the checkpoints on success."""
    from mentionary.storage.folder import check_destination

    check_destination(out, overwrite=overwrite)
    checkpoints = Path(f"{out.resolve()}.checkpoints")
    checkpoints.mkdir(parents=True, exist_ok=True)
    started = time.monotonic()
    try:
        with ConsoleProgress() as progress:
            yield progress, checkpoints
    except BaseException:
        if any(checkpoints.iterdir()):
            say(f"Stopped. The same command resumes from {checkpoints}.")
        else:
            checkpoints.rmdir()
        raise
    shutil.rmtree(checkpoints)
    minutes = (time.monotonic() - started) / 60
    message = f"{out}, after {minutes:.1f} min. Use it with: mentionary tag TEXT --model {out}"
    say(message, label="Saved", style="green")
