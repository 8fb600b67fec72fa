"""`mentionary serve`."""

import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from mentionary.cli import options
from mentionary.cli.console import ConsoleProgress, say
from mentionary.errors import MentionaryError
from mentionary.utils.extras import require
from mentionary.utils.progress import counted


@options.with_reading
def serve(
    texts: Annotated[
        list[Path] | None,
        Argument(metavar="TEXT", help="Raw text or tagged records, whose names you review."),
    ] = None,
    model: options.Model = None,
    lexicon: options.OtherLexicons = None,
    decisions: Annotated[
        Path | None,
        Option(metavar="FILE", help="Keep the review here, not in ./MODEL.decisions.json."),
    ] = None,
    host: Annotated[
        str,
        Option(metavar="ADDRESS", help="Any but loopback needs a token in $MENTIONARY_TOKEN."),
    ] = "127.0.0.1",
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="0 takes a free one.")] = 8000,
    *,
    reading: options.Reading,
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
            pipeline = reading.pipeline(model, lexicon, progress)
            sources = [*([Path(model)] if model else []), *(lexicon or [])]
            name = sources[0].resolve().name if model else sources[0].stem
            path = decisions or Path(f"{name}.decisions.json")
            options.protect_inputs([path], [*sources, *filter(Path.is_file, texts or [])])
            file, questions = DecisionFile(path), []
            if texts and pipeline.is_dialogue:
                raise MentionaryError(
                    "The review is for prose. Leave out the text, and drop it on the page. "
                    "To correct a cast, edit what `tag --write-cast` writes."
                )
            if texts:
                require("audit", "A review")
                questions = gather_questions(reading.documents(*texts), pipeline, progress)
        review = Review(pipeline, file, questions)
        if texts or file.decisions:
            waiting, made = len(review.open_questions()), len(file.decisions)
            say(f"{counted(waiting, 'name')} to review, and {counted(made, 'decision')} in {path}.")
        run(create_app(review, token), listener, say)
