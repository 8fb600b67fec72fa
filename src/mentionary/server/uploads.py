"""Reading what the page sends: pasted text, a file, or the files of a folder."""

import os
import re
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from pydantic import BaseModel, Field, NonNegativeInt, TypeAdapter, ValidationError

from mentionary.document import Document
from mentionary.errors import MentionaryError
from mentionary.formats.base.notes import Notes
from mentionary.formats.base.options import ChoiceError
from mentionary.formats.read import read_documents
from mentionary.server.limits import MAX_SHOWN_CHARACTERS, MAX_SHOWN_DOCUMENTS, SHOWN
from mentionary.server.notes import warnings_to

# The command's flags that the page has a control for, and the arguments that they set.
_CONTROLS = {
    "--format": "format",
    "--text-column": "text_columns",
    "--speaker-column": "speaker_column",
    "--conversation-column": "conversation_column",
    "--sheet": "sheet",
    "--encoding": "encoding",
}
_FLAG = re.compile("|".join(_CONTROLS))
_SENTENCE_END = re.compile(r"(?<=\.) (?=[A-Z])")
_MANIFEST = TypeAdapter(Annotated[list[tuple[str, NonNegativeInt]], Field(min_length=1)])
_DEEPEST = 10  # folders


class Upload(BaseModel):
    """What a request says about its body. The last six are arguments of `read_documents`.

    Attributes:
        name: That of the file, or a title for several.
        id: Chosen by the page, so that it can ask for progress before the answer comes.
        many: The body's first line is JSON, `[[path, size], ...]`, and those files follow it.
    """

    name: str
    id: str = Field("", pattern=r"^\w{0,64}$")
    many: bool = False
    format: str | None = None
    text_columns: list[str] = []
    speaker_column: str | None = None
    conversation_column: str | None = None
    sheet: str | None = None
    encoding: str | None = None


def read_upload(upload: Upload, body: bytes, notes: Notes, *, dialogue: bool) -> list[Document]:
    """Pass a body through the command's readers, from a folder that is gone afterwards.

    Args:
        upload: What the body is, and how to read it.
        body: The bytes.
        notes: Gets how it was read, and any warnings.
        dialogue: As for `read_documents`.

    Raises:
        MentionaryError: It cannot be read, or is more than the page shows.
    """
    documents, characters, heard = [], 0, Notes()
    options = upload.model_dump(include=set(_CONTROLS.values()))
    with TemporaryDirectory() as folder, warnings_to(heard):

        def as_sent(text: str) -> str:
            return text.replace(folder + os.sep, "").replace(folder, upload.name)

        try:
            path = _unpack(body, Path(folder)) if upload.many else _store(upload.name, body, folder)
            for document in read_documents(path, dialogue=dialogue, progress=heard, **options):
                documents.append(replace(document, id=document.id and as_sent(document.id)))
                characters += len(document.text)
                if characters > MAX_SHOWN_CHARACTERS or len(documents) > MAX_SHOWN_DOCUMENTS:
                    raise MentionaryError(f"{SHOWN} For more, use `mentionary tag`.")
        except MentionaryError as error:
            raise MentionaryError(as_sent(str(error))) from error
    if not any(document.text.strip() for document in documents):
        raise MentionaryError(f"{upload.name} has no text.")
    notes.notes += map(as_sent, heard.notes)
    notes.warnings += map(as_sent, heard.warnings)
    return documents


def for_the_page(problem: str | MentionaryError) -> dict[str, Any]:
    """A reader's message, with the page's controls in place of the command's flags.

    Returns:
        `detail`, the message without the sentences that name a flag, and `choose`, which has
        for each argument of `read_documents` that may help the values that are known to exist.
    """
    first, *rest = _SENTENCE_END.split(str(problem))
    choose: dict[str, list[str]] = {_CONTROLS[flag]: [] for flag in _FLAG.findall(str(problem))}
    cause: BaseException | None = problem if isinstance(problem, BaseException) else None
    while cause:
        if isinstance(cause, ChoiceError) and cause.option in _CONTROLS.values():
            choose[cause.option] = list(cause.choices)
            rest = []  # its list of values may have full stops in it
        cause = cause.__cause__ or cause.__context__
    kept = [sentence for sentence in rest if not _FLAG.search(sentence)]
    first = _FLAG.sub(lambda flag: "the " + flag[0][2:].replace("-", " "), first)
    return {"detail": " ".join([first, *kept]), "choose": choose}


def _unpack(body: bytes, folder: Path) -> Path:
    manifest, _, content = body.partition(b"\n")
    try:
        files, offset = _MANIFEST.validate_json(manifest), 0
    except ValidationError as error:
        raise MentionaryError("The body must start with a line that lists its files.") from error
    if sum(size for _, size in files) != len(content) or len(files) > MAX_SHOWN_DOCUMENTS:
        raise MentionaryError(f"The files are too many, or not as long as stated. {SHOWN}")
    for name, size in files:
        _store(name, content[offset : offset + size], folder)
        offset += size
    return folder


def _store(name: str, content: bytes, folder: str | Path) -> Path:
    """Write a file below the folder, under as much of its name as any system takes."""
    parts = [re.sub(r'[\0-\x1f<>:"|?*\\]', "_", part[-60:]) for part in name.split("/")[-_DEEPEST:]]
    path = Path(folder, *(part.rstrip(" .") or "text" for part in parts))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(content)
    except (FileExistsError, NotADirectoryError) as error:
        raise MentionaryError(f"Two files have the name {name!r}. Rename one.") from error
    return path
