"""Pairing gold documents with predicted ones."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import zip_longest

from mentionary.document import Document
from mentionary.errors import MentionaryError

Pair = tuple[Document, Document]
ANY_TYPE = "*"


def pair_documents(
    gold: Iterable[Document],
    predicted: Iterable[Document],
    type_map: Mapping[str, str] | None = None,
) -> list[Pair]:
    """Pair by position, since ids may repeat, and rename types on both sides by `type_map`."""
    pairs = []
    for number, (expected, actual) in enumerate(zip_longest(gold, predicted), 1):
        if expected is None or actual is None:
            shorter = "gold" if expected is None else "predicted"
            raise MentionaryError(
                f"The {shorter} file ends after {number - 1:,} documents, and the other goes on. "
                "Tag the gold file itself, and evaluate that output."
            )
        if expected.text != actual.text:
            raise MentionaryError(
                f"Document {number:,} ({expected.id} and {actual.id}) has different texts in the "
                "two files. Tag the gold file itself, and evaluate that output."
            )
        pairs.append((_retyped(expected, type_map or {}), _retyped(actual, type_map or {})))
    if not any(expected.labelled for expected, _ in pairs):
        raise MentionaryError("The gold file has no labelled document. Give it as the first file.")
    return [pair for pair in pairs if pair[0].labelled]


def _retyped(document: Document, type_map: Mapping[str, str]) -> Document:
    mentions = [
        replace(mention, type=type_map.get(mention.type, type_map.get(ANY_TYPE, mention.type)))
        for mention in document.mentions
    ]
    return replace(document, mentions=mentions)
