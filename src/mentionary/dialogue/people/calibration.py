"""The last stage of `people`: from the networks' scores to probabilities that can be trusted.

The networks are overconfident on talk that is unlike their training data. The small models here
are fitted on documents that the networks never saw.
"""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self

from mentionary.dialogue import english
from mentionary.dialogue.english import Kind
from mentionary.dialogue.people.addressee import addressee_options
from mentionary.dialogue.people.chooser import Chooser, Options, log_probability, prefixed
from mentionary.dialogue.people.scene import PeopleScene
from mentionary.dialogue.people.turn_taking import TurnTaking
from mentionary.dialogue.people.you import context_features, is_filler, read_yous
from mentionary.dialogue.scores import Meant

_QUOTED_I = "quoted first person"  # a kind of reference with weights of its own
_NEVER = -30.0  # a logit


@dataclass(frozen=True, kw_only=True)
class YouModels:
    """The two steps for a "you": whether it means one person, and then whom.

    Attributes:
        wording: Whether it means one person, by the words around it.
        context: Whether it does, by that answer, the other "you"s and the turns.
        addressee: To whom such a "you" is said.
    """

    wording: Chooser
    context: Chooser
    addressee: Chooser


@dataclass(frozen=True, kw_only=True)
class Calibration:
    """The models that give every link its probability.

    Attributes:
        you: The models for a speaker's "you". With None, `people` decides that too.
        people: Whom any other singular reference to a person means.
        things: Which listed thing an "it" or "the device" means.
        they: Which listed thing a "they" means.
    """

    you: YouModels | None
    people: Chooser
    things: Chooser
    they: Chooser

    def to_bytes(self) -> bytes:
        """The weights as JSON, by model and feature name."""
        return json.dumps(asdict(self), ensure_ascii=False, indent=0).encode()

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        """Read what `to_bytes` wrote."""
        stored = json.loads(content)
        you = stored.pop("you")
        return cls(you=YouModels(**_choosers(you)) if you else None, **_choosers(stored))


def neutral_calibration(*, nameless_weight: float = 1, generic_weight: float = 1) -> Calibration:
    """A calibration that passes the networks' scores on. It links no "they" to a thing.

    Args:
        nameless_weight: The factor on the score of an entity that only pronouns have meant.
        generic_weight: The factor on that score for a "you", which is then generic.
    """
    people: dict[str, float] = {}
    for kind in (*Kind, _QUOTED_I):
        weight = generic_weight if kind == Kind.SECOND else nameless_weight
        weights = {"network": 1.0, "nameless": math.log(weight), "anyone else": _NEVER}
        people.update(prefixed(kind, weights))
    return Calibration(
        you=None,
        people=Chooser(people),
        things=Chooser({"it: network": 1.0, "noun: network": 1.0}),
        they=Chooser({"bias": _NEVER}),
    )


def _choosers(stored: Mapping[str, Any]) -> dict[str, Chooser]:
    return {name: Chooser(**fields) for name, fields in stored.items()}


class PeopleCalibrator:
    """Gives the probabilities of the singular references to people in one scene.

    Args:
        scene: The conversation.
        calibration: The models.
    """

    def __init__(self, scene: PeopleScene, calibration: Calibration) -> None:
        self._scene = scene
        self._calibration = calibration
        self._turn_taking = TurnTaking(scene)
        self._one_person: dict[int, float] = {}
        if calibration.you:
            yous = read_yous(scene, self._turn_taking)
            in_context = context_features(yous, calibration.you.wording)
            for you, features in zip(yous, in_context, strict=True):
                self._one_person[you.index] = calibration.you.context.probability(features)

    def probabilities(self, index: int, scores: Meant) -> Meant:
        """The probability that a reference means each entity. What is left over is for nobody.

        Args:
            index: Which of the scene's references is asked about.
            scores: What the resolver's network gives each entity.
        """
        you = self._calibration.you
        if you is None or index not in self._one_person:
            return self._calibration.people.choose(person_options(self._scene, index, scores))
        reference = self._scene.references[index]
        if is_filler(self._scene, reference) and reference.mention.source != "given":
            return {}
        options = addressee_options(self._scene, self._turn_taking, index, scores)
        addressees = you.addressee.choose(options)
        return {person: self._one_person[index] * share for person, share in addressees.items()}


def person_options(scene: PeopleScene, index: int, scores: Meant) -> Options:
    """The features of each entity that a reference may mean. Each kind has weights of its own.

    Args:
        scene: The conversation.
        index: Which of its references is asked about.
        scores: What the resolver's network gives each entity.
    """
    reference = scene.references[index]
    kind = str(reference.kind)
    if reference.kind == Kind.FIRST and reference.is_quoted:
        kind = _QUOTED_I
    is_he_or_she = reference.word in english.THIRD_SINGULAR
    speakers = scene.speakers[reference.turn]

    options: Options = {None: {f"{kind}: anyone else": 1.0}}
    for entity, score in scores.items():
        features = {"network": log_probability(score), "nameless": float(not entity.name)}
        if is_he_or_she:
            features["speaker"] = float(entity in speakers)
        options[entity] = prefixed(kind, features)
    return options
