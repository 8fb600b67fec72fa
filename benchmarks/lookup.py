"""Plain lookup: its F1 on each setting, and its processor time.

To compare two versions, run this with each on PYTHONPATH.
"""

import time
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import mentionary
from benchmarks.common import arguments, print_table
from benchmarks.recognition import SETTINGS, gold_file
from mentionary import Document, Lexicon
from mentionary.component import LinkOptions
from mentionary.evaluation.finding import score_finding
from mentionary.evaluation.pairs import pair_documents
from mentionary.find.lookup import LookupFinder
from mentionary.lexicon.matching import Matcher
from mentionary.link.exact import ExactLinker

# Every nth entry and every nth document: a tenth of both, then all the text, then all the list.
_GROWTH_STEPS = [(10, 10), (10, 1), (1, 10)]


class Run(NamedTuple):
    tagged: list[Document]
    indexing_ms: float
    tagging_ms: float


def timed_run(lexicon: Lexicon, documents: list[Document]) -> Run:
    """Index, find and link in this process, with no further stage."""
    started = time.process_time()
    matcher = Matcher(lexicon)
    indexed = time.process_time()
    tagged = []
    found = LookupFinder().find(documents, matcher, None)
    for document, mentions in zip(documents, found, strict=True):
        unlinked = Document(document.text, id=document.id, mentions=mentions, labelled=True)
        linked = ExactLinker().link(unlinked, matcher, LinkOptions())
        tagged.append(replace(unlinked, mentions=linked))
    finished = time.process_time()
    return Run(tagged, 1000 * (indexed - started), 1000 * (finished - indexed))


def row(name: str, data: Path, split: str) -> list[object]:
    lexicon = mentionary.read_lexicon(data / SETTINGS[name].lexicon)
    gold = gold_file(name, data, split)
    run = timed_run(lexicon, gold)
    type_map = {"*": lexicon.types[0]} if len(lexicon.types) == 1 else {}
    overall = score_finding(pair_documents(gold, run.tagged, type_map))["overall"]
    f1 = f"{overall['f1']:.2f}"
    return [name, overall["precision"], overall["recall"], f1, run.indexing_ms, run.tagging_ms]


def growth(data: Path) -> list[list[object]]:
    """The time for ten times the text, as one document, and for ten times the list."""
    entries = mentionary.read_lexicon(data / SETTINGS["bc5cdr-mesh"].lexicon).entries
    texts = [document.text for document in gold_file("bc5cdr", data, "dev")]
    rows: list[list[object]] = []
    for list_step, text_step in _GROWTH_STEPS:
        lexicon = Lexicon(entries[::list_step])
        text = "\n".join(texts[::text_step])
        run = timed_run(lexicon, [Document(text)])
        rows.append([len(lexicon), len(text), run.indexing_ms, run.tagging_ms])
    return rows


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--settings", nargs="+", choices=SETTINGS, default=list(SETTINGS))
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--growth", action="store_true", help="time larger inputs instead")
    options = parser.parse_args()
    times = ["Indexing, ms", "Tagging, ms"]
    if options.growth:
        print_table(["Entries", "Characters", *times], growth(options.data))
    else:
        rows = [row(name, options.data, options.split) for name in options.settings]
        print_table(["Setting", "Precision", "Recall", "F1", *times], rows)


if __name__ == "__main__":
    main()
