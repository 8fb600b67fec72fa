"""Numbers and dates that are written as text, so that a table can give them their types back."""

import re
from datetime import date, datetime, time
from typing import Any

from mentionary.document import TypedText

_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,18}")
_DECIMAL = re.compile(r"-?[0-9]+\.[0-9]+")
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_DATE_AND_TIME = re.compile(
    rf"{_DATE.pattern}[T ]"
    r"[0-9]{2}:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]+)?)?"
    r"(?:Z|[+-][0-9]{2}:[0-9]{2})?"
)
_TIME_OF_DAY = re.compile(r"[0-9]{2}:[0-9]{2}:[0-9]{2}(?:\.[0-9]{6})?")
_MAX_LENGTH = 40  # characters of a number or a date


def typed_text(text: str) -> str:
    """Attach its value to a text that spells a number, or an ISO 8601 date or time.

    Args:
        text: A cell of a table.

    Returns:
        A `TypedText`, or else the text unchanged. Writing the value back must lose nothing, so
        "007", "1.10" and "1e5" stay plain text.
    """
    # Most cells are words, which this rules out quickly.
    if not text or len(text) > _MAX_LENGTH or text[0].isalpha() or not text[-1].isalnum():
        return text
    if _INTEGER.fullmatch(text):
        return TypedText(text, int(text))
    if _DECIMAL.fullmatch(text) and str(float(text)) == text:
        return TypedText(text, float(text))
    try:
        if _DATE.fullmatch(text):
            return TypedText(text, date.fromisoformat(text))
        if _DATE_AND_TIME.fullmatch(text):
            return TypedText(text, datetime.fromisoformat(text))
        if _TIME_OF_DAY.fullmatch(text):
            return TypedText(text, time.fromisoformat(text))
    except ValueError:  # such as a 13th month
        return text
    return text


def typed_value(cell: Any) -> Any:
    """The number or date that a `TypedText` spells. Any other `cell` is returned unchanged."""
    return cell.value if isinstance(cell, TypedText) else cell
