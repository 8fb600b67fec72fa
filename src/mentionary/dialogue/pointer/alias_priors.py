"""Alias priors: whom each name or noun meant in the labelled conversations of one cast."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from mentionary.dialogue.features import AliasPrior
from mentionary.dialogue.scene import Reference, Scene
from mentionary.lexicon import Entry, Lexicon

_LEAST_SHARE = 0.08  # part of what the network was trained on, as its features are


@dataclass(frozen=True)
class AliasPriors:
    """Counts of the ids that each name or noun meant, from anyone and from each speaker."""

    speakers: Mapping[str, str] = field(default_factory=dict)  # label to id
    counts: Mapping[str, Mapping[str, int]] = field(default_factory=dict)

    def shares(
        self, scene: Scene, lexicon: Lexicon, *, training: bool
    ) -> list[dict[Entry, AliasPrior]]:
        """For each reference, the people that its words have meant.

        In training a scene's own labels are left out, or they would give the answer away.
        """
        left_out = count_alias_priors([scene]) if training else {}
        priors = []
        for reference in scene.references:
            shares = [
                self._shares(key, left_out.get(key, Counter())) for key in _keys(scene, reference)
            ]
            entries = {entity: lexicon.get(entity) for entity in sorted(set().union(*shares))}
            priors.append(
                {
                    entry: AliasPrior(*(each.get(entity, 0.0) for each in shares))
                    for entity, entry in entries.items()
                    if entry
                }
            )
        return priors

    def _shares(self, key: str, left_out: Counter[str]) -> dict[str, float]:
        counts = Counter(self.counts.get(key, {})) - left_out
        shares = {entity: count / (counts.total() + 1) for entity, count in counts.items()}
        return {entity: share for entity, share in shares.items() if share >= _LEAST_SHARE}


def count_alias_priors(scenes: Iterable[Scene]) -> dict[str, Counter[str]]:
    """How often each name or noun means each id, alone and keyed with its speakers' ids."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for scene in scenes:
        for reference in scene.references:
            for key in _keys(scene, reference):
                counts[key].update(entity.id for entity in reference.mention.entities)
    return dict(counts)


def _keys(scene: Scene, reference: Reference) -> Iterator[str]:
    if not reference.kind.is_pronoun:
        yield reference.word
        yield "\t".join([reference.word, *(person.id for person in scene.speakers[reference.turn])])
