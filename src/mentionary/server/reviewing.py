"""The page's routes for changes: the queue of names, corrections, and the list."""

import codecs
import secrets
from collections.abc import Sequence
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from mentionary.formats.lexicon.files import lexicon_lines
from mentionary.lexicon import Entry
from mentionary.review.changes import Answer, Change, in_force
from mentionary.review.editing import Edit, apply_edit
from mentionary.review.questions import Question
from mentionary.review.queue import Review
from mentionary.server.outcomes import describe
from mentionary.server.responses import json_response
from mentionary.server.store import ResultStore
from mentionary.view.marks import Palette

_MAX_SEARCH_RESULTS = 8


class QueueWindow(BaseModel):
    """Which questions a tab wants.

    Attributes:
        most: How many questions to send from the top of the queue.
        at: The name of a question. All up to this one are sent, even if they are more.
    """

    most: int = Field(100, ge=0)
    at: str = ""

    def select(self, questions: list[Question]) -> list[Question]:
        """The first of the open `questions`, as far as this window reaches."""
        for count, question in enumerate(questions, 1):
            if question.name == self.at:
                return questions[: max(self.most, count)]
        return questions[: self.most]


class DecideRequest(QueueWindow):
    """The arguments of `Review.decide`."""

    name: str = Field(max_length=1000)
    action: Answer
    type: str = Field("", max_length=200)
    entry_ids: list[str] = []


class CorrectRequest(QueueWindow):
    """An edit of the document with this `number`, among the results with this `id`."""

    id: str
    number: int
    edit: Edit


class UndoRequest(QueueWindow):
    """The argument of `Review.undo`."""

    stamps: list[str] = Field(min_length=1)


def reviewing_routes(review: Review, store: ResultStore) -> APIRouter:
    """Make the routes. Each route that changes something answers with the updated queue.

    Args:
        review: What the routes read and change.
        store: Has the documents that are corrected.
    """
    router = APIRouter(prefix="/page", include_in_schema=False)
    palette = store.start.documents.renderer.types if store.start else Palette()
    run_id = secrets.token_hex(8)  # by which a tab notices a restart

    def queue_response(window: QueueWindow, made: Sequence[Change] = ()) -> Response:
        with review.lock:
            revision = review.revision
            waiting = review.open_questions()
            changes = in_force(review.file.decisions)
            ranks = {question.name: rank for rank, question in enumerate(review.questions)}
        questions = []
        for question in window.select(waiting):
            questions.append(_question_data(question, ranks[question.name], palette))
        corrections = [change for change in changes if change.action not in ("check", "sample")]
        data = {
            "run": run_id,
            "revision": revision,
            "is_dialogue": review.is_dialogue,
            "types": review.types,
            "waiting": len(waiting),
            "questions": questions,
            "decisions": [describe(change, review) for change in reversed(corrections)],
            "made": [describe(change, review) for change in made],
        }
        return json_response(data)

    @router.get("/pulse")
    async def pulse() -> Response:
        return json_response({"run": run_id, "revision": review.revision})

    @router.get("/queue")
    def queue(window: Annotated[QueueWindow, Query()]) -> Response:
        return queue_response(window)

    @router.post("/decide")
    def decide(body: DecideRequest) -> Response:
        made = review.decide(body.name, body.action, type=body.type, entry_ids=body.entry_ids)
        return queue_response(body, [made])

    @router.post("/correct")
    def correct(body: CorrectRequest) -> Response:
        document = store[body.id].document(body.number, review).corrected
        made = apply_edit(review, document, body.edit)
        return queue_response(body, made)

    @router.post("/undo")
    def undo(body: UndoRequest) -> Response:
        review.undo(body.stamps)
        return queue_response(body)

    @router.get("/decision")
    def decision(name: str) -> Response:
        made = review.decision_on(name)
        return json_response(describe(made, review) if made else None)

    @router.get("/entries")
    def entries(words: str) -> Response:
        found = review.search(words, _MAX_SEARCH_RESULTS)
        return json_response([_entry_data(entry) for entry in found])

    @router.get("/list.csv")
    def export_list() -> Response:
        table = "".join(lexicon_lines(review.lexicon(), ",")).encode(errors="replace")
        # Without the byte-order mark, Excel takes the file for Windows-1252.
        return Response(codecs.BOM_UTF8 + table, media_type="text/csv")

    return router


def _entry_data(entry: Entry) -> dict[str, str]:
    return {"id": entry.id, "name": entry.name, "type": entry.type}


def _question_data(question: Question, rank: int, palette: Palette) -> dict[str, Any]:
    return {
        "name": question.name,
        "type": question.type,
        "count": question.count,
        "example": question.example,
        "why": question.why,
        "is_listed": question.is_listed,
        "entries": [_entry_data(entry) for entry in question.entries],
        "colour": palette(question.type),
        "rank": rank,
    }
