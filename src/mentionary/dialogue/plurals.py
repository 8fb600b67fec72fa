"""Plural pronouns, which are linked only where their members are named: "Ruth and I ... we"."""

import math
import re
from collections.abc import Sequence

from mentionary.dialogue import english
from mentionary.dialogue.english import Kind
from mentionary.dialogue.scene import Reference, Scene
from mentionary.dialogue.scores import Meant

# About how often a pronoun means the group that the rule picks. That is a model's judgement of the
# rule's 36 uses in the training corpora, which have too few labelled plurals to fit it.
_PRECISION = 0.8
_SENTENCES_BACK = 1  # how far before a pronoun its members may be named
_MENTIONS_BACK = 15
# The words around a "you" for several people. The star stands for the pronoun.
_SEVERAL = re.compile(
    r"""  (?:both|two|each|either|neither|one|all|any|some|rest|three|four) \ of \ \*
        | \* \ (?:two|both|guys|all|folks|people|three|lot)\b
    """,
    re.VERBOSE,
)


def is_plural(scene: Scene, reference: Reference) -> bool:
    """Whether a reference is "we", "they", or a "you" for several people, such as "you two"."""
    if reference.kind != Kind.SECOND:
        return reference.word in english.FIRST_PLURAL or reference.word in english.THIRD_PLURAL
    if reference.word == "your":  # "all of your money"
        return False
    around = range(reference.start - 2, reference.start + 4)
    words = [scene.form(at, reference.turn) for at in around]
    words[2] = "*"
    return reference.word == "yourselves" or bool(_SEVERAL.search(" ".join(words)))


def named_members(scene: Scene, index: int, meant: Sequence[Meant]) -> Meant:
    """The people whom a plural pronoun means, if they were just named together.

    Args:
        scene: The conversation.
        index: Which of its references is the pronoun.
        meant: Whom each of the references before it means.

    Returns:
        Two or more people, each with the probability that the whole group is right, or else none.
    """
    pronoun = scene.references[index]
    for earlier in reversed(range(max(index - _MENTIONS_BACK, 0), index)):
        last_member = scene.references[earlier]
        if pronoun.sentence - last_member.sentence > _SENTENCES_BACK:
            break
        group = _coordinated_group(scene, earlier, meant)
        if group and _may_stand_for(scene, pronoun, last_member, group):
            return dict.fromkeys(group, _PRECISION * math.prod(group.values()))
    return {}


def _coordinated_group(scene: Scene, last: int, meant: Sequence[Meant]) -> Meant:
    """The people of a phrase such as "Ines, Tomas and I" that ends at the reference `last`.

    It is empty if no such phrase ends there, or if one of its members is not known.
    """
    members = [last]
    joiners = [["and"], [",", "and"]]
    for right in range(last, 0, -1):
        before, after = scene.references[right - 1], scene.references[right]
        if before.turn != after.turn or scene.forms[before.stop : after.start] not in joiners:
            break
        if before.is_address and right != last:  # "Ines, Tomas and I left" is said to Ines
            break
        members.insert(0, right - 1)
        joiners = [[","]]
    if any(len(meant[member]) != 1 for member in members):
        return {}
    group: Meant = {}
    for member in members:
        group.update(meant[member])
    return group if len(group) > 1 else {}


def _may_stand_for(scene: Scene, pronoun: Reference, last_member: Reference, group: Meant) -> bool:
    """Whether a plural pronoun agrees with a group, and has no rival for it."""
    speakers = scene.speakers[pronoun.turn]
    has_speaker = any(speaker in group for speaker in speakers)
    if pronoun.word in english.FIRST_PLURAL:
        return has_speaker and not pronoun.is_quoted
    if pronoun.kind == Kind.SECOND:
        return not has_speaker and last_member.turn == pronoun.turn
    between = scene.forms[last_member.stop : pronoun.start]
    return not has_speaker and not any(map(english.looks_plural, between))
