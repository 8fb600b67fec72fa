"""Several names in one cell of a lexicon."""

import ast
import re
import warnings
from collections.abc import Iterable

_ITEM = re.compile(r"(?:\\[\\|]|[^|])++")
_ESCAPED = re.compile(r"\\([\\|])")
_STRING = re.compile(r"""'(?:\\.|[^'\\\n])*+'|"(?:\\.|[^"\\\n])*+\"""")
_LITERAL = re.compile(rf"(?:c?\(|[\[{{])\s*+(?:(?:{_STRING.pattern})[,\s]*+)*+[\])}}]")


def split_items(cell: str, separator: str | None = None) -> tuple[str, ...]:
    """Split a cell at bars and line breaks. A backslash before a bar makes it text.

    Args:
        cell: The cell.
        separator: A further mark to split at. With one, a list as pandas, NumPy, R or JSON write
            it gives its items too.
    """
    if separator and cell[-1:] in "])}" and is_literal(cell):
        cell = "\n".join(map(_string, _STRING.findall(cell)))
    elif separator and separator != "|":
        cell = cell.replace(separator, "\n")
    if "|" not in cell and "\\" not in cell and cell.isprintable():  # one name, as in most cells
        return (name,) if (name := cell.strip()) else ()
    if "\\" in cell:
        parts = [_ESCAPED.sub(r"\1", p) for line in cell.splitlines() for p in _ITEM.findall(line)]
    else:
        parts = cell.replace("|", "\n").splitlines()
    return tuple(filter(None, map(str.strip, parts)))


def join_items(items: Iterable[str]) -> str:
    """The cell that `split_items` reads as these items."""
    return "|".join([item.replace("\\", "\\\\").replace("|", "\\|") for item in items])


def is_literal(cell: str) -> bool:
    """Whether a cell is a list of strings as a program prints it, such as ['ASA', 'Bayer']."""
    return bool(_LITERAL.fullmatch(cell))


def _string(quoted: str) -> str:
    """One item at a time, as Python would join the items of NumPy's ['a' 'b']."""
    if "\\" not in quoted:
        return quoted[1:-1]
    try:
        with warnings.catch_warnings(action="ignore"):  # of an escape that means nothing
            text: str = ast.literal_eval(quoted.replace("\\/", "/"))
        return text.encode("utf-16", "surrogatepass").decode("utf-16")  # JSON halves an emoji
    except (SyntaxError, ValueError):
        return quoted[1:-1]
