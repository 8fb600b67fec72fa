"""Making a record of a row whose text and id are in columns of the user's choice."""

import re
from collections.abc import Collection, Mapping
from typing import Any

from mentionary.errors import MentionaryError
from mentionary.formats.base.json_values import plain_value
from mentionary.formats.base.lines import Lines
from mentionary.formats.base.options import ChoiceError, ReadOptions
from mentionary.formats.base.table import squeeze

# Headers without case, spaces and punctuation: of who speaks, of who may, and of what is said.
SPEAKER = re.compile(
    r"(?:speakers?|spk|participant|character|talker|who)(?:name|label|id|role)?|spokenby|saidby"
)
AUTHOR = re.compile(r"(?:sender|from|author|user|role|party|person|actor)(?:name|id)?|name")
_SPEECH = re.compile(
    r"(?:utterance|speech|message|transcript|transcription|dialog|dialogue|content|sentence|said"
    r"|words|body)(?:text|body)?|whatwassaid|(?:spoken|line|turn)text|line"
)
_BETWEEN_COLUMNS = "\n\n"  # no mention or sentence runs across a blank line
# A column of such a name and type is the record's own field. Any other goes under `meta`.
_RECORD_FIELDS = {"turns": list, "mentions": list, "partial": bool}


def columns_as_record(row: Mapping[str, Any], options: ReadOptions) -> dict[str, Any]:
    """Pick a row's text and id, and put its other cells under `meta`.

    Args:
        row: The cells by header. Headers match whatever their case, spaces and punctuation.
        options: May name the columns. Several text columns are joined by a blank line, and
            `meta["text_columns"]` then gives the span of each.

    Raises:
        MentionaryError: If a column is missing, or one for the text holds something else.
    """
    cells = {header: _decoded(cell) for header, cell in row.items()}
    wanted = options.text_columns or [text_column(row) or "text"]
    text_headers = [find_column(name, row, "text_columns") for name in wanted]
    record: dict[str, Any] = {}

    other_headers = [header for header in cells if header not in text_headers]
    if options.id_column or "id" in map(squeeze, other_headers):
        id_header = find_column(options.id_column or "id", row, "id_column")
        record["id"] = _identifier(cells[id_header])
        if id_header not in text_headers:
            del cells[id_header]

    text = ""
    spans = {}
    for header in dict.fromkeys(text_headers):
        piece = _text_of(cells.pop(header), header)
        if not piece:
            continue
        if text:
            text += _BETWEEN_COLUMNS
        spans[header] = [len(text), len(text) + len(piece)]
        text += piece
    record["text"] = text

    for name, field_type in _RECORD_FIELDS.items():
        if isinstance(cells.get(name), field_type):
            record[name] = cells.pop(name)
    own_meta = cells.pop("meta") if isinstance(cells.get("meta"), dict) else {}
    record["meta"] = own_meta | cells
    if len(text_headers) > 1:
        record["meta"]["text_columns"] = spans
    return record


def text_column(headers: Collection[str]) -> str | None:
    """Guess which column holds the text.

    Args:
        headers: The headers of a table, or the fields of a record.

    Returns:
        The header "text" in any case. Failing that, beside a header for the speaker, the only one
        such as "Utterance". Otherwise None.
    """
    if "text" in headers:
        return "text"
    header_by_key: dict[str, str] = {}
    for header in headers:
        header_by_key.setdefault(squeeze(header), header)
    if "text" in header_by_key:
        return header_by_key["text"]

    speech_keys = [key for key in header_by_key if _SPEECH.fullmatch(key)]
    if len(speech_keys) > 1 and "line" in speech_keys:  # it is then the line's number
        speech_keys.remove("line")
    has_speaker = any(SPEAKER.fullmatch(key) or AUTHOR.fullmatch(key) for key in header_by_key)
    if has_speaker and len(speech_keys) == 1:
        return header_by_key[speech_keys[0]]
    return None


def describe_columns(headers: Collection[str], lines: Lines) -> None:
    """Note which of a table's columns hold the text and the id.

    Args:
        headers: The table's headers.
        lines: The file.
    """
    options = lines.options
    text_headers = options.text_columns or [text_column(headers) or "text"]
    id_header = options.id_column or _matching_header("id", headers)
    ids = f"ids from {id_header!r}" if id_header else "no id column"
    lines.found.remark(f"text from {' and '.join(map(repr, text_headers))}, {ids}")


def find_column(wanted: str, headers: Collection[str], option: str) -> str:
    """Find the header that a user means, whatever its case, spaces and punctuation.

    Args:
        wanted: What the user wrote.
        headers: The headers of the table.
        option: The argument of `read_documents` in which the user wrote it.

    Raises:
        ChoiceError: If there is no such header.
    """
    if wanted in headers:
        return wanted
    header = _matching_header(wanted, headers)
    if header is not None:
        return header
    flag = "--" + option.replace("_", "-").removesuffix("s")
    problem = f"there is no {wanted!r}. Pass {flag} with one of: {', '.join(headers)}."
    raise ChoiceError(problem, option, list(headers))


def _matching_header(wanted: str, headers: Collection[str]) -> str | None:
    for header in headers:
        if squeeze(header) == squeeze(wanted):
            return header
    return None


def _decoded(cell: Any) -> Any:
    """Bytes as text if they are UTF-8, since Hive and Impala write Parquet's strings so."""
    try:
        return cell.decode() if isinstance(cell, bytes) else cell
    except UnicodeDecodeError:
        return cell


def _text_of(cell: Any, header: str) -> str | None:
    if isinstance(cell, bytes):
        raise MentionaryError(f"{header!r} holds bytes that are not UTF-8. Save it as text.")
    text = plain_value(cell)
    if text is None or isinstance(text, str):
        return text
    raise MentionaryError(f"{header!r} must hold text, not {text!r:.60}.")


def _identifier(cell: Any) -> Any:
    value = plain_value(cell)
    if isinstance(value, float):  # a column of whole numbers with a gap in it holds floats
        return str(value).removesuffix(".0")
    return value
