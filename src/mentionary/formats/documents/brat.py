"""brat's standoff format: a `.txt` file, and an `.ann` file of the same name."""

import codecs
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote, unquote

from mentionary.document import MAX_CHARACTERS, Document, Entity, Mention
from mentionary.errors import MentionaryError
from mentionary.formats.base.lines import Lines, open_lines
from mentionary.formats.documents.annotations import (
    ASSERTIONS,
    Locator,
    Span,
    parse_ids,
    whole_span,
)

CONFIGURATION = "annotation.conf"
_DATABASE_PREFIX = "lexicon:"  # brat wants a database before each id
_MAX_ID_IN_FILE_NAME = 60  # characters
_FILE_NAME = re.compile(r"(?i)(?P<stem>.*\.)(?P<extension>ann|txt)(?P<gzip>(?:\.gz)?)")

# The rows of an .ann file. `target` is the key of the mention that a row is about.
_MENTION_ROW = re.compile(
    r"(?P<key>T\S*)\s+(?P<type>\S+) (?P<offsets>\d{1,12} \d{1,12}(?:;\d{1,12} \d{1,12})*)"
    r"(?:\s(?P<quoted>.*))?"
)
_LINK_ROW = re.compile(r"N\S*\s+\S+ (?P<target>\S+) (?P<reference>\S+)(?:\s+(?P<name>.*))?")
_ASSERTION_ROW = re.compile(rf"A\S*\s+Assertion (?P<target>\S+) (?P<value>{'|'.join(ASSERTIONS)})")
_OTHER_ROW = re.compile(r"[REAM#*]\S*\s")  # relations, events, attributes and notes


def partner(path: Path) -> Path | None:
    """The other file of a pair, given the `path` of a `.txt` or `.ann` file, if it exists."""
    name = _FILE_NAME.fullmatch(path.name)
    if not name:
        return None
    other = "txt" if name["extension"].lower() == "ann" else "ann"
    for extension in (other, other.upper()):
        candidate = path.with_name(name["stem"] + extension + name["gzip"])
        if candidate.is_file():
            return candidate
    return None


def read_brat(lines: Lines) -> Iterator[Document]:
    """Read a pair of files as one document. Relations and notes go under `meta`.

    Args:
        lines: Either file of the pair.

    Raises:
        MentionaryError: If the other is missing, a row is malformed, or offsets miss their text.
    """
    other_path = partner(lines.path)
    if other_path is None:
        raise lines.error("brat needs a .txt and an .ann file of one name, side by side.")
    with open_lines(other_path, lines.options) as other:
        if lines.suffix == ".ann":
            yield _read_pair(text_file=other, ann_file=lines)
        else:
            yield _read_pair(text_file=lines, ann_file=other)


def write_brat(documents: Iterable[Document], folder: Path) -> None:
    """Write a numbered pair of files for each document, and a configuration that lists the types.

    Args:
        documents: The documents.
        folder: An empty folder.
    """
    types: set[str] = set()
    for number, document in enumerate(documents, 1):
        safe_id = re.sub(r"[^A-Za-z0-9]+", "_", document.id or "")
        safe_id = safe_id[-_MAX_ID_IN_FILE_NAME:].strip("_")
        stem = f"{number:07}-{safe_id}".rstrip("-")
        rows = "".join(_written_rows(document))
        (folder / f"{stem}.txt").write_bytes(document.text.encode(errors="replace"))
        (folder / f"{stem}.ann").write_bytes(rows.encode(errors="replace"))
        types.update(map(_written_type, document.mentions))

    configuration = [
        "[entities]",
        *sorted(types),
        "[relations]",
        "[events]",
        "[attributes]",
        f"Assertion\tArg:<ENTITY>, Value:{'|'.join(ASSERTIONS)}\n",
    ]
    (folder / CONFIGURATION).write_text("\n".join(configuration), encoding="utf-8")


def _read_pair(text_file: Lines, ann_file: Lines) -> Document:
    text = text_file.rest(MAX_CHARACTERS)
    if text_file.head.startswith(codecs.BOM_UTF8) and not _first_mention_fits(text, ann_file):
        # brat counts a byte order mark as text, unless an editor has added the mark since.
        text = f"\ufeff{text}"

    locator = Locator(text)
    mentions: dict[str, Mention] = {}
    link_rows = []
    other_rows = []
    for row in filter(None, map(str.strip, ann_file)):
        mention_row = _MENTION_ROW.fullmatch(row)
        link_row = _LINK_ROW.fullmatch(row)
        assertion_row = _ASSERTION_ROW.fullmatch(row)
        if mention_row:
            mention = _read_mention(mention_row, locator, ann_file)
            if mention:
                mentions[mention_row["key"]] = mention
        elif link_row:
            link_rows.append(link_row)
        elif assertion_row and assertion_row["target"] in mentions:
            key = assertion_row["target"]
            mentions[key] = replace(mentions[key], assertion=ASSERTIONS[assertion_row["value"]])
        elif _OTHER_ROW.match(row):
            other_rows.append(row)
        else:
            raise ann_file.error("expected a row such as T1, a tab, Type 0 4, a tab, and the text.")

    for link in link_rows:  # a link may stand above its mention
        if link["target"] in mentions:
            mentions[link["target"]].entities.extend(_entities(link["reference"], link["name"]))
    ordered = sorted(mentions.values(), key=lambda mention: (mention.start, mention.end))
    meta = {"brat": other_rows} if other_rows else {}
    return Document(text, id=text_file.name, mentions=ordered, labelled=True, meta=meta)


def _first_mention_fits(text: str, ann_file: Lines) -> bool:
    """Whether the first row's offset leads to the word that it quotes, if it quotes any."""
    row = _MENTION_ROW.fullmatch(ann_file.peek())
    if not row or not row["quoted"]:
        return True
    start = int(row["offsets"].split()[0])
    first_word = row["quoted"].split()[0]
    return text.startswith(first_word, start)


def _read_mention(row: re.Match[str], locator: Locator, ann_file: Lines) -> Mention | None:
    """The mention of a row, or None if it is discontinuous."""
    written_pieces = []
    for offsets in row["offsets"].split(";"):
        start, end = map(int, offsets.split())
        written_pieces.append((start, end))
    quotes = _piece_quotes(row["quoted"] or "", written_pieces)
    try:
        pieces = list(map(locator.locate, written_pieces, quotes))
    except MentionaryError as error:
        raise ann_file.error(str(error)) from error

    span = whole_span(locator.text, pieces, ann_file, ann_file.number)
    if span is None:
        return None
    start, end = span
    return Mention(start, end, locator.text[start:end], row["type"])


def _piece_quotes(quoted: str, pieces: list[Span]) -> list[str]:
    """The quoted text of each piece of a mention, or "" where that is not known."""
    if len(pieces) == 1:
        return [quoted]
    lengths = [end - start for start, end in pieces]
    spaces = len(pieces) - 1
    if sum(lengths) + spaces != len(quoted):  # not every tool joins them by spaces, as brat does
        return [""] * len(pieces)
    quotes = []
    position = 0
    for length in lengths:
        quotes.append(quoted[position : position + length])
        position += length + 1
    return quotes


def _entities(reference: str, name: str | None) -> list[Entity]:
    if reference.startswith(_DATABASE_PREFIX):
        ids = [unquote(reference.removeprefix(_DATABASE_PREFIX))]
    else:
        ids = [entity.id for entity in parse_ids(reference)]
    return [Entity(entity_id, name or entity_id) for entity_id in ids]


def _written_rows(document: Document) -> Iterator[str]:
    link_number = 0
    for number, mention in enumerate(document.mentions, 1):
        yield _mention_row(mention, number)
        if mention.assertion:
            yield f"A{number}\tAssertion T{number} {mention.assertion}\n"
        for entity in mention.entities:
            link_number += 1
            reference = _DATABASE_PREFIX + quote(entity.id, safe="", errors="replace")
            name = " ".join(entity.name.split())
            yield f"N{link_number}\tReference T{number} {reference}\t{name}\n"


def _mention_row(mention: Mention, number: int) -> str:
    """A row can hold no line break or tab, so a mention is cut into pieces at them."""
    piece_offsets = []
    piece_texts = []
    for piece in re.finditer(r"(?:\S| )+", mention.text):
        piece_offsets.append(f"{mention.start + piece.start()} {mention.start + piece.end()}")
        piece_texts.append(piece[0])
    offsets = ";".join(piece_offsets) or f"{mention.start} {mention.end}"
    return f"T{number}\t{_written_type(mention)} {offsets}\t{' '.join(piece_texts)}\n"


def _written_type(mention: Mention) -> str:
    return re.sub(r"[^\w-]", "_", mention.type) or "_"
