"""What pasting and spreadsheets leave in names: bullets, markup, qualifiers and placeholders."""

import re

from mentionary.formats.base.lines import Lines
from mentionary.formats.base.table import Row
from mentionary.formats.lexicon.markers import marker_lengths
from mentionary.formats.lexicon.vocabularies import QUALIFIED_NAME
from mentionary.lexicon import Entry
from mentionary.lexicon.firms import firm_name

_SAMPLE_ROWS = 2000  # at the top, which show how a list is written
_BOLD = re.compile(r"\*\*(?P<name>[^*]+)\*\*")
_DOUBTS = {
    re.compile(r"^(?:#?[Nn]/[Aa]|[-?])$"): "is read as a name. Delete it if not.",
    re.compile(r"</[a-z]{1,6}>|\x1b\["): "is found only with its markup. Remove that.",
    re.compile(r"^(?:\d{4}-\d\d-\d\d|\d\d?-(?:Mar|Sep|Oct|Dec))$"): (
        "is a date. If a spreadsheet made it of a name such as MARCH1, format the column as text."
    ),
}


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
    """Warn of names that text will hardly hold as they stand."""
    top = entries[:_SAMPLE_ROWS]
    qualified = [e.name for e in top if not e.synonyms and QUALIFIED_NAME.fullmatch(e.name)]
    qualified = [name for name in qualified if firm_name(name) == name]
    if 5 * len(qualified) > len(top):
        lines.warn(
            f"a name such as {qualified[0]!r:.60} is found only with its brackets. Put each "
            "spelling that text may use into a column of synonyms."
        )
    for pattern, doubt in _DOUBTS.items():
        if name := next((entry.name for entry in top if pattern.search(entry.name)), None):
            lines.warn(f"{name!r:.60} {doubt}")
    return entries
