"""Counting a document once where exports overlap."""

from collections.abc import Iterable, Iterator

from mentionary.document import Document
from mentionary.formats.base.notes import Findings


class Duplicates:
    """Leaves out a document if an earlier file has one of the same id, text and labels.

    Ids that only number the rows of both files are no evidence. One hash is kept for each document.
    """

    def __init__(self) -> None:
        self._seen: set[int] = set()

    def leave_out(self, documents: Iterable[Document], found: Findings) -> Iterator[Document]:
        """Yield the documents of one file that no earlier file had.

        Args:
            documents: The documents of the file.
            found: Counts the documents that are left out.
        """
        keys = []
        # Ids number the rows for as long as they count up from 0 or from 1.
        first_numbers = {0, 1}
        for position, document in enumerate(documents):
            first_numbers = {n for n in first_numbers if document.id == str(n + position)}
            spans = tuple((each.start, each.end, each.type) for each in document.mentions)
            id_key = hash((document.id, document.text, spans, "id"))
            row_number_key = hash((document.id, document.text, spans, "row number"))
            if first_numbers:
                keys.append(row_number_key)
                is_duplicate = id_key in self._seen
            else:
                keys.append(id_key)
                is_duplicate = id_key in self._seen or row_number_key in self._seen

            if document.id and is_duplicate:
                found.skip("document| with the same id and text in an earlier file")
            else:
                yield document
        self._seen.update(keys)
