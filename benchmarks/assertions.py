"""Assertions: F1 beside medspaCy's ConText, the complainants' own answers, and the stage's cost."""

import json
import subprocess
import time
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from statistics import median

import mentionary
from benchmarks.build_assertions import held_out, written_examples
from benchmarks.common import arguments, print_table
from benchmarks.recognition import SETTINGS, default_model, gold_file
from mentionary import Document, Lexicon
from mentionary.assertion.classifier import CLASSES
from mentionary.evaluation.assertions import counted_as, score_assertions
from mentionary.evaluation.classes import ConfusionCounts
from mentionary.formats.documents.records import from_record, to_record

PARTS = ("accuracy", "complainants", "cost")
_ROUNDS = 3


def judged(gold: Sequence[Document], *, assertions: bool = True) -> list[Document]:
    """The gold spans with Mentionary's assertions."""
    pipeline = mentionary.lookup(Lexicon([]))
    return list(pipeline.pipe(gold, given_mentions=True, assertions=assertions))


def judged_by_context(gold: Sequence[Document], python: Path) -> list[Document]:
    """ConText's assertions of the gold spans. Uncertain and hypothetical are both `possible`."""
    spans = judged(gold, assertions=False)
    lines = "\n".join(json.dumps(to_record(document)) for document in spans)
    script = Path(__file__).with_name("context_peer.py")
    output = subprocess.check_output([python, "-I", script], input=lines, text=True)
    return [from_record(json.loads(line)) for line in output.splitlines()]


def accuracy(options: Namespace) -> None:
    """F1 on given spans, with the stage, without it, and by ConText."""
    complaints = options.data / f"assertion/complaints_{options.split}.jsonl"
    sets = {
        complaints.stem: list(mentionary.read_documents(complaints)),
        "Written, held out": held_out(written_examples()),
        "Written, held out, clinical": held_out(written_examples("clinical_*")),
    }
    rows = []
    for name, gold in sets.items():
        systems = {"Mentionary": judged(gold), "No stage": judged(gold, assertions=False)}
        if options.medspacy:
            systems["ConText"] = judged_by_context(gold, options.medspacy)
        for system, predicted in systems.items():
            scores = score_assertions(list(zip(gold, predicted, strict=True)))
            by_class = [scores["by_class"][each]["f1"] for each in CLASSES]
            rows.append([name, scores["mentions"], system, scores["macro_f1"], *by_class])
    print_table(["Sentences", "Mentions", "System", "Macro-F1", *CLASSES], rows)


def has_present(document: Document, name: str) -> bool:
    """Whether a document has a present mention of the entry with this name."""
    for mention in document.mentions:
        names = [entity.name for entity in mention.entities]
        if name in names and counted_as(mention) == "present":
            return True
    return False


def complainants(options: Namespace) -> None:
    """Whether a complaint has a present crash or fire, against the form's yes or no."""
    folder = options.data / "complaints"
    pipeline = mentionary.lookup(folder / "list.csv")
    documents = list(
        mentionary.read_documents(folder / "complaints.csv", text_columns=["narrative"])
    )
    rows = []
    for assertions in (False, True):
        tagged = list(pipeline.pipe(documents, assertions=assertions))
        for name in ("crash", "fire"):
            counts = ConfusionCounts()
            for document in tagged:
                is_reported = str(document.meta[name]).lower() in ("y", "yes", "true")
                is_counted = has_present(document, name)
                counts.gold += is_reported
                counts.predicted += is_counted
                counts.right += is_reported and is_counted
            scores = counts.report()
            figures = [scores[key] for key in ("gold", "predicted", "right", "precision", "recall")]
            rows.append([name, "on" if assertions else "off", *figures])
    header = ["Entry", "Stage", "Reported", "Counted", "Both", "Precision", "Recall"]
    print_table(header, sorted(rows))


def processor_seconds(pipeline: mentionary.Pipeline, texts: list[str], assertions: bool) -> float:
    started = time.process_time()
    list(pipeline.pipe(texts, assertions=assertions))
    return time.process_time() - started


def cost(options: Namespace) -> None:
    """Processor time on BC5CDR with the stage and without, by turns. Set OMP_NUM_THREADS=1."""
    abstracts = gold_file("bc5cdr", options.data, options.split)[: options.abstracts]
    texts = [document.text for document in abstracts]
    words = sum(len(text.split()) for text in texts)
    pipelines = {"lookup": mentionary.lookup(options.data / SETTINGS["bc5cdr"].lexicon)}
    for preset in options.presets:
        pipelines[preset] = mentionary.load(default_model("bc5cdr", options, preset)[0])
    rows = []
    for name, pipeline in pipelines.items():
        processor_seconds(pipeline, texts[:20], assertions=True)  # loads the graphs
        without = []
        with_stage = []
        for _ in range(_ROUNDS):
            without.append(processor_seconds(pipeline, texts, assertions=False))
            with_stage.append(processor_seconds(pipeline, texts, assertions=True))
        speeds = [f"{words / median(seconds):,.0f}" for seconds in (without, with_stage)]
        time_added = median(with_stage) / median(without) - 1
        rows.append([name, *speeds, f"{time_added:.0%}"])
    print_table(["Model", "Words a core-second", "With the stage", "Time added"], rows)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--medspacy", type=Path, help="the Python of a venv that has medspaCy")
    parser.add_argument("--presets", nargs="*", default=["fast", "balanced"], help="to time")
    parser.add_argument("--abstracts", type=int, default=500, help="how many to time")
    options = parser.parse_args()
    for part in (accuracy, complainants, cost):
        if part.__name__ in options.parts:
            part(options)


if __name__ == "__main__":
    main()
