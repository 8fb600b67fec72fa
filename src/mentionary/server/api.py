"""The public routes."""

import json
import math
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.security import HTTPBearer

from mentionary.document import Document
from mentionary.errors import MentionaryError
from mentionary.formats.base.notes import Findings, Notes
from mentionary.formats.documents.records import to_record
from mentionary.formats.documents.schema import Record
from mentionary.formats.lexicon.files import lexicon_lines
from mentionary.formats.objects import as_documents
from mentionary.review.queue import Review
from mentionary.server import limits
from mentionary.server.batching import Batcher
from mentionary.server.responses import Refusal, json_response

_DEEPEST = 100  # levels of JSON
_REFUSALS = {
    401: "The token is missing or wrong.",
    403: "The Host or the Origin is another site.",
    408: f"The body took over {limits.BODY_SECONDS} seconds.",
    413: f"Over {limits.MAX_BODY:,} bytes, or {limits.MAX_RECORDS:,} records.",
    422: "A record or a parameter is malformed.",
    503: "The server is full. Try again after the seconds in Retry-After.",
}
_RECORDS_BODY = {
    "required": True,
    "content": {
        "application/json": {
            "schema": {"type": "array", "items": {"$ref": "#/components/schemas/Record"}},
            "example": [{"id": "note-1", "text": "Famotidine-associated delirium."}],
        }
    },
}


def api_routes(review: Review, batcher: Batcher, *, has_token: bool) -> APIRouter:
    """The routes that programs call.

    Args:
        review: Has the lexicon, with the decisions in it.
        batcher: Runs the tagging.
        has_token: Whether the docs should ask for a token. `Access` is what checks it.
    """
    router = APIRouter()
    security = [Depends(HTTPBearer())] if has_token else []  # so that the docs ask for it

    @router.post(
        "/tag",
        operation_id="tag",
        response_model=list[Record],
        responses={s: {"description": d, "model": Refusal} for s, d in _REFUSALS.items()},
        openapi_extra={"requestBody": _RECORDS_BODY},
        dependencies=security,
    )
    async def tag(
        request: Request,
        given_mentions: Annotated[bool, Query(description="Only link the input's spans.")] = False,
        threshold: Annotated[
            float | None, Query(ge=0, le=1, description="The least score of a found mention.")
        ] = None,
        link_threshold: Annotated[
            float | None, Query(ge=0, le=1, description="The least score of a link.")
        ] = None,
        candidates: Annotated[
            int | None, Query(ge=0, description="How many runners-up to list, at most.")
        ] = None,
    ) -> Response:
        """Find and link mentions: one record out for each record in, in the same order.

        The header Mentionary-Notes has `notes` and `warnings` on how they were read, as JSON.
        """
        documents, notes = await run_in_threadpool(_documents, await request.body()), Notes()
        tagged = await batcher.tag(
            documents,
            notes,
            given_mentions=given_mentions,
            threshold=threshold,
            link_threshold=link_threshold,
            candidates=candidates,
        )

        def answer() -> Response:
            headers = {"Mentionary-Notes": _notes_header(documents, notes.warnings)}
            return json_response(list(map(to_record, tagged)), headers=headers)

        return await run_in_threadpool(answer)

    @router.get("/health", operation_id="health")
    async def health() -> dict[str, str]:
        """Answers once the model is loaded. It needs no token."""
        return {"status": "ok"}

    @router.get(
        "/lexicon.tsv",
        operation_id="lexicon",
        response_class=Response,
        responses={200: {"content": {"text/tab-separated-values": {}}}},
        dependencies=security,
    )
    def lexicon() -> Response:
        """The whole list with the review's decisions in it, for `--lexicon`."""
        table = "".join(lexicon_lines(review.lexicon())).encode(errors="replace")
        return Response(table, media_type="text/tab-separated-values")

    return router


def _documents(body: bytes) -> list[Document]:
    try:
        records = json.loads(body, parse_float=_finite, parse_constant=_finite)
    except (ValueError, RecursionError) as error:
        raise MentionaryError(f"The body is not JSON: {error}.") from error
    if not isinstance(records, list) or not all(isinstance(r, dict) for r in records):
        raise MentionaryError('Send a list of records, such as [{"text": "..."}].')
    if len(records) > limits.MAX_RECORDS:
        raise HTTPException(413, f"There are over {limits.MAX_RECORDS:,} records. Send fewer.")
    _check_depth(records)
    return list(as_documents(records))


def _notes_header(documents: list[Document], warnings: list[str]) -> str:
    found = Findings()
    found.count("document", len(documents))
    if turns := [turn for document in documents for turn in document.turns]:
        found.count("turn", len(turns))
        found.name("speaker", (label for turn in turns for label in turn.speakers))
    # A warning quotes a record's id, and clients refuse a long header.
    short = [w if len(w) < 300 else f"{w[:100]}...{w[-150:]}" for w in warnings[:3]]
    return json.dumps({"notes": [f"The body, as records: {found}."], "warnings": short})


def _finite(number: str) -> float:
    if not math.isfinite(value := float(number)):
        raise ValueError(f"{number:.20} is no finite number")
    return value


def _check_depth(level: list[Any]) -> None:
    """What is nested too deeply could be read, and then not be written back."""
    for _ in range(_DEEPEST):
        nests = (v.values() if isinstance(v, dict) else v for v in level if type(v) in (dict, list))
        if not (level := [value for nest in nests for value in nest]):
            return
    raise MentionaryError(f"The body is nested over {_DEEPEST} levels deep. Flatten it.")
