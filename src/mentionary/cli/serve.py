"""`mentionary serve`."""

import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import mentionary
from mentionary.cli import options
from mentionary.cli.console import ConsoleProgress, say
from mentionary.cli.tag import _check_outputs, _pipeline
from mentionary.errors import MentionaryError
from mentionary.extras import require
from mentionary.progress import counted


def serve(
    texts: Annotated[
        list[Path] | None,
        Argument(metavar="TEXT", help="Raw text or tagged records, whose names you review."),
    ] = None,
    model: Annotated[
        str | None,
        Option(metavar="DIR", help="A model folder, or 'people' for the built-in dialogue model."),
    ] = None,
    lexicon: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help=f"{options.LEXICON_HELP} It replaces the model's own."),
    ] = None,
    decisions: Annotated[
        Path | None,
        Option(metavar="FILE", help="Keep the review here, not in ./MODEL.decisions.json."),
    ] = None,
    host: Annotated[
        str,
        Option(metavar="ADDRESS", help="Any but loopback needs a token in $MENTIONARY_TOKEN."),
    ] = "127.0.0.1",
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="0 takes a free one.")] = 8000,
    format: options.FormatOption = None,
    columns: options.Columns = None,
    default_type: options.DefaultType = None,
) -> None:
    """Start a page to see and correct mentions, and an API: POST /tag."""
    require("serve", "The server")
    from mentionary.review.decisions import DecisionFile
    from mentionary.review.questions import gather_questions
    from mentionary.review.queue import Review
    from mentionary.server.app import create_app
    from mentionary.server.listening import listen, run

    token = os.environ.get("MENTIONARY_TOKEN", "").strip()
    with listen(host, port, token) as listener:
        with ConsoleProgress() as progress:
            pipeline = _pipeline(model, lexicon, columns, default_type, progress)
            sources = [*([Path(model)] if model else []), *(lexicon or [])]
            name = sources[0].resolve().name if model else sources[0].stem
            path = decisions or Path(f"{name}.decisions.json")
            _check_outputs([path], [*sources, *filter(Path.is_file, texts or [])])
            file, questions = DecisionFile(path), []
            if texts and pipeline.is_dialogue:
                raise MentionaryError(
                    "The review is for prose. Leave out the text, and drop it on the page. "
                    "To correct a cast, edit what `tag --write-cast` writes."
                )
            if texts:
                require("audit", "A review")
                documents = mentionary.read_documents(*texts, format=format)
                questions = gather_questions(documents, pipeline, progress)
        review = Review(pipeline, file, questions)
        if texts or file.decisions:
            waiting, made = len(review.open_questions()), len(file.decisions)
            say(f"{counted(waiting, 'name')} to review, and {counted(made, 'decision')} in {path}.")
        run(create_app(review, token), listener, say)
