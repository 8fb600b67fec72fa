"""`mentionary tag`."""

import sys
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import mentionary
from mentionary.cli import options
from mentionary.cli.console import ConsoleProgress, say
from mentionary.document import Document
from mentionary.errors import MentionaryError
from mentionary.progress import counted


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
    *,
    reading: options.Reading,
) -> None:
    """Find and link mentions, and write one JSON record a document.

    With only --lexicon, this is plain lookup.
    """
    from mentionary.cli.highlight import show_document
    from mentionary.dialogue.cast import CastCollector
    from mentionary.formats.lexicon_table import lexicon_lines
    from mentionary.formats.writers import STDOUT, open_output, output_format

    options.protect_inputs(
        [out, write_cast], [*inputs, *(lexicon or []), *([Path(model)] if model else [])]
    )
    output_format(out or STDOUT, out_format)
    if write_cast and write_cast.is_dir():
        raise MentionaryError(f"{write_cast} is a folder. Give the name of a file to write.")
    counts: Counter[str] = Counter()

    def watched(documents: Iterable[Document]) -> Iterator[Document]:
        for document in documents:
            if show:
                show_document(document)
            if write_cast:
                cast.add(document)
            counts.update(document=1, mention=len(document.mentions))
            progress.advance("Tagging documents", counts["document"])
            yield document

    on_screen = (out is None or show) and sys.stdout.isatty()
    with ConsoleProgress(draw=not on_screen) as progress:
        pipeline = reading.pipeline(model, lexicon, progress)
        cast = CastCollector(pipeline.lexicon)
        tagged = pipeline.pipe(
            reading.documents(*inputs, dialogue=pipeline.is_dialogue),
            given_mentions=given_mentions,
            threshold=threshold,
            link_threshold=link_threshold,
            candidates=candidates,
        )
        if out or not show:
            mentionary.write_documents(watched(tagged), out or STDOUT, format=out_format)
        else:
            deque(watched(tagged), maxlen=0)
        if write_cast:
            with open_output(write_cast) as file:
                file.write("".join(lexicon_lines(cast.lexicon())).encode())
    documents, mentions = (counted(counts[noun], noun) for noun in ("document", "mention"))
    say(f"Tagged {documents}: {mentions}{f', in {out}' if out else ''}.")
