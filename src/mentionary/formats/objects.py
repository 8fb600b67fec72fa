"""Documents from what a Python caller has: strings, records, or a data frame."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from os import PathLike
from typing import Any

from mentionary.document import MAX_CHARACTERS, Document
from mentionary.errors import MentionaryError
from mentionary.formats.base.options import ReadOptions
from mentionary.formats.documents.records import from_columns, from_record

Text = str | Document | Mapping[str, Any]
_ROWS_AT_ONCE = 4096


def as_documents(
    texts: Iterable[Text], parse: Callable[[str], Document] = Document
) -> Iterator[Document]:
    """Make documents of what a caller passes to `tag` or `train`, one at a time.

    Args:
        texts: Strings, documents or records, or a pandas data frame with a column "text".
        parse: Makes a document of a string. For dialogue, it reads a transcript.

    Raises:
        MentionaryError: `texts` is a single text, or one of them is malformed or too long.
    """
    if isinstance(texts, str | Mapping | Document | PathLike):
        raise MentionaryError(
            "Expected many texts. Put a single one in a list, take one split of a dataset, "
            "or open a file with read_documents."
        )
    is_frame = hasattr(texts, "itertuples")  # pandas would give the names of the columns
    items: Iterable[Any] = _rows(texts) if is_frame else texts
    for number, text in enumerate(items, 1):
        try:
            document = from_columns(text, ReadOptions()) if is_frame else _document(text, parse)
        except MentionaryError as error:
            raise MentionaryError(f"Text {number} ({text!r:.40}): {error}") from error
        if len(document.text) > MAX_CHARACTERS:
            raise MentionaryError(
                f"Text {number} has over {MAX_CHARACTERS:,} characters. Split it."
            )
        yield document


def _rows(frame: Any) -> Iterator[Any]:
    for start in range(0, len(frame), _ROWS_AT_ONCE):
        rows = frame.iloc[start : start + _ROWS_AT_ONCE].rename(columns=str)
        yield from rows.astype(object).where(rows.notna(), None).to_dict("records")


def _document(text: object, parse: Callable[[str], Document]) -> Document:
    if isinstance(text, str):
        return parse(text) if len(text) <= MAX_CHARACTERS else Document(text)
    if isinstance(text, Mapping):
        return from_record(text)
    if isinstance(text, Document):
        return text
    raise MentionaryError(
        'expected a string or a record. Give "" for a missing text, as pandas does by fillna("").'
    )
