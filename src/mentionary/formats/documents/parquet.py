"""Parquet, a batch of rows at a time."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, BinaryIO

from mentionary.document import Document
from mentionary.errors import MentionaryError
from mentionary.formats.base.lines import Lines
from mentionary.formats.base.unpacking import check_unpacked
from mentionary.formats.documents.records import from_columns
from mentionary.utils.extras import require

MAGIC = b"PAR1"
_READ_ROWS, _WRITTEN_ROWS = 64, 20_000


def read_parquet(lines: Lines) -> Iterator[Document]:
    """A document a row."""
    lines.unit = "row"
    for row in _rows(lines):
        lines.number += 1
        with lines.record():
            document = from_columns(row, lines.options)
            yield replace(document, id=document.id or f"{lines.name}:{lines.number}")


def write_rows(columns: Mapping[str, type], rows: Iterable[Sequence[Any]], file: BinaryIO) -> None:
    import pyarrow as pa  # type: ignore[import-untyped]
    import pyarrow.parquet as pq  # type: ignore[import-untyped]

    kinds = {str: pa.string(), int: pa.int64(), float: pa.float64()}
    schema = pa.schema({name: kinds[kind] for name, kind in columns.items()})
    encodable = (
        [cell.encode(errors="replace") if isinstance(cell, str) else cell for cell in row]
        for row in rows
    )
    with pq.ParquetWriter(file, schema) as writer:
        while batch := list(islice(encodable, _WRITTEN_ROWS)):
            writer.write_table(pa.table(list(zip(*batch, strict=True)), schema=schema))


def _rows(lines: Lines) -> Iterator[dict[str, Any]]:
    require("parquet", "Parquet")
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(lines.binary)
        # Not by column: pyarrow aborts the process when asked about a damaged one.
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        check_unpacked(lines.name, lines.binary.seek(0, 2), sum(g.total_byte_size for g in groups))
        for batch in file.iter_batches(_READ_ROWS, use_threads=False):
            yield from batch.to_pylist()
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise MentionaryError(
            f"{lines.name} is no sound Parquet file ({str(error).strip():.100}). "
            "Write it again, and give it by its path."
        ) from error
