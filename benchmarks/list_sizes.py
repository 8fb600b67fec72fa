"""F1 against the size of the list, beside lookup, for samples of a large list's matched names."""

import random
from argparse import Namespace
from collections.abc import Sequence
from statistics import fmean

from matplotlib.figure import Figure

import mentionary
from benchmarks.common import arguments, print_table
from benchmarks.recognition import SETTINGS, f1, gold_file, raw_text
from mentionary import Entry, Lexicon
from mentionary.training.choices import DEFAULT_BUDGET

Runs = dict[int, list[tuple[float, float]]]  # by size, lookup's F1 and the model's for each seed


def matched_names(name: str, options: Namespace) -> list[Entry]:
    """An entry for each listed name that the training text uses."""
    lookup = mentionary.lookup(options.data / SETTINGS[name].lexicon)
    spellings = {
        (mention.text.lower(), mention.type): mention.text
        for document in lookup.pipe(raw_text(name, options.data))
        for mention in document.mentions
        if mention.source == "lexicon"
    }
    return [Entry(text, type) for (_, type), text in sorted(spellings.items())]


def measure(name: str, options: Namespace) -> Runs:
    names, gold = matched_names(name, options), gold_file(name, options.data, options.split)
    runs: Runs = {size: [] for size in options.sizes}
    for seed in range(options.seed, options.seed + options.seeds):
        for size, scores in runs.items():
            lexicon, texts = (
                Lexicon(random.Random(seed).sample(names, size)),
                raw_text(name, options.data),
            )
            model = mentionary.train(
                lexicon, texts, budget=options.budget, seed=seed, device=options.device
            )
            scores.append((f1(mentionary.lookup(lexicon), gold), f1(model, gold)))
            print(f"{name}, {size} names, seed {seed}: {scores[-1]}", flush=True)
    return runs


def draw(results: dict[str, Runs]) -> Figure:
    figure = Figure(figsize=(4 * len(results), 3), layout="constrained")
    panels = figure.subplots(1, len(results), sharey=True, squeeze=False)[0]
    for axes, (name, runs) in zip(panels, results.items(), strict=True):
        for column, title in enumerate(["Lookup", "balanced"]):
            scores = [[pair[column] for pair in pairs] for pairs in runs.values()]
            axes.plot(list(runs), list(map(fmean, scores)), marker="o", label=title)
            axes.fill_between(list(runs), list(map(min, scores)), list(map(max, scores)), alpha=0.2)
        axes.set(title=name, xlabel="Listed names", ylabel="F1", xscale="log")
        axes.set_xticks(list(runs), list(map(str, runs)))
        axes.minorticks_off()
    panels[0].legend()
    return figure


def _summary(scores: Sequence[float]) -> str:
    return f"{fmean(scores):.1f} ({min(scores):.1f} to {max(scores):.1f})"


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--settings", nargs="+", choices=SETTINGS, default=["bc5cdr", "ncbi"])
    parser.add_argument("--sizes", nargs="+", type=int, default=[30, 100, 300])
    parser.add_argument("--seeds", type=int, default=3, help="how many, from --seed")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--budget", type=int, default=DEFAULT_BUDGET)
    options = parser.parse_args()
    results = {name: measure(name, options) for name in options.settings}
    rows = (
        [name, size, *map(_summary, zip(*pairs, strict=True))]
        for name, runs in results.items()
        for size, pairs in runs.items()
    )
    print_table(["Setting", "Names", "Lookup", "`balanced`"], rows)
    options.work.mkdir(parents=True, exist_ok=True)
    draw(results).savefig(options.work / "list-sizes.png")


if __name__ == "__main__":
    main()
