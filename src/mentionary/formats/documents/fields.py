"""Making a record of a row whose text is in columns of the user's choice."""

import re
from collections.abc import Collection, Mapping
from typing import Any

from mentionary.errors import MentionaryError
from mentionary.formats.base.json_values import plain_value
from mentionary.formats.base.lines import Lines
from mentionary.formats.base.options import ChoiceError, ReadOptions
from mentionary.formats.base.table import squeeze

_BETWEEN_COLUMNS = "\n\n"  # no mention or sentence runs across a blank line
_KEPT = {"turns": list, "mentions": list, "partial": bool}
# Headers, without case, spaces and punctuation.
SPEAKER = re.compile(
    r"(?:speakers?|spk|participant|character|talker|who)(?:name|label|id|role)?|spokenby|saidby"
)
AUTHOR = re.compile(r"(?:sender|from|author|user|role|party|person|actor)(?:name|id)?|name")
_SPEECH = re.compile(
    r"(?:utterance|speech|message|transcript|transcription|dialog|dialogue|content|sentence|said"
    r"|words|body)(?:text|body)?|whatwassaid|(?:spoken|line|turn)text|line"
)


def columns_as_record(row: Mapping[str, Any], options: ReadOptions) -> dict[str, Any]:
    """Pick a row's text and id, and put its other cells under `meta`.

    Args:
        row: The cells by header. Headers match whatever their case, spaces and punctuation.
        options: May name the columns. Several text columns are joined by a blank line, and
            `meta["text_columns"]` then gives the span of each.

    Raises:
        MentionaryError: A column is missing, or one for the text holds something else.
    """
    others = {name: _decoded(cell) for name, cell in row.items()}
    wanted = options.text_columns or [text_column(row) or "text"]
    names = [find_column(name, row, "text_columns") for name in wanted]
    record: dict[str, Any] = {}
    if options.id_column or any(squeeze(name) == "id" for name in others if name not in names):
        name = find_column(options.id_column or "id", row, "id_column")
        record["id"] = _identifier(plain_value(others[name] if name in names else others.pop(name)))
    text, spans = "", {}
    for name in dict.fromkeys(names):
        if isinstance(cell := others.pop(name), bytes):
            raise MentionaryError(f"{name!r} holds bytes that are not UTF-8. Save it as text.")
        if not isinstance(cell := plain_value(cell), str | None):
            raise MentionaryError(f"{name!r} must hold text, not {cell!r:.60}.")
        if cell:
            text += (text and _BETWEEN_COLUMNS) + cell
            spans[name] = [len(text) - len(cell), len(text)]
    record["text"] = text
    record |= {n: others.pop(n) for n, kind in _KEPT.items() if isinstance(others.get(n), kind)}
    meta = others.pop("meta") if isinstance(others.get("meta"), dict) else {}
    return record | {"meta": meta | others | ({"text_columns": spans} if len(names) > 1 else {})}


def text_column(headers: Collection[str]) -> str | None:
    """The header that is "text", or else, beside one for a speaker, one such as "Utterance"."""
    if "text" in headers:
        return "text"
    squeezed = {squeeze(header): header for header in reversed(list(headers))}
    if "text" in squeezed:
        return squeezed["text"]
    speech = [name for name in squeezed if _SPEECH.fullmatch(name)]
    speech = [name for name in speech if name != "line"] or speech  # it may be a line's number
    has_speaker = any(SPEAKER.fullmatch(name) or AUTHOR.fullmatch(name) for name in squeezed)
    return squeezed[speech[0]] if has_speaker and len(speech) == 1 else None


def describe_columns(headers: Collection[str], lines: Lines) -> None:
    """Note which of a table's columns hold the text and the id."""
    options = lines.options
    texts = options.text_columns or [text_column(headers) or "text"]
    identifier = options.id_column or next((name for name in headers if squeeze(name) == "id"), "")
    ids = f"ids from {identifier!r}" if identifier else "no id column"
    lines.found.remark(f"text from {' and '.join(map(repr, texts))}, {ids}")


def find_column(wanted: str, headers: Collection[str], option: str) -> str:
    """The header that a user means by `wanted`.

    Raises:
        ChoiceError: There is none. `option` is the argument of `read_documents` that named it.
    """
    if wanted in headers:
        return wanted
    for name in headers:
        if squeeze(name) == squeeze(wanted):
            return name
    flag = f"--{option.replace('_', '-').removesuffix('s')}"
    problem = f"there is no {wanted!r}. Pass {flag} with one of: {', '.join(headers)}."
    raise ChoiceError(problem, option, list(headers))


def _decoded(cell: Any) -> Any:
    """Hive and Impala write Parquet's strings as plain bytes."""
    try:
        return cell.decode() if isinstance(cell, bytes) else cell
    except UnicodeDecodeError:
        return cell


def _identifier(cell: Any) -> Any:
    """A column of whole numbers with a gap in it holds floats."""
    return str(cell).removesuffix(".0") if isinstance(cell, float) else cell
