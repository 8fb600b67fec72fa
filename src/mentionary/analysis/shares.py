"""The counts in each group, with the share of its documents that mention each entity."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from mentionary.analysis.dates import DateOrder
from mentionary.analysis.groups import Group, Groups
from mentionary.analysis.subjects import Key
from mentionary.analysis.tally import COLUMNS, CountRow, Counts, Tally
from mentionary.document import Document
from mentionary.formats.documents.output_table import Table
from mentionary.utils.progress import logger

_Z_95 = 1.959964  # the normal quantile of a two-sided interval of 95%
_DECIMALS = 6
_MAX_ROWS_WITH_ZEROS = 5_000_000
_SHARE_COLUMNS: dict[str, type] = {
    "group_documents": int,
    "share": float,
    "share_low": float,
    "share_high": float,
    "total_share": float,
    "total_share_low": float,
    "total_share_high": float,
}


class Share(NamedTuple):
    """A proportion and the ends of its 95% interval. All are None for a group of no documents."""

    value: float | None
    low: float | None
    high: float | None


def share_of(hits: float, documents: float) -> Share:
    """The share that `hits` are of `documents`, with its score interval (Wilson 1927).

    Unlike the textbook interval, it stays within 0 and 1, and has a width where there is no hit.

    Args:
        hits: How many documents have the entity.
        documents: How many documents there are. An effective sample size need not be whole.
    """
    if not documents:
        return Share(None, None, None)
    share = hits / documents
    weight = _Z_95**2 / documents
    centre = (share + weight / 2) / (1 + weight)
    spread = math.sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
    low = max(centre - spread, 0.0)
    high = min(centre + spread, 1.0)
    return Share(round(share, _DECIMALS), round(low, _DECIMALS), round(high, _DECIMALS))


def grouped_table(
    documents: Iterable[Document], by: Sequence[str], date_order: DateOrder | None = None
) -> Table:
    """Count documents in groups, for a table with a row for each entity and group.

    Args:
        documents: Tagged documents, which are read once.
        by: What to group them by, as `Groups` takes it.
        date_order: The order of day and month, where the dates do not show it.

    Raises:
        MentionaryError: If a column is missing, or its dates cannot be read.
    """
    overall = Tally()
    groups = Groups(by, overall.empty_copy, date_order)
    for document in documents:
        overall.add(document)
        for tally, part in groups.divide(document):
            tally.add(part)
    tallies = groups.counters()
    columns = COLUMNS | _SHARE_COLUMNS
    rows = _rows(overall.rows(), groups, tallies)
    return Table(groups.columns(taken=columns) | columns, rows)


def _rows(
    rows: Sequence[CountRow], groups: Groups[Tally], tallies: dict[Group, list[Tally]]
) -> Iterator[list[Any]]:
    """Each overall row once for each group, or in a huge table for each group that mentions it."""
    has_zeros = len(rows) * len(tallies) <= _MAX_ROWS_WITH_ZEROS
    groups_by_key = {}
    if not has_zeros:
        logger.warning(
            f"{len(rows):,} entities in {len(tallies):,} groups would take over "
            f"{_MAX_ROWS_WITH_ZEROS:,} rows, so the rows of zero are left out."
        )
        groups_by_key = _groups_by_key(tallies)
    for row in rows:
        row_groups = tallies.keys() if has_zeros else groups_by_key[row.key]
        for group in row_groups:
            yield groups.cells(group) + _cells_in_group(row, tallies[group])


def _cells_in_group(row: CountRow, tallies: list[Tally]) -> list[Any]:
    counts = Counts()
    for tally in tallies:
        counts.include(tally.counts_of(row.key, row.document_types))
    documents = sum(tally.documents for tally in tallies)
    share = share_of(counts.documents_present, documents)
    total_share = share_of(counts.total_documents_present, documents)
    return [*row.cells(counts), documents, *share, *total_share]


def _groups_by_key(tallies: dict[Group, list[Tally]]) -> dict[Key, list[Group]]:
    """The groups in which each key is counted, in order."""
    groups: defaultdict[Key, list[Group]] = defaultdict(list)
    for group, group_tallies in tallies.items():
        keys: set[Key] = set()
        for tally in group_tallies:
            keys.update(tally.keys)
        for key in keys:
            groups[key].append(group)
    return groups
