"""From referent scores to links. Rules cover what the training data does not label."""

from collections.abc import Sequence

from mentionary.dialogue import english
from mentionary.dialogue.cast import declared_gender
from mentionary.dialogue.english import Kind
from mentionary.dialogue.names import Fit, Name
from mentionary.dialogue.plurals import is_plural, plural_referents
from mentionary.dialogue.quotations import verb_of_saying
from mentionary.dialogue.scene import Reference, Scene
from mentionary.dialogue.scores import Meant, ReferentScores

_WORDS_FROM_QUOTER_TO_VERB = 2


def settle(
    scene: Scene, referents: Sequence[ReferentScores], *, nil_weight: float, least_for_a_name: float
) -> list[Meant]:
    """Who each reference means, in order, since plurals and quotations build on earlier ones.

    Args:
        scene: The conversation.
        referents: The pointer's scores for each of its references.
        nil_weight: A person is chosen whose score reaches this share of NIL's.
        least_for_a_name: The least total score at which a name goes to one of those who have it.
    """
    meant: list[Meant] = []
    for reference, scores in zip(scene.references, referents, strict=True):
        is_self = reference.word in english.FIRST_SINGULAR
        if is_self and (verb := verb_of_saying(scene, reference)) is not None:
            meant.append(_quoter(scene, verb, meant))
        elif is_self and not reference.is_quoted and scene.speakers[reference.turn][1:] == []:
            meant.append(dict.fromkeys(scene.speakers[reference.turn], 1.0))
        elif is_plural(scene, reference):
            meant.append(plural_referents(scene, len(meant), scores, meant))
        else:
            meant.append(
                _by_name(scene, reference, scores, least_for_a_name)
                or _likeliest(scene, reference, scores, nil_weight)
            )
    return meant


def _by_name(scene: Scene, reference: Reference, scores: ReferentScores, least: float) -> Meant:
    """The likeliest person who has this as a synonym, or else as a name that is not ruled out."""
    fits = {p: fit for p, fit in reference.fits.items() if scene.cast.is_reported(p)}
    said = Name.parse(reference.mention.text)
    fitting = [person for person in fits if said in map(Name.parse, person.synonyms)]
    named = {person: scores.people.get(person, 0.0) + 1e-9 for person in fitting}
    if not named and reference.kind == Kind.NAME:
        named = {p: scores.people.get(p, 0.0) for p, fit in fits.items() if fit <= Fit.FIRST_NAME}
        if sum(named.values()) < least:
            return {}
    best = max(named, key=named.__getitem__, default=None)
    return {best: named[best] / sum(named.values())} if best else {}


def _likeliest(
    scene: Scene, reference: Reference, scores: ReferentScores, nil_weight: float
) -> Meant:
    """The top person whose declared pronouns allow it, unless it is far likelier to be NIL."""
    weight = 1 if _sounds_generic(scene, reference) else nil_weight
    for person, score in scores.ranked().items():
        is_declared = reference.kind == Kind.THIRD and person.pronouns
        if not is_declared or declared_gender(person) == reference.gender:
            return {person: score} if score >= weight * scores.nil else {}
    return {}


def _sounds_generic(scene: Scene, reference: Reference) -> bool:
    """Whether a "you" stands as it does in a general truth: "when you…", "you never…"."""
    before, after = (scene.form(at, reference.turn) for at in (reference.start - 1, reference.stop))
    is_general = before in english.CONDITIONS or after in english.HOW_OFTEN
    return reference.word == "you" and is_general


def _quoter(scene: Scene, verb: int, meant: Sequence[Meant]) -> Meant:
    """Who is mentioned just before a verb of saying, if anyone is."""
    for index in reversed(range(len(meant))):
        if (gap := verb - scene.references[index].stop) >= 0:
            return meant[index] if gap <= _WORDS_FROM_QUOTER_TO_VERB else {}
    return {}
