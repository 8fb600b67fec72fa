"""Several names in one cell of a lexicon."""

import ast
import re
import warnings
from collections.abc import Iterable

_ITEM = re.compile(r"(?:\\[\\|]|[^|])++")  # up to the next bar that has no backslash before it
_ESCAPED = re.compile(r"\\([\\|])")
_STRING = re.compile(r"""'(?:\\.|[^'\\\n])*+'|"(?:\\.|[^"\\\n])*+\"""")
_LIST_LITERAL = re.compile(rf"(?:c?\(|[\[{{])\s*+(?:(?:{_STRING.pattern})[,\s]*+)*+[\])}}]")


def split_items(cell: str, separator: str | None = None) -> tuple[str, ...]:
    """Split a cell at bars and line breaks. A backslash before a bar makes it text.

    Args:
        cell: The cell.
        separator: A further mark to split at. With any separator, a list as pandas, NumPy, R or
            JSON write it gives its items too.

    Returns:
        The items that are not empty, without the spaces around them.
    """
    if separator:
        if cell.endswith(("]", ")", "}")) and is_list_literal(cell):
            cell = "\n".join(map(_unquoted, _STRING.findall(cell)))
        elif separator != "|":
            cell = cell.replace(separator, "\n")

    if "\\" in cell:
        items = []
        for line in cell.splitlines():
            items += [_ESCAPED.sub(r"\1", item) for item in _ITEM.findall(line)]
    elif "|" in cell or not cell.isprintable():
        items = cell.replace("|", "\n").splitlines()
    else:  # one name, as in most cells
        name = cell.strip()
        return (name,) if name else ()
    return tuple(filter(None, map(str.strip, items)))


def join_items(items: Iterable[str]) -> str:
    """Join `items` into a cell that `split_items` splits into them again."""
    escaped = [item.replace("\\", "\\\\").replace("|", "\\|") for item in items]
    return "|".join(escaped)


def is_list_literal(cell: str) -> bool:
    """Whether a `cell` is a list of strings as a program prints it, such as ['ASA', 'Bayer']."""
    return bool(_LIST_LITERAL.fullmatch(cell))


def _unquoted(string_literal: str) -> str:
    """The text of one item. The list is not parsed whole, as Python joins NumPy's ['a' 'b']."""
    if "\\" not in string_literal:
        return string_literal[1:-1]
    try:
        with warnings.catch_warnings(action="ignore"):  # of an escape that means nothing
            text: str = ast.literal_eval(string_literal.replace("\\/", "/"))
        return text.encode("utf-16", "surrogatepass").decode("utf-16")  # JSON halves an emoji
    except (SyntaxError, ValueError):
        return string_literal[1:-1]
