"""The page itself, and its routes that tag pasted text and dropped files."""

import io
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse

from mentionary.analysis.hierarchy import linked_to
from mentionary.errors import MentionaryError
from mentionary.formats.base.names import Format
from mentionary.formats.base.notes import Notes
from mentionary.review.queue import Review
from mentionary.server import limits
from mentionary.server.batching import Batcher, check_encodable
from mentionary.server.interpreter import freeze_live_objects
from mentionary.server.messages import for_the_page
from mentionary.server.responses import json_response
from mentionary.server.results import Results, changed_articles
from mentionary.server.store import ResultStore
from mentionary.server.uploads import Upload, UploadReader
from mentionary.view.report import write_report

_INDEX = Path(__file__).with_name("page") / "index.html"
_PAGE_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'"
    ),
    "Referrer-Policy": "no-referrer",
}
_LARGE_UPLOAD_CHARACTERS = 500_000  # a smaller one hardly slows the garbage collector


def viewing_routes(review: Review, batcher: Batcher, store: ResultStore, notes: Notes) -> APIRouter:
    """Make the routes.

    Args:
        review: Has the pipeline, with the decisions in it.
        batcher: Runs the tagging.
        store: Has the documents that the server was started with, and gets the uploads.
        notes: How the lexicon was read.
    """
    router = APIRouter(include_in_schema=False)

    async def view_response(results: Results, since: int | None) -> Response:
        data = await results.view(review, batcher, since)
        return await run_in_threadpool(json_response, data)

    @router.get("/")
    def page() -> Response:
        return FileResponse(_INDEX, headers=_PAGE_HEADERS)

    @router.get("/page/start")
    def about() -> Response:
        data: dict[str, Any] = {"formats": list(Format), "bytes": limits.MAX_BODY}
        if store.start:
            data |= {"id": store.start.id, "name": store.start.name}
        return json_response(data | asdict(notes))

    @router.post("/page/view")
    async def tag(request: Request, upload: Annotated[Upload, Query()]) -> Response:
        body = await request.body()
        results = Results(upload.name, upload.id)
        reader = UploadReader(upload, results.notes, dialogue=review.is_dialogue)
        results.tables = reader.tables
        store.uploads[results.id] = results  # already now, so that the page can ask for progress
        is_done = False
        try:
            documents = await run_in_threadpool(reader.read, body)
            check_encodable(documents)
            is_done = await results.tag(documents, review, batcher, request.is_disconnected)
        except MentionaryError as error:
            where = {"file": reader.file, "tables": reader.tables}
            return json_response(for_the_page(error) | where, 422)
        finally:
            if not is_done:
                store.uploads.pop(results.id, None)
        if not is_done:
            return Response(status_code=204)  # nobody is listening

        store.make_room(results)
        if results.documents.characters >= _LARGE_UPLOAD_CHARACTERS:
            freeze_live_objects()
        return await view_response(results, since=None)

    @router.get("/page/view")
    async def view(id: str, since: int | None = None) -> Response:
        return await view_response(store[id], since)

    @router.get("/page/articles")
    def articles(id: str, since: int, first: int, last: int) -> Response:
        """Just the documents in sight, so that a change shows before the counts have followed."""
        results = store[id]
        in_sight = [(number, results.document(number, review)) for number in range(first, last + 1)]
        return json_response(changed_articles(in_sight, since))

    @router.get("/page/report")
    def report(id: str) -> Response:
        results = store[id]
        trust = results.trust(review)  # which also takes in the latest changes
        documents = (linked_to(shown.corrected, review.base.lexicon) for shown in results.documents)
        file = io.BytesIO()
        write_report(documents, file, trust=lambda: trust)
        return Response(file.getvalue(), media_type="application/octet-stream")

    @router.get("/page/progress")
    async def progress(id: str) -> Response:
        results = store.uploads.get(id)
        return json_response(results.meter.read() if results else {})

    return router
