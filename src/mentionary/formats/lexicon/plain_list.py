"""A list of names as people type or paste it: one a line, with bullets, numbers and headings."""

import re
from collections.abc import Sequence

from mentionary.formats.base.lines import Lines
from mentionary.formats.base.table import Row, unprotect
from mentionary.formats.lexicon.headers import header_roles, is_header_word, names_a_kind
from mentionary.formats.lexicon.markers import marker_lengths
from mentionary.text.normalisation import name_key

_AS_IT_STANDS = "To take each line as it stands, pass --column name=1."
_TITLE_LINES = 3
_SAMPLE = 200  # lines that show how a list is written
_EDGES = frozenset("-=_*~`#/\"'“[]:：,;")  # a line that starts and ends otherwise needs no care
_RULE = re.compile(r"[-=_*~]{3,}+|```\w*|[-*\[\]]")
_HEADING = re.compile(r"(?:#{1,6}|//)\s.*|.*[:：][*_]{0,2}|--.+--|==.+==")
_WRAPPED = re.compile(r"\*\*([^*]+)\*\*|`([^`]+)`|\"([^\"]+)\"|'([^']+)'|“([^”]+)”")
_MARKER_CELL = re.compile(r"[^\w\s]\ufe0f?|o|\(?\w{1,4}[.)]")
_PLURAL = re.compile(r"(?i)[a-z]{2}[^\W\daiosu]s$")
_COLUMN_BREAK = re.compile(r"[,;:] | [-–—=] | {2}")


def list_items(rows: Sequence[Row]) -> list[str] | None:
    """The text of each row, or None if the rows are a table.

    A word processor puts a tab after a bullet, and an indented item is as good as a bulleted one.
    """
    items = []
    for row in rows:
        if len(row.cells) == 1:
            items.append(row.cells[0])
            continue
        first, *others = filter(None, row.cells)
        if len(others) > 1 or (others and not _MARKER_CELL.fullmatch(first)):
            return None
        is_indented = not others and not row.cells[0] and rows[0].cells[0]
        items.append("\t".join(["•"] * bool(is_indented) + [first, *others]))
    paired = [
        index for index, item in enumerate(items) if "\t" in item and len(rows[index].cells) > 1
    ]
    return items if not paired or marker_lengths(items).keys() >= set(paired) else None


def read_names(items: list[str], rows: Sequence[Row], lines: Lines, kind: str) -> list[str]:
    """The names of a plain list. What is left out is noted, and what is in doubt gets a warning.

    Args:
        items: What `list_items` gave for the rows.
        rows: They tell where lines are blank.
        lines: The file, for notes and warnings.
        kind: The type of the entries. A first line that says the same is a heading.
    """
    markers = marker_lengths(items)
    texts = items.copy()
    for index, length in markers.items():
        texts[index] = texts[index][length:]
    if markers:
        lines.found.remark("bullets and numbers are no part of a name")
    edged = [i for i, text in enumerate(texts) if text[0] in _EDGES or text[-1] in _EDGES]
    rules = {index for index in edged if _RULE.fullmatch(texts[index])}
    headings = {index for index in edged if _HEADING.fullmatch(texts[index])} - rules
    headings |= {i - 1 for i in rules if i and _is_underline(i, texts, rows)}
    if unmarked := _above_items(markers, rows) - rules - headings:
        _warn_of_heading(texts[min(unmarked)], rows[min(unmarked)].line, lines)
        headings |= unmarked
    for index in edged:
        texts[index] = _unwrapped(texts[index])
    left_out = headings | rules
    kept = [index for index in range(len(texts)) if index not in left_out and texts[index]]
    titles = _titles(kept[:_SAMPLE], texts, rows, markers, lines, kind)
    lines.found.name("heading| left out", (items[i] for i in sorted(headings.union(titles))))
    header = next((texts[index] for index in titles if is_header_word(texts[index])), None)
    names = [texts[index] for index in kept[len(titles) :] if texts[index] != header]
    if len(names) == 1 and len(parts := re.split(r"[,;] +", names[0])) > 2:
        lines.warn_once(f"the line is read as {len(parts)} names. {_AS_IT_STANDS}", rows[-1].line)
        return [_unwrapped(part.removeprefix("and ").strip("[]")) or part for part in parts]
    if names:
        lines.found.remark(f"the first name is {names[0]!r:.60}")
    _warn_of_columns(names[:_SAMPLE], rows, lines)
    return [" ".join(name.split()) for name in names]


def _is_underline(index: int, texts: list[str], rows: Sequence[Row]) -> bool:
    """Whether a rule underlines the first line of a section, and does not just part two names."""
    above = index - 1
    opens = above == 0 or rows[above].line > rows[above - 1].line + 1
    return opens and texts[index].startswith(("--", "==")) and index + 1 < len(texts)


def _above_items(markers: dict[int, int], rows: Sequence[Row]) -> set[int]:
    """In a list of marked items, the lines without a marker that open a run of them."""
    if 2 * len(markers) < len(rows):
        return set()
    above = {index - 1 for index in markers if index and index - 1 not in markers}
    opening = {i for i in above if i == 0 or rows[i].line > rows[i - 1].line + 1}
    top = set(range(min(markers))) if min(markers) <= _TITLE_LINES else set()
    # Where the first run has a heading, so have the others.
    return top | (above if top else opening)


def _unwrapped(text: str) -> str:
    """A name without the quotes, stars or last comma that it had in code or in Markdown."""
    text = unprotect(text).rstrip(",; ")
    match = _WRAPPED.fullmatch(text)
    return "".join(match.groups("")).strip() if match else text


def _titles(
    kept: list[int],
    texts: list[str],
    rows: Sequence[Row],
    markers: dict[int, int],
    lines: Lines,
    kind: str,
) -> list[int]:
    """The first of the `kept` lines, as far as they are a title or a header and no names."""
    for position, index in enumerate(kept[:_TITLE_LINES]):
        text, below = texts[index], [texts[later] for later in kept[position + 1 :]]
        if index not in markers and is_header_word(text) and header_roles([text]) == ["name"]:
            return kept[: position + 1]
        if index in markers or not below:
            return kept[:position]
        numbers = [rows[later].line for later in kept[position:]]
        has_gap = numbers[1] > numbers[0] + 1 and numbers[-1] - numbers[1] == len(below) - 1
        if _is_heading(text, below, has_gap, lines, kind):
            _warn_of_heading(text, numbers[0], lines)
            continue
        if _is_styled_apart(text, below) or (text[0].isupper() and _is_only_plural(text, below)):
            problem = f"{text!r:.60} is read as a name. If it is a heading, end it with a colon."
            lines.warn_once(problem, numbers[0])
        return kept[:position]
    return kept[:_TITLE_LINES]


def _is_heading(text: str, below: list[str], has_gap: bool, lines: Lines, kind: str) -> bool:
    """Its words may show that a first line is a heading. Its looks need a second sign.

    "Jenkins" may just come first, but not also be the only plural, in a spreadsheet.
    """
    is_sheet = lines.suffix in (".csv", ".tsv", ".xlsx")
    is_the_type = name_key(text) in (name_key(kind), name_key(lines.stem.replace("_", " ")))
    looks = _is_styled_apart(text, below) + _is_only_plural(text, below)
    return (
        is_header_word(text)
        or (names_a_kind(text) and not any(map(names_a_kind, below[_TITLE_LINES - 1 :])))
        or (is_the_type and (is_sheet or _is_plural(text)))
        or (_is_plural(text) and looks + is_sheet > 1)
        or (has_gap and len(below) > 1 and (looks > 0 or text.count(" ") > 1))
    )


def _warn_of_heading(text: str, line: int, lines: Lines) -> None:
    lines.warn_once(f"{text!r:.60} is read as a heading. {_AS_IT_STANDS}", line)


def _is_plural(text: str) -> bool:
    return text.count(" ") < 2 and bool(_PLURAL.search(text))


def _is_only_plural(text: str, below: list[str]) -> bool:
    return _is_plural(text) and 4 * sum(map(_is_plural, below)) < len(below) - 1


def _is_styled_apart(text: str, below: list[str]) -> bool:
    """Whether only this line starts with a capital, or only it is a long word in capitals."""
    if len(below) < 2:
        return False
    if text.isupper():
        return len(text) > 5 and not any(other.isupper() and len(other) > 5 for other in below)
    return text[0].isupper() and not any(other[:2].istitle() for other in below)


def _warn_of_columns(names: list[str], rows: Sequence[Row], lines: Lines) -> None:
    """Only the user can tell that "Bearing, ball" is one name, and "aspirin, Drug" is not."""
    broken = [name for name in names if _COLUMN_BREAK.search(name)]
    if 3 * len(broken) > 2 * len(names):
        lines.warn_once(
            f"each line is read as one name, such as {broken[0]!r:.60}. If it holds more, put each "
            "name on a line, or part the columns by tabs under a header (name, type, synonyms).",
            rows[0].line,
        )
