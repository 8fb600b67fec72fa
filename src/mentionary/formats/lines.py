"""The lines of a file: decoded, numbered, bounded, and with their ends as written."""

import codecs
import io
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from mentionary.document import MAX_CHARACTERS
from mentionary.errors import MentionaryError
from mentionary.progress import logger

STDIN = Path("-")
_MAX_LINE = 10 * MAX_CHARACTERS  # a record holds its text, escaped, and its mentions
_UNDECODED = re.compile("[\udc80-\udcff]")
_NOT_WESTERN = re.compile(rb"[\x80-\xff]{4}|[\x81\x8d\x8f\x90\x9d]")


class Lines:
    """An iterator of lines that knows where it is, so that errors can say so."""

    def __init__(self, stream: io.TextIOBase, path: Path) -> None:
        self.name = "standard input" if path == STDIN else str(path)
        self.stem = "stdin" if path == STDIN else path.stem
        self.number = 0
        self._lines = self._decode(stream)

    def __iter__(self) -> Iterator[str]:
        return self

    def __next__(self) -> str:
        line = next(self._lines)
        self.number += 1
        return line

    def peek(self) -> str:
        """The next line that is not blank, which is left to be read."""
        seen = []
        for line in self._lines:
            seen.append(line)
            if line.strip():
                break
        self._lines = chain(seen, self._lines)
        return seen[-1].strip() if seen else ""

    def rest(self, limit: int = _MAX_LINE) -> str:
        """All that is left, as one string."""
        text = io.StringIO(newline="")
        for line in self:
            if text.tell() + len(line) > limit:
                raise self.error(
                    f"the file passes the limit of {limit:,} characters. "
                    "Split it, or use --format lines if each line is a document."
                )
            text.write(line)
        return text.getvalue()

    def error(self, problem: str, number: int | None = None) -> MentionaryError:
        """An error at a line, by default the one that was read last."""
        return MentionaryError(f"{self.name}, line {number or self.number or 1}: {problem}")

    def _decode(self, stream: io.TextIOBase) -> Iterator[str]:
        """Text that is not UTF-8 from its first accent on is Windows-1252, if it looks like it."""
        is_utf8 = is_windows = False
        number = 0
        while line := self._read_line(stream, number := number + 1):
            if "\0" in line:
                raise self.error("this is a binary file. Save it as UTF-8 text.", number)
            if not line.isascii() and (is_windows or _UNDECODED.search(line)):
                raw = line.encode(errors="surrogateescape")
                if is_utf8 or _NOT_WESTERN.search(raw) or not _UNDECODED.search(line):
                    raise self.error("this is not UTF-8. Save the file as UTF-8.", number)
                if not is_windows:
                    logger.warning("%s is not UTF-8: reading it as Windows-1252.", self.name)
                line, is_windows = raw.decode("cp1252"), True
            elif not line.isascii():
                is_utf8 = True
            yield line

    def _read_line(self, stream: io.TextIOBase, number: int) -> str:
        try:
            line = stream.readline(_MAX_LINE + 1)
        except UnicodeError as error:
            raise self.error("this is damaged UTF-16. Save it as UTF-8.", number) from error
        if len(line) > _MAX_LINE:
            raise self.error(f"the line has over {_MAX_LINE:,} characters. Split it.", number)
        return line


@contextmanager
def open_lines(path: Path) -> Iterator[Lines]:
    """Open a file, or standard input for "-". A byte order mark is not part of the text."""
    with _open_binary(path) as binary:
        is_utf16 = binary.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        encoding, errors = ("utf-16", "strict") if is_utf16 else ("utf-8-sig", "surrogateescape")
        yield Lines(io.TextIOWrapper(binary, encoding, errors, newline=""), path)


def _open_binary(path: Path) -> io.BufferedReader:
    try:
        return open(sys.stdin.fileno(), "rb", closefd=False) if path == STDIN else path.open("rb")
    except OSError as error:
        raise MentionaryError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
