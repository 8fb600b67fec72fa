"""Bytes to lines of text: Unicode, or else one older encoding for the whole file."""

import codecs
import io
import re

from mentionary.utils.progress import logger

_UNDECODED = re.compile("[\udc80-\udcff]")
_NOT_WESTERN = re.compile(rb"[\x80-\xff]{4}|[\x81\x8d\x8f\x90\x9d]")
_ACCENTED_WORD = re.compile(r"\S{0,20}[^\0-\x7f]\S{0,20}")
FIX = "Save the file as UTF-8, or name its encoding with --encoding."


def text_stream(binary: io.BufferedReader, encoding: str | None) -> io.TextIOWrapper:
    """A byte order mark decides, and is not part of the text. UTF-8 goes before `encoding`."""
    head = binary.peek()
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return io.TextIOWrapper(binary, "utf-32", newline="")
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return io.TextIOWrapper(binary, "utf-16", newline="")
    if encoding and b"\0" in head:
        return io.TextIOWrapper(binary, encoding, newline="")
    return io.TextIOWrapper(binary, "utf-8-sig", "surrogateescape", newline="")


class Fallback:
    """Decodes again the lines of a file that is not UTF-8 from its first accent on."""

    def __init__(self, name: str, encoding: str | None, head: bytes) -> None:
        self._name, self._encoding = name, encoding
        self._is_utf8 = False
        # A short line of Chinese or Japanese can pass for UTF-8, so more of the file decides.
        start, _ = codecs.utf_8_decode(head, "surrogateescape", False)
        self._is_older = bool(encoding and "\0" not in start and _UNDECODED.search(start))

    def __call__(self, line: str) -> str:
        """Raises `UnicodeError` where the line cannot be told with confidence."""
        is_undecoded = _UNDECODED.search(line)
        if not (self._is_older or is_undecoded):
            self._is_utf8 = True
            return line
        raw = line.encode(errors="surrogateescape")
        looks_western = is_undecoded and not _NOT_WESTERN.search(raw)
        if self._is_utf8 or not (self._encoding or looks_western):
            raise UnicodeError
        line = raw.decode(self._encoding or "cp1252")
        if not (self._is_older or self._encoding):
            logger.warning(
                "%s is not UTF-8: reading it as Windows-1252, as in %r. If that is wrong, pass "
                "--encoding.",
                self._name,
                _ACCENTED_WORD.findall(line)[0],
            )
        self._is_older = True
        return line
