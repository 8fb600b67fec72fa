"""doccano's JSON Lines for sequence labelling, in the layouts of its versions.

{"text": "...", "label": [[5, 12, "Drug"]]}      also "labels", "entities", and "data" for text
{"text": "...", "entities": [{"start_offset": 5, "end_offset": 12, "label": "Drug"}]}
{"text": "...", "annotations": [{"start_offset": 5, "end_offset": 12, "label": 3}]}
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, BinaryIO

from mentionary.document import Document, Mention
from mentionary.formats.base.json_values import expecting
from mentionary.formats.base.lines import Lines
from mentionary.formats.documents.annotations import Locator, Span
from mentionary.formats.documents.records import from_fields, json_line, to_record

_LABEL_FIELDS = ("label", "labels", "entities", "annotations")
_OTHER_FIELDS = {"id", "text", "data", "meta", "turns", "relations", "Comments"}
_FILLED_LIST = re.compile(
    rb'"(labels?|entities|annotations)":\s*+\[\s*+(?!\])(\[\s*+\d|\{[^{}]{0,300}"start_offset")?'
)
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


class Export:
    """Reads those records of a file that are doccano's.

    An empty list means "no mentions" only in a field that holds spans elsewhere in the file.

    Args:
        lines: The file. Its start is searched for such fields.
    """

    def __init__(self, lines: Lines) -> None:
        self._lines = lines
        self._holds_spans = {
            field.decode(): bool(span) for field, span in _FILLED_LIST.findall(lines.head)
        }

    def document(self, record: object) -> Document | None:
        """The labelled document of a record, or None if the record is not doccano's.

        Raises:
            MentionaryError: A span is malformed, or lies outside the text.
        """
        if not isinstance(record, Mapping) or not (field := self._label_field(record)):
            return None
        self._lines.kind = "doccano"
        fields = {name: value for name, value in record.items() if name != field}
        if "text" not in fields and "data" in fields and not self._lines.options.text_columns:
            fields["text"] = fields.pop("data")
        document = from_fields(fields, self._lines.options)
        with expecting('doccano\'s spans, such as [5, 12, "Drug"]'):
            labels = list(map(self._label, record[field]))
        locator = Locator(document.text)
        spans = self._in_code_points([span for span, _ in labels], locator)
        spans = [locator.trimmed(locator.locate(span)) for span in spans]
        typed = sorted({(*span, name) for span, (_, name) in zip(spans, labels, strict=True)})
        mentions = [Mention(start, end, document.text[start:end], t) for start, end, t in typed]
        return replace(document, mentions=mentions, labelled=True)

    def _label_field(self, record: Mapping[str, Any]) -> str | None:
        lists = [name for name in _LABEL_FIELDS if isinstance(record.get(name), list)]
        if not lists or record.get("mentions") is not None:
            return None
        self._holds_spans |= {name: _is_span(record[name][0]) for name in lists if record[name]}
        is_bare = record.keys() <= {*lists, *_OTHER_FIELDS}
        fitting = [name for name in lists if self._holds_spans.get(name, is_bare)]
        return max(fitting, key=lambda name: len(record[name]), default=None)

    def _label(self, written: Any) -> tuple[Span, str]:
        keys = ("start_offset", "end_offset", "label") if isinstance(written, dict) else (0, 1, 2)
        start, end, name = (written[key] for key in keys)
        if [start, end] != [int(start), int(end)] or type(name) not in (str, int):
            raise ValueError(f"one is {written!r:.60}")
        if isinstance(name, int):
            self._lines.warn_once(
                "this export has the labels' numbers, which are taken for types. For their names, "
                'export "JSONL(Text label)".'
            )
        return (int(start), int(end)), str(name)

    def _in_code_points(self, spans: Sequence[Span], locator: Locator) -> Sequence[Span]:
        """A browser counts an emoji as two. doccano quotes no text, so the words' edges decide."""
        if not _ASTRAL.search(locator.text):
            return spans
        converted = [locator.convert(span, "UTF-16") for span in spans]
        if _misfits(converted, locator.text) >= _misfits(spans, locator.text):
            return spans
        self._lines.found.remark("offsets count an emoji as two")
        return converted


def write_doccano(documents: Iterable[Document], file: BinaryIO) -> None:
    """Write JSON Lines that doccano imports. It has no place for the mentions' entities."""
    for document in documents:
        record = to_record(replace(document, mentions=[], labelled=False, partial=False))
        label = [[mention.start, mention.end, mention.type] for mention in document.mentions]
        file.write(json_line(record | {"label": label}))


def _is_span(written: Any) -> bool:
    if isinstance(written, dict):
        return "start_offset" in written
    kinds = [*map(type, written[:3])] if isinstance(written, list) else []
    return kinds in ([int, int, str], [float, float, str])


def _misfits(spans: Sequence[Span], text: str) -> int:
    """The number of edges that lie inside a word or past the text, or take in a space."""
    edges = [edge for span in spans for edge in span]
    inside = sum(edge > len(text) or text[edge - 1 : edge + 1].isalnum() for edge in edges)
    ends = sum(edge == len(text) and text[-1].isalnum() for edge in edges)
    spaces = sum(text[s : s + 1].isspace() + text[e - 1 : e].isspace() for s, e in spans)
    return inside - ends + spaces
