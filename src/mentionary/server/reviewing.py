"""The page's routes for decisions: the queue, corrections, and the search of the list."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from mentionary.lexicon import Entry
from mentionary.review.decisions import Decision, standing
from mentionary.review.questions import Question
from mentionary.review.queue import Answer, Review
from mentionary.server.responses import json_response
from mentionary.view.marks import Palette

_ENTRIES_SENT = 8


class Window(BaseModel):
    """Which questions a tab wants: the first `most`, or all up to the one that it is `at`."""

    most: int = Field(100, ge=0)
    at: str = ""


class Deciding(Window):
    """The arguments of `Review.decide`. "reject" is another word for "no_name"."""

    name: str = Field(max_length=1000)
    action: Literal[Answer, "reject"]
    type: str = Field("", max_length=200)
    entry_id: str = ""
    replaces: str = ""


class Undoing(Window):
    """The arguments of `Review.undo`."""

    name: str
    stamp: str = ""


def reviewing_routes(review: Review, types: Palette) -> APIRouter:
    """The routes. Each that changes something answers with the queue as it then is.

    Args:
        review: What they read and change.
        types: The colours of the types in the text that the questions are about.
    """
    router = APIRouter(prefix="/page", include_in_schema=False)

    def queue_data(window: Window) -> dict[str, Any]:
        questions, decisions = review.open_questions(), standing(review.file.decisions).values()
        reach = next((n for n, q in enumerate(questions, 1) if q.name == window.at), 0)
        return {
            "is_dialogue": review.is_dialogue,
            "types": review.types,
            "waiting": len(questions),
            "decided": len(decisions),
            "questions": [_question(q, types) for q in questions[: max(window.most, reach)]],
            "decisions": [_decision(decision, review) for decision in reversed(decisions)],
        }

    @router.get("/queue")
    def queue(window: Annotated[Window, Query()]) -> Response:
        return json_response(queue_data(window))

    @router.post("/decide")
    def decide(asked: Deciding) -> Response:
        answer = "no_name" if asked.action == "reject" else asked.action
        made = review.decide(
            asked.name, answer, type=asked.type, entry_id=asked.entry_id, replaces=asked.replaces
        )
        return json_response(queue_data(asked) | {"made": _decision(made, review)})

    @router.post("/undo")
    def undo(asked: Undoing) -> Response:
        review.undo(asked.name, asked.stamp)
        return json_response(queue_data(asked))

    @router.get("/decision")
    def decision(name: str) -> Response:
        made = review.decision_on(name)
        return json_response(made and _decision(made, review))

    @router.get("/entries")
    def entries(words: str) -> Response:
        return json_response(list(map(_entry, review.search(words, _ENTRIES_SENT))))

    return router


def _entry(entry: Entry) -> dict[str, str]:
    return {"id": entry.id, "name": entry.name, "type": entry.type}


def _question(question: Question, types: Palette) -> dict[str, Any]:
    plain = ("name", "type", "count", "example", "why", "is_listed")
    derived = {"entries": list(map(_entry, question.entries)), "colour": types(question.type)}
    return {field: getattr(question, field) for field in plain} | derived


def _decision(decision: Decision, review: Review) -> dict[str, str]:
    if decision.action == "synonym":
        entry = review.entry(decision.ids[0]) if decision.ids else None
        outcome = f"a name of {entry.name}" if entry else "a name of a missing entry"
    else:
        outcome = {
            "new": f"a new entry of the type {decision.type}",
            "no_entry": "linked to no entry",
            "no_name": "no name",
            "reject": f"no {decision.type}",
        }[decision.action]
    return {"name": decision.name, "outcome": outcome, "stamp": decision.stamp}
