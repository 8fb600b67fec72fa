"""The tables for Python: the counts and the mentions, as rows that a data frame takes."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from mentionary.analysis.dates import DATE_ORDERS, DateOrder
from mentionary.analysis.hierarchy import linked_to
from mentionary.analysis.pairs import pairs_table
from mentionary.analysis.shares import grouped_table
from mentionary.analysis.tally import Tally
from mentionary.document import Document
from mentionary.errors import MentionaryError
from mentionary.formats.documents.cells import cell_value
from mentionary.formats.documents.mention_table import mention_table
from mentionary.formats.documents.output_table import Table
from mentionary.lexicon import Lexicon
from mentionary.utils.arguments import check_choice


def count(
    documents: Iterable[Document],
    by: str | Sequence[str] | None = None,
    *,
    pairs: bool = False,
    date_order: DateOrder | None = None,
    lexicon: Lexicon | None = None,
) -> list[dict[str, Any]]:
    """Count the entities of tagged documents, as `tag --out-format counts` does.

    Args:
        documents: Tagged documents, which are read once.
        by: A column, a column and a period such as "date:month", "speaker", or several of those.
            There is then a row for each entity and group.
        pairs: Give a row for each two entities that share a sentence, as `--out-format pairs`.
        date_order: "dmy" or "mdy", for dates such as 03/04/2025 whose column does not show which.
        lexicon: Has the entries' parents. Only documents that were read from a file need it.

    Returns:
        A dictionary for each row. `pandas.DataFrame` and `polars.DataFrame` take the list.

    Raises:
        MentionaryError: If a document is not tagged, a column is missing, or its dates cannot be
            read.
    """
    tagged = _checked(documents)
    if lexicon is not None:
        tagged = (linked_to(document, lexicon) for document in tagged)
    return _as_dictionaries(counts_table(tagged, by, pairs=pairs, date_order=date_order))


def mentions(documents: Iterable[Document]) -> list[dict[str, Any]]:
    """List the mentions of tagged documents, with the columns of `tag --out mentions.csv`.

    Args:
        documents: Tagged documents, which are read once.

    Returns:
        A dictionary for each mention. Its "document" joins on a frame's id column, or its index.

    Raises:
        MentionaryError: If a document is not tagged.
    """
    return _as_dictionaries(mention_table(_checked(documents)))


def counts_table(
    documents: Iterable[Document],
    by: str | Sequence[str] | None = None,
    *,
    pairs: bool = False,
    date_order: DateOrder | None = None,
) -> Table:
    """Count tagged documents, and give the table that `count` turns into dictionaries.

    Args:
        documents: Tagged documents, which are read once.
        by: What to group by. See `count`.
        pairs: Whether to count pairs in place of entities.
        date_order: The order of day and month, where the dates do not show it.
    """
    check_choice("date_order", date_order, DATE_ORDERS)
    if isinstance(by, str):
        by = [by]
    columns = [str(column) for column in by or ()]
    if pairs:
        return pairs_table(documents, columns, date_order)
    if columns:
        return grouped_table(documents, columns, date_order)
    return Tally(documents).table()


def _checked(documents: Iterable[Document]) -> Iterator[Document]:
    """Refuse untagged input. It would give an empty table, which looks like a result."""
    if not isinstance(documents, Iterable):  # such as one document
        documents = [documents]
    for document in documents:
        if not isinstance(document, Document) or not document.labelled:
            raise MentionaryError(
                f"Expected tagged documents, and got {document!r:.60}. "
                "Pass what pipeline.pipe(texts) gives."
            )
        yield document


def _as_dictionaries(table: Table) -> list[dict[str, Any]]:
    dictionaries = []
    for row in table.rows:
        values = map(cell_value, row, table.columns.values())
        dictionaries.append(dict(zip(table.columns, values, strict=True)))
    return dictionaries
