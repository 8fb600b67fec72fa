"""Making a record of a row whose text is in columns of the user's choice."""

from collections.abc import Mapping
from typing import Any

from mentionary.errors import MentionaryError
from mentionary.formats.base.json_values import plain_value
from mentionary.formats.base.options import ReadOptions
from mentionary.formats.base.table import squeeze

_BETWEEN_COLUMNS = "\n\n"  # no mention or sentence runs across a blank line
_KEPT = {"turns": list, "mentions": list, "partial": bool}


def columns_as_record(row: Mapping[str, Any], options: ReadOptions) -> dict[str, Any]:
    """Several text columns are joined, and `meta` says where each stands in the text."""
    others = dict(row)
    names = [_find(name, row, "--text-column") for name in options.text_columns or ["text"]]
    text, spans = "", {}
    for name in dict.fromkeys(names):
        cell = plain_value(others.pop(name))
        if not isinstance(cell, str | None):
            raise MentionaryError(f"{name!r} must hold text, not {cell!r:.60}.")
        if cell:
            text += (text and _BETWEEN_COLUMNS) + cell
            spans[name] = [len(text) - len(cell), len(text)]
    record: dict[str, Any] = {"text": text}
    if options.id_column or any(squeeze(name) == "id" for name in others):
        name = _find(options.id_column or "id", row, "--id-column")
        others.pop(name, None)
        record["id"] = _identifier(plain_value(row[name]))
    record |= {n: others.pop(n) for n, kind in _KEPT.items() if isinstance(others.get(n), kind)}
    meta = others.pop("meta") if isinstance(others.get("meta"), dict) else {}
    return record | {"meta": meta | others | ({"text_columns": spans} if len(names) > 1 else {})}


def _find(wanted: str, row: Mapping[str, Any], flag: str) -> str:
    if wanted in row:
        return wanted
    for name in row:
        if squeeze(name) == squeeze(wanted):
            return name
    raise MentionaryError(f"there is no {wanted!r}. Pass {flag} with one of: {', '.join(row)}.")


def _identifier(cell: Any) -> Any:
    """A column of whole numbers with a gap in it holds floats."""
    return str(cell).removesuffix(".0") if isinstance(cell, float) else cell
