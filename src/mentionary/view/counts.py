"""A tally as the data that the viewer's script draws."""

import io
from collections import Counter
from typing import Any

from mentionary.analysis.subjects import Key
from mentionary.analysis.tally import CountRow, Tally, table_of
from mentionary.dialogue.identity.ids import conversation_of
from mentionary.document import PERSON
from mentionary.formats.documents.output_table import write_csv_rows
from mentionary.view.marks import Palette, key_hash


def counts_data(tally: Tally, types: Palette, people: Palette) -> dict[str, Any]:
    """The "rows" of a tally, and under "csv" the file that `--out-format counts` writes.

    The tally says which rows there are, and each mark names the rows that count it. The viewer
    counts the marks that pass its filters, since a report has no server to count again.

    Args:
        tally: The counts of the documents on show.
        types: The colours of types.
        people: The colours of the people in a conversation, by id.
    """
    rows = tally.rows()
    rows_data = []
    senses = Counter[Key]()  # a new name may have a row for each of several types
    for row in rows:
        rows_data.append(_row_data(row, senses[row.key], types, people))
        senses[row.key] += 1
    file = io.BytesIO()
    write_csv_rows(table_of(rows), file)
    return {"rows": rows_data, "csv": file.getvalue().decode()}


def _row_data(row: CountRow, sense: int, types: Palette, people: Palette) -> dict[str, Any]:
    if not row.key.is_linked:
        kind = "new"
    elif row.type == PERSON and row.key.text in people:
        kind = "people"
    else:
        kind = "listed"
    return {
        "key": key_hash(row.key),
        "sense": sense,
        "document_types": row.document_types,
        "kind": kind,
        "name": row.name,
        "type": row.type,
        "id": row.id,
        "conversation": _conversation_title(row),
        "parents": {key_hash(key): name for key, name in row.parents.items()},
        "spellings": list(row.counts.spellings),
        "colour": people(row.key.text) if kind == "people" else types(row.type),
    }


def _conversation_title(row: CountRow) -> str:
    """What tells the "Sam" of one call from the next. It is "" for any other row."""
    conversation = conversation_of(row.id) if row.id else None
    if conversation is None:
        return ""
    document_id, _, _ = conversation.rpartition("#")
    return document_id or "one conversation"
