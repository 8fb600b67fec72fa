"""Building HTML, so that users' text can only ever be text."""

import base64
import hashlib
import re
from collections.abc import Iterable
from functools import cache
from html import escape
from pathlib import Path

_UNWRITABLE = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\x7f\ud800-\udfff]")
_LONE_RETURN = re.compile(r"\r(?!\n)")


class Html(str):
    """Markup that is safe as it is. Every other string gets escaped."""


def joined(parts: Iterable[str]) -> Html:
    """Join `parts`, and escape each that is not `Html`."""
    safe_parts = [part if isinstance(part, Html) else _escaped(part) for part in parts]
    return Html("".join(safe_parts))


def shown_text(text: str) -> Html:
    """Escape `text` so that it keeps its length in a browser, and a selection has true offsets.

    A parser would drop the carriage return of a Windows line end.
    """
    escaped = _escaped(_LONE_RETURN.sub("\n", text))
    return Html(escaped.replace("\r", "&#13;"))


def element(tag: str, classes: str, *children: str, **attributes: str) -> Html:
    """Make an element.

    Args:
        tag: Its name.
        classes: Its CSS classes, or "".
        *children: Its content. Each string that is not `Html` is escaped.
        **attributes: An empty one is left out, and `data_keys` is written `data-keys`.
    """
    written = ""
    for name, value in {"class": classes, **attributes}.items():
        if value:
            written += f' {name.replace("_", "-")}="{_escaped(value)}"'
    return Html(f"<{tag}{written}>{joined(children)}</{tag}>")


@cache
def asset(name: str) -> Html:
    """The style sheet or script with this `name`, from the folder `assets`."""
    return Html((Path(__file__).with_name("assets") / name).read_text(encoding="utf-8"))


def policy_hash(source: str) -> str:
    """How a content security policy allows the inline style or script with this `source`."""
    digest = hashlib.sha256(source.encode()).digest()
    return f"'sha256-{base64.b64encode(digest).decode()}'"


def _escaped(text: str) -> str:
    return escape(_UNWRITABLE.sub("\ufffd", text))
