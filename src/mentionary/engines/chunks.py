"""The unit of work: a run of documents, named by all that decides how it comes out."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from mentionary.component import Finder
from mentionary.document import Document
from mentionary.formats.documents.records import to_line

_DOCUMENTS = 16_384


@dataclass(frozen=True)
class Chunk:
    """`records` is the documents as JSON Lines."""

    key: str
    documents: list[Document]
    records: bytes


def cut(documents: Iterable[Document], fingerprint: str, size: int | None) -> Iterator[Chunk]:
    """Chunks of `size` documents, or else of about equal text. The same input cuts the same way."""
    rest, number = iter(documents), 0
    while group := list(islice(rest, size) if size else _enough_text(rest)):
        records = b"".join(map(to_line, group))
        digest = hashlib.sha256(fingerprint.encode() + records).hexdigest()
        yield Chunk(f"{number:06}-{digest[:32]}", group, records)
        number += 1


def _enough_text(documents: Iterator[Document]) -> Iterator[Document]:
    characters = 0
    for document in islice(documents, _DOCUMENTS):
        yield document
        characters += len(document.text)
        if characters >= Finder.characters_at_once:  # so a kill loses no more than it must
            return
