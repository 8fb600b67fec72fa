"""A list of names as people type or paste it: one a line, with bullets, numbers and headings."""

import re
from collections.abc import Sequence

from mentionary.formats.base.lines import Lines
from mentionary.formats.base.table import Row, unprotect
from mentionary.formats.lexicon.headers import header_roles, is_header_word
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
_TITLE = re.compile(r"(?i:list of .+|\w+_names?)|[A-Z].* (?i:list|names?)")
_COLUMN_BREAK = re.compile(r"[,;:] | [-–—=] | {2}")
# Words for kinds of things, as they head a column, and words that may stand beside them.
_KINDS = frozenset(
    name_key(
        """accessory allergen animal asset attendee brand character chemical city client company
        competitor component condition contact country customer device diagnosis diagnoses disease
        disorder drug employee entity entry equipment fault food gene glossary ingredient inventory
        item keyword label language list location material medication medicine meds member name
        organisation participant part people person phrase place problem procedure product protein
        skill software speaker species staff substance supplier symptom technology term title tool
        topic treatment value vendor vocabulary word"""
    ).split()
)
_FILLERS = frozenset(
    name_key(
        """all and approved common current find for full important key known main master my of our
        required spare technical the to top & / ( ) s"""
    ).split()
)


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
    headings |= _above_items(markers, rows) - rules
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
        stands_apart = numbers[1] > numbers[0] + 1 and numbers[-1] - numbers[1] == len(below) - 1
        is_styled, is_plural = _is_styled_apart(text, below), text[-1] in "sS"
        is_the_type = name_key(text) in (name_key(kind), name_key(lines.stem.replace("_", " ")))
        # A spreadsheet has a header as a rule, but in a typed list "Jenkins" may just come first.
        is_sheet = lines.suffix in (".csv", ".tsv", ".xlsx")
        if (
            (_names_a_kind(text) and not any(map(_names_a_kind, below[_TITLE_LINES - 1 :])))
            or (is_the_type and (is_plural or is_sheet))
            or (is_styled and is_plural and is_sheet)
            or (stands_apart and len(below) > 1)
        ):
            lines.warn_once(f"{text!r:.60} is read as a heading. {_AS_IT_STANDS}", numbers[0])
            continue
        if is_styled:
            problem = f"{text!r:.60} is read as a name. If it is a heading, end it with a colon."
            lines.warn_once(problem, numbers[0])
        return kept[:position]
    return kept[:_TITLE_LINES]


def _names_a_kind(text: str) -> bool:
    """Whether a line is one such as "Medications", "Spare parts" or "List of birds"."""
    words = [word for word in name_key(text.replace("_", " ")).split() if not word.isdecimal()]
    return bool(_TITLE.fullmatch(text)) or (
        not _KINDS.isdisjoint(words) and set(words) <= _KINDS | _FILLERS
    )


def _is_styled_apart(text: str, below: list[str]) -> bool:
    """Whether only this line starts with a capital, or only it is a long word in capitals."""
    if len(below) < 2:
        return False
    if text.isupper():
        return len(text) > 5 and not any(other.isupper() and len(other) > 5 for other in below)
    return text[0].isupper() and not any(other[:2].istitle() for other in below)


def _warn_of_columns(names: list[str], rows: Sequence[Row], lines: Lines) -> None:
    """ "Bearing, ball" is one name, and "aspirin, Drug" is not. Only the user can tell."""
    broken = [name for name in names if _COLUMN_BREAK.search(name)]
    if 3 * len(broken) > 2 * len(names):
        lines.warn_once(
            f"each line is read as one name, such as {broken[0]!r:.60}. If it holds more, put each "
            "name on a line, or part the columns by tabs under a header (name, type, synonyms).",
            rows[0].line,
        )
