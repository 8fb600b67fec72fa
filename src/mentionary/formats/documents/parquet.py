"""Documents as the rows of a Parquet file, which is read a batch at a time."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from mentionary.document import Document, TypedText
from mentionary.errors import MentionaryError
from mentionary.formats.base.lines import Lines
from mentionary.formats.base.unpacking import check_unpacked
from mentionary.formats.documents.fields import describe_columns
from mentionary.formats.documents.records import SPAN_FIELDS, from_columns
from mentionary.utils.extras import require

MAGIC = b"PAR1\x15"  # with the first byte of a page header, as a text may start with "PAR1"
_BATCH_ROWS = 64


def read_parquet(lines: Lines) -> Iterator[Document]:
    """Read each row of a Parquet file as a document.

    Args:
        lines: The file.

    Raises:
        MentionaryError: If pyarrow is missing, the file is damaged, or no column holds the text.
    """
    lines.unit = "row"
    for row, plain_fields in _rows(lines):
        lines.number += 1
        with lines.record():
            document = from_columns(row, lines.options, plain_fields)
            yield replace(document, id=document.id or f"{lines.name}:{lines.number}")


def _rows(lines: Lines) -> Iterator[tuple[dict[str, Any], list[str]]]:
    """Each row, and the columns that are named like a record's spans but hold something else."""
    require("parquet", "Parquet")
    import pyarrow as pa  # type: ignore[import-untyped]
    import pyarrow.parquet as pq  # type: ignore[import-untyped]

    try:
        file = pq.ParquetFile(lines.binary)
        packed = lines.binary.seek(0, os.SEEK_END)
        # Sizes are asked by row group: pyarrow aborts the process if asked about a damaged column.
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        check_unpacked(lines.name, packed, sum(group.total_byte_size for group in groups))

        names = file.schema_arrow.names
        describe_columns(names, lines)
        plain_fields = [field.name for field in file.schema_arrow if _is_false_span_field(field)]
        unpacked = 0
        for batch in file.iter_batches(_BATCH_ROWS, use_threads=False):
            unpacked += batch.nbytes  # checked again, as the metadata counts a repeated value once
            check_unpacked(lines.name, packed, unpacked)
            columns = [_python_values(column) for column in batch.columns]
            for cells in zip(*columns, strict=True):
                yield dict(zip(names, cells, strict=True)), plain_fields
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise MentionaryError(
            f"{lines.name} is no sound Parquet file ({str(error).strip():.100}). "
            "Write it again, and give it by its path."
        ) from error


def _is_false_span_field(field: Any) -> bool:
    """Whether a column such as "mentions" holds lists of something else, such as handles."""
    import pyarrow as pa

    item_type = getattr(field.type, "value_type", pa.null())
    if field.name not in SPAN_FIELDS or pa.types.is_null(item_type):
        return False
    if not pa.types.is_struct(item_type):
        return True
    keys = {key.name for key in item_type}
    return not SPAN_FIELDS[field.name] <= keys


def _python_values(column: Any) -> list[Any]:
    """A column's cells. Python's times stop at microseconds, and finer ones would need pandas."""
    import pyarrow as pa

    if not _has_nanoseconds(column.type):
        return list(column.to_pylist())
    rounded = column.cast(_in_microseconds(column.type), safe=False).to_pylist()
    if not pa.types.is_timestamp(column.type):
        return list(rounded)
    nanoseconds = column.cast(pa.int64()).to_pylist()
    return list(map(_exact_time, rounded, nanoseconds))


def _exact_time(rounded: Any, nanoseconds: int | None) -> Any:
    """A time that was rounded to microseconds. If that lost digits, ISO text that has them all."""
    if nanoseconds is None or nanoseconds % 1000 == 0:
        return rounded
    fraction = f".{nanoseconds % 10**9:09}"
    text = re.sub(r"\.\d+", fraction, rounded.isoformat(timespec="microseconds"))
    return TypedText(text, rounded)


def _has_nanoseconds(arrow_type: Any) -> bool:
    return "[ns" in str(arrow_type)  # as in "list<item: timestamp[ns]>"


def _in_microseconds(arrow_type: Any) -> Any:
    """An Arrow type with microseconds in place of nanoseconds, at any depth."""
    import pyarrow as pa

    if not _has_nanoseconds(arrow_type):
        return arrow_type
    if pa.types.is_struct(arrow_type):
        return pa.struct([field.with_type(_in_microseconds(field.type)) for field in arrow_type])
    if pa.types.is_map(arrow_type):
        key_type = _in_microseconds(arrow_type.key_type)
        return pa.map_(key_type, _in_microseconds(arrow_type.item_type))
    if hasattr(arrow_type, "value_type"):  # a list of any kind
        return pa.large_list(_in_microseconds(arrow_type.value_type))
    if pa.types.is_timestamp(arrow_type):
        return pa.timestamp("us", arrow_type.tz)
    if pa.types.is_duration(arrow_type):
        return pa.duration("us")
    return pa.time64("us")
