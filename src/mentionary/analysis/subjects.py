"""What a mention is counted as. Every table, the report and the page follow these rules."""

from typing import NamedTuple

from mentionary.dialogue import english
from mentionary.document import PERSON, Entity, Mention
from mentionary.link.exact import sharing_entities
from mentionary.text.languages import is_common_word
from mentionary.text.normalisation import given_names, name_key

_DEFINITE_DETERMINERS = english.POSSESSIVE | frozenset("the this that these those its".split())
_DETERMINERS = _DEFINITE_DETERMINERS | frozenset(
    "a an some any no each every all both another other one".split()
)
_PRONOUNS_FOR_THINGS = english.THIRD_PLURAL | {"it", "its", "itself"}
_NOUNS_FOR_PEOPLE = frozenset(
    [*english.ROLES, *english.RELATIONS, *english.ENDEARMENTS, *english.PERSON_TYPES]
)


class Key(NamedTuple):
    """Names a row of the counts.

    Attributes:
        is_linked: Whether the row is an entity, and not a name that the lexicon lacks.
        text: The entity's id, the ids that share a name joined by "|", or the normalised name.
    """

    is_linked: bool
    text: str


class Subject(NamedTuple):
    """One thing that a mention is counted as.

    Attributes:
        key: Its row.
        match: How the mention relates to its links, or "" if that is not known.
        entities: The entity that it is, or several if they share the name. Empty for a new name.
        kind_of: The entities that a new name is a kind of, as "yellow fever" is of "fever".
    """

    key: Key
    match: str = ""
    entities: tuple[Entity, ...] = ()
    kind_of: tuple[Entity, ...] = ()

    @property
    def entity_name(self) -> str:
        """The name of its entity, or their different names joined by "|". Empty for a new name."""
        return "|".join(dict.fromkeys(entity.name for entity in self.entities))


def subjects_of(mention: Mention) -> list[Subject]:
    """What a mention is counted as.

    A plural ("we", "heart and renal failure") counts for each of its entities. A name that several
    entries share counts once, for all of them together. A `broader` mention counts as a name of
    its own, like an unlinked one. An unlinked "you", "it" or "the device" counts for nothing.

    Args:
        mention: A mention with its links.
    """
    if not mention.entities:
        return [] if is_reference(mention) else [Subject(_key_of_name(mention))]
    subjects: dict[Key, Subject] = {}
    broader: list[Entity] = []
    for entities in _meanings(mention):
        match = entities[0].match or ""
        if not match and is_reference(mention):
            match = "reference"
        if match == "broader":
            broader.extend(entities)
        else:
            key = Key(True, "|".join(entity.id for entity in entities))
            subjects[key] = Subject(key, match, entities)
    if broader:
        key = _key_of_name(mention)
        subjects[key] = Subject(key, "broader", kind_of=tuple(broader))
    return list(subjects.values())


def keys_of(mention: Mention) -> list[Key]:
    """The keys of the rows that count a `mention`. See `subjects_of`."""
    return [subject.key for subject in subjects_of(mention)]


def counts_as_present(mention: Mention) -> bool:
    """Whether a `mention` is present or not judged, and so counts in shares and roll-ups."""
    return mention.assertion in ("present", None)


def is_reference(mention: Mention) -> bool:
    """Whether a mention is a pronoun or a description, and not a name.

    Args:
        mention: A mention. Its links say what it is, and where they do not, its words.
    """
    matches = {entity.match for entity in mention.entities if entity.match}
    if matches:
        return "reference" in matches
    if mention.type == PERSON:
        return not _is_personal_name(mention.text)
    return mention.source == "model" and _refers_to_a_thing(mention.text)


def _refers_to_a_thing(text: str) -> bool:
    """Whether a text is such as "it" or "the device", and no name such as "IT" or "The Who"."""
    words = text.split()
    if len(words) < 2:
        return english.plain(text) in _PRONOUNS_FOR_THINGS and not text.isupper()
    return english.plain(words[0]) in _DEFINITE_DETERMINERS and words[-1].islower()


def _is_personal_name(text: str) -> bool:
    """Whether a text is a person's name, as "john smith" in a chat is and "the plumber" is not."""
    words = text.split()
    if len(words) < 2:
        if text.islower() and is_common_word(text) and text not in given_names():
            return False
        return english.kind_of(text.capitalize()) == english.Kind.NAME
    if not words[-1].islower():
        return True
    first, last = english.plain(words[0]), english.plain(words[-1])
    if first in _DETERMINERS or first.endswith("'s"):
        return False
    if any(english.kind_of(word).is_pronoun for word in (first, last)):
        return False
    return _NOUNS_FOR_PEOPLE.isdisjoint([last, last.removesuffix("s")])


def _key_of_name(mention: Mention) -> Key:
    return Key(False, name_key(mention.text) or mention.text)


def _meanings(mention: Mention) -> list[tuple[Entity, ...]]:
    """Each thing that a linked mention names: one entity, or those that tie for a shared name."""
    sharing = sharing_entities(mention)
    if sharing:
        return [tuple(sorted(sharing, key=lambda entity: entity.id))]
    return [(entity,) for entity in mention.entities]
