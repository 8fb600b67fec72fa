"""Transcripts typed as `Name: text`, or with each speaker's label on a line of its own."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from mentionary.document import MAX_CHARACTERS, Document
from mentionary.formats.base.lines import Lines
from mentionary.formats.base.notes import Findings
from mentionary.formats.conversation.chats import parse_chat
from mentionary.formats.conversation.directions import is_bracket, is_direction_line
from mentionary.formats.conversation.labels import (
    MAX_LABEL,
    LabelKind,
    TurnOpening,
    classify,
    is_capitalised,
    kind_of,
    may_be_speaker,
)
from mentionary.formats.conversation.transcript_styles import (
    Line,
    is_examiner,
    plain_lines,
    usual_lines,
    whole_day,
)
from mentionary.formats.conversation.turns import CLOCK, Cue, from_cues, seconds

_TIME = rf"[\[(@]?(?P<start>{CLOCK})(?:\s*(?:-->|[-–])\s*(?P<end>{CLOCK}))?[\])]?"
_LEADING_TIME = re.compile(rf"{_TIME}(?:\s+[-–|]?\s*|$|(?<=\]))")
_TRAILING_TIME = re.compile(rf"\s*(?:[-–—|•·]\s)?(?<![\d:]){_TIME}$")
_LABELLED = re.compile(
    rf"""(?P<label> (?>{CLOCK} | [^:：]){{1,{MAX_LABEL}}}? ) \s*
         (?: :(?![\d/]) | ： | (?<=[^\W\d]):(?=(?P<digit>\d)) )  # no colon of a time or a URL
         (?P<text> .* )
    """,
    re.VERBOSE,
)
_LEADING_BRACKET = re.compile(r"(?P<bracket>[\[(][^\[\]()]+[\])]) (?P<label>\w.*)")
_IN_SQUARE_BRACKETS = re.compile(r"\[[^\[\]]+\]")
_TEAMS_NOTICE = re.compile(r".{1,100} (?:started|stopped) transcription")
_ENDS_A_SENTENCE = re.compile(r"(?<!\b[A-Z])(?<![JS]r)\.$|[,!?…]$")


class _Reading(NamedTuple):
    """One way to read a transcript.

    Attributes:
        layout: What the note on the file calls this way.
        openings: The cue that a line opens, by the line's position.
    """

    layout: str
    openings: dict[int, Cue]

    def speaker_count(self) -> int:
        """How many of the cues have a speaker."""
        return sum(bool(cue.label) for cue in self.openings.values())


class _LabelledLine(NamedTuple):
    """A line of the form `Name: text`, and whether a digit follows its colon at once."""

    cue: Cue
    is_tight: bool


def read_transcript(lines: Lines) -> Iterator[Document]:
    """Read the `lines` of a file as one conversation. See `parse_transcript`."""
    yield parse_transcript(lines.rest(MAX_CHARACTERS), lines.name, lines.found)


def parse_transcript(
    text: str, identifier: str | None = None, found: Findings | None = None
) -> Document:
    """Read a transcript or a chat, in whichever layout finds the most speakers' labels.

    Args:
        text: The transcript as it was typed or exported.
        identifier: The document's id.
        found: Collects the layout, and the labels that were not taken for speakers.

    Returns:
        The conversation, whose text is the speech alone. Headings, notices and a screenplay's
        action are turns without a speaker. If no line has a speaker, the text as it is.
    """
    found = found or Findings()
    written = _without_repeated_blanks(plain_lines(text))
    chat = parse_chat(written, identifier, found)
    if chat:
        return chat
    lines = usual_lines(written)
    texts = [line.text for line in lines]
    inline, passed_over = _inline(lines)
    readings = [inline, *_timed(texts), _screenplay(texts), _bare(texts)]
    best = max(readings, key=_Reading.speaker_count)
    if best is inline:
        found.name("label| kept as text", passed_over)
    if not best.speaker_count():
        found.remark("a text with no speakers' labels is kept as it is")
        return Document(text, id=identifier)
    found.remark(best.layout)
    return from_cues(_cues(texts, best.openings), identifier, found)


def _without_repeated_blanks(lines: Sequence[str]) -> list[str]:
    return [line for above, line in pairwise(["", *lines]) if line or above]


def _inline(lines: Sequence[Line]) -> tuple[_Reading, list[str]]:
    """Read `Name: text`. Also gives the labels of that form which were not taken for speakers."""
    labelled = _labelled_lines(lines)
    candidates = []
    for position, (cue, is_tight) in labelled.items():
        before = lines[position - 1].text if position else ""
        following = [line for line in lines[position + 1 : position + 3] if line.text]
        opens_list = bool(following) and (following[0].is_item or following[0].is_numbered)
        is_item = lines[position].is_item
        candidates.append(TurnOpening(cue.label, cue.text, before, is_item, opens_list, is_tight))

    openings = {}
    passed_over = []
    for position, kind in zip(labelled, classify(candidates), strict=True):
        text = lines[position].text
        cue = labelled[position].cue
        if kind is LabelKind.HEADING or is_examiner(text):
            openings[position] = Cue("", text)
            passed_over.append(cue.label)
        elif kind is LabelKind.SPEAKER:
            openings[position] = cue
        else:
            passed_over.append(cue.label)
    return _Reading("labels before the speech", openings), passed_over


def _labelled_lines(lines: Sequence[Line]) -> dict[int, _LabelledLine]:
    """The lines that have the form `Name: text`, by position and in order."""
    parsed = [_parse_labelled(line.text) for line in lines]
    long_labels = {each.cue.label for each in parsed if each and " " in each.cue.label}
    labelled = {}
    for position, (line, labelled_line) in enumerate(zip(lines, parsed, strict=True)):
        head, colon, rest = line.text.partition(":")
        if labelled_line:
            labelled[position] = labelled_line
        elif colon and head in long_labels:  # "Speaker 2:15 copies" holds no time
            labelled[position] = _LabelledLine(Cue(head, rest), is_tight=True)
    return labelled


def _parse_labelled(line: str) -> _LabelledLine | None:
    """A line's label, speech and time, or None if it has no label."""
    time = _LEADING_TIME.match(line)
    labelled = _LABELLED.fullmatch(line, time.end() if time else 0)
    if not labelled:
        return None
    label = labelled["label"].strip()
    text = labelled["text"].strip()

    # A time that does not open the line may end the label, or open the speech in brackets.
    if not time:
        time = _TRAILING_TIME.search(label)
        if time:
            label = label[: time.start()]
    if not time and text.startswith(("[", "(")):
        time = _LEADING_TIME.match(text)
        if time:
            text = text[time.end() :]

    bracketed = _LEADING_BRACKET.fullmatch(label)
    if bracketed and is_direction_line(bracketed["bracket"]):  # "[laughs] Ines: text"
        label = bracketed["label"]
        text = f"{bracketed['bracket']} {text}"
    if _IN_SQUARE_BRACKETS.fullmatch(label):
        label = label[1:-1]
    return _LabelledLine(_timed_cue(label, text, time), is_tight=bool(labelled["digit"]))


def _timed(lines: Sequence[str]) -> list[_Reading]:
    """Read a name and a time above the speech, in either order, on one line or on two."""
    filled = [position for position, line in enumerate(lines) if line]
    name_then_time = {}
    time_then_name = {}
    name_below_time = {}
    name_above_time = {}
    leading_times = 0
    lone_times = 0
    for index, (position, following) in enumerate(pairwise(filled)):
        line = lines[position]
        lone_time = _LEADING_TIME.fullmatch(line)
        leading_time = _LEADING_TIME.match(line)
        if lone_time:
            lone_times += 1
            has_speech = index + 2 < len(filled)
            if has_speech and not _LEADING_TIME.fullmatch(lines[filled[index + 2]]):
                name_below_time[following] = _timed_cue(lines[following], "", lone_time)
            if index:
                previous = filled[index - 1]
                name_above_time[previous] = _timed_cue(lines[previous], "", lone_time)
        elif leading_time:
            leading_times += 1
            if not _LEADING_TIME.match(lines[following]):
                time_then_name[position] = _timed_cue(line[leading_time.end() :], "", leading_time)
        elif len(line) <= MAX_LABEL:
            trailing_time = _TRAILING_TIME.search(whole_day(line))
            if trailing_time:
                name = line[: trailing_time.start()]
                name_then_time[position] = _timed_cue(name, "", trailing_time)
    return [
        _Reading("a name and a time above the speech", _named(name_then_time, slots=0)),
        _Reading("a time and a name above the speech", _named(time_then_name, leading_times)),
        _Reading("a time and a name above the speech", _named(name_below_time, lone_times)),
        _Reading("a name and a time above the speech", _named(name_above_time, lone_times)),
    ]


def _named(cues: dict[int, Cue], slots: int) -> dict[int, Cue]:
    """The cues whose label is a name, or none unless most of the `slots` for a name hold one."""
    named = {}
    for position, cue in cues.items():
        label = cue.label.strip("[]")
        if _is_name(label):
            named[position] = cue._replace(label=label)
    counts = Counter(cue.label for cue in named.values())
    clear = sum(count for label, count in counts.items() if count > 1 or is_capitalised(label))
    fills_every_slot = len(named) == slots and slots > 1
    return named if slots == 0 or 2 * clear > slots or fills_every_slot else {}


def _is_name(line: str) -> bool:
    return may_be_speaker(line) and ":" not in line and not _ENDS_A_SENTENCE.search(line)


def _screenplay(lines: Sequence[str]) -> _Reading:
    """Read a name in capitals above each paragraph of speech. Other paragraphs are action."""
    openings: dict[int, Cue] = {}
    is_speech = False
    for position, line in enumerate(lines):
        opens_paragraph = line and (position == 0 or not lines[position - 1])
        if opens_paragraph:
            label = line.strip("[]")
            has_next_line = position + 1 < len(lines) and bool(lines[position + 1])
            is_speech = has_next_line and line.partition("(")[0].isupper() and _is_name(label)
            if is_speech:
                openings[position] = Cue(label, "")
            elif openings:
                openings[position] = Cue("", line)
        elif is_speech and is_bracket(line) and line[-2] not in ".!?":  # such as "(wary)"
            openings[position] = Cue("", line, is_direction=True)
    return _Reading("names in capitals above the speech", openings)


def _bare(lines: Sequence[str]) -> _Reading:
    """Read a name alone above the speech. It could be a heading, so most names must recur."""
    filled = [position for position, line in enumerate(lines) if line]
    names = {}
    for position in filled[:-1]:
        name = _lone_name(lines[position])
        # Capitals above a blank line are a heading.
        if name and (lines[position + 1] or not name.isupper()):
            names[position] = name
    counts = Counter(names.values())
    recurring = sum(count for count in counts.values() if count > 1)
    openings = {}
    if len(counts) >= 2 and 2 * recurring >= len(names):
        for position, name in names.items():
            ends_sentence_above = position > 0 and lines[position - 1][-1:].isalnum()
            if counts[name] > 1 or not ends_sentence_above:
                openings[position] = Cue(name, "")
    return _Reading("names above the speech", openings)


def _lone_name(line: str) -> str:
    """The name that is all of a line, without the marks of a heading, or "" if it is none."""
    if len(line) > MAX_LABEL or is_direction_line(line):
        return ""
    name = line.lstrip("# ").strip("[]")
    is_speaker = name[:1].isupper() and kind_of(name) is LabelKind.SPEAKER
    return name if is_speaker and _is_name(name) and is_capitalised(name) else ""


def _cues(lines: Sequence[str], openings: dict[int, Cue]) -> list[Cue]:
    """Add each wrapped line to the cue before it. A time on a line of its own goes to the next."""
    cues: list[tuple[Cue, list[str]]] = []  # each with the lines of its text
    pending_time = None
    for position, line in enumerate(lines):
        time = _LEADING_TIME.match(line)
        opening = openings.get(position)
        current, parts = cues[-1] if cues else (Cue("", ""), [""])
        is_mid_sentence = parts[-1][-1:].isalnum()
        if opening and not opening.is_direction:
            if pending_time and opening.start_time is None:
                opening = _timed_cue(opening.label, opening.text, pending_time)
            cues.append((opening, [opening.text]))
            pending_time = None
        elif time and time.end() == len(line):
            pending_time = time
        elif opening or (not is_mid_sentence and is_direction_line(line)):
            cues.append((Cue("", line, is_direction=True), [line]))
            cues.append((current, [""]))  # the speaker goes on after it
        elif _TEAMS_NOTICE.fullmatch(line):
            cues.append((Cue("", line), [line]))
            cues.append((Cue("", ""), [""]))
        elif line and not cues:
            cues.append((current, [line]))
        elif time and line.startswith(("[", "(")):
            parts.append(line[time.end() :])
        elif line:
            parts.append(line)
    return [cue._replace(text=" ".join(parts)) for cue, parts in cues]


def _timed_cue(label: str, text: str, time: re.Match[str] | None) -> Cue:
    """A cue with the times that a match of `_TIME` holds, if there is one."""
    if time is None:
        return Cue(label, text)
    end_time = seconds(time["end"]) if time["end"] else None
    return Cue(label, text, seconds(time["start"]), end_time)
