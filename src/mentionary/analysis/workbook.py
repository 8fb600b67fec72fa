"""The workbook: the counts, the mentions, the user's own rows, and what was never found."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from mentionary.analysis.dates import DateOrder
from mentionary.analysis.hierarchy import Hierarchy, lexicon_of
from mentionary.analysis.spellings import spelling_of
from mentionary.analysis.subjects import Key, subjects_of
from mentionary.analysis.tables import counts_table
from mentionary.audit.silence import found_ids, never_found
from mentionary.document import Document
from mentionary.formats.documents.cells import user_fields
from mentionary.formats.documents.mention_table import DocumentRows, MentionRows
from mentionary.formats.documents.output_table import Table
from mentionary.lexicon import Lexicon

# The column of a document's row that lists its entities, by their assertion.
_ENTITY_COLUMNS = {"present": "entities", "negated": "negated", "possible": "possible"}
_NOT_FOUND_COLUMNS = dict.fromkeys(("name", "type", "id", "synonyms", "parent"), str)


def workbook_tables(
    documents: Iterable[Document],
    by: str | Sequence[str] | None = None,
    date_order: DateOrder | None = None,
) -> dict[str, Table]:
    """Read tagged documents once, and give the table of each sheet by its name.

    Args:
        documents: Tagged documents.
        by: What the counts are grouped by, as for `count`.
        date_order: The order of day and month, where the dates do not show it.
    """
    mention_rows = MentionRows()
    document_rows = DocumentRows({"text": str}, dict.fromkeys(_ENTITY_COLUMNS.values(), str))
    found: set[str] = set()
    lexicon: Lexicon | None = None

    def fill_other_sheets() -> Iterator[Document]:
        """Pass the documents on to be counted, since they can be read only once."""
        nonlocal lexicon
        for document in documents:
            lexicon = lexicon or lexicon_of(document)
            mention_rows.add(document)
            cells = [document.text, *_entity_cells(document)]
            document_rows.add(document.id, _fields(document), [cells])
            found.update(found_ids(document))
            yield document

    counts = counts_table(fill_other_sheets(), by, date_order=date_order)
    return {
        "Counts": counts,
        "Mentions": mention_rows.table(),
        "Documents": document_rows.table(),
        "Not found": Table(_NOT_FOUND_COLUMNS, _not_found(lexicon, found)),
    }


def _fields(document: Document) -> dict[str, Any]:
    """The user's own fields, with a list or an object written as JSON so that it fits a cell."""
    fields = {}
    for name, value in user_fields(document).items():
        is_nested = isinstance(value, list | dict)
        fields[name] = json.dumps(value, ensure_ascii=False) if is_nested else value
    return fields


def _entity_cells(document: Document) -> list[str]:
    """The cells of `_ENTITY_COLUMNS`. Each names its entities once, in the order of the text."""
    names: dict[str, dict[Key, str]] = {assertion: {} for assertion in _ENTITY_COLUMNS}
    for mention in document.mentions:
        for subject in subjects_of(mention):
            name = subject.entity_name or spelling_of(mention)
            names[mention.assertion or "present"].setdefault(subject.key, name)
    return ["; ".join(by_key.values()) for by_key in names.values()]


def _not_found(lexicon: Lexicon | None, found: set[str]) -> Iterator[list[str]]:
    if not lexicon:
        return
    hierarchy = Hierarchy(lexicon)
    for entry in never_found(lexicon, found):
        synonyms = [name for name in entry.synonyms if name not in entry.blocked]
        parents = [hierarchy.node(parent).name for parent in entry.parents]
        yield [entry.name, entry.type, entry.id, "|".join(synonyms), "|".join(parents)]
