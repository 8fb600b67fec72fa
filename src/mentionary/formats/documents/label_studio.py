"""Label Studio: tasks with predictions out, and its JSON and JSON-MIN exports back in."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, BinaryIO

from mentionary.document import Document, Entity, Mention
from mentionary.formats.base.json_values import expecting
from mentionary.formats.base.options import ReadOptions
from mentionary.formats.documents.annotations import locate
from mentionary.formats.documents.records import from_fields, to_record

_BOOKKEEPING = ("annotator", "annotation_id", "created_at", "updated_at", "lead_time")


def is_task(item: object) -> bool:
    if not isinstance(item, Mapping):
        return False
    return "annotation_id" in item or (isinstance(item.get("data"), Mapping) and "text" not in item)


def from_task(task: Any, options: ReadOptions) -> Document:
    """An export is labelled by its annotations alone, and a file to import by its predictions."""
    with expecting("a Label Studio task"):
        data, results = _full(task) if "data" in task else _minimal(task)
        texts = [name for name, value in data.items() if isinstance(value, str) and name != "id"]
        if "text" not in data and len(texts) == 1 and not options.text_columns:
            options = replace(options, text_columns=texts)
        document = from_fields({"id": task.get("id"), **data}, options)
        if results is None:
            return document
        mentions = [m for result in results for m in _mentions(result, document.text)]
        mentions.sort(key=lambda mention: (mention.start, mention.end))
        return replace(document, mentions=mentions, labelled=True, partial=False)


def write_tasks(documents: Iterable[Document], file: BinaryIO) -> None:
    """The names "label" and "text" are those of Label Studio's own template for entities."""
    file.write(b"[")
    for position, document in enumerate(documents):
        prediction = {
            "model_version": "mentionary",
            "score": min((mention.score for mention in document.mentions), default=1.0),
            "result": [_result(*numbered) for numbered in enumerate(document.mentions, 1)],
        }
        data = to_record(replace(document, mentions=[], labelled=False, partial=False))
        task = json.dumps({"data": data, "predictions": [prediction]}, ensure_ascii=False)
        file.write(f"{',' if position else ''}\n{task}".encode(errors="backslashreplace"))
    file.write(b"\n]\n")


def _full(task: Any) -> tuple[Any, Any]:
    """Of several annotations, the ground truth counts, or else the latest."""
    versions = task.get("annotations", task.get("completions", task.get("predictions"))) or []
    versions = [version for version in versions if not version.get("was_cancelled")]
    versions.sort(key=lambda own: (bool(own.get("ground_truth")), own.get("updated_at") or ""))
    if not versions:
        return task["data"], None
    return task["data"], [own for own in versions[-1]["result"] if own["type"] == "labels"]


def _minimal(task: Any) -> tuple[Any, Any]:
    data, results = {}, []
    for name, value in task.items():
        if isinstance(value, list) and any(isinstance(v, dict) and "labels" in v for v in value):
            results += [{"value": own} for own in value]
        elif name not in _BOOKKEEPING:
            data[name] = value
    return data, results if task["annotation_id"] else None


def _mentions(result: Any, text: str) -> Iterator[Mention]:
    value = result["value"]
    span, quoted = (int(value["start"]), int(value["end"])), value.get("text")
    if quoted and quoted != text[slice(*span)]:
        quoted = quoted.replace("\\n", "\n")  # as its editor saves a line break
    start, end = locate(text, span, quoted)
    if words := text[start:end].strip():  # a drag of the mouse often takes a space along
        start = text.index(words, start)
        end = start + len(words)
    notes = (result.get("meta") or {}).get("text") or []
    ids = [part.strip() for note in notes for part in note.split("|") if part.strip()]
    for label in value["labels"]:
        yield Mention(start, end, text[start:end], str(label), entities=[Entity(i, i) for i in ids])


def _result(number: int, mention: Mention) -> dict[str, Any]:
    span = {"start": mention.start, "end": mention.end, "text": mention.text}
    result = {
        "id": f"m{number}",
        "from_name": "label",
        "to_name": "text",
        "type": "labels",
        "score": mention.score,
        "value": span | {"labels": [mention.type]},
    }
    ids = [entity.id for entity in mention.entities]
    return result | {"meta": {"text": ids}} if ids else result
