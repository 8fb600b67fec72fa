"""Time and memory on large inputs, which are made by recombining the data sets."""

import random
from argparse import Namespace
from collections.abc import Iterator
from itertools import cycle, islice

import mentionary
from benchmarks.common import Cost, arguments, print_table, run, trained
from benchmarks.recognition import SETTINGS, default_model
from mentionary import Entry, Lexicon

Row = tuple[str, Cost]
_NAMES = 1_000_000
_ABSTRACTS = {"fast": 500, "balanced": 250}


def corpus(options: Namespace) -> Iterator[Row]:
    """Training on 100,000 documents, each ten sentences drawn from the training abstracts."""
    data, work, seed = options.data, options.work, options.seed
    setting, rng = SETTINGS["bc5cdr"], random.Random(seed)
    sentences = [
        s for d in mentionary.read_documents(data / setting.text) for s in d.text.split(". ")
    ]
    with (work / "corpus.txt").open("w", encoding="utf-8") as file:
        file.writelines(". ".join(rng.choices(sentences, k=10)) + "\n" for _ in range(100_000))
    inputs = [work / "corpus.txt", "--format", "lines", "--lexicon", data / setting.lexicon]
    yield (
        "Training on 100,000 documents",
        trained(work / f"corpus-{seed}", "train", *inputs, "--seed", seed),
    )


def names(options: Namespace) -> Iterator[Row]:
    """Loading a model whose many names are made of MeSH words, and tagging a sentence."""
    data, work, seed = options.data, options.work, options.seed
    mesh = mentionary.read_lexicon(data / SETTINGS["bc5cdr-mesh"].lexicon)
    words = sorted({word for entry in mesh for name in entry.names for word in name.split()})
    pipeline, rng = (
        mentionary.load(default_model("bc5cdr", options)[0]),
        random.Random(seed),
    )
    (work / "sentence.txt").write_text("Famotidine-associated delirium and renal insufficiencies.")
    drawn = (
        [" ".join(rng.choices(words, k=rng.randint(1, 4))) for _ in range(5)]
        for _ in range(_NAMES // 5)
    )
    entries = (Entry(row[0], "Chemical", str(n), tuple(row[1:])) for n, row in enumerate(drawn))
    pipeline.with_lexicon(Lexicon(entries)).save(work / "large", overwrite=True)
    cost = run(
        "tag", work / "sentence.txt", "--model", work / "large", "--out", work / "tagged.jsonl"
    )
    yield f"Loading {_NAMES:,} names, and tagging a sentence", cost


def tagging(options: Namespace) -> Iterator[Row]:
    """The whole command, from its start to the last record."""
    test, work = options.data / SETTINGS["bc5cdr"].gold.format("test"), options.work
    (work / "sentence.txt").write_text("Famotidine-associated delirium.")
    yield "`--help`", _median_of_five("--help")
    abstracts = list(mentionary.read_documents(test))
    for preset in _ABSTRACTS:
        flags = [
            "--model",
            default_model("bc5cdr", options, preset)[0],
            "--out",
            work / "tagged.jsonl",
        ]
        yield f"`{preset}` on a sentence", _median_of_five("tag", work / "sentence.txt", *flags)
        count = _ABSTRACTS[preset]
        for times in (1, 10):
            lines = (d.text.replace("\n", " ") for d in islice(cycle(abstracts), times * count))
            (work / "abstracts.txt").write_text("\n".join(lines), encoding="utf-8")
            cost = run("tag", work / "abstracts.txt", "--format", "lines", *flags)
            yield f"`{preset}` on {times * count:,} abstracts", cost


def _median_of_five(*words: object) -> Cost:
    return sorted(run(*words) for _ in range(5))[2]


def transcript(options: Namespace) -> Iterator[Row]:
    """`people` on one transcript, made of the SemEval scenes end to end."""
    data, work = options.data, options.work
    scenes = list(mentionary.read_documents(*sorted((data / "semeval2018").glob("*.conll"))))
    turns = [
        f"{' & '.join(t.speakers)}: {s.text[t.start : t.end]}\n" for s in scenes for t in s.turns
    ]
    for count in (2_000, 10_000):
        (work / "transcript.txt").write_text("".join((turns * 2)[:count]), encoding="utf-8")
        cost = run(
            "tag", work / "transcript.txt", "--model", "people", "--out", work / "tagged.jsonl"
        )
        yield f"`people` on a transcript of {count:,} turns", cost


def main() -> None:
    parts = {part.__name__: part for part in (tagging, corpus, names, transcript)}
    parser = arguments(__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    rows = [
        [title, f"{cost.seconds:.2f}", *(f"{size:,.0f}" if size else "" for size in cost[1:])]
        for name in options.parts
        for title, cost in parts[name](options)
    ]
    print_table(["", "Seconds", "Peak MB", "With its workers"], rows)


if __name__ == "__main__":
    main()
