"""Putting documents in groups: by a column, by the period of a date, or by the speaker."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from itertools import product
from typing import Any, Generic, TypeVar

from mentionary.analysis.dates import (
    PERIODS,
    DateColumn,
    DateOrder,
    Period,
    Readings,
    periods_between,
)
from mentionary.document import Document, Mention
from mentionary.errors import MentionaryError
from mentionary.formats.base.json_values import plain_value
from mentionary.formats.base.table import squeeze
from mentionary.formats.documents.cells import (
    cell_type,
    column_type,
    free_name,
    speakers_of,
    user_fields,
)
from mentionary.utils.progress import counted, logger

SPEAKER = "speaker"
CounterT = TypeVar("CounterT")
Label = str | None  # a group in one column. None is the group of documents that lack a value.
Group = tuple[Label, ...]  # a label for each column
# A date's label is known only once the whole column has shown the order of day and month.
_PendingLabel = Label | Readings
_MAX_LISTED_COLUMNS = 100  # in the error about an unknown column
_NUMBER_WIDTH = 20  # digits, to which the numbers in labels are padded for sorting


class Grouping:
    """One way to divide documents: "model", "date:month" or "speaker".

    Args:
        written: The column, in any case, and perhaps a colon and a period.
        date_order: Whether dates have the day or the month first, if the user has said so.

    Attributes:
        written: The grouping as it was given.
        column: The column's name. Once a document has the column, it is spelled as there.
        period: What the column's dates are rounded to, or None to group by its values.
        is_found: Whether any document so far has the column.
    """

    def __init__(self, written: str, date_order: DateOrder | None = None) -> None:
        self.written = written
        self.column = written
        self.period: Period | None = None
        self.is_found = False
        self._dates: DateColumn | None = None
        self._values: dict[Label, Any] = {None: None}  # what a table shows for each label

        column, _, ending = written.rpartition(":")
        ending = ending.strip().lower()
        if column and ending in PERIODS:
            self.column = column
            self.period = ending
            self._dates = DateColumn(column, ending, date_order)

    def divide(self, document: Document) -> dict[_PendingLabel, list[Mention]]:
        """The groups that a `document` is in, each with the mentions that count there."""
        if document.turns and squeeze(self.written) == SPEAKER:
            return self._by_speaker(document)
        value = self._value(document)
        if self._dates:
            written = label_of(value)
            readings = self._dates.read(written) if written else None
            return {readings: document.mentions}

        items = value if isinstance(value, list) else [value]
        groups: dict[_PendingLabel, list[Mention]] = {}
        for item in items or [None]:
            label = label_of(item)
            is_text = cell_type(item) is str
            self._values.setdefault(label, label if is_text else item)
            groups[label] = document.mentions
        return groups

    def resolve(self, labels: Collection[_PendingLabel]) -> dict[_PendingLabel, Label]:
        """The final label for each of the `labels` that `divide` gave.

        Raises:
            MentionaryError: If the column has no dates, or their order cannot be told.
        """
        order: DateOrder = self._dates.order() if self._dates else "dmy"
        final: dict[_PendingLabel, Label] = {}
        for label in labels:
            final[label] = label.in_order(order) if isinstance(label, Readings) else label
        if self._dates and self._dates.unreadable:
            self._report_unreadable(self._dates, has_any_date=any(final.values()))
        return final

    def cell(self, label: Label) -> Any:
        """What a table shows for a `label`: the column's value, with its type, or the period."""
        return self._values.get(label, label)

    def column_type(self) -> type:
        """The type of the table's column for these groups."""
        return column_type(self._values.values())

    def _report_unreadable(self, dates: DateColumn, *, has_any_date: bool) -> None:
        example = f"{dates.unreadable_example!r:.60}"
        if not has_any_date:
            raise MentionaryError(
                f"The column {self.column!r} has no dates with a {self.period}: it holds "
                f"{example}. Write them as 2025-01-31, or group by {self.column!r} alone."
            )
        documents = counted(dates.unreadable, "document")
        logger.warning(
            f"In the column {self.column!r}, no {self.period} can be read for {documents}, "
            f"such as {example}. They are in the group with no date."
        )

    def _value(self, document: Document) -> Any:
        """A document's value in the column, or None if it has none."""
        field = self._field_name(document)
        if field is not None:
            if not self.is_found:
                self.column = field
                self.is_found = True
            return plain_value(document.meta[field])
        if squeeze(self.column) in ("id", "document") and document.id is not None:
            self.is_found = True
            return document.id
        return None

    def _field_name(self, document: Document) -> str | None:
        """The column's name as a document spells it, whatever its case and punctuation."""
        if self.column in document.meta:
            return self.column
        wanted = squeeze(self.column)
        for name in document.meta:
            if squeeze(str(name)) == wanted:
                return name
        return None

    def _by_speaker(self, document: Document) -> dict[_PendingLabel, list[Mention]]:
        """The mentions of each speaker. A speaker who mentions nothing has a group too."""
        self.is_found = True
        no_speaker: list[Label] = [None]
        by_speaker: dict[_PendingLabel, list[Mention]] = {}
        for turn in document.turns:
            for speaker in turn.speakers or no_speaker:
                by_speaker.setdefault(speaker, [])
        for mention in document.mentions:
            speakers = speakers_of(mention, document) or no_speaker
            for speaker in dict.fromkeys(speakers):
                by_speaker.setdefault(speaker, []).append(mention)
        return by_speaker


class Groups(Generic[CounterT]):
    """Keeps a counter for each group of documents.

    Args:
        by: What to group by, as `Grouping` takes it. Several give a group for each combination.
        new_counter: Makes the counter of a group.
        date_order: "dmy" or "mdy", for dates such as 03/04/2025 whose column does not show which.
    """

    def __init__(
        self,
        by: Sequence[str],
        new_counter: Callable[[], CounterT],
        date_order: DateOrder | None = None,
    ) -> None:
        self._groupings = [Grouping(written, date_order) for written in dict.fromkeys(by)]
        self._counters: defaultdict[tuple[_PendingLabel, ...], CounterT] = defaultdict(new_counter)
        self._columns_seen: dict[str, None] = {}  # an ordered set

    def divide(self, document: Document) -> list[tuple[CounterT, Document]]:
        """The counter of each group that a `document` is in, with the part that counts there."""
        divisions = [grouping.divide(document) for grouping in self._groupings]
        self._note_columns(document)
        parts = []
        for labels in product(*divisions):
            # Only a grouping by speaker keeps less than all the mentions.
            part = document
            for division, label in zip(divisions, labels, strict=True):
                if len(division[label]) < len(part.mentions):
                    part = replace(document, mentions=division[label])
            parts.append((self._counters[labels], part))
        return parts

    def check_columns(self) -> None:
        """Raise `MentionaryError`, with the columns that there are, if one was never seen."""
        for grouping in self._groupings:
            if self._counters and not grouping.is_found:
                raise MentionaryError(_unknown_column(grouping, list(self._columns_seen)))

    def counters(self) -> dict[Group, list[CounterT]]:
        """The groups in order, each with its counters. Call this after the last document.

        A period has several counters where dates fell into it only once their order was known.
        Periods run without a gap from the first to the last, so a group may also have none.

        Raises:
            MentionaryError: If a column is missing, or its dates cannot be read.
        """
        self.check_columns()
        final_labels = []
        for column, grouping in enumerate(self._groupings):
            pending = {labels[column] for labels in self._counters}
            final_labels.append(grouping.resolve(pending))

        groups: dict[Group, list[CounterT]] = {}
        for labels, counter in self._counters.items():
            group = tuple(final_labels[column][label] for column, label in enumerate(labels))
            groups.setdefault(group, []).append(counter)
        for group in self._in_every_period(groups):
            groups.setdefault(group, [])
        return {group: groups[group] for group in sorted(groups, key=_natural_order)}

    def columns(self, taken: Collection[str]) -> dict[str, type]:
        """The name and type of the groups' columns, in a table whose other columns are `taken`."""
        columns: dict[str, type] = {}
        for grouping in self._groupings:
            name = grouping.written if grouping.column in columns else grouping.column
            name = free_name(name, {*taken, *columns})
            columns[name] = grouping.column_type()
        return columns

    def cells(self, group: Group) -> list[Any]:
        """What a table shows for a `group`, under `columns`."""
        labelled = zip(self._groupings, group, strict=True)
        return [grouping.cell(label) for grouping, label in labelled]

    def _note_columns(self, document: Document) -> None:
        """While a column to group by is missing, gather the others for the error message."""
        is_complete = all(grouping.is_found for grouping in self._groupings)
        if is_complete or len(self._columns_seen) >= _MAX_LISTED_COLUMNS:
            return
        self._columns_seen |= dict.fromkeys(user_fields(document))
        if document.turns:
            self._columns_seen[SPEAKER] = None

    def _in_every_period(self, groups: Collection[Group]) -> list[Group]:
        """Each group that has a date, repeated for every period from the first to the last."""
        periods = {}
        for column, grouping in enumerate(self._groupings):
            if grouping.period:
                periods[column] = grouping.period
        if len(periods) != 1:  # a month and a year together would give impossible groups
            return []
        column, period = periods.popitem()

        period_names = set()
        other_labels = set()  # those before the date's column, and those after it
        for group in groups:
            period_name = group[column]
            if period_name:
                period_names.add(period_name)
                other_labels.add((group[:column], group[column + 1 :]))
        if not period_names:
            return []

        filled: list[Group] = []
        for period_name in periods_between(min(period_names), max(period_names), period):
            for before, after in other_labels:
                filled.append((*before, period_name, *after))
        return filled


def label_of(value: Any) -> Label:
    """A field's `value` as text, so that 2014, 2014.0 and "2014 " are one group. None if empty."""
    if value is None:
        return None
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return str(value).strip() or None


def _natural_order(group: Group) -> list[tuple[bool, list[str], str]]:
    """A sort key that puts "F-9" before "F-150", and the documents without a value last."""
    order = []
    for label in group:
        text = label or ""
        parts = re.split(r"(\d+)", text.casefold())
        padded = [part.zfill(_NUMBER_WIDTH) if part.isdecimal() else part for part in parts]
        order.append((label is None, padded, text))
    return order


def _unknown_column(grouping: Grouping, columns: list[str]) -> str:
    problem = f"No document has a column {grouping.column!r} to group by."
    if not columns:
        return f"{problem} The input has no columns beside its text, and no speakers."
    problem += f" The columns are: {', '.join(columns)}."
    if ":" in grouping.column:
        problem += f" A period is one of: {', '.join(PERIODS)}."
    return problem
