"""JSON, XML and Word files, whose content says which format they hold."""

import re
from collections.abc import Iterator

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


def read_json(lines: Lines, *, by_line: bool = False) -> Iterator[Document]:
    """Read records, exports of Label Studio or doccano, recognised speech, or Emory's episodes.

    Args:
        lines: The file.
        by_line: Whether the file is JSON Lines. Otherwise it is one JSON value.

    Raises:
        MentionaryError: If the file is not JSON, or an item is malformed.
    """
    label_studio_export = label_studio.LabelStudioExport(lines)
    doccano_export = doccano.DoccanoExport(lines)
    items = json_lines(lines) if by_line else json_items(lines)
    for item in items:
        with lines.record():
            is_minimal_task = not by_line and label_studio.is_minimal_task(item)
            if label_studio.is_task(item) or is_minimal_task:
                label_studio_export.add(item)
            else:
                yield from _item_documents(item, doccano_export, lines)
    yield from label_studio_export.documents()
    doccano_export.warn_of_unlabelled()


def _item_documents(
    item: object, doccano_export: doccano.DoccanoExport, lines: Lines
) -> Iterator[Document]:
    """The documents of one JSON value. A user who names the text's field means a plain record."""
    if isinstance(item, dict) and not lines.options.text_columns:
        if isinstance(item.get("episodes"), list) and "text" not in item:
            lines.kind = "Emory JSON"
            yield from speech_json.from_emory(item)
            return
        recording = speech_json.from_recogniser(item, lines)
        if recording:
            yield recording
            return
    yield doccano_export.document(item) or from_fields(item, lines.options)


def read_xml(lines: Lines) -> Iterator[Document]:
    """Read PubMed's articles or BioC's documents.

    Args:
        lines: The file.

    Raises:
        MentionaryError: If the XML is of another kind, or malformed.
    """
    for root_tag, element in xml_records(lines):
        if root_tag not in (pubmed.ROOT, bioc.ROOT):
            raise lines.error(
                f"expected <{pubmed.ROOT}> (PubMed) or <{bioc.ROOT}> (BioC), not <{root_tag:.60}>. "
                "Convert it to JSON Lines, or take it as it is with --format text."
            )
        with lines.record():
            if root_tag == pubmed.ROOT:
                document = pubmed.from_article(element)
                lines.kind = "PubMed"
            else:
                document = bioc.from_document(element, lines)
                lines.kind = "BioC"
            if document:
                yield document


def read_word(lines: Lines) -> Iterator[Document]:
    """Read a Word file as one document.

    It is a conversation if Teams wrote it, or if the caller expects dialogue and it has speakers.
    Otherwise it is prose, with a blank line between paragraphs and between the cells of a table.

    Args:
        lines: The file.

    Raises:
        MentionaryError: If it is no sound Word file, or is past a limit.
    """
    try:
        rows = word_rows(lines)
    except MentionaryError as error:
        lines.reject(error)
        return
    paragraphs: list[str] = []
    for row in rows:
        paragraphs += filter(str.strip, row)
    prose = "\n\n".join(paragraphs)

    may_be_conversation = lines.options.dialogue or _is_from_teams(paragraphs)
    if may_be_conversation and len(prose) <= MAX_CHARACTERS:
        transcript = "\n".join("\t".join(row) for row in rows)
        found = Findings()
        conversation = parse_transcript(transcript, lines.name, found)
        if conversation.turns:
            lines.kind = "Word transcript"
            lines.found.add(found)
            yield conversation
            return
    lines.kind = "Word"
    yield Document(prose, id=lines.name)


def _is_from_teams(paragraphs: list[str]) -> bool:
    """Whether two paragraphs, or the only one, are laid out as Teams writes a turn."""
    turns = sum(1 for paragraph in paragraphs if _TEAMS_TURN.match(paragraph))
    return turns > 1 or (turns == 1 and len(paragraphs) == 1)
