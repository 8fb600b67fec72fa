"""Wording a reader's errors for Python, whose keywords differ from the command's flags."""

from collections.abc import Iterator
from contextlib import contextmanager

from mentionary.errors import MentionaryError
from mentionary.utils.arguments import ArgumentError


@contextmanager
def naming_keywords() -> Iterator[None]:
    """Raise any `MentionaryError` as an `ArgumentError`."""
    try:
        yield
    except ArgumentError:
        raise
    except MentionaryError as error:
        raise ArgumentError(str(error)) from error
