"""The records of an XML file, one at a time, within bounds."""

from collections.abc import Iterator
from functools import partial
from typing import Any
from xml.etree.ElementTree import Element, ParseError, TreeBuilder
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from mentionary.formats.base.lines import MAX_RECORD, Lines

_CHUNK = 2**18
_MAX_DEPTH = 100
_MAX_ELEMENTS = 1_000_000  # of one record


def xml_records(lines: Lines) -> Iterator[tuple[str, Element]]:
    """Stream the children of the root element. `lines.number` is where each starts.

    Yields:
        The root's tag, and the child.

    Raises:
        MentionaryError: If the XML is broken, declares entities, or passes the size limits.
    """
    records = _Records(lines)
    parser: Any = DefusedXMLParser(target=records)
    records.position = expat = parser.parser
    unfinished = 0
    try:
        for chunk in iter(partial(lines.binary.read, _CHUNK), b""):
            parser.feed(chunk)
            unfinished = 0 if records.finished else unfinished + len(chunk)
            if unfinished > MAX_RECORD:
                raise records.error(f"an element has over {MAX_RECORD:,} bytes. Split it.")
            yield from records.take()
        parser.close()
        yield from records.take()
    except DefusedXmlException as error:
        problem = "the XML declares entities, which can expand without end. Write them out."
        raise lines.error(problem, expat.CurrentLineNumber) from error
    except ParseError as error:
        problem = f"not XML ({ErrorString(error.code)}). Mend it, or export it again."
        raise lines.error(problem, error.position[0]) from error
    except (LookupError, ValueError) as error:
        raise lines.error(f"cannot decode the XML ({error}). Save it as UTF-8.", 1) from error


def all_text(element: Element | None) -> str:
    """The text of an element, with that of markup inside it."""
    return "" if element is None else "".join(element.itertext())


class _Records:
    """A parser's target, which builds a tree for each child of the root."""

    position: Any

    def __init__(self, lines: Lines) -> None:
        self.finished: list[tuple[int, Element]] = []
        self._lines = lines
        self._tree = TreeBuilder()
        self._root = ""
        self._depth = self._elements = self._line = 0

    def take(self) -> Iterator[tuple[str, Element]]:
        finished, self.finished = self.finished, []
        for line, element in finished:
            self._lines.number = line
            yield self._root, element

    def error(self, problem: str) -> Exception:
        return self._lines.error(problem, self.position.CurrentLineNumber)

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        self._elements += 1
        if self._depth == 1:
            self._root = tag
            return
        if self._depth == 2:
            self._tree, self._elements = TreeBuilder(), 0
            self._line = self.position.CurrentLineNumber
        if self._depth > _MAX_DEPTH:
            raise self.error(f"the XML is nested over {_MAX_DEPTH} deep. Export it again.")
        if self._elements > _MAX_ELEMENTS:
            raise self.error(f"a record has over {_MAX_ELEMENTS:,} elements. Split it.")
        self._tree.start(tag, attributes)

    def data(self, text: str) -> None:
        if self._depth > 1:
            self._tree.data(text)

    def end(self, tag: str) -> None:
        self._depth -= 1
        if self._depth:
            element = self._tree.end(tag)
            if self._depth == 1:
                self.finished.append((self._line, element))

    def close(self) -> None:
        pass
