"""From the pointer's scores to links. Rules cover what its training data does not label."""

from collections.abc import Sequence

from mentionary.dialogue import english
from mentionary.dialogue.cast import declared_gender
from mentionary.dialogue.english import Kind
from mentionary.dialogue.names import Fit, Name
from mentionary.dialogue.plurals import is_plural, named_members
from mentionary.dialogue.quotations import verb_of_saying
from mentionary.dialogue.scene import Reference, Scene
from mentionary.dialogue.scores import Meant, ReferentScores, likeliest

_WORDS_FROM_QUOTER_TO_VERB = 2  # as in "Ruth just said"


def settle(
    scene: Scene, referents: Sequence[ReferentScores], *, nil_weight: float, least_for_a_name: float
) -> list[Meant]:
    """Whom each reference means, in order, since plurals and quotations build on earlier ones.

    Args:
        scene: The conversation.
        referents: The pointer's scores for each of its references.
        nil_weight: A person is chosen whose score reaches this share of NIL's.
        least_for_a_name: The least total score at which a name goes to someone who has it.
    """
    meant: list[Meant] = []
    for reference, scores in zip(scene.references, referents, strict=True):
        speakers = scene.speakers[reference.turn]
        is_self = reference.word in english.FIRST_SINGULAR
        verb = verb_of_saying(scene, reference) if is_self else None
        if verb is not None:
            people = _quoter(scene, verb, meant)
        elif is_self and not reference.is_quoted and len(speakers) <= 1:
            people = dict.fromkeys(speakers, 1.0)
        elif is_plural(scene, reference):
            people = named_members(scene, len(meant), meant)
        else:
            people = _by_name(scene, reference, scores, least_for_a_name)
            people = people or _by_score(scene, reference, scores, nil_weight)
        meant.append(people)
    return meant


def _by_name(scene: Scene, reference: Reference, scores: ReferentScores, least: float) -> Meant:
    """The likeliest person who has the mention as a synonym, or else as a name or first name."""
    said = Name.parse(reference.mention.text)
    by_synonym: Meant = {}
    by_name: Meant = {}
    for person, fit in reference.fits.items():
        if not scene.cast.is_reported(person):
            continue
        score = scores.people.get(person, 0.0)
        if said in map(Name.parse, person.synonyms):
            by_synonym[person] = score + 1e-9  # a synonym links even with a score of 0
        if reference.kind == Kind.NAME and fit <= Fit.FIRST_NAME:
            by_name[person] = score
    if not by_synonym and sum(by_name.values()) < least:
        return {}
    named = by_synonym or by_name
    total = sum(named.values())
    return {person: score / total for person, score in likeliest(named).items()}


def _by_score(
    scene: Scene, reference: Reference, scores: ReferentScores, nil_weight: float
) -> Meant:
    """The top person whose declared pronouns allow it, unless NIL is far likelier."""
    weight = 1 if _sounds_generic(scene, reference) else nil_weight
    for person, score in scores.ranked().items():
        is_declared = reference.kind == Kind.THIRD and person.pronouns
        if not is_declared or declared_gender(person) == reference.gender:
            return {person: score} if score >= weight * scores.nil else {}
    return {}


def _sounds_generic(scene: Scene, reference: Reference) -> bool:
    """Whether a "you" stands as it does in a general truth: "when you…", "you never…"."""
    before = scene.form(reference.start - 1, reference.turn)
    after = scene.form(reference.stop, reference.turn)
    is_general = before in english.CONDITIONS or after in english.HOW_OFTEN
    return reference.word == "you" and is_general


def _quoter(scene: Scene, verb: int, meant: Sequence[Meant]) -> Meant:
    """Whoever is mentioned just before the verb of saying at the word `verb`, if anyone is."""
    for index in reversed(range(len(meant))):
        gap = verb - scene.references[index].stop
        if gap >= 0:
            return meant[index] if gap <= _WORDS_FROM_QUOTER_TO_VERB else {}
    return {}
