"""From the pointer's beliefs to answers. Rules cover what its training data does not label."""

from collections.abc import Sequence

from mentionary.dialogue import english
from mentionary.dialogue.cast import declared_gender
from mentionary.dialogue.english import Kind
from mentionary.dialogue.names import Fit, Name
from mentionary.dialogue.plurals import is_plural, plural_referents
from mentionary.dialogue.scene import Reference, Scene
from mentionary.dialogue.scores import Meant, ReferentScores

_DOUBT = 0.25  # "nobody" is overrated, since the training data leaves some real mentions unlabelled
_RULED_OUT = 0.05
_LONGEST_QUOTATION = 100  # words
_WORDS_FROM_QUOTER_TO_VERB = 2
_FORMS_OF_BE = ("was", "were", "is", "'s", "'m", "'re")


def settle(scene: Scene, beliefs: Sequence[ReferentScores]) -> list[Meant]:
    """Who each reference means, in order, since plurals and quotations build on earlier ones."""
    meant: list[Meant] = []
    for reference, belief in zip(scene.references, beliefs, strict=True):
        is_self = reference.word in english.FIRST_SINGULAR
        if is_self and (verb := _verb_of_saying(scene, reference)) is not None:
            meant.append(_quoter(scene, verb, meant))
        elif is_self and not reference.is_quoted and scene.speakers[reference.turn][1:] == []:
            meant.append(dict.fromkeys(scene.speakers[reference.turn], 1.0))
        elif is_plural(scene, reference):
            meant.append(plural_referents(scene, len(meant), belief, meant))
        else:
            meant.append(_by_name(scene, reference, belief) or _likeliest(scene, reference, belief))
    return meant


def _by_name(scene: Scene, reference: Reference, belief: ReferentScores) -> Meant:
    """The likeliest of those who have this synonym, or, unless the pointer rules it out, name."""
    fits = {p: fit for p, fit in reference.fits.items() if scene.cast.is_reported(p)}
    said = Name.parse(reference.mention.text)
    fitting = [person for person in fits if said in map(Name.parse, person.synonyms)]
    scores = {person: belief.people.get(person, 0.0) + 1e-9 for person in fitting}
    if not scores and reference.kind == Kind.NAME:
        scores = {p: belief.people.get(p, 0.0) for p, fit in fits.items() if fit <= Fit.FIRST_NAME}
        if sum(scores.values()) < _RULED_OUT:
            return {}
    best = max(scores, key=scores.__getitem__, default=None)
    return {best: scores[best] / sum(scores.values())} if best else {}


def _likeliest(scene: Scene, reference: Reference, belief: ReferentScores) -> Meant:
    """The top person whose declared pronouns allow it, unless it is far likelier to be nobody."""
    doubt = 1 if _sounds_generic(scene, reference) else _DOUBT
    for person, score in belief.ranked().items():
        is_declared = reference.kind == Kind.THIRD and person.pronouns
        if not is_declared or declared_gender(person) == reference.gender:
            return {person: score} if score >= doubt * belief.nobody else {}
    return {}


def _sounds_generic(scene: Scene, reference: Reference) -> bool:
    """Whether a "you" stands as it does in a general truth: "when you…", "you never…"."""
    before, after = (scene.form(at, reference.turn) for at in (reference.start - 1, reference.stop))
    is_general = before in english.CONDITIONS or after in english.HOW_OFTEN
    return reference.word == "you" and is_general


def _verb_of_saying(scene: Scene, reference: Reference) -> int | None:
    """Where the verb is, if the reference stands in direct speech: `said, "…` or `was like, …`.

    Speech recognisers write no quotation marks, so a comma after the verb opens a quotation too.
    """
    within = (
        scene.turns[reference.turn] if reference.is_quoted else scene.sentences[reference.sentence]
    )
    before = range(reference.start - 1, max(within.start, reference.start - _LONGEST_QUOTATION), -1)
    if reference.is_quoted:
        opening = next((at for at in before if scene.forms[at] in ('"', "“")), within.start)
        places = [opening - 1, opening - 2, opening - 3]
    else:
        places = [at - 1 for at in before if scene.forms[at] in (",", ":")]
    for at in places:
        verb, previous = scene.form(at, reference.turn), scene.form(at - 1, reference.turn)
        if (
            verb == "like"
            and previous in _FORMS_OF_BE
            and scene.form(at - 2, reference.turn) != "it"
        ):
            return at
        if verb in english.SPEECH_VERBS and (
            reference.is_quoted or _is_reporting(scene, at, reference)
        ):
            return at
    return None


def _is_reporting(scene: Scene, verb: int, reference: Reference) -> bool:
    """Whether "said," opens a quotation, unlike in "as you said," or "that said,"."""
    lead_in = [scene.form(at, reference.turn) for at in range(verb - 3, verb)]
    return scene.forms[verb] in ("said", "says") and not {"as", "like", "that", "what"} & set(
        lead_in
    )


def _quoter(scene: Scene, verb: int, meant: Sequence[Meant]) -> Meant:
    """Who is mentioned just before a verb of saying, if anyone is."""
    for index in reversed(range(len(meant))):
        if (gap := verb - scene.references[index].stop) >= 0:
            return meant[index] if gap <= _WORDS_FROM_QUOTER_TO_VERB else {}
    return {}
