"""The `people` model on conversations that it never saw: Emory's later seasons, and meetings."""

from collections.abc import Sequence
from pathlib import Path

import mentionary
from benchmarks.common import arguments, print_table
from benchmarks.labelled_meetings import read_meetings
from mentionary import Document, Entity, Entry, Lexicon, Mention
from mentionary.dialogue.english import Kind, kind_of
from mentionary.dialogue.names import Name
from mentionary.document import PERSON
from mentionary.evaluation.classes import ConfusionCounts, percent
from mentionary.evaluation.finding import score_finding

HEADER = ["", "Finding F1", "Named singulars", "Plurals", "Nobody", "End to end F1"]


def read_emory(data: Path, seasons: str = "34") -> list[Document]:
    """The scenes of Emory's four later episodes that are from some `seasons`."""
    episodes = data / "semeval2018/emory_v2_seasons_3_4_dev.json"
    return [scene for scene in mentionary.read_documents(episodes) if scene.id[2] in seasons]


def emory_cast(scenes: Sequence[Document]) -> Lexicon:
    """Every name that the labels use, which is what `entity_map.txt` is for SemEval."""
    names = set()
    for scene in scenes:
        for mention in scene.mentions:
            names.update(entity.id for entity in mention.entities)
    return Lexicon(Entry(name, PERSON) for name in sorted(names) if not name.startswith("#"))


def group_of(gold: Mention) -> str | None:
    """A mention's column: "named", "plural" or "nobody". "Joey's duck" and "Woman 1" have none."""
    if len(gold.entities) != 1:
        return "plural" if gold.entities else "nobody"
    entity_id = gold.entities[0].id
    name = Name.parse(entity_id)
    is_numbered = any(word.isdecimal() for word in name.words)
    return None if name.owner or is_numbered or kind_of(entity_id) == Kind.NOUN else "named"


def is_right(gold: Mention, found: Mention, *, by_name: bool) -> bool:
    """Whether a mention is linked to exactly the people due.

    An inferred cast has no ids in common with the gold one. So `by_name`, a link is right if its
    name is the gold name or a part of it: "Kate" for "Kate Miller".
    """

    def is_same(expected: Entity, link: Entity) -> bool:
        if not by_name:
            return link.id == expected.id
        return set(Name.parse(link.name).words) <= set(Name.parse(expected.id).words)

    for expected in gold.entities:
        if not any(is_same(expected, link) for link in found.entities):
            return False
    return len(gold.entities) == len(found.entities)


def row(
    pipeline: mentionary.Pipeline, gold: Sequence[Document], cast: Lexicon | None = None
) -> list[object]:
    """A row of the table. Links are scored on gold spans, and end to end on found ones."""
    pipeline = pipeline.with_lexicon(cast) if cast else pipeline
    hits: dict[str, list[bool]] = {"named": [], "plural": [], "nobody": []}
    end_to_end = ConfusionCounts()
    pairs = []
    for expected in gold:
        given = pipeline(expected, given_mentions=True, assertions=False)
        found = pipeline(expected, assertions=False)
        pairs.append((expected, found))
        by_span = {(mention.start, mention.end): mention for mention in found.mentions}
        end_to_end.gold += len(expected.mentions)
        end_to_end.predicted += len(by_span)
        for mention, answer in zip(expected.mentions, given.mentions, strict=True):
            group = group_of(mention)
            if group:
                hits[group].append(is_right(mention, answer, by_name=cast is None))
            same_span = by_span.get((mention.start, mention.end))
            if same_span:
                end_to_end.right += is_right(mention, same_span, by_name=cast is None)
    shares = [f"{percent(sum(each), len(each)):.1f} of {len(each):,}" for each in hits.values()]
    return [score_finding(pairs)["overall"]["f1"], *shares, end_to_end.report()["f1"]]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--season", choices=["3", "4"], default="4", help="3 is for tuning")
    parser.add_argument("--model", default="people")
    options = parser.parse_args()
    pipeline = mentionary.load(options.model)
    scenes = read_emory(options.data, options.season)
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
