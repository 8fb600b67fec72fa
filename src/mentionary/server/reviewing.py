"""The page's routes for the review queue."""

from typing import Annotated, Any

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from mentionary.lexicon import Entry
from mentionary.review.decisions import Action, Decision
from mentionary.review.questions import Question
from mentionary.review.queue import Review
from mentionary.server.responses import json_response
from mentionary.view.marks import Palette

_QUESTIONS_SENT, _DECISIONS_SENT, _ENTRIES_SENT = 100, 8, 8


class Ruling(BaseModel):
    name: str
    action: Action
    type: Annotated[str, Field(max_length=200)] = ""
    entry_id: str = ""


class Undoing(BaseModel):
    name: str


def reviewing_routes(review: Review) -> APIRouter:
    router = APIRouter(prefix="/page", include_in_schema=False)

    @router.get("/queue")
    def queue() -> Response:
        questions, decisions = review.open_questions(), review.file.decisions
        palette = Palette(review.types)
        return json_response(
            {
                "is_dialogue": review.is_dialogue,
                "types": review.types,
                "waiting": len(questions),
                "decided": len(decisions),
                "questions": [_question(own, palette) for own in questions[:_QUESTIONS_SENT]],
                "decisions": [_decision(own, review) for own in decisions[::-1][:_DECISIONS_SENT]],
            }
        )

    @router.post("/decide")
    def decide(ruling: Ruling) -> Response:
        review.decide(ruling.name, ruling.action, type=ruling.type, entry_id=ruling.entry_id)
        return queue()

    @router.post("/undo")
    def undo(undoing: Undoing) -> Response:
        review.undo(undoing.name)
        return queue()

    @router.get("/entries")
    def entries(words: str) -> Response:
        return json_response(list(map(_entry, review.search(words, _ENTRIES_SENT))))

    return router


def _entry(entry: Entry) -> dict[str, str]:
    return {"id": entry.id, "name": entry.name, "type": entry.type}


def _question(question: Question, palette: Palette) -> dict[str, Any]:
    plain = ("name", "type", "count", "example", "why", "is_listed")
    own = {"entries": list(map(_entry, question.entries)), "colour": palette(question.type)}
    return {field: getattr(question, field) for field in plain} | own


def _decision(decision: Decision, review: Review) -> dict[str, str]:
    if decision.action == "synonym":
        entry = review.entry(decision.ids[0]) if decision.ids else None
        outcome = f"a name of {entry.name}" if entry else "a name of a missing entry"
    else:
        outcome = f"new {decision.type}" if decision.action == "new" else "rejected"
    return {"name": decision.name, "outcome": outcome}
