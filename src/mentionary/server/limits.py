"""How much the server takes on, so that its memory and its waiting times are bounded."""

import asyncio
from dataclasses import dataclass

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mentionary.server.responses import refusal

MAX_BODY = 10_000_000  # bytes
MAX_RECORDS = 10_000  # in one request
MAX_REQUESTS = 256  # at once
MAX_HELD = 20_000_000  # bytes, of all their bodies
BODY_SECONDS = 60
RETRY_SECONDS = 2
MAX_SHOWN_CHARACTERS, MAX_SHOWN_DOCUMENTS = 10_000_000, 50_000  # on the page at once
SHOWN = (
    f"The page shows up to {MAX_SHOWN_CHARACTERS:,} characters "
    f"in {MAX_SHOWN_DOCUMENTS:,} documents."
)
MAX_RESULTS, MAX_RESULT_CHARACTERS = 50, 20_000_000  # of the uploads that are held for a reload


@dataclass
class Limits:
    """Middleware that counts bytes as they arrive, whatever the request says of its length.

    Only a POST counts, so that the page and the health check answer under any load.
    """

    app: ASGIApp
    requests: int = 0
    held: int = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "POST":
            return await self.app(scope, receive, send)
        size = 0
        deadline: float | None = asyncio.get_running_loop().time() + BODY_SECONDS

        async def counting_receive() -> Message:
            nonlocal size, deadline
            try:
                async with asyncio.timeout_at(deadline):
                    message = await receive()
            except TimeoutError:
                raise HTTPException(408, f"The body took over {BODY_SECONDS} seconds.") from None
            if message["type"] != "http.request" or deadline is None:
                return message
            deadline = deadline if message.get("more_body") else None
            size += len(message.get("body", b""))
            self.held += len(message.get("body", b""))
            self._check(size)
            return message

        self.requests += 1
        try:
            self._check(int(Headers(scope=scope).get("content-length", 0)))
            await self.app(scope, counting_receive, send)
        except HTTPException as error:
            await refusal(error.status_code, error.detail, error.headers)(scope, receive, send)
        finally:
            self.requests -= 1
            self.held -= size

    def _check(self, size: int) -> None:
        if size > MAX_BODY:
            raise HTTPException(413, f"The body has over {MAX_BODY:,} bytes. Send it in parts.")
        if self.requests > MAX_REQUESTS or self.held > MAX_HELD:
            headers = {"Retry-After": str(RETRY_SECONDS)}
            raise HTTPException(503, "The server is full. Try again shortly.", headers)
