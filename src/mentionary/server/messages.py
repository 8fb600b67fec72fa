"""Passing the library's warnings and errors on to the request that caused them."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from mentionary.errors import MentionaryError
from mentionary.formats.base.notes import Notes
from mentionary.formats.base.options import ChoiceError
from mentionary.utils.progress import logger

# The command's flags that the page has a control for, and the arguments that they set.
_ARGUMENT_OF_FLAG = {
    "--format": "format",
    "--text-column": "text_columns",
    "--speaker-column": "speaker_column",
    "--conversation-column": "conversation_column",
    "--sheet": "sheet",
    "--encoding": "encoding",
}
_FLAG = re.compile("|".join(_ARGUMENT_OF_FLAG))
_SENTENCE_END = re.compile(r"(?<=\.) (?=[A-Z])")
_listener: ContextVar[Notes | None] = ContextVar("listener", default=None)


class _WarningForwarder(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        notes = _listener.get()
        if notes is not None:
            notes.warn(record.getMessage())


logger.addHandler(_WarningForwarder(logging.WARNING))


@contextmanager
def warnings_to(notes: Notes) -> Iterator[None]:
    """Copy to `notes` the warnings that this thread logs within the block."""
    earlier = _listener.set(notes)
    try:
        yield
    finally:
        _listener.reset(earlier)


def for_the_page(problem: str | MentionaryError) -> dict[str, Any]:
    """Reword a reader's message, with the page's controls in place of the command's flags.

    Args:
        problem: A note, a warning or an error.

    Returns:
        Under "detail", the message without the sentences that name a flag. Under "choose", each
        argument of `read_documents` that may help, with the values that are known to exist.
    """
    message = str(problem)
    opening, *advice = _SENTENCE_END.split(message)
    choose: dict[str, list[str]] = {_ARGUMENT_OF_FLAG[flag]: [] for flag in _FLAG.findall(message)}
    for cause in _causes(problem):
        if isinstance(cause, ChoiceError) and cause.option in _ARGUMENT_OF_FLAG.values():
            choose[cause.option] = list(cause.choices)
            advice = []  # it lists the values, which may have full stops in them

    opening = _FLAG.sub(_flag_in_words, opening)
    advice = [sentence for sentence in advice if not _FLAG.search(sentence)]
    return {"detail": " ".join([opening, *advice]), "choose": choose}


def _causes(problem: str | BaseException) -> Iterator[BaseException]:
    """An error, the error that it was raised from, and so on."""
    cause = problem if isinstance(problem, BaseException) else None
    while cause is not None:
        yield cause
        cause = cause.__cause__ or cause.__context__


def _flag_in_words(flag: re.Match[str]) -> str:
    """Such as "the text column" for --text-column."""
    return "the " + flag[0].removeprefix("--").replace("-", " ")
