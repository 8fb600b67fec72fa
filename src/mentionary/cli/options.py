"""Options that several commands share."""

import functools
import inspect
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import mentionary
from mentionary.cli.console import ReadingNotes
from mentionary.document import PERSON, Document
from mentionary.errors import MentionaryError
from mentionary.formats.base.names import Format, Scope
from mentionary.lexicon import Lexicon
from mentionary.utils.files import check_outputs
from mentionary.utils.progress import Progress, counted, logger

READING = "Reading the input"
PAPERS = "Reproducing the papers"
LEXICON_HELP = "The list of names: CSV, TSV, xlsx, OBO or spaCy patterns. May repeat."

Model = Annotated[
    str | None,
    Option(metavar="DIR", help="A model folder, hf:owner/name, or 'people' for dialogue."),
]
OtherLexicons = Annotated[
    list[Path] | None, Option(metavar="FILE", help=f"{LEXICON_HELP} It replaces the model's own.")
]
Device = Annotated[
    str, Option(metavar="cpu|cuda", help="Where the networks run. cuda is an NVIDIA GPU.")
]


def _flag(name: str, metavar: str | None, help: str) -> Any:
    return Option(name, metavar=metavar, help=help, rich_help_panel=READING)


FormatOption = Annotated[
    Format | None,
    _flag(
        "--format",
        "FORMAT",
        f"One of {', '.join(Format)}, in place of the guess. 'lines' is a document a line.",
    ),
]
Columns = Annotated[
    list[str] | None,
    _flag(
        "--column",
        "ROLE=COLUMN",
        "A lexicon column by header or number, such as name=Drug or type=2. May repeat.",
    ),
]
DefaultType = Annotated[
    str | None,
    _flag(
        "--type", "TYPE", "The type of lexicon entries that have none, in place of the file's name."
    ),
]


@dataclass
class LexiconReading:
    """The flags that say how a lexicon is read. See `with_reading`."""

    columns: Columns = None
    default_type: DefaultType = None
    separator: Annotated[
        str | None, _flag("--separator", "MARK", "The mark between synonyms in a cell, beside |.")
    ] = None
    scopes: Annotated[
        list[Scope] | None,
        _flag("--scope", "SCOPE", "Also take OBO's related, narrow or broad synonyms. May repeat."),
    ] = None
    lexicon_sheet: Annotated[
        str | None, _flag("--lexicon-sheet", "NAME", "The sheet of a lexicon's workbook.")
    ] = None
    encoding: Annotated[
        str | None, _flag("--encoding", "NAME", "The encoding of non-Unicode files, such as gbk.")
    ] = None
    skip_bad: Annotated[
        bool, _flag("--skip-bad", None, "List and count malformed records, and go on without them.")
    ] = False
    skipped: int = field(default=0, init=False)
    notes: Progress = field(default_factory=ReadingNotes, init=False)

    def lexicon(
        self, paths: Sequence[Path], progress: Progress, type: str | None = None
    ) -> Lexicon:
        """Read the `--lexicon` files, and tell `progress` how they were understood.

        Args:
            paths: The files.
            progress: Gets the notes and warnings.
            type: The type of entries that have none, unless `--type` gives one.
        """
        columns: dict[str, list[str]] = {}
        for value in self.columns or []:
            role, column = _assignment(value, "--column")
            columns.setdefault(role, []).append(column)
        return mentionary.read_lexicon(
            *paths,
            columns=columns,
            type=self.default_type or type,
            separator=self.separator,
            scopes=self.scopes or (),
            sheet=self.lexicon_sheet,
            encoding=self.encoding,
            on_error=self._skip if self.skip_bad else None,
            progress=progress,
        )

    def pipeline(
        self, model: str | None, paths: Sequence[Path] | None, progress: Progress
    ) -> "mentionary.Pipeline":
        """The pipeline that `--model` and `--lexicon` ask for.

        Args:
            model: The value of `--model`.
            paths: The values of `--lexicon`.
            progress: Gets the notes and warnings.

        Returns:
            The model, with the files at `paths` in place of its lexicon if there are any.
            Without a model, plain lookup of those files.

        Raises:
            MentionaryError: If neither is given, or one cannot be read.
        """
        loaded = None if model is None else mentionary.load(model)
        if not paths:
            if loaded is None:
                raise MentionaryError(
                    "Give --model DIR, --model people, or --lexicon FILE for lookup."
                )
            return loaded
        default_type = PERSON if loaded and loaded.is_dialogue else None
        entries = self.lexicon(paths, progress, default_type)
        name_count = sum(len(entry.names) for entry in entries)
        task = f"Indexing {counted(name_count, 'name')}"
        progress.advance(task, 0)
        pipeline = loaded.with_lexicon(entries) if loaded else mentionary.lookup(entries)
        progress.advance(task, 1, 1)
        return pipeline

    def _skip(self, error: MentionaryError) -> None:
        self.skipped += 1
        logger.warning("Skipping %s", error.for_command())


@dataclass
class ReadingFlags(LexiconReading):
    """The flags that say how lexicons and documents are read. See `with_reading`."""

    format: FormatOption = None
    text_columns: Annotated[
        list[str] | None,
        _flag("--text-column", "NAME", "The column or field of a document's text. May repeat."),
    ] = None
    id_column: Annotated[
        str | None, _flag("--id-column", "NAME", "The column or field of a document's id.")
    ] = None
    speaker_column: Annotated[
        str | None,
        _flag(
            "--speaker-column",
            "NAME",
            "The column or field that says who speaks. Rows are then the turns of a conversation.",
        ),
    ] = None
    conversation_column: Annotated[
        str | None,
        _flag(
            "--conversation-column",
            "NAME",
            "The column or field that groups those rows into conversations, such as a call's id.",
        ),
    ] = None
    sheet: Annotated[
        str | None, _flag("--sheet", "NAME", "The sheet of a workbook of documents.")
    ] = None

    def documents(self, *paths: Path, dialogue: bool = False) -> Iterator[Document]:
        """Stream the command's main input. With `dialogue`, plain text is a transcript."""
        return self._read(
            paths,
            dialogue=dialogue,
            format=self.format,
            text_columns=self.text_columns or (),
            id_column=self.id_column,
            speaker_column=self.speaker_column,
            conversation_column=self.conversation_column,
            sheet=self.sheet,
        )

    def others(self, *paths: Path) -> Iterator[Document]:
        """Stream a further input, such as labels. The flags for format and columns do not apply."""
        return self._read(paths)

    def _read(self, paths: Sequence[Path], **options: Any) -> Iterator[Document]:
        skipped_before = self.skipped
        has_documents = False
        on_error = self._skip if self.skip_bad else None
        for document in mentionary.read_documents(
            *paths, encoding=self.encoding, on_error=on_error, progress=self.notes, **options
        ):
            has_documents = True
            yield document
        if not has_documents and self.skipped > skipped_before:
            raise MentionaryError("Every record was skipped. Check --format and --text-column.")


def with_reading(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the flags for reading, so that they are declared once for all commands.

    Args:
        command: A function with a parameter `reading`, of type `ReadingFlags` or `LexiconReading`.

    Returns:
        A function for Typer, which has a parameter for each field of that type instead.
    """
    declared = dict(inspect.signature(command).parameters)
    reading_class = declared.pop("reading").annotation
    reading_flags = inspect.signature(reading_class).parameters
    parameters = []
    for parameter in chain(declared.values(), reading_flags.values()):
        parameters.append(parameter.replace(kind=parameter.KEYWORD_ONLY))

    @functools.wraps(command)
    def run(**values: Any) -> None:
        reading_values = {name: values.pop(name) for name in reading_flags}
        reading = reading_class(**reading_values)
        command(**values, reading=reading)
        if reading.skipped:
            logger.warning("Skipped %s.", counted(reading.skipped, "malformed record"))

    # Typer finds a command's flags in its signature and its annotations.
    vars(run)["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def assignments(values: list[str] | None, flag: str) -> dict[str, str]:
    """The values of a repeated KEY=VALUE flag, by key.

    Args:
        values: What the user gave, if anything.
        flag: The flag's name, for the error.

    Raises:
        MentionaryError: If a key or a value is missing.
    """
    return dict(_assignment(value, flag) for value in values or [])


def _assignment(text: str, flag: str) -> tuple[str, str]:
    key, _, value = text.partition("=")
    if not key or not value:
        raise MentionaryError(f"{flag} takes two parts joined by '=', not {key + value!r}.")
    return key, value


def protect_inputs(outputs: Iterable[Path | None], inputs: Iterable[Path | str | None]) -> None:
    """Refuse to write over an input, even a file behind "-" or the other half of a brat pair.

    Args:
        outputs: The paths that a command will write. None stands for a flag that was left out.
        inputs: The files and folders that it will read, likewise.

    Raises:
        MentionaryError: If one of the outputs is one of the inputs.
    """
    from mentionary.formats.documents.brat import partner

    read = []
    for name in filter(None, inputs):
        path = Path("/dev/stdin") if str(name) == "-" else Path(name)
        read.append(path)
        other_half = partner(path)
        if other_half:
            read.append(other_half)
    check_outputs(filter(None, outputs), read)
