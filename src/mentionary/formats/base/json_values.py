"""Reading JSON with line numbers in its errors, and converting values to what JSON can hold."""

import json
import math
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import date, time
from decimal import Decimal
from typing import Any

from mentionary.document import TypedText
from mentionary.errors import MentionaryError
from mentionary.formats.base.lines import Lines

_MAX_DEPTH = 100
_BEFORE_AN_ITEM = re.compile(r"[ \t\r\n]*[\[,][ \t\r\n]*")


def json_lines(lines: Lines) -> Iterator[Any]:
    """Stream the values of a JSON Lines file.

    Args:
        lines: The file. Blank lines are passed over, and a line that is not JSON is rejected.
    """
    for line in lines.readable():
        if line.isspace():
            continue
        try:
            yield json.loads(line.removeprefix("\ufeff"))
        except (ValueError, RecursionError) as error:
            problem = getattr(error, "msg", "too large or nested too deeply")
            lines.reject(lines.error(f"not JSON ({problem}). Write one object on each line."))


def json_items(lines: Lines) -> Iterator[Any]:
    """Yield the items of a JSON file's list, or its one value if that is no list.

    Args:
        lines: The file. Its `number` is set to the line on which each item starts.

    Raises:
        MentionaryError: If the file is not JSON, or is too large.
    """
    text = lines.rest()
    decoder = json.JSONDecoder()
    try:
        content = decoder.decode(text)
    except json.JSONDecodeError as error:
        problem = f"not JSON ({error.msg}). For one record a line, use --format jsonl."
        raise lines.error(problem, error.lineno) from error
    except (ValueError, RecursionError) as error:
        raise lines.error("the JSON is too large or nested too deeply.", 1) from error

    lines.number = 1
    if not isinstance(content, list):
        yield content
        return

    # The decoder keeps no positions, so each item is decoded again to find where it ends.
    start = 0
    end = 0
    for item in content:
        separator = _BEFORE_AN_ITEM.match(text, end)
        assert separator, "a list that was decoded has a bracket or a comma before each item"
        lines.number += text.count("\n", start, separator.end())
        start = separator.end()
        _, end = decoder.raw_decode(text, start)
        yield item


def plain_value(value: Any, depth: int = 0) -> Any:
    """Convert a cell or a field to what JSON can hold. Dates become ISO text, and NaN null.

    Args:
        value: Any value, also one of NumPy or pandas.
        depth: How many lists and mappings enclose it.

    Raises:
        MentionaryError: If it is nested too deeply.
    """
    if depth > _MAX_DEPTH:
        raise MentionaryError(f"a field is nested over {_MAX_DEPTH} deep. Leave it out.")
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {str(name): plain_value(item, depth + 1) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain_value(item, depth + 1) for item in value]
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays
        return plain_value(value.tolist(), depth + 1)
    if type(value).__name__ in ("NAType", "NaTType"):  # pandas' missing values
        return None
    if isinstance(value, date | time):
        return TypedText(value.isoformat(), value)
    if isinstance(value, Decimal) and value.is_finite():
        return TypedText(str(value), float(value))
    return str(value)


@contextmanager
def expecting(what: str) -> Iterator[None]:
    """Wrap code that picks another tool's JSON apart, so that a wrong shape gets a message.

    Args:
        what: The shape that the code expects, such as "a Label Studio task".

    Raises:
        MentionaryError: In place of a `KeyError`, a `TypeError` and the like.
    """
    try:
        yield
    except KeyError as error:
        raise MentionaryError(f"expected {what}, but {error} is missing.") from error
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise MentionaryError(f"expected {what}, but {error}.") from error
