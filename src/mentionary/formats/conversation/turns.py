"""Building a conversation's text and turns from its cues, whatever file they came from."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from mentionary.document import Document, Mention, Turn

CLOCK = r"(?:\d{1,3}:)?\d{1,3}:\d\d(?:[.,]\d{1,3})?"
_QUALIFIERS = re.compile(r"\([^)]*\)|\[[^\]]*\]|\s?\|.*|\s[-–]\s.*")
_JOINT = re.compile(r"\s*(?:,? and |,? AND |&|/|\+)\s*")
_SIGN_OF_SPEECH = re.compile(r'^["“(\[]|[!?;]|\w{5}\. ')
_MOST_LABEL_WORDS = 6
_DIRECTION = re.compile(
    r"""  \[[^\[\]]*\]
        | (?:^|(?<=[.!?]\s)) \( [^()]* \)           # before a sentence
        | \( [a-z]+ (?:s|ing|ed|ter|se|ible|talk) \) # (laughs), (pause), (inaudible)
    """,
    re.VERBOSE,
)


class Cue(NamedTuple):
    """Something said, under a speaker label as written. The label is empty if there is none."""

    label: str
    text: str
    start_time: float | None = None
    end_time: float | None = None


class Conversation:
    """Turns stand one to a line. Cues in a row by the same speakers merge, joined by a space."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._turns: list[Turn] = []

    @property
    def length(self) -> int:
        return self._turns[-1].end if self._turns else 0

    def add(
        self,
        text: str,
        speakers: Sequence[str],
        start_time: float | None = None,
        end_time: float | None = None,
    ) -> int:
        """Append a cue, and return the offset at which its text begins."""
        last = self._turns[-1] if self._turns else None
        start = last.end + 1 if last else 0
        if not text:
            return start
        if last and speakers and last.speakers == list(speakers):
            self._parts += [" ", text]
            self._turns[-1] = replace(last, end=start + len(text), end_time=end_time)
        else:
            self._parts += ["\n", text] if last else [text]
            self._turns.append(Turn(start, start + len(text), list(speakers), start_time, end_time))
        return start

    def document(
        self,
        identifier: str | None,
        mentions: Sequence[Mention] | None = None,
        meta: dict[str, Any] | None = None,
    ) -> Document:
        """The finished conversation. The text of each mention is filled in from its offsets."""
        text = "".join(self._parts)
        ordered = sorted(mentions or [], key=lambda mention: (mention.start, mention.end))
        return Document(
            text,
            id=identifier,
            turns=self._turns,
            mentions=[replace(m, text=text[m.start : m.end]) for m in ordered],
            labelled=mentions is not None,
            meta=meta or {},
        )


def from_cues(cues: Sequence[Cue], identifier: str | None) -> Document:
    """A conversation from cues that people wrote. Stage directions move under `meta`."""
    labels = {cue.label for cue in cues}
    conversation = Conversation()
    directions = []
    for cue in cues:
        text = " ".join(cue.text.split())
        directions += [{"offset": conversation.length, "text": d} for d in _DIRECTION.findall(text)]
        speech = " ".join(_DIRECTION.sub("", text).split())
        conversation.add(speech, _speakers(cue.label, labels), cue.start_time, cue.end_time)
    return conversation.document(identifier, meta={"directions": directions} if directions else {})


def is_label(text: str) -> bool:
    """Whether the words before a colon can be a speaker's label, rather than part of a sentence."""
    name = _QUALIFIERS.sub("", text).strip()
    words = _JOINT.sub(" ", name).split()
    in_lower_case = sum(map(str.islower, words))
    # A handle has two such words at most, and "Ruud van der Berg" does not end in one.
    is_phrase = in_lower_case > 2 or (in_lower_case == 2 < len(words) and words[-1].islower())
    return (
        0 < len(words) <= _MOST_LABEL_WORDS and not is_phrase and not _SIGN_OF_SPEECH.search(name)
    )


def seconds(clock: str) -> float:
    """A time such as 1:02:03.5 or 02:03,500."""
    parts = reversed(clock.replace(",", ".").split(":"))
    return round(sum(float(part) * 60.0**place for place, part in enumerate(parts)), 3)


def _speakers(label: str, labels: set[str]) -> list[str]:
    """Joint speakers apart. A comma parts only those who also speak alone: not "Kowal, Ines"."""
    name = _QUALIFIERS.sub("", label).strip()
    if len(parts := _JOINT.split(name)) > 1 or labels & set(re.split(r",\s*", name)) - {name}:
        return [each.strip() for part in parts for each in part.split(",") if each.strip()]
    return [label] if label else []
