"""Referent scores, and the links that are made from them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from mentionary.component import LinkOptions
from mentionary.dialogue.english import Kind, kind_of, plain
from mentionary.document import Entity, MatchKind, Mention
from mentionary.lexicon import Entry

Meant = dict[Entry, float]  # the entities that a mention may mean, with the score of each
_DEFAULT_CANDIDATES = 2
_LEAST_CANDIDATE_SCORE = 0.05  # a lower one is noise


@dataclass(frozen=True)
class ReferentScores:
    """A model's scores for one mention.

    Attributes:
        people: The probability that it means each of some people.
        nil: The probability that it means no entry.
    """

    people: Meant
    nil: float = 0.0

    def ranked(self) -> Meant:
        """The scores of `people`, the highest first."""
        return dict(sorted(self.people.items(), key=lambda item: (-item[1], item[0].id)))


def with_links(
    mention: Mention,
    meant: Meant,
    scores: ReferentScores,
    options: LinkOptions,
    is_reported: Callable[[Entry], bool] = lambda _: True,
    match: MatchKind | None = None,
) -> Mention:
    """A copy of a mention, with its entities and its candidates.

    Args:
        mention: The mention to link.
        meant: Whom it was found to mean. Each becomes a link if its score reaches the threshold.
        scores: The scores from which the candidates are taken.
        options: The least score of a link, and the number of candidates to list.
        is_reported: Whether an entry may be an answer at all.
        match: How the mention relates to any entry. By default its text decides, as for a person.
    """

    def link_to(entry: Entry, score: float) -> Entity:
        entity = as_entity(mention.text, entry, score)
        return replace(entity, match=match) if match else entity

    threshold = options.threshold or 0
    entities = []
    for entry, score in meant.items():
        if score >= threshold and is_reported(entry):
            entities.append(link_to(entry, score))
    linked_ids = {entity.id for entity in entities}
    candidates = []
    for entry, score in scores.ranked().items():
        if score >= _LEAST_CANDIDATE_SCORE and is_reported(entry) and entry.id not in linked_ids:
            candidates.append(link_to(entry, score))
    count = _DEFAULT_CANDIDATES if options.candidates is None else options.candidates
    return replace(mention, entities=entities, candidates=candidates[:count])


def likeliest(scores: Meant) -> Meant:
    """The entity with the highest score, and that score. It is empty if `scores` is."""
    if not scores:
        return {}
    best = max(scores, key=scores.__getitem__)
    return {best: scores[best]}


def as_entity(text: str, person: Entry, score: float) -> Entity:
    """The link from a mention to a person, with the way in which its text matches their names.

    Args:
        text: The mention as it is written.
        person: The entry that it is linked to.
        score: The probability of the link.
    """
    kind = kind_of(text)
    match: MatchKind = "variant" if kind == Kind.NAME else "reference"
    if not kind.is_pronoun and plain(text) in map(plain, person.names):
        match = "exact"
    return Entity(person.id, person.name, round(score, 4), match)
