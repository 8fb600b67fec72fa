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
    """A JSON answer in UTF-8, in which half an emoji from the request stays escaped."""
    body = json.dumps(content, ensure_ascii=False, allow_nan=False)
    return Response(body.encode(errors="backslashreplace"), status, headers, "application/json")


def refusal(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    """An error, in the shape of `Refusal`."""
    return json_response({"detail": detail}, status, headers)
