"""Opening a file's bytes, and refusing one that unpacks out of all proportion."""

import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from mentionary.errors import MentionaryError

STDIN = Path("-")
_BUFFER = 2**16
_ANY_RATIO_UP_TO = 4_000_000  # bytes
_MAX_RATIO = 200  # prose packs about 4 times and a spreadsheet 10, but a bomb 1,000


def check_unpacked(name: object, packed: int, unpacked: int) -> None:
    """Refuse the file `name` if it grows from `packed` to `unpacked` bytes as a zip bomb does.

    Raises:
        MentionaryError: If it does.
    """
    if unpacked > max(_ANY_RATIO_UP_TO, packed * _MAX_RATIO):
        raise MentionaryError(
            f"{name} unpacks to over {_MAX_RATIO} times its size, as a zip bomb does. "
            "If you trust it, give it unpacked, or as CSV."
        )


def format_suffix(path: Path) -> str:
    """The extension that tells the format: ".csv" for "Notes.CSV.gz"."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


@contextmanager
def open_bytes(path: Path) -> Iterator[io.BufferedReader]:
    """Open a file, or standard input for "-". Gzip is known by its first bytes, and unpacked.

    Raises:
        MentionaryError: If the file cannot be opened. Reading raises it for a damaged gzip file.
    """
    try:
        source = sys.stdin.fileno() if path == STDIN else path
        file: io.BufferedReader = io.BufferedReader(
            io.FileIO(source, closefd=path != STDIN), _BUFFER
        )
    except OSError as error:
        raise MentionaryError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    with file:
        is_gzip = file.peek(2).startswith(b"\x1f\x8b")
        yield io.BufferedReader(_Unpacked(file, path), _BUFFER) if is_gzip else file


class _Counted:
    """Counts the bytes that are read from a file, which a pipe cannot tell."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.size = 0

    def read(self, size: int) -> bytes:
        data = self._file.read(size)
        self.size += len(data)
        return data

    def seek(self, offset: int) -> int:
        raise io.UnsupportedOperation


class _Unpacked(io.RawIOBase):
    def __init__(self, file: BinaryIO, path: Path) -> None:
        self.name = path
        self._packed = _Counted(file)
        self._gzip = gzip.GzipFile(fileobj=self._packed, mode="rb")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            size = self._gzip.readinto(buffer)
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise MentionaryError(
                f"{self.name} is damaged or cut short ({error}). Copy it again."
            ) from error
        check_unpacked(self.name, self._packed.size, self._gzip.tell())
        return size
