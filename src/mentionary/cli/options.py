"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

from mentionary.errors import MentionaryError
from mentionary.formats.names import Format
from mentionary.lexicon import Lexicon
from mentionary.progress import Progress

READING = "Reading the input"
PAPERS = "Reproducing the papers"
LEXICON_HELP = "The list of names, as CSV or TSV. May repeat."

FormatOption = Annotated[
    Format | None,
    Option(
        "--format",
        metavar="FORMAT",
        help=f"One of {', '.join(Format)}, in place of the guess. 'lines' is a document a line.",
        rich_help_panel=READING,
    ),
]
Columns = Annotated[
    list[str] | None,
    Option(
        "--column",
        metavar="ROLE=COLUMN",
        help="A lexicon column by header or number, such as name=Drug or type=2. May repeat.",
        rich_help_panel=READING,
    ),
]
DefaultType = Annotated[
    str | None,
    Option(
        "--type",
        metavar="TYPE",
        help="The type of lexicon entries that have none, in place of the file's name.",
        rich_help_panel=READING,
    ),
]


def assignments(values: list[str] | None, flag: str) -> dict[str, str]:
    """The values of a repeated KEY=VALUE flag."""
    parts = [value.partition("=") for value in values or []]
    for key, _, value in parts:
        if not key or not value:
            raise MentionaryError(f"{flag} takes two parts joined by '=', not {key + value!r}.")
    return {key: value for key, _, value in parts}


def open_lexicon(
    paths: list[Path], columns: list[str] | None, default_type: str | None, progress: Progress
) -> Lexicon:
    """Read the `--lexicon` files, and print what their columns were taken for."""
    from mentionary.formats.lexicon_table import read_lexicon

    chosen = assignments(columns, "--column")
    return read_lexicon(*paths, columns=chosen, type=default_type, progress=progress)
