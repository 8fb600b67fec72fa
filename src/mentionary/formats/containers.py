"""JSON, XML and Word files, whose content says which format they hold."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from mentionary.document import MAX_CHARACTERS, Document
from mentionary.errors import MentionaryError
from mentionary.formats.base.json_values import json_items, json_lines
from mentionary.formats.base.lines import Lines
from mentionary.formats.base.notes import Findings
from mentionary.formats.base.xml_records import xml_records
from mentionary.formats.conversation import speech_json
from mentionary.formats.conversation.transcript import parse_transcript
from mentionary.formats.conversation.turns import CLOCK
from mentionary.formats.documents import bioc, doccano, label_studio, pubmed
from mentionary.formats.documents.records import from_fields
from mentionary.formats.documents.word import word_rows

# A paragraph of Teams: the times, a name and the speech, or since 2023 a name, a time and speech.
_TEAMS_TURN = re.compile(rf"\s*+(?:{CLOCK} --> {CLOCK}|.{{1,100}}?\s\s{CLOCK}) *+\n")


def read_json(lines: Lines) -> Iterator[Document]:
    """Read records, Label Studio's tasks, doccano's, WhisperX's segments or Emory's episodes.

    Raises:
        MentionaryError: The file is not JSON, or an item is malformed.
    """
    return _json_documents(json_items(lines), lines, is_one_value=True)


def read_json_lines(lines: Lines) -> Iterator[Document]:
    """Read a record, or a task of Label Studio or doccano, from each line.

    Raises:
        MentionaryError: A line is not JSON, or is malformed.
    """
    return _json_documents(json_lines(lines), lines, is_one_value=False)


def read_xml(lines: Lines) -> Iterator[Document]:
    """Read PubMed's articles or BioC's documents.

    Raises:
        MentionaryError: The XML is of another kind, or malformed.
    """
    for root, element in xml_records(lines):
        if root not in (pubmed.ROOT, bioc.ROOT):
            raise lines.error(
                f"expected <{pubmed.ROOT}> (PubMed) or <{bioc.ROOT}> (BioC), not <{root:.60}>. "
                "Convert it to JSON Lines, or take it as it is with --format text."
            )
        with lines.record():
            if root == pubmed.ROOT:
                lines.kind, document = "PubMed", pubmed.from_article(element)
            else:
                lines.kind, document = "BioC", bioc.from_document(element, lines)
            if document:
                yield document


def read_word(lines: Lines) -> Iterator[Document]:
    """Read a Word file as one document.

    It is a conversation if Teams wrote it, or if the caller expects dialogue and it has speakers.
    Otherwise it is prose, with a blank line between paragraphs and between the cells of a table.

    Raises:
        MentionaryError: It is no sound Word file, or it is past a limit.
    """
    try:
        rows = word_rows(lines)
    except MentionaryError as error:
        lines.reject(error)
        return
    texts = [text for row in rows for text in row if text.strip()]
    prose = Document("\n\n".join(texts), id=lines.name)
    turns = sum(bool(_TEAMS_TURN.match(text)) for text in texts)
    is_teams = turns > 1 or 0 < turns == len(texts)
    if (is_teams or lines.options.dialogue) and len(prose.text) <= MAX_CHARACTERS:
        found = Findings()
        conversation = parse_transcript("\n".join(map("\t".join, rows)), lines.name, found)
        if conversation.turns:
            lines.kind = "Word transcript"
            lines.found.add(found)
            yield conversation
            return
    lines.kind = "Word"
    yield prose


def _json_documents(items: Iterable[Any], lines: Lines, is_one_value: bool) -> Iterator[Document]:
    tasks, spans = label_studio.Export(lines), doccano.Export(lines)
    for item in items:
        keys = item.keys() if isinstance(item, dict) and is_one_value else ()
        with lines.record():
            if label_studio.is_task(item) or (is_one_value and label_studio.is_minimal_task(item)):
                tasks.add(item)
            elif "segments" in keys:
                lines.kind = "WhisperX"
                yield speech_json.from_whisperx(item, lines.name)
            elif "episodes" in keys:
                lines.kind = "Emory JSON"
                yield from speech_json.from_emory(item)
            else:
                yield spans.document(item) or from_fields(item, lines.options)
    yield from tasks.documents()
