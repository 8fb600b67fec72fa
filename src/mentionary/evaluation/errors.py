"""Error analysis: what the predictions get wrong, grouped so that the commonest shows first."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass, fields
from enum import StrEnum
from typing import NamedTuple

from mentionary.document import Document, Mention
from mentionary.evaluation.assertions import counted_as
from mentionary.evaluation.linking import linked_entries, linked_ids
from mentionary.evaluation.nil import with_nil
from mentionary.evaluation.pairs import DocumentPair, judged, overlapping, typed_span
from mentionary.formats.documents.output_table import Table
from mentionary.lexicon import Lexicon
from mentionary.text.snippets import snippet
from mentionary.utils.progress import logger

# If this many predicted ids are all absent from the gold, the two sides use different id schemes.
_MANY_IDS = 10


class ErrorKind(StrEnum):
    """The ways to be wrong. Links and assertions are compared only where span and type match."""

    MISSED = "missed"  # no prediction overlaps the gold mention
    SPURIOUS = "spurious"  # the prediction overlaps no gold mention, or only ones that were found
    EDGES = "edges"  # they overlap, with other offsets
    TYPE = "type"
    WRONG_LINK = "wrong link"
    MISSED_LINK = "missed link"  # no link, where there is an entry
    SPURIOUS_LINK = "spurious link"  # a link, where there is none (NIL)
    ASSERTION = "assertion"


@dataclass
class Error:
    """One mistake, however often it is made.

    Attributes:
        kind: What is wrong.
        count: How often it is made, whatever the case of the mention's letters.
        mention: The gold mention's text, or the predicted one's if it is spurious.
        type: The type of that mention.
        expected: The right text, type, entries or assertion, by the kind of error.
        predicted: The text, type, entries or assertion that was predicted.
        document: The id or number of the first document with this mistake.
        example: The sentence in that document, with the mention in brackets.
    """

    kind: ErrorKind
    count: int
    mention: str
    type: str
    expected: str
    predicted: str
    document: str
    example: str


class _Mistake(NamedTuple):
    """One occurrence of an `Error`."""

    kind: ErrorKind
    mention: Mention
    expected: str
    predicted: str


def list_errors(pairs: Sequence[DocumentPair], lexicon: Lexicon | None = None) -> list[Error]:
    """Compare each gold mention with the predictions that overlap it.

    Args:
        pairs: Gold and predicted documents, from `pair_documents`.
        lexicon: The list that was tagged with. It names the ids, and makes no link right where it
            lacks the gold id. Links are compared only if the gold has any.

    Returns:
        The distinct errors, the commonest first.
    """
    has_links = _can_compare_links(pairs, lexicon)
    if lexicon:
        pairs = with_nil(pairs, lexicon)
    errors: dict[tuple[str, ...], Error] = {}
    for number, (gold, tagged) in enumerate(pairs, 1):
        for kind, mention, expected, predicted in _mistakes(gold, tagged, lexicon, has_links):
            text = _one_line(mention)
            key = (kind, text.casefold(), mention.type, expected.casefold(), predicted.casefold())
            if key not in errors:
                before, inside, after = snippet(gold.text, mention)
                errors[key] = Error(
                    kind=kind,
                    count=0,
                    mention=text,
                    type=mention.type,
                    expected=expected,
                    predicted=predicted,
                    document=gold.id or str(number),
                    example=f"{before}[{inside}]{after}",
                )
            errors[key].count += 1
    return sorted(errors.values(), key=lambda error: -error.count)


def error_table(errors: Iterable[Error]) -> Table:
    """The table that `evaluate --errors` writes, with a row for each of `errors`."""
    columns: dict[str, type] = {field.name: str for field in fields(Error)}
    columns["count"] = int
    return Table(columns, map(astuple, errors))


def _can_compare_links(pairs: Sequence[DocumentPair], lexicon: Lexicon | None) -> bool:
    gold_ids: set[str] = set()
    predicted_ids: set[str] = set()
    for gold, predicted in pairs:
        for mention in gold.mentions:
            gold_ids.update(linked_ids(mention, lexicon))
        for mention in predicted.mentions:
            predicted_ids.update(linked_ids(mention, lexicon))
    if gold_ids and len(predicted_ids) >= _MANY_IDS and gold_ids.isdisjoint(predicted_ids):
        logger.warning("The two files have no id in common, so no errors of links are listed.")
        return False
    return bool(gold_ids)


def _mistakes(
    gold: Document, tagged: Document, lexicon: Lexicon | None, has_links: bool
) -> Iterator[_Mistake]:
    expected = {typed_span(mention): mention for mention in gold.mentions}
    unpaired = {typed_span(mention): mention for mention in judged(gold, tagged)}

    # A gold mention that was found may still have a wrong link or assertion.
    not_found = []
    for span, mention in expected.items():
        found = unpaired.pop(span, None)
        if found is None:
            not_found.append(mention)
            continue
        if has_links and linked_ids(found, lexicon) != linked_ids(mention, lexicon):
            yield _link_mistake(mention, found, lexicon)
        if mention.assertion and mention.assertion != counted_as(found):
            yield _Mistake(ErrorKind.ASSERTION, mention, mention.assertion, counted_as(found))

    # A gold mention that was not found accounts for the unpaired predictions that overlap it.
    accounted_for: set[tuple[int, int, str]] = set()
    overlaps = overlapping(not_found, list(unpaired.values()))
    for mention, predictions in zip(not_found, overlaps, strict=True):
        yield _span_mistake(mention, predictions)
        accounted_for.update(map(typed_span, predictions))

    for span, mention in unpaired.items():
        if span not in accounted_for:
            yield _Mistake(ErrorKind.SPURIOUS, mention, "", mention.type)


def _span_mistake(gold: Mention, predictions: Sequence[Mention]) -> _Mistake:
    """Why a gold mention was not found, given the predictions that overlap it."""
    if not predictions:
        return _Mistake(ErrorKind.MISSED, gold, gold.type, "")
    for prediction in predictions:
        if (prediction.start, prediction.end) == (gold.start, gold.end):
            return _Mistake(ErrorKind.TYPE, gold, gold.type, prediction.type)
    return _Mistake(ErrorKind.EDGES, gold, _one_line(gold), "|".join(map(_one_line, predictions)))


def _link_mistake(gold: Mention, found: Mention, lexicon: Lexicon | None) -> _Mistake:
    if not gold.entities:
        kind = ErrorKind.SPURIOUS_LINK
    elif not found.entities:
        kind = ErrorKind.MISSED_LINK
    else:
        kind = ErrorKind.WRONG_LINK
    return _Mistake(kind, gold, _entry_names(gold, lexicon), _entry_names(found, lexicon))


def _entry_names(mention: Mention, lexicon: Lexicon | None) -> str:
    """What a mention is linked to, as in "Fever (D005334)|Pain (D010146)"."""
    names = set()
    for entry in linked_entries(mention, lexicon):
        names.add(entry.id if entry.id == entry.name else f"{entry.name} ({entry.id})")
    return "|".join(sorted(names))


def _one_line(mention: Mention) -> str:
    return " ".join(mention.text.split())
