"""The rows of a CSV or TSV file, as spreadsheets and scripts write them."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from mentionary.formats.lines import Lines

_QUOTED = re.compile(r'"(?:[^"]|"")*"')
_SEPARATOR_HINT = re.compile(r"sep=(.)", re.IGNORECASE)


class Row(NamedTuple):
    """The stripped cells of a row, and the line that it starts on."""

    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def read_rows(lines: Lines, suffix: str) -> Iterator[Row]:
    """The rows that hold something."""
    head = list(islice(lines, 50))
    hint = _SEPARATOR_HINT.fullmatch(head[0].strip()) if head else None
    if hint:
        head[0] = "\n"
    delimiter = hint[1] if hint else _delimiter(head, suffix)
    every_line = chain(head, lines)
    rows = (
        _tab_rows(every_line, lines)
        if delimiter == "\t"
        else _csv_rows(every_line, delimiter, lines)
    )
    return (row for row in rows if any(row.cells))


def _delimiter(head: list[str], suffix: str) -> str:
    """The delimiter that splits the most lines, and most alike. A plain list gets a tab."""
    filled = [_QUOTED.sub("", line) for line in head if line.strip()]

    def evidence(delimiter: str) -> tuple[int, int]:
        counts = Counter(line.count(delimiter) for line in filled if delimiter in line)
        return counts.total(), max(counts.values(), default=0)

    best = max("\t;,|", key=evidence)
    if suffix == ".csv":
        return best if evidence(best)[0] > len(filled) / 2 else ","
    is_punctuation = any(f"{best} " in line for line in filled)  # as in "Bearing, ball"
    is_table = evidence(best)[0] == len(filled) and not is_punctuation and not evidence("\t")[0]
    return best if is_table else "\t"


def _tab_rows(texts: Iterator[str], lines: Lines) -> Iterator[Row]:
    """Scripts write tabs with no quoting, so quotes count only around a whole cell."""
    for number, text in enumerate(texts, 1):
        cells = [cell.strip() for cell in text.split("\t")]
        if '"' in text:
            if any(cell.startswith('"') and cell.count('"') % 2 for cell in cells):
                raise lines.error("a quoted cell holds a tab or line break. Remove it.", number)
            cells = [
                c[1:-1].replace('""', '"').strip() if _QUOTED.fullmatch(c) else c for c in cells
            ]
        yield Row(number, cells)


def _csv_rows(texts: Iterator[str], delimiter: str, lines: Lines) -> Iterator[Row]:
    trimmed = (text.rstrip() + "\n" for text in texts)
    reader = csv.reader(trimmed, delimiter=delimiter, skipinitialspace=True, strict=True)
    start = 1
    try:
        for cells in reader:
            yield Row(start, [cell.strip() for cell in cells])
            start = reader.line_num + 1
    except csv.Error as error:
        raise lines.error(
            f'broken quoting ({error}). Put "quotes" around the whole cell, and double any inside.',
            start,
        ) from error
