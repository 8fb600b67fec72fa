"""A lexicon from files of any format, and back as a table."""

import gc
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from mentionary.errors import MentionaryError
from mentionary.formats.base.lines import open_lines
from mentionary.formats.base.names import Scope
from mentionary.formats.base.options import OnError, ReadOptions
from mentionary.formats.base.table import protect
from mentionary.formats.detection import refuse_unreadable
from mentionary.formats.lexicon import entity_ruler, obo
from mentionary.formats.lexicon.cells import join_items
from mentionary.formats.lexicon.columns import Choices
from mentionary.formats.lexicon.headers import ROLES
from mentionary.formats.lexicon.rows import TableOptions, read_table
from mentionary.lexicon import Entry, Lexicon
from mentionary.text.normalisation import name_key
from mentionary.utils.progress import Progress, logger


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
        columns: Overrides the guess, as in `{"name": "Drug", "synonyms": ["3", "4"]}`: a role and
            the headers or numbers of its columns.
        type: The type of entries that have none. By default it is the file's name.
        separator: What parts the synonyms of a cell, beside bars and line breaks.
        scopes: The OBO synonyms to take beside the exact ones: "related", "narrow" or "broad".

    The other arguments are as for `read_documents`.
    """
    if unknown := sorted(set(scopes).difference(Scope)):
        raise MentionaryError(f"{unknown[0]!r} is no scope. Use one of: {', '.join(Scope)}.")
    options = ReadOptions(sheet=sheet, encoding=encoding, on_error=on_error)
    entries: list[Entry] = []
    for path in map(Path, paths):
        with open_lines(path, options) as lines:
            refuse_unreadable(lines)
            if lines.suffix == ".obo" or re.match(rb"\W*(?:format-version:|Term\]\s)", lines.head):
                own, note = obo.read_obo(lines, type, scopes)
            elif lines.suffix in (".json", ".jsonl") or re.match(rb'[\s[]*\{\s*"', lines.head):
                own, note = entity_ruler.read_patterns(lines)
            elif lines.suffix == ".xml" or lines.head.startswith(b"<?xml"):
                raise lines.error("a lexicon cannot be XML. Use its TSV, CSV or OBO release.")
            else:
                own, note = read_table(lines, TableOptions(columns or {}, type, separator, entries))
        if not own:
            raise lines.error("the lexicon has no entries. Add a row for each name.", 1)
        (progress or Progress()).note(f"{lines.name}: {note}.")
        entries += own
    try:
        lexicon = Lexicon(entries)
    except MentionaryError as error:
        raise MentionaryError(f"{', '.join(map(str, paths))}: {error}") from error
    spellings: dict[str, str] = {}
    for name in lexicon.types:
        if (other := spellings.setdefault(name_key(name).strip(" ."), name)) != name:
            logger.warning("%r and %r are two types. Spell them alike if not.", other, name)
    return lexicon


def lexicon_lines(lexicon: Iterable[Entry]) -> Iterator[str]:
    """The lines of a TSV file that reads back the same, and is safe in a spreadsheet."""
    yield "\t".join(ROLES) + "\n"
    for entry in lexicon:
        lists = (join_items(entry.synonyms), join_items(entry.alt_ids))
        rulings = (join_items(entry.forced), join_items(entry.blocked))
        cells = (entry.id, entry.name, entry.type, *lists, entry.pronouns, *rulings)
        later = (entry.type_description, join_items(entry.never))
        yield "\t".join(map(tsv_cell, (*cells, *later))) + "\n"


def tsv_cell(cell: str) -> str:
    cell = protect(" ".join(cell.split()))
    return '"{}"'.format(cell.replace('"', '""')) if '"' in cell else cell
