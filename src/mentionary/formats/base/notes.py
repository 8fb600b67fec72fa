"""Telling the user how their files were understood, in one line for each kind of input."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from typing import Self

from mentionary.utils.progress import Progress, counted

_MAX_SHOWN = 6  # names or remarks in one note
_MAX_DISTINCT = 10_000  # names or remarks that are kept, so that memory stays bounded
_MAX_REPEATS = 3  # files that get the same warning in full
_MAX_WARNINGS = 30


@dataclass
class Notes(Progress):
    """A `Progress` that keeps what it is told, for a caller that shows it later.

    Attributes:
        notes: How each kind of input was read.
        warnings: What may have been misread, each with its file and line.
    """

    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def note(self, message: str) -> None:
        self.notes.append(message)

    def warn(self, message: str) -> None:
        self.warnings.append(message)


class Findings:
    """What a reader found in one file, or in all files of one kind. `str` gives it as a note.

    Each `noun` is singular. A bar marks where its plural ending goes, as in "row| with no text".
    """

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._skipped: Counter[str] = Counter()
        # A dict without values is a set that keeps its order.
        self._names: dict[str, dict[str, None]] = {}
        self._remarks: dict[str, None] = {}

    def count(self, noun: str, number: int = 1) -> None:
        """Add `number` to a total, which the note gives as in "12 turns"."""
        self._counts[noun] += number

    def name(self, noun: str, names: Iterable[str]) -> None:
        """Count distinct `names`, which the note gives as in "2 speakers (Ines, Tomas)"."""
        known = self._names.setdefault(noun, {})
        for name in names:
            if len(known) <= _MAX_DISTINCT:
                known[name] = None

    def skip(self, noun: str, number: int = 1) -> None:
        """Add `number` to what was left out, which the note gives as in "left out 3 notices"."""
        self._skipped[noun] += number

    def remark(self, clause: str) -> None:
        """Record a choice in a `clause` such as "text from Title". The note says each once."""
        if len(self._remarks) <= _MAX_DISTINCT:
            self._remarks[clause] = None

    def add(self, other: Self) -> None:
        """Add the findings of an `other` file to these."""
        self._counts.update(other._counts)
        self._skipped.update(other._skipped)
        for noun, names in other._names.items():
            self.name(noun, names)
        for clause in other._remarks:
            self.remark(clause)

    def __str__(self) -> str:
        clauses = []
        totals = [_counted(number, noun) for noun, number in self._counts.items()]
        for noun, names in self._names.items():
            if names:
                totals.append(_counted_with_examples(noun, names))
        if totals:
            clauses.append(", ".join(totals))

        clauses += islice(self._remarks, _MAX_SHOWN)
        if len(self._remarks) > _MAX_SHOWN:
            clauses.append(counted(len(self._remarks) - _MAX_SHOWN, "further remark"))

        skipped = [_counted(number, noun) for noun, number in self._skipped.items() if number]
        if skipped:
            clauses.append(f"left out {', '.join(skipped)}")
        return "; ".join(clauses)


@dataclass
class _FileGroup:
    """Files that were read the same way, and share a note."""

    kind: str
    first_file: str
    file_count: int = 0
    findings: Findings = field(default_factory=Findings)

    def note(self) -> str:
        files = self.first_file
        if self.file_count > 1:
            files += f" and {counted(self.file_count - 1, 'more file')}"
        return f"{files}, as {self.kind}: {self.findings}."


class Summary:
    """Gathers the findings of the files of one call, and reports them when its `with` block ends.

    The first few warnings of each kind are reported at once. The others are only counted.

    Args:
        progress: Gets the notes and warnings. By default they go to the `mentionary` logger.
        by_file: Whether each file gets a note of its own. Otherwise files of one kind share one.
    """

    def __init__(self, progress: Progress | None = None, *, by_file: bool = False) -> None:
        self._progress = progress or Progress()
        self._by_file = by_file
        self._groups: dict[tuple[str, str], _FileGroup] = {}
        self._problem_counts: Counter[str] = Counter()
        self._reported = 0
        self._first_unreported = ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        if error not in (None, GeneratorExit):  # a caller that stops reading early gets the notes
            return
        for group in self._groups.values():
            self._progress.note(group.note())
        unreported = self._problem_counts.total() - self._reported
        if unreported:
            more = counted(unreported, "more warning")
            self._progress.warn(f"{more}, such as {self._first_unreported}")

    def add(self, kind: str, file: str, findings: Findings) -> None:
        """Add a file that has been read.

        Args:
            kind: What it was read as, such as "csv".
            file: Its name.
            findings: What the reader found in it.
        """
        key = (kind, file if self._by_file else "")
        group = self._groups.setdefault(key, _FileGroup(kind, file))
        group.file_count += 1
        group.findings.add(findings)

    def warn(self, problem: str, place: str = "") -> None:
        """Warn of a problem.

        Args:
            problem: What is in doubt, and the fix.
            place: Where it is, such as "calls.txt, line 3".
        """
        message = f"{place}: {problem}" if place else problem
        self._problem_counts[problem] += 1
        if self._problem_counts[problem] <= _MAX_REPEATS and self._reported < _MAX_WARNINGS:
            self._reported += 1
            self._progress.warn(message)
        elif not self._first_unreported:
            self._first_unreported = message


def _counted(number: int, noun: str) -> str:
    """A number and a noun, as in "2 entries", or "2 rows with no text" for "row| with no text"."""
    head, _, tail = noun.partition("|")
    phrase = re.sub("(?<=[^aeou])ys$", "ies", counted(number, head))
    return phrase + tail


def _counted_with_examples(noun: str, names: dict[str, None]) -> str:
    """A count of names and the first few, as in "2 speakers (Ines, Tomas)"."""
    shown = [f"{name:.40}" for name in islice(names, _MAX_SHOWN)]
    if len(names) > _MAX_SHOWN:
        shown.append("...")
    if len(names) > _MAX_DISTINCT:
        total = f"over {_counted(_MAX_DISTINCT, noun)}"
    else:
        total = _counted(len(names), noun)
    return f"{total} ({', '.join(shown)})"
