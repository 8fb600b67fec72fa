"""Passing the library's logged warnings on to the request that caused them."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from mentionary.formats.base.notes import Notes
from mentionary.utils.progress import logger

_listener: ContextVar[Notes | None] = ContextVar("listener", default=None)


class _Forwarder(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if notes := _listener.get():
            notes.warn(record.getMessage())


logger.addHandler(_Forwarder(logging.WARNING))


@contextmanager
def warnings_to(notes: Notes) -> Iterator[None]:
    """Copy to `notes` the warnings that this thread logs meanwhile."""
    earlier = _listener.set(notes)
    try:
        yield
    finally:
        _listener.reset(earlier)
