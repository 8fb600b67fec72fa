"""The text of a Word file (.docx), as it reads with all tracked changes accepted."""

import io
import zipfile
from collections.abc import Iterator
from typing import Any

from mentionary.errors import MentionaryError
from mentionary.formats.base.lines import Lines
from mentionary.formats.base.unpacking import check_unpacked

SUFFIXES = (".docx", ".docm", ".dotx")
_MAX_XML = 100_000_000  # bytes. A page is about 10,000
_MAX_TAGS = 4_000_000  # each takes about 150 bytes of memory, however short it is
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
# Deleted text, the old place of moved text, a pronunciation, and the second copy of a text box.
_UNSEEN = (f"{_W}del", f"{_W}moveFrom", f"{_W}rt", _FALLBACK)
_NOTES = ("footnotes", "endnotes")
_MARGINS = {"header": "page header", "footer": "page footer", "comments": "set| of comments"}


def word_rows(lines: Lines) -> list[list[str]]:
    """Read a Word file: its body with tables and text boxes, and then its footnotes and endnotes.

    Args:
        lines: The file. It is told of the headers, footers and comments, which are left out.

    Returns:
        A list for each paragraph, with its text, and for each row of a table, with its cells'.

    Raises:
        MentionaryError: It is no sound Word file, or it unpacks to more than the limit.
    """
    from docx.oxml.parser import parse_xml  # slow to import
    from docx.package import Package

    try:
        body = Package.open(_xml_only(lines)).main_document_part
        parts = [body]
        for relation in body.rels.values():
            kind = relation.reltype.rpartition("/")[2]
            if kind in _NOTES:
                parts.append(relation.target_part)
            elif kind in _MARGINS and b"</w:t>" in relation.target_part.blob:
                lines.found.skip(_MARGINS[kind])
            elif kind == "aFChunk":
                lines.warn_once("an embedded file is left out. Save the file again in Word.")
        roots = [
            part.element if hasattr(part, "element") else parse_xml(part.blob) for part in parts
        ]
        if roots[0].tag != f"{_W}document":
            raise ValueError("it holds no Word document")
        return [row for root in roots for row in _rows(root)]
    except MentionaryError:
        raise
    except Exception as error:  # python-docx passes on whatever a damaged file makes it meet
        cause = str(error).partition("\n")[0]
        raise MentionaryError(
            f"{lines.name} is no sound Word file ({cause:.100}). "
            "Save it as .docx with no password, or as plain text, and give it by its path."
        ) from error


def _xml_only(lines: Lines) -> io.BytesIO:
    """A copy with every picture empty, since python-docx reads all parts and sets no bounds."""
    copy, tags = io.BytesIO(), 0
    with zipfile.ZipFile(lines.binary) as archive, zipfile.ZipFile(copy, "w") as reduced:
        members = {member.filename: member for member in archive.infolist()}
        sizes = {n: m.file_size for n, m in members.items() if n.endswith((".xml", ".rels"))}
        _check_size(lines, sum(sizes.values()), _MAX_XML, "bytes without its pictures")
        check_unpacked(lines.name, lines.binary.seek(0, 2), sum(sizes.values()))
        for name, member in members.items():
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ValueError("it is packed in a way that Word does not use")
            with archive.open(member) as file:
                # The stated size may be false, so it also bounds what is unpacked.
                content = file.read(sizes[name] + 1) if name in sizes else b""
            _check_size(lines, tags := tags + content.count(b"<"), _MAX_TAGS, "XML tags")
            reduced.writestr(name, content)
    return copy


def _check_size(lines: Lines, size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise MentionaryError(
            f"{lines.name} unpacks to over {limit:,} {unit}. Split it, or save it as plain text."
        )


def _rows(element: Any) -> Iterator[list[str]]:
    for child in element:
        if child.tag == f"{_W}p":
            boxes: list[Any] = []
            yield ["".join(_runs(child, boxes))]
            for box in boxes:
                yield from _rows(box)
        elif child.tag == f"{_W}tr":
            cells = (filter(None, map("\n".join, _rows(cell))) for cell in child)
            yield list(filter(None, map("\n".join, cells)))
        elif child.tag not in _UNSEEN:
            yield from _rows(child)


def _runs(element: Any, boxes: list[Any]) -> Iterator[str]:
    """The text of the runs below an element, whatever wraps them. Text boxes go to `boxes`."""
    for child in element:
        if child.tag == f"{_W}txbxContent":
            boxes.append(child)
        elif child.tag not in _UNSEEN:
            if child.tag == f"{_W}r":
                yield child.text  # python-docx spells out its tabs, breaks and hyphens
            yield from _runs(child, boxes)
