"""The file that stores the user's changes, and the pipeline that follows such a file."""

import codecs
import json
import os
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from mentionary.errors import MentionaryError
from mentionary.pipeline import Pipeline
from mentionary.review.changes import Change
from mentionary.review.corrections import Corrections
from mentionary.review.lexicon import decided_lexicon
from mentionary.review.migrations import FORMAT_VERSION, migrate
from mentionary.utils.files import staged


class _Versioned(BaseModel):
    format_version: int


class _StoredFile(_Versioned):
    model_config = ConfigDict(extra="forbid", strict=True)
    made_for: str | None = None
    decisions: tuple[Annotated[Change, Field(discriminator="action")], ...]


class DecisionFile:
    """The user's changes in the order that they were made. The first change makes the file.

    Args:
        path: The file, which need not exist.
        source: The model or list that the changes are for. The file names it, so that another
            model or list of the same name does not take the file for its own.

    Attributes:
        decisions: The changes that are on disk.

    Raises:
        MentionaryError: If the file is damaged, or of a later format.
    """

    def __init__(self, path: Path, source: Path | None = None) -> None:
        self.path = path
        self.decisions: tuple[Change, ...] = ()
        self._made_for: str | None = None
        self._content = self._read()
        if self._content is not None:
            stored = _parse(self._content, path)
            self.decisions = stored.decisions
            self._made_for = stored.made_for
        if source is not None:
            self._made_for = _relative_if_inside(source.resolve(), path.resolve().parent)

    def save(self, decisions: Sequence[Change]) -> None:
        """Replace the changes, and return once they are on disk. A crash leaves a whole file.

        Args:
            decisions: All the changes, the oldest first.

        Raises:
            MentionaryError: If another program has changed the file since it was read.
            OSError: If it cannot be written.
        """
        if self._read() != self._content:
            raise MentionaryError(
                f"Something else has changed {self.path}. Restart the server to take that in."
            )
        content = self._serialise(decisions)
        with staged(self.path) as draft, draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        self._content = content
        self.decisions = tuple(decisions)
        _sync_folder(self.path.resolve().parent)

    def _read(self) -> bytes | None:
        return self.path.read_bytes() if self.path.exists() else None

    def _serialise(self, decisions: Sequence[Change]) -> bytes:
        """JSON with one change a line, so that people can read and compare the file."""
        header = f'"format_version": {FORMAT_VERSION}, "made_for": {json.dumps(self._made_for)}'
        lines = ",\n".join(json.dumps(asdict(change), ensure_ascii=False) for change in decisions)
        return f'{{{header}, "decisions": [\n{lines}\n]}}\n'.encode(errors="replace")


def with_decisions(pipeline: Pipeline, path: Path) -> Pipeline:
    """A copy of a pipeline with a file's decisions in its lexicon, and its corrections applied.

    Args:
        pipeline: The model and the list that `serve` had.
        path: The decisions file that `serve` wrote.

    Raises:
        MentionaryError: If the file is missing or damaged.
    """
    if not path.is_file():
        raise MentionaryError(f"There is no file {path}. `serve` makes it with the first decision.")
    changes = DecisionFile(path).decisions
    lexicon = decided_lexicon(pipeline.model.matcher, changes)
    corrections = Corrections(changes, lexicon.get)
    return pipeline.with_lexicon(lexicon).with_corrections(corrections)


def _parse(content: bytes, path: Path) -> _StoredFile:
    content = content.removeprefix(codecs.BOM_UTF8)  # which an editor may have added
    try:
        version = _Versioned.model_validate_json(content).format_version
        if version > FORMAT_VERSION:
            raise MentionaryError(
                f"{path} has format version {version}, and this Mentionary reads up to "
                f"{FORMAT_VERSION}. Upgrade Mentionary."
            )
        return _StoredFile.model_validate_json(migrate(content, version))
    except ValidationError as error:
        raise MentionaryError(
            f"{path} is no file of decisions: {_first_problem(error)}. "
            "Mend it, or give another --decisions."
        ) from error


def _first_problem(error: ValidationError) -> str:
    """Such as "decisions, number 3, synonym, ids: Input should be a valid array"."""
    first = error.errors()[0]
    place = []
    for step in first["loc"]:
        place.append(f"number {step + 1}" if isinstance(step, int) else step)
    if not place:
        return first["msg"]
    return f"{', '.join(place)}: {first['msg']}"


def _relative_if_inside(path: Path, folder: Path) -> str:
    """A relative path stays true when the whole folder is moved."""
    if path.is_relative_to(folder):
        path = path.relative_to(folder)
    return path.as_posix()


def _sync_folder(folder: Path) -> None:
    """A rename outlasts a power cut only once its folder is flushed. Windows has no such call."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
