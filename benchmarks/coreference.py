"""The `people` model on real language: GUM's conversations, its things, and GAP."""

import json
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence, Set
from pathlib import Path
from typing import NamedTuple

import mentionary
from benchmarks.common import arguments, print_table
from benchmarks.people_data.corpora import read_gap
from benchmarks.people_data.splits import split_corpora
from mentionary import Document, Mention, Pipeline
from mentionary.dialogue.english import FIRST_SINGULAR, SECOND, THIRD_SINGULAR, plain
from mentionary.dialogue.names import Name, parse_label
from mentionary.dialogue.people.tagger import Tag
from mentionary.dialogue.people.things import IT
from mentionary.evaluation.classes import Counts, percent
from mentionary.training.dialogue.people.annotated import PRONOUN, Annotated
from mentionary.training.dialogue.people.examples import listed_things

ROWS = {
    '"he", "she": named or a speaker': [("third", "named"), ("third", "speaker")],
    '"he", "she": unnamed': [("third", "nobody")],
    "Names": [("name", "named"), ("name", "speaker")],
    '"you": a person': [("second", "named"), ("second", "speaker")],
    '"you": nobody': [("second", "nobody")],
    '"I"': [("first", "named"), ("first", "speaker")],
}
_PERSONS = {
    **dict.fromkeys(FIRST_SINGULAR, "first"),
    **dict.fromkeys(SECOND, "second"),
    **dict.fromkeys(THIRD_SINGULAR, "third"),
}


class Verdict(NamedTuple):
    """Whether a gold mention was linked rightly. `kind` and `group` give its row in `ROWS`."""

    kind: str
    group: str
    is_right: bool


def overlapping(document: Document, gold: Mention) -> Mention | None:
    """The last mention that overlaps a gold span, since a title before a name is left out."""
    found = [m for m in document.mentions if m.start < gold.end and gold.start < m.end]
    return found[-1] if found else None


def is_right(
    names: Sequence[Hashable], person: str | None, forms: Mapping[str, Set[Hashable]]
) -> bool:
    """Whether a mention of a person, or with None of nobody, is rightly linked to these names.

    A person needs one entity, whose name is among their `forms`. Nobody needs no speaker or named
    person.
    """
    if person is None:
        return not any(set(names) & each for each in forms.values())
    return len(names) == 1 and names[0] in forms[person]


def judge_spoken(pipeline: Pipeline, path: Path) -> Iterator[Verdict]:
    """Judge each labelled mention, tagged with no cast and no spans given."""
    records = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    for record, gold in zip(records, mentionary.read_documents(path), strict=True):
        tagged = pipeline(Document(gold.text, turns=gold.turns))
        cast = record["meta"]["cast"]
        forms = {name: set(map(plain, [name, *cast[name]["names"]])) for name in cast}
        for mention in gold.mentions:
            kind, group, _ = record["meta"]["gold"][str(mention.start)]
            found = overlapping(tagged, mention)
            names = [plain(entity.name) for entity in found.entities] if found else []
            person = None if group == "nobody" else mention.entities[0].id
            yield Verdict(kind, group, is_right(names, person, forms))


def judge_held_out(pipeline: Pipeline, annotated: Annotated) -> Iterator[Verdict]:
    """Judge a document of a training corpus as `judge_spoken` would."""
    gold, forms = annotated.document, defaultdict(set)
    for turn, chain in zip(gold.turns, annotated.speakers, strict=False):
        forms[chain].update(Name.parse(parse_label(label).name).words for label in turn.speakers)
    forms.pop("", None)
    mentions = [mention for mention in gold.mentions if mention.entities]
    for mention in (m for m in mentions if m.type == str(Tag.NAME)):
        forms[mention.entities[0].id].add(Name.parse(mention.text).words)
    tagged = pipeline(Document(gold.text, turns=gold.turns))
    for mention in mentions:
        kind = "name" if mention.type == str(Tag.NAME) else _PERSONS.get(plain(mention.text))
        if kind and (gold.turns or kind in ("third", "name")):  # a narrator has no label
            found, chain = overlapping(tagged, mention), mention.entities[0].id
            names = [Name.parse(entity.name).words for entity in found.entities] if found else []
            group, person = ("named", chain) if chain in forms else ("nobody", None)
            yield Verdict(kind, group, is_right(names, person, forms))


def by_row(verdicts: Iterable[Verdict]) -> dict[str, tuple[float, int]]:
    """The accuracy and number of each row's mentions."""
    hits = defaultdict(list)
    for verdict in verdicts:
        hits[verdict.kind, verdict.group].append(verdict.is_right)
    rows = {row: [hit for key in keys for hit in hits[key]] for row, keys in ROWS.items()}
    return {row: (percent(sum(found), len(found)), len(found)) for row, found in rows.items()}


def score_gap(pipeline: Pipeline, examples: Iterable[Annotated]) -> dict[str, float]:
    """GAP's F1 over its two names, by the pronoun's gender. The model finds the mentions itself."""
    counts = defaultdict(Counts)
    examples = list(examples)
    texts = (Document(example.document.text) for example in examples)
    for example, tagged in zip(examples, pipeline.pipe(texts), strict=True):
        *names, pronoun = example.document.mentions
        *named, meant = (
            {entity.id for entity in found.entities} if (found := overlapping(tagged, m)) else set()
            for m in (*names, pronoun)
        )
        gender = "masculine" if plain(pronoun.text) in ("he", "him", "his") else "feminine"
        for name, ids in zip(names, named, strict=True):
            is_gold, is_predicted = name.entities == pronoun.entities, bool(ids & meant)
            for key in ("overall", gender):
                counts[key].gold += is_gold
                counts[key].predicted += is_predicted
                counts[key].right += is_gold and is_predicted
    return {key: found.report()["f1"] for key, found in sorted(counts.items())}


def score_things(pipeline: Pipeline, documents: Sequence[Annotated]) -> dict[str, Counts]:
    """Links for "it" and "the ...", with each document's named things as the list.

    A link is due where such a phrase is in a listed thing's chain, and is no name itself. Any link
    that is made for one counts, and is wrong unless the chain of its last word is that thing's.
    """
    counts = defaultdict(Counts)
    for annotated in documents:
        text, (_, lexicon) = annotated.document.text, listed_things(annotated)
        bare = Document(text, turns=annotated.document.turns)
        tagged = pipeline.with_lexicon(lexicon)(bare)
        chains = {m.end: m.entities[0].id for m in annotated.document.mentions if m.entities}
        for mention in tagged.mentions:
            is_thing = mention.entities and lexicon.get(mention.entities[0].id)
            if (
                is_thing
                and mention.entities[0].match == "reference"
                and (row := _row(mention.text))
            ):
                for key in (row, "both"):
                    counts[key].predicted += 1
                    counts[key].right += chains.get(mention.end) == mention.entities[0].id
        named = {m.end for m in tagged.mentions if m.source in ("lexicon", "abbreviation")}
        for mention in (m for m in annotated.document.mentions if m.end not in named):
            is_listed = mention.entities and lexicon.get(mention.entities[0].id)
            is_due = is_listed and mention.type in (PRONOUN, str(Tag.THING))
            if is_due and (row := _row(_gold_phrase(annotated, mention))):
                for key in (row, "both"):
                    counts[key].gold += 1
    return dict(sorted(counts.items()))


def _gold_phrase(annotated: Annotated, head: Mention) -> str:
    """A head with the word before its modifiers, by GUM's syntax."""
    text, start = annotated.document.text, head.start
    if head.type == PRONOUN:
        return head.text
    modifiers = {m.end: m.start for m in annotated.document.mentions if m.type == "Role.MODIFIER"}
    while start - 1 in modifiers:
        start = modifiers[start - 1]
    return text[text.rfind(" ", 0, max(start - 1, 0)) + 1 : head.end].rpartition("\n")[2]


def _row(phrase: str) -> str:
    first = plain(phrase).partition(" ")[0]
    return "it" if first in IT else "the ..." if first == "the" else ""


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--model", default="people")
    parser.add_argument("--parts", nargs="+", default=["spoken", "held-out", "things", "gap"])
    options = parser.parse_args()
    pipeline = mentionary.load(options.model)
    if "spoken" in options.parts:
        spoken = by_row(judge_spoken(pipeline, options.data / "coreference/spoken_dev.jsonl"))
        print_table(["", "Accuracy", "Mentions"], ([row, *found] for row, found in spoken.items()))
    if "held-out" in options.parts:
        corpora, rows = split_corpora(options.data)[1], []
        for name in ("gum", "litbank", "semeval"):
            found = by_row(v for each in corpora[name] for v in judge_held_out(pipeline, each))
            rows.append([name, *(f"{share:.1f} of {count}" for share, count in found.values())])
        print_table(["", *ROWS], rows)
    if "things" in options.parts:
        things = score_things(pipeline, split_corpora(options.data)[1]["gum"])
        reports = {row: found.report() for row, found in things.items()}
        print_table(["", *reports["both"]], ([row, *r.values()] for row, r in reports.items()))
    if "gap" in options.parts:
        gap = score_gap(pipeline, read_gap(options.data, "test"))
        print_table(["GAP test", *gap], [["F1", *gap.values()]])


if __name__ == "__main__":
    main()
