"""Text in which each reference is followed by its name, to feed search or a summariser."""

from collections.abc import Iterable
from operator import itemgetter
from typing import BinaryIO

from mentionary.analysis.subjects import is_reference
from mentionary.document import Document


def resolved_text(document: Document) -> str:
    """Put the name of what each linked reference stands for after it: "Did you [Ines]?".

    Args:
        document: A tagged document.

    Returns:
        Its whole text, in which each turn of a conversation also starts with "Speaker: ".
    """
    additions = []
    for mention in document.mentions:
        names = " and ".join(entity.name for entity in mention.entities)
        # Someone who is never named goes by their description, which need not be said twice.
        if names and is_reference(mention) and names.casefold() != mention.text.casefold():
            additions.append((mention.end, f" [{names}]"))
    for turn in document.turns:
        if turn.speakers:
            additions.append((turn.start, f"{' & '.join(turn.speakers)}: "))

    pieces = []
    copied_to = 0
    for offset, addition in sorted(additions, key=itemgetter(0)):
        pieces += [document.text[copied_to:offset], addition]
        copied_to = offset
    pieces.append(document.text[copied_to:])
    return "".join(pieces)


def write_resolved(documents: Iterable[Document], file: BinaryIO) -> None:
    """Write each document's `resolved_text`. Empty lines set off a text of several lines.

    Args:
        documents: Tagged documents.
        file: Gets UTF-8.
    """
    previous_has_lines = False
    for number, document in enumerate(documents):
        text = resolved_text(document).rstrip("\r\n")
        has_lines = "\n" in text
        if number > 0 and (has_lines or previous_has_lines):
            file.write(b"\n")
        file.write(f"{text}\n".encode(errors="replace"))
        previous_has_lines = has_lines
