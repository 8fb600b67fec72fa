"""Documents from what a Python caller has: strings, records, or a data frame."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, repeat
from os import PathLike
from typing import Any

from mentionary.document import MAX_CHARACTERS, Document, as_id
from mentionary.errors import MentionaryError
from mentionary.formats.base.options import ChoiceError, ReadOptions
from mentionary.formats.conversation.embedded import with_turns
from mentionary.formats.conversation.rows import group_records
from mentionary.formats.conversation.transcript import parse_transcript
from mentionary.formats.documents.records import from_fields
from mentionary.utils.chunks import split_head

Text = str | Document | Mapping[str, Any]
Texts = Iterable[Text] | Any  # or a data frame, whose libraries share no type
TextColumn = str | Sequence[str] | None


def as_documents(
    texts: Texts,
    *,
    text_column: TextColumn = None,
    dialogue: bool = False,
) -> Iterator[Document]:
    """Make documents of what a caller passes to `pipe` or `train`, one at a time.

    Args:
        texts: Strings, documents or records, or a pandas or Polars frame or column. The index is
            the id, unless a frame has a column "id".
        text_column: The column or field that holds the text, in place of "text". Several are
            joined by a blank line.
        dialogue: Expect conversations. A text with no turns is then read as a transcript, and
            rows or records with a speaker column are joined into conversations.

    Raises:
        MentionaryError: `texts` is a single text, or one of them is malformed or too long.
    """
    if isinstance(texts, str | bytes | Mapping | Document | PathLike) or not _has_items(texts):
        raise MentionaryError(
            "Expected many texts. Put a single one in a list, take one split of a dataset, "
            "or open a file with read_documents."
        )
    options = ReadOptions(text_columns=_column_names(text_column), dialogue=dialogue)
    labels: Iterable[Any] = repeat(None)
    if _is_from_a_frame_library(texts):
        from mentionary.formats import frames  # narwhals is slow to import

        if frames.is_frame(texts):
            frame = frames.Frame(texts, options)
            rows = _checked(frame.rows(), frame.document)
            return _conversations(rows, has_id_column=frame.has_id_column) if dialogue else rows
        labels = frames.column_labels(texts) or labels
    return _from_items(zip(labels, texts, strict=False), options)


def _from_items(items: Iterable[tuple[Any, Any]], options: ReadOptions) -> Iterator[Document]:
    """The documents for pairs of a label, which may be None, and a text of any kind."""
    head, rest = split_head(items, 1)
    documents = _checked(chain(head, rest), partial(_labelled_document, options=options))
    are_records = any(isinstance(text, Mapping) for _, text in head)
    if not options.dialogue:
        yield from documents
    elif are_records:
        yield from _conversations(documents, has_id_column=True)
    else:
        yield from map(with_turns, documents)


def _conversations(rows: Iterable[Document], *, has_id_column: bool) -> Iterator[Document]:
    """Rows as conversations, whether each row is a turn or holds a whole transcript."""
    for document in group_records(rows, has_id_column=has_id_column):
        if len(document.text) > MAX_CHARACTERS:
            raise MentionaryError(
                f"The rows make a conversation of over {MAX_CHARACTERS:,} characters. "
                'Add a column "conversation" that splits it.'
            )
        yield with_turns(document)


def _has_items(texts: object) -> bool:
    return hasattr(texts, "__iter__") or hasattr(texts, "__getitem__")


def _is_from_a_frame_library(texts: object) -> bool:
    return hasattr(type(texts), "columns") or hasattr(type(texts), "to_frame")


def _column_names(text_column: object) -> list[str]:
    if text_column is None:
        return []
    names = text_column if isinstance(text_column, list | tuple) else [text_column]
    if not all(isinstance(name, str | int) for name in names):
        raise MentionaryError("`text_column` must be the name of a column, or a list of names.")
    return [str(name) for name in names]


def _checked(
    items: Iterable[tuple[Any, Any]], make: Callable[[Any, Any], Document]
) -> Iterator[Document]:
    """The document that `make` gives for each label and text. An error says which text it was."""
    for number, (label, text) in enumerate(items, 1):
        try:
            document = make(label, text)
        except ChoiceError as error:
            raise MentionaryError(
                f"Text {number} has no column or field for the text, or it is null. Give "
                f"`text_column` one of: {', '.join(error.choices)}."
            ) from error
        except MentionaryError as error:
            raise MentionaryError(f"Text {number} ({text!r:.40}): {error}") from error
        if len(document.text) > MAX_CHARACTERS:
            raise MentionaryError(
                f"Text {number} has over {MAX_CHARACTERS:,} characters. Split it."
            )
        yield document


def _labelled_document(label: Any, text: object, options: ReadOptions) -> Document:
    """The document for a text. The `label`, such as a column's index, is its id if it has none."""
    document = _document(text, options)
    if label is None or document.id is not None:
        return document
    return replace(document, id=as_id(label))


def _document(text: object, options: ReadOptions) -> Document:
    if isinstance(text, str):
        is_transcript = options.dialogue and len(text) <= MAX_CHARACTERS
        return parse_transcript(text) if is_transcript else Document(text)
    if isinstance(text, Mapping):
        return from_fields(text, options)
    if isinstance(text, Document):
        return text
    raise MentionaryError(
        'expected a string or a record. Give "" for a missing text, as pandas does by fillna("").'
    )
