"""Rewriting the ways in which tools and people set out a transcript into the usual ones."""

import re

from mentionary.formats.conversation.turns import CLOCK, is_label

_FENCE = re.compile(r"```\w*")
_MARKUP = re.compile(
    r"""^ (?: [-*>]+\s+ | \d{1,4}[.)]\s+(?=[^:]{1,60}:) )?                # a bullet or a number
          (?: (\*\* | [*_](?=[^*_]+(?:[*_]:|:[*_]))) ([^*]+?) \1 )?  # a bold or italic label
    """,
    re.VERBOSE,
)
_DATE = re.compile(rf"^([\[(]?)\d{{1,4}}[-./]\d\d?[-./]\d{{1,4}},?[ T](?={CLOCK})")
_HALF_DAY = re.compile(r"(?i)(?<![\d:])(\d\d?):(\d\d)(:\d\d)?\s?([ap])\.?m\b\.?")
_STAMP = re.compile(  # where a time is the turn's, and no part of what is said
    rf"""  ^[\[(]? {CLOCK} \s?\w\.?\w\b\.?
         | ^[^:]{{1,60}} (?: [\[(] {CLOCK} \s?\w\w [\])] | \s\s {CLOCK} \s?\w\w $ )
    """,
    re.VERBOSE,
)
_CHAT = re.compile(rf"^({CLOCK})\s+From\s+(.{{1,100}}?)(?:\s+[Tt]o\s+[^:]{{1,100}})?\s*:")
_OTHER_LABELS = [
    re.compile(pattern)
    for pattern in (
        rf"((?:\[?{CLOCK}\]?\s+)?)[\[<]([^\d\[\]<>][^\[\]<>]{{0,60}})[\]>]\s+(?!{CLOCK}$)(\S.*)",
        rf"((?:\[?{CLOCK}\]?\s+)?)([^\d\t:][^\t:]{{0,60}}?)(?:\t+| [-–—] )(?!{CLOCK}$)(\S.*)",
    )
]


def usual_lines(text: str) -> list[str]:
    """The lines with single spaces, and without bullets, bold type, dates and the like."""
    lines = [
        _bare(line) for line in map(str.strip, text.splitlines()) if not _FENCE.fullmatch(line)
    ]
    for pattern in _OTHER_LABELS:
        lines = _with_colons(lines, pattern)
    return [" ".join(line.split()) for line in lines]


def _bare(line: str) -> str:
    line = _DATE.sub(r"\1", _MARKUP.sub(r"\2", line, count=1))
    line = _STAMP.sub(lambda stamp: _HALF_DAY.sub(_whole_day, stamp[0]), line, count=1)
    return _CHAT.sub(r"\1 \2:", line)


def _whole_day(time: re.Match[str]) -> str:
    hour = int(time[1]) % 12 + 12 * (time[4].lower() == "p")
    return f"{hour}:{time[2]}{time[3] or ':00'}"


def _with_colons(lines: list[str], pattern: re.Pattern[str]) -> list[str]:
    """A bracket, tab or dash marks a label only if it does so on most lines."""
    matches = [m if (m := pattern.fullmatch(line)) and is_label(m[2]) else None for line in lines]
    count = sum(map(bool, matches))
    if count < 2 or 2 * count <= sum(map(bool, lines)):
        return lines
    if 2 * sum(bool(m and re.match(r"[^:]{1,60}:(?:\s|$)", m[3])) for m in matches) > count:
        return lines  # as in "[laughs] Ines: text" or "Ines - Sales: text"
    return [m.expand(r"\1\2: \3") if m else line for m, line in zip(matches, lines, strict=True)]
