"""Conversations whose mentions are linked to a cast: SemEval's, and the model-labelled ones."""

import re
from collections.abc import Iterator
from dataclasses import replace

from benchmarks.labelled_meetings import THING, read_meetings
from benchmarks.people_data.marks import mark, untokenised
from mentionary import Document, Lexicon, Mention
from mentionary.dialogue import english
from mentionary.dialogue.english import Kind, kind_of, plain
from mentionary.dialogue.people.tagger import Category, Role, Tag
from mentionary.dialogue.scene import Reference, Scene
from mentionary.document import PERSON
from mentionary.training.dialogue.people.annotated import NOBODY, PRONOUN, Annotated

_UNLABELLED_YOU = re.compile(r"(?<!of )(?<![Tt]hank )\b[Yy]our?\b(?! (?:guys|two|both|all)\b)")
_COMPLETE = frozenset([Tag.NAME, Tag.NAME_REST, Tag.PERSON, Role.VOCATIVE])
_LABELS = {Kind.NAME: Tag.NAME, Kind.NOUN: Tag.PERSON}
_THING_PRONOUNS = {"it", "its", "one", *english.THIRD_PLURAL}
_SLOT_CATEGORIES = {
    "Firm": Category.ORGANIZATION,
    "Product": Category.OBJECT,
    "Place": Category.PLACE,
    "System": Category.OBJECT,
    "Drug": Category.SUBSTANCE,
    "Event": Category.EVENT,
    "Work": Category.ABSTRACT,
}


def from_linked(document: Document, cast: Lexicon, *, lists_every_you: bool) -> Annotated:
    """A conversation with the tagger's labels on its linked mentions of people.

    Args:
        document: The conversation. Marks in it that are not mentions of people are kept.
        cast: Its people, whose names are the speaker labels.
        lists_every_you: Without it, a singular "you" that has no label is taken to be generic.
    """
    document = untokenised(document)
    people = [m for m in document.mentions if m.type == PERSON and m.text[0].isalpha()]
    marks = [mention for mention in document.mentions if mention.type != PERSON]
    if not lists_every_you:
        starts = {mention.start for mention in people}
        for you in _UNLABELLED_YOU.finditer(document.text):
            if you.start() not in starts:
                people.append(Mention(you.start(), you.end(), you[0], PERSON))
    for reference in Scene(replace(document, mentions=people), cast, {}).references:
        marks.extend(_marks_of_person(document.text, reference))

    ids = {entry.name: entry.id for entry in cast}
    speakers = [ids.get(t.speakers[0], "") if len(t.speakers) == 1 else "" for t in document.turns]
    return Annotated(replace(document, mentions=marks), _COMPLETE, speakers, cast)


def _marks_of_person(text: str, reference: Reference) -> Iterator[Mention]:
    """A mention's tag with its chain, its category, and its role if it is a form of address."""
    mention = reference.mention
    start, end = mention.start, mention.end
    kind = kind_of(mention.text)
    chain = ""  # of a plural
    if len(mention.entities) == 1:
        chain = mention.entities[0].id
    elif not mention.entities:
        chain = f"{NOBODY} {start}"
    if kind == Kind.NOUN:  # only its head
        start = max(text.rfind(" ", start, end) + 1, start)
    yield mark(text, start, end, _LABELS.get(kind, PRONOUN), chain)

    category = Category.PERSON
    if kind.is_pronoun and not mention.entities:
        is_we = reference.word in english.FIRST_PLURAL
        category = Category.ORGANIZATION if is_we else Category.NONE
    yield mark(text, start, end, category)
    ends_a_list = text.endswith((" and ", " or "), 0, start)  # as in "Ines and Tomas."
    if reference.is_address and not ends_a_list:
        yield mark(text, start, end, Role.VOCATIVE)


def read_written(part: str) -> Iterator[Annotated]:
    """A folder of the model-labelled conversations, with the slots for things still open."""
    for document, cast in read_meetings(part):
        marks = []
        for mention in document.mentions:
            if mention.type == THING:
                marks.extend(_marks_of_thing(document.text, mention))
            else:
                marks.append(mention)
        yield from_linked(replace(document, mentions=marks), cast, lists_every_you=True)


def _marks_of_thing(text: str, mention: Mention) -> Iterator[Mention]:
    """The tag and the category of a mention of a slot's thing, such as "Product1"."""
    chain = mention.entities[0].id if mention.entities else ""
    category = _SLOT_CATEGORIES.get(chain[:-1])
    if category is None:
        return
    label: Tag | str = Tag.THING_NAME
    if plain(mention.text) in _THING_PRONOUNS:
        label = PRONOUN
    elif mention.text.islower() or mention.text.startswith("Kind"):
        label = Tag.THING
    yield mark(text, mention.start, mention.end, label, chain)
    yield mark(text, mention.start, mention.end, category)
