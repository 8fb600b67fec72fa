"""The rows of a pandas or Polars data frame, or the cells of one of its columns."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any

import narwhals as nw

from mentionary.document import Document, as_id
from mentionary.errors import MentionaryError
from mentionary.formats.base.options import ReadOptions
from mentionary.formats.base.table import squeeze
from mentionary.formats.documents.records import SPAN_FIELDS, from_columns, holds_spans
from mentionary.utils.progress import logger

_ROWS_AT_ONCE = 4096


class Frame:
    """A data frame of any library that narwhals knows.

    Args:
        native: The frame. A lazy one is collected.
        options: Names the columns of the text.

    Attributes:
        has_id_column: Whether a column holds the ids. If none does, the index holds them.

    Raises:
        MentionaryError: If its columns have several levels, or two have one name.
    """

    def __init__(self, native: Any, options: ReadOptions) -> None:
        _check_columns(native)
        frame = nw.from_native(native)
        self._frame = frame.collect() if isinstance(frame, nw.LazyFrame) else frame
        self._options = options
        self._names = [str(name) for name in self._frame.columns]
        self._id_column = _id_column(self._names)
        self.has_id_column = self._id_column is not None
        # A column called "mentions" may as well hold a post's handles.
        self._plain_fields = []
        for name in SPAN_FIELDS:
            if name in self._names and not holds_spans(name, self._frame[name].drop_nulls()):
                self._plain_fields.append(name)

    def rows(self) -> Iterator[tuple[Any, dict[str, Any]]]:
        """Each row's id, and its other cells by column. A missing value is None.

        The id is in the column "id". Without that it is the index, or in Polars the row's number.
        """
        labels = iter(()) if self._id_column else row_labels(self._frame)
        for start in range(0, len(self._frame), _ROWS_AT_ONCE):
            part = self._frame[start : start + _ROWS_AT_ONCE]
            cell_lists = [_cells(column) for column in part.iter_columns()]
            columns = dict(zip(self._names, cell_lists, strict=True))
            columns |= _named_levels(part, columns)
            for cells in zip(*columns.values(), strict=True):
                row = dict(zip(columns, cells, strict=True))
                row_id = row.pop(self._id_column) if self._id_column else next(labels)
                yield row_id, row

    def document(self, row_id: Any, row: dict[str, Any]) -> Document:
        """The document for one item of `rows`.

        Args:
            row_id: The row's id, of any type.
            row: Its other cells, by column.
        """
        document = from_columns(row, self._options, self._plain_fields)
        return replace(document, id=as_id(row_id))


def is_frame(texts: object) -> bool:
    """Whether `texts` is a data frame, lazy or not."""
    return nw.dependencies.is_into_dataframe(texts) or nw.dependencies.is_polars_lazyframe(texts)


def column_labels(texts: object) -> Iterator[Any] | None:
    """The label of each cell, if `texts` is a column of a data frame. See `row_labels`."""
    if not nw.dependencies.is_into_series(texts):
        return None
    return row_labels(nw.from_native(texts, series_only=True))


def row_labels(rows: nw.DataFrame[Any] | nw.Series[Any]) -> Iterator[Any]:
    """The index of `rows`, or where their library has none, the numbers from 0."""
    index = nw.maybe_get_index(rows)
    if index is None:
        return iter(range(len(rows)))
    if not index.is_unique:
        logger.warning(
            "The frame's index repeats, so several documents have one id, and a join on it would "
            "mix them up. Use reset_index(drop=True) first."
        )
    labels: Iterator[Any] = iter(index)
    return labels


def _id_column(names: Sequence[str]) -> str | None:
    """The column "id", or else the first one that differs from it in case or punctuation."""
    if "id" in names:
        return "id"
    return next((name for name in names if squeeze(name) == "id"), None)


def _named_levels(frame: nw.DataFrame[Any], taken: Collection[str]) -> dict[str, Sequence[Any]]:
    """An index with a name, such as "date", is a column too, which counts can be grouped by."""
    index = nw.maybe_get_index(frame)
    if index is None:
        return {}
    levels: dict[str, Sequence[Any]] = {}
    for level, name in enumerate(index.names):
        if isinstance(name, str) and name not in taken and squeeze(name) != "id":
            levels[name] = list(index.get_level_values(level))
    return levels


def _cells(column: nw.Series[Any]) -> Sequence[Any]:
    """A column's values, with None for each missing one, be it NaN, NaT or NA."""
    pairs = zip(column.to_list(), column.is_null().to_list(), strict=True)
    return [None if is_missing else cell for cell, is_missing in pairs]


def _check_columns(native: Any) -> None:
    if not nw.dependencies.is_pandas_like_dataframe(native):
        return
    if native.columns.nlevels > 1:
        raise MentionaryError(
            "The frame's columns have several levels. Give each one name, as by "
            'frame.columns = frame.columns.map(" ".join).'
        )
    for name, times in Counter(map(str, native.columns)).items():
        if times > 1:
            raise MentionaryError(f"The frame has {times} columns called {name!r}. Rename one.")
