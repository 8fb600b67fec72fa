"""The columns of the documents, by which the viewer filters counts and draws trends."""

import json
from dataclasses import dataclass, field
from typing import Any

from mentionary.analysis.dates import DATE_ORDERS, DateColumn, DateOrder, Readings
from mentionary.analysis.groups import SPEAKER, label_of
from mentionary.document import Document
from mentionary.errors import MentionaryError
from mentionary.formats.documents.cells import user_fields

_MAX_VALUE_CHARACTERS = 200  # a longer value is prose, and no group.
_MAX_COLUMNS = 200
# The date parser is slow, so it gives up on a column with this many more other values than dates.
_MAX_SURPLUS_OF_OTHERS = 50
_ORDER_NAMES = {"dmy": "day first", "mdy": "month first"}


@dataclass
class _Column:
    """Whether one column holds dates, and in which order.

    Attributes:
        days: Reads its values as days.
        months: Reads its values as months.
        dates: How many values were dates.
        others: How many values were not.
    """

    days: DateColumn
    months: DateColumn
    dates: int = 0
    others: int = 0

    def read(self, written: str) -> Readings | None:
        """The day of a value, or its month if it has no day. None if it is no date."""
        if self.others - self.dates < _MAX_SURPLUS_OF_OTHERS:
            for reader in (self.days, self.months):
                readings = reader.read(written)
                if any(readings):
                    self.dates += 1
                    return readings
        self.others += 1
        return None

    def orders(self) -> tuple[DateOrder, ...]:
        """The order of day and month: both if the dates do not show it, and none without dates."""
        if self.dates <= self.others:
            return ()
        try:
            return (self.days.order(),)
        except MentionaryError:
            return DATE_ORDERS


@dataclass
class Columns:
    """Notes the columns of documents as they are drawn. It keeps none of their values."""

    _columns: dict[str, _Column] = field(default_factory=dict)
    _has_speakers: bool = False

    def attributes(self, document: Document) -> dict[str, str]:
        """The attributes that give the viewer the groups of a `document`, as `--by` makes them."""
        labels_by_column = {}
        dates_by_column = {}
        for name, value in user_fields(document).items():
            labels = _labels(value)
            column = self._column(name) if labels else None
            if column is None:
                continue
            labels_by_column[name] = labels
            readings = column.read(labels[0])
            if readings:
                dates_by_column[name] = readings._asdict()
        if any(turn.speakers for turn in document.turns):
            self._has_speakers = True
        return {"data_columns": _json(labels_by_column), "data_dates": _json(dates_by_column)}

    def data(self) -> list[dict[str, Any]]:
        """Each column's "name" and "title". A column of dates is there for each "order"."""
        columns: list[dict[str, Any]] = []
        for name, column in self._columns.items():
            orders = column.orders()
            for order in orders:
                title = f"{name}, {_ORDER_NAMES[order]}" if len(orders) > 1 else name
                columns.append({"name": name, "title": title, "order": order})
            if not orders:
                columns.append({"name": name, "title": name})
        if self._has_speakers:
            columns = [column for column in columns if column["name"] != SPEAKER]
            columns.append({"name": SPEAKER, "title": SPEAKER, "is_speaker": True})
        return columns

    def _column(self, name: str) -> _Column | None:
        """The column of this name, which is added unless there are too many."""
        if name not in self._columns and len(self._columns) < _MAX_COLUMNS:
            self._columns[name] = _Column(DateColumn(name, "day"), DateColumn(name, "month"))
        return self._columns.get(name)


def _labels(value: Any) -> list[str]:
    """The groups that a field's value puts a document in. Prose puts it in none."""
    items = value if isinstance(value, list) else [value]
    labels = []
    for item in items:
        label = label_of(item)
        if label and len(label) > _MAX_VALUE_CHARACTERS:
            return []
        if label:
            labels.append(label)
    return labels


def _json(by_column: dict[str, Any]) -> str:
    return json.dumps(by_column, ensure_ascii=False, separators=(",", ":")) if by_column else ""
