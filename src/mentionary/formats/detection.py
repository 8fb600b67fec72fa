"""Which files to read, and what format each is in."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from mentionary.errors import MentionaryError
from mentionary.formats.base.lines import Lines
from mentionary.formats.base.names import Format
from mentionary.formats.base.options import ReadOptions
from mentionary.formats.base.unpacking import ZIP_MAGIC, format_suffix
from mentionary.formats.conversation import conll2012, slack
from mentionary.formats.documents import brat, parquet, pubtator, word
from mentionary.utils.arguments import ArgumentError
from mentionary.utils.progress import counted

# The format that each extension stands for. None leaves it to the file's content.
_TEXT_SUFFIXES = {
    ".txt": None,
    ".text": None,
    ".md": None,
    ".jsonl": Format.JSONL,
    ".ndjson": Format.JSONL,
    ".conll": Format.CONLL,
    ".bio": Format.CONLL,
    ".iob": Format.CONLL,
    ".vtt": Format.SUBTITLES,
    ".srt": Format.SUBTITLES,
    ".pubtator": Format.PUBTATOR,
    ".ann": Format.BRAT,
    ".json": Format.JSON,
    ".xml": Format.XML,
    ".bioc": Format.XML,
}
_TABLE_SUFFIXES = {
    ".csv": Format.CSV,
    ".tsv": Format.CSV,
    ".xlsx": Format.XLSX,
    ".xlsm": Format.XLSX,
    ".parquet": Format.PARQUET,
}
# Extensions that cannot be read, and what the user can do.
_CONVERSIONS = {
    (".xls", ".xlsb", ".ods", ".numbers"): "Save it as .xlsx or CSV.",
    (".doc", ".odt", ".pdf", ".rtf"): "Save it as plain text or .docx.",
    (".zip", ".tar", ".tgz", ".bz2", ".xz", ".zst", ".7z"): "Unpack it first.",
    (".html", ".htm"): "Save it as plain text, or pass --format text.",
    (".owl",): "Use the ontology's .obo release.",
}
_HIDDEN_PREFIXES = (".", "~$")  # Office's lock files start with the second

_XML_START = re.compile(
    rb"\s*<(?:\?xml|!DOCTYPE (?:Pubmed|collection)|PubmedArticleSet|collection\b)"
)
_SUBRIP_START = re.compile(rb"\W*\d+\s+[\d:]+[,.]\d+ --> ")
_JSON_START = re.compile(rb'\s*(?:\[\s*)?\{\s*"')  # an object, or a list of objects
_JSON_OBJECT_LINE = re.compile(r'\{\s*".*\}$')
_WORD_AFTER_PUNCTUATION = re.compile(r"[\s.,:;–—-]*+[^\W\d]")


def list_files(paths: Sequence[Path], options: ReadOptions) -> list[Path]:
    """List the files to read. A pair of brat files counts once.

    Args:
        paths: Files and folders. A folder stands for the files of known kinds below it, sorted,
            and its other files get a warning.
        options: A table among texts is more often a lexicon than a corpus, so it is read only if
            these name a column.

    Raises:
        MentionaryError: If a folder cannot be read, or has no file of a known kind.
    """
    files = []
    for path in paths:
        if path.is_dir():
            files += _readable_files(path, options)
        else:
            files.append(path)
    listed = set(files)
    return [file for file in files if not _is_read_with_its_text(file, listed)]


def detect(lines: Lines) -> Format | None:
    """Guess a file's format from its first bytes, its extension and its first line.

    Args:
        lines: The file, of which nothing is consumed.

    Returns:
        The format, or None if the file shows no sign of one.

    Raises:
        MentionaryError: If it is of a kind that must be converted first, such as PDF.
    """
    if lines.suffix in word.SUFFIXES or _starts_as_word_file(lines.head):
        return Format.DOCX
    refuse_unreadable(lines)
    if lines.head.startswith(ZIP_MAGIC):
        return Format.XLSX
    if lines.head.startswith(parquet.MAGIC):
        return Format.PARQUET
    if lines.suffix in _TABLE_SUFFIXES:
        return _TABLE_SUFFIXES[lines.suffix]

    by_suffix = _TEXT_SUFFIXES.get(lines.suffix)
    if by_suffix in (Format.XML, Format.BRAT):
        return by_suffix
    if _XML_START.match(lines.head):
        return Format.XML
    if brat.partner(lines.path):
        return Format.BRAT
    return _format_by_first_line(lines, by_suffix)


def has_telling_name(lines: Lines) -> bool:
    """Whether the extension of the file `lines` names a format, as ".csv" does and ".txt" not."""
    if lines.suffix in _TABLE_SUFFIXES or lines.suffix in word.SUFFIXES:
        return True
    return _TEXT_SUFFIXES.get(lines.suffix) is not None


def refuse_unreadable(lines: Lines) -> None:
    """Refuse a file that is neither text nor a table, such as a PDF, and say how to convert it.

    Args:
        lines: The file, which is judged by its extension.

    Raises:
        MentionaryError: If it is such a file.
    """
    if lines.suffix in word.SUFFIXES:
        raise MentionaryError(f"{lines.name}: a list cannot be a Word file. Save it as plain text.")
    for suffixes, fix in _CONVERSIONS.items():
        if lines.suffix in suffixes:
            raise ArgumentError(f"{lines.name}: {lines.suffix} files cannot be read. {fix}")


def _format_by_first_line(lines: Lines, by_suffix: Format | None) -> Format | None:
    first_line = lines.peek()
    if first_line.startswith(conll2012.BEGIN):
        return Format.CONLL2012
    if by_suffix is None and _is_prose_after_json(first_line):
        return None

    # JSON and JSON Lines are often saved under each other's extension.
    if _JSON_OBJECT_LINE.match(first_line):
        return Format.JSONL
    if by_suffix is Format.JSONL and first_line.startswith("["):
        return Format.JSON
    if by_suffix:
        return by_suffix

    if pubtator.TEXT_LINE.fullmatch(first_line):
        return Format.PUBTATOR
    if first_line.startswith("WEBVTT"):
        return Format.SUBTITLES
    if lines.options.dialogue and _SUBRIP_START.match(lines.head):
        return Format.SUBTITLES
    if _JSON_START.match(lines.head) or first_line == "{":
        return Format.JSON
    return None


def _starts_as_word_file(head: bytes) -> bool:
    """Word files and workbooks are both zip files. The names of their first parts differ."""
    if not head.startswith(ZIP_MAGIC):
        return False
    first_folder = re.search(rb"word/|xl/", head)
    return first_folder is not None and first_folder[0] == b"word/"


def _is_prose_after_json(line: str) -> bool:
    """Whether a line quotes some JSON and then goes on in words."""
    if not line.startswith(("{", "[")):
        return False
    try:
        _, end = json.JSONDecoder().raw_decode(line)
    except (ValueError, RecursionError):
        return False
    return bool(_WORD_AFTER_PUNCTUATION.match(line, end))


def _is_read_with_its_text(file: Path, listed: set[Path]) -> bool:
    """Whether a file holds brat's annotations of a text that is `listed` too."""
    return format_suffix(file) == ".ann" and brat.partner(file) in listed


def _readable_files(folder: Path, options: ReadOptions) -> list[Path]:
    """The files of known kinds below a folder. Any others get a warning."""
    files = list(_walk(folder, options, visited=set()))
    suffix_counts = Counter(map(format_suffix, files))
    known_suffixes = [*_TEXT_SUFFIXES, *word.SUFFIXES]
    if _tables_are_documents(suffix_counts, options):
        known_suffixes += _TABLE_SUFFIXES
    if suffix_counts.keys().isdisjoint(known_suffixes):
        raise MentionaryError(f"{folder} has no file that ends in {', '.join(known_suffixes)}.")

    readable = []
    skipped = []
    for file in files:
        if format_suffix(file) in known_suffixes and file.is_file():
            readable.append(file)
        else:
            skipped.append(file)
    if skipped:
        count = counted(len(skipped), "file")
        options.summary.warn(f"Skipping {count} of other kinds, such as {skipped[0]}.")
    return readable


def _tables_are_documents(suffix_counts: Counter[str], options: ReadOptions) -> bool:
    """Whether to read a folder's tables: if a column is named, or if they are its main content."""
    if options.text_columns or options.speaker_column or options.conversation_column:
        return True
    texts = sum(suffix_counts[suffix] for suffix in _TEXT_SUFFIXES)
    tables = sum(suffix_counts[suffix] for suffix in _TABLE_SUFFIXES)
    word_files = sum(suffix_counts[suffix] for suffix in word.SUFFIXES)
    return texts == 0 and tables >= word_files


def _walk(folder: Path, options: ReadOptions, visited: set[Path]) -> Iterator[Path]:
    """The visible files below a folder, in order. Links are followed, to each folder once."""
    visited.add(folder.resolve())
    try:
        children = sorted(folder.iterdir())
        subfolders = set(filter(Path.is_dir, children))
    except OSError as error:
        problem = f"Cannot read the folder {folder}: {error.strerror}. Check its permissions."
        options.reject(MentionaryError(problem))
        return
    for child in children:
        if child.name.startswith(_HIDDEN_PREFIXES) or child.name == brat.CONFIGURATION:
            continue
        if child in subfolders:
            if child.resolve() not in visited:
                yield from _walk(child, options, visited)
        elif not slack.is_bookkeeping(child):
            yield child
