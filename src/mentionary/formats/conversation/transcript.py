"""Transcripts typed as `Name: text`, or with each label on a line of its own."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from mentionary.document import MAX_CHARACTERS, Document
from mentionary.formats.base.lines import Lines
from mentionary.formats.conversation.transcript_styles import usual_lines
from mentionary.formats.conversation.turns import CLOCK, Cue, from_cues, is_label, seconds

_TIME = rf"[\[(]?({CLOCK})(?:\s*(?:-->|[-–])\s*({CLOCK}))?[\])]?"
_LEADING_TIME = re.compile(rf"{_TIME}(?:\s+[-–]?\s*|$|(?<=\]))")
_TRAILING_TIME = re.compile(rf"\s*(?<![\d:]){_TIME}$")
_LABELLED = re.compile(rf"((?:{CLOCK}|[^:：]){{1,100}}?)\s*(?::(?![\d/])|：)(.*)")
_HEADINGS = frozenset(
    "date time title subject topic location attendees participants present agenda duration note "
    "notes scene transcript".split()
)


def read_transcript(lines: Lines) -> Iterator[Document]:
    """The file as one conversation."""
    yield parse_transcript(lines.rest(MAX_CHARACTERS), lines.name)


def parse_transcript(text: str, identifier: str | None = None) -> Document:
    """A conversation, or the text as it is if no line has a speaker.

    Headings and action become turns without a speaker.
    """
    lines = usual_lines(text)
    inline, apart = (
        _cues(lines, labels) for labels in (_inline_labels(lines), _own_line_labels(lines))
    )
    cues = max(inline, apart, key=lambda cues: sum(bool(cue.label) for cue in cues))
    if not any(cue.label for cue in cues):
        return Document(text, id=identifier)
    return from_cues(cues, identifier)


def _inline_labels(lines: Sequence[str]) -> list[Cue | None]:
    """The cue that each line opens. A label that occurs once must follow a finished sentence."""
    cues = list(map(_inline_label, lines))
    counts = Counter(cue.label for cue in cues if cue)
    return [
        None if cue and counts[cue.label] == 1 and _runs_on(before, cue.label) else cue
        for before, cue in zip(["", *lines], cues, strict=False)
    ]


def _runs_on(before: str, label: str) -> bool:
    last_word = label.split("(")[0].split("|")[0].split()[-1:]
    is_wrapped = len(before) > 50 and (before[-1].isalnum() or before[-1] == ",")
    return is_wrapped and "".join(last_word).islower()


def _inline_label(line: str) -> Cue | None:
    time = _LEADING_TIME.match(line)
    labelled = _LABELLED.fullmatch(line[time.end() if time else 0 :])
    if not labelled:
        return None
    label, text = labelled[1].strip(), labelled[2].strip()
    if not time and (time := _TRAILING_TIME.search(label)):
        label = label[: time.start()]
    elif not time and text[:1] in "[(" and (time := _LEADING_TIME.match(text)):
        text = text[time.end() :]
    label = label[1:-1] if re.fullmatch(r"\[[^\[\]]+\]", label) else label
    if label.casefold() in _HEADINGS:
        return Cue("", line)
    return Cue(label, text, *_times(time)) if is_label(label) else None


def _own_line_labels(lines: Sequence[str]) -> list[Cue | None]:
    """A name and a time, as Otter and Zoom save them, or a screenplay's name in capitals."""
    cues: list[Cue | None] = []
    is_screenplay = False
    for before, line, after in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        time = _TRAILING_TIME.search(line) if len(line) < 120 else None
        label = (line[: time.start()] if time else line).strip("[]")
        is_capitals = label.split("(")[0].isupper() and not before and label[-1] not in ".:"
        if after and is_label(label) and ":" not in label and (time or is_capitals):
            is_screenplay = not time
            cues.append(Cue(label, "", *_times(time)))
        elif line and not before and is_screenplay:
            cues.append(Cue("", line))  # action
        else:
            cues.append(None)
    return cues


def _cues(lines: Sequence[str], openings: Sequence[Cue | None]) -> list[Cue]:
    """Add each wrapped line to the cue before it. A time on its own line goes to the next cue."""
    cues: list[tuple[Cue, list[str]]] = []
    pending = None
    for line, opening in zip(lines, openings, strict=True):
        time = _LEADING_TIME.match(line)
        if opening:
            if pending and opening.start_time is None:
                opening = Cue(opening.label, opening.text, *_times(pending))
            cues.append((opening, [opening.text]))
            pending = None
        elif time and time.end() == len(line):
            pending = time
        elif line and cues:
            cues[-1][1].append(line[time.end() :] if time and line[0] in "[(" else line)
        elif line:
            cues.append((Cue("", ""), [line]))
    return [cue._replace(text=" ".join(parts)) for cue, parts in cues]


def _times(time: re.Match[str] | None) -> tuple[float | None, float | None]:
    if time is None:
        return None, None
    return seconds(time[1]), seconds(time[2]) if time[2] else None
