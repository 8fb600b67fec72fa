"""Finding the stretches of a text that stand in quotation marks."""

import re
from collections.abc import Iterator

_QUOTATION = re.compile(
    r"""  "[^"]*+" | «[^«»]*+»
        # Speech of several paragraphs opens each of them, and closes only the last.
        | (?: “[^“”]*+ ){1,20}+ ”
        # A single mark is mostly an apostrophe, so what it encloses must look like a sentence.
        | (?<![^\s(]) ['‘] [A-Z] (?: [^'‘’] | (?<=\w)['’] ){0,1000}+ (?<=[.,!?…]) ['’] (?!\w)
    """,
    re.VERBOSE,
)


def quotations(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The span of each quotation, with its marks.

    Args:
        text: A whole text.
        start: The offset from which to look, such as where a turn starts.
        end: The offset at which to stop.
    """
    for quotation in _QUOTATION.finditer(text, start, end):
        yield quotation.span()
