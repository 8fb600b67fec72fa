"""What pasting and spreadsheets leave in names: bullets, markup, qualifiers and placeholders."""

import html
import re
from dataclasses import replace

from mentionary.formats.base.lines import Lines
from mentionary.formats.base.table import Row
from mentionary.formats.lexicon.markers import marker_lengths
from mentionary.formats.lexicon.vocabularies import without_qualifier
from mentionary.lexicon import Entry
from mentionary.lexicon.firms import firm_name
from mentionary.text.normalisation import name_key

_SAMPLE_ROWS = 2000  # at the top, which show how a list is written
_BOLD = re.compile(r"\*\*(?P<name>[^*]+)\*\*")
# Fewer cells than `PLACEHOLDERS`, since NULL is a gene and "None" may be a name.
_NO_NAME = frozenset(["N/A", "n/a", "N/a", "#N/A", "-", "?"])
_CLOSING_MARKUP = re.compile(r"</[a-z]{1,6}>|\x1b\[")
_MARKUP = re.compile(r"</?[a-z]{1,6}(?: [^<>]*)?>|\x1b\[[\d;]*[a-zA-Z]")  # HTML, terminal colours
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?-(?:Mar|Sep|Oct|Dec)")
# Where more names end in brackets, the list's writer adds remarks so. A few may be a name's own.
_MAX_QUALIFIED_SHARE = 0.2


def drop_markers(rows: list[Row], name_column: int, lines: Lines) -> None:
    """Remove Markdown's bold from a table's names, and bullets or numbers if most have them.

    Args:
        rows: The rows below the header. They are changed in place.
        name_column: The column of the names.
        lines: The file, for the note.
    """
    sample = [row.cell(name_column) for row in rows[:_SAMPLE_ROWS]]
    if any(map(_BOLD.fullmatch, sample)):
        for row in rows:
            bold = _BOLD.fullmatch(row.cell(name_column))
            if bold:
                row.cells[name_column] = bold["name"]

    if sample and len(marker_lengths(sample)) >= len(sample) / 2:
        lines.found.remark("bullets and numbers are no part of a name")
        names = [row.cell(name_column) for row in rows]
        for index, length in marker_lengths(names).items():
            rows[index].cells[name_column] = names[index][length:]


def mend_names(entries: list[Entry], lines: Lines) -> list[Entry]:
    """Make the names of a list fit running text, and note each kind of change.

    Args:
        entries: The entries, as their rows have them.
        lines: The file, for notes and warnings.

    Returns:
        The entries without those whose only name is a placeholder. A name with markup, or with a
        qualifier in a list that has many, gets a synonym without it.
    """
    entries = _without_placeholders(entries, lines)
    sample = entries[:_SAMPLE_ROWS]
    _warn_of_dates(sample, lines)
    if sum(map(_is_only_qualified, sample)) > _MAX_QUALIFIED_SHARE * len(sample):
        entries = _with_bare_names(entries, lines)
    return [_with_plain_name(entry, lines) for entry in entries]


def _with_bare_names(entries: list[Entry], lines: Lines) -> list[Entry]:
    """Give "elm (Ulmus)" the synonym "elm", unless that is the name of another entry."""
    listed_keys: set[str] = set()
    for entry in entries:
        listed_keys.update(map(name_key, entry.names))
    mended = []
    for entry in entries:
        bare_name = without_qualifier(entry.name)
        if _is_only_qualified(entry) and name_key(bare_name) not in listed_keys:
            entry = _with_synonym(entry, bare_name)
            lines.found.remark("a name also counts without its qualifier in brackets")
        mended.append(entry)
    return mended


def _with_plain_name(entry: Entry, lines: Lines) -> Entry:
    """Give "<i>Ulmus</i> minor" the synonym "Ulmus minor"."""
    if not _CLOSING_MARKUP.search(entry.name):
        return entry
    lines.found.remark("a name also counts without its markup")
    plain_name = html.unescape(_MARKUP.sub("", entry.name))
    return _with_synonym(entry, " ".join(plain_name.split()))


def _without_placeholders(entries: list[Entry], lines: Lines) -> list[Entry]:
    kept = []
    for entry in entries:
        if entry.name not in _NO_NAME or entry.forced or entry.blocked:
            kept.append(entry)
        elif entry.synonyms:
            kept.append(replace(entry, name=entry.synonyms[0], synonyms=entry.synonyms[1:]))
        else:
            lines.found.skip(f"row| with {entry.name!r} for a name")
    return kept


def _is_only_qualified(entry: Entry) -> bool:
    """Whether an entry's only name ends in brackets, which lookup does not drop as a legal form."""
    name = entry.name
    return not entry.synonyms and without_qualifier(name) != name and firm_name(name) == name


def _with_synonym(entry: Entry, synonym: str) -> Entry:
    if not synonym or synonym in entry.names:
        return entry
    blocked = entry.blocked
    if entry.name in blocked:
        blocked += (synonym,)
    return replace(entry, synonyms=(*entry.synonyms, synonym), blocked=blocked)


def _warn_of_dates(entries: list[Entry], lines: Lines) -> None:
    """A spreadsheet turns some genes into dates, from which the name cannot be told."""
    for entry in entries:
        if _DATE.fullmatch(entry.name):
            lines.warn(
                f"{entry.name!r} is a date. If a spreadsheet made it of a name such as MARCH1, "
                "format the column as text."
            )
            return
