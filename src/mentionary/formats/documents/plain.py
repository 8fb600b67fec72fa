"""Plain text, kept exactly as read."""

from collections.abc import Iterator

from mentionary.document import MAX_CHARACTERS, Document
from mentionary.formats.base.lines import Lines


def read_whole(lines: Lines) -> Iterator[Document]:
    """The file as one document."""
    yield Document(lines.rest(MAX_CHARACTERS), id=lines.name)


def read_lines(lines: Lines) -> Iterator[Document]:
    """Each line as a document, blank ones too, so that results line up with the file."""
    for line in lines.readable():
        yield Document(line.rstrip("\r\n"), id=f"{lines.name}:{lines.number}")
