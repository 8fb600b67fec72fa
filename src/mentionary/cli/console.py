"""What the command says on standard error: notes, warnings and progress bars."""

import logging
import os
import re
import time
from types import TracebackType
from typing import Self

from rich import progress as bars
from rich.console import Console
from rich.text import Text

from mentionary.utils.progress import Progress

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_SECONDS_BETWEEN_LOG_LINES = float(os.environ.get("MENTIONARY_LOG_SECONDS", 60))


class _Messages(Console):
    """Standard error. If its reader leaves, as `head` does, the work goes on in silence."""

    def on_broken_pipe(self) -> None:
        self.quiet = True
        os.dup2(os.open(os.devnull, os.O_WRONLY), self.file.fileno())


console = _Messages(stderr=True, soft_wrap=True)


def plain(text: str, style: str = "") -> Text:
    """Wrap users' text so that neither Rich markup nor a terminal's control codes act in it."""
    return Text(_CONTROL_CHARACTERS.sub("\ufffd", text.replace("\r\n", "\n")), style)


def say(message: str, *, label: str = "", style: str = "") -> None:
    """Print a line on standard error.

    Args:
        message: Plain text.
        label: A word to put before it in bold, such as "Error".
        style: The label's Rich style, such as "red".
    """
    prefix = Text(f"{label}: " if label else "")
    prefix.stylize(f"bold {style}")
    console.print(prefix + plain(message))


class WarningHandler(logging.Handler):
    """Prints what the library logs as "Warning: ..."."""

    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage(), label="Warning", style="yellow")


class ReadingNotes(Progress):
    """Prints how inputs were read: once, even where a command reads an input twice."""

    def __init__(self) -> None:
        self._said: set[str] = set()

    def note(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            say(message)


class ConsoleProgress(Progress):
    """Bars with the time left on a terminal, and a line a minute in a log.

    Args:
        draw: Whether bars may be drawn. They would garble results on the same terminal.
    """

    def __init__(self, *, draw: bool = True) -> None:
        self._bars = bars.Progress(
            bars.TextColumn("{task.description}"),
            bars.BarColumn(),
            bars.MofNCompleteColumn(),
            bars.TimeElapsedColumn(),
            bars.TimeRemainingColumn(),
            console=console,
            transient=True,
            redirect_stdout=False,
            speed_estimate_period=120,
            disable=not (draw and console.is_terminal),
        )
        self._tasks: dict[str, bars.TaskID] = {}
        self._logged_at = time.monotonic()

    def __enter__(self) -> Self:
        self._bars.start()
        return self

    def __exit__(
        self, kind: type[BaseException] | None, _: BaseException | None, __: TracebackType | None
    ) -> None:
        if not self._bars.disable:
            self._bars.stop()

    def note(self, message: str) -> None:
        say(message)

    def advance(self, task: str, done: int, total: int | None = None) -> None:
        if task not in self._tasks:
            self._tasks[task] = self._bars.add_task(task, total=total, completed=done)
        self._bars.update(self._tasks[task], completed=done, total=total, visible=done != total)
        is_line_due = time.monotonic() - self._logged_at > _SECONDS_BETWEEN_LOG_LINES
        if is_line_due and not console.is_terminal:
            self._log(task, done, total)

    def _log(self, task: str, done: int, total: int | None) -> None:
        self._logged_at = time.monotonic()
        line = f"{task}: {done:,}"
        if total:
            line += f" of {total:,}"
        seconds_left = self._bars.tasks[self._tasks[task]].time_remaining
        if seconds_left:
            line += f", {seconds_left / 60:.0f} min left"
        say(line)
