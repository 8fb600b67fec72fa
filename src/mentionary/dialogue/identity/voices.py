"""Quoted speech has its own speaker and addressee, whom its "I" and "you" mean."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from mentionary.dialogue import english
from mentionary.dialogue.english import Kind
from mentionary.dialogue.scene import Reference, Scene, number_at
from mentionary.document import Entity, Mention

# Verbs whose object is the one addressed, as in: told Nora. Other verbs need "to" or "at".
_VERBS_WITH_ADDRESSEE = frozenset(
    "tell tells told ask asks asked answered assured begged emailed promised reminded texted urged "
    "warned".split()
)
_VERBS = (english.SPEECH_VERBS | _VERBS_WITH_ADDRESSEE) | frozenset(
    "added adds admitted announced answers began called complained continued cried declared "
    "demanded exclaimed explained explains insisted like murmured muttered observed remarked "
    "repeated replies responded returned screamed snapped spoke whispered whispers".split()
)
_LONGEST_TAG = 8  # words after a quotation that may say who spoke it
_LONGEST_LEAD_IN = 25  # words before it, which may describe the speaker too
_AFTER_NO_PERSON = frozenset(["know", "two", "guys", "all", "both"])  # "you know", "you two"


class Voices(NamedTuple):
    """Who speaks some direct speech and to whom, each as the index of a reference, or None."""

    speaker: int | None = None
    addressee: int | None = None


def with_quoted_voices(scene: Scene, mentions: Sequence[Mention]) -> list[Mention]:
    """Link each "I" and "you" in direct speech to that speech's own speaker and addressee.

    An "I" keeps its link where the text does not say who is quoted, but never to someone whom the
    speech calls by name. A "you" whose addressee is not named keeps its link only in prose, and
    never to the one who says it.

    Args:
        scene: The conversation or prose.
        mentions: Its mentions in the document's order, linked.

    Returns:
        The mentions in the same order.
    """
    linked = [mentions[index] for index in scene.order]  # by the index of their reference
    for speech, voices in _direct_speech(scene):
        _link_speech(scene, _references_in(scene, speech), voices, linked)
    result = list(mentions)
    for index, mention in zip(scene.order, linked, strict=True):
        result[index] = mention
    return result


def _link_speech(scene: Scene, inside: range, voices: Voices, linked: list[Mention]) -> None:
    """Link the pronouns among the references `inside` some speech, by changing `linked`."""
    called = [index for index in inside if _is_called(scene, scene.references[index])]
    called_ids = _ids(linked[index] for index in called)
    selves = [index for index in inside if scene.references[index].word in english.FIRST_SINGULAR]
    for index in selves:
        entities = linked[index if voices.speaker is None else voices.speaker].entities
        linked[index] = _linked_like(linked[index], entities, never=called_ids)

    speakers = selves if voices.speaker is None else [voices.speaker]
    speaker_ids = _ids(linked[index] for index in speakers) - called_ids
    for index in inside:
        you = scene.references[index]
        if you.kind != Kind.SECOND:
            continue
        addressee = _addressee(scene, you, called, voices)
        if addressee is not None:
            entities = linked[addressee].entities
        else:
            entities = [] if scene.speakers[you.turn] else linked[index].entities
        linked[index] = _linked_like(linked[index], entities, never=speaker_ids)


def _ids(mentions: Iterable[Mention]) -> set[str]:
    ids: set[str] = set()
    for mention in mentions:
        ids.update(entity.id for entity in mention.entities)
    return ids


def _linked_like(pronoun: Mention, entities: Sequence[Entity], never: set[str]) -> Mention:
    """A pronoun with another mention's `entities`, if they are one person, and not in `never`."""
    if any(entity.id in never for entity in entities):
        entities = []
    elif entities is pronoun.entities:
        return pronoun
    links = [replace(entities[0], match="reference")] if len(entities) == 1 else []
    linked_ids = {link.id for link in links}
    candidates = [other for other in pronoun.candidates if other.id not in linked_ids]
    return replace(pronoun, entities=links, candidates=candidates)


def _direct_speech(scene: Scene) -> Iterator[tuple[range, Voices]]:
    """The words of each stretch of direct speech, with its voices."""
    voices = Voices()
    previous = range(0)
    previous_tag = range(0)
    for quotation in scene.quotations:
        tag = _tag_after(scene, quotation)
        if tag:
            voices = _voices(scene, tag)
        elif not _resumes(scene, quotation, previous_tag):
            voices = _voices(scene, _lead_in(scene, quotation, previous.stop))
        yield quotation, voices
        previous, previous_tag = quotation, tag
    # Speech with no marks has no known end, so each of its pronouns is judged alone.
    for reference in scene.references:
        is_unmarked = reference.is_quoted and not scene.quotation_at(reference.start)
        if is_unmarked and reference.kind == Kind.SECOND:
            yield range(reference.start, reference.stop), Voices()


def _tag_after(scene: Scene, quotation: range) -> range:
    """The words after a quotation that say who spoke it, as in: "No," said Greta to Nora."""
    if scene.forms[quotation.stop - 2] == ".":
        return range(0)
    turn = number_at(scene.turns, quotation.start)
    stop = quotation.stop + (scene.form(quotation.stop, turn) == ",")
    start = stop
    while stop < start + _LONGEST_TAG and _is_in_clause(scene, stop, turn):
        stop += 1
    tag = range(start, stop)
    verb = _last_verb(scene, tag)
    if verb is None or scene.form(start, turn) in ("and", "but", "so"):
        return range(0)
    # In: "Why?" Greta said, "Because.", the words open the next quotation.
    is_complete = scene.forms[quotation.stop - 2] in ("?", "!")
    opens_next = scene.form(stop, turn) in (",", ":") and scene.quotation_at(stop + 1)
    starts_sentence = scene.words.forms[start][0].isupper()
    return range(0) if is_complete and opens_next and starts_sentence else tag


def _is_in_clause(scene: Scene, index: int, turn: int) -> bool:
    """Whether the word at an index goes on with a clause. The full stop of a title does."""
    form = scene.form(index, turn)
    if not form or "\n\n" in scene.words.gap_before(index) or scene.quotation_at(index):
        return False
    if form == ".":
        return scene.forms[index - 1] in english.TITLES
    return form not in (",", ";", ":", "!", "?")


def _resumes(scene: Scene, quotation: range, previous_tag: range) -> bool:
    """Whether only the sentence of a tag stands between a quotation and the one before it."""
    if not previous_tag:
        return False
    between = range(previous_tag.stop, quotation.start)
    sentences = {number_at(scene.sentences, index) for index in [previous_tag.start, *between]}
    is_new_paragraph = "\n" in scene.words.gap_before(quotation.start)
    return len(sentences) == 1 and not is_new_paragraph and _last_verb(scene, between) is None


def _lead_in(scene: Scene, quotation: range, earliest: int) -> range:
    """The words of a quotation's sentence before it, from the index `earliest` on."""
    last = quotation.start - 1
    if not scene.form(last, number_at(scene.turns, quotation.start)):
        return range(0)
    if scene.forms[last] in (".", "!", "?"):
        return range(0)
    sentence = scene.sentences[number_at(scene.sentences, last)]
    start = max(sentence.start, earliest, quotation.start - _LONGEST_LEAD_IN)
    return range(start, quotation.start)


def _last_verb(scene: Scene, words: range) -> int | None:
    return max((index for index in words if scene.forms[index] in _VERBS), default=None)


def _voices(scene: Scene, clause: range) -> Voices:
    """The speaker and the addressee that a clause with a verb of saying names."""
    verb = _last_verb(scene, clause)
    if verb is None:
        return Voices()
    subjects = []
    objects = []
    addressee = None
    for index in _references_in(scene, clause):
        reference = scene.references[index]
        if _is_possessor(scene, reference):
            continue
        if _word_before(scene, reference) in ("to", "at"):
            addressee = index
        elif reference.start > verb:
            objects.append(index)
        else:
            subjects.append(index)
    if verb == clause.start:  # "said Greta"
        return Voices(objects[0] if objects else None, addressee)
    if objects and scene.forms[verb] in _VERBS_WITH_ADDRESSEE:
        addressee = objects[0]
    return Voices(_subject(scene, subjects, verb), addressee)


def _subject(scene: Scene, candidates: Sequence[int], verb: int) -> int | None:
    """The reference just before a verb, or else the only one before it. Others leave doubt."""
    if not candidates:
        return None
    last = scene.references[candidates[-1]]
    between = scene.forms[last.stop : verb]
    is_next_to_verb = len(between) <= 2 and not {"and", ",", "then"} & set(between)
    is_object = _word_before(scene, last) in ("of", "with", "for", "from", "by")
    if is_next_to_verb and not is_object:
        return candidates[-1]
    return candidates[0] if len(candidates) == 1 and not is_object else None


def _is_called(scene: Scene, reference: Reference) -> bool:
    """Whether a reference is a name by which someone is addressed."""
    before = scene.form(reference.start - 1, reference.turn)
    after = scene.form(reference.stop, reference.turn)
    if reference.kind != Kind.NAME or before in english.POSSESSIVE:
        return False
    return reference.is_address or (before == "," and after in (".", "?", "!"))


def _addressee(scene: Scene, you: Reference, called: Sequence[int], voices: Voices) -> int | None:
    """Whom a "you" means: the nearest of those `called` in its speech, or else the one told."""
    if scene.form(you.stop, you.turn) in _AFTER_NO_PERSON and not _is_asked(scene, you):
        return None
    if not called:
        return voices.addressee
    return min(called, key=lambda index: abs(scene.references[index].start - you.start))


def _is_asked(scene: Scene, you: Reference) -> bool:
    """Whether a "you" is the subject of a question such as "do you know"."""
    is_know = scene.form(you.stop, you.turn) == "know"
    return is_know and scene.form(you.start - 1, you.turn) in english.REQUESTS


def _references_in(scene: Scene, words: range) -> range:
    """The indices of the references that start among some words."""
    first = bisect_left(scene.references, words.start, key=lambda reference: reference.start)
    stop = bisect_left(scene.references, words.stop, key=lambda reference: reference.start)
    return range(first, stop)


def _is_possessor(scene: Scene, reference: Reference) -> bool:
    """Whether a reference only owns the next word, as in "my sister" or "Greta's mother"."""
    after = scene.form(reference.stop, reference.turn)
    is_before_noun = after.isalpha() and not after.endswith("ly")
    if reference.word in english.POSSESSIVE:
        return is_before_noun
    return after == "'s" and not reference.kind.is_pronoun


def _word_before(scene: Scene, reference: Reference) -> str:
    """The word before a reference and any title or determiner that it has."""
    index = reference.start - 1
    skipped = {".", "the", *english.TITLES, *english.POSSESSIVE}
    while index > reference.start - 4 and scene.form(index, reference.turn) in skipped:
        index -= 1
    return scene.form(index, reference.turn)
