"""Telling the user how their files were understood, in a line for each kind of input."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from typing import Self

from mentionary.utils.progress import Progress, counted

_SHOWN = 6  # names or remarks in one note
_MAX_DISTINCT = 10_000  # names that are told apart, so that memory stays bounded
_REPEATS = 3  # files that get the same warning in full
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
    """What a reader found in one file, or in all files of one kind.

    Nouns are singular. A bar marks where the plural ending goes, as in "row| with no text".
    """

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._skipped: Counter[str] = Counter()
        self._names: dict[str, dict[str, None]] = {}
        self._remarks: dict[str, None] = {}

    def count(self, noun: str, number: int = 1) -> None:
        """Add to a total, as in "12 turns"."""
        self._counts[noun] += number

    def name(self, noun: str, names: Iterable[str]) -> None:
        """Count distinct names and show the first, as in "2 speakers (Ines, Tomas)"."""
        known = self._names.setdefault(noun, {})
        for name in names:
            if len(known) <= _MAX_DISTINCT:
                known[name] = None

    def skip(self, noun: str, number: int = 1) -> None:
        """Count what was left out, as in "left out 3 system notices"."""
        self._skipped[noun] += number

    def remark(self, clause: str) -> None:
        """Say a choice that was made, as in "text from Title and Body". Repeats are said once."""
        if len(self._remarks) <= _MAX_DISTINCT:
            self._remarks[clause] = None

    def add(self, other: Self) -> None:
        """Take in the findings of a further file."""
        self._counts.update(other._counts)
        self._skipped.update(other._skipped)
        for noun, names in other._names.items():
            self.name(noun, names)
        for clause in other._remarks:
            self.remark(clause)

    def __str__(self) -> str:
        totals = [_counted(number, noun) for noun, number in self._counts.items()]
        totals += [_listed(noun, names) for noun, names in self._names.items() if names]
        skipped = [_counted(number, noun) for noun, number in self._skipped.items() if number]
        clauses = [", ".join(totals), *islice(self._remarks, _SHOWN)]
        if len(self._remarks) > _SHOWN:
            clauses.append(counted(len(self._remarks) - _SHOWN, "further remark"))
        clauses.append(f"left out {', '.join(skipped)}" if skipped else "")
        return "; ".join(filter(None, clauses))


@dataclass
class _Kind:
    first_file: str
    files: int = 0
    findings: Findings = field(default_factory=Findings)


class Summary:
    """Gathers the findings of one call's files, and tells them when its `with` block ends.

    Warnings are told at once, but only the first few of a kind. The others are counted.

    Args:
        progress: Gets the notes and warnings. By default they go to the `mentionary` logger.
        by_file: Whether each file gets a note, and not each kind.
    """

    def __init__(self, progress: Progress | None = None, *, by_file: bool = False) -> None:
        self._by_file = by_file
        self._progress = progress or Progress()
        self._kinds: dict[tuple[str, str], _Kind] = {}
        self._problems: Counter[str] = Counter()
        self._told = 0
        self._untold: list[str] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        if error not in (None, GeneratorExit):  # a caller may stop reading early
            return
        for (name, _file), kind in self._kinds.items():
            others = f" and {counted(kind.files - 1, 'more file')}" if kind.files > 1 else ""
            self._progress.note(f"{kind.first_file}{others}, as {name}: {kind.findings}.")
        if untold := self._problems.total() - self._told:
            self._progress.warn(f"{counted(untold, 'more warning')}, such as {self._untold[0]}")

    def add(self, kind: str, file: str, findings: Findings) -> None:
        """Count a file that was read as `kind`, such as "csv"."""
        files = self._kinds.setdefault((kind, file if self._by_file else ""), _Kind(file))
        files.files += 1
        files.findings.add(findings)

    def warn(self, problem: str, place: str = "") -> None:
        """Warn of a problem at a place, such as "calls.txt, line 3"."""
        message = f"{place}: {problem}" if place else problem
        self._problems[problem] += 1
        if self._problems[problem] <= _REPEATS and self._told < _MAX_WARNINGS:
            self._told += 1
            self._progress.warn(message)
        elif not self._untold:
            self._untold.append(message)


def _counted(number: int, noun: str) -> str:
    """Like `counted`, where the noun may go on after a bar: "row| with no text"."""
    head, _, tail = noun.partition("|")
    return re.sub("(?<=[^aeou])ys$", "ies", counted(number, head)) + tail


def _listed(noun: str, names: dict[str, None]) -> str:
    shown = [f"{name:.40}" for name in islice(names, _SHOWN)] + ["..."] * (len(names) > _SHOWN)
    over = "over " if len(names) > _MAX_DISTINCT else ""
    return f"{over}{_counted(min(len(names), _MAX_DISTINCT), noun)} ({', '.join(shown)})"
