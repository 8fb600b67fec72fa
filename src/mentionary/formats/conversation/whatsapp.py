"""WhatsApp's exported chats.

Android writes `3/4/24, 10:01 AM - Ines: text`, and an iPhone `[3/4/24, 10:01:05] Ines: text`, with
the date and time in the form of the phone's region. A line without them continues a message.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from mentionary.document import Document
from mentionary.formats.base.notes import Findings
from mentionary.formats.conversation.turns import INVISIBLE, Conversation, hour_of_day

_STAMP = re.compile(
    r"""(?P<bracket>\[)? \d{1,4} [-./]\s? \d\d? [-./]\s? \d{1,4} \.? \s?,? \s (?:[^\W\d]{1,4}\.?\s)?
        (?P<hour>\d\d?) [:.] (?P<minute>\d\d) (?:[:.](?P<second>\d\d))?
        (?:\s?(?P<half>[ap])\.?\s?m\.? | \s[^\W\d]{1,8}\.?)?
        (?(bracket) \]:?\s | \s[-–]\s ) (?![<\[])
    """,
    re.VERBOSE | re.IGNORECASE,
)
_COPIED = re.compile(r"^\[(\d\d?:\d\d[^,\]]{0,9}), ([\d./-]{6,10})\]")  # has the time first
_SENDER = re.compile(r"(?:~\s?)?(.{1,100}?):(?:\s|$)")
_NOTICE = re.compile(
    r"\b(?:added|changed|created|joined|left|pinned|removed|turned|encrypted|admin|security code)\b"
)
_ATTACHMENT = re.compile(r"omitted|<|deleted|https?:")
_MARK = "\u200e"  # an iPhone puts it before whatever the app wrote itself


class _Message(NamedTuple):
    sender: str
    lines: list[str]
    time: float | None = None
    is_marked: bool = False


def parse_chat(lines: Sequence[str], identifier: str | None, found: Findings) -> Document | None:
    """Read a WhatsApp chat. A system notice ("Ravi added Tom") is a turn with no speaker.

    Args:
        lines: The lines of the file.
        identifier: The document's id.
        found: Told the number of notices.

    Returns:
        The conversation, with times in seconds from midnight, or None if this is no such chat.
    """
    messages = _messages(lines)
    sent = sum(bool(message.sender) for message in messages)
    if sent < 2 and not (sent and 2 * len(messages) > sum(map(bool, lines))):
        return None
    writers = {message.sender for message in messages if not message.is_marked}
    group = None if messages[0].sender in writers else messages[0].sender
    conversation = Conversation()
    for sender, parts, time, is_marked in messages:
        text = " ".join(filter(None, parts))
        is_by_app = _is_filed_notice(sender, text, is_marked) or (
            sender == group and not _ATTACHMENT.search(text)
        )
        speakers = [sender] if sender and not is_by_app else []
        conversation.add(text, speakers, time)
        if time is not None and not speakers:
            found.count("system notice")
    found.remark("WhatsApp's layout")
    return conversation.document(identifier)


def _messages(lines: Sequence[str]) -> list[_Message]:
    messages: list[_Message] = []
    for written in lines:
        line = _COPIED.sub(r"[\2, \1]", " ".join(written.translate(INVISIBLE).split()))
        if stamp := _STAMP.match(line):
            minutes = 60 * hour_of_day(stamp["hour"], stamp["half"]) + int(stamp["minute"])
            time, rest = 60.0 * minutes + int(stamp["second"] or 0), line[stamp.end() :].strip()
            sender = _SENDER.match(rest)
            if sender and not _is_notice(sender[1]):
                is_marked = written.partition(": ")[2].startswith(_MARK)
                messages.append(
                    _Message(sender[1].strip(), [rest[sender.end() :]], time, is_marked)
                )
            else:
                messages.append(_Message("", [rest], time))
        elif messages:
            messages[-1].lines.append(line)
        elif line:
            messages.append(_Message("", [line]))
    return messages


def _is_filed_notice(sender: str, text: str, is_marked: bool) -> bool:
    """An iPhone files a notice under the group's name, or under that of whom it concerns."""
    if text.startswith("Messages and calls are end-to-end encrypted"):
        return True
    if text.startswith(f"{sender} "):
        return bool(_NOTICE.match(text, len(sender) + 1))
    return is_marked and not text.startswith("I ") and bool(_NOTICE.search(text))


def _is_notice(before_colon: str) -> bool:
    """Whether the colon is inside a notice, as in: Ravi created group "Trip: Rome"."""
    words = before_colon.split()
    has_open_quote = sum(map(before_colon.count, '"“”„«»')) % 2 == 1
    is_told = len(words) > 2 and _NOTICE.search(" ".join(words[1:-1]))
    return has_open_quote or bool(is_told) or not 0 < len(words) <= 10
