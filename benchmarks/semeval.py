"""AMORE-UPF's Table 1 and its figures 4 and 5, with our linkers beside the paper's."""

from pathlib import Path
from typing import Any

from benchmarks.common import arguments, evaluate, print_table, run, trained

MAIN_ENTITIES = "59,183,248,292,306,335"
PUBLISHED = [
    ["AMORE-UPF (Aina et al. 2018)", 41.1, 74.7, 79.4, 77.2, ""],
    ["NoEntLib (Aina et al. 2018)", 26.4, 71.6, 79.5, 77.5, ""],
    ["Best published (Aina et al. 2019)", 55.0, 79.8, 86.4, 85.2, ""],
]
METHODS = ["amore-no-library", "amore", "pointer", "people"]


def draw(reports: dict[str, dict[str, Any]], path: Path) -> None:
    """Save a chart of each method's scores by the kind of mention."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(11, 3.6), layout="constrained")
    titles = {"macro_f1": "Macro-F1 (the paper's figure 4)", "accuracy": "Accuracy (figure 5)"}
    width = 0.8 / len(reports)
    for axes, (measure, title) in zip(figure.subplots(1, 2), titles.items(), strict=True):
        for place, (method, report) in enumerate(reports.items()):
            kinds = report["all_entities"]["by_kind"]
            positions = [index - 0.4 + (place + 0.5) * width for index in range(len(kinds))]
            axes.bar(positions, [own[measure] for own in kinds.values()], width, label=method)
        axes.set_xticks(range(len(kinds)), [f"{k}\n{own['mentions']}" for k, own in kinds.items()])
        axes.set(title=title, ylim=(0, 100))
        axes.spines[["top", "right"]].set_visible(False)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=4)
    figure.savefig(path, dpi=100)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=METHODS)
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    data = options.data / "semeval2018"
    cast = data / "entity_map.txt"
    test = data / "test.conll"
    classes = ["--entities", data / "scored_entities.txt", "--main-entities", MAIN_ENTITIES]
    rows = []
    reports = {}
    outputs = {method: options.work / f"{method}.jsonl" for method in options.methods}
    for method, output in outputs.items():
        model = "people"
        minutes = ""
        if method != "people":
            model = options.work / f"{method}-{options.seed}"
            flags = ["--lexicon", cast, "--method", method, "--seed", options.seed]
            minutes = trained(model, "train-dialogue", data / "train.conll", *flags).seconds / 60
        run("tag", test, "--model", model, "--lexicon", cast, "--given-mentions", "--out", output)
        reports[method] = evaluate(test, output, *classes)["linking"]
        scores = []
        for report in reports[method].values():
            scores += [report["macro_f1"], report["accuracy"]]
        rows.append([f"`{method}`", *scores, minutes])

    header = ["", "All: macro-F1", "All: accuracy", "Main: macro-F1", "Main: accuracy", "Minutes"]
    print_table(header, PUBLISHED + rows)
    if {"amore", "amore-no-library"} <= outputs.keys():
        report = evaluate(
            test, outputs["amore"], *classes, "--against", outputs["amore-no-library"]
        )
        print("With and without the library, p:", report["linking"]["all_entities"]["p_values"])
    draw(reports, options.work / "semeval-by-kind.png")


if __name__ == "__main__":
    main()
