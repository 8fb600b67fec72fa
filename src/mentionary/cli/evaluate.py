"""`mentionary evaluate`."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from mentionary.cli import options
from mentionary.cli.console import ConsoleProgress, say
from mentionary.cli.scores import print_report
from mentionary.utils.progress import counted

if TYPE_CHECKING:
    from mentionary.evaluation.errors import Error


@options.with_reading
def evaluate(
    gold: Annotated[Path, Argument(metavar="GOLD", help="Labelled documents.")],
    predicted: Annotated[Path, Argument(metavar="PREDICTED", help="The same documents, tagged.")],
    lexicon: Annotated[
        list[Path] | None,
        Option(
            metavar="FILE",
            help="The list that was tagged with. Scores apart the names that it lacks, and counts "
            "no link as right where it lacks the id.",
        ),
    ] = None,
    training: Annotated[
        list[Path] | None,
        Option(
            metavar="FILE",
            help="Also score apart the names that this text lacks, and links by their count in it.",
        ),
    ] = None,
    map_type: Annotated[
        list[str] | None,
        Option(metavar="FROM=TO", help="Rename a type before scoring; '*=Disease' renames all."),
    ] = None,
    against: Annotated[
        Path | None,
        Option(metavar="FILE", help="Another system's output: test if the links differ by chance."),
    ] = None,
    errors: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write the errors as a table, the commonest first."),
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print every figure as JSON.")] = False,
    entities: Annotated[
        str | None,
        Option(
            metavar="IDS",
            help="The ids to keep apart, in a file or joined by commas. The rest are one class.",
            rich_help_panel=options.PAPERS,
        ),
    ] = None,
    main_entities: Annotated[
        str | None,
        Option(
            metavar="IDS",
            help="The ids to keep apart in a second score, which is over the main entities.",
            rich_help_panel=options.PAPERS,
        ),
    ] = None,
    *,
    reading: options.ReadingFlags,
) -> None:
    """Score found mentions, and their links and assertions where the gold file has them."""
    from mentionary.evaluation.errors import list_errors
    from mentionary.evaluation.pairs import pair_documents
    from mentionary.evaluation.report import build_report
    from mentionary.write import STDOUT, check_table

    if errors:
        inputs = [gold, predicted, against, _id_file(entities), _id_file(main_entities)]
        inputs += lexicon or []
        inputs += training or []
        options.protect_inputs([errors], inputs)
        check_table(errors)

    expected = list(reading.documents(gold))
    tagged = list(reading.others(predicted))
    entries = reading.lexicon(lexicon, ConsoleProgress(draw=False)) if lexicon else None
    type_map = options.assignments(map_type, "--map-type")
    report = build_report(
        expected,
        tagged,
        lexicon=entries,
        training=(lambda: reading.others(*training)) if training else None,
        type_map=type_map,
        against=reading.others(against) if against else None,
        entities=_ids(entities) if entities else None,
        main_entities=_ids(main_entities) if main_entities else None,
    )
    if errors:
        pairs = pair_documents(expected, tagged, type_map)
        _write_errors(list_errors(pairs, entries), errors)
    if errors == STDOUT:
        return  # the table of errors takes the place of the scores
    if as_json:
        print(json.dumps(report, indent=2))
    else:
        print_report(report)


def _id_file(value: str | None) -> Path | None:
    """The file that the value of `--entities` names, unless it is a list of ids."""
    if not value or "," in value:
        return None
    return Path(value)


def _ids(value: str) -> set[str]:
    """The ids that the value of `--entities` gives, directly or in a file."""
    from mentionary.formats.base.lines import open_lines

    path = _id_file(value)
    if path is None:
        return {part.strip() for part in value.split(",")}
    with open_lines(path) as lines:
        return {line.strip() for line in lines if line.strip()}


def _write_errors(errors: Sequence["Error"], path: Path) -> None:
    """Write the table of errors, and say how many there are of each kind."""
    from mentionary.evaluation.errors import error_table
    from mentionary.write import write_table

    write_table(error_table(errors), path)
    kinds: Counter[str] = Counter()
    for error in errors:
        kinds[error.kind] += error.count
    summary = f"{counted(kinds.total(), 'error')}, in {path}"
    if kinds:
        summary += ": " + ", ".join(f"{count:,} {kind}" for kind, count in kinds.most_common())
    say(f"{summary}.")
