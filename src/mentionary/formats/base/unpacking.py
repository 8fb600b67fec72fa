"""Opening a file's bytes, and refusing one that unpacks out of all proportion."""

import gzip
import io
import sys
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from mentionary.errors import MentionaryError
from mentionary.formats.base.decoding import SAMPLE_BYTES

STDIN = Path("-")
ZIP_MAGIC = b"PK\x03\x04"  # the first bytes of a workbook or a Word file
_GZIP_MAGIC = b"\x1f\x8b"
_HARMLESS_BYTES = 4_000_000  # a file may unpack to this size at any ratio
_MAX_RATIO = 200  # prose packs about 4 times and a spreadsheet 10, but a bomb 1,000


def check_unpacked(name: object, packed: int, unpacked: int) -> None:
    """Refuse a file that grows as a zip bomb does.

    Args:
        name: What the error calls the file.
        packed: Its size in bytes, or the bytes that were read so far.
        unpacked: The bytes that those unpack to.

    Raises:
        MentionaryError: If it grows too much.
    """
    if unpacked > max(_HARMLESS_BYTES, packed * _MAX_RATIO):
        raise MentionaryError(
            f"{name} unpacks to over {_MAX_RATIO} times its size, as a zip bomb does. "
            "If you trust it, give it unpacked, or as CSV."
        )


def format_suffix(path: Path) -> str:
    """The extension that tells the format of a `path`: ".csv" for "Notes.CSV.gz"."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


@contextmanager
def expecting_archive(name: str, kind: str, fix: str) -> Iterator[None]:
    """Wrap the reading of an Office file, in which damage can lead to any exception.

    Args:
        name: What the error calls the file.
        kind: What the file should be, such as "Word".
        fix: What the user can do, without a full stop.

    Raises:
        MentionaryError: In place of any other exception.
    """
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, and what saving would lose
            yield
    except MentionaryError:
        raise
    except Exception as error:
        cause = str(error.__cause__ or error).partition("\n")[0]
        problem = f"{name} is no sound {kind} file ({cause:.100})."
        raise MentionaryError(f"{problem} {fix}, and give it by its path.") from error


@contextmanager
def open_bytes(path: Path) -> Iterator[io.BufferedReader]:
    """Open a file for reading. Gzip is recognised by its first bytes, and unpacked.

    Args:
        path: The file, or "-" for standard input.

    Yields:
        The file. Its `peek` gives the first `SAMPLE_BYTES`, however slowly a pipe delivers them.

    Raises:
        MentionaryError: If the file cannot be opened. Reading raises it for a damaged gzip file.
    """
    if path == STDIN and sys.stdin is None:
        raise MentionaryError("Standard input is closed. Open it, or name a file.")
    try:
        source = sys.stdin.fileno() if path == STDIN else path
        raw: Any = _PatientFile(source, closefd=path != STDIN)
    except OSError as error:
        raise MentionaryError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    with io.BufferedReader(raw, SAMPLE_BYTES) as file:
        if file.peek().startswith(_GZIP_MAGIC):
            yield io.BufferedReader(_GzipContent(file, path), SAMPLE_BYTES)
        else:
            yield file


class _PatientFile(io.FileIO):
    """A file whose first read waits until the buffer is full, even from a pipe.

    The loop is in Python, where Ctrl-C can end it.
    """

    _is_first_read = True

    def readinto(self, buffer: Any) -> int:
        received = super().readinto(buffer) or 0
        total = received
        while self._is_first_read and received and not self.isatty():
            received = super().readinto(memoryview(buffer)[total:]) or 0
            total += received
        self._is_first_read = False
        return total


class _GzipContent(io.RawIOBase):
    """A gzip file's content. It counts the packed bytes, since a pipe cannot tell its size."""

    def __init__(self, file: io.BufferedReader, path: Path) -> None:
        self.name = path
        self._file = file
        self._packed_bytes = 0
        counting_file: Any = SimpleNamespace(read=self._read_packed)
        self._gzip = gzip.GzipFile(fileobj=counting_file, mode="rb")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            size = self._gzip.readinto(buffer)
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            problem = f"{self.name} is damaged or cut short ({error}). Copy it again."
            raise MentionaryError(problem) from error
        check_unpacked(self.name, self._packed_bytes, self._gzip.tell())
        return size

    def _read_packed(self, size: int) -> bytes:
        data = self._file.read(size)
        self._packed_bytes += len(data)
        return data
