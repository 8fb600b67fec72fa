"""Reading a lexicon from files or objects of any kind, and writing it as a table."""

import codecs
import gc
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from io import BufferedReader, BytesIO
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

from mentionary.errors import MentionaryError
from mentionary.formats.base.json_values import json_items
from mentionary.formats.base.lines import Lines, open_lines
from mentionary.formats.base.names import Scope
from mentionary.formats.base.notes import Summary
from mentionary.formats.base.options import OnError, ReadOptions
from mentionary.formats.base.table import read_rows, table_lines
from mentionary.formats.base.unpacking import ZIP_MAGIC
from mentionary.formats.base.workbook import workbook_rows
from mentionary.formats.detection import refuse_unreadable
from mentionary.formats.lexicon import entity_ruler, obo
from mentionary.formats.lexicon.cells import join_items
from mentionary.formats.lexicon.columns import Choices
from mentionary.formats.lexicon.headers import ROLES, is_header
from mentionary.formats.lexicon.ids import KnownEntries, report_merged_rows
from mentionary.formats.lexicon.objects import object_rows
from mentionary.formats.lexicon.tables import TABLE_KIND, TableOptions, read_table
from mentionary.lexicon import Entry, Lexicon
from mentionary.lexicon.names import bare_names
from mentionary.text.normalisation import name_key
from mentionary.utils.progress import Progress, counted

ListSource = str | PathLike[str] | Iterable[Any]

_DEFAULT_TYPE = "Entity"  # of a list that has no file name
_MAX_FILES_WITH_OWN_NOTE = 5
_MAX_SHOWN = 5  # names in a note
_ANSWER_CELLS = {True: "yes", False: "no", None: ""}

# What the start of a file shows of its format.
_OBO_START = re.compile(rb"(?:\s*+![^\n]*+)*+\W*(?:format-version:|Term\]\s)")
_JSON_START = re.compile(rb'[\s[]*+\{\s*"|\s*\[\s*"[^"]*"\s*,\s*"')
_SPACY_PATTERN = re.compile(rb'"pattern"\s*:')
_MARKUP_START = re.compile(rb"<\?xml|<rdf:RDF|@prefix |\{\\rtf")
_MARKUP_SUFFIXES = (".xml", ".rdf", ".ttl", ".nt", ".n3", ".skos", ".jsonld")


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """Entries hold no cycles, and looking for some takes a third of a large list's time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_garbage_collection()
def read_lexicon(
    *sources: ListSource,
    columns: Choices | None = None,
    type: str | None = None,
    separator: str | None = None,
    scopes: Sequence[str] = (),
    sheet: str | None = None,
    encoding: str | None = None,
    on_error: OnError | None = None,
    progress: Progress | None = None,
) -> Lexicon:
    """Read tables, plain lists of names, OBO files, spaCy's patterns or data frames as one lexicon.

    Args:
        sources: Each is a file, "-" for standard input, a pandas or Polars frame, a dict of types
            and their names, or a list of names, of records or of entries.
        columns: Overrides the guess, as in `{"name": "Drug", "synonyms": ["3", "4"]}`: a role and
            the headers or numbers of its columns.
        type: The type of entries that have none. By default it is the file's name, or "Entity".
        separator: What parts the synonyms of a cell, beside bars and line breaks.
        scopes: The OBO synonyms to take beside the exact ones: "related", "narrow" or "broad".
        sheet: The sheet of a workbook to read.
        encoding: The encoding of files that are not Unicode, in place of Windows-1252.
        on_error: Called with the error of each malformed row, which is then skipped.
        progress: Gets a note on how the files were read, and warnings of what is in doubt.

    Returns:
        The entries of all sources. Rows with one id are one entry, unless they come from two tables
        and share no name.

    Raises:
        MentionaryError: If a source cannot be read, is ambiguous or has no entries. It names the
            file, the line and the fix.
    """
    unknown_scopes = set(scopes).difference(Scope)
    if unknown_scopes:
        allowed = ", ".join(Scope)
        raise MentionaryError(f"{min(unknown_scopes)!r} is no scope. Use one of: {allowed}.")

    known = KnownEntries()
    table_options = TableOptions(columns or {}, type, separator, known)
    by_file = len(sources) <= _MAX_FILES_WITH_OWN_NOTE
    with Summary(progress, by_file=by_file) as summary:
        options = ReadOptions(sheet=sheet, encoding=encoding, on_error=on_error, summary=summary)
        source_names = []
        for source in sources:
            if isinstance(source, str | PathLike):
                with open_lines(Path(source), options) as lines:
                    entries = _read_file(lines, table_options, scopes)
                    _add_entries(entries, lines, known)
            else:
                lines = _stand_in_file(options)
                entries = _read_object(source, lines, table_options)
                _add_entries(entries, lines, known)
                summary.add(lines.kind or "entries", lines.name, lines.found)
            source_names.append(lines.name)
        lexicon = known.lexicon(", ".join(source_names))
        _warn_of_similar_types(lexicon, summary)
    _note_bare_names(lexicon, progress or Progress())
    return lexicon


def lexicon_lines(lexicon: Collection[Entry] | Lexicon, delimiter: str = "\t") -> Iterator[str]:
    """Format a lexicon as a table that reads back the same, and is safe in a spreadsheet.

    Args:
        lexicon: The entries. Their extra cells stand after the columns that have a role.
        delimiter: A tab or a comma.

    Returns:
        The lines of the table, from its header on.
    """
    extra_titles: dict[str, None] = {}
    for entry in lexicon:
        for title, _ in entry.extra:
            extra_titles[title] = None
    header = [*ROLES, *extra_titles]
    rows = (_written_row(entry, extra_titles) for entry in lexicon)
    return table_lines(chain([header], rows), delimiter)


def _read_file(lines: Lines, options: TableOptions, scopes: Sequence[str]) -> list[Entry]:
    """Read a file's entries with the reader that its extension or its start calls for."""
    refuse_unreadable(lines)
    start = lines.head.removeprefix(codecs.BOM_UTF8)
    if lines.suffix == ".obo" or _OBO_START.match(start):
        return obo.read_obo(lines, options.type, scopes, options.known)
    if lines.suffix in (".json", ".jsonl") or _JSON_START.match(start):
        return _read_json(lines, options)
    if lines.suffix in _MARKUP_SUFFIXES or _MARKUP_START.match(start):
        raise lines.error("a lexicon cannot be XML, RDF or RTF. Use its CSV, TSV or OBO form.")
    rows = workbook_rows(lines) if start.startswith(ZIP_MAGIC) else read_rows(lines, is_header)
    return read_table(list(rows), lines, options)


def _read_json(lines: Lines, options: TableOptions) -> list[Entry]:
    """Read spaCy's patterns, or any list or dict that `read_lexicon` takes as an object."""
    start = lines.head.replace(b"\0", b"")  # UTF-16 has a zero byte beside each letter
    if lines.suffix == ".jsonl" or _SPACY_PATTERN.search(start):
        return entity_ruler.read_patterns(lines)
    is_list = lines.peek().startswith("[")
    items = list(json_items(lines))
    lines.unit = "row"
    return _read_object(items if is_list else items[0], lines, options)


def _stand_in_file(options: ReadOptions) -> Lines:
    """An empty file that carries the notes and errors of a list that is a Python object."""
    lines = Lines(BufferedReader(BytesIO()), Path(_DEFAULT_TYPE), options)
    lines.name = "The list"
    lines.unit = "row"
    return lines


def _read_object(source: Any, lines: Lines, options: TableOptions) -> list[Entry]:
    is_sequence = isinstance(source, Lexicon | list | tuple)
    if is_sequence and all(isinstance(item, Entry) for item in source):
        return list(source)
    try:
        rows, has_header = object_rows(source)
    except MentionaryError as error:
        raise MentionaryError(f"{lines.name}: {error}") from error
    return read_table(rows, lines, options, has_header=has_header)


def _add_entries(entries: list[Entry], lines: Lines, known: KnownEntries) -> None:
    """Add one source's entries to the `known` entries, and note what the source held."""
    if not entries:
        raise lines.error("the lexicon has no entries. Add a row for each name.", 1)
    is_table = lines.kind == TABLE_KIND
    identities = {entry.id or (entry.name, entry.type) for entry in entries}
    if is_table and len(identities) < len(entries):
        report_merged_rows(entries, lines)

    lines.found.count("entry", len(identities))
    synonym_count = sum(len(entry.synonyms) for entry in entries)
    if synonym_count:
        lines.found.count("synonym", synonym_count)
    lines.found.name("type", sorted({entry.type for entry in entries}))
    known.add(entries, lines, is_table=is_table)


def _warn_of_similar_types(lexicon: Lexicon, summary: Summary) -> None:
    """Warn of types that differ only in case or number, such as "Part" and "parts"."""
    first_spellings: dict[str, str] = {}
    for entity_type in lexicon.types:
        key = name_key(entity_type).strip(" .")
        first = first_spellings.setdefault(key, entity_type)
        if first != entity_type:
            summary.warn(f"{first!r} and {entity_type!r} are two types. Spell them alike if not.")


def _note_bare_names(lexicon: Lexicon, progress: Progress) -> None:
    names = bare_names(lexicon)
    if names:
        shown = ", ".join(map(repr, names[:_MAX_SHOWN]))
        progress.note(
            f"Lookup passes over {counted(len(names), 'listed name')} that text mostly uses as a "
            f"number or a function word ({shown}). To count one, put it in a column 'force'."
        )


def _written_row(entry: Entry, extra_titles: Iterable[str]) -> list[str]:
    """An entry's cells in the order of `ROLES`, and then its extra cells."""
    cells = [
        entry.id,
        entry.name,
        entry.type,
        join_items(entry.synonyms),
        join_items(entry.alt_ids),
        entry.pronouns,
        join_items(entry.forced),
        join_items(entry.blocked),
        entry.type_description,
        join_items(entry.never),
        join_items(entry.parents),
        _ANSWER_CELLS[entry.match_case],
    ]
    extra_cells = dict(entry.extra)
    for title in extra_titles:
        cells.append(extra_cells.get(title, ""))
    return cells
