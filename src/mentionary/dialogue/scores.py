"""What the pointer believes of one mention."""

from dataclasses import dataclass

from mentionary.lexicon import Entry

Meant = dict[Entry, float]


@dataclass(frozen=True)
class ReferentScores:
    """The probability that a mention means each person, and that it means none of them."""

    people: Meant
    nobody: float

    def ranked(self) -> Meant:
        return dict(sorted(self.people.items(), key=lambda item: (-item[1], item[0].id)))
