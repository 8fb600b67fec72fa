"""The TEDC paper's Tables 2 and 3 with our rows: lookup, a token tagger, TEDC and its ablations."""

import random
from argparse import Namespace
from collections.abc import Iterator, Sequence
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
from mentionary.text.sentences import split_sentences
from mentionary.text.words import split_words
from mentionary.training.choices import DEFAULT_BUDGET, Contrastive
from mentionary.training.core.encoder import NLI_ENCODER
from mentionary.training.core.loop import Run, fit
from mentionary.training.data.scan import CorpusScan
from mentionary.training.nli.objective import PairSettings, positives_of
from mentionary.training.nli.tedc import Plan, calibrated_finder, fit_tedc, lookup_sentences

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


def found_by(
    system: str, scan: CorpusScan, documents: Sequence[Document], options: Namespace
) -> list[list[Mention]]:
    if system == "lookup":
        return list(LookupFinder().find(documents, scan.matcher, None))
    run, sentences = Run(seed=options.seed, device=options.device), list(lookup_sentences(scan))
    settings = PairSettings(temperature=options.temperature)
    steps = len(positives_of(sentences, settings.max_width)) if options.full else options.steps
    if system == "tagger":
        torch.manual_seed(options.seed)
        tagger = TokenTagger(options.encoder, scan.matcher.lexicon.types, sentences, steps)
        fit(tagger, run, task="Tagger", fingerprint="", epochs=1)
        tagger.model.to(options.device)
        return [list(tagger.mentions(document)) for document in documents]
    settings = replace(settings, contrastive=Contrastive(system))
    plan = Plan(encoder=options.encoder, settings=settings, steps=steps)
    objective, held_out = fit_tedc(scan, plan, run)
    entailer = objective.entailer
    nli = entailer.live(run.device) if options.full else entailer.exported(objective.sample())[0]
    finder = calibrated_finder(nli, settings.max_width, held_out, run)
    return finder.find(documents, scan.matcher, None)


def labelled_sentences(document: Document) -> Iterator[Document]:
    """Each sentence, with the gold mentions that start in it. One that runs over lengthens it."""
    words = split_words(document.text)
    for sentence in split_sentences(words):
        start, end = words.offsets(sentence.start, sentence.stop)
        mentions = [m for m in document.mentions if start <= m.start < end]
        text = document.text[start : max([end, *(m.end for m in mentions)])]
        shifted = [replace(m, start=m.start - start, end=m.end - start) for m in mentions]
        yield Document(text, mentions=shifted, labelled=True)


def report(system: str, name: str, options: Namespace) -> dict[str, Any]:
    setting, data = SETTINGS[name], options.data
    lexicon = mentionary.read_lexicon(data / setting.lexicon)
    scan = CorpusScan.take(
        lexicon, raw_text(name, data), Run(seed=options.seed), budget=DEFAULT_BUDGET
    )
    gold = list(mentionary.read_documents(data / setting.gold.format(options.split)))
    if not options.full:
        sentences = [sentence for document in gold for sentence in labelled_sentences(document)]
        gold = random.Random(0).sample(sentences, options.sentences)  # the same for every seed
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
    parser.add_argument("--steps", type=int, default=2000)
    parser.add_argument("--sentences", type=int, default=300, help="how many to score")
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
