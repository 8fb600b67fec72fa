"""Errors that name an option, and checks of what a Python caller passes."""

import re
from collections.abc import Collection
from numbers import Integral, Real

from mentionary.errors import MentionaryError

# How Python spells a flag, where that is more than its name with underscores.
_KEYWORDS = (
    (r"--column (\w+)=(\w+)", r'columns={"\1": "\2"}'),
    (r"--format (\w+)", r'format="\1"'),
    (r"--separator ('.')", r"separator=\1"),
    (r"--sheet \(for a lexicon, --lexicon-sheet\)", "sheet="),
    (r"--skip-bad", "on_error="),
    (r"--text-column", "text_columns="),
    (r"--(encoding|type)\b", r"\1="),
    (r"--(id|speaker|conversation)-column", r"\1_column="),
    (r"--out-format", "`format`"),
    (r"--out\b", "`path`"),
)
# A flag, or else a quotation, which is the user's own text and is left alone.
_FLAG_OR_QUOTATION = re.compile(r"""(?<!\S)--([a-z][a-z-]*)|(?<!\w)'[^']*'|"[^"]*\"""")


class ArgumentError(MentionaryError):
    """An error whose message names the command's flags. In Python it names arguments instead."""

    def for_command(self) -> str:
        """The message as it was written."""
        return str(self.args[0])

    def __str__(self) -> str:
        """The message with `date_order` in place of --date-order, and so on."""
        message = str(self.args[0])
        for flag, keyword in _KEYWORDS:
            message = re.sub(flag, keyword, message)
        return _FLAG_OR_QUOTATION.sub(_as_keyword, message)


def check_score(name: str, value: object) -> None:
    """Check that an argument is None, or a number from 0 to 1.

    Args:
        name: The argument's name in Python.
        value: What the caller passed.

    Raises:
        ArgumentError: If it is anything else.
    """
    if value is None:
        return
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) <= 1:
        raise _wrong_value(name, value, "a number from 0 to 1")


def check_count(name: str, value: object, least: int = 0) -> None:
    """Check that an argument is None, or a whole number.

    Args:
        name: The argument's name in Python.
        value: What the caller passed.
        least: The smallest number that is allowed.

    Raises:
        ArgumentError: If it is anything else.
    """
    if value is None:
        return
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise _wrong_value(name, value, f"a whole number, {least} or more")


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    """Check that an argument is None, or one of some strings.

    Args:
        name: The argument's name in Python.
        value: What the caller passed.
        choices: The values that are allowed.

    Raises:
        ArgumentError: If it is anything else.
    """
    if value is not None and value not in tuple(choices):
        raise _wrong_value(name, value, f"one of {', '.join(choices)}")


def _wrong_value(name: str, value: object, expected: str) -> ArgumentError:
    return ArgumentError(f"{_flag(name)} must be {expected}, not {value!r:.40}.")


def _flag(keyword: str) -> str:
    return "--" + keyword.replace("_", "-")


def _as_keyword(match: re.Match[str]) -> str:
    flag_name = match[1]
    if flag_name is None:
        return match[0]
    return f"`{flag_name.replace('-', '_')}`"
