"""What the pointer believes of one mention."""

from dataclasses import dataclass

from mentionary.dialogue.english import Kind, kind_of, plain
from mentionary.document import Entity, MatchKind
from mentionary.lexicon import Entry

Meant = dict[Entry, float]


@dataclass(frozen=True)
class ReferentScores:
    """The probability that a mention means each person, and that it means none of them."""

    people: Meant
    nobody: float

    def ranked(self) -> Meant:
        return dict(sorted(self.people.items(), key=lambda item: (-item[1], item[0].id)))


def as_entity(text: str, person: Entry, score: float) -> Entity:
    """The link from a mention with this text to a person, with the way in which it matches."""
    kind = kind_of(text)
    if not kind.is_pronoun and plain(text) in map(plain, person.names):
        return Entity(person.id, person.name, round(score, 4), "exact")
    match: MatchKind = "variant" if kind == Kind.NAME else "reference"
    return Entity(person.id, person.name, round(score, 4), match)
