"""Several names in one cell of a lexicon."""

import re
from collections.abc import Iterable

_ITEM = re.compile(r"(?:\\[\\|]|[^|])+")
_ESCAPED = re.compile(r"\\([\\|])")
_QUOTED = re.compile("'[^']*'|\"[^\"]*\"")
_LIST = re.compile(rf"\[(?:(?:{_QUOTED.pattern}),? *)*\]")


def split_items(cell: str, separator: str | None = None) -> tuple[str, ...]:
    """The names of a cell, which bars, line breaks and the `separator` part."""
    if separator and _LIST.fullmatch(cell):  # as pandas writes one
        cell = "\n".join(item[1:-1] for item in _QUOTED.findall(cell))
    elif separator and separator != "|":
        cell = cell.replace(separator, "\n")
    if "\\" in cell:
        parts = [_ESCAPED.sub(r"\1", p) for line in cell.splitlines() for p in _ITEM.findall(line)]
    else:
        parts = cell.replace("|", "\n").splitlines()
    return tuple(filter(None, map(str.strip, parts)))


def join_items(items: Iterable[str]) -> str:
    return "|".join(item.replace("\\", "\\\\").replace("|", "\\|") for item in items)
