"""How long work tells its caller what it is doing."""

import logging

logger = logging.getLogger("mentionary")


class Progress:
    """Sends notes to the `mentionary` logger. The command line draws bars instead."""

    def note(self, message: str) -> None:
        """Say something that the user may want to know."""
        logger.info(message)

    def advance(self, task: str, done: int, total: int | None = None) -> None:
        """Report that `done` units of a task are finished."""


def counted(count: int, noun: str) -> str:
    """A count and a regular noun, as in "1 document" or "2,000 documents"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
