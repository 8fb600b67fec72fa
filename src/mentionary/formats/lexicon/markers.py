"""The bullets and numbers that people put before the items of a list.

"1. FC Köln", "2 inch pipe" and "C. difficile" start like items, so the list as a whole decides.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from string import ascii_lowercase

# Arrows, shapes, dingbats and emoji, and the private codes of Word's Symbol and Wingdings bullets.
_SYMBOLS = "•‣⁃∙·\u2190-\u21ff\u25a0-\u27bf\u2b00-\u2bff\uf000-\uf0ff\U0001f300-\U0001faff"
_CHECKBOX = r"\[[ xX]?\]\s+"
_MARKER = re.compile(
    rf"""(?: (?P<bullet> (?:[{_SYMBOLS}]\ufe0f?\s* | [-*+–—]\s+ | o\t) (?:{_CHECKBOX})?
                       | {_CHECKBOX} )
           | (?P<tight> [-–—](?=[^\W\d]) | \*(?=[^*]+$) | [>o]\s+ )
           | [(\[\#]? (?P<number> \d{{1,7}} (?:\.\d{{1,3}}){{0,5}} )
             (?: (?P<stop> \.?[.):\]] (?:\s+|(?=[^\W\d])) | 、\s* ) | \s+ (?:[-–—]\s+)? )
           | \(? (?P<letter> [a-zA-Z] | [ivx]{{2,6}} | [IVX]{{2,6}} ) [.)]\s+
         ) (?=\S)""",
    re.VERBOSE,
)
_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMAN = ["x" * tens + unit for tens in range(4) for unit in _UNITS]
_NEXT_LETTERS = {*pairwise(ascii_lowercase), *pairwise(_ROMAN)}
_SPECIES = re.compile(r"[A-Z]\. [a-z]+(?:[aei]|us|is|um|[ae]ns|es)\b")
_Marked = dict[int, re.Match[str]]


def marker_lengths(texts: Sequence[str]) -> dict[int, int]:
    """Find the items that start with a bullet, a number or a letter that only counts them.

    Args:
        texts: The lines of a list, in order.

    Returns:
        For each such item's index, how many characters the marker takes.
    """
    found = {index: match for index, match in enumerate(map(_MARKER.match, texts)) if match}
    bullets, tight, numbers, letters = (
        {index: match for index, match in found.items() if match[kind]}
        for kind in ("bullet", "tight", "number", "letter")
    )
    marked = bullets if len(bullets) > 1 or len(texts) <= 2 else {}
    if len(tight) > 1 and 3 * len(tight) >= 2 * len(texts):  # "-itis" alone is a name
        marked |= tight
    if _is_lettered(letters):
        marked |= letters
    marked |= _counting(numbers, len(texts) - len(marked))
    return {index: match.end() for index, match in marked.items()}


def _counting(numbers: _Marked, lines: int) -> _Marked:
    """Those of the numbers that count items. One with no stop after it must keep strict order."""
    stopped = {index: match for index, match in numbers.items() if match["stop"]}
    next_words = {match.string[match.end() :].split()[0] for match in numbers.values()}
    in_order = _in_order(numbers) >= max(3, 0.8 * len(numbers))
    if in_order and 2 * len(numbers) >= lines and 2 * len(next_words) > len(numbers):
        return numbers
    if len({match["number"] for match in stopped.values()}) == 1:  # Markdown allows 1. 1. 1.
        is_list = lines == 1 or (len(stopped) >= max(3, lines - 1) and len(next_words) > 1)
    else:
        is_list = 2 * len(stopped) >= lines or _in_order(stopped) >= max(3, 0.6 * len(stopped))
    return stopped if is_list else {}


def _in_order(numbers: _Marked) -> int:
    """How many numbers follow the one before, as 2 follows 1, and 1.1 or 2 follows 1.0."""
    labels = [[0], *([int(part) for part in m["number"].split(".")] for m in numbers.values())]
    return sum(
        label[:depth] == [*before[: depth - 1], [*before, 0][depth - 1] + 1]
        and set(label[depth:]) <= {1}
        for before, label in pairwise(labels)
        for depth in range(1, len(before) + 2)
    )


def _is_lettered(letters: _Marked) -> bool:
    """Whether the letters run a, b, c or i, ii, iii, and are no initials of people or genera."""
    labels = [match["letter"].lower() for match in letters.values()]
    steps = sum(pair in _NEXT_LETTERS or pair[1] in ("a", "i") for pair in pairwise(labels))
    initials = [m.string for m in letters.values() if re.match(r"[A-Z]\.", m.string)]
    if len(initials) == len(labels) and (len(labels) < 3 or all(map(_SPECIES.match, initials))):
        return False
    return len(set(labels)) > 1 and labels[0] in ("a", "i") and steps == len(labels) - 1
