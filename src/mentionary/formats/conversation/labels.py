"""Speaker labels: whether the words before a colon are one, and whom a joint one names."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from mentionary.formats.conversation.first_names import is_first_name
from mentionary.formats.conversation.label_words import (
    ALSO_SPEAKERS,
    HEADINGS,
    LEAD_INS,
    NAME_PARTICLES,
    PERSON_ROLES,
    PREPOSITIONS,
    ROLES,
    SENTENCE_WORDS,
    is_among,
)

MAX_LABEL = 150  # characters
_SHORT_LABEL = 6  # words of a name with its titles
_LONG_LABEL = 18  # words of a name with its titles and a post
_WRAPPED_LINE = 50  # characters. A shorter line was not broken for want of room
_QUALIFIERS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\s?\|.*|\s[-–]\s.*")
_JOINER = re.compile(r"\s*(?:,? and |,? AND |&|/|(?<=\S)\s*\+)\s*")
_SIGN_OF_SPEECH = re.compile(r'^["“(\[{]|[!?;]|,$|[a-z] \d\d?, \d{4}|^\d\d? \w+ \d{4}')
_SENTENCE_BREAK = re.compile(r"\w{5}\. ")  # a shorter word with a full stop may be a title
_LIST_DELIMITER = re.compile(r", (?:and )?| and |; ")
_SCENE = re.compile(r"(?:INT|EXT)[./]")
_NUMERAL = re.compile(
    r"(?i)#?\d[\d.]*(?:st|nd|rd|th)?|[a-z]|[ivx]{2,4}|one|two|three|four|five|six|seven|eight|nine"
)
_SMALL_WORDS = NAME_PARTICLES | PREPOSITIONS | {"the", "and"}
_REPLIES = frozenset("agreed and bye hello hi i no ok okay sorry sure thanks yeah yes".split())


class LabelKind(Enum):
    """What the words before a colon are."""

    SPEAKER = auto()
    DOUBTFUL = auto()  # a speaker only if the rest of the file agrees
    HEADING = auto()  # "Action items:", which nobody says
    SPEECH = auto()  # "First:" or "the plan is this:", with which a speaker goes on


class TurnOpening(NamedTuple):
    """A line that may open a turn.

    Attributes:
        label: The words before its colon.
        speech: The words after its colon.
        before: The line above, which is empty at the start of a paragraph.
        is_item: Whether a bullet or a number stood in front.
        opens_list: Whether the next line has a bullet or a number.
        is_tight: Whether a digit follows the colon at once, as in a ratio or a code.
    """

    label: str
    speech: str
    before: str = ""
    is_item: bool = False
    opens_list: bool = False
    is_tight: bool = False


@lru_cache(maxsize=4096)
def kind_of(label: str) -> LabelKind:
    """What a `label` is, judged by its own words alone."""
    name = _name(label)
    words = _words(label)
    if not 0 < len(words) <= _LONG_LABEL or _SIGN_OF_SPEECH.search(name):
        return LabelKind.SPEECH
    if is_among("".join(words), HEADINGS) and not _is_participant(words):  # "To do", "Next steps"
        return LabelKind.HEADING
    if len(words) > 1 and _is_sentence(words):
        return LabelKind.SPEECH
    topic = _topic(name)
    if topic and (is_among(topic[-1], HEADINGS) or _SCENE.match(name)):
        return LabelKind.SPEAKER if _is_participant(words) else LabelKind.HEADING
    if _is_lead_in(topic, words):
        return LabelKind.SPEECH
    if _is_phrase(words) or len(words) > _SHORT_LABEL or _SENTENCE_BREAK.search(name):
        return LabelKind.DOUBTFUL
    return LabelKind.SPEAKER


def is_capitalised(label: str) -> bool:
    """Whether a `label` is written as a name: only words such as "van" or "of" are lower case."""
    return not any(word.islower() and word not in _SMALL_WORDS for word in _words(label))


def may_be_speaker(label: str) -> bool:
    """Whether a `label` can name a speaker, where the layout says that one stands there."""
    if len(label) > MAX_LABEL:
        return False
    kind = kind_of(label)
    return kind is LabelKind.SPEAKER or (kind is LabelKind.DOUBTFUL and _is_long_name(label))


def names_a_person(label: str) -> bool:
    """Whether a `label` starts with a common first name, or has a role such as "Customer"."""
    words = re.findall(r"[^\W\d_]+", _name(label))
    if not words:
        return False
    return is_first_name(words[0]) or any(word.casefold() in PERSON_ROLES for word in words)


def classify(candidates: Sequence[TurnOpening]) -> list[LabelKind]:
    """Decide for each candidate of one file whether it opens a turn.

    A label that recurs is trusted. One that occurs once must look like a name, and must not be
    the end of a wrapped sentence or the head of a list.

    Args:
        candidates: The file's lines that have a label's form, in order.

    Returns:
        For each, `LabelKind.SPEAKER`, `LabelKind.HEADING` or `LabelKind.SPEECH`.
    """
    evidence = _Evidence(candidates)
    return [evidence.kind(candidate) for candidate in candidates]


def joint_speakers(labels: Iterable[str]) -> dict[str, list[str]]:
    """The speakers that each label names: two for "Ines & Tomas", but one for "R&D Room".

    Args:
        labels: The label of each turn of one conversation, in order. An empty one names nobody.
    """
    distinct = list(dict.fromkeys(labels))
    # The position of the first label in which each name, or first name, speaks alone.
    first_heard: dict[str, int] = {}
    for position, label in enumerate(distinct):
        name = _name(label).casefold()
        if name and "," not in name and not _JOINER.search(name):
            first_heard.setdefault(name, position)
            first_heard.setdefault(name.split()[0], position)
    speakers = {}
    for position, label in enumerate(distinct):
        speakers[label] = _speakers(label, position, first_heard)
    return speakers


class _Evidence:
    """What the labels of a file say about each other."""

    def __init__(self, candidates: Sequence[TurnOpening]) -> None:
        self._counts = Counter(candidate.label for candidate in candidates)
        self._has_answers = {"question", "answer"} <= {label.casefold() for label in self._counts}
        self._spaced_labels = {each.label for each in candidates if not each.is_tight}

        likely = [each for each in candidates if kind_of(each.label) is LabelKind.SPEAKER]
        self._speaker_labels = {each.label for each in likely}
        first_words = {label.split()[0] for label in self._speaker_labels}
        self._speaker_names = self._speaker_labels | first_words
        # Where most turns have no bullet, a line with one is an item of a list.
        items = sum(each.is_item for each in likely)
        self._items_are_text = len(likely) - items > max(1, items / 2)
        # Whether speakers start with a capital tells a turn from the rest of a sentence.
        self._capitalising_labels = {each.label for each in likely if each.speech[:1].isupper()}
        recurring = [each for each in likely if self._counts[each.label] > 1]
        self._is_casual = any(_starts_lower(each.speech) for each in recurring)

    def kind(self, candidate: TurnOpening) -> LabelKind:
        """Whether a candidate is a speaker, a heading or speech."""
        label = candidate.label
        kind = kind_of(label)
        if kind in (LabelKind.HEADING, LabelKind.SPEECH):
            return self._kind_of_unlikely(candidate, kind)
        if candidate.is_item and self._items_are_text:
            return LabelKind.SPEECH
        if candidate.is_tight and not (label.istitle() or label in self._spaced_labels):
            return LabelKind.SPEECH
        if self._counts[label] > 1:
            return LabelKind.SPEAKER
        return self._kind_of_single(candidate, kind)

    def _kind_of_unlikely(self, candidate: TurnOpening, kind: LabelKind) -> LabelKind:
        """The kind of a candidate whose own words make it a heading or speech."""
        word = candidate.label.casefold()
        is_interview = self._has_answers and word in ("question", "answer")
        recurs = self._counts[candidate.label] > 1
        if is_interview or (recurs and word.rstrip(" 0123456789") in ALSO_SPEAKERS):
            return LabelKind.SPEAKER
        stands_apart = not (candidate.before or candidate.speech)
        if stands_apart and 1 < len(_words(candidate.label)) <= 3:
            return LabelKind.HEADING
        return kind

    def _kind_of_single(self, candidate: TurnOpening, kind: LabelKind) -> LabelKind:
        """The kind of a candidate that may be a speaker, but whose label occurs only once."""
        label, speech = candidate.label, candidate.speech
        words = _words(label)
        if _runs_on(candidate, kind) or (kind is LabelKind.DOUBTFUL and not _is_long_name(label)):
            return LabelKind.SPEECH
        if label[0].islower() or len(self._speaker_labels) < 2:
            return LabelKind.SPEAKER
        if speech != label and self._speaker_names.issuperset(_LIST_DELIMITER.split(speech)):
            return LabelKind.HEADING  # as in "Chair: Ines"
        if _has_role(words):
            return LabelKind.SPEAKER
        is_sentence_case = words[-1].islower() and len(words[-1]) > 2
        if not speech and (candidate.opens_list or is_sentence_case):
            return LabelKind.HEADING
        if not _starts_lower(speech) or self._is_casual:
            return LabelKind.SPEAKER
        # Where the others write with capitals, "Budget: five thousand." is part of a sentence.
        is_reply = speech.split(maxsplit=1)[0].rstrip(",.") in _REPLIES
        is_careful = len(self._capitalising_labels) >= 2 and speech.endswith(".") and not is_reply
        if is_sentence_case or (is_careful and len(words) == 1):
            return LabelKind.SPEECH
        return LabelKind.SPEAKER


def _name(label: str) -> str:
    """A label without its qualifiers, such as "(Acme)". Empty if the label is too long."""
    return _QUALIFIERS.sub("", label).strip() if len(label) <= MAX_LABEL else ""


def _words(label: str) -> list[str]:
    """The words of a label's name, without the commas and "and"s between them."""
    return _JOINER.sub(" ", _name(label)).replace(",", " ").split()


def _topic(name: str) -> list[str]:
    """The words up to the head noun: "Minutes" of "Minutes of the board", "Step" of "Step 2"."""
    before_comma = name.partition(",")[0]
    topic = []
    for position, word in enumerate(before_comma.split()):
        if position and word.casefold() in PREPOSITIONS:
            break
        if word.strip("#") and not _NUMERAL.fullmatch(word):
            topic.append(word)
    return topic


def _is_lead_in(topic: list[str], words: list[str]) -> bool:
    """Whether a label introduces what a speaker says next, as "Next point" or "2nd" does."""
    if not topic:
        return is_among(words[0], LEAD_INS) or words[0].endswith(("st", "nd", "rd", "th"))
    head = topic[-1]
    # A short word with a capital may end a name, as in "Ming So".
    may_end_name = len(head) <= 4 and not head.islower() and not is_among(topic[0], LEAD_INS)
    return is_among(head, LEAD_INS) and not may_end_name


def _is_phrase(words: list[str]) -> bool:
    """A handle has two lower-case words at most, and "Ruud van der Berg" does not end in one."""
    lower_count = sum(word.islower() for word in words)
    if lower_count == 2:
        return len(words) > 2 and words[-1].islower()
    return lower_count > 2


def _is_participant(words: list[str]) -> bool:
    """Whether a label is one "Participant 2" or "Attendee", and not the heading of their list."""
    return any(word.casefold() in ("participant", "attendee") for word in words)


def _has_role(words: Iterable[str]) -> bool:
    return any(is_among(word, ROLES) for word in words)


def _is_sentence(words: list[str]) -> bool:
    """Whether a label's words are part of a sentence.

    Capitals protect a name such as "He Wei" or "IT Support", but not a whole shouted line.
    """
    first, *others = words
    is_shouted = len(words) > _SHORT_LABEL and "".join(words).isupper()
    is_sentence_case = first.istitle() and any(word.islower() for word in others)
    if is_shouted:
        words = [word.lower() for word in words]
    elif first == "I" or is_sentence_case:
        words = [first.lower(), *others]
    if words[0] in PREPOSITIONS:
        return True
    return any(word.replace("’", "'") in SENTENCE_WORDS for word in words)


def _is_long_name(label: str) -> bool:
    """Whether a long or lower-case label is a name, a post, or a name and then a post."""
    words = _words(label)
    main_words = [word for word in words if word not in _SMALL_WORDS]
    if label.islower() and len(main_words) <= 3:
        return True
    before_comma = _name(label).partition(",")[0]
    is_full_name = is_capitalised(before_comma) and len(before_comma.split()) > 1
    is_post = _has_role(words) and len(words) <= _SHORT_LABEL + 2
    return is_capitalised(label) or is_full_name or is_post


def _starts_lower(speech: str) -> bool:
    """Whether speech starts with a word in lower case, unlike "iPhone"."""
    return speech[:1].islower() and speech.split(maxsplit=1)[0].islower()


def _runs_on(candidate: TurnOpening, kind: LabelKind) -> bool:
    """Whether a label is rather the end of the unfinished sentence above it."""
    above = candidate.before
    if not (above[-1:].isalnum() or above.endswith(",")):
        return False
    label_above, colon, _ = above[:MAX_LABEL].partition(": ")
    if colon and label_above.islower():
        return False  # a chat with no capitals has no full stops either
    is_wrapped = len(above) > _WRAPPED_LINE
    if kind is LabelKind.DOUBTFUL and ". " in candidate.label:
        return not colon or is_wrapped
    words = _words(candidate.label)
    is_phrase = kind is LabelKind.DOUBTFUL and NAME_PARTICLES.isdisjoint(words)
    return words[-1].islower() and (is_phrase or is_wrapped)


def _speakers(label: str, position: int, first_heard: Mapping[str, int]) -> list[str]:
    """The speakers of the label at `position`, given where each name first speaks alone."""
    name = _name(label)
    pieces = _JOINER.sub(",", name).split(",")
    parts = [piece.strip() for piece in pieces if piece.strip()]
    if len(parts) < 2:
        return [label] if label else []

    heard_at = []
    unheard = []
    for part in parts:
        if part.casefold() in first_heard:
            heard_at.append(first_heard[part.casefold()])
        else:
            unheard.append(part)
    if any(len(part) < 2 or _has_role(part.split()) for part in unheard):
        return [label]

    if _JOINER.search(name):
        word_counts = {len(part.split()) for part in parts}
        are_alike = len(word_counts) == 1 and len(set(parts)) > 1
        are_people = not first_heard or " and " in name.lower()
        is_joint = bool(heard_at) or (are_alike and are_people)  # but not "Marks & Spencer"
    else:  # "Kowal, Ines" is one speaker, and so is the first "Ines, Acme"
        is_joint = not unheard or min(heard_at, default=position) < position
    return parts if is_joint else [label]
