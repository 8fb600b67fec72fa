"""`mentionary tag`."""

import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from mentionary.cli import engines, groups, options
from mentionary.cli.console import ConsoleProgress, say
from mentionary.cli.decisions import Chosen, Ignored, apply_decisions, decisions_file
from mentionary.document import PERSON, Document
from mentionary.errors import MentionaryError
from mentionary.utils.devices import CPU, check_device
from mentionary.utils.progress import counted


@options.with_reading
def tag(
    inputs: Annotated[
        list[Path], Argument(metavar="INPUT", help="Files, folders, or - for standard input.")
    ],
    model: options.Model = None,
    lexicon: options.OtherLexicons = None,
    people: Annotated[
        bool,
        Option("--people", help='Also find people, and link references such as "she" and "it".'),
    ] = False,
    discover: Annotated[
        bool,
        Option("--discover", help="With --lexicon, also find names that it lacks. No training."),
    ] = False,
    decisions: Chosen = None,
    no_decisions: Ignored = False,
    out: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write here, not to standard output. .xlsx is a workbook."),
    ] = None,
    out_format: Annotated[
        str | None,
        Option(
            metavar="FORMAT",
            help="'counts' is a row for each entity, 'pairs' one for each two that share a "
            "sentence, and 'resolved' the text with a name after each reference. Or jsonl, csv, "
            "xlsx, parquet, conll, pubtator, bioc, brat, label-studio, doccano or html, in place "
            "of the guess from the extension of --out.",
        ),
    ] = None,
    by: groups.By = None,
    date_order: groups.DateOrder = None,
    sample: Annotated[
        int | None, Option(metavar="N", min=1, help="Tag only a random sample of N documents.")
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="The seed of --sample and --discover.")] = 0,
    no_assertions: Annotated[
        bool,
        Option("--no-assertions", help="Do not judge whether a mention is negated or possible."),
    ] = False,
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
    device: options.Device = CPU,
    engine: engines.Name = engines.EngineName.LOCAL,
    ray_address: engines.Address = None,
    workers: engines.Workers = None,
    shard_size: engines.ShardSize = None,
    *,
    reading: options.ReadingFlags,
) -> None:
    """Find and link mentions, and write one JSON record a document.

    With only --lexicon, this is plain lookup, unless you add --discover.
    With --out, a run that was stopped resumes.
    """
    from mentionary.audit.silence import TextSample, silence_note
    from mentionary.cli.highlight import show_document
    from mentionary.dialogue.cast import CastCollector
    from mentionary.dialogue.combined import cast_matcher
    from mentionary.engines.job import Job
    from mentionary.engines.sampling import sampled
    from mentionary.formats.lexicon.files import lexicon_lines
    from mentionary.write import STDOUT, open_output

    # Check the flags and the output before anything is loaded.
    lexicon = lexicon or []
    by = by or []
    if discover and (model or not lexicon):
        raise MentionaryError(
            "--discover makes a model from a list. Give --lexicon, and no --model."
        )
    if people and model is None and not lexicon:
        model = "people"
    decisions = decisions_file(decisions, no_decisions, model, lexicon)
    options.protect_inputs([out, write_cast], [*inputs, *lexicon, model, decisions])
    if write_cast and write_cast.is_dir():
        raise MentionaryError(f"{write_cast} is a folder. Give the name of a file to write.")
    if shard_size and (show or write_cast):
        raise MentionaryError("--shard-size does not go with --show or --write-cast. Leave it out.")
    if by and show and not out:
        raise MentionaryError("--by writes a table, and --show the text. Add --out for the table.")
    if not ray_address:  # a cluster's workers check their own machines
        check_device(device)
    destination = out
    if out is None and not show:
        destination = STDOUT
    job = Job(
        engines.choose(engine, ray_address, workers),
        destination,
        out_format,
        shard_size,
        by=by,
        date_order=date_order.value if date_order else None,
    )
    pipe_options = {
        "given_mentions": given_mentions,
        "threshold": threshold,
        "link_threshold": link_threshold,
        "candidates": candidates,
        "assertions": not no_assertions,
    }

    is_on_screen = (out is None or show) and sys.stdout.isatty()
    with ConsoleProgress(draw=not is_on_screen) as progress:
        # Put together the pipeline and the stream of documents.
        pipeline = reading.pipeline(model, lexicon, progress)
        is_dialogue = people or pipeline.is_dialogue or groups.needs_turns(by, inputs)
        documents: Iterable[Document] = reading.documents(*inputs, dialogue=is_dialogue)
        if by:
            documents = groups.with_header_checked(documents, by, inputs)
        if discover:
            from mentionary.training import instant

            pipeline, documents = instant.discover(pipeline.lexicon, documents, progress, seed=seed)
        pipeline = apply_decisions(pipeline, decisions)  # after --discover, as on the page
        if sample:
            documents = sampled(documents, sample, seed, progress)
        listed_people = pipeline.lexicon
        if people and not pipeline.is_dialogue:
            pipeline = pipeline.with_people()
            listed_people = cast_matcher(pipeline.model.matcher).lexicon

        # These look on as the documents go in, and as they come out.
        cast = CastCollector(listed_people)
        text_sample = TextSample()
        documents = text_sample.taken_from(documents)
        trust: Callable[[], str] = str
        if decisions:
            from mentionary.review.trust import watch_sample  # slow to import

            documents, trust = watch_sample(documents, pipeline, pipe_options)

        def watch(document: Document) -> None:
            if show:
                show_document(document)
            if write_cast:
                cast.add(_only_people(document) if people else document)

        pipeline = pipeline.with_device(device)
        watcher = watch if show or write_cast else None
        totals = job.run(pipeline, pipe_options, documents, progress, watcher, trust)
        if write_cast:
            with open_output(write_cast) as file:
                file.write("".join(lexicon_lines(cast.lexicon())).encode())

    if totals.documents and not sample:  # a sample lacks most entries
        never_found = silence_note(pipeline.model.matcher, totals.found_ids, text_sample)
        if never_found:
            say(never_found)
    tagged = counted(totals.documents, "document")
    mentions = counted(totals.mentions, "mention")
    place = f", in {out}" if out else ""
    say(f"Tagged {tagged}: {mentions}{place}.")


def _only_people(document: Document) -> Document:
    people = [mention for mention in document.mentions if mention.type == PERSON]
    return replace(document, mentions=people)
