"""A lexicon as a table: CSV or TSV in, TSV out."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from mentionary.errors import MentionaryError
from mentionary.formats.columns import ROLES, Layout, find_layout
from mentionary.formats.lines import Lines, open_lines
from mentionary.formats.table import Row, read_rows
from mentionary.lexicon import Entry, Lexicon
from mentionary.progress import Progress, counted, logger
from mentionary.text.folding import name_key

_ITEM = re.compile(r"(?:\\[\\|]|[^|])+")
_ESCAPED = re.compile(r"\\([\\|])")
_FORMULA = re.compile(r"'*[=+\-@]")
_ROWS_TO_GUESS_FROM = 2000
_YES, _NO = {"yes", "y", "x", "true", "1"}, {"no", "n", "false", "0"}


def read_lexicon(
    *paths: str | Path,
    columns: Mapping[str, str] | None = None,
    type: str | None = None,
    progress: Progress | None = None,
) -> Lexicon:
    """Read CSV or TSV files, or plain lists of names, into one lexicon.

    Args:
        columns: Overrides the guess, as in `{"name": "Drug", "type": "3"}`: a role and the header
            or number of its column.
        type: The type of entries that have none. By default it is the file's name.
    """
    entries: list[Entry] = []
    for path in map(Path, paths):
        entries += _read_table(path, columns or {}, type, progress or Progress())
    try:
        lexicon = Lexicon(entries)
    except MentionaryError as error:
        raise MentionaryError(f"{', '.join(map(str, paths))}: {error}") from error
    spellings: dict[str, str] = {}
    for name in lexicon.types:
        if (other := spellings.setdefault(name_key(name).strip(" ."), name)) != name:
            logger.warning("%r and %r are two types. Spell them alike if not.", other, name)
    return lexicon


def lexicon_lines(lexicon: Iterable[Entry]) -> Iterator[str]:
    """The lines of a TSV file that reads back the same, and is safe in a spreadsheet."""
    yield "\t".join(ROLES) + "\n"
    for entry in lexicon:
        lists = (_join(entry.synonyms), _join(entry.alt_ids))
        rulings = (_join(entry.forced), _join(entry.blocked))
        cells = (entry.id, entry.name, entry.type, *lists, entry.pronouns, *rulings)
        yield "\t".join(map(_protect, (*cells, entry.type_description))) + "\n"


def _read_table(
    path: Path, columns: Mapping[str, str], default_type: str | None, progress: Progress
) -> Iterator[Entry]:
    with open_lines(path) as lines:
        rows = list(read_rows(lines, path.suffix.lower()))
    sample = rows[:20] + rows[20 :: len(rows) // _ROWS_TO_GUESS_FROM + 1]
    try:
        layout = find_layout(sample, columns) if rows else None
    except MentionaryError as error:
        raise lines.error(str(error), rows[0].line) from error
    if layout is None or layout.first_row == len(rows):
        raise lines.error("the lexicon has no entries. Add a row for each name.")
    body = rows[layout.first_row :]
    width = len(layout.header) if layout.header else max(len(row.cells) for row in sample)
    progress.note(f"{lines.name}: {counted(len(body), 'row')}, read as {layout.describe(width)}.")
    if not default_type:
        default_type = "" if "type" in layout.columns else lines.stem
    return _entries(body, layout, width, default_type, lines)


def _entries(
    rows: list[Row], layout: Layout, width: int, default_type: str, lines: Lines
) -> Iterator[Entry]:
    def value(row: Row, role: str) -> str:
        return _unprotect(row.cell(layout.columns[role][0])) if role in layout.columns else ""

    def items(row: Row, role: str) -> tuple[str, ...]:
        cells = (_unprotect(row.cell(column)) for column in layout.columns.get(role, ()))
        return tuple(item for cell in cells if cell for item in _split(cell))

    for row in rows:
        if row.cells == layout.header:
            continue  # files that were joined end to end
        if any(row.cells[width:]):
            raise lines.error(
                f"the row has more than {width} cells. Quote a cell that holds the delimiter.",
                row.line,
            )
        name, kind = value(row, "name"), value(row, "type") or default_type
        if not name or not kind:
            missing = "type. Fill it in, or pass --type" if name else "name. Fill it in"
            raise lines.error(f"the row has no {missing}.", row.line)
        names = (" ".join(name.split()), *items(row, "synonyms"))
        forced, blocked = (_ruled(items(row, role), names) for role in ("force", "block"))
        if both := sorted({*forced} & {*blocked}):
            raise lines.error(f"{both[0]!r} is both forced and blocked. Keep one.", row.line)
        yield Entry(
            names[0],
            kind,
            value(row, "id"),
            synonyms=(*names[1:], *(other for other in forced if other not in names)),
            alt_ids=items(row, "alt_ids"),
            pronouns=value(row, "pronouns"),
            forced=forced,
            blocked=blocked,
            type_description=" ".join(value(row, "type_description").split()),
        )


def _ruled(cell: tuple[str, ...], names: tuple[str, ...]) -> tuple[str, ...]:
    """The names that a `force` or `block` cell means: those in it, or by a yes all of its row."""
    if len(cell) != 1 or cell[0] in names:
        return cell
    answer = cell[0].lower()
    return names if answer in _YES else () if answer in _NO else cell


def _split(cell: str) -> Iterator[str]:
    for line in cell.splitlines():
        parts = line.split("|")
        if "\\" in line:
            parts = [_ESCAPED.sub(r"\1", part) for part in _ITEM.findall(line)]
        yield from filter(None, map(str.strip, parts))


def _join(items: Iterable[str]) -> str:
    return "|".join(item.replace("\\", "\\\\").replace("|", "\\|") for item in items)


def _protect(cell: str) -> str:
    """A spreadsheet takes a leading apostrophe to mean text, where it would run a formula."""
    cell = " ".join(cell.split())
    cell = f"'{cell}" if _FORMULA.match(cell) else cell
    return '"{}"'.format(cell.replace('"', '""')) if '"' in cell else cell


def _unprotect(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
