"""The TEDC paper's Tables 2 and 3 with our rows: lookup, a token tagger, TEDC and its ablations.

TEDC's rows come from the commands `train` and `tag`. Each row is saved as it ends, and training
resumes from its last checkpoint, so a run can be stopped at any time and started again.
"""

import json
import logging
import random
from argparse import Namespace
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

import mentionary
from benchmarks.common import arguments, print_table, run, trained
from benchmarks.recognition import SETTINGS, gold_file, raw_text
from benchmarks.token_tagger import train_token_tagger
from mentionary import Document, MentionaryError
from mentionary.evaluation.finding import score_finding
from mentionary.evaluation.pairs import DocumentPair, pair_documents
from mentionary.find.nli import PAPER_THRESHOLD
from mentionary.text.sentences import split_sentences
from mentionary.text.words import split_words
from mentionary.training.core import encoder as encoders
from mentionary.training.core.loop import Run
from mentionary.training.nli.tedc import PAPER_ENCODER
from mentionary.utils import devices
from mentionary.utils.files import staged

DATA_SETS = ("bc5cdr", "ncbi")
HEADER = ["Precision", "Recall", "F1", "95% interval", "Paper", "F1, unseen", "Paper"]
# The run that a CPU can afford, without --full.
SMALL_STEPS = 250
SMALL_SENTENCES = 300
_RESAMPLES = 2000


class System(NamedTuple):
    """A system, with the paper's F1 by data set: on all mentions, and on unseen ones."""

    title: str
    paper: dict[str, float]
    paper_unseen: dict[str, float]


# The key of a TEDC system is its value of --contrastive.
SYSTEMS = {
    "lookup": System("Lookup", {"bc5cdr": 59.42, "ncbi": 61.10}, {}),
    "dynamic": System("TEDC", {"bc5cdr": 87.01, "ncbi": 79.88}, {"bc5cdr": 62.51, "ncbi": 57.35}),
    "fixed": System("TEDC, fixed weight", {"bc5cdr": 86.92, "ncbi": 79.71}, {}),
    "none": System("TEDC, no contrastive loss", {"bc5cdr": 85.39, "ncbi": 77.83}, {}),
    "tagger": System(
        "Token tagger", {"bc5cdr": 75.04, "ncbi": 72.67}, {"bc5cdr": 35.33, "ncbi": 32.53}
    ),
}


class Benchmark:
    """The rows of one data set. Its folder is named after every option that changes a model."""

    def __init__(self, name: str, options: Namespace) -> None:
        self.name = name
        self.options = options
        self.lexicon = options.data / SETTINGS[name].lexicon

        size = "full" if options.full else "small"
        parts = [name, size, Path(options.encoder).name, f"seed{options.seed}"]
        if options.mnli:
            parts.append(options.mnli.stem)
        self.folder = options.work / "tedc" / "-".join(parts)
        self.results = self.folder / options.split
        self.results.mkdir(parents=True, exist_ok=True)

        self.gold = gold_file(name, options.data, options.split)
        if not options.full:
            self.gold = sample_of_sentences(self.gold)
        self.gold_path = self.results / "gold.jsonl"
        mentionary.write_documents(self.gold, self.gold_path)

    def rows(self, system: str) -> list[list[object]]:
        """A system's row. TEDC has two: with its calibrated threshold, and with the paper's."""
        if system in ("lookup", "tagger"):
            return [self._row(system, None)]
        return [self._row(system, None), self._row(system, PAPER_THRESHOLD)]

    def _row(self, system: str, threshold: float | None) -> list[object]:
        stem = system if threshold is None else f"{system}-{threshold}"
        saved = self.results / f"{stem}.row.json"
        if not saved.exists():
            tagged = self.results / f"{stem}.jsonl"
            title = self._tag(system, threshold, tagged)
            row = [title, *self._scores(system, tagged)]
            with staged(saved) as draft:
                draft.write_text(json.dumps(row))
            print_table([self.name, *HEADER], [row])
        return json.loads(saved.read_text())

    def _tag(self, system: str, threshold: float | None, out: Path) -> str:
        """Train a system if need be, tag the gold text into `out`, and give the row's title."""
        title = SYSTEMS[system].title
        tag = ["tag", self.gold_path, "--no-assertions", "--out", out]
        if system == "lookup":
            run(*tag, "--lexicon", self.lexicon)
            return title
        if system == "tagger":
            self._tag_tokens(out)
            return title

        model = self._train_tedc(contrastive=system)
        tag += ["--model", model, "--device", self.options.device]
        if threshold is not None:
            run(*tag, "--threshold", threshold)
            return f"{title}, at the paper's {threshold}"
        run(*tag)
        manifest = json.loads((model / "mentionary.json").read_text())
        return f"{title}, calibrated ({manifest['finder']['settings']['threshold']:.4f})"

    def _train_tedc(self, contrastive: str) -> Path:
        options = self.options
        words = ["train", options.data / SETTINGS[self.name].text, "--lexicon", self.lexicon]
        words += ["--method", "tedc", "--contrastive", contrastive, "--encoder", options.encoder]
        words += ["--seed", options.seed, "--device", options.device]
        if options.mnli:
            words += ["--mnli", options.mnli]
        if not options.full:
            words += ["--steps", SMALL_STEPS]
        model = self.folder / contrastive
        trained(model, *words)
        return model

    def _tag_tokens(self, out: Path) -> None:
        options = self.options
        tagger = train_token_tagger(
            options.encoder,
            mentionary.read_lexicon(self.lexicon),
            raw_text(self.name, options.data),
            Run(seed=options.seed, device=options.device, checkpoints=self.folder / "tagger"),
        )
        tagged = [replace(gold, mentions=tagger.mentions(gold.text)) for gold in self.gold]
        mentionary.write_documents(tagged, out)

    def _scores(self, system: str, tagged: Path) -> list[object]:
        """The cells under `HEADER`."""
        type_map = {"*": "Disease"} if self.name == "ncbi" else {}
        pairs = pair_documents(self.gold, mentionary.read_documents(tagged), type_map)
        report = score_finding(pairs, training=raw_text(self.name, self.options.data))
        return [
            report["overall"]["precision"],
            report["overall"]["recall"],
            report["overall"]["f1"],
            f1_interval(pairs),
            SYSTEMS[system].paper[self.name],
            report["unseen"]["f1"],
            SYSTEMS[system].paper_unseen.get(self.name, ""),
        ]


def sample_of_sentences(documents: Sequence[Document]) -> list[Document]:
    """A fixed random sample of the documents' sentences, which no seed changes."""
    sentences = []
    for document in documents:
        sentences += labelled_sentences(document)
    return random.Random(0).sample(sentences, min(SMALL_SENTENCES, len(sentences)))


def labelled_sentences(document: Document) -> Iterator[Document]:
    """Each sentence, with the gold mentions that start in it. One that runs over lengthens it."""
    words = split_words(document.text)
    for sentence in split_sentences(words):
        start, end = words.offsets(sentence.start, sentence.stop)
        inside = [mention for mention in document.mentions if start <= mention.start < end]
        shifted = []
        for mention in inside:
            shifted.append(replace(mention, start=mention.start - start, end=mention.end - start))
            end = max(end, mention.end)
        yield Document(document.text[start:end], mentions=shifted, labelled=True)


def f1_interval(pairs: Sequence[DocumentPair]) -> str:
    """The central 95% of F1 over bootstrap samples of the documents."""
    reports = [score_finding([pair])["overall"] for pair in pairs]
    right = np.array([report["right"] for report in reports])
    total = np.array([report["gold"] + report["predicted"] for report in reports])
    samples = np.random.default_rng(0).integers(len(pairs), size=(_RESAMPLES, len(pairs)))
    scores = 200 * right[samples].sum(axis=1) / total[samples].sum(axis=1).clip(min=1)
    low, high = np.percentile(scores, [2.5, 97.5])
    return f"{low:.1f} to {high:.1f}"


def parse_options() -> Namespace:
    parser = arguments(__doc__)
    parser.set_defaults(device=None)
    parser.add_argument(
        "--full",
        action="store_true",
        help="the product's defaults and the whole test sets, on cuda unless --device is given",
    )
    parser.add_argument("--encoder", help="in place of roberta-base, or without --full of MiniLM")
    parser.add_argument("--mnli", type=Path, help="entailment pairs for the paper's first phase")
    parser.add_argument("--settings", nargs="+", choices=DATA_SETS, default=DATA_SETS)
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=list(SYSTEMS))
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    options = parser.parse_args()
    if options.device is None:
        options.device = "cuda" if options.full else "cpu"
    if options.encoder is None:
        options.encoder = PAPER_ENCODER if options.full else encoders.NLI_ENCODER
    return options


def main() -> None:
    options = parse_options()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    # Training needs the device in torch, and tagging in ONNX Runtime. Check both before any work.
    try:
        encoders.check_device(options.device)
        devices.check_device(options.device)
    except MentionaryError as error:
        raise SystemExit(str(error)) from error

    for name in options.settings:
        benchmark = Benchmark(name, options)
        rows = []
        for system in options.systems:
            rows += benchmark.rows(system)
        print_table([name, *HEADER], rows)


if __name__ == "__main__":
    main()
