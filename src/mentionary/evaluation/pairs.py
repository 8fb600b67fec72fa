"""Pairing gold documents with predicted ones, and making their types and ids comparable."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import compress, zip_longest

from mentionary.document import Document, Mention
from mentionary.errors import MentionaryError
from mentionary.formats.documents.annotations import bare_id
from mentionary.lexicon import Entry, Lexicon

Pair = tuple[Document, Document]  # gold, then predicted
ANY_TYPE = "*"


def pair_documents(
    gold: Iterable[Document],
    predicted: Iterable[Document],
    type_map: Mapping[str, str] | None = None,
) -> list[Pair]:
    """Pair each labelled gold document with its prediction, by position since ids may repeat.

    Args:
        gold: The documents with the right mentions. Unlabelled ones are left out.
        predicted: The same texts in the same order, tagged.
        type_map: New names for types, on both sides. The key "*" stands for every other type.

    Returns:
        The pairs, in which an id has one spelling: with `MESH:` or without, as the gold has it.

    Raises:
        MentionaryError: If the two differ in length or in a text, or no gold is labelled.
    """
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
        if expected.labelled:
            pairs.append((expected, actual))
    if not pairs:
        raise MentionaryError("The gold file has no labelled document. Give it as the first file.")

    types = type_map or {}
    gold_ids = (e.id for expected, _ in pairs for m in expected.mentions for e in m.entities)
    spellings = {bare_id(entity_id): entity_id for entity_id in gold_ids}

    def comparable(mention: Mention) -> Mention:
        return replace(
            mention,
            type=types.get(mention.type, types.get(ANY_TYPE, mention.type)),
            entities=[replace(e, id=spellings.get(bare_id(e.id), e.id)) for e in mention.entities],
        )

    def side(document: Document) -> Document:
        return replace(document, mentions=list(map(comparable, document.mentions)))

    return [(side(expected), side(actual)) for expected, actual in pairs]


def entry_of(entity_id: str, lexicon: Lexicon) -> Entry | None:
    """The entry that has this id or alternative id, with `MESH:` or without, or else None."""
    bare = bare_id(entity_id)
    return lexicon.get(entity_id) or lexicon.get(bare) or lexicon.get(f"MESH:{bare}")


def overlapping(mentions: Sequence[Mention], others: Sequence[Mention]) -> list[list[Mention]]:
    """For each mention, those of `others` that overlap it, found without comparing every pair."""
    at_offset: dict[int, list[int]] = {}
    for number, other in enumerate(others):
        for offset in range(other.start, other.end):
            at_offset.setdefault(offset, []).append(number)
    numbers = ({n for at in range(m.start, m.end) for n in at_offset.get(at, ())} for m in mentions)
    return [[others[n] for n in sorted(group)] for group in numbers]


def judged(gold: Document, predicted: Document) -> list[Mention]:
    """The predictions that the gold can judge: all, or if it is partial those that overlap it."""
    if not gold.partial:
        return predicted.mentions
    return list(compress(predicted.mentions, overlapping(predicted.mentions, gold.mentions)))
