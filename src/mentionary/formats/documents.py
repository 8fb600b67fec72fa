"""Reading documents from files, folders and standard input."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from mentionary.document import MAX_CHARACTERS, Document
from mentionary.errors import MentionaryError
from mentionary.formats import (
    conll,
    conll2012,
    plain,
    pubtator,
    records,
    speech_json,
    subtitles,
    transcript,
)
from mentionary.formats.lines import Lines, open_lines
from mentionary.formats.names import Format
from mentionary.progress import logger

_READERS: dict[Format, Callable[[Lines], Iterator[Document]]] = {
    Format.TEXT: plain.read_whole,
    Format.LINES: plain.read_lines,
    Format.JSONL: records.read_records,
    Format.PUBTATOR: pubtator.read_pubtator,
    Format.CONLL: conll.read_bio,
    Format.CONLL2012: conll2012.read_conll2012,
    Format.TRANSCRIPT: transcript.read_transcript,
    Format.SUBTITLES: subtitles.read_subtitles,
    Format.JSON: speech_json.read_json,
}
_BY_SUFFIX = {
    ".jsonl": Format.JSONL,
    ".ndjson": Format.JSONL,
    ".pubtator": Format.PUBTATOR,
    ".conll": Format.CONLL,
    ".bio": Format.CONLL,
    ".iob": Format.CONLL,
    ".vtt": Format.SUBTITLES,
    ".srt": Format.SUBTITLES,
    ".json": Format.JSON,
}
_PLAIN_SUFFIXES = (".txt", ".text", ".md")
_OTHER_STRUCTURE = (".csv", ".tsv", ".xml", ".html", ".parquet", ".xlsx", ".docx", ".pdf", ".gz")


def read_documents(
    *paths: str | Path, format: str | None = None, dialogue: bool = False
) -> Iterator[Document]:
    """Stream the documents of files, folders, or "-" for standard input.

    Args:
        format: In place of the guess from a file's extension and first line.
        dialogue: Read a file with no sign of a format as a transcript, not as plain text.
    """
    if format is not None and format not in _READERS:
        raise MentionaryError(f"{format!r} is no format. Use one of: {', '.join(Format)}.")
    fallback = Format.TRANSCRIPT if dialogue else Format.TEXT
    for path in _list_files(map(Path, paths)):
        with open_lines(path) as lines:
            read = _READERS[Format(format or _detect(path, lines) or fallback)]
            for document in read(lines):
                if len(document.text) > MAX_CHARACTERS:
                    raise lines.error(
                        f"a document has over {MAX_CHARACTERS:,} characters. Split it."
                    )
                yield document


def _list_files(paths: Iterable[Path]) -> Iterator[Path]:
    """Each path, or for a folder the files below it that have a known extension, sorted."""
    known = (*_PLAIN_SUFFIXES, *_BY_SUFFIX)
    for path in paths:
        if not path.is_dir():
            yield path
            continue
        visible = [
            file
            for file in sorted(path.rglob("*"))
            if file.is_file() and not any(p.startswith(".") for p in file.relative_to(path).parts)
        ]
        skipped = [file for file in visible if file.suffix.lower() not in known]
        if len(skipped) == len(visible):
            raise MentionaryError(f"{path} has no file that ends in {', '.join(known)}.")
        if skipped:
            logger.warning(
                "Skipping %d files of other kinds, such as %s.", len(skipped), skipped[0]
            )
        yield from (file for file in visible if file.suffix.lower() in known)


def _detect(path: Path, lines: Lines) -> Format | None:
    suffix = path.suffix.lower()
    if suffix in _OTHER_STRUCTURE:
        raise MentionaryError(
            f"{path}: documents cannot be read from {suffix} files. "
            "Convert it to JSON Lines, or take it as it is with --format text or --format lines."
        )
    first = lines.peek()
    if first.startswith(conll2012.BEGIN):
        return Format.CONLL2012
    if re.match(r'\{\s*".*\}$', first) and not re.search(r'"(?:segments|episodes)":\s*\[', first):
        return Format.JSONL
    if suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix]
    if pubtator.TEXT_LINE.fullmatch(first):
        return Format.PUBTATOR
    if first.startswith("WEBVTT"):
        return Format.SUBTITLES
    return Format.JSON if re.match(r'\{\s*(?:"|$)', first) else None
