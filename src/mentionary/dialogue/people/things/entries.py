"""What the names and the type of a listed thing say about the phrases that can refer to it."""

import re

from mentionary.dialogue.english import plain
from mentionary.dialogue.people.tagger import Category
from mentionary.lexicon import Entry

# The words of a name, and the "Pulse" and "Cam" of "PulseCam".
_NAME_PART = re.compile(r"[A-Z]?[^\W\dA-Z_]{3,}|[A-Z]{3,}|(?<=[a-z])[A-Z][a-z]{2}")
_MOST_NAMES = 20  # of an entry that are read, since a vocabulary may give it hundreds
PUBLIC_BODIES = frozenset(
    "administration agency authority bureau commission committee council court department "
    "government inspectorate jury ministry ombudsman panel parliament police regulator senate "
    "tribunal union watchdog".split()
)
_FIRM_TYPES = frozenset("company companie competitor firm supplier vendor".split())
# What users call the types of things, by the tagger's category.
_TYPE_WORDS = {
    Category.ORGANIZATION: "organization organisation org company firm vendor supplier team",
    Category.PLACE: "place location site city country facility",
    Category.OBJECT: "object product device part equipment machine vehicle tool system",
    Category.SUBSTANCE: "substance drug medication chemical material",
    Category.LIFE: "life animal plant species",
    Category.EVENT: "event",
    Category.ABSTRACT: "abstract work book film document law concept disease",
}


def category_of(entry: Entry) -> Category | None:
    """The tagger's category for an entry's type, or None if the type is not a common one."""
    for category, words in _TYPE_WORDS.items():
        if _type_word(entry) in words.split():
            return category
    return None


def may_be_a_public_body(entry: Entry) -> bool:
    """Whether "the agency" or "the court" may mean an entry, and not whoever fined it.

    Its type or a name must have such a word, or else it is an acronym that is not listed as a firm.
    """
    if not PUBLIC_BODIES.isdisjoint(_own_words(entry)):
        return True
    is_acronym = any(name.isupper() for name in entry.names[:_MOST_NAMES])
    return is_acronym and _type_word(entry) not in _FIRM_TYPES


def name_parts(entry: Entry) -> set[str]:
    """The words of an entry's names and the parts of its compound names, without case."""
    parts: set[str] = set()
    for name in entry.names[:_MOST_NAMES]:
        parts.update(map(plain, _NAME_PART.findall(name)))
    return parts


def is_echoed_by(entry: Entry, noun: str) -> bool:
    """Whether a noun starts with a part of a compound name, as "scanner" does for QuickScan.

    A whole word of a name does not count: "the river" may be any river.
    """
    whole_words = plain(" ".join(entry.names[:_MOST_NAMES])).split()
    return noun.startswith(tuple(name_parts(entry).difference(whole_words)))


def is_called(entry: Entry, noun: str) -> bool:
    """Whether a noun is an entry's type, or a word of one of its names."""
    return noun in _own_words(entry)


def _own_words(entry: Entry) -> set[str]:
    return name_parts(entry) | {_type_word(entry)}


def _type_word(entry: Entry) -> str:
    return plain(entry.type).removesuffix("s")
