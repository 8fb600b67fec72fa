"""Typos, inflections, compounds and unlisted parts in invented German and English tickets."""

import argparse
from collections import Counter
from collections.abc import Sequence

import mentionary
from benchmarks.common import print_table
from benchmarks.ticket_data import KINDS, parts_list, tickets
from mentionary import Document
from mentionary.evaluation.finding import score_finding


def scores(pipeline: mentionary.Pipeline, gold: Sequence[Document]) -> list[float]:
    """Precision and F1, then recall for each kind of mention."""
    pairs = list(zip(gold, pipeline.pipe(gold), strict=True))
    found, total = Counter(), Counter()
    for expected, tagged in pairs:
        spans = {(mention.start, mention.end) for mention in tagged.mentions}
        for mention, kind in zip(expected.mentions, expected.meta["kinds"], strict=True):
            total[kind] += 1
            found[kind] += (mention.start, mention.end) in spans
    overall = score_finding(pairs)["overall"]
    return [overall["precision"], overall["f1"], *(100 * found[k] / total[k] for k in KINDS)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    seed = parser.parse_args().seed
    texts = [ticket.text for ticket in tickets(600, seed=1)]
    gold = list(tickets(600, seed=2))
    model = mentionary.train(parts_list(), texts, budget=30_000, seed=seed)
    pipelines = {"Lookup": mentionary.lookup(parts_list()), "`balanced`": model}
    rows = [[title, *scores(pipeline, gold)] for title, pipeline in pipelines.items()]
    print_table(["", "Precision", "F1", *(f"Recall, {kind}" for kind in KINDS)], rows)


if __name__ == "__main__":
    main()
