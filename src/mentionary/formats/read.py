"""Reading documents from files, folders and standard input."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from itertools import groupby, islice
from pathlib import Path
from typing import Any

from mentionary.document import MAX_CHARACTERS, Document
from mentionary.errors import MentionaryError
from mentionary.formats import containers
from mentionary.formats.base.lines import Lines, open_lines
from mentionary.formats.base.names import Format
from mentionary.formats.base.notes import Findings, Summary
from mentionary.formats.base.options import ChoiceError, OnError, ReadOptions
from mentionary.formats.conversation import conll2012, rows, slack, subtitles, transcript
from mentionary.formats.conversation.embedded import as_prose, with_turns
from mentionary.formats.detection import detect, has_telling_name, list_files
from mentionary.formats.documents import brat, conll, parquet, pubtator
from mentionary.formats.documents import table as document_table
from mentionary.formats.duplicates import Duplicates
from mentionary.utils.arguments import ArgumentError
from mentionary.utils.progress import Progress


def _read_whole(lines: Lines) -> Iterator[Document]:
    document = Document(lines.rest(MAX_CHARACTERS), id=lines.name)
    yield as_prose(document) if lines.options.dialogue else document


def _read_lines(lines: Lines) -> Iterator[Document]:
    """Blank lines are documents too, so that results line up with the file."""
    for line in lines.readable():
        yield Document(line.rstrip("\r\n"), id=f"{lines.name}:{lines.number}")


_READERS: dict[Format, Callable[[Lines], Iterator[Document]]] = {
    Format.TEXT: _read_whole,
    Format.LINES: _read_lines,
    Format.JSONL: partial(containers.read_json, by_line=True),
    Format.JSON: containers.read_json,
    Format.CSV: document_table.read_csv,
    Format.XLSX: document_table.read_xlsx,
    Format.PARQUET: parquet.read_parquet,
    Format.DOCX: containers.read_word,
    Format.XML: containers.read_xml,
    Format.PUBTATOR: pubtator.read_pubtator,
    Format.BRAT: brat.read_brat,
    Format.CONLL: conll.read_bio,
    Format.CONLL2012: conll2012.read_conll2012,
    Format.TRANSCRIPT: transcript.read_transcript,
    Format.SUBTITLES: subtitles.read_subtitles,
}
_FILE_IS_THE_RECORD = (Format.TEXT, Format.BRAT, Format.TRANSCRIPT, Format.SUBTITLES)
_HAS_ROWS = (Format.CSV, Format.XLSX, Format.PARQUET, Format.JSONL, Format.JSON)
_GUESSED_FROM_TEXT = ("jsonl", "json", "xml", "pubtator", "conll2012", "subtitles")
_NO_SUCH_COLUMN = "a name that no column has"


def read_documents(
    *paths: str | Path,
    format: str | None = None,
    dialogue: bool = False,
    text_columns: Sequence[str] = (),
    id_column: str | None = None,
    speaker_column: str | None = None,
    conversation_column: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    on_error: OnError | None = None,
    progress: Progress | None = None,
) -> Iterator[Document]:
    """Stream the documents of files and folders.

    Args:
        paths: Files, folders, or "-" for standard input.
        format: A `Format`, in place of the guess from a file's extension and first line.
        dialogue: Expect conversations. A file with no sign of a format is then a transcript, a
            record or a cell may hold one, and the rows of a table with a speaker column are turns.
        text_columns: The columns or fields that hold the text, in place of "text".
        id_column: The column that holds the id, in place of "id".
        speaker_column: The column that says who speaks. Rows are then turns of a conversation.
        conversation_column: The column that groups turns into conversations.
        sheet: Which sheet of a workbook to read.
        encoding: The encoding of files that are not Unicode, in place of Windows-1252.
        on_error: Called with the error of each malformed record, which is then skipped.
        progress: Gets warnings, and at the end a note on how each kind of file was understood.

    Yields:
        The documents, in the order of the files. One whose id and text an earlier file had is
        left out.

    Raises:
        MentionaryError: A file is missing, malformed or past a limit. It names the file and line.
    """
    if format is not None and format not in _READERS:
        raise MentionaryError(f"{format!r} is no format. Use one of: {', '.join(Format)}.")
    with Summary(progress) as summary:
        options = ReadOptions(
            dialogue=dialogue,
            text_columns=[text_columns] if isinstance(text_columns, str) else text_columns,
            id_column=id_column,
            speaker_column=speaker_column,
            conversation_column=conversation_column,
            sheet=sheet,
            encoding=encoding,
            on_error=on_error,
            summary=summary,
        )
        files = list_files(list(map(Path, paths)), options)
        duplicates = Duplicates() if len(files) > 1 else None
        # The days of a Slack channel are read together, and every other file on its own.
        for channel, group in groupby(files, lambda path: not format and slack.channel_of(path)):
            if channel:
                found = Findings()
                conversations = slack.read_channel(channel, group, options, found)
                yield from _counted(conversations, found, duplicates)
                summary.add("Slack", channel.name, found)
                continue
            for path in group:
                with open_lines(path, options) as lines:
                    documents = _read_file(lines, format)
                    yield from _counted(documents, lines.found, duplicates)


def read_columns(path: str | Path, **options: Any) -> list[str]:
    """The names that `text_columns` takes for a table or for JSON records, or else an empty list.

    Args:
        path: The file.
        options: `format`, `sheet` or `encoding`, as for `read_documents`.

    Raises:
        MentionaryError: The start of the file cannot be read.
    """
    with open_lines(Path(path), ReadOptions(encoding=options.get("encoding"))) as lines:
        format = options.pop("format", None) or detect(lines)
    if format not in _HAS_ROWS:
        return []
    # The error for a missing column lists the columns that exist.
    documents = read_documents(path, format=format, text_columns=[_NO_SUCH_COLUMN], **options)
    try:
        next(documents, None)
    except MentionaryError as error:
        choice = error.__cause__ or error.__context__
        if not isinstance(choice, ChoiceError) or choice.option != "text_columns":
            raise
        return list(choice.choices)
    return []


def _read_file(lines: Lines, format: str | None) -> Iterator[Document]:
    """Read a file in the given format, or with None in the one that it seems to have."""
    chosen = Format(format or detect(lines) or _default_format(lines.options))
    documents = _read_as(lines, chosen)
    is_guess = not format and not has_telling_name(lines)
    if is_guess and chosen in _GUESSED_FROM_TEXT:
        # Prose may begin as another format does, so an early error says how to overrule the guess.
        try:
            yield from islice(documents, 2)
        except ArgumentError as error:
            hint = f"Its start looks like {chosen}. If it is plain text, pass --format text."
            raise ArgumentError(f"{error.for_command()} {hint}") from error
    yield from documents


def _default_format(options: ReadOptions) -> Format:
    """The format of a file that shows no sign of one."""
    if options.text_columns or options.speaker_column or options.conversation_column:
        return Format.CSV
    return Format.TRANSCRIPT if options.dialogue else Format.TEXT


def _read_as(lines: Lines, format: Format) -> Iterator[Document]:
    lines.kind = format
    with lines.record() if format in _FILE_IS_THE_RECORD else nullcontext():
        documents = _READERS[format](lines)
        if format in _HAS_ROWS:
            documents = rows.group_rows(documents, lines)
        for document in documents:
            if len(document.text) > MAX_CHARACTERS:
                problem = f"a document has over {MAX_CHARACTERS:,} characters. Split it."
                lines.reject(lines.error(problem))
            elif lines.options.dialogue:
                yield with_turns(document, lines.found)
            else:
                yield document


def _counted(
    documents: Iterator[Document], found: Findings, duplicates: Duplicates | None
) -> Iterator[Document]:
    """The documents that no earlier file had, counted in `found` as they pass."""
    if duplicates:
        documents = duplicates.leave_out(documents, found)
    found.count("document", 0)
    for document in documents:
        found.count("document")
        if document.turns:
            found.count("turn", len(document.turns))
            for turn in document.turns:
                found.name("speaker", turn.speakers)
        if document.labelled:
            found.count("labelled mention", len(document.mentions))
        yield document
