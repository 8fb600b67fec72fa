"""`mentionary serve`."""

import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from mentionary.cli import options
from mentionary.cli.console import ConsoleProgress, say
from mentionary.errors import MentionaryError
from mentionary.formats.base.notes import Notes
from mentionary.review import default_path
from mentionary.utils.devices import CPU, check_device
from mentionary.utils.extras import require
from mentionary.utils.progress import counted, logger


class _SaidAndKept(Notes):
    """Prints notes on how the inputs were read, and keeps them for the page."""

    def note(self, message: str) -> None:
        super().note(message)
        say(message)

    def warn(self, message: str) -> None:
        super().warn(message)
        logger.warning(message)


@options.with_reading
def serve(
    texts: Annotated[
        list[Path] | None,
        Argument(metavar="TEXT", help="Raw text or tagged records, to show and review."),
    ] = None,
    model: options.Model = None,
    lexicon: options.OtherLexicons = None,
    people: Annotated[
        bool, Option("--people", help="Also find people, and link I, you and she to them.")
    ] = False,
    discover: Annotated[
        bool,
        Option("--discover", help="With --lexicon, also find names that it lacks. No training."),
    ] = False,
    decisions: Annotated[
        Path | None,
        Option(metavar="FILE", help="Keep the review here, not in ./MODEL.decisions.json."),
    ] = None,
    host: Annotated[
        str,
        Option(metavar="ADDRESS", help="Any but loopback needs a token in $MENTIONARY_TOKEN."),
    ] = "127.0.0.1",
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="0 takes a free one.")] = 8000,
    device: options.Device = CPU,
    *,
    reading: options.ReadingFlags,
) -> None:
    """Start a page to see, correct and teach, and an API: POST /tag."""
    require("serve", "The server")
    from mentionary.review.decisions import DecisionFile
    from mentionary.review.questions import gather_questions
    from mentionary.review.queue import Review
    from mentionary.server.access import Token
    from mentionary.server.app import create_app
    from mentionary.server.listening import listen, run
    from mentionary.server.results import Results

    given_token = os.environ.get("MENTIONARY_TOKEN", "").strip()
    if discover and (model or not lexicon or not texts):
        raise MentionaryError(
            "--discover makes a model from a list and some text. "
            "Give TEXT and --lexicon, and no --model."
        )
    texts = texts or []
    lexicon = lexicon or []
    if people and model is None and not lexicon:
        model = "people"
    check_device(device)
    with listen(host, port, given_token) as listener:
        with ConsoleProgress() as progress:
            notes = _SaidAndKept()
            reading.notes = notes
            pipeline = reading.pipeline(model, lexicon, notes)
            has_things = not pipeline.is_dialogue

            path = decisions or default_path(model, lexicon)
            text_files = [text for text in texts if text.is_file()]
            options.protect_inputs([path], [model, *lexicon, *text_files])
            file = DecisionFile(path, Path(model) if model else lexicon[0])

            documents = reading.documents(*texts, dialogue=people or pipeline.is_dialogue)
            if discover:
                from mentionary.training import instant

                pipeline, documents = instant.discover(pipeline.lexicon, documents, progress)
            if people:
                pipeline = pipeline.with_people()
            pipeline = pipeline.with_device(device)

            first_results = None
            questions = []
            if texts:
                first_results = Results(", ".join(text.name for text in texts), notes=notes)
                tagged = first_results.keep(documents, pipeline)
                questions = gather_questions(tagged, pipeline, progress, audit=has_things)

        review = Review(pipeline, file, questions)
        if texts or file.decisions:
            waiting = counted(len(review.open_questions()), "name")
            made = counted(len(file.decisions), "decision")
            say(f"{waiting} to review, and {made} in {path}.")
        token = Token.choose(given_token)
        run(create_app(review, token, first_results, notes), listener, token, say)
