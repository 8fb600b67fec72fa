"""The record: a document as JSON, read and written alike."""

import json
from collections.abc import Collection, Iterable, Mapping
from typing import Any, BinaryIO

from mentionary.document import Document, Entity, Mention, Turn, as_id
from mentionary.errors import MentionaryError
from mentionary.formats.base.json_values import plain_value
from mentionary.formats.base.options import ReadOptions
from mentionary.formats.documents import schema
from mentionary.formats.documents.annotations import check_coverage
from mentionary.formats.documents.fields import columns_as_record, text_column

_FIELDS = frozenset(schema.Record.model_fields)
# The fields that hold spans, with the keys that each span must have.
SPAN_FIELDS = {"mentions": {"start", "end", "type"}, "turns": {"start", "end"}}


def write_records(documents: Iterable[Document], file: BinaryIO) -> None:
    """Write documents as JSON Lines.

    Args:
        documents: What to write, a line each.
        file: A file that is open for bytes.
    """
    for document in documents:
        file.write(to_line(document))


def to_line(document: Document) -> bytes:
    """A document's record as one line of JSON."""
    return json_line(to_record(document))


def json_line(value: object) -> bytes:
    """A JSON value as one line of UTF-8. Half an emoji in the input stays escaped."""
    return f"{json.dumps(value, ensure_ascii=False)}\n".encode(errors="backslashreplace")


def to_record(document: Document) -> dict[str, Any]:
    """A document as plain dictionaries and lists. Empty optional fields are left out."""
    record: dict[str, Any] = {} if document.id is None else {"id": document.id}
    record["text"] = document.text
    if document.turns:
        record["turns"] = list(map(_fields, document.turns))
    if document.labelled:
        record["mentions"] = list(map(_mention_record, document.mentions))
    if document.partial:
        record["partial"] = True
    if document.meta:
        record["meta"] = plain_value(document.meta)
    return record


def from_record(record: object) -> Document:
    """Check a record and make it a document.

    Args:
        record: A mapping with "text", as `to_record` gives. Unknown fields go under `meta`.

    Raises:
        MentionaryError: A field is missing or of the wrong kind, or offsets miss the text.
    """
    if not isinstance(record, Mapping):
        raise MentionaryError('a record must be an object, such as {"text": "..."}.')
    checked = schema.check_record(record)
    text = checked.text
    mentions = checked.mentions or []
    others = {name: value for name, value in record.items() if name not in _FIELDS}
    for name in others:
        if name in checked.meta:
            raise MentionaryError(f'"{name}" is both a field and under "meta". Rename one.')
    spans: list[schema.Turn | schema.Mention] = [*checked.turns, *mentions]
    for span in spans:
        if not span.start <= span.end <= len(text):
            raise MentionaryError(
                f"the offsets {span.start} to {span.end} are no span of a text of {len(text)} "
                "characters."
            )
    check_coverage(sum(mention.end - mention.start for mention in mentions))
    turns = [Turn(**vars(turn)) for turn in checked.turns]
    return Document(
        text,
        id=as_id(record.get("id")),
        turns=sorted(turns, key=lambda turn: turn.start),
        mentions=[_mention(mention, text) for mention in mentions],
        labelled=checked.mentions is not None,
        partial=checked.partial,
        meta=plain_value(checked.meta | others),
    )


def from_fields(record: object, options: ReadOptions) -> Document:
    """Check a record whose text and id may be in other fields, and make it a document.

    Args:
        record: A JSON value, which should be an object.
        options: May name the fields of the text and the id.

    Raises:
        MentionaryError: A field is missing or of the wrong kind, or offsets miss the text.
    """
    if isinstance(record, Mapping):
        has_other_text_field = "text" not in record and text_column(record) is not None
        if options.text_columns or options.id_column or has_other_text_field:
            return from_columns(record, options)
    return from_record(record)


def from_columns(
    row: Mapping[str, Any], options: ReadOptions, plain_fields: Collection[str] = ()
) -> Document:
    """A table's row as a document. See `columns_as_record`.

    Args:
        row: The cells by header.
        options: May name the columns of the text and the id.
        plain_fields: Columns named in `SPAN_FIELDS` that hold no spans, and so go under `meta`.
    """
    if not plain_fields:
        return from_record(columns_as_record(row, options))
    other_cells = {name: cell for name, cell in row.items() if name not in plain_fields}
    record = columns_as_record(other_cells, options)
    record["meta"] |= {name: row[name] for name in plain_fields}
    return from_record(record)


def holds_spans(name: str, cells: Iterable[Any]) -> bool:
    """Whether a column holds the spans that its name suggests. A post's "mentions" may be handles.

    Args:
        name: "mentions" or "turns".
        cells: The column's cells. The first list that is not empty decides.
    """
    for cell in map(plain_value, cells):
        if cell and isinstance(cell, list):
            return isinstance(cell[0], dict) and SPAN_FIELDS[name] <= cell[0].keys()
    return True


def _fields(value: Entity | Mention | Turn) -> dict[str, Any]:
    """The attributes of a value that are not None, by name."""
    fields = {}
    for name in value.__slots__:
        field = getattr(value, name)
        if field is not None:
            fields[name] = field
    return fields


def _mention_record(mention: Mention) -> dict[str, Any]:
    record = _fields(mention)
    record["entities"] = list(map(_fields, mention.entities))
    record["candidates"] = list(map(_fields, mention.candidates))
    if not mention.candidates:
        del record["candidates"]
    return record


def _mention(given: schema.Mention, text: str) -> Mention:
    start, end = given.start, given.end
    if start == end:
        raise MentionaryError(f"the mention at {start} is empty. Its end must be past its start.")
    found = text[start:end]
    if given.text not in (None, found):
        raise MentionaryError(
            f"the mention {given.text!r:.60} has the offsets {start} to {end}, where the text has "
            f"{found!r:.60}. Offsets count code points, not bytes or UTF-16 units."
        )
    return Mention(
        start,
        end,
        found,
        given.type,
        score=given.score,
        source=given.source,
        entities=[_entity(entity) for entity in given.entities],
        candidates=[_entity(candidate) for candidate in given.candidates],
        assertion=given.assertion,
    )


def _entity(given: schema.Entity) -> Entity:
    name = given.id if given.name is None else given.name
    return Entity(given.id, name, given.score, given.match)
