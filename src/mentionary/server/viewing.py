"""The page itself, and its routes that tag pasted text and dropped files."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse

from mentionary.errors import MentionaryError
from mentionary.formats.base.names import Format
from mentionary.formats.base.notes import Notes
from mentionary.review.queue import Review
from mentionary.server import limits
from mentionary.server.batching import Batcher, check_encodable
from mentionary.server.responses import json_response
from mentionary.server.results import Results
from mentionary.server.uploads import Upload, for_the_page, read_upload

_POLICY = "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'"


def viewing_routes(
    review: Review, batcher: Batcher, start: Results | None, notes: Notes
) -> APIRouter:
    """The routes. The latest uploads stay in memory, so that they outlast a reload.

    Args:
        review: Has the pipeline, with the decisions in it.
        batcher: Runs the tagging.
        start: The documents that the server was started with.
        notes: How the lexicon was read.
    """
    router = APIRouter(include_in_schema=False)
    held: dict[str, Results] = {}  # the one that was used last comes last

    def find(id: str) -> Results:
        if start and id == start.id:
            return start
        if id not in held:
            raise HTTPException(404, "The server no longer holds these documents. Tag them again.")
        held[id] = held.pop(id)
        return held[id]

    def make_room(newest: Results) -> None:
        for id in [id for id in held if id != newest.id]:
            characters = sum(results.characters for results in held.values())
            if len(held) > limits.MAX_RESULTS or characters > limits.MAX_RESULT_CHARACTERS:
                del held[id]

    @router.get("/")
    def page() -> Response:
        index = Path(__file__).with_name("page") / "index.html"
        return FileResponse(index, headers={"Content-Security-Policy": _POLICY})

    @router.get("/page/start")
    def about() -> Response:
        known = {"id": start and start.id, "formats": [*Format], "bytes": limits.MAX_BODY}
        return json_response(known | asdict(notes))

    @router.post("/page/view")
    async def tag(request: Request, upload: Annotated[Upload, Query()]) -> Response:
        body, results = await request.body(), Results(upload.name, upload.id)
        held[results.id], is_done = results, False
        try:
            documents = await run_in_threadpool(
                read_upload, upload, body, results.notes, dialogue=review.is_dialogue
            )
            check_encodable(documents)
            is_done = await results.tag(documents, review, batcher, request.is_disconnected)
        except MentionaryError as error:
            return json_response(for_the_page(error), 422)
        finally:
            if not is_done:
                held.pop(results.id, None)
        if not is_done:
            return Response(status_code=204)  # nobody is listening
        make_room(results)
        return await run_in_threadpool(json_response, await results.data(review, batcher, None))

    @router.get("/page/view")
    async def view(id: str, since: int | None = None) -> Response:
        return await run_in_threadpool(json_response, await find(id).data(review, batcher, since))

    @router.get("/page/progress")
    async def progress(id: str) -> Response:
        return json_response(held[id].meter.read() if id in held else {})

    return router
