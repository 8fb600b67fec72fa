"""Suggestions as a table for people to prune, which is also a lexicon."""

import codecs
from collections.abc import Iterable
from typing import BinaryIO

from mentionary.formats.base.table import table_lines
from mentionary.formats.lexicon.cells import join_items
from mentionary.review.suggestions import Suggestion

# The first four columns are for people. The lexicon reader knows only the others.
_HEADER = ("found", "count", "suggestion", "example", "type", "id", "name", "synonyms", "parent")


def write_suggestions(suggestions: Iterable[Suggestion], file: BinaryIO, delimiter: str) -> None:
    """Write the table. A synonym's row repeats its entry's id, name and type, so the two merge.

    A kind of an entry is a new entry, with the listed entry as its parent.

    Args:
        suggestions: The names to write, one to a row.
        file: Gets UTF-8.
        delimiter: A comma or a tab.
    """
    if delimiter == ",":
        file.write(codecs.BOM_UTF8)  # or Excel takes it for Windows-1252
    rows = [_row(suggestion) for suggestion in suggestions]
    for line in table_lines([_HEADER, *rows], delimiter):
        file.write(line.encode(errors="replace"))


def _row(new: Suggestion) -> tuple[str, ...]:
    cells = {
        "found": new.name,
        "count": str(new.count),
        "suggestion": new.verdict,
        "example": "".join(new.example),
        "type": new.type,
        "name": new.name,
    }
    if new.entry is not None and new.is_broader:
        cells["parent"] = join_items([new.entry.id])
    elif new.entry is not None:
        cells["id"] = new.entry.id
        cells["name"] = new.entry.name
        cells["synonyms"] = join_items([new.name])
    return tuple(cells.get(column, "") for column in _HEADER)
