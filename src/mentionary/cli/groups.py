"""The flags of `tag` for counting in groups, and what they ask of the input."""

from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from mentionary.document import Document

_TABLE_ENDINGS = (".csv", ".tsv", ".xlsx", ".parquet")
_ROW_ENDINGS = (*_TABLE_ENDINGS, ".json", ".jsonl", ".ndjson")


class DateOrderName(StrEnum):
    """The values of `--date-order`."""

    DMY = "dmy"
    MDY = "mdy"


By = Annotated[
    list[str] | None,
    Option(
        metavar="COLUMN",
        help="Count in groups: by a column, by 'speaker', or by a date's day, week, month, "
        "quarter or year, as in date:month. May repeat.",
    ),
]
DateOrder = Annotated[
    DateOrderName | None,
    Option(metavar="dmy|mdy", help="How to read 03/04/2025, if no other date shows it."),
]


def needs_turns(by: Sequence[str], inputs: Sequence[Path]) -> bool:
    """Whether counting by speaker needs the input to be read as a transcript.

    Rows need not be joined into conversations, since they have a column for the speaker.

    Args:
        by: The values of `--by`.
        inputs: The files to tag.
    """
    from mentionary.formats.base.unpacking import format_suffix

    has_rows = any(format_suffix(path) in _ROW_ENDINGS for path in inputs)
    is_by_speaker = any(column.lower() == "speaker" for column in by)
    return is_by_speaker and not has_rows


def with_header_checked(
    documents: Iterable[Document], by: Sequence[str], inputs: Sequence[Path]
) -> Iterator[Document]:
    """Refuse a wrong `--by` at once if the input is one table, whose first row has every column.

    Args:
        documents: The input, which is passed on.
        by: The values of `--by`.
        inputs: The files that the documents come from.
    """
    from mentionary.analysis.groups import Groups

    is_one_table = len(inputs) == 1 and inputs[0].suffix.lower() in _TABLE_ENDINGS
    for number, document in enumerate(documents):
        if number == 0 and is_one_table and not document.turns:
            groups = Groups(by, object)
            groups.divide(document)
            groups.check_columns()
        yield document
