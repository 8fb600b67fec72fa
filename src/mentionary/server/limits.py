"""How much the server takes on, so that its memory and its waiting times are bounded."""

import asyncio
from dataclasses import dataclass

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mentionary.server.responses import refusal

MAX_BODY = 10_000_000  # bytes
MAX_RECORDS = 10_000  # in one request
MAX_REQUESTS = 256  # in hand at once
MAX_HELD = 20_000_000  # bytes, in the bodies of all requests in hand
BODY_SECONDS = 60  # for a body to arrive
RETRY_SECONDS = 2  # that a client is asked to wait after a 503

# What the page shows at once. The browser must hold all of it.
MAX_SHOWN_CHARACTERS = 10_000_000
MAX_SHOWN_DOCUMENTS = 50_000
SHOWN = (
    f"The page shows up to {MAX_SHOWN_CHARACTERS:,} characters "
    f"in {MAX_SHOWN_DOCUMENTS:,} documents."
)

# The uploads that are held so that they outlast a reload.
MAX_RESULTS = 50
MAX_RESULT_CHARACTERS = 20_000_000


@dataclass
class Limits:
    """Middleware that counts bytes as they arrive, whatever the request says of its length.

    Only a POST counts, so that the page and the health check answer under any load.

    Attributes:
        app: The application that is guarded.
        requests: How many requests are in hand.
        held: How many bytes of their bodies have arrived.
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
            if not message.get("more_body"):
                deadline = None  # the body is whole, and further calls only wait for a disconnect
            chunk_size = len(message.get("body", b""))
            size += chunk_size
            self.held += chunk_size
            self._check(size)
            return message

        self.requests += 1
        try:
            stated_size = int(Headers(scope=scope).get("content-length", 0))
            self._check(stated_size)
            await self.app(scope, counting_receive, send)
        except HTTPException as error:
            response = refusal(error.status_code, error.detail, error.headers)
            await response(scope, receive, send)
        finally:
            self.requests -= 1
            self.held -= size

    def _check(self, size: int) -> None:
        if size > MAX_BODY:
            raise HTTPException(413, f"The body has over {MAX_BODY:,} bytes. Send it in parts.")
        if self.requests > MAX_REQUESTS or self.held > MAX_HELD:
            headers = {"Retry-After": str(RETRY_SECONDS)}
            raise HTTPException(503, "The server is full. Try again shortly.", headers)
