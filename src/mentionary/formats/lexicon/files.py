"""A lexicon from files of any format, and back as a table."""

import codecs
import gc
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from mentionary.errors import MentionaryError
from mentionary.formats.base.lines import Lines, open_lines
from mentionary.formats.base.names import Scope
from mentionary.formats.base.notes import Summary
from mentionary.formats.base.options import OnError, ReadOptions
from mentionary.formats.base.table import table_lines
from mentionary.formats.detection import refuse_unreadable
from mentionary.formats.lexicon import entity_ruler, obo
from mentionary.formats.lexicon.cells import join_items
from mentionary.formats.lexicon.columns import Choices
from mentionary.formats.lexicon.headers import ROLES
from mentionary.formats.lexicon.ids import KnownEntries, report_merged_rows
from mentionary.formats.lexicon.rows import TableOptions, read_table
from mentionary.lexicon import Entry, Lexicon
from mentionary.text.normalisation import name_key
from mentionary.utils.progress import Progress

_FEW_FILES = 5
_OBO = re.compile(rb"(?:\s*+![^\n]*+)*+\W*(?:format-version:|Term\]\s)")
_JSON = re.compile(rb'[\s[]*+\{\s*"|\s*\[\s*"[^"]*"\s*,\s*"')
_MARKUP = re.compile(rb"<\?xml|<rdf:RDF|@prefix |\{\\rtf")
_MARKUP_SUFFIXES = (".xml", ".rdf", ".ttl", ".nt", ".n3", ".skos", ".jsonld")


@contextmanager
def _without_collection() -> Iterator[None]:
    """Entries hold no cycles, and looking for some takes a third of a large list's time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_collection()
def read_lexicon(
    *paths: str | Path,
    columns: Choices | None = None,
    type: str | None = None,
    separator: str | None = None,
    scopes: Sequence[str] = (),
    sheet: str | None = None,
    encoding: str | None = None,
    on_error: OnError | None = None,
    progress: Progress | None = None,
) -> Lexicon:
    """Read tables, plain lists of names, OBO files or spaCy's patterns into one lexicon.

    Args:
        paths: The files, or "-" for standard input.
        columns: Overrides the guess, as in `{"name": "Drug", "synonyms": ["3", "4"]}`: a role and
            the headers or numbers of its columns.
        type: The type of entries that have none. By default it is the file's name.
        separator: What parts the synonyms of a cell, beside bars and line breaks.
        scopes: The OBO synonyms to take beside the exact ones: "related", "narrow" or "broad".
        sheet: Which sheet of a workbook to read.
        encoding: That of files which are not Unicode, in place of Windows-1252.
        on_error: Called with the error of each malformed row, which is then skipped.
        progress: Gets a note on how the files were read, and warnings of what is in doubt.

    Returns:
        The entries of all files. Rows with one id are one entry, unless they come from two tables
        and share no name.

    Raises:
        MentionaryError: If a file cannot be read, is ambiguous or has no entries. It names the
            file, the line and the fix.
    """
    if unknown := sorted(set(scopes).difference(Scope)):
        raise MentionaryError(f"{unknown[0]!r} is no scope. Use one of: {', '.join(Scope)}.")
    known = KnownEntries()
    table = TableOptions(columns or {}, type, separator, known.entries)
    with Summary(progress, by_file=len(paths) <= _FEW_FILES) as summary:
        options = ReadOptions(sheet=sheet, encoding=encoding, on_error=on_error, summary=summary)
        for path in map(Path, paths):
            with open_lines(path, options) as lines:
                _read_file(lines, table, scopes, known)
        try:
            lexicon = Lexicon(known.entries)
        except MentionaryError as error:
            raise MentionaryError(f"{', '.join(map(str, paths))}: {error}") from error
        spellings: dict[str, str] = {}
        for name in lexicon.types:
            if (other := spellings.setdefault(name_key(name).strip(" ."), name)) != name:
                summary.warn(f"{other!r} and {name!r} are two types. Spell them alike if not.")
    return lexicon


def _read_file(
    lines: Lines, table: TableOptions, scopes: Sequence[str], known: KnownEntries
) -> None:
    """Add a file's entries to `known`, by the reader that its extension or its start calls for."""
    refuse_unreadable(lines)
    start, is_table = lines.head.removeprefix(codecs.BOM_UTF8), False
    if lines.suffix == ".obo" or _OBO.match(start):
        entries = obo.read_obo(lines, table.type, scopes, known)
    elif lines.suffix in (".json", ".jsonl") or _JSON.match(start):
        entries = entity_ruler.read_patterns(lines, table.type or lines.stem)
    elif lines.suffix in _MARKUP_SUFFIXES or _MARKUP.match(start):
        raise lines.error("a lexicon cannot be XML, RDF or RTF. Use its CSV, TSV or OBO form.")
    else:
        entries, is_table = read_table(lines, table), True
    if not entries:
        raise lines.error("the lexicon has no entries. Add a row for each name.", 1)
    distinct = len({entry.id or (entry.name, entry.type) for entry in entries})
    if is_table and distinct < len(entries):
        report_merged_rows(entries, lines)
    lines.found.count("entry", distinct)
    if synonyms := sum([len(entry.synonyms) for entry in entries]):
        lines.found.count("synonym", synonyms)
    lines.found.name("type", sorted({entry.type for entry in entries}))
    known.add(entries, lines, is_table=is_table)


def lexicon_lines(lexicon: Iterable[Entry]) -> Iterator[str]:
    """The lines of a TSV file that reads back the same, and is safe in a spreadsheet."""
    return table_lines(chain([ROLES], map(_cells, lexicon)))


def _cells(entry: Entry) -> tuple[str, ...]:
    """In the order of `ROLES`."""
    return (
        *(entry.id, entry.name, entry.type, join_items(entry.synonyms), join_items(entry.alt_ids)),
        *(entry.pronouns, join_items(entry.forced), join_items(entry.blocked)),
        *(entry.type_description, join_items(entry.never)),
    )
