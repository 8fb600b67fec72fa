"""JSON and XML files, whose content says which format they hold."""

from collections.abc import Iterator

from mentionary.document import Document
from mentionary.formats.base.json_values import json_items
from mentionary.formats.base.lines import Lines
from mentionary.formats.base.xml_records import xml_records
from mentionary.formats.conversation import speech_json
from mentionary.formats.documents import bioc, label_studio, pubmed
from mentionary.formats.documents.records import from_fields
from mentionary.utils.progress import counted, logger


def read_json(lines: Lines) -> Iterator[Document]:
    """Records, Label Studio's tasks, WhisperX's segments or Emory's episodes."""
    tasks = []
    for item in json_items(lines):
        keys = item.keys() if isinstance(item, dict) else ()
        with lines.record():
            if label_studio.is_task(item):
                tasks.append(label_studio.from_task(item, lines.options))
            elif "segments" in keys:
                yield speech_json.from_whisperx(item, lines.name)
            elif "episodes" in keys:
                yield from speech_json.from_emory(item)
            else:
                yield from_fields(item, lines.options)
    done = [task for task in tasks if task.labelled] or tasks
    if left := len(tasks) - len(done):
        logger.warning("%s: leaving out %s without labels.", lines.name, counted(left, "task"))
    yield from done


def read_xml(lines: Lines) -> Iterator[Document]:
    """PubMed's articles or BioC's documents."""
    for root, element in xml_records(lines):
        if root not in (pubmed.ROOT, bioc.ROOT):
            raise lines.error(
                f"expected <{pubmed.ROOT}> (PubMed) or <{bioc.ROOT}> (BioC), not <{root:.60}>. "
                "Convert it to JSON Lines, or take it as it is with --format text."
            )
        with lines.record():
            if root == pubmed.ROOT:
                document = pubmed.from_article(element)
            else:
                document = bioc.from_document(element, lines)
            if document:
                yield document
