"""How long work tells its caller what it is doing."""

import logging

logger = logging.getLogger("mentionary")


class Progress:
    """Sends notes and warnings to the `mentionary` logger. Subclass it to show them otherwise."""

    def note(self, message: str) -> None:
        """Say something that the user may want to know."""
        logger.info(message)

    def warn(self, message: str) -> None:
        """Say something that may make the result wrong."""
        logger.warning(message)

    def advance(self, task: str, done: int, total: int | None = None) -> None:
        """Report how far a task has come. This class shows nothing; the command draws a bar.

        Args:
            task: Its name, such as "Fine-tuning".
            done: How many of its units are finished.
            total: How many there are, if that is known.
        """


def counted(count: int, noun: str) -> str:
    """A count and a regular noun, as in "1 document" or "2,000 documents"."""
    ending = "" if count == 1 else "s"
    return f"{count:,} {noun}{ending}"
