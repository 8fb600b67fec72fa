"""JSON answers."""

import json
from collections.abc import Mapping

from pydantic import BaseModel
from starlette.responses import Response


class Refusal(BaseModel):
    """What is wrong, and what to do."""

    detail: str


def json_response(
    content: object, status: int = 200, headers: Mapping[str, str] | None = None
) -> Response:
    """Make a JSON answer in UTF-8. Half an emoji from the request stays escaped.

    Args:
        content: What `json.dumps` takes.
        status: The HTTP status.
        headers: Further headers.
    """
    body = json.dumps(content, ensure_ascii=False, allow_nan=False)
    return Response(body.encode(errors="backslashreplace"), status, headers, "application/json")


def refusal(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    """Make an error answer with this `status`, whose body is a `Refusal` with this `detail`."""
    return json_response({"detail": detail}, status, headers)
