"""The first step for a "you": whether it means one person.

Most of those in a meeting do not. They are generic ("then you press it"), fillers ("you know") or
said to the whole room. One model reads the wording of each "you". A second weighs that answer
against the turns and against the "you"s nearby, since generic ones come in runs.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mentionary.dialogue.english import Kind
from mentionary.dialogue.people.chooser import Chooser, Features, state_features
from mentionary.dialogue.people.scene import PeopleScene
from mentionary.dialogue.people.tagger import Category
from mentionary.dialogue.people.turn_taking import TurnTaking
from mentionary.dialogue.plurals import is_plural
from mentionary.dialogue.scene import Reference

_WORDS_AROUND = 5  # on each side of a "you", which count as a bag of words
_NEIGHBOURS = 8  # the "you"s on each side that may share its floor or its sentence
# "you know" is a filler unless it is asked, embedded or has an object: "do you know her?"
_BEFORE_KNOWING = frozenset("do did n't as if would what how that let than".split())
_AFTER_KNOWING = frozenset("about who her him them me more all".split())


@dataclass(frozen=True)
class You:
    """A singular "you" or "your" that a known speaker says in their own voice.

    Attributes:
        index: Which of the scene's references it is.
        sentence: The number of its sentence.
        floor: The turns in which its speaker holds the floor.
        wording: The features of the words around it.
        setting: The features of its place in the conversation.
    """

    index: int
    sentence: int
    floor: range
    wording: Features
    setting: Features


def read_yous(scene: PeopleScene, turn_taking: TurnTaking) -> list[You]:
    """The "you"s of a scene with their features, in order.

    Args:
        scene: The conversation.
        turn_taking: Its turns.
    """
    addressing = {reference.sentence for reference in scene.references if reference.is_address}
    yous = []
    for index, reference in enumerate(scene.references):
        is_spoken = bool(scene.speakers[reference.turn]) and not reference.is_quoted
        if reference.kind != Kind.SECOND or not is_spoken or is_plural(scene, reference):
            continue
        floor = turn_taking.floor(reference.turn)
        listeners = turn_taking.listeners(reference.turn)
        setting = {
            "bias": 1.0,
            "tagged as a person": scene.reading.of(reference.start, Category.PERSON) - 0.5,
            "asks": float(asks_a_question(scene, reference)),
            "someone is addressed": float(reference.sentence in addressing),
            "one listener": float(len(listeners) == 1),
        }
        yous.append(You(index, reference.sentence, floor, _wording(scene, reference), setting))
    return yous


def context_features(yous: Sequence[You], wording: Chooser) -> list[Features]:
    """The features that decide whether each "you" means one person.

    Args:
        yous: All of a scene's, in order.
        wording: The model that judges each by its wording alone.
    """
    logits = [wording.logit(you.wording) for you in yous]
    leanings = np.tanh(np.array(logits) / 2)  # from -1 for generic to 1 for one person
    all_features = []
    for position, you in enumerate(yous):
        around = range(max(position - _NEIGHBOURS, 0), min(position + _NEIGHBOURS + 1, len(yous)))
        others = [other for other in around if other != position]
        in_floor = [other for other in others if yous[other].floor == you.floor]
        in_sentence = [other for other in others if yous[other].sentence == you.sentence]
        from_wording = {
            "wording": logits[position],
            "wording in the floor": leanings[in_floor].sum() / (len(in_floor) + 1),
            "wording in the sentence": leanings[in_sentence].sum() / (len(in_sentence) + 1),
        }
        all_features.append(you.setting | from_wording)
    return all_features


def asks_a_question(scene: PeopleScene, reference: Reference) -> bool:
    """Whether a reference stands in a sentence that ends with a question mark."""
    sentence = scene.sentences[reference.sentence]
    return "?" in scene.forms[sentence.stop - 1]


def _wording(scene: PeopleScene, reference: Reference) -> Features:
    """The words around a "you", and the tagger's state there."""

    def word(offset: int) -> str:
        return scene.form(reference.start + offset, reference.turn)

    features = {
        "bias": 1.0,
        f"is {reference.word}": 1.0,
        f"after {word(-1)}": 1.0,
        f"after {word(-2)} {word(-1)}": 1.0,
        f"before {word(1)}": 1.0,
        f"before {word(1)} {word(2)}": 1.0,
        f"two before {word(2)}": 1.0,
        f"between {word(-1)} {word(1)}": 1.0,
        "asks": float(asks_a_question(scene, reference)),
    }
    sentence = scene.sentences[reference.sentence]
    first = max(reference.start - _WORDS_AROUND, sentence.start)
    stop = min(reference.stop + _WORDS_AROUND, sentence.stop)
    for form in scene.forms[first:stop]:
        features[f"near {form}"] = 0.5
    return features | state_features(scene.reading.states[reference.start])


def is_filler(scene: PeopleScene, reference: Reference) -> bool:
    """Whether a reference is the "you" of the filler "you know"."""
    before = scene.form(reference.start - 1, reference.turn)
    verb = scene.form(reference.stop, reference.turn)
    after = scene.form(reference.stop + 1, reference.turn)
    is_you_know = reference.word == "you" and verb == "know"
    return is_you_know and before not in _BEFORE_KNOWING and after not in _AFTER_KNOWING
