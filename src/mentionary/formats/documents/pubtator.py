"""PubTator: a title, an abstract, and a row for each mention or relation."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import BinaryIO

from mentionary.document import Document, Mention
from mentionary.errors import MentionaryError
from mentionary.formats.base.lines import Block, Lines
from mentionary.formats.documents.annotations import joined_ids, parse_ids, title_end
from mentionary.utils.progress import logger

TEXT_LINE = re.compile(r"([^|\t]+)\|([ta])\|(.*)")
_TITLE = re.compile(r"[^|\t]+\|t\|")
_EXPECTED = "expected ID|t|TITLE, or a tab-separated row with that title's id."
_BREAK = re.compile(r"[^\S ]")


def read_pubtator(lines: Lines) -> Iterator[Document]:
    """The text is the title, a space and the abstract. Relations go under `meta`."""
    for block in lines.blocks(_TITLE.match):
        with lines.record(block[0][0]):
            yield _document(block, lines)


def write_pubtator(documents: Iterable[Document], file: BinaryIO) -> None:
    """Tabs and line breaks become spaces. Without a title, the first sentence stands for one."""
    for number, document in enumerate(documents, 1):
        name = " ".join((document.id or "").replace("|", " ").split()) or str(number)
        text = _BREAK.sub(" ", document.text)
        if (end := title_end(document)) is None:
            stop = re.search(r"(?<=[.!?]) (?=.)", text)
            end = stop.start() if stop else len(text)
        rows = [
            [m.start, m.end, m.text, m.type, joined_ids(m) or "-1"] for m in document.mentions
        ] + _relations(document)
        lines = [f"{name}|t|{text[:end]}", f"{name}|a|{text[end + 1 :]}"]
        lines += ["\t".join([name, *(_BREAK.sub(" ", str(cell)) for cell in row)]) for row in rows]
        file.write("\n".join([*lines, "\n"]).encode(errors="replace"))


def _relations(document: Document) -> list[list[object]]:
    rows = document.meta.get("relations")
    if not isinstance(rows, list):
        return []
    return [row for row in rows if isinstance(row, list) and _is_relation(list(map(str, row)))]


def _is_relation(cells: list[str]) -> bool:
    return len(cells) >= 3 and not cells[0].strip().lstrip("-").isdecimal()


def _document(block: Block, lines: Lines) -> Document:
    title = TEXT_LINE.fullmatch(block[0][1])
    if not title or title[2] != "t":
        raise MentionaryError(_EXPECTED)
    document = Document(title[3], id=title[1].strip(), meta={"title_end": len(title[3])})
    for number, line in block[1:]:
        if re.split(r"[|\t]", line)[0].strip() != document.id:
            raise lines.error(_EXPECTED, number)
        if not (abstract := TEXT_LINE.fullmatch(line)):
            _add_row(document, line.split("\t")[1:], lines, number)
        elif abstract[3]:
            document = replace(document, text=f"{document.text} {abstract[3]}")
    return replace(document, labelled=bool(document.mentions))


def _add_row(document: Document, cells: list[str], lines: Lines, number: int) -> None:
    if _is_relation(cells):
        document.meta.setdefault("relations", []).append(cells)
        return
    if len(cells) < 4 or not all(re.fullmatch(r" *\d{1,12} *", cell) for cell in cells[:2]):
        raise lines.error("expected ID, start, end, text, type and ids, separated by tabs.", number)
    start, end = int(cells[0]), int(cells[1])
    if not start < end <= len(document.text):
        raise lines.error(
            f"the offsets {start} to {end} are no span of the title, a space and the abstract "
            f"({len(document.text)} characters).",
            number,
        )
    text = document.text[start:end]
    if text != cells[2]:
        problem = f"{cells[2]!r} reads {text!r} at its offsets, which are kept."
        logger.warning(lines.error(problem, number))
    entities = parse_ids("".join(cells[4:5]))
    document.mentions.append(Mention(start, end, text, cells[3].strip(), entities=entities))
