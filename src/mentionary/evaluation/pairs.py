"""Pairing gold documents with predicted ones, and making their types and ids comparable."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest

from mentionary.document import Document, Mention
from mentionary.errors import MentionaryError
from mentionary.formats.documents.annotations import bare_id
from mentionary.lexicon import Entry, Lexicon

DocumentPair = tuple[Document, Document]  # gold, then predicted
ANY_TYPE = "*"


def pair_documents(
    gold: Iterable[Document],
    predicted: Iterable[Document],
    type_map: Mapping[str, str] | None = None,
) -> list[DocumentPair]:
    """Pair each labelled gold document with its prediction, by position since ids may repeat.

    Args:
        gold: The documents with the right mentions. Unlabelled ones are left out.
        predicted: The gold documents' texts in the same order, tagged.
        type_map: New names for types, on both sides. The key "*" stands for every other type.

    Returns:
        The pairs. On both sides an id is spelled as in the gold: with `MESH:` or without.

    Raises:
        MentionaryError: If the two sides differ in length or in a text, or no gold is labelled.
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

    gold_spellings = {}
    for expected, _ in pairs:
        for mention in expected.mentions:
            for entity in mention.entities:
                gold_spellings[bare_id(entity.id)] = entity.id

    def comparable(document: Document) -> Document:
        mentions = [_renamed(each, type_map or {}, gold_spellings) for each in document.mentions]
        return replace(document, mentions=mentions)

    return [(comparable(expected), comparable(actual)) for expected, actual in pairs]


def _renamed(mention: Mention, types: Mapping[str, str], ids: Mapping[str, str]) -> Mention:
    """A mention with its type looked up in `types`, and each bare id in `ids`."""
    default_type = types.get(ANY_TYPE, mention.type)
    entities = []
    for entity in mention.entities:
        entities.append(replace(entity, id=ids.get(bare_id(entity.id), entity.id)))
    return replace(mention, type=types.get(mention.type, default_type), entities=entities)


def entry_of(entity_id: str, lexicon: Lexicon) -> Entry | None:
    """Find the entry that has an id, or None.

    Args:
        entity_id: An id or an alternative id, with `MESH:` or without.
        lexicon: The list to search.
    """
    bare = bare_id(entity_id)
    return lexicon.get(entity_id) or lexicon.get(bare) or lexicon.get(f"MESH:{bare}")


def by_span(mentions: Iterable[Mention]) -> dict[tuple[int, int], Mention]:
    """Index `mentions` by their start and end. Of several with one span, the last is kept."""
    return {(mention.start, mention.end): mention for mention in mentions}


def typed_span(mention: Mention) -> tuple[int, int, str]:
    """The start, end and type of `mention`, which must all agree for it to count as found."""
    return mention.start, mention.end, mention.type


def overlapping(mentions: Sequence[Mention], others: Sequence[Mention]) -> list[list[Mention]]:
    """Find the overlaps between two lists of mentions, without comparing every pair.

    Args:
        mentions: Mentions of one text.
        others: More mentions of that text.

    Returns:
        For each of `mentions`, the `others` that overlap it, in their order.
    """
    others_at: defaultdict[int, list[int]] = defaultdict(list)  # by character offset
    for index, other in enumerate(others):
        for offset in range(other.start, other.end):
            others_at[offset].append(index)

    overlaps = []
    for mention in mentions:
        indices: set[int] = set()
        for offset in range(mention.start, mention.end):
            indices.update(others_at.get(offset, ()))
        overlaps.append([others[index] for index in sorted(indices)])
    return overlaps


def judged(gold: Document, predicted: Document) -> list[Mention]:
    """The predicted mentions that can be scored.

    Args:
        gold: If it is only partly labelled, a prediction must overlap one of its mentions.
        predicted: The tagged document.
    """
    if not gold.partial:
        return predicted.mentions
    overlaps = overlapping(predicted.mentions, gold.mentions)
    return [mention for mention, near in zip(predicted.mentions, overlaps, strict=True) if near]
