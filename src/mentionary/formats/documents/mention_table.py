"""Tables as output: a row for each mention in its sentence, and CSV that is safe to open."""

import codecs
import csv
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any, BinaryIO, NamedTuple

from mentionary.document import Document, Mention
from mentionary.formats.base.table import protect
from mentionary.formats.documents import parquet
from mentionary.formats.documents.annotations import joined_ids
from mentionary.text.sentences import short_sentences
from mentionary.text.words import split_words
from mentionary.utils.extras import require
from mentionary.utils.progress import logger

_FIRST_COLUMNS: dict[str, type] = {
    "document": str,
    "start": int,
    "end": int,
    "mention": str,
    "type": str,
    "score": float,
    **dict.fromkeys(("source", "entity_ids", "entity_names", "speakers", "sentence"), str),
}
# After the documents' fields, whose places a program that reads the table may rely on.
_LAST_COLUMNS: dict[str, type] = {"link_score": float, "link_match": str}
_DOCUMENTS_TO_TAKE_FIELDS_FROM = 100


class Table(NamedTuple):
    """The name and type (`str`, `int` or `float`) of each column, and rows. None is no value."""

    columns: Mapping[str, type]
    rows: Iterable[Sequence[Any]]


def write_csv(documents: Iterable[Document], file: BinaryIO) -> None:
    """Write a row for each mention, as `write_csv_rows` does."""
    write_csv_rows(_table(documents), file)


def write_parquet(documents: Iterable[Document], file: BinaryIO) -> None:
    """Write a row for each mention as Parquet, as `write_parquet_rows` does."""
    write_parquet_rows(_table(documents), file)


def write_csv_rows(table: Table, file: BinaryIO, delimiter: str = ",") -> None:
    """Write a table with Excel's byte order mark, text in quotes, and no cell that it would run."""
    text = codecs.getwriter("utf-8-sig")(file, "replace")
    csv.writer(text, delimiter=delimiter, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [protect(cell) if isinstance(cell, str) else cell for cell in row]
        for row in chain([list(table.columns)], table.rows)
    )


def write_parquet_rows(table: Table, file: BinaryIO) -> None:
    """Write a table as Parquet. It raises `MentionaryError` if that extra is not installed."""
    require("parquet", "Parquet")
    parquet.write_rows(*table, file)


def _table(documents: Iterable[Document]) -> Table:
    """The header is written first, so the first documents decide which fields are carried."""
    rest = iter(documents)
    head = list(islice(rest, _DOCUMENTS_TO_TAKE_FIELDS_FROM))
    fields = list(dict.fromkeys(name for document in head for name in _fields(document)))
    columns = dict(_FIRST_COLUMNS)
    for name in fields:
        while name in columns or name in _LAST_COLUMNS:
            name = f"meta.{name}"
        columns[name] = str
    return Table(columns | _LAST_COLUMNS, _rows(chain(head, rest), fields))


def _rows(documents: Iterable[Document], fields: list[str]) -> Iterator[list[Any]]:
    seen = set(fields)
    for number, document in enumerate(documents, 1):
        values = _fields(document)
        for name in sorted(values.keys() - seen):
            seen.add(name)
            logger.warning("The field %r comes too late to be a column. JSON Lines keeps it.", name)
        for m, sentence in _in_sentences(document):
            begun = bisect_right(document.turns, m.start, key=lambda turn: turn.start)
            turns = [turn for turn in document.turns[begun - 1 : begun] if m.start < turn.end]
            least_sure = min(m.entities, key=lambda entity: entity.score, default=None)
            yield [
                *(document.id or str(number), m.start, m.end, m.text, m.type, m.score, m.source),
                joined_ids(m),
                "|".join(entity.name for entity in m.entities),
                "|".join(speaker for turn in turns for speaker in turn.speakers),
                sentence,
                *map(values.get, fields),
                *((least_sure.score, least_sure.match) if least_sure else (None, None)),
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
    starts = [words.starts[sentence.start] for sentence in short_sentences(words, document.turns)]
    bounds = [0, *starts[1:], len(document.text)]
    for mention in document.mentions:
        first, last = (bisect_right(bounds, at) for at in (mention.start, mention.end - 1))
        yield mention, " ".join(document.text[bounds[first - 1] : bounds[last]].split())
