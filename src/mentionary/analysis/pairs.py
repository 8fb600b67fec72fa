"""Which entities share a sentence, and how much more often than by chance."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

from mentionary.analysis.dates import DateOrder
from mentionary.analysis.groups import Groups
from mentionary.analysis.subjects import Key, keys_of
from mentionary.analysis.tally import CountRow, Tally
from mentionary.document import Document
from mentionary.formats.documents.cells import Sentences
from mentionary.formats.documents.output_table import Table

_KeyPair = tuple[Key, Key]  # in sorted order
_COLUMNS: dict[str, type] = {
    "name": str,
    "type": str,
    "id": str,
    "other_name": str,
    "other_type": str,
    "other_id": str,
    "documents": int,
    "lift": float,
}


@dataclass(slots=True)
class _PairCounts:
    """Counts the documents in which two entities share a sentence. Negated mentions are left out.

    Attributes:
        documents: How many documents were added.
        singles: How many of them have each key.
        together: How many of them have each pair in one sentence.
    """

    documents: int = 0
    singles: Counter[Key] = field(default_factory=Counter)
    together: Counter[_KeyPair] = field(default_factory=Counter)

    def add(self, document: Document) -> None:
        """Count the pairs of one more document."""
        keys: set[Key] = set()
        pairs: set[_KeyPair] = set()
        for sentence_keys in _keys_by_sentence(document).values():
            keys |= sentence_keys
            pairs.update(combinations(sorted(sentence_keys), 2))
        self.documents += 1
        self.singles.update(keys)
        self.together.update(pairs)

    def include(self, other: "_PairCounts") -> None:
        """Add the counts of `other`, which must be of other documents."""
        self.documents += other.documents
        self.singles.update(other.singles)
        self.together.update(other.together)

    def lift(self, pair: _KeyPair) -> float:
        """The pair's share of the documents, over the product of the shares of its two keys."""
        first, second = pair
        by_chance = self.singles[first] * self.singles[second] / self.documents
        return self.together[pair] / by_chance


def _keys_by_sentence(document: Document) -> dict[int, set[Key]]:
    """The keys of a document's mentions that are not negated, by the number of their sentence."""
    sentences = Sentences(document)
    keys: defaultdict[int, set[Key]] = defaultdict(set)
    for mention in document.mentions:
        if mention.assertion != "negated":
            keys[sentences.number_at(mention.start)].update(keys_of(mention))
    return keys


def pairs_table(
    documents: Iterable[Document], by: Sequence[str] = (), date_order: DateOrder | None = None
) -> Table:
    """Count pairs, for a table with a row for each pair, the most documents first.

    Args:
        documents: Tagged documents, which are read once.
        by: What to group them by, as `Groups` takes it. Each group then has its own rows.
        date_order: The order of day and month, where the dates do not show it.

    Raises:
        MentionaryError: If a column is missing, or its dates cannot be read.
    """
    tally = Tally()
    groups = Groups(by, _PairCounts, date_order)
    for document in documents:
        tally.add(document)
        for counter, part in groups.divide(document):
            counter.add(part)
    counters = groups.counters()

    # The row of each key, the most mentioned first. Of a name's senses, it is the commonest.
    rows: dict[Key, CountRow] = {}
    for row in tally.rows():
        rows.setdefault(row.key, row)
    ranks = {key: rank for rank, key in enumerate(rows)}

    def table_rows() -> Iterator[list[Any]]:
        for group, group_counters in counters.items():
            counts = _PairCounts()
            for counter in group_counters:
                counts.include(counter)
            for cells in _cells(counts, rows, ranks):
                yield groups.cells(group) + cells

    return Table(groups.columns(taken=_COLUMNS) | _COLUMNS, table_rows())


def _cells(
    counts: _PairCounts, rows: dict[Key, CountRow], ranks: dict[Key, int]
) -> Iterator[list[Any]]:
    """The rows of one group. In each, the more mentioned entity comes first."""

    def order(pair: _KeyPair) -> tuple[int, float, list[int]]:
        return -counts.together[pair], -counts.lift(pair), sorted(ranks[key] for key in pair)

    for pair in sorted(counts.together, key=order):
        cells: list[Any] = []
        for key in sorted(pair, key=lambda key: ranks[key]):
            row = rows[key]
            cells += [row.name, row.type, row.id]
        yield [*cells, counts.together[pair], round(counts.lift(pair), 4)]
