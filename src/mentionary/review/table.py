"""Suggestions as a table for people to prune, which is also a lexicon."""

import codecs
from collections.abc import Iterable
from typing import BinaryIO

from mentionary.formats.lexicon.cells import join_items
from mentionary.formats.lexicon.files import tsv_cell
from mentionary.review.suggestions import Suggestion

# The first four are for the reader. The lexicon reader knows only the others.
_HEADER = ("found", "count", "suggestion", "example", "type", "id", "name", "synonyms")


def write_suggestions(suggestions: Iterable[Suggestion], file: BinaryIO, delimiter: str) -> None:
    """A synonym's row repeats its entry's id, name and type, so that the two merge."""
    if delimiter == ",":
        file.write(codecs.BOM_UTF8)  # or Excel takes it for Windows-1252
    for row in (_HEADER, *map(_row, suggestions)):
        cells = (f'"{c}"' if delimiter in c and c[0] != '"' else c for c in map(tsv_cell, row))
        file.write((delimiter.join(cells) + "\n").encode(errors="replace"))


def _row(own: Suggestion) -> tuple[str, ...]:
    about = (own.name, str(own.count), own.verdict, "".join(own.example), own.type)
    if own.entry:
        return (*about, own.entry.id, own.entry.name, join_items([own.name]))
    return (*about, "", own.name, "")
