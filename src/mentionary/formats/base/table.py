"""The rows of a CSV or TSV file, as spreadsheets and scripts write them."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from mentionary.document import MAX_CHARACTERS
from mentionary.errors import MentionaryError
from mentionary.formats.base.lines import Lines

TITLE_ROWS = 10  # how far down a header may stand
_QUOTED = re.compile(r'"(?:[^"]++|"")*+"')
_QUOTED_CELL = re.compile(rf"(?<![^\t;,|\r\n]) *{_QUOTED.pattern}")
_SPACE_AFTER_QUOTE = re.compile(r'" +(?=[\r\n]*$)')
_SEPARATOR_HINT = re.compile(r'"?sep=([^"\w\r\n])"?[\t;,]*', re.IGNORECASE)
_COMMENT = re.compile(r'"?#(?: .*|"?[\s;,]*)', re.DOTALL)
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


class Row(NamedTuple):
    """The stripped cells of a row, and the line that it starts on."""

    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def read_rows(lines: Lines, is_header: Callable[[list[str]], bool]) -> Iterator[Row]:
    """The rows that hold something. Comments at the top are left out, except for a header."""
    head = list(islice(lines, 100))
    hint = _SEPARATOR_HINT.fullmatch(head[0].strip("\r\n ")) if head else None
    if hint:
        head[0] = "\n"
    for position, line in enumerate(head):
        if _COMMENT.fullmatch(line):
            bare = line.replace("# ", "", 1)
            head[position] = bare if is_header(re.split(r"[\t;,]", bare)) else "\n"
        elif _is_past_the_top(line, head[position:]):
            break
    delimiter = hint[1] if hint else _delimiter(head, lines.suffix)
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CHARACTERS))
    rows = _rows(enumerate(chain(head, lines), 1), delimiter, lines)
    return (row for row in rows if any(row.cells) and not row.cells[0].startswith("```"))


def check_width(row: Row, width: int) -> None:
    if any(row.cells[width:]):
        raise MentionaryError(
            f"the row has more than {width} cells. "
            "Quote a cell that holds the delimiter, or give each column a header."
        )


def squeeze(header: str) -> str:
    """A header without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", header.casefold())


def protect(cell: str) -> str:
    """A spreadsheet takes a leading apostrophe to mean text, where it would run a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unprotect(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _is_past_the_top(line: str, rest: list[str]) -> bool:
    """A title may stand among the comments. A lone cell is none unless wider rows follow."""
    filled = (len(re.findall(r"[^\t;,\r\n]+", own)) for own in rest)
    return not line.isspace() and (next(filled) > 1 or max(filled, default=0) < 2)


def _delimiter(head: list[str], suffix: str) -> str:
    """The delimiter that splits the most lines, and most alike. A plain list gets a tab."""
    bare = _QUOTED_CELL.sub("x", "".join(head))
    filled = [line for line in re.split(r"[\r\n]", bare) if line.strip()]

    def evidence(delimiter: str) -> tuple[int, int]:
        counts = Counter(line.count(delimiter) for line in filled if delimiter in line)
        return counts.total(), max(counts.values(), default=0)

    best = max("\t;,|", key=evidence)
    if suffix == ".csv":
        return best if evidence(best)[0] > len(filled) / 2 else ","
    is_punctuation = any(f"{best} " in line for line in filled)  # as in "Bearing, ball"
    is_table = evidence(best)[0] == len(filled) and not is_punctuation and not evidence("\t")[0]
    return best if is_table else "\t"


def _rows(texts: Iterator[tuple[int, str]], delimiter: str, lines: Lines) -> Iterator[Row]:
    """Scripts write tabs with no quoting, so there quotes count only around a whole cell."""
    for number, text in texts:
        cells = list(map(str.strip, text.split(delimiter)))
        if '"' not in text:
            yield Row(number, cells)
        elif delimiter == "\t" and not any(c.startswith('"') and c.count('"') % 2 for c in cells):
            yield Row(number, list(map(_unquoted, cells)))
        else:
            yield from _quoted_row(chain([(number, text)], texts), delimiter, lines, number)


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"').strip() if _QUOTED.fullmatch(cell) else cell


def _quoted_row(
    texts: Iterator[tuple[int, str]], delimiter: str, lines: Lines, number: int
) -> Iterator[Row]:
    """One row, which may run over several lines. Only a fault within one line can be skipped."""
    trimmed = (_SPACE_AFTER_QUOTE.sub('"', text) for _, text in texts)
    reader = csv.reader(trimmed, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        cells = [cell.strip() for cell in next(reader)]
        if delimiter == "\t" and any("\t" in cell and "\n" in cell for cell in cells):
            raise csv.Error("a quote closes only rows later")
    except csv.Error as error:
        problem = (
            f'broken quoting ({error}). Put "quotes" around the whole cell, and double any inside.'
        )
        if "limit" in str(error):
            problem = (
                f"a cell has over {MAX_CHARACTERS:,} characters. Split it, or close its quote."
            )
        if reader.line_num > 1:
            raise lines.error(problem, number) from error
        lines.reject(lines.error(problem, number))
    else:
        yield Row(number, cells)
