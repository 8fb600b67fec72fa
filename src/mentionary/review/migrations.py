"""Bringing a decisions file of an earlier release up to today's format.

No other module knows an older format. `tests/fixtures/` has a file of each version.

| Version | What it added |
|---|---|
| 1 | Decisions on spellings: "new", "synonym" and "reject" |
| 2 | "no_entry" and "no_name" |
| 3 | Assertions, passages and `made_for`. "reject" became "no_name" with `one_type` |
"""

import json

FORMAT_VERSION = 3


def migrate(content: bytes, version: int) -> bytes:
    """The content of a decisions file in today's format.

    Args:
        content: A JSON object. Whatever is malformed in it is left for the reader to report.
        version: Its `format_version`, which is at most today's.
    """
    if version == FORMAT_VERSION:
        return content
    stored = json.loads(content)
    decisions = stored.get("decisions")
    if isinstance(decisions, list):
        stored["decisions"] = [_without_reject(decision) for decision in decisions]
    stored["format_version"] = FORMAT_VERSION
    return json.dumps(stored).encode()


def _without_reject(decision: object) -> object:
    """In versions 1 and 2, "reject" blocks a name for the type that it was found under."""
    if isinstance(decision, dict) and decision.get("action") == "reject":
        return decision | {"action": "no_name", "one_type": True}
    return decision
