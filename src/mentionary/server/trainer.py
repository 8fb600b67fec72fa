"""`mentionary train` in a process of its own, which the page can watch and stop."""

import os
import re
import subprocess
import sys
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Literal

import psutil

from mentionary.document import Document
from mentionary.formats.documents.records import write_records
from mentionary.formats.lexicon.files import lexicon_lines
from mentionary.lexicon import Lexicon

COMMAND = (sys.executable, "-m", "mentionary", "train")
State = Literal["running", "finished", "stopped", "failed"]
# Such as "Fine-tuning: 1,000 of 4,000, 3 min left".
_PROGRESS = re.compile(r"(?P<task>[^:]+): (?P<done>[\d,]+)(?: of (?P<total>[\d,]+))?(?:, .* left)?")
_LINES_KEPT = 20
# A line of progress each second, in UTF-8, and no bars even where the user forces colours.
_PLAIN_LOG = {"MENTIONARY_LOG_SECONDS": "1", "PYTHONIOENCODING": "utf-8", "FORCE_COLOR": ""}
_NICENESS = 10  # so that the page keeps answering


class TrainingRun:
    """One training, which starts at once. It reads copies of its inputs, and writes a new folder.

    Args:
        folder: The model folder to write.
        lexicon: The list.
        texts: The raw text.
        labels: The checked sentences.

    Attributes:
        state: Whether it is running, and if not, why.
        progress: Its current task, in words.
        share: How much of the task is done, from 0 to 1, or None if that is not known.
        log: The last lines that it printed, other than progress.
    """

    def __init__(
        self, folder: Path, lexicon: Lexicon, texts: Iterable[Document], labels: list[Document]
    ) -> None:
        self.folder = folder
        self.state: State = "running"
        self.progress = "Starting"
        self.share: float | None = None
        self.log: deque[str] = deque(maxlen=_LINES_KEPT)
        self._is_stopped = False
        self._inputs = TemporaryDirectory(prefix="mentionary-")
        arguments = _write_inputs(Path(self._inputs.name), lexicon, texts, labels)
        self._process = subprocess.Popen(
            [*COMMAND, *arguments, "--out", str(folder.resolve())],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=os.environ | _PLAIN_LOG,
            encoding="utf-8",
            errors="replace",
        )
        if os.name == "posix":
            with suppress(psutil.Error):
                psutil.Process(self._process.pid).nice(_NICENESS)
        self._watcher = Thread(target=self._watch, daemon=True)
        self._watcher.start()

    @property
    def problem(self) -> str:
        """Why a run failed, in the command's own words where it had the time to say."""
        status = self._process.returncode
        errors = [line.removeprefix("Error: ") for line in self.log if line.startswith("Error: ")]
        if errors:
            return errors[-1]
        if status < 0:
            return f"The system ended it with signal {-status}, perhaps for lack of memory."
        return self.log[-1] if self.log else f"It ended with the status {status}."

    def stop(self) -> None:
        """End the process and its workers, and return once they are gone."""
        if self.state == "running":
            self._is_stopped = True
            with suppress(psutil.Error):
                process = psutil.Process(self._process.pid)
                for each in [*process.children(recursive=True), process]:
                    with suppress(psutil.Error):
                        each.kill()
        self._watcher.join()

    def _watch(self) -> None:
        with self._inputs, self._process:
            for line in self._process.stdout or ():
                self._read_line(line.strip())
        if self._process.returncode == 0:
            self.state = "finished"
        else:
            self.state = "stopped" if self._is_stopped else "failed"

    def _read_line(self, line: str) -> None:
        progress = _PROGRESS.fullmatch(line)
        if progress:
            done = _parse_count(progress["done"])
            total = _parse_count(progress["total"] or "0")
            self.progress = line
            self.share = done / total if total else None
        elif line:
            self.log.append(line)


def _parse_count(written: str) -> int:
    return int(written.replace(",", ""))


def _write_inputs(
    folder: Path, lexicon: Lexicon, texts: Iterable[Document], labels: list[Document]
) -> list[str]:
    """Write the files that the command reads, and return the arguments that name them."""
    text_file = folder / "text.jsonl"
    with text_file.open("wb") as file:
        write_records(texts, file)

    list_file = folder / "list.tsv"
    list_file.write_bytes("".join(lexicon_lines(lexicon)).encode(errors="replace"))
    # The list has the decisions in it already.
    arguments = [str(text_file), "--lexicon", str(list_file), "--no-decisions"]

    if labels:
        label_file = folder / "checked.jsonl"
        with label_file.open("wb") as file:
            write_records(labels, file)
        arguments += ["--labels", str(label_file)]
    return arguments
