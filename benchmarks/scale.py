"""Time and memory on large inputs, which are made by recombining the data sets."""

import random
from argparse import Namespace
from collections.abc import Iterator
from itertools import cycle, islice

import mentionary
from benchmarks.common import Cost, arguments, print_table, run, trained
from benchmarks.recognition import SETTINGS
from benchmarks.speed import add_model_flag, as_text, model_of
from mentionary import Entry, Lexicon

Row = tuple[str, Cost]
_DOCUMENTS = 100_000
_NAMES = 1_000_000
_NAMES_AN_ENTRY = 5
_ABSTRACTS = {"fast": 500, "balanced": 100}  # and then ten times as many


def corpus(options: Namespace) -> Iterator[Row]:
    """Training on many documents, each ten sentences drawn from the training abstracts."""
    setting = SETTINGS["bc5cdr"]
    sentences = []
    for abstract in mentionary.read_documents(options.data / setting.text):
        sentences += abstract.text.split(". ")
    rng = random.Random(options.seed)
    text = options.work / "corpus.txt"
    with text.open("w", encoding="utf-8") as file:
        for _ in range(_DOCUMENTS):
            file.write(". ".join(rng.choices(sentences, k=10)) + "\n")

    flags = ["--format", "lines", "--lexicon", options.data / setting.lexicon]
    folder = options.work / f"corpus-{options.seed}"
    cost = trained(folder, "train", text, *flags, "--seed", options.seed)
    yield f"Training on {_DOCUMENTS:,} documents", cost


def names(options: Namespace) -> Iterator[Row]:
    """Loading a model whose many names are made of MeSH words, and tagging a sentence."""
    distinct_words = set()
    for entry in mentionary.read_lexicon(options.data / SETTINGS["bc5cdr-mesh"].lexicon):
        distinct_words.update(" ".join(entry.names).split())
    words = sorted(distinct_words)
    rng = random.Random(options.seed)

    def invented_name() -> str:
        return " ".join(rng.choices(words, k=rng.randint(1, 4)))

    entries = []
    for number in range(_NAMES // _NAMES_AN_ENTRY):
        name, *synonyms = (invented_name() for _ in range(_NAMES_AN_ENTRY))
        entries.append(Entry(name, "Chemical", id=str(number), synonyms=tuple(synonyms)))
    large = options.work / "large"
    pipeline = mentionary.load(model_of("balanced", options))
    pipeline.with_lexicon(Lexicon(entries)).save(large, overwrite=True)

    sentence = options.work / "sentence.txt"
    sentence.write_text("Famotidine-associated delirium and renal insufficiencies.")
    cost = run("tag", sentence, "--model", large, "--out", options.work / "tagged.jsonl")
    yield f"Loading {_NAMES:,} names, and tagging a sentence", cost


def tagging(options: Namespace) -> Iterator[Row]:
    """The whole command with default flags, from its start to the last record."""
    yield "`--help`", _median_of_five("--help")
    sentence = options.work / "sentence.txt"
    sentence.write_text("Famotidine-associated delirium.")
    text = options.work / "abstracts.txt"
    abstracts = mentionary.read_documents(options.data / SETTINGS["bc5cdr"].gold.format("test"))
    lines = [abstract.text.replace("\n", " ") for abstract in abstracts]
    for preset, fewest in _ABSTRACTS.items():
        flags = ["--model", model_of(preset, options), "--out", options.work / "tagged.jsonl"]
        yield f"`{preset}` on a sentence", _median_of_five("tag", sentence, *flags)
        for count in (fewest, 10 * fewest):
            text.write_text("\n".join(islice(cycle(lines), count)), encoding="utf-8")
            yield (
                f"`{preset}` on {count:,} abstracts",
                run("tag", text, "--format", "lines", *flags),
            )


def _median_of_five(*words: object) -> Cost:
    return sorted(run(*words) for _ in range(5))[2]


def transcript(options: Namespace) -> Iterator[Row]:
    """`people` on one transcript, made of the SemEval scenes end to end."""
    files = sorted((options.data / "semeval2018").glob("*.conll"))
    turns = []
    for scene in mentionary.read_documents(*files):
        turns += as_text(scene).splitlines()
    text = options.work / "transcript.txt"
    for count in (2_000, 10_000):
        text.write_text("\n".join(islice(cycle(turns), count)), encoding="utf-8")
        cost = run("tag", text, "--model", "people", "--out", options.work / "tagged.jsonl")
        yield f"`people` on a transcript of {count:,} turns", cost


def main() -> None:
    parts = {part.__name__: part for part in (tagging, corpus, names, transcript)}
    parser = arguments(__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    add_model_flag(parser)
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    rows = []
    for name in options.parts:
        for title, cost in parts[name](options):
            with_workers = f"{cost.with_workers:,.0f}" if cost.with_workers else ""
            rows.append([title, f"{cost.seconds:.2f}", f"{cost.megabytes:,.0f}", with_workers])
    print_table(["", "Seconds", "Peak MB", "With its workers"], rows)


if __name__ == "__main__":
    main()
