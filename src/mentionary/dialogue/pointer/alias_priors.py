"""Alias priors: whom each name or noun meant in the labelled conversations of one cast."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from mentionary.dialogue.features import AliasPrior
from mentionary.dialogue.scene import Reference, Scene
from mentionary.lexicon import Entry, Lexicon

_LEAST_SHARE = 0.08  # a rarer meaning is dropped. Stored networks were trained with this value


@dataclass(frozen=True)
class AliasPriors:
    """What a pointer remembers of the conversations that it was trained on.

    Attributes:
        speakers: The entity id of each speaker label, without case.
        counts: How often each name or noun meant each id. `count_alias_priors` gives the keys.
    """

    speakers: Mapping[str, str] = field(default_factory=dict)
    counts: Mapping[str, Mapping[str, int]] = field(default_factory=dict)

    def shares(
        self, scene: Scene, lexicon: Lexicon, *, training: bool
    ) -> list[dict[Entry, AliasPrior]]:
        """For each reference of a scene, the people whom its words have meant.

        Args:
            scene: The conversation.
            lexicon: The cast. An id that it lacks is left out.
            training: Leave out the scene's own labels, which would give the answer away.
        """
        left_out = count_alias_priors([scene]) if training else {}
        priors = []
        for reference in scene.references:
            people = {}
            if not reference.kind.is_pronoun:
                from_anyone = self._shares(reference.word, left_out)
                from_speaker = self._shares(_speaker_key(scene, reference), left_out)
                for entity_id in sorted(from_anyone | from_speaker):
                    entry = lexicon.get(entity_id)
                    if entry:
                        shares = from_anyone.get(entity_id, 0.0), from_speaker.get(entity_id, 0.0)
                        people[entry] = AliasPrior(*shares)
            priors.append(people)
        return priors

    def _shares(self, key: str, left_out: Mapping[str, Counter[str]]) -> dict[str, float]:
        """Each id's share of the counts for a key, with one more count for an unseen id."""
        counts = Counter(self.counts.get(key, {})) - left_out.get(key, Counter())
        total = counts.total() + 1
        shares = {entity_id: count / total for entity_id, count in counts.items()}
        return {entity_id: share for entity_id, share in shares.items() if share >= _LEAST_SHARE}


def count_alias_priors(scenes: Iterable[Scene]) -> dict[str, Counter[str]]:
    """Count how often each name or noun means each entity id.

    Args:
        scenes: Labelled conversations.

    Returns:
        The counts by the mention's words, and again by those words with their speakers' ids.
    """
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for scene in scenes:
        for reference in scene.references:
            if not reference.kind.is_pronoun:
                ids = [entity.id for entity in reference.mention.entities]
                counts[reference.word].update(ids)
                counts[_speaker_key(scene, reference)].update(ids)
    return dict(counts)


def _speaker_key(scene: Scene, reference: Reference) -> str:
    speaker_ids = [person.id for person in scene.speakers[reference.turn]]
    return "\t".join([reference.word, *speaker_ids])
