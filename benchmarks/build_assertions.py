"""Rebuild the classifier of assertions that ships in the package, and score what was held out."""

import json
import zlib
from collections.abc import Sequence
from pathlib import Path
from unittest.mock import patch

from benchmarks.common import arguments, print_table
from mentionary import Document, Lexicon
from mentionary.assertion import judge_assertions
from mentionary.assertion.classifier import CLASSES, GRAPH_FILE
from mentionary.cli.console import ConsoleProgress
from mentionary.evaluation.assertions import score_assertions
from mentionary.training.assertion.classifier import AssertionSettings, train_classifier
from mentionary.training.assertion.corpora import EntailmentTeacher, confirmed_examples, read_corpus
from mentionary.training.assertion.examples import Example, Piece, as_document, parse_example
from mentionary.training.core.checkpoint import fingerprint
from mentionary.training.core.loop import Run
from mentionary.utils.onnx import Graph
from mentionary.utils.progress import Progress

SENTENCES = Path(__file__).parent / "assertion_sentences"
CORPORA = ("bioscope_abstracts", "bioscope_papers", "phee")
_HELD_OUT_ONE_IN = 8
# Nine in ten of the corpora's sentences have only present mentions, so the others are repeated.
_COPIES_OF_DOUBTFUL = 6


def written_examples(pattern: str = "*") -> list[Example]:
    """The model-written sentences of the files whose names fit a pattern."""
    examples = []
    for path in sorted(SENTENCES.glob(f"{pattern}.txt")):
        examples += map(parse_example, path.read_text(encoding="utf-8").splitlines())
    return examples


def published_examples(data: Path, work: Path, progress: Progress) -> list[Example]:
    """The corpora's sentences with the labels that the teacher kept, cached in `work`."""
    documents = []
    for name in CORPORA:
        documents += read_corpus(data / "assertion" / f"{name}.jsonl.xz")
    kept = work / f"confirmed-{fingerprint(documents)}.json"
    if not kept.exists():
        examples = confirmed_examples(documents, EntailmentTeacher(), progress)
        work.mkdir(parents=True, exist_ok=True)
        kept.write_text(json.dumps(examples))
    examples = []
    for pieces in json.loads(kept.read_text()):
        examples.append([Piece(text, assertion) for text, assertion in pieces])
    return examples


def is_held_out(example: Example) -> bool:
    return zlib.crc32(as_document(example).text.encode()) % _HELD_OUT_ONE_IN == 0


def held_out(examples: Sequence[Example]) -> list[Document]:
    return [as_document(example) for example in examples if is_held_out(example)]


def copies(example: Example) -> int:
    """How often a sentence of the corpora stands in the training set."""
    is_doubtful = any(piece.assertion in ("negated", "possible") for piece in example)
    return _COPIES_OF_DOUBTFUL if is_doubtful else 1


def held_out_scores(graph: Graph, gold: list[Document]) -> list[object]:
    with patch("mentionary.assertion.stage.shipped_graph", return_value=graph):
        judged = judge_assertions(gold, Lexicon([]))
    pairs = []
    for document, mentions in zip(gold, judged, strict=True):
        pairs.append((document, Document(document.text, mentions=mentions)))
    scores = score_assertions(pairs)
    by_class = [scores["by_class"][name]["f1"] for name in CLASSES]
    return [scores["mentions"], scores["macro_f1"], *by_class]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--out", type=Path, default=GRAPH_FILE)
    options = parser.parse_args()
    work = options.work / "assertions"
    with ConsoleProgress() as progress:
        corpora = published_examples(options.data, work, progress)
        written = [example for example in written_examples() if not is_held_out(example)]
        published = []
        for example in corpora:
            if not is_held_out(example):
                published += [example] * copies(example)
        run = Run(seed=options.seed, device=options.device, checkpoints=work, progress=progress)
        graph = train_classifier(written, published, AssertionSettings(), run)
    options.out.write_bytes(graph.model)

    parts = {"Written sentences": written_examples(), "BioScope and PHEE": corpora}
    rows = [[name, *held_out_scores(graph, held_out(part))] for name, part in parts.items()]
    print_table(["Held out", "Mentions", "Macro-F1", *CLASSES], rows)


if __name__ == "__main__":
    main()
