"""Applying the decisions that `serve` saved, in the commands that read a model or a list."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Option

import mentionary
from mentionary.cli.console import say
from mentionary.errors import MentionaryError

Chosen = Annotated[
    Path | None,
    Option(
        metavar="FILE",
        help="Apply these decisions, in place of those that `serve` stored for the model or list.",
    ),
]
Ignored = Annotated[
    bool, Option("--no-decisions", help="Ignore the decisions that `serve` stored.")
]


def decisions_file(
    chosen: Path | None, are_ignored: bool, model: str | None, lexicons: Sequence[Path]
) -> Path | None:
    """The file of `--decisions`, or else the one that `serve` wrote for this model or list.

    Args:
        chosen: The value of `--decisions`.
        are_ignored: The value of `--no-decisions`.
        model: The value of `--model`.
        lexicons: The values of `--lexicon`.
    """
    from mentionary.review import default_path

    if chosen and are_ignored:
        raise MentionaryError("--decisions does not go with --no-decisions. Leave one out.")
    if chosen or are_ignored or not (model or lexicons):
        return chosen
    stored = default_path(model, lexicons)
    return stored if stored.is_file() else None


def apply_decisions(pipeline: "mentionary.Pipeline", path: Path | None) -> "mentionary.Pipeline":
    """Apply a file of decisions to a pipeline, and tell the user so.

    Args:
        pipeline: The model or lookup.
        path: What `decisions_file` gave. With None, the pipeline is returned as it is.
    """
    if path is None:
        return pipeline
    from mentionary.review.decisions import with_decisions  # slow to import

    corrected = with_decisions(pipeline, path)
    say(f"Applying the decisions in {path}. To ignore them, pass --no-decisions.")
    return corrected
