"""Finding the delimiter of a table, below any comments, titles and Markdown at its top.

`csv.Sniffer` will not do: it knows no title rows, and it cuts a plain list of names at its spaces.
"""

import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from mentionary.formats.base.lines import Lines

HeaderTest = Callable[[list[str]], bool]  # whether a row of cells is the table's header

TITLE_ROWS = 10  # how far down a header may stand
QUOTED = re.compile(r'"(?:[^"]++|"")*+"')
CODE_FENCE = re.compile(r"(?:```|~~~)\w*")
# The commas of "1,2-dichloroethane", "N,N'-dimethylurea" and "10,000 Maniacs" part no cells.
_LOCANT = r"(?:\d{1,2}[a-zA-Z]?|[NOSomp])['′]*"  # a position in a molecule
COMMA_IN_A_NAME = re.compile(
    rf"(?<!\w)(?:{_LOCANT},){{1,12}}{_LOCANT}\)?-(?=[^\W\d]|[(\[])"
    r"|(?<![\w,])\d{1,3}(?:,000){1,3}(?= \w)"
)

_DELIMITERS = "\t;,|"  # the earlier wins a tie
_BLANK_LINE = "\n"
_MAX_NAME_LENGTH = 2000
_QUOTED_CELL = re.compile(rf"(?<![^\t;,|\r\n]) *{QUOTED.pattern}")
_EXCEL_HINT = re.compile(r'"?sep=(?P<delimiter>[^"\w\r\n])"?[\t;,]*', re.IGNORECASE)
_COMMENT = re.compile(r'"?#(?: .*|"?[\s;,]*)', re.DOTALL)
_MARKDOWN_RULE = re.compile(r"\|? *:?-+:? *(?:\| *:?-+:? *)*\|?\s*")


class TableTop(NamedTuple):
    """What the first lines of a table show.

    Attributes:
        lines: The first lines. A line that is no row is blank, so that the rest keep their numbers.
        delimiter: The character between two cells.
        is_fenced: Whether the table stands in a Markdown code fence, which closes further down.
    """

    lines: list[str]
    delimiter: str
    is_fenced: bool


def inspect_top(first_lines: list[str], lines: Lines, is_header: HeaderTest) -> TableTop:
    """Find a table's delimiter, and blank the lines at its top that are no rows.

    Args:
        first_lines: The file's first lines.
        lines: The file, for its extension and its note.
        is_header: Whether a row is the header, which may be written as a comment.
    """
    top = first_lines.copy()
    hint = _EXCEL_HINT.fullmatch(top[0].strip("\r\n ")) if top else None
    if hint:
        top[0] = _BLANK_LINE
    _blank_comments(top, lines, is_header)
    fence = _opening_fence(top, is_header)
    is_fenced = fence is not None
    if fence is not None:
        top[fence] = _BLANK_LINE

    if hint:
        return TableTop(top, hint["delimiter"], is_fenced)
    rule = _markdown_rule(top)
    if rule is not None:
        top[rule] = _BLANK_LINE
        return TableTop(top, "|", is_fenced)
    return TableTop(top, _guess_delimiter(top, lines.suffix, is_header), is_fenced)


def _blank_comments(top: list[str], lines: Lines, is_header: HeaderTest) -> None:
    """Blank the `#` comments above the table. A header that is written as one loses its `#`."""
    for index, line in enumerate(top):
        if not _COMMENT.fullmatch(line):
            if is_header([line.strip()]) or _is_table_row(line, top[index + 1 :]):
                return
            continue
        uncommented = line.replace("# ", "", 1)
        if is_header(re.split(r"[\t;,]", uncommented)):
            top[index] = uncommented
        else:
            top[index] = _BLANK_LINE
            lines.found.skip("comment line")


def _is_table_row(line: str, lines_below: list[str]) -> bool:
    """Whether a line is neither blank nor a title. A title is a lone cell above wider rows."""
    if line.isspace():
        return False
    return _has_several_cells(line) or not any(map(_has_several_cells, lines_below))


def _has_several_cells(line: str) -> bool:
    return len(re.findall(r"[^\t;,\r\n]+", line)) > 1


def _opening_fence(top: list[str], is_header: HeaderTest) -> int | None:
    """The index of a code fence above the header, as a chat leaves. Below it, a fence is data."""
    for index, line in enumerate(top[:TITLE_ROWS]):
        if CODE_FENCE.fullmatch(line.strip("\t;, \r\n")):
            return index
        if is_header(re.split(r"[\t;,|]", line)):
            break
    return None


def _markdown_rule(top: list[str]) -> int | None:
    """The index of a line such as `|---|---|`, if it is under the first line that has a bar."""
    for index in range(1, min(len(top), TITLE_ROWS + 1)):
        if "|" in top[index - 1]:
            is_rule = "|" in top[index] and _MARKDOWN_RULE.fullmatch(top[index])
            return index if is_rule else None
    return None


def _guess_delimiter(top: list[str], suffix: str, is_header: HeaderTest) -> str:
    """The delimiter that splits the most lines. A plain list gets a tab, which splits nothing."""
    unquoted = _QUOTED_CELL.sub("x", "".join(top))
    rows = [line for line in re.split(r"[\r\n]", unquoted) if line.strip()]
    best = max(_DELIMITERS, key=lambda delimiter: _evidence(delimiter, rows))
    rows_split, _ = _evidence(best, rows)

    if best == "," and not any(map(_has_comma_outside_names, rows)):
        return "\t"
    if suffix == ".csv":
        return best if rows_split > len(rows) / 2 else ","

    # Any other file may be a plain list, so it needs a header, or the delimiter in every line.
    if "\t" in "".join(rows):
        return "\t"
    for row in rows[:TITLE_ROWS]:
        if best in row and is_header(row.split(best)):
            return best
    is_punctuation = best != "|" and any(f"{best} " in row for row in rows)  # "Bearing, ball"
    if rows_split == len(rows) and not is_punctuation:
        return best
    return "\t"


def _evidence(delimiter: str, rows: list[str]) -> tuple[int, int]:
    """How many rows a delimiter splits, and how many of them into the commonest number of cells."""
    rows_by_count = Counter(row.count(delimiter) for row in rows if delimiter in row)
    return rows_by_count.total(), max(rows_by_count.values(), default=0)


def _has_comma_outside_names(row: str) -> bool:
    return "," in COMMA_IN_A_NAME.sub("", row[:_MAX_NAME_LENGTH])
