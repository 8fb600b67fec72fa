"""JSON answers."""

import json
from collections.abc import Mapping

from starlette.responses import Response


def json_response(
    content: object, status: int = 200, headers: Mapping[str, str] | None = None
) -> Response:
    """UTF-8, in which half an emoji from the request stays escaped."""
    body = json.dumps(content, ensure_ascii=False, allow_nan=False)
    return Response(body.encode(errors="backslashreplace"), status, headers, "application/json")


def refusal(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    """Every error has this one shape."""
    return json_response({"detail": detail}, status, headers)
