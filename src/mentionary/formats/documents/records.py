"""The record: a document as JSON, read and written alike."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, BinaryIO, get_args

from mentionary.document import Document, Entity, MatchKind, Mention, Source, Turn
from mentionary.errors import MentionaryError
from mentionary.formats.base.json_values import json_lines, plain_value
from mentionary.formats.base.lines import Lines
from mentionary.formats.base.options import ReadOptions
from mentionary.formats.documents.fields import columns_as_record

_FIELDS = ("id", "text", "turns", "mentions", "partial", "meta")
_REQUIRED: Any = object()
_NUMBER = (int, float)
_KIND_NAMES = {str: "a string", int: "an integer", list: "a list", dict: "an object",
               bool: "true or false", _NUMBER: "a number", (str, int): "a string"}  # fmt: skip


def read_records(lines: Lines) -> Iterator[Document]:
    """JSON Lines."""
    for record in json_lines(lines):
        with lines.record():
            yield from_fields(record, lines.options)


def write_records(documents: Iterable[Document], file: BinaryIO) -> None:
    for document in documents:
        file.write(to_line(document))


def to_line(document: Document) -> bytes:
    """A document as one line of UTF-8. Half an emoji in the input stays escaped."""
    line = json.dumps(to_record(document), ensure_ascii=False) + "\n"
    return line.encode(errors="backslashreplace")


def to_record(document: Document) -> dict[str, Any]:
    """A document as plain dictionaries and lists. Empty optional fields are left out."""
    record: dict[str, Any] = {} if document.id is None else {"id": document.id}
    record["text"] = document.text
    if document.turns:
        record["turns"] = [
            {name: value for name, value in _fields(turn).items() if value is not None}
            for turn in document.turns
        ]
    if document.labelled:
        record["mentions"] = [_mention_record(mention) for mention in document.mentions]
    if document.partial:
        record["partial"] = True
    if document.meta:
        record["meta"] = document.meta
    return record


def from_record(record: object) -> Document:
    """Check a record and make it a document. Its other fields go under `meta`."""
    if not isinstance(record, Mapping):
        raise MentionaryError('a record must be an object, such as {"text": "..."}.')
    text = _get(record, "text", str)
    identifier = _get(record, "id", (str, int), None)
    mentions = _get(record, "mentions", list, None)
    meta = _get(record, "meta", dict, {})
    others = {name: value for name, value in record.items() if name not in _FIELDS}
    if clashes := sorted(others.keys() & meta.keys()):
        raise MentionaryError(f'"{clashes[0]}" is both a field and under "meta". Rename one.')
    return Document(
        text,
        id=None if identifier is None else str(identifier),
        turns=sorted(
            (_turn(t, text) for t in _get(record, "turns", list, [])), key=lambda t: t.start
        ),
        mentions=[_mention(mention, text) for mention in mentions or []],
        labelled=mentions is not None,
        partial=_get(record, "partial", bool, False),
        meta=plain_value(meta | others),
    )


def from_fields(record: object, options: ReadOptions) -> Document:
    """A record, which may hold its text and id in the fields that the caller chose."""
    if isinstance(record, Mapping) and (options.text_columns or options.id_column):
        return from_columns(record, options)
    return from_record(record)


def from_columns(row: Mapping[str, Any], options: ReadOptions) -> Document:
    """A table's row as a document."""
    return from_record(columns_as_record(row, options))


def _fields(value: Entity | Mention | Turn) -> dict[str, Any]:
    return {name: getattr(value, name) for name in value.__slots__}


def _entity_record(entity: Entity) -> dict[str, Any]:
    return {name: value for name, value in _fields(entity).items() if value is not None}


def _mention_record(mention: Mention) -> dict[str, Any]:
    record = _fields(mention)
    record["entities"] = list(map(_entity_record, mention.entities))
    record["candidates"] = list(map(_entity_record, mention.candidates))
    if not mention.candidates:
        del record["candidates"]
    return record


def _turn(record: Any, text: str) -> Turn:
    start, end = _span(record, text)
    speakers = _get(record, "speakers", list, [])
    if not all(isinstance(speaker, str) for speaker in speakers):
        raise MentionaryError(f'"speakers" must be a list of strings, not {speakers!r:.60}.')
    times = (_get(record, name, _NUMBER, None) for name in ("start_time", "end_time"))
    return Turn(start, end, speakers, *times)


def _mention(record: Any, text: str) -> Mention:
    start, end = _span(record, text)
    if start == end:
        raise MentionaryError(f"the mention at {start} is empty. Its end must be past its start.")
    if _get(record, "text", str, text[start:end]) != text[start:end]:
        raise MentionaryError(
            f"the mention {record['text']!r} has the offsets {start} to {end}, where the text has "
            f"{text[start:end]!r}. Offsets count code points, not bytes or UTF-16 units."
        )
    source = _get(record, "source", str, "given")
    if source not in get_args(Source):
        raise MentionaryError(f'"source" is {source!r}. Use one of: {", ".join(get_args(Source))}.')
    return Mention(
        start,
        end,
        text[start:end],
        _get(record, "type", str),
        _get(record, "score", _NUMBER, 1.0),
        source,
        entities=list(map(_entity, _get(record, "entities", list, []))),
        candidates=list(map(_entity, _get(record, "candidates", list, []))),
    )


def _entity(record: Any) -> Entity:
    identifier = str(_get(record, "id", (str, int)))
    name = _get(record, "name", str, identifier)
    match = _get(record, "match", str, None)
    if match not in (None, *get_args(MatchKind)):
        raise MentionaryError(
            f'"match" is {match!r}. Use one of: {", ".join(get_args(MatchKind))}.'
        )
    return Entity(identifier, name, _get(record, "score", _NUMBER, 1.0), match)


def _span(record: Any, text: str) -> tuple[int, int]:
    start, end = _get(record, "start", int), _get(record, "end", int)
    if not 0 <= start <= end <= len(text):
        raise MentionaryError(
            f"the offsets {start} to {end} are no span of a text of {len(text)} characters."
        )
    return start, end


def _get(record: Any, name: str, kind: Any, default: Any = _REQUIRED) -> Any:
    """A field of a given kind. Null counts as absent, as tables export it."""
    if not isinstance(record, Mapping):
        raise MentionaryError(f'expected an object with "{name}", not {record!r:.60}.')
    value = record.get(name)
    if kind is int and isinstance(value, float) and value.is_integer():
        value = int(value)
    if value is None and default is _REQUIRED:
        present = ", ".join(map(str, record)) or "nothing"
        fix = "Add it, or pass --text-column" if name == "text" else "Add it"
        raise MentionaryError(f'"{name}" is missing or null. {fix}; the object has: {present}.')
    if value is None:
        return default
    is_wrong_number = isinstance(value, float) and not math.isfinite(value)
    if not isinstance(value, kind) or isinstance(value, bool) != (kind is bool) or is_wrong_number:
        raise MentionaryError(f'"{name}" must be {_KIND_NAMES[kind]}, not {value!r:.60}.')
    return value
