"""A table to write, such as counts, errors or mentions, and its forms as CSV and as Parquet."""

import codecs
import csv
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, time
from typing import Any, BinaryIO, NamedTuple

from mentionary.formats.base.table import protect
from mentionary.formats.documents.cells import Instant, cell_value
from mentionary.utils.chunks import chunked
from mentionary.utils.extras import require

_PARQUET_GROUP_ROWS = 20_000


class Table(NamedTuple):
    """A table to write.

    Attributes:
        columns: Each column's name and type: `str`, `int`, `float`, `bool` or a kind of date.
        rows: The cells, in the order of the columns. None is no value, and a date or an id may be
            a `TypedText`. They can be read once.
    """

    columns: Mapping[str, type]
    rows: Iterable[Sequence[Any]]


def write_csv_rows(table: Table, file: BinaryIO, delimiter: str = ",") -> None:
    """Write a table with Excel's byte order mark, text in quotes, and no cell that it would run.

    Args:
        table: The columns and rows.
        file: Where to write.
        delimiter: A comma or a tab.
    """
    text = codecs.getwriter("utf-8-sig")(file, "replace")
    writer = csv.writer(text, delimiter=delimiter, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(protect, table.columns))
    holds_numbers = [kind in (int, float) for kind in table.columns.values()]
    for row in table.rows:
        cells = []
        for cell, is_number in zip(row, holds_numbers, strict=True):
            may_be_formula = isinstance(cell, str) and not is_number  # the id "-5" is none
            cells.append(protect(cell) if may_be_formula else cell)
        writer.writerow(cells)


def write_parquet_rows(table: Table, file: BinaryIO) -> None:
    """Write a table as Parquet.

    Args:
        table: The columns and rows.
        file: Where to write.

    Raises:
        MentionaryError: If the extra `parquet` is not installed.
    """
    require("parquet", "Parquet")
    import pyarrow as pa  # type: ignore[import-untyped]
    import pyarrow.parquet as pq  # type: ignore[import-untyped]

    arrow_types = {
        str: pa.string(),
        int: pa.int64(),
        float: pa.float64(),
        bool: pa.bool_(),
        date: pa.date32(),
        time: pa.time64("us"),
        datetime: pa.timestamp("us"),
        Instant: pa.timestamp("us", "UTC"),
    }
    schema = pa.schema({name: arrow_types[kind] for name, kind in table.columns.items()})
    with pq.ParquetWriter(file, schema) as writer:
        for rows in chunked(table.rows, _PARQUET_GROUP_ROWS):
            cells_by_column = zip(*rows, strict=True)
            arrays = list(map(_arrow_values, cells_by_column, table.columns.values()))
            writer.write_table(pa.table(arrays, schema=schema))


def _arrow_values(cells: Iterable[Any], kind: type) -> list[Any]:
    """One column's cells as Arrow takes them. Half an emoji is no UTF-8, and becomes "?"."""
    if kind is str:
        return [None if cell is None else str(cell).encode(errors="replace") for cell in cells]
    values = [cell_value(cell, kind) for cell in cells]
    if kind is float:
        return [None if value is None else float(value) for value in values]
    return values
