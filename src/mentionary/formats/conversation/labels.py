"""Speaker labels: whether the words before a colon are one, and whom a joint one names."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from mentionary.formats.conversation.label_words import (
    ALSO_SPEAKERS,
    HEADINGS,
    LEAD_INS,
    NAME_PARTICLES,
    PREPOSITIONS,
    ROLES,
    SENTENCE_WORDS,
    is_among,
)

MAX_LABEL = 150  # characters
_SHORT_LABEL, _LONG_LABEL = 6, 18  # words: a name with its titles, and one with a post too
_WRAPPED_LINE = 50  # characters. A shorter line was not broken for want of room
_QUALIFIERS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\s?\|.*|\s[-–]\s.*")
_JOINT = re.compile(r"\s*(?:,? and |,? AND |&|/|(?<=\S)\s*\+)\s*")
_SIGN_OF_SPEECH = re.compile(r'^["“(\[{]|[!?;]|,$|[a-z] \d\d?, \d{4}|^\d\d? \w+ \d{4}')
_SCENE = re.compile(r"(?:INT|EXT)[./]")
_NUMERAL = re.compile(
    r"(?i)#?\d[\d.]*(?:st|nd|rd|th)?|[a-z]|[ivx]{2,4}|one|two|three|four|five|six|seven|eight|nine"
)
_SMALL_WORDS = NAME_PARTICLES | PREPOSITIONS | {"the", "and"}
_REPLIES = frozenset("agreed and bye hello hi i no ok okay sorry sure thanks yeah yes".split())


class Kind(Enum):
    """What the words before a colon are."""

    SPEAKER = auto()
    DOUBTFUL = auto()  # a speaker only if the rest of the file agrees
    HEADING = auto()  # "Action items:", which nobody says
    SPEECH = auto()  # "First:" or "the plan is this:", with which a speaker goes on


class Candidate(NamedTuple):
    """A line that may open a turn.

    Attributes:
        label: The words before its colon.
        speech: Those after it.
        before: The line above, which is empty at the start of a paragraph.
        is_item: Whether a bullet or a number stood in front.
        opens_list: Whether the next line is such an item.
        is_tight: Whether a digit follows the colon at once, as in a ratio or a code.
    """

    label: str
    speech: str
    before: str = ""
    is_item: bool = False
    opens_list: bool = False
    is_tight: bool = False


@lru_cache(maxsize=4096)
def kind_of(label: str) -> Kind:
    """What a label is, judged by its own words alone."""
    name, words = _name(label), _words(label)
    if not 0 < len(words) <= _LONG_LABEL or _SIGN_OF_SPEECH.search(name):
        return Kind.SPEECH
    if is_among("".join(words), HEADINGS) and not _is_participant(words):  # "To do", "Next steps"
        return Kind.HEADING
    if len(words) > 1 and _is_sentence(words):
        return Kind.SPEECH
    if topic := _topic(name):
        if is_among(topic[-1], HEADINGS) or _SCENE.match(name):
            return Kind.SPEAKER if _is_participant(words) else Kind.HEADING
        # A short word with a capital may end a name, as in "Ming So".
        is_plain = len(topic[-1]) > 4 or topic[-1].islower() or is_among(topic[0], LEAD_INS)
        if is_plain and is_among(topic[-1], LEAD_INS):
            return Kind.SPEECH
    elif is_among(words[0], LEAD_INS) or words[0][-2:] in ("st", "nd", "rd", "th"):
        return Kind.SPEECH
    # A handle has two lower-case words at most, and "Ruud van der Berg" does not end in one.
    lower = sum(map(str.islower, words))
    is_phrase = lower > 2 or (lower == 2 < len(words) and words[-1].islower())
    is_odd = is_phrase or len(words) > _SHORT_LABEL or re.search(r"\w{5}\. ", name)
    return Kind.DOUBTFUL if is_odd else Kind.SPEAKER


def is_capitalised(label: str) -> bool:
    """Whether a label is written as a name: no word but "van", "of" or the like is lower case."""
    return not any(word.islower() and word not in _SMALL_WORDS for word in _words(label))


def may_be_speaker(label: str) -> bool:
    """Whether a label can name a speaker, where the layout says that one stands there."""
    kind = kind_of(label) if len(label) <= MAX_LABEL else Kind.SPEECH
    return kind is Kind.SPEAKER or (kind is Kind.DOUBTFUL and _is_long_name(label))


def classify(candidates: Sequence[Candidate]) -> list[Kind]:
    """Decide for each candidate of one file whether it opens a turn.

    A label that recurs is trusted. One that occurs once must look like a name, and must not be
    the end of a wrapped sentence or the head of a list.

    Args:
        candidates: The file's lines that have a label's form, in order.

    Returns:
        For each, `Kind.SPEAKER`, `Kind.HEADING` or `Kind.SPEECH`.
    """
    file = _Evidence(candidates)
    return list(map(file.kind, candidates))


def joint_speakers(labels: Iterable[str]) -> dict[str, list[str]]:
    """The speakers that each label names: two for "Ines & Tomas", but one for "R&D Room".

    Args:
        labels: The label of each turn of one conversation, in order. An empty one names nobody.
    """
    order = {label: position for position, label in enumerate(dict.fromkeys(labels))}
    first_heard: dict[str, int] = {}
    for label, position in order.items():
        name = _name(label).casefold()
        if name and "," not in name and not _JOINT.search(name):
            first_heard.setdefault(name, position)
            first_heard.setdefault(name.split()[0], position)
    return {label: _speakers(label, order[label], first_heard) for label in order}


class _Evidence:
    """What the labels of a file say about each other."""

    def __init__(self, candidates: Sequence[Candidate]) -> None:
        self._counts = Counter(candidate.label for candidate in candidates)
        likely = [c for c in candidates if kind_of(c.label) is Kind.SPEAKER]
        items = sum(candidate.is_item for candidate in likely)
        self._items_are_text = len(likely) - items > max(1, items / 2)
        self._names = {candidate.label for candidate in likely}
        self._called = self._names | {name.split()[0] for name in self._names}
        self._spaced = {candidate.label for candidate in candidates if not candidate.is_tight}
        self._capitalising = {c.label for c in likely if c.speech[:1].isupper()}
        self._is_casual = any(self._counts[c.label] > 1 and _is_lower(c.speech) for c in likely)
        self._has_answers = {"question", "answer"} <= set(map(str.casefold, self._counts))

    def kind(self, candidate: Candidate) -> Kind:
        label = candidate.label
        kind, recurs = kind_of(label), self._counts[label] > 1
        if kind in (Kind.HEADING, Kind.SPEECH):
            is_interview = self._has_answers and label.casefold() in ("question", "answer")
            takes_turns = recurs and label.casefold().rstrip(" 0123456789") in ALSO_SPEAKERS
            if is_interview or takes_turns:
                return Kind.SPEAKER
            stands_apart = not (candidate.before or candidate.speech)
            return Kind.HEADING if stands_apart and 1 < len(_words(label)) <= 3 else kind
        if candidate.is_item and self._items_are_text:
            return Kind.SPEECH
        if candidate.is_tight and not (label.istitle() or label in self._spaced):
            return Kind.SPEECH
        return Kind.SPEAKER if recurs else self._kind_of_single(candidate, kind)

    def _kind_of_single(self, candidate: Candidate, kind: Kind) -> Kind:
        label, speech, words = candidate.label, candidate.speech, _words(candidate.label)
        if _runs_on(candidate, kind) or (kind is Kind.DOUBTFUL and not _is_long_name(label)):
            return Kind.SPEECH
        if label[0].islower() or len(self._names) < 2:
            return Kind.SPEAKER
        if speech != label and self._called.issuperset(re.split(r", (?:and )?| and |; ", speech)):
            return Kind.HEADING  # as in "Chair: Ines"
        if any(is_among(word, ROLES) for word in words):
            return Kind.SPEAKER
        is_sentence_case = words[-1].islower() and len(words[-1]) > 2
        if not speech and (candidate.opens_list or is_sentence_case):
            return Kind.HEADING
        if not _is_lower(speech) or self._is_casual:
            return Kind.SPEAKER
        # Where the others write with capitals, "Budget: five thousand." is part of a sentence.
        is_reply = speech.split(maxsplit=1)[0].rstrip(",.") in _REPLIES
        is_careful = len(self._capitalising) >= 2 and speech.endswith(".") and not is_reply
        if is_sentence_case or (is_careful and len(words) == 1):
            return Kind.SPEECH
        return Kind.SPEAKER


def _name(label: str) -> str:
    return _QUALIFIERS.sub("", label).strip() if len(label) <= MAX_LABEL else ""


def _words(label: str) -> list[str]:
    return _JOINT.sub(" ", _name(label)).replace(",", " ").split()


def _topic(name: str) -> list[str]:
    """The words up to the head noun: "Minutes" of "Minutes of the board", "Step" of "Step 2"."""
    first, *rest = name.split(",")[0].split() or [""]
    words = [first, *takewhile(lambda word: word.casefold() not in PREPOSITIONS, rest)]
    return [word for word in words if word.strip("#") and not _NUMERAL.fullmatch(word)]


def _is_participant(words: list[str]) -> bool:
    """Whether this is one "Participant 2" or "Attendee", and not the list of them."""
    return any(word.casefold() in ("participant", "attendee") for word in words)


def _is_sentence(words: list[str]) -> bool:
    """Capitals protect a name such as "He Wei" or "IT Support", but not a whole shouted line."""
    if len(words) > _SHORT_LABEL and "".join(words).isupper():
        words = [word.lower() for word in words]
    elif words[0] == "I" or (words[0].istitle() and any(map(str.islower, words[1:]))):
        words = [words[0].lower(), *words[1:]]
    return words[0] in PREPOSITIONS or any(w.replace("’", "'") in SENTENCE_WORDS for w in words)


def _is_long_name(label: str) -> bool:
    """Whether a long or lower-case label is a name, a post, or a name and then a post."""
    words, name = _words(label), _name(label).split(",")[0]
    if label.islower() and len([word for word in words if word not in _SMALL_WORDS]) <= 3:
        return True
    is_full_name = is_capitalised(name) and len(name.split()) > 1
    has_role = any(is_among(word, ROLES) for word in words)
    return is_capitalised(label) or is_full_name or (has_role and len(words) <= _SHORT_LABEL + 2)


def _is_lower(speech: str) -> bool:
    return speech[:1].islower() and speech.split(maxsplit=1)[0].islower()


def _runs_on(candidate: Candidate, kind: Kind) -> bool:
    """Whether a label is rather the end of the unfinished sentence above it."""
    before, words = candidate.before, _words(candidate.label)
    if not (before[-1:].isalnum() or before.endswith(",")):
        return False
    label_before, colon, _ = before[:MAX_LABEL].partition(": ")
    if colon and label_before.islower():
        return False  # a chat with no capitals has no full stops either
    if kind is Kind.DOUBTFUL and ". " in candidate.label:
        return not colon or len(before) > _WRAPPED_LINE
    is_phrase = kind is Kind.DOUBTFUL and NAME_PARTICLES.isdisjoint(words)
    return words[-1].islower() and (is_phrase or len(before) > _WRAPPED_LINE)


def _speakers(label: str, position: int, first_heard: dict[str, int]) -> list[str]:
    name = _name(label)
    parts = [part for joined in _JOINT.split(name) for part in map(str.strip, joined.split(","))]
    parts = list(filter(None, parts))
    if len(parts) < 2:
        return [label] if label else []
    heard = [first_heard[part.casefold()] for part in parts if part.casefold() in first_heard]
    unheard = [part for part in parts if part.casefold() not in first_heard]
    if any(len(part) < 2 or is_among(word, ROLES) for part in unheard for word in part.split()):
        return [label]
    if not _JOINT.search(name):  # "Kowal, Ines" is one, and so is the first "Ines, Acme"
        is_joint = not unheard or min(heard, default=position) < position
    else:
        is_alike = len({len(part.split()) for part in parts}) == 1 and len(set(parts)) > 1
        are_people = not first_heard or " and " in name.lower()
        is_joint = bool(heard) or (is_alike and are_people)  # but not "Marks & Spencer"
    return parts if is_joint else [label]
