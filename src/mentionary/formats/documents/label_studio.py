"""Label Studio: writing tasks with predictions, and reading its JSON and JSON-MIN exports.

A task has data, which holds the text, and annotations. An annotation is a list of results, and a
result that marks a span is a region.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, BinaryIO, NamedTuple

from mentionary.document import Document, Entity, Mention
from mentionary.errors import MentionaryError
from mentionary.formats.base.json_values import expecting
from mentionary.formats.base.lines import Lines
from mentionary.formats.base.options import ReadOptions
from mentionary.formats.documents.annotations import ASSERTIONS, Locator, Span
from mentionary.formats.documents.fields import find_column
from mentionary.formats.documents.records import from_fields, json_line, to_record
from mentionary.utils.progress import counted

# The fields that JSON-MIN adds to a task's data.
_BOOKKEEPING = ("annotator", "annotation_id", "created_at", "updated_at", "lead_time", "agreement")
# What may give a region its type, in order of preference. The last two often only add to a label.
_LABEL_KEYS = ("labels", "hypertextlabels", "paragraphlabels", "taxonomy", "choices")
_WHOLE_TEXT_XPATHS = ("", "/text()[1]")  # of a text that has no markup


class _Task(NamedTuple):
    """A task, from either kind of export.

    Attributes:
        line: The line on which it starts.
        data: Its fields, with its id.
        results: The results of the annotation that counts, or None if nobody annotated it.
        updated_at: When it was last changed, as ISO text.
    """

    line: int
    data: dict[str, Any]
    results: list[Any] | None
    updated_at: str

    def regions(self) -> list[Any]:
        """The results that mark a span, and not the whole task or a relation."""
        return [result for result in self.results or [] if "start" in result.get("value", ())]


class LabelStudioExport:
    """Gathers all tasks of a file first, since only some may show which field was labelled.

    Args:
        lines: The file.
    """

    def __init__(self, lines: Lines) -> None:
        self._lines = lines
        self._tasks: dict[str, _Task] = {}
        self._targets: set[str] = set()  # the `to_name` of every region

    def add(self, item: Any) -> None:
        """Take in one task.

        Args:
            item: A task of a JSON or JSON-MIN export.

        Raises:
            MentionaryError: If it is malformed.
        """
        with expecting("a Label Studio task"):
            data, results = _read_task(item) if is_task(item) else _read_minimal_task(item)
            task = _Task(
                line=self._lines.number,
                data={"id": item.get("id"), **data},
                results=results,
                updated_at=str(item.get("updated_at") or ""),
            )
            for region in task.regions():
                self._targets.add(str(region.get("to_name", "")))

        # JSON-MIN repeats a task for each of its annotations, of which the latest counts.
        may_repeat = "id" in item and not is_task(item)
        key = f"id {item['id']}" if may_repeat else str(len(self._tasks))
        if key not in self._tasks or task.updated_at > self._tasks[key].updated_at:
            self._tasks[key] = task
        self._lines.kind = "Label Studio"

    def documents(self) -> Iterator[Document]:
        """Yield the annotated tasks, or all tasks if none is annotated.

        A file of tasks to import is labelled by its predictions.

        Raises:
            MentionaryError: If a region has no label, or its place in the text is not known.
        """
        lines = self._lines
        tasks = list(self._tasks.values())
        if not self._targets and any(task.results for task in tasks):
            lines.warn_once("no annotation marks a span, so the tasks are read as unlabelled.", 1)
            tasks = [task._replace(results=None) for task in tasks]

        annotated = [task for task in tasks if task.results is not None]
        if 0 < len(annotated) < len(tasks):
            left_out = counted(len(tasks) - len(annotated), "task")
            lines.warn(f"leaving out {left_out} without labels.")
        for task in annotated or tasks:
            with lines.record(task.line), expecting("a Label Studio task"):
                yield self._document(task)

    def _document(self, task: _Task) -> Document:
        options = self._options_for(task.data)
        document = from_fields(task.data, options)
        if task.results is None:
            return document
        field_starts = _field_starts(document, task.data, options)
        self._lines.found.remark(f"text from {_listed(field_starts)}")

        locator = Locator(document.text)
        regions_by_span = defaultdict(list)
        for region in task.regions():
            field_start = self._field_start(region.get("to_name"), field_starts, task.data)
            span = _region_span(region["value"], locator, field_start)
            regions_by_span[locator.trimmed(span)].append(region)
        mentions: list[Mention] = []
        for span in sorted(regions_by_span):
            mentions += _span_mentions(span, regions_by_span[span], document.text)
        return replace(document, mentions=mentions, labelled=True, partial=False)

    def _options_for(self, data: dict[str, Any]) -> ReadOptions:
        """The text is in the fields that the user names, or the regions do, or in the only one."""
        options = self._lines.options
        if options.text_columns:
            return options
        fields = [name for name, value in data.items() if isinstance(value, str) and name != "id"]
        text_fields = [name for name in fields if name in self._targets]
        if not text_fields and "text" not in data and len(fields) == 1:
            text_fields = fields
        return replace(options, text_columns=text_fields)

    def _field_start(
        self, target: str | None, field_starts: dict[str, int], data: dict[str, Any]
    ) -> int:
        """The offset in the text from which a region counts, given its `to_name` as `target`.

        That names a tag of the project's layout, which mostly has the name of its field.
        """
        if target in field_starts:
            return field_starts[target]
        is_on_another_field = isinstance(data.get(target or ""), str)
        if len(field_starts) > 1 or len(self._targets) > 1 or is_on_another_field:
            raise MentionaryError(
                f"a region is on {target!r}, but the text is {_listed(field_starts)}. "
                "Pass --text-column with each labelled field, and name its tag after it."
            )
        return 0


def is_task(item: object) -> bool:
    """Whether a JSON `item` is a task of the full export, or of a file to import."""
    return isinstance(item, dict) and isinstance(item.get("data"), dict) and "text" not in item


def is_minimal_task(item: object) -> bool:
    """Whether a JSON `item` is a task of the JSON-MIN export."""
    return isinstance(item, dict) and "annotation_id" in item


def write_tasks(documents: Iterable[Document], file: BinaryIO) -> None:
    """Write a JSON list of tasks for Label Studio's template for named entities.

    Args:
        documents: The documents, whose mentions become predictions.
        file: Where to write.
    """
    file.write(b"[")
    separator = b"\n"
    for document in documents:
        results = [_result(mention, number) for number, mention in enumerate(document.mentions, 1)]
        lowest_score = min((mention.score for mention in document.mentions), default=1.0)
        prediction = {"model_version": "mentionary", "score": lowest_score, "result": results}
        data = to_record(replace(document, mentions=[], labelled=False, partial=False))
        task = json_line({"data": data, "predictions": [prediction]}).rstrip()
        file.write(separator + task)
        separator = b",\n"
    file.write(b"\n]\n")


def _result(mention: Mention, number: int) -> dict[str, Any]:
    value = {
        "start": mention.start,
        "end": mention.end,
        "text": mention.text,
        "labels": [mention.type],
    }
    if mention.assertion:
        value["assertion"] = mention.assertion
    result = {
        "id": f"m{number}",
        "from_name": "label",
        "to_name": "text",
        "type": "labels",
        "score": mention.score,
        "value": value,
    }
    if mention.entities:
        result["meta"] = {"text": [entity.id for entity in mention.entities]}
    return result


def _read_task(task: Any) -> tuple[Any, list[Any] | None]:
    """A task's data, and the results of its ground truth, or else of its latest annotation."""
    # Old exports say "completions", and a file to import has only predictions.
    written = task.get("annotations", task.get("completions", task.get("predictions")))
    annotations = []
    for annotation in written or []:
        if isinstance(annotation, int):  # only its id was exported
            continue
        if not annotation.get("was_cancelled") and not annotation.get("skipped"):
            annotations.append(annotation)
    if not annotations:
        return task["data"], None
    annotations.sort(key=_precedence)
    return task["data"], list(annotations[-1].get("result") or [])


def _precedence(annotation: Any) -> tuple[bool, str]:
    return bool(annotation.get("ground_truth")), annotation.get("updated_at") or ""


def _read_minimal_task(task: Any) -> tuple[Any, list[Any] | None]:
    """The data and the results of a task in JSON-MIN, where they are fields side by side."""
    data = {}
    results = []
    for name, value in task.items():
        if isinstance(value, list) and any(map(_is_region, value)):
            results += [{"value": region} for region in value]
        elif name not in _BOOKKEEPING:
            data[name] = value
    is_annotated = bool(task["annotation_id"])
    return data, (results if is_annotated else None)


def _is_region(value: object) -> bool:
    return isinstance(value, dict) and any(key in value for key in _LABEL_KEYS)


def _field_starts(document: Document, data: dict[str, Any], options: ReadOptions) -> dict[str, int]:
    """Where each field that makes up a document's text starts in it."""
    names = {find_column(name, data, "text_columns") for name in options.text_columns}
    if len(names) > 1:
        return {name: start for name, (start, _) in document.meta["text_columns"].items()}
    return dict.fromkeys(names or ["text"], 0)


def _listed(names: Iterable[str]) -> str:
    return " and ".join(map(repr, names))


def _region_span(value: Mapping[str, Any], locator: Locator, field_start: int) -> Span:
    """The span in the text of a region's `value`."""
    start = value["start"]
    end = value["end"]
    quoted = value.get("text")
    if not isinstance(quoted, str):  # a list is a comment on the region
        quoted = None

    # A region of hypertext has XPaths for its ends, and offsets into the nodes that they name.
    base = field_start
    if "startOffset" in value:
        if start in _WHOLE_TEXT_XPATHS and end in _WHOLE_TEXT_XPATHS:
            start = value["startOffset"]
            end = value["endOffset"]
        elif quoted and locator.text.count(quoted) == 1:
            base = locator.text.index(quoted)
            start = 0
            end = len(quoted)
        else:
            raise MentionaryError(
                f"the region at {start!r:.60} has no certain place in the text. "
                "Label plain text, with the tags <Text> and <Labels>."
            )

    span = (int(start), int(end))
    if quoted and not locator.text.startswith(quoted, base + span[0]):
        quoted = quoted.replace("\\n", "\n")  # as the editor saves a line break
    return locator.locate(span, quoted, base)


def _span_mentions(span: Span, regions: Sequence[Any], text: str) -> Iterator[Mention]:
    """A mention for each label that the regions on one span have."""
    start, end = span
    label_key = _label_key(regions)
    if label_key is None:
        problem = f"the region {text[start:end]!r:.60} has no label. Give it one, or delete it."
        raise MentionaryError(problem)
    for region in regions:
        entities = _region_entities(region)
        assertion = ASSERTIONS.get(region["value"].get("assertion"))
        for label in region["value"].get(label_key) or []:
            name = label[-1] if isinstance(label, list) else label  # a taxonomy gives a path
            yield Mention(
                start, end, text[start:end], str(name), entities=entities, assertion=assertion
            )


def _label_key(regions: Sequence[Any]) -> str | None:
    for key in _LABEL_KEYS:
        if any(region["value"].get(key) for region in regions):
            return key
    return None


def _region_entities(region: Any) -> list[Entity]:
    """The entities whose ids stand in a region's meta text."""
    meta = region.get("meta") or {}
    entities = []
    for note in meta.get("text") or []:
        ids = [part.strip() for part in note.split("|")]
        entities += [Entity(entity_id, entity_id) for entity_id in ids if entity_id]
    return entities
