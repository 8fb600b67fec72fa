"""What a conversation says of its speakers' names: introductions, sign-offs and greetings."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from mentionary.dialogue.english import TITLES
from mentionary.dialogue.identity.labels import handle_key, handles_of, is_handle, is_role
from mentionary.dialogue.names import Name, parse_label
from mentionary.document import PERSON, Document, Mention, Turn
from mentionary.text.languages import is_common_word, is_english_word

_CONTEXT = 80  # characters on each side of a name that the patterns may need
_OPENING = 150  # characters of a speaker's first turn on, in which "this is Dana" means themself
_SHORTEST_HANDLE = 5  # letters, where no "@" marks it. A shorter word may be a chat's "brb"


def _pattern(alternatives: str) -> re.Pattern[str]:
    return re.compile(alternatives, re.IGNORECASE | re.VERBOSE)


# Patterns for the text just before a name. Some corpora write "I 'm".
_TITLE = rf"\b(?:{'|'.join(TITLES)})\.?\s+"
_BEFORE_A_SURNAME = _pattern(_TITLE + "$")
_INTRODUCTION = _pattern(r"""
    \b(?: i\s?'m(?:\scalled)? | i\sam | im | (?:my|the)\sname\s?(?:is|'s|:) | call\sme
        | you(?:\s?'re|\sare)\s(?:now\s)?
          (?:speaking|talking|chatting|through|connected)\s(?:with|to)
    )\s+$""")
_OPENING_INTRODUCTION = _pattern(r"\b(?: this\sis | it\s?'s | you\s?'ve\sreached )\s+$")
_PICKING_UP = _pattern(r"(?: hi | hello | good\s\w+ ) [\w\s]{0,20} [.,!]\s this\sis\s+")
_SENTENCE_START = _pattern(r"(?: ^(?:and\s+)? | [.,!]\s+ )$")
_ANSWER = r"""
    (?: (?: sure(?:\sthing)? | yes | yeah | yep | ok | okay | of\scourse | certainly | absolutely
          | no\sproblem | hi | hello | oh | um | uh
        ) [\s.,!]+ ){0,4}
    (?: (?: it\s?'?s | it\sis | that\s?'s | this\sis | (?:full\s)?name\s?(?:is|'s|:) ) \s+ )?"""
_BEFORE_AN_ANSWER = _pattern(_ANSWER)
_SIGNATURE = r"(?: (?:^|\s)[\^~]\s? | \b(?:regards|sincerely|best\swishes|best(?=,)),?\s+ )"
_DASH = r"(?: (?<=[.!?])\s*[-–—*/]{1,2}\s? | \s[-–—*/](?=\w|$) )"
_BEFORE_A_SIGNATURE = _pattern(_SIGNATURE + "$")
_BEFORE_A_DASHED_NAME = _pattern(_DASH + "$")
_GREETING = _pattern(r"""
    (?: ^ | [.!?]\s+ | @\S+\s+ )
    (?: hi | hello | hey | dear | good\s(?:morning|afternoon|evening) | welcome | sorry
      | thanks | thank\syou | cheers
    ) (?:\sthere)? ,?\s+$""")
_THANKS = _pattern(r"\b(?: thanks | thank\syou | cheers ) ,?\s+$")
_ASKING_FOR = _pattern(r"\b(?: is\s(?:this|that) | am\si\s(?:speaking|talking)\s(?:with|to) )\s+$")

# Patterns for the text just after a name.
_POSSESSIVE = _pattern(r"\s?'s\b")
_SPEAKING = _pattern(r"\s+(?: speaking | here\s*(?:[.,!]|from\b|$) )")
_QUESTION = _pattern(r"[^.!]*\?")
_END_OF_MESSAGE = r"[.!]?(?:\s+https?://\S+)*\s*$"
_AFTER_A_SIGN_OFF = _pattern(_END_OF_MESSAGE)

# Patterns for a neighbouring turn.
_REQUEST_FOR_NAME = _pattern(r"""
      \b(?:your|ur)\s(?:(?:full|first|last)\s|first\sand\slast\s)?(?:sur)?name\b
    | \bwho(?:m)?\s(?:am\si|do\si\shave\sthe\spleasure\sof)\s(?:speaking|talking|chatting)
    | \bwho(?:m)?\si(?:\s?'m|\sam)\s(?:speaking|talking|chatting)
    | \bwho(?:\s?'s|\sis)\s(?:calling|speaking|this\?)
    | \bname\s(?:on|for)\sthe\s(?:account|order|booking|reservation)
    | (?:^|[.!?]\s)(?:full\s)?name(?:\?|,?\splease)""")
_CONFIRMATION = _pattern(r"(?: yes | yeah | yep | speaking | that\s?'s\s(?:me|right) )\b")

# Patterns that find a name by its place alone, where the tagger may miss it.
_NAME = r"(?P<name> [^\W\d_][\w'-]*+ (?: \s[^\W\d_][\w'-]*+ ){0,2}? )"
_NAME_ENDS = r"(?= \s*(?:[.,!;]|$) | \sand\b )"
_ANSWERED_NAME = _pattern(rf"{_ANSWER} (?:{_TITLE})?+ {_NAME} {_NAME_ENDS}")
_OWN_NAME = _pattern(rf"\bmy\sname\s?(?:is|'s)\s+ (?:{_TITLE})?+ {_NAME} {_NAME_ENDS}")
_SIGNED_NAME = _pattern(rf"(?:{_SIGNATURE}|{_DASH}) {_NAME} {_END_OF_MESSAGE}")
_HANDLE = re.compile(r"(?<![\w@./-])(@?)(\w+(?:[.-]\w+)*+)(?![@/])")


class Evidence(Enum):
    """How a name was tied to a speaker."""

    INTRODUCTION = auto()  # "I'm Dana", or a signature
    ANSWER = auto()  # to "May I have your name?" or "Is this Dana?"
    HINT = auto()  # an early "this is Dana", or "- Dana", which may be about someone else
    GREETING = auto()  # another speaker's "Hi Dana", or "I'm sorry, Dana
    HANDLE = auto()  # "@dana_w"


class Clue(NamedTuple):
    """A name that the text ties to a speaker.

    Attributes:
        label: The speaker's label.
        mention: The name.
        evidence: What ties them.
        turn_start: The offset of the turn in which the name stands.
    """

    label: str
    mention: Mention
    evidence: Evidence
    turn_start: int

    @property
    def is_own_word(self) -> bool:
        """Whether the speaker themself says or confirms that this is their name."""
        return self.evidence in (Evidence.INTRODUCTION, Evidence.ANSWER)


def name_clues(
    document: Document, names: Iterable[Mention], vocatives: Collection[int] = ()
) -> Iterator[Clue]:
    """Tie names to speakers by the words around them.

    Args:
        document: A conversation.
        names: Its mentions of names, in order, without those in quotations.
        vocatives: The offsets of the names by which a tagger found that someone is called.

    Yields:
        A clue for each name that belongs to a speaker, in order.
    """
    conversation = _Conversation(document)
    for mention in names:
        clue = conversation.clue(mention, is_vocative=mention.start in vocatives)
        if clue:
            yield clue


def speaker_names(document: Document, first_names: Collection[str]) -> list[Mention]:
    """Find the speakers' handles, and the names that they sign or give, by their place alone.

    Args:
        document: A conversation.
        first_names: Common first names, in lower case.
    """
    conversation = _Conversation(document)
    spans: list[tuple[int, int]] = []
    for number, turn in enumerate(conversation.turns):
        spans += conversation.handles(turn)
        matches = [
            _OWN_NAME.search(conversation.text, turn.start, turn.end),
            _SIGNED_NAME.search(conversation.text, max(turn.end - _CONTEXT, turn.start), turn.end),
        ]
        if conversation.is_asked_for_name(number):
            matches.append(_ANSWERED_NAME.match(conversation.text, turn.start, turn.end))
        for match in matches:
            if match and _is_written_as_a_name(match["name"], first_names):
                spans.append(match.span("name"))
    text = document.text
    return [Mention(start, end, text[start:end], PERSON, 1.0, "model") for start, end in spans]


def _is_written_as_a_name(text: str, first_names: Collection[str]) -> bool:
    """Whether words may be a name, unlike "One moment", "will do" or "brb"."""
    words = text.split()
    if any(word.islower() and is_common_word(word) for word in words) or "I" in words:
        return False
    first = words[0]
    if len(words[-1]) == 1 or first.lower() in TITLES:  # a full stop cut the name short
        return False
    if first.lower() in first_names:
        return True
    is_lone_lower_case_word = len(words) == 1 and first.islower()
    return not (is_lone_lower_case_word or "'" in first or is_common_word(first))


def _is_name_in(label: str, mention: Mention) -> bool:
    """Whether a mention is spelt as the name in a label, and so needs no clue."""
    return Name.parse(mention.text) == Name.parse(parse_label(label).name)


def _is_made_up(word: str) -> bool:
    return len(word) >= _SHORTEST_HANDLE and not is_english_word(word)


class _Conversation:
    """A document's turns, with what is needed to tell whose name stands in one.

    Attributes:
        text: The document's text, with plain apostrophes.
        turns: The turns that have exactly one speaker.
    """

    def __init__(self, document: Document) -> None:
        self.text = document.text.replace("’", "'")
        self.turns = [turn for turn in document.turns if len(turn.speakers) == 1]
        self._first_heard: dict[str, int] = {}  # the offset of each label's first turn
        for turn in self.turns:
            self._first_heard.setdefault(turn.speakers[0], turn.start)
        self._labels_by_handle = defaultdict(list)
        for label in self._first_heard:
            for handle in handles_of(label):
                self._labels_by_handle[handle].append(label)

    def handles(self, turn: Turn) -> Iterator[tuple[int, int]]:
        """The spans of the handles in a turn, without their "@".

        With an "@", a handle is a speaker's or has a digit or underscore in it. Without one it
        must be a speaker's, and no ordinary word.
        """
        for match in _HANDLE.finditer(self.text, turn.start, turn.end):
            at_sign, handle = match.groups()
            if not at_sign and handle.isalpha():
                if handle.lower() in self._labels_by_handle and _is_made_up(handle):
                    yield match.span(2)
                continue
            has_form = not handle.isalpha() and is_handle(handle.replace("_", "0"))
            is_speaker = self._label_of_handle(handle) is not None
            if bool(at_sign) + has_form + is_speaker >= 2:
                yield match.span(2)

    def is_asked_for_name(self, number: int) -> bool:
        """Whether the turn with a number follows another speaker's request for a name."""
        if number == 0:
            return False
        request = self.turns[number - 1]
        if request.speakers == self.turns[number].speakers:
            return False
        return bool(_REQUEST_FOR_NAME.search(self.text[request.start : request.end]))

    def clue(self, mention: Mention, *, is_vocative: bool) -> Clue | None:
        """The speaker whose name a mention is, if the words around it say so."""
        number = bisect_right(self.turns, mention.start, key=lambda turn: turn.start) - 1
        if number < 0 or mention.end > self.turns[number].end:
            return None
        turn = self.turns[number]
        before = self.text[max(turn.start, mention.start - _CONTEXT) : mention.start]
        before = _BEFORE_A_SURNAME.sub("", before)
        after = self.text[mention.end : min(turn.end, mention.end + _CONTEXT)]

        handle_owner = self._label_of_handle(mention.text)
        if handle_owner and (before.endswith("@") or not _is_name_in(handle_owner, mention)):
            return Clue(handle_owner, mention, Evidence.HANDLE, turn.start)
        if _POSSESSIVE.match(after):
            return None
        evidence = self._evidence_of_own_name(number, mention, before, after)
        if evidence:
            return Clue(turn.speakers[0], mention, evidence, turn.start)
        if _ASKING_FOR.search(before) and self._is_confirmation(number + 1):
            [asked] = self.turns[number + 1].speakers
            return Clue(asked, mention, Evidence.ANSWER, turn.start)
        is_thanks_at_end = _THANKS.search(before) and _AFTER_A_SIGN_OFF.match(after)
        if is_thanks_at_end and (number == 0 or self._is_repeated_next(number, mention)):
            return Clue(turn.speakers[0], mention, Evidence.HINT, turn.start)
        greeted = self._addressee(turn) if is_vocative or _GREETING.search(before) else None
        return Clue(greeted, mention, Evidence.GREETING, turn.start) if greeted else None

    def _evidence_of_own_name(
        self, number: int, mention: Mention, before: str, after: str
    ) -> Evidence | None:
        """Why a name with some text `before` and `after` it is its own speaker's, if it is."""
        is_answer = _BEFORE_AN_ANSWER.fullmatch(before) and not _QUESTION.match(after)
        if is_answer and self.is_asked_for_name(number):
            return Evidence.ANSWER
        is_last = _AFTER_A_SIGN_OFF.match(after)
        is_signed = is_last and _BEFORE_A_SIGNATURE.search(before)
        is_announced = _SENTENCE_START.search(before) and _SPEAKING.match(after)
        [label] = self.turns[number].speakers
        is_picking_up = _PICKING_UP.fullmatch(before) and is_role(label)
        if is_signed or is_announced or is_picking_up or _INTRODUCTION.search(before):
            return Evidence.INTRODUCTION
        is_early = mention.start - self._first_heard[label] < _OPENING
        if is_early and _OPENING_INTRODUCTION.search(before):
            return Evidence.HINT
        return Evidence.HINT if is_last and _BEFORE_A_DASHED_NAME.search(before) else None

    def _is_repeated_next(self, number: int, name: Mention) -> bool:
        """Whether the turn after the one with a number opens by greeting someone by a name."""
        if number + 1 >= len(self.turns):
            return False
        start = self.turns[number + 1].start
        before, found, _ = self.text[start : start + _CONTEXT].partition(name.text)
        return bool(found and _GREETING.search(before))

    def _is_confirmation(self, number: int) -> bool:
        """Whether there is a turn with a number, and it is another speaker's "yes"."""
        if number >= len(self.turns):
            return False
        turn = self.turns[number]
        is_reply = turn.speakers != self.turns[number - 1].speakers
        return is_reply and bool(_CONFIRMATION.match(self.text, turn.start, turn.end))

    def _addressee(self, turn: Turn) -> str | None:
        """The label of the one speaker whose handle a turn has, or of the only other speaker."""
        handles = [self.text[start:end] for start, end in self.handles(turn)]
        others = {self._label_of_handle(handle) for handle in handles}
        if not others and len(self._first_heard) == 2:
            others = set(self._first_heard)
        others.discard(turn.speakers[0])
        return others.pop() if len(others) == 1 else None

    def _label_of_handle(self, handle: str) -> str | None:
        key = handle_key(handle)
        labels = self._labels_by_handle.get(key, [])
        return labels[0] if len(labels) == 1 else None
