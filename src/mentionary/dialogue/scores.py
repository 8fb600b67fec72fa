"""Referent scores, and the links that are made from them."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

from mentionary.component import LinkOptions
from mentionary.dialogue.english import Kind, kind_of, plain
from mentionary.document import Entity, MatchKind, Mention
from mentionary.lexicon import Entry

Meant = dict[Entry, float]  # whom a mention is linked to, with the score of each
_RUNNERS_UP, _LEAST_RUNNER_UP = 2, 0.05


@dataclass(frozen=True)
class ReferentScores:
    """The probability that a mention means each of some `people`, and that it is NIL."""

    people: Meant
    nil: float

    def ranked(self) -> Meant:
        """`people`, the likeliest first."""
        return dict(sorted(self.people.items(), key=lambda item: (-item[1], item[0].id)))


def with_links(
    mention: Mention,
    meant: Meant,
    scores: ReferentScores,
    options: LinkOptions,
    is_reported: Callable[[Entry], bool],
) -> Mention:
    """A mention with its entities and runners-up.

    Args:
        mention: What is linked.
        meant: Whom it was found to mean.
        scores: The scores from which the runners-up are taken.
        options: The caller's least score, and number of runners-up.
        is_reported: Whether a person may be an answer at all.
    """

    def entities(people: Mapping[Entry, float], least: float) -> Iterator[Entity]:
        for person, score in people.items():
            if score >= least and is_reported(person):
                yield as_entity(mention.text, person, score)

    chosen = list(entities(meant, options.threshold or 0))
    ids = {entity.id for entity in chosen}
    others = [e for e in entities(scores.ranked(), _LEAST_RUNNER_UP) if e.id not in ids]
    listed = _RUNNERS_UP if options.candidates is None else options.candidates
    return replace(mention, entities=chosen, candidates=others[:listed])


def as_entity(text: str, person: Entry, score: float) -> Entity:
    """The link from a mention with this text to a person, with the way in which it matches."""
    kind = kind_of(text)
    match: MatchKind = "variant" if kind == Kind.NAME else "reference"
    if not kind.is_pronoun and plain(text) in map(plain, person.names):
        match = "exact"
    return Entity(person.id, person.name, round(score, 4), match)
