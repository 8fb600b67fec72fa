"""Finding mentions: F1 beside plain lookup, spaCy and the published figures."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import mentionary
from benchmarks.common import Cost, arguments, evaluate, print_table, run, trained
from mentionary import Document, Mention
from mentionary.formats.records import to_line
from mentionary.training.choices import DEFAULT_BUDGET


class Setting(NamedTuple):
    lexicon: str
    text: str
    gold: str
    text_format: str = "pubtator"
    scoring_flags: tuple[str, ...] = ()
    published: tuple[tuple[object, ...], ...] = ()


def _crossner(domain: str) -> Setting:
    files = (f"crossner/{domain}/{name}" for name in ("lexicon.tsv", "raw.txt", "{}.conll"))
    return Setting(*files, text_format="lines")


_CDR = ("bc5cdr/train.pubtator", "bc5cdr/{}.pubtator")
SETTINGS = {
    "bc5cdr": Setting(
        "bc5cdr/autoner_dict_core.txt",
        *_CDR,
        published=(
            ("AutoNER, published (stopped on gold labels)", "", "", 84.8, "", ""),
            ("TEDC, published (another lexicon)", 89.2, 85.0, 87.0, "", 62.5),
        ),
    ),
    "bc5cdr-mesh": Setting("bc5cdr/mesh_lexicon.tsv", *_CDR),
    "ncbi": Setting(
        *(f"ncbi-disease/{name}" for name in ("lexicon.tsv", "train.pubtator", "{}.pubtator")),
        scoring_flags=("--map-type", "*=Disease"),
        published=(("TEDC, published (another lexicon)", 85.2, 75.2, 79.9, "", 57.4),),
    ),
    "music": _crossner("music"),
    "science": _crossner("science"),
}


def default_model(name: str, data: Path, work: Path, seed: int) -> tuple[Path, Cost]:
    """The model that `mentionary train` makes of a setting, with default flags."""
    setting, folder = SETTINGS[name], work / f"{name}-{seed}"
    inputs = [
        data / setting.text,
        "--format",
        setting.text_format,
        "--lexicon",
        data / setting.lexicon,
    ]
    return folder, trained(folder, "train", *inputs, "--seed", seed)


def float_twin(
    lexicon: Path, texts: Iterable[Document], work: Path, seed: int
) -> mentionary.Pipeline:
    """The same seed gives the same weights, which here stay in float."""
    from mentionary.training.loop import Run
    from mentionary.training.recogniser import train_recogniser

    again = Run(seed=seed, checkpoints=work / "checkpoints")
    options = {"encoder": None, "budget": DEFAULT_BUDGET, "keep_float": True}
    return mentionary.Pipeline(
        train_recogniser(mentionary.read_lexicon(lexicon), texts, again, **options)
    )


def spacy_tagged(
    labelled: Iterable[Document], gold: Iterable[Document], seed: int
) -> Iterator[Document]:
    """spaCy's default NER, trained for five epochs on lookup labels."""
    import spacy
    from spacy.training import Example

    spacy.util.fix_random_seed(seed)
    nlp = spacy.blank("en")
    nlp.add_pipe("ner")
    examples = []
    for document in labelled:
        reference = nlp.make_doc(document.text)
        spans = (reference.char_span(m.start, m.end, m.type) for m in document.mentions)
        reference.ents = [span for span in spans if span]
        examples.append(Example(nlp.make_doc(document.text), reference))
    nlp.initialize(lambda: examples)
    for _ in range(5):
        random.shuffle(examples)
        for batch in spacy.util.minibatch(examples, 4):
            nlp.update(batch, drop=0.1)
    for document in gold:
        found = [
            Mention(e.start_char, e.end_char, e.text, e.label_) for e in nlp(document.text).ents
        ]
        yield replace(document, mentions=found)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--setting", choices=SETTINGS, default="bc5cdr")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    options = parser.parse_args()
    setting, work, seed = SETTINGS[options.setting], options.work, options.seed
    lexicon, text = options.data / setting.lexicon, options.data / setting.text
    gold = options.data / setting.gold.format(options.split)
    model, cost = default_model(options.setting, options.data, work, seed)
    texts = list(mentionary.read_documents(text, format=setting.text_format))
    tagged = work / "tagged.jsonl"

    def scores() -> list[object]:
        subsets = ["--lexicon", lexicon, "--training", text]
        report = evaluate(gold, tagged, *subsets, *setting.scoring_flags)["finding"]
        overall = (report["overall"][measure] for measure in ("precision", "recall"))
        return [
            *overall,
            f"{report['overall']['f1']:.2f}",
            report["unlisted"]["f1"],
            report["unseen"]["f1"],
        ]

    rows = []
    for title, flags in {
        "Lookup": ("--lexicon", lexicon),
        "`balanced`": ("--model", model),
    }.items():
        run("tag", gold, *flags, "--out", tagged)
        rows.append([title, *scores()])
    documents = list(mentionary.read_documents(gold))
    others = {
        "`balanced`, left in float": float_twin(lexicon, texts, work, seed).pipe(documents),
        "spaCy's NER on lookup labels": spacy_tagged(
            mentionary.lookup(lexicon).pipe(texts), documents, seed
        ),
    }
    for title, results in others.items():
        tagged.write_bytes(b"".join(map(to_line, results)))
        rows.append([title, *scores()])
    header = [options.setting, "Precision", "Recall", "F1", "F1, unlisted", "F1, unseen"]
    print_table(header, [*rows, *setting.published])
    print(f"Training took {cost.seconds / 60:.1f} min and {cost.megabytes:,.0f} MB.")


if __name__ == "__main__":
    main()
