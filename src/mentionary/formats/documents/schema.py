"""The fields of a record and their types. They check what is read, and describe the HTTP API."""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from mentionary.document import Assertion, MatchKind, Source, as_id
from mentionary.errors import MentionaryError
from mentionary.formats.base.options import ChoiceError

# What a field must be, by the code of pydantic's error.
_EXPECTED = {
    "string_type": "a string",
    "int_type": "an integer",
    "float_type": "a number",
    "finite_number": "a number",
    "bool_type": "true or false",
    "list_type": "a list",
    "dict_type": "an object",
    "model_type": "an object",
}


class _Fields(BaseModel):
    """Strict fields, which still accept what exports of tables do to JSON."""

    model_config = ConfigDict(strict=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _undo_table_export(cls, written: Any) -> Any:
        """Null counts as absent, an id may be a number, and an offset may be written as 3.0."""
        if not isinstance(written, dict | Mapping):
            return written
        fields = {name: value for name, value in written.items() if value is not None}
        if isinstance(fields.get("id"), Real) and not isinstance(fields["id"], bool):
            typed_id = as_id(fields["id"])
            fields["id"] = None if typed_id is None else str(typed_id)
        for name in ("start", "end"):
            if isinstance(fields.get(name), float) and fields[name].is_integer():
                fields[name] = int(fields[name])
        return fields


class Entity(_Fields):
    """A link to an entry of the lexicon."""

    id: str
    name: str | None = Field(None, description="By default, the id.")
    score: float = 1.0
    match: MatchKind | None = Field(None, description="How the mention relates to the entry.")


class Mention(_Fields):
    """A typed span. Offsets count code points, and `text[start:end]` is the mention."""

    start: int = Field(ge=0)
    end: int = Field(ge=1)
    text: str | None = None
    type: str
    score: float = 1.0
    source: Source = Field("given", description="Why it was found.")
    entities: list[Entity] = Field(
        default_factory=list, description="None where no entry fits, several for 'we'."
    )
    candidates: list[Entity] = Field(default_factory=list, description="The runners-up.")
    assertion: Assertion | None = Field(
        None, description="Whether the thing really happened. If absent, it was not judged."
    )


class Turn(_Fields):
    """The stretch of a conversation that the same people speak. Times are in seconds."""

    start: int = Field(ge=0)
    end: int = Field(ge=0)
    speakers: list[str] = Field(default_factory=list)
    start_time: float | None = None
    end_time: float | None = None


class Record(_Fields):
    """A document. Fields that are not named here come back under `meta`."""

    id: str | None = None
    text: str
    turns: list[Turn] = Field(default_factory=list, description="For a conversation.")
    mentions: list[Mention] | None = Field(None, description="If absent, nobody has looked.")
    partial: bool = Field(False, description="The text may have other mentions too.")
    meta: dict[Any, Any] = Field(default_factory=dict)


def check_record(written: Mapping[str, Any]) -> Record:
    """Check that a record has the fields that it needs, each of the right type.

    Args:
        written: The record as JSON gave it.

    Raises:
        ChoiceError: If it has no text, which another field may hold.
        MentionaryError: For the first other field that is wrong, such as "mentions[2].start".
    """
    try:
        return Record.model_validate(written)
    except ValidationError as error:
        fault = error.errors(include_url=False)[0]

    path = _field_path(fault["loc"])
    if fault["type"] != "missing":
        expected = _EXPECTED.get(fault["type"]) or fault["msg"].removeprefix("Input should be ")
        raise MentionaryError(f'"{path}" must be {expected}, not {fault["input"]!r:.60}.')

    enclosing_object = written if path == "text" else fault["input"]
    present = [str(name) for name in enclosing_object]
    problem = f'"{path}" is missing or null; the object has: {", ".join(present) or "nothing"}.'
    if path == "text":
        raise ChoiceError(f"{problem} Add it, or pass --text-column.", "text_columns", present)
    raise MentionaryError(f"{problem} Add it.")


def _field_path(steps: Sequence[int | str]) -> str:
    """Such as "mentions[2].start" for ("mentions", 2, "start")."""
    path = ""
    for step in steps:
        path += f"[{step}]" if isinstance(step, int) else f".{step}"
    return path.lstrip(".")
