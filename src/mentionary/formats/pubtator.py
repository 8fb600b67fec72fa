"""PubTator: a title, an abstract, and a row for each mention or relation."""

import re
from collections.abc import Iterator
from dataclasses import replace

from mentionary.document import Document, Entity, Mention
from mentionary.formats.lines import Lines
from mentionary.progress import logger

TEXT_LINE = re.compile(r"([^|\t]+)\|([ta])\|(.*)")
_NO_ID = ("", "-", "-1")


def read_pubtator(lines: Lines) -> Iterator[Document]:
    """The text is the title, a space and the abstract. Relations go under `meta`."""
    document = None
    for raw in lines:
        line = raw.rstrip("\r\n")
        if not line.strip():
            continue
        text_line = TEXT_LINE.fullmatch(line)
        if text_line and text_line[2] == "t":
            if document:
                yield _finished(document)
            meta = {"title_end": len(text_line[3])}
            document = Document(text_line[3], id=text_line[1].strip(), meta=meta)
        elif not document or re.split(r"[|\t]", line)[0].strip() != document.id:
            raise lines.error("expected ID|t|TITLE, or a tab-separated row with that title's id.")
        elif text_line:
            document = replace(document, text=f"{document.text} {text_line[3]}")
        else:
            _add_row(document, line.split("\t")[1:], lines)
    if document:
        yield _finished(document)


def _finished(document: Document) -> Document:
    return replace(document, labelled=bool(document.mentions))


def _add_row(document: Document, cells: list[str], lines: Lines) -> None:
    if len(cells) >= 3 and not cells[0].strip().lstrip("-").isdecimal():
        document.meta.setdefault("relations", []).append(cells)
        return
    if len(cells) < 4 or not all(re.fullmatch(r" *\d{1,12} *", cell) for cell in cells[:2]):
        raise lines.error("expected ID, start, end, text, type and ids, separated by tabs.")
    start, end = int(cells[0]), int(cells[1])
    if not start < end <= len(document.text):
        raise lines.error(
            f"the offsets {start} to {end} are no span of the title, a space and the abstract "
            f"({len(document.text)} characters)."
        )
    text = document.text[start:end]
    if text != cells[2]:
        logger.warning(lines.error(f"{cells[2]!r} reads {text!r} at its offsets, which are kept."))
    ids = [part.strip().removeprefix("MESH:") for part in re.split(r"[|+]", "".join(cells[4:5]))]
    entities = [Entity(part, part) for part in dict.fromkeys(ids) if part not in _NO_ID]
    document.mentions.append(Mention(start, end, text, cells[3].strip(), entities=entities))
