"""The `people` model on real language: the precision and recall of every kind of reference."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import mentionary
from benchmarks.common import arguments, print_table
from benchmarks.people import emory_cast, read_emory
from benchmarks.people_data import judging
from benchmarks.people_data.gap import read_gap
from benchmarks.people_data.judging import Verdict
from benchmarks.people_data.splits import split_corpora
from mentionary import Document, Pipeline
from mentionary.dialogue.english import THIRD_SINGULAR, plain
from mentionary.evaluation.classes import ConfusionCounts, percent
from mentionary.training.dialogue.people.annotated import Annotated

PARTS = ["meetings", "chats", "spoken", "restaurants", "plurals", "held-out", "things", "gap"]
HEADER = ["", "Kind", "Right", "Made", "Links", "Due", "Mean score", "Not due", "Left alone"]


def verdicts_of(part: str, pipeline: Pipeline, data: Path) -> Iterator[Verdict]:
    """Tag and judge one of the `PARTS`, GAP aside."""
    folder = data / "coreference"
    if part in ("meetings", "chats"):
        yield from judging.judge_speakers(pipeline, folder / f"{part}_dev.jsonl")
    elif part == "spoken":
        yield from judging.judge_spoken(pipeline, folder / "spoken_dev.jsonl")
    elif part == "restaurants":
        yield from judging.judge_restaurants(pipeline, folder)
    elif part == "plurals":
        scenes = read_emory(data)
        yield from judging.judge_plurals(pipeline.with_lexicon(emory_cast(scenes)), scenes)
    elif part == "things":
        for annotated in split_corpora(data)[1]["gum"]:
            yield from judging.judge_things(pipeline, annotated)
    else:
        held_out = split_corpora(data)[1]
        for annotated in held_out["gum"] + held_out["litbank"] + held_out["semeval"]:
            yield from judging.judge_held_out(pipeline, annotated)


def rows_by_kind(verdicts: Iterable[Verdict]) -> Iterator[list[object]]:
    """A row of `HEADER`, without its first cell, for each kind of reference."""
    by_kind = defaultdict(list)
    for verdict in verdicts:
        by_kind[verdict.kind].append(verdict)
    for kind in sorted(by_kind):
        yield [kind, *summarise(by_kind[kind])]


def summarise(verdicts: Sequence[Verdict]) -> list[object]:
    """Precision ("right"), recall ("made") and what they rest on.

    The mean score of the links is near their precision where the model is calibrated. "Left alone"
    is the share of the mentions with no link due that got none.
    """
    right = sum(verdict.is_right for verdict in verdicts)
    due = sum(verdict.is_due for verdict in verdicts)
    scores = [verdict.score for verdict in verdicts if verdict.score is not None]
    not_due = [verdict for verdict in verdicts if not verdict.is_due]
    left_alone = sum(verdict.score is None for verdict in not_due)
    return [
        percent(right, len(scores)),
        percent(right, due),
        len(scores),
        due,
        percent(sum(scores), len(scores)),
        len(not_due),
        percent(left_alone, len(not_due)),
    ]


def score_gap(pipeline: Pipeline, examples: Sequence[Annotated]) -> dict[str, float]:
    """GAP's F1 over its two names, by the pronoun's gender. The model finds the mentions itself."""
    counts = defaultdict(ConfusionCounts)
    texts = (Document(example.document.text) for example in examples)
    for example, tagged in zip(examples, pipeline.pipe(texts, assertions=False), strict=True):
        *names, pronoun = example.document.mentions
        meant = {entity.id for entity in judging.overlapping(tagged, pronoun.start, pronoun.end)}
        gender = "masculine" if THIRD_SINGULAR[plain(pronoun.text)] > 0 else "feminine"
        for name in names:
            named = judging.overlapping(tagged, name.start, name.end)
            is_gold = name.entities == pronoun.entities
            is_predicted = any(entity.id in meant for entity in named)
            for key in ("overall", gender):
                counts[key].gold += is_gold
                counts[key].predicted += is_predicted
                counts[key].right += is_gold and is_predicted
    return {key: counts[key].report()["f1"] for key in sorted(counts)}


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--model", default="people")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    pipeline = mentionary.load(options.model)
    for part in options.parts:
        if part == "gap":
            gap = score_gap(pipeline, list(read_gap(options.data, "test")))
            print_table(["GAP test", *gap], [["F1", *gap.values()]])
        else:
            rows = rows_by_kind(verdicts_of(part, pipeline, options.data))
            print_table(HEADER, [[part, *row] for row in rows])


if __name__ == "__main__":
    main()
