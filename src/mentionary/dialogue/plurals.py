"""Who "we", "you two" and "they" are. No training data labels these, so this is rules."""

import re
from collections.abc import Sequence

from mentionary.dialogue import english
from mentionary.dialogue.english import Kind
from mentionary.dialogue.scene import Reference, Scene
from mentionary.dialogue.scores import Meant, ReferentScores
from mentionary.lexicon import Entry

_RULE_SCORE = 0.5  # a rule has no probability to offer
_TURNS_PRESENT = 8
_TURNS_REMEMBERED = 2
_MENTIONS_REMEMBERED = 15
_PAIR = re.compile(r"(?:both|two|each|either|neither|one) of \*|\* (?:two|both)\b")
_GROUP = re.compile(
    r"(?:all|any|some|rest|three|four) of \*|\* (?:guys|all|folks|people|three|lot)\b"
)
_ORGANISATION = re.compile(
    r"""  \* (?:\ \w+)? \ (?:customer|client|user|product|company|business|revenue|polic|employee
                          |competitor|investor|shareholder|brand|platform|market|supplier|mission)
        | \* (?:\ 're|\ are|\ \w+ly|\ now|\ also)?
             \ (?:sell|sold|offer|charge|employ|manufactur|hir(?:e|ing))
        | \* \ (?:here\ at|at|as\ an?)\b
    """,
    re.VERBOSE,
)
_PAST = re.compile(
    r"\* (?:\w+ly |just |both |all )?(?:were|had|did|went|met|got|made|saw|took|\w+[^e]ed)\b"
)


def is_plural(scene: Scene, reference: Reference) -> bool:
    """Whether a reference is "we", "they", or a "you" for several, such as "you two"."""
    if reference.kind == Kind.SECOND:
        context = _context(scene, reference)
        is_several = _PAIR.search(context) or _GROUP.search(context)
        return bool(is_several) or reference.word == "yourselves"
    return reference.word in english.FIRST_PLURAL or reference.word in english.THIRD_PLURAL


def sounds_like_an_organisation(scene: Scene, reference: Reference) -> bool:
    """Whether a "we" stands as a company's does: "we sell…", "our customers"."""
    return bool(_ORGANISATION.search(_context(scene, reference)))


def plural_referents(
    scene: Scene, index: int, scores: ReferentScores, meant: Sequence[Meant]
) -> Meant:
    """Who a plural pronoun means.

    Args:
        scene: The conversation.
        index: Which of its references is the pronoun.
        scores: Whom the model takes to be addressed there.
        meant: Who each of the references before it means.

    Returns:
        Two or more people, or none where it is an organisation or nobody known.
    """
    reference = scene.references[index]
    speakers = scene.speakers[reference.turn]
    context = _context(scene, reference)
    oldest = reference.turn - _TURNS_REMEMBERED
    earlier = range(index - 1, max(index - _MENTIONS_REMEMBERED, 0) - 1, -1)
    recent = [at for at in earlier if scene.references[at].turn >= oldest]
    groups = [group for at in recent if (group := _coordinated(scene, at, meant))]
    listeners = _listeners(scene, reference, scores)

    if reference.word in english.THIRD_PLURAL:
        people = next((group for group in groups if not set(group) & set(speakers)), [])
        people = people or _last_they(scene, recent, meant)
    elif reference.kind == Kind.SECOND:
        people = _you_all(listeners, groups, speakers, is_pair=bool(_PAIR.search(context)))
    elif sounds_like_an_organisation(scene, reference) or not speakers:
        people = []
    elif len(speakers) > 1:
        people = speakers
    elif with_speaker := [group for group in groups if speakers[0] in group]:
        people = with_speaker[0]
    elif _PAST.search(context) and (partner := _talked_about(scene, recent, meant)):
        people = list(dict.fromkeys([*speakers, partner]))
    else:
        people = [*speakers, *_addressed(listeners, scores, is_pair=bool(_PAIR.search(context)))]
    return dict.fromkeys(people, _RULE_SCORE) if len(people) > 1 else {}


def _context(scene: Scene, reference: Reference) -> str:
    """The words around a mention, with a star in its place."""
    around = range(reference.start - 2, reference.start + 4)
    return " ".join(
        "*" if at == reference.start else scene.form(at, reference.turn) for at in around
    )


def _listeners(scene: Scene, reference: Reference, scores: ReferentScores) -> list[Entry]:
    """The others who speak nearby, the likeliest to be addressed first."""
    first = max(reference.turn - _TURNS_PRESENT, 0)
    turns = scene.speakers[first : reference.turn + _TURNS_PRESENT + 1]
    present = {person for speakers in turns for person in speakers} - set(
        scene.speakers[reference.turn]
    )
    return sorted(present, key=lambda person: (-scores.people.get(person, 0), person.id))


def _addressed(listeners: list[Entry], scores: ReferentScores, *, is_pair: bool) -> list[Entry]:
    """One listener where the talk is clearly between two, and else all of them."""
    shares = [scores.people.get(person, 0) for person in listeners]
    return listeners[:1] if is_pair or (shares and shares[0] > 0.8 * sum(shares)) else listeners


def _you_all(
    listeners: list[Entry], groups: list[list[Entry]], speakers: list[Entry], *, is_pair: bool
) -> list[Entry]:
    named = next((group for group in groups if not set(group) & set(speakers)), None)
    return named or (listeners[:2] if is_pair else listeners)


def _coordinated(scene: Scene, index: int, meant: Sequence[Meant]) -> list[Entry]:
    """The people of "Ines, Tomas and I", where `index` is its last mention."""
    people = list(meant[index])
    for at in range(index, 0, -1):
        left, right = scene.references[at - 1], scene.references[at]
        between = scene.forms[left.stop : right.start] if left.turn == right.turn else []
        is_last_pair = at == index
        joiners = (["and"], [",", "and"]) if is_last_pair else ([","],)
        if between not in joiners or (left.is_address and not is_last_pair):
            break
        people = [*meant[at - 1], *people]
    people = list(dict.fromkeys(people))
    return people if len(people) > max(len(meant[index]), 1) else []


def _last_they(scene: Scene, recent: Sequence[int], meant: Sequence[Meant]) -> list[Entry]:
    plurals = (at for at in recent if scene.references[at].word in english.THIRD_PLURAL)
    return next((list(meant[at]) for at in plurals), [])


def _talked_about(scene: Scene, recent: Sequence[int], meant: Sequence[Meant]) -> Entry | None:
    """The last person who was spoken of rather than to."""
    for at in recent:
        reference = scene.references[at]
        if (
            reference.kind in (Kind.THIRD, Kind.NAME)
            and not reference.is_address
            and len(meant[at]) == 1
        ):
            return next(iter(meant[at]))
    return None
