"""Building a conversation's text and turns from its cues, whatever file they came from."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from mentionary.document import Document, Mention, Turn
from mentionary.formats.base.notes import Findings
from mentionary.formats.conversation.directions import split_directions
from mentionary.formats.conversation.labels import joint_speakers

# Teams leaves out leading zeros, as in 0:0:3.120.
CLOCK = r"(?:\d{1,2}:\d\d?:\d(?:\.\d{1,3})?(?!\d)|(?:\d{1,3}:)?\d{1,3}:\d\d(?:[.,]\d{1,3})?)"
SENTENCE_END = re.compile(r"""[.!?…。！？\])♪]["'”’]?$""")
# Marks of writing direction and zero-width spaces, which phones put around names and dates.
INVISIBLE = dict.fromkeys(
    [0x061C, 0x200B, 0x200E, 0x200F, 0xFEFF, *range(0x202A, 0x202F), *range(0x2066, 0x206A)]
)


class Cue(NamedTuple):
    """Something said: a line of a transcript, a subtitle, a message or a row.

    Attributes:
        label: The speaker's label as written, or "" if there is none.
        text: The speech.
        start_time: When it starts, in seconds, if that is known.
        end_time: When it ends.
        continues: Whether it joins the turn before, even if neither has a speaker.
        is_direction: Whether the whole of it is a stage direction.
    """

    label: str
    text: str
    start_time: float | None = None
    end_time: float | None = None
    continues: bool = False
    is_direction: bool = False


class Conversation:
    """A text and its turns, built a cue at a time.

    Turns stand one to a line. Cues in a row by the same speakers merge, joined by a space.
    """

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._turns: list[Turn] = []

    @property
    def length(self) -> int:
        """The number of characters so far."""
        return self._turns[-1].end if self._turns else 0

    def add(
        self,
        text: str,
        speakers: Sequence[str],
        start_time: float | None = None,
        end_time: float | None = None,
        *,
        continues: bool = False,
    ) -> int:
        """Append a cue.

        Args:
            text: The speech. An empty one adds nothing.
            speakers: Who says it. There may be none.
            start_time: When it starts, in seconds.
            end_time: When it ends.
            continues: Merge it with the turn before also if neither has a speaker.

        Returns:
            The offset at which its text begins.
        """
        last = self._turns[-1] if self._turns else None
        start = last.end + 1 if last else 0
        if not text:
            return start
        end = start + len(text)
        if last and (speakers or continues) and last.speakers == list(speakers):
            self._parts += [" ", text]
            self._turns[-1] = Turn(last.start, end, last.speakers, last.start_time, end_time)
        else:
            if last:
                self._parts.append("\n")
            self._parts.append(text)
            self._turns.append(Turn(start, end, list(speakers), start_time, end_time))
        return start

    def document(
        self,
        identifier: str | None,
        mentions: Sequence[Mention] | None = None,
        meta: dict[str, Any] | None = None,
    ) -> Document:
        """The finished conversation.

        Args:
            identifier: The document's id.
            mentions: Its labels, or None if it has none. The text of each is filled in here.
            meta: Its other fields.
        """
        text = "".join(self._parts)
        ordered = sorted(mentions or [], key=lambda mention: (mention.start, mention.end))
        return Document(
            text,
            id=identifier,
            turns=self._turns,
            mentions=[
                replace(mention, text=text[mention.start : mention.end]) for mention in ordered
            ],
            labelled=mentions is not None,
            meta=meta or {},
        )


def from_cues(cues: Sequence[Cue], identifier: str | None, found: Findings) -> Document:
    """A conversation from cues that a person or a captioner wrote down.

    Args:
        cues: The cues, in order. A joint label such as "Ines & Tomas" gives several speakers.
        identifier: The document's id.
        found: Collects how many stage directions were taken out, and how many brackets were kept.

    Returns:
        The conversation, with each stage direction and its offset under `meta["directions"]`.
    """
    speakers = joint_speakers(cue.label for cue in cues)
    conversation = Conversation()
    directions = []
    kept_brackets = 0
    for cue in cues:
        text = " ".join(cue.text.split())
        if cue.is_direction:
            directions.append({"offset": conversation.length, "text": text})
            continue
        speech, cue_directions, kept = split_directions(text)
        for direction in cue_directions:
            directions.append({"offset": conversation.length, "text": direction})
        kept_brackets += kept
        conversation.add(
            speech, speakers[cue.label], cue.start_time, cue.end_time, continues=cue.continues
        )
    found.skip("stage direction| (under meta)", len(directions))
    if kept_brackets:
        found.count("bracket| kept as speech", kept_brackets)
    return conversation.document(identifier, meta={"directions": directions} if directions else {})


def seconds(clock: str) -> float:
    """The seconds in a `clock` time such as 1:02:03.5 or 02:03,500."""
    total = 0.0
    for part in clock.replace(",", ".").split(":"):
        total = 60 * total + float(part)
    return round(total, 3)
