"""A table with a row for each mention, in its sentence."""

import csv
import io
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, BinaryIO

from mentionary.document import Document, Mention
from mentionary.formats.base.table import protect
from mentionary.formats.documents import parquet
from mentionary.formats.documents.annotations import joined_ids
from mentionary.text.sentences import short_sentences
from mentionary.text.words import split_words
from mentionary.utils.extras import require
from mentionary.utils.progress import logger

_COLUMNS: dict[str, type] = {
    "document": str,
    "start": int,
    "end": int,
    "mention": str,
    "type": str,
    "score": float,
    **dict.fromkeys(("source", "entity_ids", "entity_names", "speakers", "sentence"), str),
}
_DOCUMENTS_TO_TAKE_FIELDS_FROM = 100


def write_csv(documents: Iterable[Document], file: BinaryIO) -> None:
    """With a byte order mark for Excel, all text in quotes, and no cell that it would run."""
    columns, rows = _table(documents)
    file.write("\ufeff".encode())
    for row in chain([list(columns)], rows):
        line = io.StringIO()
        cells = [protect(cell) if isinstance(cell, str) else cell for cell in row]
        csv.writer(line, quoting=csv.QUOTE_NONNUMERIC).writerow(cells)
        file.write(line.getvalue().encode(errors="replace"))


def write_parquet(documents: Iterable[Document], file: BinaryIO) -> None:
    require("parquet", "Parquet")
    parquet.write_rows(*_table(documents), file)


def _table(documents: Iterable[Document]) -> tuple[dict[str, type], Iterator[list[Any]]]:
    """The header is written first, so the first documents decide which fields are carried."""
    rest = iter(documents)
    head = list(islice(rest, _DOCUMENTS_TO_TAKE_FIELDS_FROM))
    fields = list(dict.fromkeys(name for document in head for name in _fields(document)))
    columns = dict(_COLUMNS)
    for name in fields:
        while name in columns:
            name = f"meta.{name}"
        columns[name] = str
    return columns, _rows(chain(head, rest), fields)


def _rows(documents: Iterable[Document], fields: list[str]) -> Iterator[list[Any]]:
    seen = set(fields)
    for number, document in enumerate(documents, 1):
        own = _fields(document)
        for name in sorted(own.keys() - seen):
            seen.add(name)
            logger.warning("The field %r comes too late to be a column. JSON Lines keeps it.", name)
        for m, sentence in _in_sentences(document):
            begun = bisect_right(document.turns, m.start, key=lambda turn: turn.start)
            turns = [turn for turn in document.turns[begun - 1 : begun] if m.start < turn.end]
            yield [
                *(document.id or str(number), m.start, m.end, m.text, m.type, m.score, m.source),
                joined_ids(m),
                "|".join(entity.name for entity in m.entities),
                "|".join(speaker for turn in turns for speaker in turn.speakers),
                sentence,
                *map(own.get, fields),
            ]


def _fields(document: Document) -> dict[str, str | None]:
    return {
        name: None if value is None else str(value)
        for name, value in document.meta.items()
        if not isinstance(value, list | dict) and name not in ("title_end", "tokenised")
    }


def _in_sentences(document: Document) -> Iterator[tuple[Mention, str]]:
    if not document.mentions:
        return
    words = split_words(document.text)
    starts = [words.starts[own.start] for own in short_sentences(words, document.turns)]
    bounds = [0, *starts[1:], len(document.text)]
    for mention in document.mentions:
        first, last = (bisect_right(bounds, at) for at in (mention.start, mention.end - 1))
        yield mention, " ".join(document.text[bounds[first - 1] : bounds[last]].split())
