"""Linking prose: accuracy on given spans and end to end, calibration, and cost."""

import random
import time
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import mentionary
from benchmarks.common import arguments, print_table
from benchmarks.recognition import SETTINGS, default_model, raw_text
from mentionary import Document, Entry, Lexicon, Mention, Pipeline
from mentionary.evaluation.finding import score_end_to_end
from mentionary.evaluation.nil import score_with_nil
from mentionary.evaluation.pairs import pair_documents
from mentionary.find.lookup import LookupFinder
from mentionary.link.name_library import NameLibrary
from mentionary.link.settings import Features, Rules
from mentionary.link.similarity import SimilarityLinker
from mentionary.link.synonyms import Attested
from mentionary.preparation.linking.labels import linked_documents
from mentionary.preparation.linking.linker import train_name_linker
from mentionary.preparation.linking.vectors import NameVectors
from mentionary.preparation.linking.weights import Trial, collect_trials, fit_weights
from mentionary.preparation.scan import CorpusScan
from mentionary.storage.folder import Model, load_model
from mentionary.training.choices import DEFAULT_BUDGET

_NAMES = ("bc5cdr-mesh", "ncbi")
_MEASURES = {
    "Links that are right": "link_precision",
    "NIL left unlinked": "nil_accuracy",
    "Accuracy": "accuracy",
}
_LEVERS = {
    "Default": Rules(),
    "Unexplained links allowed": Rules(unexplained=1),
    "No endings or swaps": Rules(least_weight=0.999),
    "No optional words": Rules(optional_word=2, empty_word=2),
    "No modifiers": Rules(rarest_modifier=9),
    "Threshold 0.3": Rules(threshold=0.3),
}
_SHORT_LIST = 30  # entries
_CALIBRATION_HEADER = ["", "Match", "Scores", "Links", "Mean score", "Right"]


def given_spans(options: Namespace) -> None:
    """Lookup and the trained linker, and how the linker's scores track the truth."""
    rows = []
    bands = []
    for name in _NAMES:
        gold = _gold(name, options.split, options)
        trained = mentionary.load(_linker(name, options))
        runs = {
            "lookup": _score(mentionary.lookup(trained.lexicon), gold),
            "default": _score(trained, gold),
            "`--link-threshold 0`": _score(trained, gold, link_threshold=0),
            "`--labels`": _score(mentionary.load(_linker(name, options, labels=True)), gold),
        }
        for title, scores in runs.items():
            rows.append([name, title, *_measures(scores)])
        bands += _calibration(name, runs["default"])
    print_table(["", "", *_MEASURES], rows)
    print_table(_CALIBRATION_HEADER, bands)


def short_list(options: Namespace) -> None:
    """The entries that the training text names most, each under one name, as the whole list."""
    name = _NAMES[0]
    lookup = mentionary.lookup(options.data / SETTINGS[name].lexicon)
    counts: Counter[tuple[str, str, str]] = Counter()
    for document in lookup.pipe(raw_text(name, options.data), assertions=False):
        for mention in document.mentions:
            if mention.entities:
                counts[mention.text.lower(), mention.type, mention.entities[0].id] += 1
    entries: dict[str, Entry] = {}
    for (text, type, entry_id), _ in counts.most_common():
        if len(entries) < _SHORT_LIST and len(text) > 4:
            entries.setdefault(entry_id, Entry(text, type, entry_id))
    lexicon = Lexicon(entries.values())
    gold = _gold(name, options.split, options)
    runs = {
        "lookup": _score(mentionary.lookup(lexicon), gold),
        "default": _score(_train(lexicon, name, options), gold),
    }
    rows = [[title, *_measures(run), run["listed_accuracy"]] for title, run in runs.items()]
    print_table(["", *_MEASURES, "Listed ids found"], rows)
    print_table(_CALIBRATION_HEADER, _calibration("", runs["default"]))


def end_to_end(options: Namespace) -> None:
    """F1 with the span, the type and the ids all right, by both measures of `evaluate`.

    By the first, a gold mention whose id the list lacks cannot be got right. By the second, the
    right answer there is a mention with no link.
    """
    rows = []
    for name in _NAMES:
        gold = _gold(name, options.split, options)
        folder, _ = default_model(name, options)
        model = mentionary.load(folder)
        lexicon = model.lexicon
        for title, pipeline in {"Lookup": mentionary.lookup(lexicon), "`balanced`": model}.items():
            pairs = pair_documents(gold, list(pipeline.pipe(gold, assertions=False)), {})
            with_ids = score_end_to_end(pairs, lexicon)["f1"]
            with_nil = score_with_nil(pairs, lexicon)["end_to_end"]["f1"]
            rows.append([name, title, with_ids, with_nil])
    print_table(["", "", "End to end, with the ids", "End to end, with NIL"], rows)


def new_names(options: Namespace) -> None:
    """CPU seconds to take in a list that is made of MeSH words, and to link the first guess."""
    pipeline = mentionary.load(_linker(_NAMES[0], options))
    rng = random.Random(options.seed)
    all_names = " ".join(" ".join(entry.names) for entry in pipeline.lexicon)
    words = sorted(set(all_names.split()))
    text = "chronic renal insuficiency"
    document = Document(text, mentions=[Mention(0, len(text), text, "Thing")])
    rows = []
    for count in (100_000, 1_000_000):
        names = (" ".join(rng.choices(words, k=rng.randint(1, 4))) for _ in range(count))
        lexicon = Lexicon(Entry(name, "Thing", str(n)) for n, name in enumerate(names))
        started = time.process_time()
        changed = pipeline.with_lexicon(lexicon)
        normalised = time.process_time()
        changed(document, given_mentions=True)
        rows.append([f"{count:,}", normalised - started, time.process_time() - normalised])
    print_table(["Names", "Normalising", "Indexing, and one guess"], rows)


def levers(options: Namespace) -> None:
    """Given spans of the development sets, with one thing changed and nothing fitted again."""
    rows: dict[str, list[object]] = {title: [title] for title in _LEVERS}
    for name in _NAMES:
        model = load_model(_linker(name, options))
        gold = _gold(name, "dev", options)
        assert isinstance(model.linker, SimilarityLinker)
        for title, rules in _LEVERS.items():
            library = NameLibrary(model.linker.library.learned, rules, model.matcher)
            changed = replace(model, linker=replace(model.linker, library=library))
            rows[title] += _measures(_score(Pipeline(changed), gold))
    header = [f"{name}: {measure}" for name, measure in product(_NAMES, _MEASURES)]
    print_table(["", *header], rows.values())


def weights(options: Namespace) -> None:
    """The default weights of `link.settings`, fitted on the development sets.

    Those for a list with few synonyms are fitted with untrained vectors and no attested swaps.
    """
    for title, has_synonyms in (("MANY_SYNONYMS", True), ("FEW_SYNONYMS", False)):
        trials: Counter[Trial] = Counter()
        for name, repeats in zip(_NAMES, (1, 4), strict=True):  # the second set is far smaller
            model = load_model(_linker(name, options))
            assert isinstance(model.linker, SimilarityLinker)
            learned = model.linker.library.learned
            if not has_synonyms:
                untrained = NameVectors([], options.seed).encoder()
                learned = replace(learned, encoder=untrained, attested=Attested({"": {}}, {}))
            linker = replace(model.linker, library=NameLibrary(learned, Rules(), model.matcher))
            gold = linked_documents(_gold(name, "dev", options), model.matcher)
            trials += collect_trials(linker, gold * repeats)
        unused = [] if has_synonyms else ["unpaired"]  # it would rank unrelated names first
        print(title, "=", fit_weights(trials, Features(), strength=0.3, unused=unused))


def _linker(name: str, options: Namespace, *, labels: bool = False) -> Path:
    """A folder with the linker that `train` would make, and lookup for a finder."""
    folder = options.work / f"{name}-linker{'-labels' * labels}-{options.seed}"
    if not folder.exists():
        options.work.mkdir(parents=True, exist_ok=True)
        lexicon = mentionary.read_lexicon(options.data / SETTINGS[name].lexicon)
        _train(lexicon, name, options, _gold(name, "train", options) if labels else ()).save(folder)
    return folder


def _train(
    lexicon: Lexicon, name: str, options: Namespace, gold: Sequence[Document] = ()
) -> Pipeline:
    progress = mentionary.Progress()
    text = raw_text(name, options.data)
    scan = CorpusScan.take(
        lexicon, text, progress, budget=DEFAULT_BUDGET, seed=options.seed, gold=gold
    )
    return Pipeline(Model(LookupFinder(), train_name_linker(scan, progress), scan.matcher, {}))


def _gold(name: str, split: str, options: Namespace) -> list[Document]:
    """NCBI's four classes of mention are all diseases."""
    documents = mentionary.read_documents(options.data / SETTINGS[name].gold.format(split))
    if name != "ncbi":
        return list(documents)
    retyped = []
    for document in documents:
        diseases = [replace(mention, type="Disease") for mention in document.mentions]
        retyped.append(replace(document, mentions=diseases))
    return retyped


def _score(
    pipeline: Pipeline, gold: Sequence[Document], link_threshold: float | None = None
) -> dict[str, Any]:
    linked = pipeline.pipe(
        gold, given_mentions=True, link_threshold=link_threshold, assertions=False
    )
    return score_with_nil(pair_documents(gold, list(linked), {}), pipeline.lexicon)


def _measures(scores: dict[str, Any]) -> list[object]:
    return [scores[key] for key in _MEASURES.values()]


def _calibration(name: str, scores: dict[str, Any]) -> list[list[object]]:
    rows = []
    for match, of_match in scores["by_match"].items():
        for band, links in of_match["by_score"].items():
            rows.append(
                [name, match, band, links["links"], links["mean_score"], links["precision"]]
            )
    return rows


def main() -> None:
    measurements = [given_spans, short_list, end_to_end, new_names, levers]
    parts = {part.__name__: part for part in [*measurements, weights]}
    default = [part.__name__ for part in measurements]
    parser = arguments(__doc__)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--parts", nargs="+", choices=parts, default=default)
    options = parser.parse_args()
    for part in options.parts:
        parts[part](options)


if __name__ == "__main__":
    main()
