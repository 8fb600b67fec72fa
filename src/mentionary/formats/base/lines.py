"""An open input file: its lines, decoded and numbered, and the errors and warnings about them."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from mentionary.document import MAX_CHARACTERS
from mentionary.errors import MentionaryError
from mentionary.formats.base.decoding import UNDECODED, WINDOWS_1252, open_text
from mentionary.formats.base.notes import Findings
from mentionary.formats.base.options import ReadOptions
from mentionary.formats.base.unpacking import STDIN, format_suffix, open_bytes
from mentionary.utils.arguments import ArgumentError

MAX_RECORD = 10 * MAX_CHARACTERS  # a record holds its text, escaped, and its mentions
_MAX_RECORD_LINES = 2_000_000
_MAX_PEEKED_LINES = 1000
_HEAD_BYTES = 2**16
_ACCENTED_WORD = re.compile(r"\S{0,20}[^\0-\x7f]\S{0,20}")
_BINARY_FIX = "Save the file as UTF-8, or name its encoding with --encoding."

Block = list[tuple[int, str]]  # the number and the text of each line of a record


class Lines:
    """An iterator over a file's lines that keeps count, so that errors can name their line.

    The lines keep their ends as written.

    Args:
        binary: The open file. A reader of a binary format reads this, and takes no line.
        path: The file's path, or "-" for standard input.
        options: What the caller said about reading.

    Attributes:
        name: What messages call the file.
        stem: The file's name without extensions.
        suffix: The extension that tells the file's format, in lower case.
        head: The file's first 64 KB.
        unit: What `number` counts in messages: "line", or "row" in a workbook.
        number: The line that was read last, from 1.
        kind: What the file is read as, such as "csv". Files of one kind share a note, and a file
            with no kind gets none.
        found: What the reader has to say in that note.
    """

    def __init__(self, binary: io.BufferedReader, path: Path, options: ReadOptions) -> None:
        self.binary = binary
        self.path = path
        self.options = options
        if path == STDIN:
            self.name = "standard input"
            self.stem = "stdin"
        else:
            self.name = str(path)
            self.stem = Path(path.name.removesuffix(".gz")).stem
        self.suffix = format_suffix(path)
        self.head = binary.peek()[:_HEAD_BYTES]
        self.unit = "line"
        self.number = 0
        self.kind = ""
        self.found = Findings()
        self._lines = self._decode()
        self._warned: set[str] = set()

    def __iter__(self) -> Iterator[str]:
        return self

    def __next__(self) -> str:
        line = next(self._lines)
        self.number += 1
        if isinstance(line, MentionaryError):
            raise line
        return line

    def readable(self) -> Iterator[str]:
        """Yield the lines of a file of one record a line. One with a bad byte is rejected."""
        for line in self._lines:
            self.number += 1
            if isinstance(line, MentionaryError):
                self.reject(line)
            else:
                yield line

    def peek(self) -> str:
        """The next line that is not blank, stripped. It is left to be read."""
        seen = []
        text = ""
        for line in self._lines:
            seen.append(line)
            if isinstance(line, str):
                text = line.strip()
            if text or len(seen) > _MAX_PEEKED_LINES:
                break
        self._lines = chain(seen, self._lines)
        return text

    def rest(self, limit: int = MAX_RECORD) -> str:
        """Read all the lines that are left, as one string.

        Args:
            limit: The most characters to accept.

        Raises:
            MentionaryError: If there are more.
        """
        text = io.StringIO(newline="")
        for line in self:
            if text.tell() + len(line) > limit:
                raise self.error(
                    f"the file passes the limit of {limit:,} characters. "
                    "Split it, or use --format lines if each line is a document."
                )
            text.write(line)
        return text.getvalue()

    def blocks(self, opens: Callable[[str], object] | None = None) -> Iterator[Block]:
        """Group the lines that are not blank into records.

        Args:
            opens: Whether a line starts a record. Without it, blank lines part the records.

        Raises:
            MentionaryError: If a record passes the size limits.
        """
        ends_record = opens or str.isspace
        block: Block = []
        characters = 0
        for line in self:
            if block and ends_record(line):
                yield block
                block = []
                characters = 0
            if not line.isspace():
                block.append((self.number, line.rstrip("\r\n")))
                characters += len(line)
            if characters > MAX_RECORD or len(block) > _MAX_RECORD_LINES:
                limits = f"{MAX_RECORD:,} characters or {_MAX_RECORD_LINES:,} lines"
                first_line, _ = block[0]
                raise self.error(f"the record has over {limits}. Split it.", first_line)
        if block:
            yield block

    @contextmanager
    def record(self, number: int | None = None) -> Iterator[None]:
        """Wrap the parsing of one record, so that a `MentionaryError` rejects only that record.

        Args:
            number: The line for an error that names none. By default, the line read last.
        """
        try:
            yield
        except _LineError as error:
            self.reject(error)
        except MentionaryError as error:
            self.reject(self.error(error.for_command(), number))

    def reject(self, error: MentionaryError) -> None:
        """Raise the `error` of a bad record, or hand it to the caller's `on_error` and go on."""
        self.options.reject(error)

    def error(self, problem: str, number: int | None = None) -> MentionaryError:
        """Make an error that names this file and a line.

        Args:
            problem: What is wrong, and the fix.
            number: The line. By default, the line read last.
        """
        return _LineError(f"{self._place(number)}: {problem}")

    def warn_once(self, problem: str, number: int | None = None) -> None:
        """Warn of a problem at a line, unless this file has had the same warning.

        Args:
            problem: What is in doubt, and the fix.
            number: The line. By default, the line read last.
        """
        if problem not in self._warned:
            self._warned.add(problem)
            self.options.summary.warn(problem, self._place(number))

    def warn(self, problem: str) -> None:
        """Warn of a `problem` with the file as a whole."""
        self.options.summary.warn(problem, self.name)

    def _place(self, number: int | None) -> str:
        return f"{self.name}, {self.unit} {number or self.number or 1}"

    def _decode(self) -> Iterator[str | MentionaryError]:
        """Yield each line. In place of one that is not text, yield its error."""
        # The stream is kept, since one that is garbage-collected closes the file under it.
        self._stream = open_text(self.binary, self.options.encoding)
        encoding = self._stream.encoding.removesuffix("-sig").replace("_", "-").upper()
        must_warn = self._stream.encoding == WINDOWS_1252 and not self.options.encoding
        number = 0
        while line := self._stream.readline(MAX_RECORD + 1):
            number += 1
            if "\0" in line:
                yield self.error(f"this is a binary file. {_BINARY_FIX}", number)
            elif len(line) > MAX_RECORD:
                raise self.error(f"the line has over {MAX_RECORD:,} characters. Split it.", number)
            elif UNDECODED in line:
                yield self._undecoded_error(line, number, encoding)
            else:
                if must_warn and not line.isascii():
                    self._warn_of_windows_1252(line, number)
                    must_warn = False
                yield line

    def _undecoded_error(self, line: str, number: int, encoding: str) -> MentionaryError:
        position = line.index(UNDECODED)
        context = line[max(position - 20, 0) : position + 20]
        shown = context.replace(UNDECODED, "\N{REPLACEMENT CHARACTER}").strip()
        return self.error(
            f"this is not {encoding}, at {shown!r}. If only that is damaged, type it again. "
            "Otherwise save the file as UTF-8, or name its encoding with --encoding.",
            number,
        )

    def _warn_of_windows_1252(self, line: str, number: int) -> None:
        word = _ACCENTED_WORD.findall(line)[0]
        self.warn_once(
            f"this is not UTF-8: reading it as Windows-1252, as in {word!r}. "
            "If that is wrong, pass --encoding.",
            number,
        )


class _LineError(ArgumentError):
    """An error that already names its file and line."""


@contextmanager
def open_lines(path: Path, options: ReadOptions | None = None) -> Iterator[Lines]:
    """Open a file for reading. When it is closed, its findings go to the options' summary.

    Args:
        path: The file, or "-" for standard input.
        options: What the caller said about reading.

    Raises:
        MentionaryError: If the file cannot be opened.
    """
    with open_bytes(path) as binary:
        lines = Lines(binary, path, options or ReadOptions())
        try:
            yield lines
        finally:
            if lines.kind:
                lines.options.summary.add(lines.kind, lines.name, lines.found)
