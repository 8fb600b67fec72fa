"""`mentionary tag`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from mentionary.cli import engines, options
from mentionary.cli.console import ConsoleProgress, say
from mentionary.document import Document
from mentionary.errors import MentionaryError
from mentionary.utils.progress import counted


@options.with_reading
def tag(
    inputs: Annotated[
        list[Path], Argument(metavar="INPUT", help="Files, folders, or - for standard input.")
    ],
    model: options.Model = None,
    lexicon: options.OtherLexicons = None,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Write here, not to standard output.")
    ] = None,
    out_format: Annotated[
        str | None,
        Option(
            metavar="FORMAT",
            help="jsonl, csv, parquet, conll, pubtator, bioc, brat, label-studio or html, in "
            "place of the guess from the extension of --out.",
        ),
    ] = None,
    given_mentions: Annotated[
        bool, Option("--given-mentions", help="Keep the input's spans and types, and only link.")
    ] = False,
    threshold: Annotated[
        float | None, Option(metavar="X", min=0, max=1, help="The least score of a found mention.")
    ] = None,
    link_threshold: Annotated[
        float | None, Option(metavar="X", min=0, max=1, help="The least score of a link.")
    ] = None,
    candidates: Annotated[
        int | None, Option(metavar="K", min=0, help="List up to this many runners-up for a link.")
    ] = None,
    write_cast: Annotated[
        Path | None,
        Option(metavar="FILE", help="Also write the cast that was inferred, as a TSV lexicon."),
    ] = None,
    show: Annotated[
        bool, Option("--show", help="Print the text with its mentions in colour, not records.")
    ] = False,
    engine: engines.Name = engines.EngineName.LOCAL,
    ray_address: engines.Address = None,
    workers: engines.Workers = None,
    shard_size: engines.ShardSize = None,
    *,
    reading: options.Reading,
) -> None:
    """Find and link mentions, and write one JSON record a document.

    With only --lexicon, this is plain lookup. With --out, a run that was stopped resumes.
    """
    from mentionary.cli.highlight import show_document
    from mentionary.dialogue.cast import CastCollector
    from mentionary.engines.job import Job
    from mentionary.formats.lexicon.files import lexicon_lines
    from mentionary.write import STDOUT, open_output

    options.protect_inputs(
        [out, write_cast], [*inputs, *(lexicon or []), *([Path(model)] if model else [])]
    )
    if write_cast and write_cast.is_dir():
        raise MentionaryError(f"{write_cast} is a folder. Give the name of a file to write.")
    if shard_size and (show or write_cast):
        raise MentionaryError("--shard-size does not go with --show or --write-cast. Leave it out.")
    job = Job(
        engines.choose(engine, ray_address, workers),
        out or (None if show else STDOUT),
        out_format,
        shard_size,
    )
    tagging = {
        "given_mentions": given_mentions,
        "threshold": threshold,
        "link_threshold": link_threshold,
        "candidates": candidates,
    }

    def watch(document: Document) -> None:
        if show:
            show_document(document)
        if write_cast:
            cast.add(document)

    on_screen = (out is None or show) and sys.stdout.isatty()
    with ConsoleProgress(draw=not on_screen) as progress:
        pipeline = reading.pipeline(model, lexicon, progress)
        cast = CastCollector(pipeline.lexicon)
        documents = reading.documents(*inputs, dialogue=pipeline.is_dialogue)
        counts = job.run(
            pipeline, tagging, documents, progress, watch if show or write_cast else None
        )
        if write_cast:
            with open_output(write_cast) as file:
                file.write("".join(lexicon_lines(cast.lexicon())).encode())
    tagged, mentions = (counted(counts[noun], noun) for noun in ("document", "mention"))
    say(f"Tagged {tagged}: {mentions}{f', in {out}' if out else ''}.")
