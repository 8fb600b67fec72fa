"""Reading what the page sends: pasted text, a file, or the files of a folder."""

import os
import re
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from pydantic import BaseModel, Field, NonNegativeInt, TypeAdapter, ValidationError

from mentionary.document import Document
from mentionary.errors import MentionaryError
from mentionary.formats.base.notes import Notes, Summary
from mentionary.formats.base.options import ChoiceError, ReadOptions
from mentionary.formats.base.unpacking import format_suffix
from mentionary.formats.detection import list_files
from mentionary.formats.read import read_columns, read_documents
from mentionary.server.limits import MAX_SHOWN_CHARACTERS, MAX_SHOWN_DOCUMENTS, SHOWN
from mentionary.server.messages import warnings_to

_MANIFEST = TypeAdapter(Annotated[list[tuple[str, NonNegativeInt]], Field(min_length=1)])
_ROW_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".parquet", ".jsonl", ".ndjson")
# What every file system takes.
_MAX_PATH_PARTS = 10
_MAX_PART_CHARACTERS = 60
_UNSAFE_IN_PATH = re.compile(r'[\0-\x1f<>:"|?*\\]')


class UploadOptions(BaseModel):
    """How to read one file: whether to `skip` it, and arguments of `read_documents`."""

    skip: bool = False
    format: str | None = None
    text_columns: list[str] = []
    speaker_column: str | None = None
    conversation_column: str | None = None
    sheet: str | None = None
    encoding: str | None = None


_READINGS = TypeAdapter(dict[str, UploadOptions])


class Upload(BaseModel):
    """What a request says about its body.

    Attributes:
        name: The name of the file, or a title for several files.
        id: Chosen by the page, so that it can ask for progress before the answer comes.
        many: Whether the body's first line is `[[path, size], ...]`, followed by these files.
        readings: JSON, with `UploadOptions` by the name of each file that has rows, and by "" for
            all other files.
    """

    name: str
    id: str = Field("", pattern=r"^\w{0,64}$")
    many: bool = False
    readings: str = "{}"


class UploadReader:
    """Passes a body through the command's readers, from a folder that is gone afterwards.

    Each file with rows is read by itself, since each may have other columns.

    Args:
        upload: What the body is, and how to read it.
        notes: Gets how the body was read, and any warnings.
        dialogue: Whether to read text as conversations.

    Attributes:
        file: The key in `Upload.readings` of what is being read, and so of what an error is about.
        tables: The columns of each table so far, by its key in `Upload.readings`.
    """

    def __init__(self, upload: Upload, notes: Notes, *, dialogue: bool) -> None:
        self.file = ""
        self.tables: dict[str, list[str]] = {}
        self._upload = upload
        self._notes = notes
        self._dialogue = dialogue
        self._readings: dict[str, UploadOptions] = {}
        self._raw_notes = Notes()  # whose paths are still those of the temporary folder
        self._documents: list[Document] = []
        self._characters = 0

    def read(self, body: bytes) -> list[Document]:
        """The documents of a request's `body`.

        Raises:
            MentionaryError: If it cannot be read, or is more than the page shows.
        """
        try:
            self._readings = _READINGS.validate_json(self._upload.readings)
        except ValidationError as error:
            raise MentionaryError("`readings` must say in JSON how to read each file.") from error

        with TemporaryDirectory() as folder, warnings_to(self._raw_notes):
            try:
                if self._upload.many:
                    self._read_folder(body, Path(folder))
                else:
                    self._read_file(_store(self._upload.name, body, Path(folder)))
            except MentionaryError as error:
                raise MentionaryError(self._as_sent(error.for_command(), folder)) from error
        if not _has_text(self._documents):
            raise MentionaryError(f"{self._upload.name} has no text.")

        self._notes.notes += [self._as_sent(line, folder) for line in self._raw_notes.notes]
        self._notes.warnings += [self._as_sent(line, folder) for line in self._raw_notes.warnings]
        documents = []
        for document in self._documents:
            document_id = self._as_sent(document.id, folder) if document.id else None
            documents.append(replace(document, id=document_id))
        return documents

    def _as_sent(self, text: str, folder: str) -> str:
        """A message or an id with paths as the user knows them, without the temporary folder."""
        return text.replace(folder + os.sep, "").replace(folder, self._upload.name)

    def _read_folder(self, body: bytes, folder: Path) -> None:
        """Read each file with rows by itself, and then all other files together."""
        other_paths = []
        paths = _unpack(body, folder)
        for path in paths:
            if format_suffix(path) in _ROW_SUFFIXES:
                self.file = path.relative_to(folder).as_posix()
                self._read_file(path)
                path.unlink()
            else:
                other_paths.append(path)

        self.file = ""
        had_rows = len(other_paths) < len(paths)
        if not had_rows or _has_readable_files(folder):
            self._add(folder, self._readings.get("", UploadOptions()))
        elif other_paths:
            self._raw_notes.warn(f"Skipping files of other kinds, such as {other_paths[0]}.")

    def _read_file(self, path: Path) -> None:
        reading = self._readings.get(self.file, UploadOptions())
        if reading.skip:
            self._raw_notes.note(f"{path} is left out.")
            return
        columns = _columns(path, reading)
        if columns:
            if self.file not in self._readings:
                reading = self._reading_for_columns(columns)
            self.tables[self.file] = columns
        added = self._add(path, reading)
        if columns and added and not _has_text(added):
            problem = f"{path} has no text in the column that was read."
            raise ChoiceError(problem, "text_columns", columns)

    def _reading_for_columns(self, columns: list[str]) -> UploadOptions:
        """How the user chose to read an earlier table with these columns, or else the default."""
        for name, reading in self._readings.items():
            if self.tables.get(name) == columns and not reading.skip:
                return reading
        return UploadOptions()

    def _add(self, path: Path, reading: UploadOptions) -> list[Document]:
        """Read a file or a folder, and return the documents that this added."""
        count_before = len(self._documents)
        options = reading.model_dump(exclude={"skip"})
        notes = self._raw_notes
        for document in read_documents(path, dialogue=self._dialogue, progress=notes, **options):
            self._documents.append(document)
            self._characters += len(document.text)
            is_too_long = self._characters > MAX_SHOWN_CHARACTERS
            if is_too_long or len(self._documents) > MAX_SHOWN_DOCUMENTS:
                raise MentionaryError(f"{SHOWN} For more, use `mentionary tag`.")
        return self._documents[count_before:]


def _columns(path: Path, reading: UploadOptions) -> list[str]:
    """The columns of a table. Any error or warning is left for reading the file to give."""
    options = reading.model_dump(include={"format", "sheet", "encoding"})
    try:
        with warnings_to(Notes()):
            return read_columns(path, **options)
    except MentionaryError:
        return []


def _has_text(documents: list[Document]) -> bool:
    return any(document.text.strip() for document in documents)


def _has_readable_files(folder: Path) -> bool:
    """Whether the readers know the kind of any file in a folder."""
    try:
        return any(list_files([folder], ReadOptions(summary=Summary(Notes()))))
    except MentionaryError:
        return False


def _unpack(body: bytes, folder: Path) -> list[Path]:
    """Write the files of a body below a folder, and return their paths in order of name."""
    manifest, _, content = body.partition(b"\n")
    try:
        files = _MANIFEST.validate_json(manifest)
    except ValidationError as error:
        raise MentionaryError("The body must start with a line that lists its files.") from error
    if sum(size for _, size in files) != len(content) or len(files) > MAX_SHOWN_DOCUMENTS:
        raise MentionaryError(f"The files are too many, or not as long as stated. {SHOWN}")
    paths = []
    offset = 0
    for name, size in files:
        paths.append(_store(name, content[offset : offset + size], folder))
        offset += size
    return sorted(paths)


def _store(name: str, content: bytes, folder: Path) -> Path:
    """Write a file below the folder, under as much of its name as any system takes."""
    path = folder
    for part in name.split("/")[-_MAX_PATH_PARTS:]:
        safe_part = _UNSAFE_IN_PATH.sub("_", part[-_MAX_PART_CHARACTERS:])
        path /= safe_part.rstrip(" .") or "text"  # so ".." cannot leave the folder
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(content)
    except (FileExistsError, NotADirectoryError) as error:
        raise MentionaryError(f"Two files have the name {name!r}. Rename one.") from error
    return path
