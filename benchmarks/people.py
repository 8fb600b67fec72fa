"""The `people` model on conversations that it never saw: Emory's later seasons, and meetings."""

from collections.abc import Sequence

import mentionary
from benchmarks.common import arguments, print_table
from benchmarks.labelled_meetings import read_meetings
from mentionary import Document, Entry, Lexicon, Mention
from mentionary.dialogue.english import Kind, kind_of
from mentionary.dialogue.names import Name
from mentionary.document import PERSON
from mentionary.evaluation.classes import Counts, percent
from mentionary.evaluation.finding import score_finding

HEADER = ["", "Finding F1", "Named singulars", "Plurals", "Nobody", "End to end F1"]


def emory_cast(scenes: Sequence[Document]) -> Lexicon:
    """Every name that the labels use, which is what `entity_map.txt` is for SemEval."""
    names = {e.id for scene in scenes for mention in scene.mentions for e in mention.entities}
    return Lexicon(Entry(name, PERSON) for name in names if not name.startswith("#"))


def is_named(entity_id: str) -> bool:
    """A proper name, and not "Joey's duck", "Woman" or "Person 1"."""
    name = Name.parse(entity_id)
    is_numbered = any(word.isdecimal() for word in name.words)
    return not (name.owner or is_numbered or kind_of(entity_id) == Kind.NOUN)


def score(
    gold: Sequence[Document],
    linked: Sequence[Document],
    found: Sequence[Document],
    *,
    by_name: bool,
) -> list[object]:
    """A row of the table. Links are scored on gold spans, and end to end on found ones.

    An inferred cast has no ids in common with the gold one. Then a link is right if its name is
    the gold name or a part of it: "Kate" for "Kate Miller".
    """

    def same(gold_id: str, predicted_id: str) -> bool:
        parts = set(Name.parse(predicted_id).words) <= set(Name.parse(gold_id).words)
        return gold_id == predicted_id or (by_name and parts)

    def is_right(expected: Mention, actual: Mention) -> bool:
        return len(expected.entities) == len(actual.entities) and all(
            any(same(one.id, other.id) for other in actual.entities) for one in expected.entities
        )

    groups: dict[str, list[bool]] = {"named": [], "plural": [], "nobody": []}
    whole = Counts()
    for expected, given, own in zip(gold, linked, found, strict=True):
        spans = {(mention.start, mention.end): mention for mention in own.mentions}
        whole.gold += len(expected.mentions)
        whole.predicted += len(spans)
        for mention, answer in zip(expected.mentions, given.mentions, strict=True):
            ids = [entity.id for entity in mention.entities]
            if len(ids) != 1 or is_named(ids[0]):
                group = "nobody" if not ids else "named" if len(ids) == 1 else "plural"
                groups[group].append(is_right(mention, answer))
            if span := spans.get((mention.start, mention.end)):
                whole.right += is_right(mention, span)
    finding = score_finding(list(zip(gold, found, strict=True)))["overall"]["f1"]
    shares = (f"{percent(sum(hits), len(hits)):.1f} of {len(hits):,}" for hits in groups.values())
    return [finding, *shares, whole.report()["f1"]]


def row(
    pipeline: mentionary.Pipeline, gold: Sequence[Document], cast: Lexicon | None = None
) -> list[object]:
    pipeline = pipeline.with_lexicon(cast) if cast else pipeline
    linked, found = (list(pipeline.pipe(gold, given_mentions=given)) for given in (True, False))
    return score(gold, linked, found, by_name=cast is None)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--season", choices=["3", "4"], default="4", help="3 is for tuning")
    parser.add_argument("--model", default="people")
    options = parser.parse_args()
    pipeline = mentionary.load(options.model)
    episodes = options.data / "semeval2018/emory_v2_seasons_3_4_dev.json"
    scenes = [s for s in mentionary.read_documents(episodes) if s.id[2] == options.season]
    title = f"Season {options.season}"
    rows = [
        [f"{title}, cast given", *row(pipeline, scenes, emory_cast(scenes))],
        [f"{title}, cast inferred", *row(pipeline, scenes)],
    ]
    if options.season == "4":
        meetings = [document for document, _ in read_meetings("test")]
        rows.append(["Meetings (model-labelled), cast inferred", *row(pipeline, meetings)])
    print_table(HEADER, rows)


if __name__ == "__main__":
    main()
