"""Tagging speed and memory on the BC5CDR test set, beside the `transformers` pipeline."""

import time
from collections.abc import Sequence

import mentionary
from benchmarks.common import arguments, print_table, run
from benchmarks.recognition import SETTINGS, default_model
from mentionary import Document
from mentionary.text.sentences import split_sentences
from mentionary.text.words import split_words


def count_words(documents: Sequence[Document]) -> int:
    return sum(len(document.text.split()) for document in documents)


def peer_speed(documents: Sequence[Document]) -> float:
    """Words a second: torch on all cores, sentences sorted by length, batches of 8, warmed up."""
    from transformers import pipeline

    tagger = pipeline("token-classification", "dslim/bert-base-NER", aggregation_strategy="simple")
    all_words = (split_words(document.text) for document in documents)
    sentences = [w.surface(own.start, own.stop) for w in all_words for own in split_sentences(w)]
    sentences.sort(key=lambda sentence: len(tagger.tokenizer.tokenize(sentence)))
    tagger(sentences[:8], batch_size=8)
    started = time.perf_counter()
    tagger(sentences, batch_size=8)
    return count_words(documents) / (time.perf_counter() - started)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument(
        "--peer-step", type=int, default=8, help="the peer reads every nth abstract"
    )
    options = parser.parse_args()
    model, _ = default_model("bc5cdr", options)
    test = options.data / SETTINGS["bc5cdr"].gold.format("test")
    documents = list(mentionary.read_documents(test))
    lexicon = options.data / SETTINGS["bc5cdr"].lexicon
    runs = {
        "`balanced`": (1, "--model", model),
        "`balanced`, ten times the input": (10, "--model", model),
        "Lookup": (1, "--lexicon", lexicon),
    }
    out = options.work / "tagged.jsonl"
    costs = {
        title: run("tag", *[test] * times, *flags, "--out", out)
        for title, (times, *flags) in runs.items()
    }
    peer = peer_speed(documents[:: options.peer_step])
    rows = [["`transformers`, `dslim/bert-base-NER`", f"{peer:,.0f}", 1.0, ""]]
    for title, cost in costs.items():
        speed = runs[title][0] * count_words(documents) / cost.seconds
        rows.append([title, f"{speed:,.0f}", speed / peer, f"{cost.megabytes:,.0f}"])
    print_table(["", "Words a second", "Times the peer", "Peak MB"], rows)


if __name__ == "__main__":
    main()
