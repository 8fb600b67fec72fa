"""Streaming the records of an XML file, within limits on their size and depth."""

from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, ParseError, TreeBuilder
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from mentionary.errors import MentionaryError
from mentionary.formats.base.lines import MAX_RECORD, Lines

_CHUNK_BYTES = 2**18
_MAX_DEPTH = 100
_MAX_ELEMENTS = 1_000_000  # of one record


def xml_records(lines: Lines) -> Iterator[tuple[str, Element]]:
    """Stream the records of an XML file, which are the children of its root element.

    Args:
        lines: The file. Its `number` is set to the line on which each record starts.

    Yields:
        The root's tag, and the record.

    Raises:
        MentionaryError: If the XML is broken, declares entities, or passes the size limits.
    """
    builder = _RecordBuilder(lines)
    bytes_since_record = 0
    try:
        while chunk := lines.binary.read(_CHUNK_BYTES):
            builder.parser.feed(chunk)
            if builder.finished:
                bytes_since_record = 0
            else:
                bytes_since_record += len(chunk)
            if bytes_since_record > MAX_RECORD:
                raise builder.error(f"an element has over {MAX_RECORD:,} bytes. Split it.")
            yield from builder.take_finished()
        builder.parser.close()
        yield from builder.take_finished()
    except DefusedXmlException as error:
        problem = "the XML declares entities, which can expand without end. Write them out."
        raise builder.error(problem) from error
    except ParseError as error:
        yield from builder.take_finished()
        problem = f"not XML ({ErrorString(error.code)}). Mend it, or export it again."
        line, _ = error.position
        raise lines.error(problem, line) from error
    except (LookupError, ValueError) as error:
        raise lines.error(f"cannot decode the XML ({error}). Save it as UTF-8.", 1) from error


def all_text(element: Element | None) -> str:
    """The text of an `element` and of all elements inside it. None gives an empty string."""
    return "" if element is None else "".join(element.itertext())


class _RecordBuilder(TreeBuilder):
    """Builds a file's tree, and takes each record off the root as soon as it is whole.

    Attributes:
        parser: The XML parser that calls `start` and `end`.
        finished: The first line, the root's tag and the element of each record not yet taken.
    """

    def __init__(self, lines: Lines) -> None:
        super().__init__()
        self.parser: Any = DefusedXMLParser(target=self)
        self.finished: list[tuple[int, str, Element]] = []
        self._lines = lines
        self._expat = self.parser.parser
        self._open_elements: list[Element] = []
        self._record_line = 0
        self._record_elements = 0

    def take_finished(self) -> Iterator[tuple[str, Element]]:
        finished = self.finished
        self.finished = []
        for line, root_tag, record in finished:
            self._lines.number = line
            yield root_tag, record

    def error(self, problem: str) -> MentionaryError:
        return self._lines.error(problem, self._expat.CurrentLineNumber)

    def start(self, tag: Any, attributes: Any, /) -> Element:
        if len(self._open_elements) == 1:  # a record starts
            self._record_line = self._expat.CurrentLineNumber
            self._record_elements = 0
        element = super().start(tag, attributes)
        self._open_elements.append(element)
        self._record_elements += 1
        if len(self._open_elements) > _MAX_DEPTH:
            raise self.error(f"the XML is nested over {_MAX_DEPTH} deep. Export it again.")
        if self._record_elements > _MAX_ELEMENTS:
            raise self.error(f"a record has over {_MAX_ELEMENTS:,} elements. Split it.")
        return element

    def end(self, tag: Any, /) -> Element:
        element = self._open_elements.pop()
        if len(self._open_elements) == 1:  # a record ends
            root = self._open_elements[0]
            root.remove(element)
            self.finished.append((self._record_line, root.tag, element))
        return super().end(tag)
