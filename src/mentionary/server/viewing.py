"""The page itself, and its route that tags pasted text and dropped files."""

import os
import re
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse

from mentionary.document import Document
from mentionary.errors import MentionaryError
from mentionary.formats.read import read_documents
from mentionary.review.queue import Review
from mentionary.server.batching import Batcher
from mentionary.server.responses import json_response
from mentionary.view.marks import Palette
from mentionary.view.report import results_html

_POLICY = "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'"
_MAX_CHARACTERS, _MAX_DOCUMENTS = 1_000_000, 2_000


def viewing_routes(review: Review, batcher: Batcher) -> APIRouter:
    router = APIRouter(include_in_schema=False)

    @router.get("/")
    def page() -> Response:
        index = Path(__file__).with_name("page") / "index.html"
        return FileResponse(index, headers={"Content-Security-Policy": _POLICY})

    @router.post("/page/view")
    async def view(request: Request, name: str) -> Response:
        content = await request.body()
        documents = await run_in_threadpool(_read, name, content, review.is_dialogue)
        parts = results_html(await batcher.tag(documents), Palette(review.types))
        return json_response({"html": await run_in_threadpool("".join, parts)})

    return router


def _read(name: str, content: bytes, is_dialogue: bool) -> list[Document]:
    """An upload goes through the command's readers, from a folder that is gone afterwards."""
    documents, characters = [], 0
    with TemporaryDirectory() as folder:
        path = Path(folder, re.sub(r"[^\w .-]", "_", name[-60:]).strip(" .") or "text")
        path.write_bytes(content)
        prefix = folder + os.sep
        try:
            for document in read_documents(path, dialogue=is_dialogue):
                documents.append(replace(document, id=(document.id or "").removeprefix(prefix)))
                characters += len(document.text)
                if characters > _MAX_CHARACTERS or len(documents) > _MAX_DOCUMENTS:
                    raise MentionaryError(
                        f"The page shows up to {_MAX_CHARACTERS:,} characters in "
                        f"{_MAX_DOCUMENTS:,} documents. Use `mentionary tag --out report.html`."
                    )
        except MentionaryError as error:
            raise MentionaryError(str(error).replace(prefix, "")) from error
    return documents
