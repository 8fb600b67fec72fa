"""The second step for a "you": whom it is said to, given that it means one person."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from mentionary.dialogue.names import Fit
from mentionary.dialogue.people.chooser import Features, Options, log_probability
from mentionary.dialogue.people.scene import PeopleScene
from mentionary.dialogue.people.turn_taking import AFTER, BEFORE, TurnTaking
from mentionary.dialogue.people.you import asks_a_question
from mentionary.dialogue.scene import Reference
from mentionary.dialogue.scores import Meant
from mentionary.lexicon import Entry

Evidence = Iterator[tuple[Entry, str, float]]  # a person, a feature's name, and its value
_SIDES = {"before": BEFORE, "after": AFTER}
_HALF_LIVES = (12, 80)  # in words: the last exchange, and the topic under way
_NEARNESS_WORDS = 15  # from a "you" to another's turn, at which that turn counts half
_OPENING_WORDS = 4  # of a reply, in which an "I" takes up the "you"
_NAMES_AROUND = 20  # the references on each side that are searched for names


def addressee_options(
    scene: PeopleScene, turn_taking: TurnTaking, index: int, scores: Meant
) -> Options:
    """The features of everyone to whom a "you" may be said. The key None is anyone else.

    Args:
        scene: The conversation.
        turn_taking: Its turns.
        index: Which of its references is the "you".
        scores: What the resolver's network gives each entity.
    """
    reference = scene.references[index]
    speakers = scene.speakers[reference.turn]
    evidence: defaultdict[Entry, Features] = defaultdict(dict)
    for person, name, value in _turn_evidence(scene, turn_taking, reference):
        evidence[person][name] = value
    speaking = set(evidence)
    for person, name, value in _name_evidence(scene, turn_taking, index):
        evidence[person][name] = value

    # The network also scores whether the "you" is generic, which is settled by now.
    named = {person: score for person, score in scores.items() if person.name}
    total = sum(named.values()) + 1e-3
    options: Options = {None: {"anyone else": 1.0}}
    for person in dict.fromkeys([*evidence, *named]):
        if person not in speakers:
            options[person] = evidence[person] | {
                "network": log_probability(named.get(person, 0.0) / total),
                "silent": float(person not in speaking),
            }
    return options


def _turn_evidence(scene: PeopleScene, turn_taking: TurnTaking, reference: Reference) -> Evidence:
    """Who spoke last and who speaks next. After a question the next speaker counts for more."""
    mood = "question" if asks_a_question(scene, reference) else "statement"
    for side_name, side in _SIDES.items():
        for half_life in _HALF_LIVES:
            shares = turn_taking.shares_of_talk(reference.turn, side, half_life)
            for person, share in shares.items():
                yield person, f"share of {half_life} words {side_name}", 2 * share

        turns = list(turn_taking.others_turns(reference.turn, side))
        full_turns = [turn for turn in turns if turn_taking.is_full[turn]]
        for name, nearest in (("turn", turns[:1]), ("full turn", full_turns[:1])):
            for turn in nearest:
                words = scene.turns[turn]
                gap = min(abs(words.start - reference.start), abs(words.stop - reference.start))
                nearness = 0.5 ** (gap / _NEARNESS_WORDS)
                opening = scene.forms[words.start : words.stop][:_OPENING_WORDS]
                answers = side == AFTER and "i" in opening
                for person in scene.speakers[turn]:
                    yield person, f"{name} {side_name}, answers with I", float(answers)
                    yield person, f"{name} {side_name}", 1.0
                    yield person, f"{name} {side_name}, {mood}", 1.0
                    yield person, f"{name} {side_name}, near", nearness


def _name_evidence(scene: PeopleScene, turn_taking: TurnTaking, index: int) -> Evidence:
    """Whom the speaker addresses by name, and whom the same sentence only talks about."""
    reference = scene.references[index]
    floor = turn_taking.floor(reference.turn)
    nearby = scene.references[max(index - _NAMES_AROUND, 0) : index + _NAMES_AROUND]
    addresses = []
    for other in nearby:
        is_own = (
            other.turn in floor and scene.speakers[other.turn] == scene.speakers[reference.turn]
        )
        if is_own and other.is_address:
            addresses.append(other)
        elif other.sentence == reference.sentence:
            for person in _people_named(other):
                yield person, "talked about", 1.0

    place = bisect_left(addresses, reference.start, key=lambda address: address.start)
    nearest = {"before": addresses[:place][-1:], "after": addresses[place:][:1]}
    for side_name, found in nearest.items():
        for address in found:
            sentences_apart = abs(address.sentence - reference.sentence)
            for person in _people_named(address):
                yield person, f"addressed {side_name}", float(np.exp(-sentences_apart / 2))
                yield person, "addressed in the sentence", float(sentences_apart == 0)


def _people_named(reference: Reference) -> list[Entry]:
    """Those whose name a reference fits best."""
    best = min(reference.fits.values(), default=Fit.ROLE)
    return [person for person, fit in reference.fits.items() if fit == best < Fit.ROLE]
