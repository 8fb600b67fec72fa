"""`mentionary suggest`."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from mentionary.cli import options
from mentionary.cli.console import ConsoleProgress, say
from mentionary.cli.decisions import Chosen, Ignored, apply_decisions, decisions_file
from mentionary.cli.tables import print_table
from mentionary.document import Document
from mentionary.errors import MentionaryError
from mentionary.lexicon import Lexicon
from mentionary.utils.progress import Progress, counted

if TYPE_CHECKING:
    from mentionary.review.suggestions import Suggestion

_ROWS_ON_SCREEN = 30


@options.with_reading
def suggest(
    texts: Annotated[
        list[Path],
        Argument(metavar="TEXT", help="Raw text or tagged records: files, folders, or -."),
    ],
    model: Annotated[
        str | None,
        Option(metavar="DIR", help="A model folder. Without one, the list alone is used."),
    ] = None,
    lexicon: options.OtherLexicons = None,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Write a .tsv or .csv file, not standard output.")
    ] = None,
    min_count: Annotated[
        int, Option(metavar="N", min=1, help="Leave out the names that are found less often.")
    ] = 1,
    decisions: Chosen = None,
    no_decisions: Ignored = False,
    *,
    reading: options.ReadingFlags,
) -> None:
    """List the names that a text has and the lexicon lacks, the commonest first.

    It needs no model. Delete the wrong rows, and give the table as a further --lexicon.
    """
    from mentionary.lexicon.matching import Matcher
    from mentionary.review.suggestions import Suggestions
    from mentionary.review.table import write_suggestions
    from mentionary.review.tagging import ensure_tagged
    from mentionary.write import STDOUT, open_output

    lexicon = lexicon or []
    options.protect_inputs([out], [*texts, *lexicon, model])
    suffix = out.suffix.lower() if out else ""
    if suffix not in ("", ".tsv", ".txt", ".csv"):
        raise MentionaryError(f"{out}: suggestions are a table. Name it .tsv or .csv.")
    with ConsoleProgress() as progress:
        saved = decisions_file(decisions, no_decisions, model, lexicon)
        pipeline = apply_decisions(reading.pipeline(model, lexicon, progress), saved)
        suggestions = Suggestions(Matcher(pipeline.lexicon))
        documents = reading.documents(*texts, dialogue=pipeline.is_dialogue)
        if model:
            documents = ensure_tagged(documents, pipeline, assertions=False)
        else:
            documents = _discovered(
                _untagged(documents, suggestions.add), pipeline.lexicon, progress
            )
        for count, document in enumerate(documents, 1):
            suggestions.add(document)
            progress.advance("Gathering names", count)

    ranked = [suggestion for suggestion in suggestions.ranked() if suggestion.count >= min_count]
    if out is None and sys.stdout.isatty():
        _print_suggestions(ranked)
    else:
        delimiter = "," if suffix == ".csv" else "\t"
        with open_output(out or STDOUT) as file:
            write_suggestions(ranked, file, delimiter)
    place = f", in {out}" if out else ""
    say(f"Found {counted(len(ranked), 'name')} that the list lacks{place}.")


def _print_suggestions(ranked: Sequence["Suggestion"]) -> None:
    rows = []
    for found in ranked[:_ROWS_ON_SCREEN]:
        example = "".join(found.example)
        rows.append([found.name, f"{found.count:,}", found.type, found.verdict, example])
    print_table(["Found", "Count", "Type", "Suggestion", "Example"], rows, len(rows))
    if len(ranked) > len(rows):
        say(f"These are the first {len(rows)}. Use --out for all.")


def _discovered(
    documents: Iterator[Document], lexicon: Lexicon, progress: Progress
) -> Iterator[Document]:
    """Tag documents with an `instant` model that is made from them, if there are any."""
    first = next(documents, None)
    if first is None:
        return documents
    from mentionary.training.instant import discover

    pipeline, all_documents = discover(lexicon, chain([first], documents), progress)
    return pipeline.pipe(all_documents, assertions=False)


def _untagged(documents: Iterable[Document], add: Callable[[Document], None]) -> Iterator[Document]:
    """The raw documents. Those that have mentions already go to `add` as they pass."""
    for document in documents:
        if document.labelled:
            add(document)
        else:
            yield document
