"""Tables and records with a speaker column, whose rows are the turns of conversations."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from mentionary.document import Document
from mentionary.formats.base.lines import Lines
from mentionary.formats.base.notes import Findings
from mentionary.formats.base.options import ChoiceError, ReadOptions
from mentionary.formats.base.table import squeeze
from mentionary.formats.conversation.embedded import with_turns
from mentionary.formats.conversation.turns import CLOCK, Cue, from_cues, seconds
from mentionary.formats.documents.fields import AUTHOR, SPEAKER, find_column
from mentionary.utils.chunks import split_head

# These patterns match headers without case, spaces and punctuation.
_KEY = "(?:id|sid|uuid|no|nr|num|number|ref|reference|key|code|name|title)"
_CONVERSATION = re.compile(
    r"(?:call|conv|convo|conversation|session|meeting|chat|thread|ticket|case|interview|interaction"
    rf"|hearing|encounter|season|episode|scene|file|recording){_KEY}?"
    rf"|(?:dialog|dialogue|transcript|doc|document|contact){_KEY}"
)
_START = re.compile(r"(?:start|begin)(?:time|sec|seconds)?|time|timestamp|timecode")
_END = re.compile(r"(?:end|stop)(?:time|sec|seconds)?")

_TIME = re.compile(rf"{CLOCK}|\d{{1,12}}(?:[.,]\d{{1,20}})?")
_MAX_KEY_COLUMNS = 4  # that name a conversation together, as season, episode and scene do
_HEAD_ROWS = 100  # in which a speaker column is looked for, since a record may leave a field out


def group_rows(rows: Iterable[Document], lines: Lines) -> Iterator[Document]:
    """Join the rows of a file into conversations, if they are turns.

    They are turns if the caller names a column for the speaker or the conversation, or expects
    dialogue and a header says who speaks. The rows of a conversation need not stand together, so
    the file is then held in memory.

    Args:
        rows: A document for each row, with its other columns under `meta`.
        lines: The file, with the caller's options.

    Yields:
        The conversations in the order of their first rows, or else the rows as they are. A column
        that has one value throughout a conversation goes under its `meta`.

    Raises:
        MentionaryError: A column that the caller named is missing.
    """
    options = lines.options
    is_asked = bool(options.speaker_column or options.conversation_column)
    expects_turns = is_asked or options.dialogue
    head, rest = split_head(rows, _HEAD_ROWS if expects_turns else 1)
    try:
        speaker_column = _speaker_column(head, options)
        if speaker_column and expects_turns:
            head += rest
            if not _has_offsets(head):
                yield from _conversations(head, speaker_column, options, lines.found, lines.name)
                return
    except ChoiceError as error:
        raise lines.error(error.for_command(), 1) from error
    if is_asked and head:
        lines.warn_once("the records have turns or mentions, so they are not joined.", 1)
    elif speaker_column and not options.dialogue:
        hint = f"--speaker-column {speaker_column!r} would join them"
        lines.found.remark(f"a document a row, but {hint}")
    yield from chain(head, rest)


def group_records(rows: Iterable[Document], *, has_id_column: bool) -> Iterator[Document]:
    """Join the rows of a frame, or a caller's records, into conversations if they are turns.

    A caller expects one result a row, so a "user" or an "author" says who speaks only beside a
    column for the conversation.

    Args:
        rows: A document for each row, with its other columns under `meta`.
        has_id_column: False if the ids are a frame's index, whose repeats group nothing.

    Yields:
        The conversations in the order of their first rows, or else the rows as they are.
    """
    head, rest = split_head(rows, 1)
    columns = _columns(head)
    speaker_columns = _matching(SPEAKER, columns)
    if not speaker_columns and _matching(_CONVERSATION, columns):
        speaker_columns = _matching(AUTHOR, columns)
    if not speaker_columns or _has_offsets(head) or _holds_transcript(head[0]):
        yield from chain(head, rest)
        return
    all_rows = [*head, *rest]
    if _has_offsets(all_rows):
        yield from all_rows
        return
    if not has_id_column and len(all_rows) > 1:
        all_rows = [replace(row, id=None) for row in all_rows]
    speaker_column = _preferring_names(speaker_columns)
    only_id = all_rows[0].id if len(all_rows) == 1 else None
    yield from _conversations(all_rows, speaker_column, ReadOptions(), Findings(), only_id)


def _has_offsets(rows: Sequence[Document]) -> bool:
    return any(row.turns or row.labelled for row in rows)


def _holds_transcript(row: Document) -> bool:
    """Whether a row is a whole conversation, as in a table of interviews and their participants."""
    return len(with_turns(row).turns) > 1


def _columns(rows: Sequence[Document]) -> list[str]:
    """The names of the columns that any of the rows has, in order."""
    return list(dict.fromkeys(chain.from_iterable(row.meta for row in rows)))


def _speaker_column(head: Sequence[Document], options: ReadOptions) -> str | None:
    """The column that says who speaks, judged by the first rows, or None if there is none."""
    if not head or _has_offsets(head):
        return None
    columns = _columns(head)
    if options.speaker_column:
        return find_column(options.speaker_column, columns, "speaker_column")
    candidates = _matching(SPEAKER, columns)
    author_columns = _matching(AUTHOR, columns)
    if options.conversation_column:
        candidates = candidates or author_columns
        return _preferring_names(candidates or [find_column("speaker", columns, "speaker_column")])
    if not candidates and author_columns and _is_chat(head, author_columns[0]):
        candidates = author_columns
    if not candidates or _holds_transcript(head[0]):
        return None
    return _preferring_names(candidates)


def _is_chat(head: Sequence[Document], author_column: str) -> bool:
    """Whether authors take turns, and the other columns are those of a chat, not of reviews."""
    columns = _columns(head)
    authors = {_cell(row, author_column) for row in head}
    has_returning_author = len(authors) < len(head)
    has_chat_column = bool(_matching(_CONVERSATION, columns) or _matching(_START, columns))
    return has_returning_author and (has_chat_column or len(columns) == 1)


def _preferring_names(speaker_columns: Sequence[str]) -> str:
    """The first column that holds speakers' names, or else the first that holds ids or roles."""
    return min(speaker_columns, key=lambda name: squeeze(name).endswith(("id", "role")))


def _conversations(
    rows: Sequence[Document],
    speaker_column: str,
    options: ReadOptions,
    found: Findings,
    default_id: str | None,
) -> Iterator[Document]:
    """Join rows into conversations. `default_id` is for one that no column names."""
    columns = _columns(rows)
    start_column = _time_column(_START, columns, rows[0])
    end_column = _time_column(_END, columns, rows[0])
    key_columns = _key_columns(rows, columns, options)
    _describe(rows, speaker_column, key_columns, found)
    used_columns = {speaker_column, start_column, end_column, "text_columns"}
    for key, members in _grouped(rows, key_columns).items():
        cues = []
        for row in members:
            times = _seconds(row, start_column), _seconds(row, end_column)
            cues.append(Cue(_cell(row, speaker_column), row.text, *times))
        conversation = from_cues(cues, "/".join(key) or default_id, found)
        fields = _constant_fields(members, used_columns, found)
        yield replace(conversation, meta=fields | conversation.meta)


def _describe(
    rows: Sequence[Document], speaker_column: str, key_columns: Sequence[str], found: Findings
) -> None:
    """Note how the rows are joined, and how many of them lack a speaker or a text."""
    found.remark(f"speakers from {speaker_column!r}")
    if key_columns:
        found.remark(f"a conversation for each {' and '.join(map(repr, key_columns))}")
    else:
        found.remark("one conversation, as no column groups the rows")
    with_text = [row for row in rows if row.text]
    without_speaker = sum(not _cell(row, speaker_column) for row in with_text)
    if without_speaker:
        found.count("row| with no speaker", without_speaker)
    found.skip("row| with no text", len(rows) - len(with_text))


def _key_columns(rows: Sequence[Document], columns: list[str], options: ReadOptions) -> list[str]:
    """The columns that together name a row's conversation. Ids that repeat may stand for one."""
    wanted = options.conversation_column
    if wanted:
        is_id = squeeze(wanted) == squeeze(options.id_column or "id") and wanted not in columns
        return ["id"] if is_id else [find_column(wanted, columns, "conversation_column")]
    named = _matching(_CONVERSATION, columns)
    if named:
        return named[:_MAX_KEY_COLUMNS]
    id_counts = Counter(row.id for row in rows if row.id)
    return ["id"] if max(id_counts.values(), default=0) > 1 else []


def _grouped(
    rows: Sequence[Document], key_columns: Sequence[str]
) -> dict[tuple[str, ...], list[Document]]:
    """The rows of each conversation, by the cells that name it."""
    groups: dict[tuple[str, ...], list[Document]] = {}
    key_cells = dict.fromkeys(key_columns, "")
    for row in rows:
        for column in key_columns:
            # A spreadsheet may name a call only in its first row.
            key_cells[column] = _cell(row, column) or key_cells[column]
        groups.setdefault(tuple(key_cells.values()), []).append(row)
    return groups


def _constant_fields(
    rows: Sequence[Document], used_columns: set[str], found: Findings
) -> dict[str, Any]:
    """The unused columns that have one value throughout a conversation, with that value."""
    first_values: dict[str, Any] = {}
    varying: dict[str, None] = {}  # an ordered set
    for row in rows:
        for name, value in row.meta.items():
            if name in used_columns or value in (None, ""):
                continue
            if first_values.setdefault(name, value) != value:
                varying[name] = None
    found.name("column| left out for changing within a conversation", varying)
    return {name: value for name, value in first_values.items() if name not in varying}


def _matching(pattern: re.Pattern[str], columns: Iterable[str]) -> list[str]:
    return [name for name in columns if pattern.fullmatch(squeeze(name))]


def _time_column(pattern: re.Pattern[str], columns: list[str], first_row: Document) -> str:
    """The first column whose header matches and whose first cell is a time, or ""."""
    for name in _matching(pattern, columns):
        if _seconds(first_row, name) is not None:
            return name
    return ""


def _cell(row: Document, column: str) -> str:
    """A cell as one line of text. A list of speakers becomes a joint label."""
    value = row.meta.get(column, row.id if column == "id" else None)
    texts = []
    for item in value if isinstance(value, list) else [value]:
        if item is not None:
            single_spaced = " ".join(str(item).split())
            texts.append(single_spaced.removesuffix(":"))
    return " & ".join(texts)


def _seconds(row: Document, column: str) -> float | None:
    cell = str(row.meta.get(column))
    return seconds(cell) if _TIME.fullmatch(cell) else None
