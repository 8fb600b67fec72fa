"""PubTator: a title, an abstract, and a row for each mention or relation."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import BinaryIO

from mentionary.document import Document, Mention
from mentionary.errors import MentionaryError
from mentionary.formats.base.lines import Block, Lines
from mentionary.formats.documents.annotations import Locator, joined_ids, parse_ids, title_end
from mentionary.text.sentences import split_sentences
from mentionary.text.words import split_words

TEXT_LINE = re.compile(r"([^|\t]+)\|([ta])\|(.*)")
_TITLE = re.compile(r"[^|\t]+\|t\|")
_EXPECTED = "expected ID|t|TITLE, or a tab-separated row with that title's id."
_BREAK = re.compile(r"[^\S ]")


def read_pubtator(lines: Lines) -> Iterator[Document]:
    """Read each abstract as a document: its title, a space and its text.

    Relations go under `meta`. A document without mentions is unlabelled.

    Raises:
        MentionaryError: A row is malformed, or its offsets lie outside the text.
    """
    for block in lines.blocks(_TITLE.match):
        with lines.record(block[0][0]):
            yield _document(block, lines)


def write_pubtator(documents: Iterable[Document], file: BinaryIO) -> None:
    """Write PubTator. Tabs and line breaks become spaces, and a first sentence the title."""
    for number, document in enumerate(documents, 1):
        name = " ".join((document.id or "").replace("|", " ").split()) or str(number)
        text = _BREAK.sub(" ", document.text)
        if (end := title_end(document)) is None:
            end = _first_sentence_end(text)
        rows = [
            [m.start, m.end, m.text, m.type, joined_ids(m) or "-1"] for m in document.mentions
        ] + _relations(document)
        lines = [f"{name}|t|{text[:end]}", f"{name}|a|{text[end + 1 :]}"]
        lines += ["\t".join([name, *(_BREAK.sub(" ", str(cell)) for cell in row)]) for row in rows]
        file.write("\n".join([*lines, "\n"]).encode(errors="replace"))


def _first_sentence_end(text: str) -> int:
    """The offset of the space before the second sentence, or else the text's length."""
    words = split_words(text)
    ends = (words.starts[sentence.start] - 1 for sentence in split_sentences(words)[1:])
    return next((end for end in ends if text[end] == " "), len(text))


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
    identifier, passages, rows = title[1].strip(), [title[3]], []
    for number, line in block[1:]:
        if re.split(r"[|\t]", line, maxsplit=1)[0].strip() != identifier:
            raise lines.error(_EXPECTED, number)
        if not (abstract := TEXT_LINE.fullmatch(line)):
            rows.append((number, line.split("\t")[1:]))
        elif abstract[3]:
            passages.append(abstract[3])
    locator = Locator(" ".join(passages))
    mentions = [_mention(row, locator, lines, n) for n, row in rows if not _is_relation(row)]
    meta: dict[str, object] = {"title_end": len(title[3])}
    if relations := [row for _, row in rows if _is_relation(row)]:
        meta["relations"] = relations
    return Document(locator.text, id=identifier, mentions=mentions, meta=meta)


def _mention(cells: list[str], locator: Locator, lines: Lines, number: int) -> Mention:
    """Offsets that miss the quoted text are kept if no other unit fits, as NCBI's corpus needs."""
    if len(cells) < 4 or not all(re.fullmatch(r" *\d{1,12} *", cell) for cell in cells[:2]):
        raise lines.error("expected ID, start, end, text, type and ids, separated by tabs.", number)
    start, end, text = int(cells[0]), int(cells[1]), locator.text
    if not text.isascii():
        with suppress(MentionaryError):  # some tools count bytes
            start, end = locator.locate((start, end), cells[2])
    if not start < end <= len(text):
        raise lines.error(
            f"the offsets {start} to {end} are no span of the title, a space and the abstract "
            f"({len(text)} characters).",
            number,
        )
    locator.locate((start, end))  # which bounds what all mentions cover
    if text[start:end] != cells[2]:
        problem = f"{cells[2]!r:.60} reads {text[start:end]!r:.60} at its offsets, which are kept."
        lines.warn_once(problem, number)
    entities = parse_ids("".join(cells[4:5]))
    return Mention(start, end, text[start:end], cells[3].strip(), entities=entities)
