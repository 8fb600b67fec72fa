"""Bytes to text, a line at a time, in one encoding for the whole file."""

import codecs
import io
import re
from collections.abc import Callable

FIX = "Save the file as UTF-8, or name its encoding with --encoding."
_ENCODINGS = ["utf_16", "utf_32", "cp1252"]  # beside UTF-8, which is known by decoding
_ANY_MESS = 10.0  # the default, 0.2, refuses a short list such as "Crème brûlée, Pâté, Été"
_MARK = re.compile(rb"\xff\xfe(?:\0\0)?|(?:\0\0)?\xfe\xff")
_UNDECODED = re.compile("[\udc80-\udcff]")
# Western words have no such run. Those of GBK or Windows-1251 do, and would decode all the same.
_OTHER_SCRIPT = re.compile(rb"[\x80-\xff]{4}")
_ACCENTED_WORD = re.compile(r"\S{0,20}[^\0-\x7f]\S{0,20}")


class Decoder:
    """Reads a file as UTF-8, and decodes again the lines of one that turns out not to be.

    The first accent may stand anywhere in a stream, so the encoding cannot be settled at the start.

    Args:
        binary: The file, not yet read.
        named: The encoding that the user named, for files that are not Unicode.
        warn: Told when a file is taken for Windows-1252.

    Attributes:
        stream: The lines, with their ends as written. Call the decoder on each that is not ASCII.
    """

    def __init__(
        self, binary: io.BufferedReader, named: str | None, warn: Callable[[str], None]
    ) -> None:
        head = binary.peek()
        self._named, self._warn = named, warn
        self._encoding: str | None = None
        mark = _MARK.match(head)
        if wide := _detect(mark[0]) if mark else b"\0" in head and named:
            self.stream = io.TextIOWrapper(binary, wide, newline="")
            return
        self.stream = io.TextIOWrapper(binary, "utf-8-sig", "surrogateescape", newline="")
        # A short line of Chinese or Japanese can pass for UTF-8, so more of the file decides.
        if named and _UNDECODED.search(codecs.utf_8_decode(head, "surrogateescape", False)[0]):
            self._encoding = named

    def __call__(self, line: str) -> str:
        """The text of a line of `stream`.

        Raises:
            UnicodeError: If the line is in no known encoding, or in another than those before.
        """
        is_utf8 = not _UNDECODED.search(line)
        if is_utf8 and self._encoding in (None, "utf-8"):
            self._encoding = "utf-8"
            return line
        raw = line.encode(errors="surrogateescape")
        if not self._named and (is_utf8 or _OTHER_SCRIPT.search(raw)):
            raise UnicodeError
        encoding = self._encoding or self._named or _detect(raw) or "utf-8"
        line = raw.decode(encoding)
        if not (self._encoding or self._named):
            word = _ACCENTED_WORD.findall(line)[0]
            self._warn(
                f"this is not UTF-8: reading it as Windows-1252, as in {word!r}. "
                "If that is wrong, pass --encoding."
            )
        self._encoding = encoding
        return line


def _detect(sample: bytes) -> str | None:
    from charset_normalizer import from_bytes  # few files need it

    match = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=_ANY_MESS).best()
    return None if match is None else match.encoding
