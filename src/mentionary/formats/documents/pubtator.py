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

TEXT_LINE = re.compile(r"(?P<id>[^|\t]+)\|(?P<part>[ta])\|(?P<text>.*)")  # a title or an abstract
_TITLE_START = re.compile(r"[^|\t]+\|t\|")
_OFFSET = re.compile(r" *\d{1,12} *")
_TAB_OR_BREAK = re.compile(r"[^\S ]")
_EXPECTED = "expected ID|t|TITLE, or a tab-separated row with that title's id."
_NO_ID = "-1"


def read_pubtator(lines: Lines) -> Iterator[Document]:
    """Read each abstract as a document, whose text is the title, a space and the abstract.

    Relations go under `meta`. A document without mentions is unlabelled.

    Args:
        lines: The file.

    Raises:
        MentionaryError: If a row is malformed, or its offsets lie outside the text.
    """
    for block in lines.blocks(opens=_TITLE_START.match):
        first_line, _ = block[0]
        with lines.record(first_line):
            yield _read_document(block, lines)


def write_pubtator(documents: Iterable[Document], file: BinaryIO) -> None:
    """Write PubTator. Tabs and line breaks become spaces.

    Args:
        documents: The documents. In one that has no title, the first sentence stands for it.
        file: Where to write.
    """
    for number, document in enumerate(documents, 1):
        id_words = (document.id or "").replace("|", " ").split()
        document_id = " ".join(id_words) or str(number)
        text = _TAB_OR_BREAK.sub(" ", document.text)
        end = title_end(document)
        if end is None:
            end = _first_sentence_end(text)

        lines = [f"{document_id}|t|{text[:end]}", f"{document_id}|a|{text[end + 1 :]}"]
        for row in _annotation_rows(document):
            cells = [_TAB_OR_BREAK.sub(" ", cell) for cell in row]
            lines.append("\t".join([document_id, *cells]))
        record = "\n".join(lines) + "\n\n"
        file.write(record.encode(errors="replace"))


def _first_sentence_end(text: str) -> int:
    """The offset of the first space between two sentences, or else the text's length."""
    words = split_words(text)
    for sentence in split_sentences(words)[1:]:
        before_sentence = words.starts[sentence.start] - 1
        if text[before_sentence] == " ":
            return before_sentence
    return len(text)


def _annotation_rows(document: Document) -> Iterator[list[str]]:
    """The cells after the document's id, for each mention and then for each relation."""
    for mention in document.mentions:
        ids = joined_ids(mention) or _NO_ID
        yield [str(mention.start), str(mention.end), mention.text, mention.type, ids]
    relations = document.meta.get("relations")
    if not isinstance(relations, list):  # a user's field of that name
        return
    for relation in relations:
        cells = list(map(str, relation)) if isinstance(relation, list) else []
        if _is_relation(cells):
            yield cells


def _is_relation(cells: list[str]) -> bool:
    """Whether a row starts with a relation's type, and not with a mention's offset."""
    return len(cells) >= 3 and not cells[0].strip().lstrip("-").isdecimal()


def _read_document(block: Block, lines: Lines) -> Document:
    _, first_line = block[0]
    title = TEXT_LINE.fullmatch(first_line)
    if not title or title["part"] != "t":
        raise MentionaryError(_EXPECTED)
    document_id = title["id"].strip()

    passages = [title["text"]]
    rows = []
    for number, line in block[1:]:
        row_id = re.split(r"[|\t]", line, maxsplit=1)[0].strip()
        if row_id != document_id:
            raise lines.error(_EXPECTED, number)
        abstract = TEXT_LINE.fullmatch(line)
        if abstract is None:
            rows.append((number, line.split("\t")[1:]))
        elif abstract["text"]:
            passages.append(abstract["text"])

    locator = Locator(" ".join(passages))
    mentions = []
    relations = []
    for number, cells in rows:
        if _is_relation(cells):
            relations.append(cells)
        else:
            mentions.append(_read_mention(cells, locator, lines, number))
    meta: dict[str, object] = {"title_end": len(title["text"])}
    if relations:
        meta["relations"] = relations
    return Document(locator.text, id=document_id, mentions=mentions, meta=meta)


def _read_mention(cells: list[str], locator: Locator, lines: Lines, number: int) -> Mention:
    """Offsets that miss the quoted text are kept if no other unit fits, as NCBI's corpus needs."""
    if len(cells) < 4 or not all(map(_OFFSET.fullmatch, cells[:2])):
        raise lines.error("expected ID, start, end, text, type and ids, separated by tabs.", number)
    start, end = map(int, cells[:2])
    quoted, entity_type = cells[2:4]
    ids = cells[4] if len(cells) > 4 else ""

    text = locator.text
    if not text.isascii():
        with suppress(MentionaryError):  # some tools count bytes
            start, end = locator.locate((start, end), quoted)
    if not start < end <= len(text):
        raise lines.error(
            f"the offsets {start} to {end} are no span of the title, a space and the abstract "
            f"({len(text)} characters).",
            number,
        )
    locator.count_covered(end - start)

    found = text[start:end]
    if found != quoted:
        problem = f"{quoted!r:.60} reads {found!r:.60} at its offsets, which are kept."
        lines.warn_once(problem, number)
    return Mention(start, end, found, entity_type.strip(), entities=parse_ids(ids))
