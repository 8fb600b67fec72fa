"""Which files to read, and what format each is in."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from mentionary.errors import MentionaryError
from mentionary.formats.base import workbook
from mentionary.formats.base.lines import Lines
from mentionary.formats.base.names import Format
from mentionary.formats.base.unpacking import format_suffix
from mentionary.formats.conversation import conll2012
from mentionary.formats.documents import brat, parquet, pubtator
from mentionary.utils.progress import counted, logger

_TEXTS = {
    **dict.fromkeys((".txt", ".text", ".md")),
    **dict.fromkeys((".jsonl", ".ndjson"), Format.JSONL),
    **dict.fromkeys((".conll", ".bio", ".iob"), Format.CONLL),
    **dict.fromkeys((".vtt", ".srt"), Format.SUBTITLES),
    ".pubtator": Format.PUBTATOR,
    ".ann": Format.BRAT,
    ".json": Format.JSON,
    ".xml": Format.XML,
    ".bioc": Format.XML,
}
_TABLES = {
    ".csv": Format.CSV,
    ".tsv": Format.CSV,
    ".xlsx": Format.XLSX,
    ".xlsm": Format.XLSX,
    ".parquet": Format.PARQUET,
}
_CONVERSIONS = {
    **dict.fromkeys((".xls", ".xlsb", ".ods", ".numbers"), "Save it as .xlsx or CSV."),
    **dict.fromkeys((".doc", ".docx", ".odt", ".pdf", ".rtf"), "Save it as plain text."),
    **dict.fromkeys((".zip", ".tar", ".tgz", ".bz2", ".xz", ".zst", ".7z"), "Unpack it first."),
    **dict.fromkeys((".html", ".htm"), "Save it as plain text, or pass --format text."),
    ".owl": "Use the ontology's .obo release.",
}
_XML = re.compile(rb"\s*<(?:\?xml|!DOCTYPE (?:Pubmed|collection)|PubmedArticleSet|collection\b)")


def list_files(paths: Sequence[Path], *, with_tables: bool) -> Iterator[Path]:
    """Each path, or for a folder the files below it. A brat pair counts once."""
    files = [
        file for path in paths for file in (_below(path, with_tables) if path.is_dir() else [path])
    ]
    listed = set(files)
    return (f for f in files if format_suffix(f) != ".ann" or brat.partner(f) not in listed)


def detect(lines: Lines) -> Format | None:
    """By the first bytes, the extension and the first line."""
    refuse_unreadable(lines)
    by_suffix = _TEXTS.get(lines.suffix) or _TABLES.get(lines.suffix)
    if lines.head.startswith(workbook.MAGIC):
        return Format.XLSX
    if lines.head.startswith(parquet.MAGIC + b"\x15"):
        return Format.PARQUET
    if lines.suffix in _TABLES or by_suffix in (Format.XML, Format.BRAT):
        return by_suffix
    if _XML.match(lines.head):
        return Format.XML
    if brat.partner(lines.path):
        return Format.BRAT
    first = lines.peek()
    if first.startswith(conll2012.BEGIN):
        return Format.CONLL2012
    if re.match(r'\{\s*".*\}$', first) and not re.search(r'"(?:segments|episodes)":\s*\[', first):
        return Format.JSONL
    if by_suffix is Format.JSONL and first.startswith("["):
        return Format.JSON
    if by_suffix:
        return by_suffix
    if pubtator.TEXT_LINE.fullmatch(first):
        return Format.PUBTATOR
    if first.startswith("WEBVTT"):
        return Format.SUBTITLES
    return Format.JSON if re.match(rb'\s*(?:\[\s*)?\{\s*"', lines.head) or first == "{" else None


def refuse_unreadable(lines: Lines) -> None:
    if fix := _CONVERSIONS.get(lines.suffix):
        raise MentionaryError(f"{lines.name}: {lines.suffix} files cannot be read. {fix}")


def _below(folder: Path, with_tables: bool) -> list[Path]:
    """The files of known kinds, sorted. A table among texts is more often a list than a corpus."""
    visible = [
        file
        for file in sorted(folder.rglob("*"))
        if file.is_file()
        and file.name != brat.CONFIGURATION
        and not any(part.startswith((".", "~$")) for part in file.relative_to(folder).parts)
    ]
    suffixes = set(map(format_suffix, visible))
    known = [*_TEXTS, *(_TABLES if with_tables or suffixes.isdisjoint(_TEXTS) else ())]
    if suffixes.isdisjoint(known):
        raise MentionaryError(f"{folder} has no file that ends in {', '.join(known)}.")
    if skipped := [file for file in visible if format_suffix(file) not in known]:
        count = counted(len(skipped), "file")
        logger.warning("Skipping %s of other kinds, such as %s.", count, skipped[0])
    return [file for file in visible if format_suffix(file) in known]
