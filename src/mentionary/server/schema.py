"""The record in OpenAPI. These classes only describe it: `formats.records` does the checking."""

from typing import Any

from pydantic import BaseModel, Field

from mentionary.document import MatchKind, Source


class Entity(BaseModel):
    """An entry of the lexicon."""

    id: str
    name: str = Field("", description="By default, the id.")
    score: float = 1
    match: MatchKind | None = Field(None, description="How the mention relates to the entry.")


class Mention(BaseModel):
    """A typed span. Offsets count code points, and `text[start:end]` is the mention."""

    start: int = Field(ge=0)
    end: int = Field(ge=1)
    text: str = ""
    type: str
    score: float = 1
    source: Source = Field("given", description="Why it was found.")
    entities: list[Entity] = Field([], description="None where no entry fits, several for 'we'.")
    candidates: list[Entity] = Field([], description="The runners-up.")


class Turn(BaseModel):
    """The stretch of a conversation that the same people speak. Times are in seconds."""

    start: int = Field(ge=0)
    end: int = Field(ge=0)
    speakers: list[str] = []
    start_time: float | None = None
    end_time: float | None = None


class Record(BaseModel):
    """A document. Fields that are not named here come back under `meta`."""

    id: str | None = None
    text: str
    turns: list[Turn] = Field([], description="For a conversation.")
    mentions: list[Mention] | None = Field(None, description="Read only with `given_mentions`.")
    partial: bool = False
    meta: dict[str, Any] = {}


class Refusal(BaseModel):
    """What is wrong, and what to do."""

    detail: str


RECORDS_BODY = {
    "required": True,
    "content": {
        "application/json": {
            "schema": {"type": "array", "items": {"$ref": "#/components/schemas/Record"}},
            "example": [{"id": "note-1", "text": "Famotidine-associated delirium."}],
        }
    },
}
