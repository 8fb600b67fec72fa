"""`mentionary tag`."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated, BinaryIO

from typer import Argument, Option

import mentionary
from mentionary.cli import options
from mentionary.cli.console import ConsoleProgress, say
from mentionary.document import PERSON
from mentionary.errors import MentionaryError
from mentionary.files import staged
from mentionary.progress import counted


def tag(
    inputs: Annotated[
        list[Path], Argument(metavar="INPUT", help="Files, folders, or - for standard input.")
    ],
    model: Annotated[
        str | None,
        Option(metavar="DIR", help="A model folder, or 'people' for the built-in dialogue model."),
    ] = None,
    lexicon: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help=f"{options.LEXICON_HELP} It replaces the model's own."),
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Write here, not to standard output.")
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
    write_cast: Annotated[
        Path | None,
        Option(metavar="FILE", help="Also write the cast that was inferred, as a TSV lexicon."),
    ] = None,
    show: Annotated[
        bool, Option("--show", help="Print the text with its mentions in colour, not records.")
    ] = False,
    format: options.FormatOption = None,
    columns: options.Columns = None,
    default_type: options.DefaultType = None,
) -> None:
    """Find and link mentions, and write one JSON record a document.

    With only --lexicon, this is plain lookup.
    """
    from mentionary.cli.highlight import show_document
    from mentionary.dialogue.cast import CastCollector
    from mentionary.formats.lexicon_table import lexicon_lines
    from mentionary.formats.records import to_line

    sources = [*inputs, *(lexicon or []), *([Path(model)] if model else [])]
    _check_outputs([out, write_cast], sources)
    on_screen = (out is None or show) and sys.stdout.isatty()
    with ConsoleProgress(draw=not on_screen) as progress, ExitStack() as stack:
        pipeline = _pipeline(model, lexicon, columns, default_type, progress)
        records = stack.enter_context(_output(out)) if out or not show else None
        cast = CastCollector(pipeline.lexicon)
        documents = mentions = 0
        for document in pipeline.pipe(
            mentionary.read_documents(*inputs, format=format, dialogue=pipeline.is_dialogue),
            given_mentions=given_mentions,
            threshold=threshold,
            link_threshold=link_threshold,
        ):
            if records:
                records.write(to_line(document))
            if show:
                show_document(document)
            if write_cast:
                cast.add(document)
            documents, mentions = documents + 1, mentions + len(document.mentions)
            progress.advance("Tagging documents", documents)
        if write_cast:
            with _output(write_cast) as file:
                file.write("".join(lexicon_lines(cast.lexicon())).encode())
    place = f", in {out}" if out else ""
    say(f"Tagged {counted(documents, 'document')}: {counted(mentions, 'mention')}{place}.")


def _pipeline(
    model: str | None,
    lexicon: list[Path] | None,
    columns: list[str] | None,
    default_type: str | None,
    progress: ConsoleProgress,
) -> "mentionary.Pipeline":
    loaded = None if model is None else mentionary.load(model)
    if not lexicon:
        if loaded is None:
            raise MentionaryError("Give --model DIR, --model people, or --lexicon FILE for lookup.")
        return loaded
    if loaded and loaded.is_dialogue:
        default_type = default_type or PERSON
    entries = options.open_lexicon(lexicon, columns, default_type, progress)
    return loaded.with_lexicon(entries) if loaded else mentionary.lookup(entries)


def _check_outputs(outputs: list[Path | None], inputs: list[Path]) -> None:
    taken = [path.resolve() for path in inputs]
    for output in filter(None, outputs):
        target = output.resolve()
        if target.is_dir():
            raise MentionaryError(f"{output} is a folder. Give the name of a file to write.")
        if target in taken or (target.exists() and any(map(target.is_relative_to, taken))):
            raise MentionaryError(f"{output} is in use as an input or output. Choose another file.")
        taken.append(target)


@contextmanager
def _output(path: Path | None) -> Iterator[BinaryIO]:
    if path is None:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif path.exists() and not path.is_file():  # a device or a pipe, which a rename would replace
        with path.open("wb") as file:
            yield file
    else:
        with staged(path) as draft, draft.open("wb") as file:
            yield file
