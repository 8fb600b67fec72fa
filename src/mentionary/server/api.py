"""The public routes."""

import json
import math
from itertools import chain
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

_MAX_JSON_DEPTH = 100  # what is nested more deeply could be read, and then not be written back
# A warning quotes a record's id, and clients refuse a long header.
_MAX_HEADER_WARNINGS = 3
_MAX_WARNING_CHARACTERS = 300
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
    """Make the routes that programs call.

    Args:
        review: Has the lexicon, with the decisions in it.
        batcher: Runs the tagging.
        has_token: Whether the docs should ask for a token. `Access` is what checks it.
    """
    router = APIRouter()
    security = [Depends(HTTPBearer())] if has_token else []
    refusals: dict[int | str, dict[str, Any]] = {}
    for status, description in _REFUSALS.items():
        refusals[status] = {"description": description, "model": Refusal}

    @router.post(
        "/tag",
        operation_id="tag",
        response_model=list[Record],
        responses=refusals,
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

        With a dialogue model, a record's text may be a transcript. It comes back as the speech
        alone, with `turns`. Records with a `speaker` field are the turns of one conversation, and
        give one record.

        The header Mentionary-Notes has `notes` and `warnings` on how they were read, as JSON.
        """
        body = await request.body()
        documents = await run_in_threadpool(_parse_body, body, dialogue=review.is_dialogue)
        notes = Notes()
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
            return json_response([to_record(document) for document in tagged], headers=headers)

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


def _parse_body(body: bytes, *, dialogue: bool) -> list[Document]:
    try:
        records = json.loads(body, parse_float=_finite_float, parse_constant=_finite_float)
    except (ValueError, RecursionError) as error:
        raise MentionaryError(f"The body is not JSON: {error}.") from error
    if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
        raise MentionaryError('Send a list of records, such as [{"text": "..."}].')
    if len(records) > limits.MAX_RECORDS:
        raise HTTPException(413, f"There are over {limits.MAX_RECORDS:,} records. Send fewer.")
    _check_depth(records)
    return list(as_documents(records, dialogue=dialogue))


def _finite_float(written: str) -> float:
    value = float(written)
    if not math.isfinite(value):
        raise ValueError(f"{written:.20} is no finite number")
    return value


def _check_depth(records: list[Any]) -> None:
    """Walk the JSON one level at a time, and refuse it if it is nested too deeply."""
    level = records
    for _ in range(_MAX_JSON_DEPTH):
        next_level: list[Any] = []
        for value in level:
            if isinstance(value, dict):
                next_level += value.values()
            elif isinstance(value, list):
                next_level += value
        if not next_level:
            return
        level = next_level
    raise MentionaryError(f"The body is nested over {_MAX_JSON_DEPTH} levels deep. Flatten it.")


def _notes_header(documents: list[Document], warnings: list[str]) -> str:
    """The value of the header Mentionary-Notes."""
    turns = []
    for document in documents:
        turns += document.turns
    findings = Findings()
    findings.count("document", len(documents))
    if turns:
        findings.count("turn", len(turns))
        findings.name("speaker", chain.from_iterable(turn.speakers for turn in turns))
    shortened = [_shortened(warning) for warning in warnings[:_MAX_HEADER_WARNINGS]]
    return json.dumps({"notes": [f"The body, as records: {findings}."], "warnings": shortened})


def _shortened(warning: str) -> str:
    """Cut out the middle, since the end of a warning says what to do."""
    if len(warning) <= _MAX_WARNING_CHARACTERS:
        return warning
    half = _MAX_WARNING_CHARACTERS // 2
    return f"{warning[:half]}...{warning[-half:]}"
