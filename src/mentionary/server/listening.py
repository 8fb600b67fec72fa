"""The socket, and uvicorn on it."""

import errno
import os
import socket
from collections.abc import Callable
from contextlib import suppress

import uvicorn
from starlette.types import ASGIApp

from mentionary.errors import MentionaryError
from mentionary.server.access import Token, is_loopback
from mentionary.server.interpreter import freeze_live_objects, shorten_switch_interval

_MIN_TOKEN_CHARACTERS = 16
_SECONDS_TO_FINISH = 30


def listen(host: str, port: int, token: str) -> socket.socket:
    """Take the address before any slow work, so that a refusal comes at once.

    Args:
        host: The address to bind.
        port: The port, or 0 for a free one.
        token: The server's secret, or "" for none.

    Returns:
        The bound socket, for `run`.

    Raises:
        MentionaryError: If the address is taken, or others can reach it and the token is weak.
    """
    advice = 'Make one with: python -c "import secrets; print(secrets.token_urlsafe())"'
    if not token and not is_loopback(host):
        raise MentionaryError(
            f"Other machines can reach {host!r}, so set MENTIONARY_TOKEN to a secret. {advice}"
        )
    if token and (len(token) < _MIN_TOKEN_CHARACTERS or not token.isascii()):
        raise MentionaryError(
            f"MENTIONARY_TOKEN needs {_MIN_TOKEN_CHARACTERS} ASCII characters or more. {advice}"
        )
    # Only where the protocol is named does asyncio send small answers without delay.
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    try:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name == "posix")
        listener.bind((host, port))
    except OSError as error:
        listener.close()
        flag = "--port" if error.errno in (errno.EADDRINUSE, errno.EACCES) else "--host"
        raise MentionaryError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Choose another {flag}."
        ) from error
    return listener


def run(app: ASGIApp, listener: socket.socket, token: Token, say: Callable[[str], None]) -> None:
    """Serve until Ctrl-C or SIGTERM, and then finish the requests in hand.

    Args:
        app: The server.
        listener: The socket from `listen`.
        token: Goes into the link if it was made for this run. The user's token stays out of logs.
        say: Gets the link.
    """
    config = uvicorn.Config(
        app, log_level="warning", ws="none", timeout_graceful_shutdown=_SECONDS_TO_FINISH
    )
    shorten_switch_interval()
    freeze_live_objects()
    listener.listen(config.backlog)
    host, port = listener.getsockname()[:2]
    address = f"[{host}]" if ":" in host else host
    query = "" if token.guards_api else f"?token={token.secret}"
    say(f"Serving on http://{address}:{port}/{query} until Ctrl-C.")
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
