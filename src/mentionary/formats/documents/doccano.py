"""doccano's JSON Lines for sequence labelling, in the layouts of its versions.

{"text": "...", "label": [[5, 12, "Drug"]]}      also "labels", "entities", and "data" for text
{"text": "...", "entities": [{"start_offset": 5, "end_offset": 12, "label": "Drug"}]}
{"text": "...", "annotations": [{"start_offset": 5, "end_offset": 12, "label": 3}]}
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, BinaryIO

from mentionary.document import Document, Mention
from mentionary.formats.base.json_values import expecting
from mentionary.formats.base.lines import Lines
from mentionary.formats.documents.annotations import Locator, Span, unit_offsets
from mentionary.formats.documents.records import from_fields, json_line, to_record
from mentionary.utils.progress import counted

_LABEL_FIELDS = ("label", "labels", "entities", "annotations")


class DoccanoExport:
    """Reads the records of a file that are doccano's.

    A record with no span is unlabelled, since doccano exports one that nobody opened the same way.

    Args:
        lines: The file.
    """

    def __init__(self, lines: Lines) -> None:
        self._lines = lines
        self._unlabelled_count = 0

    def document(self, record: object) -> Document | None:
        """Read one record.

        Args:
            record: Any JSON value.

        Returns:
            The document, or None if the record is not doccano's.

        Raises:
            MentionaryError: If a span is malformed, or lies outside the text.
        """
        if not isinstance(record, Mapping) or record.get("mentions") is not None:
            return None
        list_fields = [name for name in _LABEL_FIELDS if isinstance(record.get(name), list)]
        filled_fields = [name for name in list_fields if record[name]]
        if list_fields and not filled_fields:
            document = self._unlabelled_document(record)
            self._unlabelled_count += 1
            return document
        for name in filled_fields:
            if _is_span(record[name][0]):
                return self._labelled_document(record, name)
        return None

    def warn_of_unlabelled(self) -> None:
        """Say how many records had no span, once the file is read."""
        if self._unlabelled_count and self._lines.kind == "doccano":
            self._lines.warn_once(
                f"taking {counted(self._unlabelled_count, 'document')} with no span for "
                'unlabelled. Give "mentions": [] to those that were checked and have none.'
            )

    def _unlabelled_document(self, record: Mapping[str, Any]) -> Document:
        fields = dict(record)
        if "text" not in fields and "data" in fields and not self._lines.options.text_columns:
            fields["text"] = fields.pop("data")
        return from_fields(fields, self._lines.options)

    def _labelled_document(self, record: Mapping[str, Any], label_field: str) -> Document:
        fields = dict(record)
        labels = fields.pop(label_field)
        document = self._unlabelled_document(fields)
        self._lines.kind = "doccano"

        written_spans = []
        types = []
        with expecting('doccano\'s spans, such as [5, 12, "Drug"]'):
            for label in labels:
                span, entity_type = self._read_label(label)
                written_spans.append(span)
                types.append(entity_type)

        locator = Locator(document.text)
        typed_spans = set()  # several annotators may have marked one span
        for span, entity_type in zip(_in_code_points(written_spans, locator), types, strict=True):
            start, end = locator.trimmed(locator.locate(span))
            typed_spans.add((start, end, entity_type))
        mentions = [
            Mention(start, end, document.text[start:end], entity_type)
            for start, end, entity_type in sorted(typed_spans)
        ]
        return replace(document, mentions=mentions, labelled=True)

    def _read_label(self, label: Any) -> tuple[Span, str]:
        keys = ("start_offset", "end_offset", "label") if isinstance(label, dict) else (0, 1, 2)
        start, end, entity_type = [label[key] for key in keys]
        span = (int(start), int(end))
        if span != (start, end) or type(entity_type) not in (str, int):
            raise ValueError(f"one is {label!r:.60}")
        if isinstance(entity_type, int):
            self._lines.warn_once(
                "this export has the labels' numbers, which are taken for types. For their names, "
                'export "JSONL(Text label)".'
            )
        return span, str(entity_type)


def write_doccano(documents: Iterable[Document], file: BinaryIO) -> None:
    """Write JSON Lines that doccano imports, with offsets in UTF-16 units as it counts them.

    Args:
        documents: The documents. The format has no place for their mentions' entities.
        file: Where to write.
    """
    for document in documents:
        record = to_record(replace(document, mentions=[], labelled=False, partial=False))
        offsets = unit_offsets(document.text, "UTF-16")
        record["label"] = [
            [offsets[mention.start], offsets[mention.end], mention.type]
            for mention in document.mentions
        ]
        file.write(json_line(record))


def _is_span(label: Any) -> bool:
    if isinstance(label, dict):
        return "start_offset" in label
    if not isinstance(label, list):
        return False
    types = [type(value) for value in label[:3]]
    return types in ([int, int, str], [float, float, str])


def _in_code_points(spans: Sequence[Span], locator: Locator) -> Sequence[Span]:
    """Convert spans from the unit in which they best fit the edges of the words.

    doccano counts UTF-16 units, or graphemes if a project asks, and scripts write code points.
    The export says neither which, nor what text a span covers.
    """
    text = locator.text
    if text.isascii() and "\r" not in text:  # all three units agree
        return spans
    from_utf_16 = [locator.convert(span, "UTF-16") for span in spans]
    from_graphemes = [locator.convert(span, "graphemes") for span in spans]
    readings = [from_utf_16, spans]  # the earlier wins a tie
    if _count_misfits(from_graphemes, text) == 0:
        readings.append(from_graphemes)

    possible = [reading for reading in readings if _is_inside(reading, text)]
    return min(possible, key=lambda reading: _count_misfits(reading, text), default=spans)


def _is_inside(spans: Sequence[Span], text: str) -> bool:
    return all(end <= len(text) for _, end in spans)


def _count_misfits(spans: Sequence[Span], text: str) -> int:
    """How many edges of the spans cut a word, or take in a space."""
    misfits = 0
    for start, end in spans:
        misfits += _cuts_word(start, text) + _cuts_word(end, text)
        misfits += text[start : start + 1].isspace() + text[end - 1 : end].isspace()
    return misfits


def _cuts_word(offset: int, text: str) -> bool:
    return offset != len(text) and text[offset - 1 : offset + 1].isalnum()
