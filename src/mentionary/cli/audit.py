"""`mentionary audit`."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from mentionary.cli import options
from mentionary.cli.console import ConsoleProgress, say
from mentionary.cli.tables import print_table

_IDS_SHOWN = 3


@options.with_reading
def audit(
    texts: Annotated[
        list[Path], Argument(metavar="TEXT", help="Files, folders, or - for standard input.")
    ],
    lexicon: Annotated[list[Path], Option(metavar="FILE", help=options.LEXICON_HELP)],
    top: Annotated[int, Option(metavar="N", min=1, help="The rows to show of each table.")] = 20,
    as_json: Annotated[bool, Option("--json", help="Print every name as JSON.")] = False,
    *,
    reading: options.ReadingFlags,
) -> None:
    """Show which listed names a text uses, and which of them training would distrust.

    To overrule a verdict, put the name in a column 'force' or 'block' of the lexicon.
    """
    from mentionary.audit.report import audit_record, summarise
    from mentionary.audit.silence import TextSample, silence_note
    from mentionary.audit.usage import Usage
    from mentionary.audit.verdicts import Audit
    from mentionary.lexicon.matching import Matcher

    with ConsoleProgress() as progress:
        usage = Usage(Matcher(reading.lexicon(lexicon, progress)))
        sample = TextSample()
        for document in sample.taken_from(reading.documents(*texts)):
            usage.add(document)
            progress.advance("Reading documents", usage.documents)
        verdicts = Audit(usage)
        summarise(verdicts, progress)
        record = audit_record(verdicts)
    if as_json:
        print(json.dumps(record, indent=2))
    else:
        _print_record(record, top)
    never_found = silence_note(usage.matcher, usage.matched_ids, sample)
    if never_found:
        say(never_found)


def _print_record(record: Mapping[str, Any], top: int) -> None:
    """Print the audit as three tables, each of at most `top` rows."""
    trusted = []
    distrusted = []
    for row in record["names"]:
        cells = [row["name"], f"{row['count']:,}", ", ".join(row["types"])]
        if row["distrusted"]:
            distrusted.append([*cells, row["distrusted"], row["example"]])
        else:
            trusted.append([*cells, row["example"]])
    short_names = []
    for row in record["short_names"]:
        short_names.append([row["text"], f"{row['count']:,}", _first_ids(row["ids"])])
    print_table(["Trusted", "Count", "Type", "Example"], trusted, top)
    print_table(["Distrusted", "Count", "Type", "Why", "Example"], distrusted, top)
    print_table(["The text writes", "Count", "Perhaps for"], short_names, top)


def _first_ids(ids: Sequence[str]) -> str:
    shown = "; ".join(ids[:_IDS_SHOWN])
    if len(ids) <= _IDS_SHOWN:
        return shown
    return f"{shown} and {len(ids) - _IDS_SHOWN:,} more"
