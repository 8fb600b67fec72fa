"""Exported chats, in which a time stamp opens each message and other lines continue it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from mentionary.document import Document
from mentionary.formats.base.notes import Findings
from mentionary.formats.conversation.turns import CLOCK, INVISIBLE, Conversation, seconds

# Words for a part of the day, by the hour from which their twelve hours run.
_PERIODS = {
    0: r"a\.? ?m\.?|上午|早上|清晨|凌晨|午前|오전|ص|öö|π\.?μ\.?|vorm\.|in the morning|da manhã",
    6: r"中午",
    12: r"p\.? ?m\.?|下午|傍晚|午後|오후|م|ös|μ\.?μ\.?|nachm\.|in the afternoon|da tarde",
    18: r"晚上|in the evening|at night|da noite",
}
_PERIOD = "|".join([*_PERIODS.values(), r"[^\W\d]{1,8}\.?"])  # or a word such as "klo" or "Uhr"
_DATE = r"\d{1,4}[-./] ?\d\d?[-./] ?\d{1,4}\.?(?: [^\W\d]{1,2}\.?(?=[,،]))? ?[,،]?"
_TIME = (
    rf"(?:(?P<before>{_PERIOD}) ?)?(?P<hour>\d\d?)(?:[:.]| ?h ?)(?P<minute>\d\d)"
    rf"(?:[:.](?P<second>\d\d))?(?: ?(?P<after>{_PERIOD}))?"
)
_MESSAGE = r"(?P<body>(?:(?:~ ?)?(?P<sender>.{1,100}?):(?: |$))?(?P<text>.*))"
_ZOOM = r" From (?P<body>(?P<sender>.{1,100}?)(?: to [^:]{1,100})? ?:(?P<text>.*))"
_WHISPER = (
    rf"\[(?P<clock>{CLOCK}) --> {CLOCK}\] "
    r"(?P<body>\((?:(?P<sender>speaker \d)|speaker \?)\)(?P<text>.*))"
)


class _Layout(NamedTuple):
    """An app's layout: its name in the note on a file, and the line that opens a message."""

    name: str
    opening: re.Pattern[str]


def _layout(name: str, opening: str) -> _Layout:
    return _Layout(name, re.compile(opening, re.IGNORECASE))


_LAYOUTS = [
    _layout("Zoom's", rf"(?:{_DATE} )?(?P<clock>{CLOCK}){_ZOOM}"),
    _layout("Zoom's", rf"(?:{_DATE} )?{_TIME}{_ZOOM}"),
    _layout("WhatsApp's", rf"{_DATE} {_TIME} [-–] {_MESSAGE}"),  # Android
    _layout("WhatsApp's", rf"{_TIME}, {_DATE} [-–] {_MESSAGE}"),  # Android in Vietnam
    _layout("WhatsApp's", rf"\[{_DATE} {_TIME}\]:? {_MESSAGE}"),  # an iPhone
    _layout("WhatsApp's", rf"{_DATE} {_TIME}: (?=.{{1,100}}: ){_MESSAGE}"),  # an older iPhone
    _layout("WhatsApp's", rf"\[{_TIME}, {_DATE}\] {_MESSAGE}"),  # copied from the screen
    _layout("whisper.cpp's", _WHISPER),
]
_NOTICE = re.compile(
    r"\b(?:added|changed|created|joined|left|pinned|removed|turned|encrypted|admin|security code)\b"
)
_ATTACHMENT = re.compile(r"omitted|<|deleted|https?:")
_LONGEST_SENDER = 10  # words
_MARK = "\u200e"  # an iPhone puts it before whatever the app wrote itself


class _Message(NamedTuple):
    """One message of a chat.

    Attributes:
        sender: Who it is filed under, or "".
        lines: Its text.
        time: When it was sent, in seconds from midnight. None for text above the first message.
        is_marked: Whether it has `_MARK`, and so was written by the app.
    """

    sender: str
    lines: list[str]
    time: float | None = None
    is_marked: bool = False


def parse_chat(lines: Sequence[str], identifier: str | None, found: Findings) -> Document | None:
    """Read a chat in the layout of its first time stamp. A notice is a turn with no speaker.

    Args:
        lines: The lines of the file.
        identifier: The document's id.
        found: Collects the layout, and the number of notices such as "Ravi added Tom".

    Returns:
        The conversation, with times in seconds from midnight, or None if this is no such chat.
    """
    layout = _first_layout(lines)
    if layout is None:
        return None
    messages = _messages(lines, layout.opening)
    if not _is_chat(messages, lines):
        return None
    # An iPhone files the first notice under the group's name, which never writes itself.
    writers = {message.sender for message in messages if not message.is_marked}
    group = None if messages[0].sender in writers else messages[0].sender
    conversation = Conversation()
    for message in messages:
        text = " ".join(line for line in message.lines if line)
        is_by_group = message.sender == group and not _ATTACHMENT.search(text)
        is_notice = not message.sender or is_by_group or _is_filed_notice(message, text)
        conversation.add(text, [] if is_notice else [message.sender], message.time)
        if is_notice and message.time is not None:
            found.count("system notice")
    found.remark(f"{layout.name} layout")
    return conversation.document(identifier)


def _first_layout(lines: Sequence[str]) -> _Layout | None:
    for line in map(_plain, lines):
        for layout in _LAYOUTS:
            if layout.opening.match(line):
                return layout
    return None


def _is_chat(messages: Sequence[_Message], lines: Sequence[str]) -> bool:
    """Whether enough of the stamped lines have a sender."""
    sent = sum(bool(message.sender) for message in messages)
    # A log with the same stamps may mark its speakers otherwise, as in "[Tom] text".
    unsent = [message.lines[0] for message in messages if not message.sender]
    marked_otherwise = sum(line.startswith(("<", "[")) for line in unsent)
    is_whole_file = 2 * len(messages) > sum(bool(line) for line in lines)
    return sent > marked_otherwise and (sent >= 2 or is_whole_file)


def _messages(lines: Sequence[str], opening_line: re.Pattern[str]) -> list[_Message]:
    messages: list[_Message] = []
    for written in lines:
        line = _plain(written)
        opening = opening_line.match(line)
        if opening and opening["sender"] and _is_notice(opening["sender"]):
            messages.append(_Message("", [opening["body"]], _time(opening)))
        elif opening:
            sender = (opening["sender"] or "").strip()
            text = opening["text"].strip()
            after_mark = written.partition(f": {_MARK}")[2]
            is_marked = bool(text) and _plain(after_mark) == text
            messages.append(_Message(sender, [text], _time(opening), is_marked))
        elif messages:
            messages[-1].lines.append(line)
        elif line:
            messages.append(_Message("", [line]))
    return messages


def _plain(line: str) -> str:
    return " ".join(line.translate(INVISIBLE).split())


def _time(stamp: re.Match[str]) -> float:
    """The seconds from midnight of a message's time stamp."""
    if "clock" in stamp.re.groupindex:
        return seconds(stamp["clock"])
    hour = int(stamp["hour"])
    period = stamp["after"] or stamp["before"] or ""
    for first_hour, words in _PERIODS.items():
        if re.fullmatch(words, period, re.IGNORECASE):
            hours_into_period = (hour - first_hour) % 12
            hour = (first_hour + hours_into_period) % 24
    return seconds(f"{hour}:{stamp['minute']}:{stamp['second'] or 0}")


def _is_filed_notice(message: _Message, text: str) -> bool:
    """Whether a message is a notice that an iPhone filed under the person whom it concerns."""
    if text.startswith("Messages and calls are end-to-end"):
        return True
    is_about_sender = text.startswith(f"{message.sender} ")
    has_notice_word = bool(_NOTICE.search(text)) and not text.startswith("I ")
    return message.is_marked and (is_about_sender or has_notice_word)


def _is_notice(before_colon: str) -> bool:
    """Whether the colon is inside a notice, as in: Ravi created group "Trip: Rome"."""
    words = before_colon.split()
    has_open_quote = sum(before_colon.count(mark) for mark in '"“”„«»') % 2 == 1
    has_notice_word = bool(_NOTICE.search(" ".join(words[1:-1])))
    return has_open_quote or has_notice_word or not 0 < len(words) <= _LONGEST_SENDER
