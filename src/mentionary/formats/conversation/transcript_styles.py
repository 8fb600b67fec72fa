"""Rewriting the many ways to set out a line of a transcript into `Name: text`."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from mentionary.formats.conversation.labels import is_capitalised, may_be_speaker
from mentionary.formats.conversation.turns import CLOCK, INVISIBLE

_LINE_BREAK_TAG = re.compile(r"<br\s?/?>|</(?:p|div)>", re.IGNORECASE)
_STYLING = re.compile(r"</?(?:b|i|em|strong|p|div|span)(?: \w+=[^<>]{0,200})?>|\x1b\[[\d;]*m")
_FENCE = re.compile(r"```\w*")
_MARKUP = re.compile(
    r"""^ (?: >+\s+ | (?P<item> [-*•]+\s+ | \d{1,4}[.)]\s+(?=[^:]{1,60}:) ) )?
          (?: (?P<mark> \*\* | [*_](?=[^*_]{1,150}(?:[*_][:.]|[:.][*_])) )  # a bold or italic label
              (?P<label> [^*]{1,200}? ) (?P=mark) )?
    """,
    re.VERBOSE,
)
_NUMBERED = re.compile(r"\d{1,4}[.)]\s")
_LINE_NUMBER = re.compile(r"(\d{1,5})(?:\s+|$)")
_DATE = re.compile(rf"^([\[(]?)\d{{1,4}}[-./]\d\d?[-./]\d{{1,4}},?[ T](?={CLOCK})")
_HALF_DAY = re.compile(r"(?i)(?<![\d:])(\d\d?):(\d\d)(:\d\d)?\s?([ap])\.?m\b\.?")
_STAMP = re.compile(  # where a time is the turn's, and no part of what is said
    rf"""  ^[\[(]? {CLOCK} \s?\w\.?\w\b\.?
         | ^[^:]{{1,60}} (?: [\[(] {CLOCK} \s?\w\w [\])] | \s\s {CLOCK} \s?\w\w $ )
    """,
    re.VERBOSE,
)
_QUESTION_OR_ANSWER = re.compile(
    r"(?P<label>(?i:question|answer)(?=\.\s)|[QA])"
    r"(?:\d{0,3}[.)]\s*+(?![A-Z]\.)|:\s*|\s{2,}|\t|\s(?=[A-Z]))"
)
_EXAMINER = re.compile(r"(?:[A-Z-]+ ){0,4}BY [A-Z][A-Z. '-]{1,60}:")
_COLON_LABEL = re.compile(r"[^:]{1,60}:(?:\s|$)")
# Labels that are marked by something other than a colon.
_TIME = rf"(?P<time>(?:\[?{CLOCK}\]?\s++)?)"
_SPEECH = rf"(?!{CLOCK}$)(?P<speech>\S.*)"
_MARKED_LABELS = [
    # Round brackets mostly hold a stage direction, so only a numbered speaker is a label there.
    re.compile(rf"{_TIME}\((?P<label>(?i:speaker|spk)[ _]?(?:\d{{1,3}}|[A-Z?]))\)\s*+{_SPEECH}"),
    re.compile(rf"{_TIME}[\[<](?P<label>[^\d\[\]<>][^\[\]<>]{{0,60}})[\]>]\s++{_SPEECH}"),
    re.compile(
        rf"(?P<label>[^\d\t:][^\t:]{{0,60}}?)(?:\s{{2,9}}|\t)(?P<time>{CLOCK}\s)\s*+{_SPEECH}"
    ),
    re.compile(rf"{_TIME}(?P<label>[^\d\t:][^\t:]{{0,60}}?)(?:\t++| [-–—] ){_SPEECH}"),
]
_PLAY_LABEL = re.compile(
    r"""(?P<time>)
        (?P<label> (?:(?i:mrs?|ms|dr|st|prof|rev|hon|sen|rep|gen|capt|col|lt|sgt|mme)\.\s){0,2}+
                   [^\W_][^.:!?,\[(]{1,50}? (?:\s[\[(][^\])]{1,60}[\])])? )
        \. (?P<gap>[—–]|\s++|$) (?P<speech>.*)
    """,
    re.VERBOSE,
)


class Line(NamedTuple):
    """A line of a transcript.

    Attributes:
        text: The line without its markup.
        is_item: Whether it had a bullet, or a number before a label.
        is_numbered: Whether it had a number, as an item of a list does.
    """

    text: str
    is_item: bool = False
    is_numbered: bool = False


def plain_lines(text: str) -> list[str]:
    """The lines of a `text`, without the HTML and colour codes that a help desk or a log leaves."""
    with_line_breaks = _LINE_BREAK_TAG.sub("\n", text)
    return _STYLING.sub("", with_line_breaks).splitlines()


def usual_lines(written: Sequence[str]) -> list[Line]:
    """Bring the lines of a transcript into the usual form.

    Bullets, bold type, line numbers and dates go, and spaces become single. A label that is marked
    by brackets, a tab, a dash or a full stop gets a colon, as do a deposition's `Q.` and `A.`.

    Args:
        written: The lines as they stand in the file.
    """
    texts = [line.translate(INVISIBLE).strip() for line in written]
    texts = [text for text in texts if not _FENCE.fullmatch(text)]
    bare_lines = [_without_markup(text) for text in _without_numbers(texts)]
    texts = _with_questions([line.text for line in bare_lines])
    for pattern in _MARKED_LABELS:
        matches = [_labelled(pattern, text) for text in texts]
        texts = _with_colons(texts, matches)
    texts = _with_colons(texts, _play_labels(texts))
    lines = []
    for line, text in zip(bare_lines, texts, strict=True):
        lines.append(line._replace(text=" ".join(text.split())))
    return lines


def whole_day(text: str) -> str:
    """A `text` with each time such as "1:02 PM" on the 24-hour clock, as "13:02:00"."""

    def converted(time: re.Match[str]) -> str:
        hour = int(time[1]) % 12 + (12 if time[4] in "pP" else 0)
        return f"{hour}:{time[2]}{time[3] or ':00'}"

    return _HALF_DAY.sub(converted, text)


def is_examiner(line: str) -> bool:
    """Whether a `line` says who asks the next questions of a deposition: "BY MR. SMITH:"."""
    return bool(_EXAMINER.fullmatch(line))


def _without_numbers(lines: list[str]) -> list[str]:
    """The lines of a court's transcript without their numbers and the blank lines between them."""
    matches = [_LINE_NUMBER.match(line) for line in lines]
    numbers = [int(match[1]) for match in matches if match]
    consecutive = sum(second == first + 1 for first, second in pairwise(numbers))
    if consecutive < 2 or 2 * consecutive <= _count_filled(lines):
        return lines
    unnumbered = []
    for line, match in zip(lines, matches, strict=True):
        if line:
            unnumbered.append(line[match.end() :] if match else line)
    return unnumbered


def _without_markup(line: str) -> Line:
    markup = _MARKUP.match(line)
    assert markup  # every part of it is optional
    text = (markup["label"] or "") + line[markup.end() :]
    if text.count("**") == 1:  # bold type that runs over several lines
        text = text.removeprefix("**").removesuffix("**")
    text = _DATE.sub(r"\1", text)
    text = _STAMP.sub(lambda stamp: whole_day(stamp[0]), text, count=1)
    return Line(text, is_item=bool(markup["item"]), is_numbered=bool(_NUMBERED.match(line)))


def _with_questions(lines: list[str]) -> list[str]:
    """The lines with a colon after `Q.` and `A.`. Without a `Q.`, an `A.` is an item of a list."""
    matches = [_QUESTION_OR_ANSWER.match(line) for line in lines]
    found = [match for match in matches if match]
    if len({match["label"][0].upper() for match in found}) < 2:
        return lines
    # Where some labels have a mark, such as a full stop, "A Ford" is no answer.
    has_marks = any(match[0][1:].strip() for match in found)
    rewritten = []
    for line, match in zip(lines, matches, strict=True):
        if match and not (has_marks and match[0][1:] == " "):
            line = f"{match['label']}: {line[match.end() :]}"
        rewritten.append(line)
    return rewritten


def _labelled(pattern: re.Pattern[str], line: str) -> re.Match[str] | None:
    match = pattern.fullmatch(line)
    return match if match and may_be_speaker(match["label"]) else None


def _play_labels(lines: list[str]) -> list[re.Match[str] | None]:
    """For each line, its match if it opens with a name and a full stop, as in a play.

    That is also the form of a short sentence, so some such label must recur or be set apart.
    """
    found = {}
    for position, line in enumerate(lines):
        match = _labelled(_PLAY_LABEL, line)
        if match and match["label"][0].isupper():
            found[position] = match
    # A label may stand alone on its line only if most do.
    with_speech = {position: match for position, match in found.items() if match["speech"]}
    if 2 * len(with_speech) >= len(found):
        found = with_speech
    counts = Counter(match["label"] for match in found.values())

    def is_clear(match: re.Match[str]) -> bool:
        label = match["label"]
        is_set_apart = label.split()[-1].isupper() or match["gap"] not in ("", " ")
        return counts[label] > 1 or (is_set_apart and is_capitalised(label))

    matches: list[re.Match[str] | None] = [None] * len(lines)
    if any(is_clear(match) for match in found.values()):
        for position, match in found.items():
            is_mid_sentence = position > 0 and lines[position - 1][-1:].isalnum()
            is_likely = match["speech"] and is_capitalised(match["label"]) and not is_mid_sentence
            if is_likely or is_clear(match):
                matches[position] = match
    return matches


def _with_colons(lines: list[str], matches: list[re.Match[str] | None]) -> list[str]:
    """The lines with a colon after each label that matched, if such labels are the file's style."""
    if not _is_file_style(lines, matches):
        return lines
    rewritten = []
    for line, match in zip(lines, matches, strict=True):
        rewritten.append(f"{match['time']}{match['label']}: {match['speech']}" if match else line)
    return rewritten


def _is_file_style(lines: list[str], matches: list[re.Match[str] | None]) -> bool:
    """Whether the matched labels open most lines or, where lines are wrapped, most paragraphs."""
    found = [match for match in matches if match]
    with_own_label = sum(bool(_COLON_LABEL.match(match["speech"])) for match in found)
    if len(found) < 2 or 2 * with_own_label > len(found):
        return False  # as in "[laughs] Ines: text" or "Ines - Sales: text"
    filled = _count_filled(lines)
    if 2 * len(found) > filled:
        return True

    colon_labels = 0
    paragraphs = 0  # without a play's directions and headings
    labelled_paragraphs = 0
    for position, (line, match) in enumerate(zip(lines, matches, strict=True)):
        if not match and _COLON_LABEL.match(line):
            colon_labels += 1
        opens_paragraph = line and (position == 0 or not lines[position - 1])
        is_direction_or_heading = line.startswith(("[", "(")) or line.isupper()
        if opens_paragraph and (match or not is_direction_or_heading):
            paragraphs += 1
            labelled_paragraphs += bool(match)
    counts = Counter(match["label"] for match in found)
    recurring = sum(count for count in counts.values() if count > 1)
    opens_most_paragraphs = 2 * labelled_paragraphs > max(paragraphs, 2)
    recurs_often = recurring > max(filled / 5, 3)
    return (opens_most_paragraphs or recurs_often) and len(found) > colon_labels


def _count_filled(lines: list[str]) -> int:
    return sum(1 for line in lines if line)
