"""Who may ask: the Host, the Origin and the token."""

import re
import secrets
from dataclasses import dataclass
from hmac import compare_digest
from ipaddress import ip_address
from typing import NamedTuple

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mentionary.server.responses import refusal

_HOST_HEADER = re.compile(r"(?:\[(?P<ipv6>[^]]+)]|(?P<name>[^:]+))(?::\d+)?")
# These paths say nothing of the model, the list or any text.
_OPEN_PATH = re.compile(r"/|/health|/docs|/openapi\.json|/static/.*")
_API_PATHS = ("/tag", "/lexicon.tsv")
_SECURITY_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


class Token(NamedTuple):
    """What a request must carry.

    Attributes:
        secret: The token itself.
        guards_api: Whether the API asks for it too. The page's own routes always do, since they
            show the user's texts and start processes.
    """

    secret: str
    guards_api: bool

    @classmethod
    def choose(cls, given: str) -> "Token":
        """The `given` token, which guards everything. For "", a random one for the page alone."""
        return cls(given or secrets.token_urlsafe(), guards_api=bool(given))


@dataclass
class Access:
    """Middleware that keeps other sites, and other users of the machine, from the user's data.

    While the API asks for no token, the Host must be loopback, which defeats DNS rebinding.
    Otherwise any name will do, since a browser never sends a bearer token by itself.

    Attributes:
        app: The application that is guarded.
        token: What a request must carry.
    """

    app: ASGIApp
    token: Token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_SECURITY_HEADERS)
            await send(message)

        refused = self._refusal(scope) if scope["type"] == "http" else None
        responder = refused or self.app
        await responder(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> Response | None:
        """The answer to a request that may not pass, or None if it may."""
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        if not self.token.guards_api and not _names_loopback(host):
            return refusal(403, "Use localhost as the host, or set MENTIONARY_TOKEN.")

        origin = headers.get("origin", f"http://{host}").lower()
        _, _, origin_host = origin.partition("://")
        if origin_host != host:
            return refusal(403, "Pages of other sites may not call this server.")

        if self._needs_token(scope["path"]) and not self._has_token(headers):
            detail = "Send the server's token as 'Authorization: Bearer TOKEN'."
            return refusal(401, detail, {"WWW-Authenticate": "Bearer"})
        return None

    def _needs_token(self, path: str) -> bool:
        if path.rstrip("/") in _API_PATHS:
            return self.token.guards_api
        return not _OPEN_PATH.fullmatch(path)

    def _has_token(self, headers: Headers) -> bool:
        scheme, _, given = headers.get("authorization", "").partition(" ")
        is_right = compare_digest(given.encode(), self.token.secret.encode())
        return is_right and scheme.lower() == "bearer"


def is_loopback(host: str) -> bool:
    """Whether the name or address `host` can only mean this machine."""
    try:
        return host.lower() == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def _names_loopback(host_header: str) -> bool:
    parts = _HOST_HEADER.fullmatch(host_header)
    return parts is not None and is_loopback(parts["ipv6"] or parts["name"])
