"""Linking prose: accuracy on given spans, end to end, with entries removed, and its cost."""

import random
import time
from argparse import Namespace
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

import mentionary
from benchmarks.common import arguments, print_table
from benchmarks.recognition import SETTINGS, default_model, raw_text
from mentionary import Document, Lexicon, Mention, Pipeline
from mentionary.evaluation.finding import score_end_to_end
from mentionary.evaluation.linking import linked_ids
from mentionary.evaluation.pairs import pair_documents
from mentionary.find.lookup import LookupFinder
from mentionary.storage.folder import Model
from mentionary.training.choices import DEFAULT_BUDGET
from mentionary.training.core.loop import Run
from mentionary.training.data.scan import CorpusScan
from mentionary.training.linking.linker import train_name_linker

_BANDS = ((0, 0.3), (0.3, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 1), (1, 2))


class Answer(NamedTuple):
    gold: tuple[str, ...]
    linked: Mention

    @property
    def is_right(self) -> bool:
        return linked_ids(self.linked, None) == self.gold


def answers(
    pipeline: Pipeline, gold: Sequence[Document], lexicon: Lexicon, threshold: float | None
) -> list[Answer]:
    """For the disease mentions that have an id."""
    linked = pipeline.pipe(gold, given_mentions=True, link_threshold=threshold)
    return [
        Answer(linked_ids(expected, lexicon), mention)
        for document, result in zip(gold, linked, strict=True)
        for expected, mention in zip(document.mentions, result.mentions, strict=True)
        if expected.entities and expected.type != "Chemical"
    ]


def accuracy(own: Sequence[Answer]) -> float:
    return 100 * fmean(answer.is_right for answer in own)


def only_linker(name: str, lexicon: Lexicon, options: Namespace) -> tuple[Pipeline, float]:
    """The linker that `train` would make, and the seconds that it adds."""
    run = Run(seed=options.seed)
    scan = CorpusScan.take(lexicon, raw_text(name, options.data), run, budget=DEFAULT_BUDGET)
    started = time.perf_counter()
    model = Model(LookupFinder(), train_name_linker(scan, run), scan.matcher, {})
    return Pipeline(model), time.perf_counter() - started


def given_spans(name: str, options: Namespace) -> Iterator[tuple[str, object]]:
    lexicon, gold = _inputs(name, options)
    pipeline, seconds = only_linker(name, lexicon, options)
    forced = answers(pipeline, gold, lexicon, 0)
    yield "Seconds to train the linker", seconds
    yield "Mentions", len(forced)
    yield "Accuracy, lookup", accuracy(answers(mentionary.lookup(lexicon), gold, lexicon, 0))
    yield "Accuracy, `--link-threshold 0`", accuracy(forced)
    yield "Accuracy, default threshold", accuracy(answers(pipeline, gold, lexicon, None))
    for least, most in _BANDS:
        own = [a for a in forced if any(least <= e.score < most for e in a.linked.entities[:1])]
        title = f"Right, of scores from {least} to {most}" if most <= 1 else "Right, of score 1"
        yield title, f"{accuracy(own):.0f} of {len(own):,}" if own else ""


def entries_removed(name: str, options: Namespace) -> Iterator[tuple[str, object]]:
    lexicon, gold = _inputs(name, options)
    ids = {id for d in gold for m in d.mentions for id in linked_ids(m, lexicon) if lexicon.get(id)}
    gone = set(random.Random(options.seed).sample(sorted(ids), len(ids) // 10))
    pipeline, _ = only_linker(name, Lexicon(e for e in lexicon if e.id not in gone), options)
    default, forced = (answers(pipeline, gold, lexicon, least) for least in (None, 0))
    orphans = [answer for answer in default if gone.issuperset(answer.gold)]
    unlinked = 100 * fmean(not answer.linked.entities for answer in orphans)
    yield "A tenth of the entries removed: left unlinked", f"{unlinked:.1f} of {len(orphans)}"
    kept, most = (
        accuracy([a for a in own if gone.isdisjoint(a.gold)]) for own in (default, forced)
    )
    yield "Points that the threshold loses on the rest", most - kept


def end_to_end(name: str, options: Namespace) -> Iterator[tuple[str, object]]:
    lexicon, gold = _inputs(name, options)
    folder, _ = default_model(name, options)
    type_map = {"*": "Disease"} if name == "ncbi" else {}
    for title, pipeline in {
        "lookup": mentionary.lookup(lexicon),
        "`balanced`": mentionary.load(folder),
    }.items():
        started = time.perf_counter()
        tagged = list(pipeline.pipe(gold))
        seconds = time.perf_counter() - started
        pairs = pair_documents(gold, tagged, type_map)
        yield f"End-to-end F1, {title}", score_end_to_end(pairs, lexicon)["f1"]
    fresh, started = mentionary.load(folder), time.perf_counter()
    list(fresh.pipe(tagged, given_mentions=True))
    yield "Linking, in percent of tagging time", 100 * (time.perf_counter() - started) / seconds


def _inputs(name: str, options: Namespace) -> tuple[Lexicon, list[Document]]:
    setting, data = SETTINGS[name], options.data
    gold = mentionary.read_documents(data / setting.gold.format(options.split))
    return mentionary.read_lexicon(data / setting.lexicon), list(gold)


def main() -> None:
    parts = {part.__name__: part for part in (given_spans, entries_removed, end_to_end)}
    parser = arguments(__doc__)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    options = parser.parse_args()
    names = ("ncbi", "bc5cdr-mesh")
    columns = [dict(row for p in options.parts for row in parts[p](n, options)) for n in names]
    print_table(["", *names], ([title, *(own[title] for own in columns)] for title in columns[0]))


if __name__ == "__main__":
    main()
