"""`mentionary suggest`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import mentionary
from mentionary.cli import options
from mentionary.cli.audit import _print_table
from mentionary.cli.console import ConsoleProgress, say
from mentionary.cli.tag import _check_outputs, _output, _pipeline
from mentionary.errors import MentionaryError
from mentionary.progress import counted

_ROWS_ON_SCREEN = 30


def suggest(
    texts: Annotated[
        list[Path],
        Argument(metavar="TEXT", help="Raw text or tagged records: files, folders, or -."),
    ],
    model: Annotated[
        str | None, Option(metavar="DIR", help="A model folder. Tagged records need none.")
    ] = None,
    lexicon: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help=f"{options.LEXICON_HELP} It replaces the model's own."),
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Write a .tsv or .csv file, not standard output.")
    ] = None,
    min_count: Annotated[
        int, Option(metavar="N", min=1, help="Leave out the names that are found less often.")
    ] = 1,
    format: options.FormatOption = None,
    columns: options.Columns = None,
    default_type: options.DefaultType = None,
) -> None:
    """List the names that a text has and the lexicon lacks, the commonest first.

    Delete the rows that are wrong, and give the table as a further --lexicon.
    """
    from mentionary.lexicon.matching import Matcher
    from mentionary.review.suggestions import Suggestions, tagged
    from mentionary.review.table import write_suggestions

    _check_outputs([out], [*texts, *(lexicon or []), *([Path(model)] if model else [])])
    suffix = out.suffix.lower() if out else ""
    if suffix not in ("", ".tsv", ".txt", ".csv"):
        raise MentionaryError(f"{out}: suggestions are a table. Name it .tsv or .csv.")
    with ConsoleProgress() as progress:
        pipeline = _pipeline(model, lexicon, columns, default_type, progress)
        suggestions = Suggestions(Matcher(pipeline.lexicon))
        documents = mentionary.read_documents(*texts, format=format, dialogue=pipeline.is_dialogue)
        for count, document in enumerate(tagged(documents, pipeline if model else None), 1):
            suggestions.add(document)
            progress.advance("Reading documents", count)
    ranked = [own for own in suggestions.ranked() if own.count >= min_count]
    if out is None and sys.stdout.isatty():
        top = ranked[:_ROWS_ON_SCREEN]
        rows = [[s.name, f"{s.count:,}", s.type, s.verdict, "".join(s.example)] for s in top]
        header = ["Found", "Count", "Type", "Suggestion", "Example"]
        _print_table(header, rows, len(rows))
        if len(ranked) > len(top):
            say(f"These are the first {len(top)}. Use --out for all.")
    else:
        with _output(out) as file:
            write_suggestions(ranked, file, "," if suffix == ".csv" else "\t")
    say(f"Found {counted(len(ranked), 'name')} that the list lacks{f', in {out}' if out else ''}.")
