"""Slack's export: `users.json`, and a folder for each channel with a file for each day."""

import html
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from mentionary.document import Document
from mentionary.formats.base.json_values import expecting, json_items
from mentionary.formats.base.lines import open_lines
from mentionary.formats.base.notes import Findings
from mentionary.formats.base.options import ReadOptions
from mentionary.formats.conversation.turns import Conversation

_DAY = re.compile(r"\d{4}-\d\d-\d\d\.json")
_MESSAGE = re.compile(rb'(?s)(?=.*"type":\s*"message").*"ts":\s*"\d+\.\d+"')
_NOTICE = re.compile(r"(?:channel|group|pinned|reminder)_|bot_(?:add|remove)|tombstone")  # subtypes
_REFERENCE = re.compile(r"<([@#!]?)([^<>|]*)(?:\|([^<>]*))?>")  # a user, channel, group or link
_HEAD_BYTES = 2**16
_SECONDS_A_DAY = 86_400


def channel_of(path: Path) -> Path | None:
    """The channel's folder, if the file at a `path` holds a day of Slack's messages."""
    with suppress(OSError):  # reading it will name the cause
        if _DAY.fullmatch(path.name) and path.is_file():
            with path.open("rb") as file:
                if _MESSAGE.match(file.read(_HEAD_BYTES)):
                    return path.absolute().parent
    return None


def is_bookkeeping(path: Path) -> bool:
    """Whether a `path` is one of an export's lists of users, channels, canvases and the like."""
    if path.suffix != ".json" or _DAY.fullmatch(path.name):
        return False
    for folder in path.absolute().parents[:2]:
        has_channel_list = (folder / "channels.json").exists()
        if has_channel_list and any(channel_of(day) for day in folder.glob("*/*.json")):
            return True
    return False


def read_channel(
    channel: Path, days: Iterable[Path], options: ReadOptions, found: Findings
) -> Iterator[Document]:
    """Read each thread as a conversation, and the other messages of each day as one more.

    Args:
        channel: The channel's folder.
        days: The files to read, one for each day. A thread may run over several.
        options: What the caller said about reading.
        found: Collects the number of notices, which are left out.

    Raises:
        MentionaryError: A file is not JSON, or a message is malformed.
    """
    names = dict(_user_names(channel.parent, options))
    conversations: defaultdict[str, Conversation] = defaultdict(Conversation)
    dates: dict[str, str] = {}
    for day in days:
        with open_lines(day, options) as lines:
            for message in json_items(lines):
                with lines.record(), expecting("a message of Slack"):
                    if _NOTICE.match(message.get("subtype") or ""):
                        found.skip("system notice")
                        continue
                    key = str(message.get("thread_ts", day.stem))
                    dates.setdefault(key, day.stem)
                    _add(message, conversations[key], names)
    for key, conversation in conversations.items():
        meta = {"channel": channel.name, "date": dates[key]}
        yield conversation.document(f"{channel.name}/{key}", meta=meta)


def _user_names(root: Path, options: ReadOptions) -> Iterator[tuple[str, str]]:
    """The id and the name of each user whom the export in a folder lists."""
    for path in (root / "users.json", root / "org_users.json"):
        if not path.is_file():
            continue
        with open_lines(path, options) as lines:
            for user in json_items(lines):
                with lines.record(), expecting("a user of Slack"):
                    yield user["id"], _name(user.get("profile") or {}) or _name(user)


def _name(profile: Any) -> str:
    return str(profile.get("real_name") or profile.get("display_name") or profile.get("name") or "")


def _add(message: Any, conversation: Conversation, names: dict[str, str]) -> None:
    """Add a message to a conversation. `names` has users' names by id, and learns the sender's."""

    def spelled_out(reference: re.Match[str]) -> str:
        sign, target, label = reference.groups()
        return sign.replace("!", "@") + (names.get(target) or label or target).lstrip("@")

    user = str(message.get("user") or "")
    own_name = _name(message.get("user_profile") or message.get("bot_profile") or {})
    if own_name:
        names.setdefault(user or own_name, own_name)
    speaker = str(message.get("username") or names.get(user or own_name) or user)
    attached = (attachment.get("text", "") for attachment in message.get("attachments") or [])
    written = message.get("text") or " ".join(attached)
    text = html.unescape(_REFERENCE.sub(spelled_out, written))
    time_of_day = int(float(message["ts"])) % _SECONDS_A_DAY
    conversation.add(" ".join(text.split()), [speaker] if speaker else [], time_of_day)
