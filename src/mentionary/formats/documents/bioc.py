"""BioC XML: documents of passages, with annotations at offsets into the whole.

BioC calls an element's key-value pairs its infons.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO, NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from mentionary.document import Document, Mention
from mentionary.errors import MentionaryError
from mentionary.formats.base.lines import Lines
from mentionary.formats.base.xml_records import all_text
from mentionary.formats.documents.annotations import (
    ASSERTIONS,
    Locator,
    Span,
    joined_ids,
    parse_ids,
    title_end,
    whole_span,
)

ROOT = "collection"
# The infons that may hold a mention's ids, in order of preference.
_ID_KEYS = ("identifier", "mesh", "concept_id", "ncbi gene", "ncbi taxonomy", "omim", "cui")
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_OPENING = b"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE collection SYSTEM "BioC.dtd">
<collection><source>Mentionary</source><date/><key/>
"""


class _PassageStart(NamedTuple):
    """Where a passage starts: by its `<offset>`, and in the text that the passages make up."""

    stated: int
    actual: int


def from_document(element: Element, lines: Lines) -> Document | None:
    """Read a `<document>`, whose passages are joined by spaces as in PubTator.

    Args:
        element: A child of the `<collection>`.
        lines: The file, which is warned of mentions that are left out.

    Returns:
        The document, with its relations under `meta`, or None for any other element.

    Raises:
        MentionaryError: If an annotation lacks its type or place, or its offsets miss its text.
    """
    if element.tag != "document":
        return None
    meta: dict[str, Any] = _infons(element)
    texts: list[str] = []
    starts = []
    length = 0
    for passage in _passages(element):
        text = all_text(passage.find("text"))
        if not texts and _infons(passage).get("type") == "title":
            meta["title_end"] = len(text)
        stated_offset = _number(passage.findtext("offset"), "<offset>")
        starts.append(_PassageStart(stated_offset, length))
        texts.append(text)
        length += len(text) + 1
    starts.sort()

    locator = Locator(" ".join(texts))
    mentions = []
    for annotation in element.iter("annotation"):
        mention = _read_mention(annotation, locator, starts, lines)
        if mention:
            mentions.append(mention)
    relations = [list(_infons(relation).values()) for relation in element.iter("relation")]
    if relations:
        meta["relations"] = relations
    document_id = element.findtext("id", "").strip() or None
    return Document(locator.text, id=document_id, mentions=mentions, meta=meta)


def write_bioc(documents: Iterable[Document], file: BinaryIO) -> None:
    """Write BioC. Control characters, which XML cannot hold, become spaces.

    Args:
        documents: The documents. Each becomes a title and an abstract, or else one passage.
        file: Where to write.
    """
    file.write(_OPENING)
    for number, document in enumerate(documents, 1):
        element = _document_element(document, number)
        indent(element)
        xml = _NOT_XML.sub(" ", tostring(element, "unicode"))
        xml = xml.replace("\r", "&#13;")  # a parser would drop it, and shift the offsets
        file.write(f"{xml}\n".encode())
    file.write(b"</collection>\n")


def _passages(document: Element) -> Iterator[Element]:
    """The elements that hold the text: each passage, or its sentences if it has no text itself."""
    for passage in document.iterfind("passage"):
        sentences = passage.findall("sentence")
        if sentences and not passage.findtext("text"):
            yield from sentences
        else:
            yield passage


def _read_mention(
    annotation: Element, locator: Locator, starts: list[_PassageStart], lines: Lines
) -> Mention | None:
    infons = {key.lower(): value for key, value in _infons(annotation).items()}
    if infons.get("compositerole") == "IndividualMention":
        return None  # a part of the composite mention before it, which has all the ids
    locations = annotation.findall("location")
    if not locations or not infons.get("type"):
        raise MentionaryError('an annotation needs a <location> and an <infon key="type">.')

    quoted = annotation.findtext("text") if len(locations) == 1 else None
    pieces = [_location_span(location, quoted, locator, starts) for location in locations]
    span = whole_span(locator.text, pieces, lines, lines.number)
    if span is None:
        return None
    start, end = span
    id_cells = [infons[key] for key in _ID_KEYS if key in infons]
    return Mention(
        start,
        end,
        locator.text[start:end],
        infons["type"],
        entities=parse_ids(id_cells[0]) if id_cells else [],
        assertion=ASSERTIONS.get(infons.get("assertion", "")),
    )


def _location_span(
    location: Element, quoted: str | None, locator: Locator, starts: list[_PassageStart]
) -> Span:
    """The span in the text of a `<location>`, counted from the start of its passage."""
    offset = _number(location.get("offset"), "offset")
    length = _number(location.get("length"), "length")
    passages_begun = bisect_right(starts, offset, key=lambda start: start.stated)
    passage = starts[passages_begun - 1] if passages_begun else _PassageStart(0, 0)
    in_passage = offset - passage.stated
    try:
        return locator.locate((in_passage, in_passage + length), quoted, base=passage.actual)
    except MentionaryError:
        # NCBI counts "&apos;" as six in the offset of a passage, but as one in an annotation's.
        return locator.locate((offset, offset + length), quoted)


def _infons(element: Element) -> dict[str, str]:
    return {infon.get("key", ""): all_text(infon).strip() for infon in element.iterfind("infon")}


def _number(written: str | None, name: str) -> int:
    if written is None or not re.fullmatch(r"\s*\d{1,12}\s*", written):
        raise MentionaryError(f"{name} must be a number, not {written!r:.40}.")
    return int(written)


def _document_element(document: Document, number: int) -> Element:
    element = Element("document")
    SubElement(element, "id").text = document.id or str(number)
    for kind, (start, end) in _passage_spans(document).items():
        passage = SubElement(element, "passage")
        SubElement(passage, "infon", key="type").text = kind
        SubElement(passage, "offset").text = str(start)
        SubElement(passage, "text").text = document.text[start:end]
        for index, mention in enumerate(document.mentions):
            if start <= mention.start < end:
                annotation = SubElement(passage, "annotation", id=str(index))
                _fill_annotation(annotation, mention)
    return element


def _passage_spans(document: Document) -> dict[str, Span]:
    """A title and an abstract, unless there is no title or a mention runs across its end."""
    length = len(document.text)
    end = title_end(document)
    if end is None or any(mention.start <= end < mention.end for mention in document.mentions):
        return {"text": (0, length)}
    return {"title": (0, end), "abstract": (end + 1, length)}


def _fill_annotation(annotation: Element, mention: Mention) -> None:
    SubElement(annotation, "infon", key="type").text = mention.type
    if mention.entities:
        SubElement(annotation, "infon", key="identifier").text = joined_ids(mention)
    if mention.assertion:
        SubElement(annotation, "infon", key="assertion").text = mention.assertion
    SubElement(annotation, "location", offset=str(mention.start), length=str(len(mention.text)))
    SubElement(annotation, "text").text = mention.text
