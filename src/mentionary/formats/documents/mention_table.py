"""The table of mentions: a row for each, with its sentence and its document's fields."""

import pickle
from collections import ChainMap, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from tempfile import TemporaryFile
from typing import Any, BinaryIO

from mentionary.document import Document, Mention
from mentionary.errors import MentionaryError
from mentionary.formats.documents.annotations import joined_ids
from mentionary.formats.documents.cells import (
    EMPTY,
    Sentences,
    cell_type,
    common_type,
    free_name,
    speakers_of,
    user_fields,
)
from mentionary.formats.documents.output_table import Table, write_csv_rows, write_parquet_rows
from mentionary.utils.extras import require

_FIRST_COLUMNS: dict[str, type] = {
    "start": int,
    "end": int,
    "mention": str,
    "type": str,
    "score": float,
    "source": str,
    "entity_ids": str,
    "entity_names": str,
    "speakers": str,
    "sentence": str,
}
# These follow the documents' fields, on whose places a program that reads the table may rely.
_LAST_COLUMNS: dict[str, type] = {"link_score": float, "link_match": str, "assertion": str}
_MAX_FIELDS = 16_000  # about as many columns as a sheet has


class DocumentRows:
    """Gathers rows that carry their documents' ids and fields.

    The rows wait in a temporary file: a header comes first, but any document may bring a new field.

    Args:
        first_columns: The columns between `document` and the fields.
        last_columns: The columns after the fields.
    """

    def __init__(self, first_columns: Mapping[str, type], last_columns: Mapping[str, type]) -> None:
        self._first_columns = first_columns
        self._last_columns = last_columns
        self._file = TemporaryFile()  # noqa: SIM115 (it is closed when the rows have been read)
        self._document_count = 0
        self._stored_count = 0  # documents that have rows
        self._id_types: set[type] = set()
        self._field_types: defaultdict[str, set[type]] = defaultdict(set)

    def add(
        self, document_id: str | None, fields: Mapping[str, Any], rows: Sequence[Sequence[Any]]
    ) -> None:
        """Keep the rows of one document.

        Args:
            document_id: Its id. If no document has one, they are numbered from 1.
            fields: The cells that all of its rows have, by name.
            rows: For each row, the cells of the first columns and then of the last.

        Raises:
            MentionaryError: If the documents have too many different fields.
        """
        self._document_count += 1
        if document_id is not None:
            self._id_types.add(cell_type(document_id))
        for name, value in fields.items():
            types = self._field_types[name]  # an empty field gets its column too
            if value not in EMPTY:
                types.add(cell_type(value))
        if len(self._field_types) > _MAX_FIELDS:
            raise MentionaryError(
                f"The documents have over {_MAX_FIELDS:,} different fields, which is too many "
                "for a table. Write JSON Lines."
            )
        if rows:
            pickle.dump((self._document_count, document_id, fields, rows), self._file)
            self._stored_count += 1

    def table(self) -> Table:
        """All the rows, with a column for every field that any document has."""
        id_type = common_type(self._id_types) if self._id_types else int
        columns = {"document": id_type, **self._first_columns}
        taken_names = ChainMap(columns, dict(self._last_columns))
        for name, types in self._field_types.items():
            columns[free_name(name, taken_names)] = common_type(types)
        columns.update(self._last_columns)
        return Table(columns, self._stored_rows())

    def _stored_rows(self) -> Iterator[list[Any]]:
        first_count = len(self._first_columns)
        with self._file:
            self._file.seek(0)
            for _ in range(self._stored_count):
                number, document_id, fields, rows = pickle.load(self._file)
                # Among real ids, a number could be taken for another document's.
                document = document_id if self._id_types else number
                field_cells = [fields.get(name) for name in self._field_types]
                for cells in rows:
                    yield [document, *cells[:first_count], *field_cells, *cells[first_count:]]


class MentionRows:
    """Gathers a row for each mention, with its sentence and its document's plain fields."""

    def __init__(self) -> None:
        self._rows = DocumentRows(_FIRST_COLUMNS, _LAST_COLUMNS)

    def add(self, document: Document) -> None:
        """Keep the rows of one more `document`."""
        fields = {}
        for name, value in user_fields(document).items():
            if not isinstance(value, list | dict):
                fields[name] = value
        sentences = Sentences(document)
        rows = [_mention_cells(mention, document, sentences) for mention in document.mentions]
        self._rows.add(document.id, fields, rows)

    def table(self) -> Table:
        """The rows of all the documents that were added."""
        return self._rows.table()


def mention_table(documents: Iterable[Document]) -> Table:
    """Read all the `documents`, and give a table with a row for each mention."""
    rows = MentionRows()
    for document in documents:
        rows.add(document)
    return rows.table()


def write_csv(documents: Iterable[Document], file: BinaryIO) -> None:
    """Write a row for each mention as CSV.

    Args:
        documents: The documents. If they end in an error, the rows before it are written first.
        file: Where to write.
    """
    rows = MentionRows()
    try:
        for document in documents:
            rows.add(document)
    except MentionaryError:
        write_csv_rows(rows.table(), file)
        raise
    write_csv_rows(rows.table(), file)


def write_parquet(documents: Iterable[Document], file: BinaryIO) -> None:
    """Write a row for each mention of the `documents` to a `file` as Parquet."""
    require("parquet", "Parquet")  # before any document is tagged in vain
    write_parquet_rows(mention_table(documents), file)


def write_parquet_shard(documents: Iterable[Document], file: BinaryIO) -> None:
    """Write the mentions of a part of a corpus as Parquet.

    Ids and fields are written as text, so that every shard has the same types.

    Args:
        documents: The documents of the shard.
        file: Where to write.
    """
    table = mention_table(documents)
    columns = dict.fromkeys(table.columns, str) | _FIRST_COLUMNS | _LAST_COLUMNS
    write_parquet_rows(Table(columns, table.rows), file)


def _mention_cells(mention: Mention, document: Document, sentences: Sentences) -> list[Any]:
    """A mention's cells for `_FIRST_COLUMNS`, and then for `_LAST_COLUMNS`."""
    weakest_link = min(mention.entities, key=lambda entity: entity.score, default=None)
    return [
        mention.start,
        mention.end,
        mention.text,
        mention.type,
        mention.score,
        mention.source,
        joined_ids(mention),
        "|".join(entity.name for entity in mention.entities),
        "|".join(speakers_of(mention, document)),
        sentences.around(mention),
        weakest_link.score if weakest_link else None,
        weakest_link.match if weakest_link else None,
        mention.assertion,
    ]
