"""Who may ask: the Host, the Origin and the token."""

import re
from dataclasses import dataclass
from hmac import compare_digest
from ipaddress import ip_address

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mentionary.server.responses import refusal

_HOST = re.compile(r"(?:\[([^]]+)]|([^:]+))(?::\d+)?")
# These say nothing of the model, the list or any text.
_OPEN = re.compile(r"/|/health|/docs|/openapi\.json|/static/.*")
_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


@dataclass
class Access:
    """Middleware that keeps other sites from reading or writing through a user's browser.

    Without a token, the Host must be loopback, which defeats DNS rebinding. With one, any name
    will do, since a browser never sends a bearer token by itself.

    Attributes:
        app: What is guarded.
        token: What a request must carry. If it is empty, none is asked for.
    """

    app: ASGIApp
    token: str

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refused = self._refusal(scope) if scope["type"] == "http" else None
        await (refused or self.app)(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        parts = _HOST.fullmatch(host)
        if not self.token and not (parts and is_loopback(parts[1] or parts[2])):
            return refusal(403, "Use localhost as the host, or start the server with a token.")
        if headers.get("origin", f"http://{host}").lower().partition("://")[2] != host:
            return refusal(403, "Pages of other sites may not call this server.")
        scheme, _, given = headers.get("authorization", "").partition(" ")
        is_right = scheme.lower() == "bearer" and compare_digest(
            given.encode(), self.token.encode()
        )
        if self.token and not is_right and not _OPEN.fullmatch(scope["path"]):
            detail = "Send the server's token as 'Authorization: Bearer TOKEN'."
            return refusal(401, detail, {"WWW-Authenticate": "Bearer"})
        return None


def is_loopback(host: str) -> bool:
    """Whether a host's name or address can only mean this machine."""
    try:
        return host.lower() == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False
