"""The text of a Word file (.docx), as it reads with all tracked changes accepted.

Elements go by their local names, which the Strict and Transitional forms of ECMA-376 share.
python-docx opens only the second, sets no limits, and leaves out symbols and equations.
"""

import os
import posixpath
from collections.abc import Iterator
from xml.etree.ElementTree import Element
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from defusedxml.ElementTree import fromstring

from mentionary.errors import MentionaryError
from mentionary.formats.base.lines import Lines
from mentionary.formats.base.unpacking import check_unpacked, expecting_archive

SUFFIXES = (".docx", ".docm", ".dotx")
_MAX_XML_BYTES = 100_000_000  # a page is about 10,000
_MAX_TAGS = 4_000_000  # each takes memory, however short it is
_REMOVED = ("del", "moveFrom")  # deleted text, and the old place of moved text
# Also a pronunciation, the second copy of a text box, and a paragraph's tab stops.
_NOT_TEXT = (*_REMOVED, "rt", "Fallback", "pPr")
# Elements that stand for a character. "den" is the denominator of a fraction.
_CHARACTERS = {"br": "\n", "cr": "\n", "tab": "\t", "ptab": "\t", "noBreakHyphen": "-", "den": "/"}
# The kinds of part that are left out, and what a note calls each.
_MARGIN_PARTS = {"header": "page header", "footer": "page footer", "comments": "set| of comments"}


def _symbol_font() -> dict[int, str]:
    """What the font Symbol shows for each code. Word may add 0xF000 to a code."""
    codes = b"ABGDEZHQIKLMNXOPRSTUFCYWabgdezhqiklmnxoprVstufjcyw-\xa2\xa3\xae\xb3\xb4\xd2\xd4"
    shapes = "ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩαβγδεζηθικλμνξοπρςστυφϕχψω−′≤→≥×®™"
    as_in_latin_1 = b" !#%&()+,./0123456789:;<=>?[]\xb0\xb1\xb7"
    font = dict(zip(codes, shapes, strict=True))
    font |= {code: chr(code) for code in as_in_latin_1}
    return font | {0xF000 + code: shape for code, shape in font.items()}


_SYMBOL_FONT = _symbol_font()


def word_rows(lines: Lines) -> list[list[str]]:
    """Read a Word file: its body with tables and text boxes, and then its footnotes and endnotes.

    Args:
        lines: The file. Its note counts the headers, footers and comments, which are left out.

    Returns:
        Rows of text. A paragraph is a row of one text, and a table's row has a text for each cell.

    Raises:
        MentionaryError: If it is no sound Word file, or unpacks to more than the limit.
    """
    fix = "Save it as .docx with no password, or as plain text"
    with expecting_archive(lines.name, "Word", fix), ZipFile(lines.binary) as archive:
        parts = _xml_parts(archive, lines)
        main_part = dict(_relationships(parts, ""))["officeDocument"]
        body = fromstring(parts[main_part])
        if _local_name(body) != "document":
            raise ValueError("it holds no Word document")

        rows = list(_rows(body))
        for kind, part in _relationships(parts, main_part):
            if kind in ("footnotes", "endnotes"):
                rows += _rows(fromstring(parts[part]))
            elif kind in _MARGIN_PARTS and b"</w:t>" in parts[part]:
                lines.found.skip(_MARGIN_PARTS[kind])
            elif kind == "aFChunk":
                lines.warn_once("an embedded file is left out. Save the file again in Word.")
        return rows


def _xml_parts(archive: ZipFile, lines: Lines) -> dict[str, bytes]:
    """The content of each part of the archive that is XML, by its absolute name."""
    members = [each for each in archive.infolist() if each.filename.endswith((".xml", ".rels"))]
    unpacked = sum(member.file_size for member in members)
    _check_size(lines, unpacked, _MAX_XML_BYTES, "bytes without its pictures")
    packed = lines.binary.seek(0, os.SEEK_END)
    check_unpacked(lines.name, packed, unpacked)

    parts = {}
    for member in members:
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise ValueError("it is packed in a way that Word does not use")
        with archive.open(member) as file:  # the stated size may be false, so it bounds the read
            parts[f"/{member.filename}"] = file.read(member.file_size + 1)
    tags = sum(part.count(b"<") for part in parts.values())
    _check_size(lines, tags, _MAX_TAGS, "XML tags")
    return parts


def _check_size(lines: Lines, size: int, limit: int, unit: str) -> None:
    if size > limit:
        problem = f"{lines.name} unpacks to over {limit:,} {unit}."
        raise MentionaryError(f"{problem} Split it, or save it as plain text.")


def _relationships(parts: dict[str, bytes], source: str) -> Iterator[tuple[str, str]]:
    """The kind and the name of each part that the part `source` refers to. "" is the archive."""
    folder, _, name = source.rpartition("/")
    listing = parts.get(f"{folder}/_rels/{name}.rels")
    if listing is None:
        return
    for relationship in fromstring(listing):
        target = posixpath.join(f"{folder}/", relationship.attrib["Target"])
        kind = posixpath.basename(relationship.attrib["Type"])
        yield kind, posixpath.normpath(target)


def _rows(element: Element) -> Iterator[list[str]]:
    """The paragraphs and the table rows below an element. A text box follows its paragraph."""
    pieces: list[str] = []
    for child in element:
        name = _local_name(child)
        if name == "p":
            text_boxes: list[Element] = []
            pieces += _text_pieces(child, text_boxes)
            if not _runs_on(child):
                yield ["".join(pieces)]
                pieces = []
            for text_box in text_boxes:
                yield from _rows(text_box)
        elif name == "tr":
            cells = [_cell_text(cell) for cell in child]
            yield [cell for cell in cells if cell]
        elif name not in _NOT_TEXT:
            yield from _rows(child)
    if pieces:
        yield ["".join(pieces)]


def _runs_on(paragraph: Element) -> bool:
    """Whether a paragraph's final mark is deleted, which joins it to the next paragraph."""
    mark_properties = paragraph.iterfind("{*}pPr/{*}rPr/*")
    return any(_local_name(each) in _REMOVED for each in mark_properties)


def _cell_text(cell: Element) -> str:
    texts = ["\n".join(row) for row in _rows(cell)]
    return "\n".join(text for text in texts if text)


def _text_pieces(element: Element, text_boxes: list[Element]) -> Iterator[str]:
    """The visible text below an element. Text boxes are not read, but added to `text_boxes`."""
    style = {_local_name(setting): _attributes(setting) for setting in element.iterfind("{*}rPr/*")}
    is_hidden = "vanish" in style and style["vanish"].get("val") not in ("0", "false", "off")
    if is_hidden:
        return
    is_symbol_font = style.get("rFonts", {}).get("ascii") == "Symbol"
    for child in element:
        name = _local_name(child)
        if name == "t":
            text = child.text or ""
            yield text.translate(_SYMBOL_FONT) if is_symbol_font else text
        elif name == "sym":
            yield _inserted_symbol(child)
        elif name == "txbxContent":
            text_boxes.append(child)
        elif name not in _NOT_TEXT:
            yield _CHARACTERS.get(name, "")
            yield from _text_pieces(child, text_boxes)


def _inserted_symbol(element: Element) -> str:
    symbol = _attributes(element)
    if symbol.get("font") != "Symbol":  # in another font it is a picture, such as a tick
        return " "
    return _SYMBOL_FONT.get(int(symbol["char"], 16), " ")


def _local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _attributes(element: Element) -> dict[str, str]:
    """An element's attributes by their local names."""
    return {name.rpartition("}")[2]: value for name, value in element.items()}
