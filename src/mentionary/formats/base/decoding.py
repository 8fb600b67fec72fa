"""Turning a file's bytes into text, in one encoding for the whole file."""

import codecs
import io
import re

from charset_normalizer import from_bytes

WINDOWS_1252 = "cp1252"
UNDECODED = "\udc80"  # stands for bytes that do not decode, so that an error can name their line
SAMPLE_BYTES = 2**21  # the start of a file, from which its encoding is judged
_UNICODE = ["utf_8", "utf_16", "utf_32"]
_LONGEST_CHARACTER = 4  # bytes
_INSIDE_A_CHARACTER = re.compile(rb"(?s)[\x80-\xbf]|.?[\xdc-\xdf]")  # of UTF-8 or UTF-16
_MAX_MESS = 0.5  # charset_normalizer's default of 0.2 refuses short lists of accented names

codecs.register_error("mentionary", lambda error: (UNDECODED, getattr(error, "end", 0)))


def open_text(binary: io.BufferedReader, named_encoding: str | None) -> io.TextIOWrapper:
    """Stream a file's text, with its line ends as written.

    Args:
        binary: The file, not yet read.
        named_encoding: The encoding that the user gave for files that are not Unicode.

    Returns:
        The text. Bytes that do not decode come out as `UNDECODED`.
    """
    encoding = _encoding(binary.peek(), named_encoding)
    if codecs.lookup(encoding).name == "utf-8":
        encoding = "utf-8-sig"  # which drops a byte order mark
    return io.TextIOWrapper(binary, encoding, errors="mentionary", newline="")


def _encoding(head: bytes, named_encoding: str | None) -> str:
    """The encoding of a file that starts with `head`. Where none fits, the named one or UTF-8."""
    if head.isascii():
        return named_encoding or "utf_8"
    candidates = list(_UNICODE)
    if not named_encoding and not head.startswith(codecs.BOM_UTF8):
        candidates.append(WINDOWS_1252)

    sample = _sample(head)
    matches = from_bytes(
        sample, cp_isolation=candidates, threshold=_MAX_MESS, preemptive_behaviour=False
    )
    fitting = []
    for match in matches:
        fitting += match.could_be_from_charset
    # Not `matches.best()`, which prefers Windows-1252 for a short UTF-8 file such as "a;b\n1;£".
    encoding = min(fitting, key=candidates.index, default=named_encoding or "utf_8")

    # UTF-8 with a stray byte also decodes as Windows-1252, but then "Köln" reads "KÃ¶ln".
    if encoding == WINDOWS_1252 and _has_mojibake(sample.decode(WINDOWS_1252)):
        return "utf_8"
    return encoding


def _sample(head: bytes) -> bytes:
    """The start of a file, cut between two characters."""
    end = min(len(head), SAMPLE_BYTES - _LONGEST_CHARACTER)
    while end and _INSIDE_A_CHARACTER.match(head, end):
        end -= _LONGEST_CHARACTER
    return head[:end]


def _has_mojibake(text: str) -> bool:
    """Whether some of a text is UTF-8 that was decoded a byte at a time."""
    from ftfy.fixes import decode_inconsistent_utf8  # slow to import

    return decode_inconsistent_utf8(text) != text
