"""The TEDC paper's Tables 2 and 3 with our rows: lookup, a token tagger, TEDC and its ablations."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import torch

import mentionary
from benchmarks.common import arguments, print_table
from benchmarks.recognition import SETTINGS, raw_text
from benchmarks.token_tagger import TokenTagger
from mentionary import Document, Mention
from mentionary.evaluation.finding import score_finding
from mentionary.evaluation.pairs import pair_documents
from mentionary.find.lookup import LookupFinder
from mentionary.find.nli import EntailmentFinder
from mentionary.training.choices import DEFAULT_BUDGET, Contrastive
from mentionary.training.core.encoder import NLI_ENCODER
from mentionary.training.core.loop import Run, fit
from mentionary.training.data.scan import CorpusScan
from mentionary.training.nli.objective import PairSettings, positives_of
from mentionary.training.nli.tedc import Plan, fit_tedc, lookup_sentences

DATA_SETS = ("bc5cdr", "ncbi")
# The paper's F1 in Table 2 and then in Table 3, each on those two data sets.
PUBLISHED = {
    "lookup": (59.42, 61.10, "", ""),
    "tagger": (75.04, 72.67, 35.33, 32.53),
    "none": (85.39, 77.83, "", ""),
    "fixed": (86.92, 79.71, "", ""),
    "dynamic": (87.01, 79.88, 62.51, 57.35),
}
TITLES = {
    "lookup": "Lookup",
    "tagger": "Token tagger",
    "none": "TEDC, no contrastive loss",
    "fixed": "TEDC, fixed weight",
    "dynamic": "TEDC",
}
_SLICE_STEPS, _SLICE_TITLES = 100, 50


def found_by(
    system: str, scan: CorpusScan, documents: Sequence[Document], options: Namespace
) -> list[list[Mention]]:
    if system == "lookup":
        return list(LookupFinder().find(documents, scan.matcher, None))
    run, sentences = Run(seed=options.seed, device=options.device), list(lookup_sentences(scan))
    settings = PairSettings(temperature=options.temperature)
    steps = len(positives_of(sentences, settings.max_width)) if options.full else _SLICE_STEPS
    if system == "tagger":
        torch.manual_seed(options.seed)
        tagger = TokenTagger(options.encoder, scan.matcher.lexicon.types, sentences, steps)
        fit(tagger, run, task="Tagger", fingerprint="", epochs=1)
        tagger.model.to(options.device)
        return [list(tagger.mentions(document)) for document in documents]
    settings = replace(settings, contrastive=Contrastive(system))
    objective = fit_tedc(scan, Plan(encoder=options.encoder, settings=settings, steps=steps), run)
    judge = objective.entailer.live(options.device)
    finder = EntailmentFinder(judge=judge, max_width=settings.max_width)
    return finder.find(documents, scan.matcher, None)


def title(document: Document) -> Document:
    """TEDC's cost grows with the square of a sentence's length, so titles are cheap to score."""
    end = document.meta["title_end"]
    mentions = [mention for mention in document.mentions if mention.end <= end]
    return Document(document.text[:end], mentions=mentions, labelled=True)


def report(system: str, name: str, options: Namespace) -> dict[str, Any]:
    setting, data = SETTINGS[name], options.data
    lexicon = mentionary.read_lexicon(data / setting.lexicon)
    scan = CorpusScan.take(
        lexicon, raw_text(name, data), Run(seed=options.seed), budget=DEFAULT_BUDGET
    )
    gold = list(mentionary.read_documents(data / setting.gold.format(options.split)))
    gold = gold if options.full else list(map(title, gold[:_SLICE_TITLES]))
    found = found_by(system, scan, [Document(document.text) for document in gold], options)
    tagged = (replace(d, mentions=mentions) for d, mentions in zip(gold, found, strict=True))
    pairs = pair_documents(gold, tagged, {"*": "Disease"} if name == "ncbi" else {})
    return score_finding(pairs, training=raw_text(name, data))


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--encoder", default=NLI_ENCODER, help="an NLI checkpoint")
    parser.add_argument("--settings", nargs="+", choices=DATA_SETS, default=DATA_SETS)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--temperature", type=float, default=PairSettings.temperature)
    parser.add_argument(
        "--full", action="store_true", help="one epoch and the whole test sets, on a GPU"
    )
    options = parser.parse_args()
    options.device = "cuda" if options.full else options.device
    reports = {(s, name): report(s, name, options) for s in TITLES for name in options.settings}
    header = [f"{name} {c}" for name in options.settings for c in ("P", "R", "F1", "F1, paper")]
    for table, subset in enumerate(("overall", "unseen")):
        rows = [[title] for title in TITLES.values()]
        for row, system in zip(rows, TITLES, strict=True):
            for name in options.settings:
                paper = PUBLISHED[system][2 * table + DATA_SETS.index(name)]
                scores = reports[system, name][subset]
                row += [scores["precision"], scores["recall"], scores["f1"], paper]
        print_table([f"Table {table + 2}", *header], rows)


if __name__ == "__main__":
    main()
