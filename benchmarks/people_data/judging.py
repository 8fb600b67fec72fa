"""Judging the links of `people` against each labelled corpus, mention by mention."""

import json
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import mentionary
from mentionary import Document, Entity, Lexicon, Mention, Pipeline
from mentionary.dialogue import english
from mentionary.dialogue.cast import vote_on_speakers
from mentionary.dialogue.combined import CombinedFinder, CombinedLinker
from mentionary.dialogue.english import plain
from mentionary.dialogue.names import Name, parse_label
from mentionary.dialogue.people.tagger import Tag
from mentionary.dialogue.people.things.scene import IT
from mentionary.training.dialogue.people.annotated import PRONOUN, Annotated
from mentionary.training.dialogue.people.scenes import listed_things

_KINDS = {
    **dict.fromkeys(english.FIRST_SINGULAR, '"I"'),
    **dict.fromkeys(english.SECOND, '"you"'),
    **dict.fromkeys(english.THIRD_SINGULAR, '"he", "she"'),
    **dict.fromkeys(english.FIRST_PLURAL, '"we"'),
    **dict.fromkeys(english.THIRD_PLURAL, '"they"'),
    **dict.fromkeys(IT, '"it"'),
}
_NAMES, _DESCRIPTIONS = "Names", '"the ..."'


class Verdict(NamedTuple):
    """What became of one mention.

    Attributes:
        kind: The form of the mention, such as "you" or a name.
        is_due: Whether the labels give it a link.
        score: The probability of the link that was made, or None if there is none.
        is_right: Whether a link was made, and is the one due.
    """

    kind: str
    is_due: bool
    score: float | None
    is_right: bool


def overlapping(document: Document, start: int, end: int) -> list[Entity]:
    """The links of the last mention that overlaps a span. A name's span leaves out its title."""
    found = [m for m in document.mentions if m.start < end and start < m.end]
    return found[-1].entities if found else []


def _tagged(pipeline: Pipeline, gold: Document) -> Document:
    return pipeline(Document(gold.text, turns=gold.turns), assertions=False)


def _kind(text: str, otherwise: str = _NAMES) -> str:
    return _KINDS.get(plain(text), otherwise)


def _verdict_by_name(
    kind: str, links: Mapping[Hashable, float], person: str | None, forms: Mapping[str, Set]
) -> Verdict:
    """Judge a mention whose `links` are scores by name. `forms` has each known person's names.

    A mention of a `person` needs one link, to one of their names. For a mention of nobody, only a
    link to a speaker or a named person counts as made.
    """
    if person is None:
        known = set().union(*forms.values())
        links = {name: score for name, score in links.items() if name in known}
    is_right = person is not None and len(links) == 1 and links.keys() <= forms[person]
    return Verdict(kind, person is not None, max(links.values(), default=None), is_right)


def judge_spoken(pipeline: Pipeline, path: Path) -> Iterator[Verdict]:
    """Judge GUM's spoken texts, tagged with no cast and no spans given."""
    kinds = {"first": '"I"', "second": '"you"', "third": '"he", "she"', "name": _NAMES}
    for gold in mentionary.read_documents(path):
        tagged = _tagged(pipeline, gold)
        forms = {}
        for name, facts in gold.meta["cast"].items():
            forms[name] = set(map(plain, [name, *facts["names"]]))
        for mention in gold.mentions:
            kind, group, _ = gold.meta["gold"][str(mention.start)]
            entities = overlapping(tagged, mention.start, mention.end)
            links = {plain(entity.name): entity.score for entity in entities}
            person = None if group == "nobody" else mention.entities[0].id
            yield _verdict_by_name(kinds[kind], links, person, forms)


def judge_held_out(pipeline: Pipeline, annotated: Annotated) -> Iterator[Verdict]:
    """Judge a document of a training corpus as `judge_spoken` would."""
    gold = annotated.document
    mentions = [mention for mention in gold.mentions if mention.entities]
    forms = defaultdict(set)
    for turn, chain in zip(gold.turns, annotated.speakers, strict=False):
        if chain:
            forms[chain].update(Name.parse(parse_label(s).name).words for s in turn.speakers)
    for mention in mentions:
        if mention.type == str(Tag.NAME):
            forms[mention.entities[0].id].add(Name.parse(mention.text).words)
    judged = [_NAMES, '"he", "she"', '"I"', '"you"'] if gold.turns else [_NAMES, '"he", "she"']
    tagged = _tagged(pipeline, gold)
    for mention in mentions:
        kind = _NAMES if mention.type == str(Tag.NAME) else _kind(mention.text, "")
        if kind in judged:
            entities = overlapping(tagged, mention.start, mention.end)
            links = {Name.parse(entity.name).words: entity.score for entity in entities}
            chain = mention.entities[0].id
            yield _verdict_by_name(kind, links, chain if chain in forms else None, forms)


def judge_speakers(pipeline: Pipeline, path: Path) -> Iterator[Verdict]:
    """Judge each "I" and "you" of the meetings or the chats, whose labels give a speaker or null.

    A speaker is the entity that has their label, or the name that they gave. Any other link is
    wrong.
    """
    for gold in mentionary.read_documents(path):
        tagged = _tagged(pipeline, gold)
        ids = vote_on_speakers([tagged])
        for start, end, speaker in gold.meta["gold"]:
            entities = overlapping(tagged, start, end)
            is_right = False
            if speaker and len(entities) == 1:
                is_right = entities[0].name == speaker or entities[0].id == ids.get(plain(speaker))
            score = entities[0].score if entities else None
            yield Verdict(_kind(gold.text[start:end]), speaker is not None, score, is_right)


def judge_plurals(pipeline: Pipeline, scenes: Iterable[Document]) -> Iterator[Verdict]:
    """Judge the given mentions that mean several people, or are linked to several.

    A link is right if it has exactly the people due.
    """
    for gold in scenes:
        tagged = pipeline(gold, given_mentions=True, assertions=False)
        for expected, found in zip(gold.mentions, tagged.mentions, strict=True):
            due = {entity.id for entity in expected.entities}
            linked = {entity.id for entity in found.entities}
            if len(due) > 1 or len(linked) > 1:
                score = found.entities[0].score if len(linked) > 1 else None
                yield Verdict("Plurals", len(due) > 1, score, linked == due)


def judge_restaurants(pipeline: Pipeline, folder: Path) -> Iterator[Verdict]:
    """Judge references to restaurants in the customers' turns, since only those have labels.

    A link is wrong if no rewrite has it, although the rewrites leave some plain references alone.
    """
    lexicon = mentionary.read_lexicon(folder / "restaurants.csv")
    pipeline = _with_things(pipeline, lexicon)
    for line in (folder / "restaurants.jsonl").read_text(encoding="utf-8").splitlines():
        record = json.loads(line)
        tagged = pipeline(record, assertions=False)
        due = {
            end: (record["text"][start:end], name) for start, end, name in record["meta"]["gold"]
        }
        turns = [turn for turn in tagged.turns if turn.speakers == ["Customer"]]
        made = []
        for mention in _references_to(lexicon, tagged):
            if any(turn.start <= mention.start < turn.end for turn in turns):
                made.append(mention)
        yield from _judge_references(due, made)


def judge_things(pipeline: Pipeline, annotated: Annotated) -> Iterator[Verdict]:
    """Judge "it", "they" and "the ..." in a document of GUM, with its named things as the list.

    A link is due where such a phrase is in a listed thing's chain, and is no name itself.
    """
    _, lexicon = listed_things(annotated)
    tagged = _tagged(_with_things(pipeline, lexicon), annotated.document)
    named = {m.end for m in tagged.mentions if m.source in ("lexicon", "abbreviation")}
    due = {}
    for mention in annotated.document.mentions:
        is_reference = mention.type in (PRONOUN, str(Tag.THING)) and mention.end not in named
        if is_reference and mention.entities and lexicon.get(mention.entities[0].id):
            phrase = _with_determiner(annotated, mention)
            if _is_judged(phrase):
                due[mention.end] = phrase, mention.entities[0].id
    made = [mention for mention in _references_to(lexicon, tagged) if _is_judged(mention.text)]
    yield from _judge_references(due, made)


def _with_things(people: Pipeline, lexicon: Lexicon) -> Pipeline:
    """What `tag --lexicon LIST --people` runs, with this copy of `people`."""
    lookup = mentionary.lookup(lexicon).model
    finder = CombinedFinder(lookup.finder, people.model.finder)
    linker = CombinedLinker(lookup.linker, people.model.linker)
    return Pipeline(replace(lookup, finder=finder, linker=linker))


def _references_to(lexicon: Lexicon, tagged: Document) -> Iterator[Mention]:
    for mention in tagged.mentions:
        links = mention.entities
        if links and links[0].match == "reference" and lexicon.get(links[0].id):
            yield mention


def _judge_references(
    due: Mapping[int, tuple[str, str]], made: Sequence[Mention]
) -> Iterator[Verdict]:
    """`due` has the text and the entry's id of each reference, by the offset of its end."""
    for mention in made:
        _, expected = due.get(mention.end, ("", None))
        link = mention.entities[0]
        kind = _kind(mention.text, _DESCRIPTIONS)
        yield Verdict(kind, expected is not None, link.score, link.id == expected)
    for end in due.keys() - {mention.end for mention in made}:
        yield Verdict(_kind(due[end][0], _DESCRIPTIONS), True, None, False)


def _with_determiner(annotated: Annotated, head: Mention) -> str:
    """A noun's phrase from the word before its modifiers, by GUM's syntax. A pronoun is itself."""
    if head.type == PRONOUN:
        return head.text
    document = annotated.document
    modifiers = {m.end: m.start for m in document.mentions if m.type == "Role.MODIFIER"}
    start = head.start
    while start - 1 in modifiers:
        start = modifiers[start - 1]
    word_before = document.text.rfind(" ", 0, max(start - 1, 0)) + 1
    return document.text[word_before : head.end].rpartition("\n")[2]


def _is_judged(phrase: str) -> bool:
    return _kind(phrase) in ('"it"', '"they"') or plain(phrase).startswith("the ")
