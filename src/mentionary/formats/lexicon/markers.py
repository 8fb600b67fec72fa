"""The markers before the items of a list: bullets, numbers and letters.

"1. FC Köln", "2 inch pipe" and "C. difficile" start like items, so the list as a whole decides.
"""

import re
from collections.abc import Sequence
from itertools import pairwise, product
from string import ascii_lowercase

# Arrows, shapes, dingbats and emoji, and the private codes of Word's Symbol and Wingdings bullets.
_SYMBOLS = "•‣⁃∙·\u2190-\u21ff\u25a0-\u27bf\u2b00-\u2bff\uf000-\uf0ff\U0001f300-\U0001faff"
_CHECKBOX = r"\[[ xX]?\]\s+"
_MARKER = re.compile(
    rf"""(?: # As in "• elm", "- elm" and "- [x] elm".
             (?P<bullet> (?:[{_SYMBOLS}]\ufe0f?\s* | [-*+–—]\s+ | o\t) (?:{_CHECKBOX})?
                       | {_CHECKBOX} )
             # As in "-elm" and "o elm", which may also be how a name starts.
           | (?P<doubtful_bullet> [-–—](?=[^\W\d]) | \*(?=[^*]+$) | [>o]\s+ )
             # As in "1. elm" and "(1.2) elm", or with no stop in "1 elm" and "1 - elm".
           | [(\[\#]? (?P<number> \d{{1,7}} (?:\.\d{{1,3}}){{0,5}} )
             (?: (?P<stop> \.?[.):\]] (?:\s+|(?=[^\W\d])) | 、\s* ) | \s+ (?:[-–—]\s+)? )
             # As in "a) elm" and "iv. elm".
           | \(? (?P<letter> [a-zA-Z] | [ivx]{{2,6}} | [IVX]{{2,6}} ) [.)]\s+
         ) (?=\S)""",
    re.VERBOSE,
)
_ROMAN_TENS = ("", "x", "xx", "xxx")
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMAN_NUMERALS = [tens + units for tens, units in product(_ROMAN_TENS, _ROMAN_UNITS)]
_CONSECUTIVE_LETTERS = set(pairwise(ascii_lowercase)) | set(pairwise(_ROMAN_NUMERALS))
_FIRST_LETTERS = ("a", "i")
_INITIAL = re.compile(r"[A-Z]\.")
_SPECIES = re.compile(r"[A-Z]\. [a-z]+(?:[aei]|us|is|um|[ae]ns|es)\b")

_MIN_RUN = 3  # two numbers or initials are too often in order by chance
# The share of the numbers that must be in order. A number with no stop is more often in a name.
_MIN_ORDERED_WITH_STOP = 0.6
_MIN_ORDERED_WITHOUT_STOP = 0.8

_Markers = dict[int, re.Match[str]]  # by the index of their line


def marker_lengths(texts: Sequence[str]) -> dict[int, int]:
    """Find the items that start with a bullet, or with a number or letter that only counts them.

    Args:
        texts: The lines of a list, in order.

    Returns:
        For each such item's index, how many characters its marker takes.
    """
    bullets: _Markers = {}
    doubtful_bullets: _Markers = {}
    numbers: _Markers = {}
    letters: _Markers = {}
    for index, match in enumerate(map(_MARKER.match, texts)):
        if match is None:
            continue
        if match["bullet"]:
            bullets[index] = match
        elif match["doubtful_bullet"]:
            doubtful_bullets[index] = match
        elif match["number"]:
            numbers[index] = match
        else:
            letters[index] = match

    markers: _Markers = {}
    if len(bullets) > 1 or len(texts) <= 2:
        markers |= bullets
    if len(doubtful_bullets) > 1 and 3 * len(doubtful_bullets) >= 2 * len(texts):
        markers |= doubtful_bullets  # only on two thirds of the lines, as "-itis" is a name
    if _letters_count_items(letters):
        markers |= letters
    markers |= _numbers_that_count_items(numbers, unmarked_lines=len(texts) - len(markers))
    return {index: match.end() for index, match in markers.items()}


def _numbers_that_count_items(numbers: _Markers, unmarked_lines: int) -> _Markers:
    """All the numbers, or only those with a stop after them, or none."""
    # In "1 inch pipe, 2 inch pipe" the same word follows each number, which is then in the name.
    next_words = {match.string[match.end() :].split()[0] for match in numbers.values()}
    has_varied_words = len(next_words) > len(numbers) / 2
    is_on_most_lines = len(numbers) >= unmarked_lines / 2
    if has_varied_words and is_on_most_lines and _are_in_order(numbers, _MIN_ORDERED_WITHOUT_STOP):
        return numbers

    with_stop = {index: match for index, match in numbers.items() if match["stop"]}
    distinct_numbers = {match["number"] for match in with_stop.values()}
    if len(distinct_numbers) == 1:  # Markdown allows "1." before every item
        is_on_every_line = len(with_stop) >= max(_MIN_RUN, unmarked_lines - 1)  # but a heading
        are_markers = unmarked_lines == 1 or (is_on_every_line and len(next_words) > 1)
    else:
        is_on_most_lines = len(with_stop) >= unmarked_lines / 2
        are_markers = is_on_most_lines or _are_in_order(with_stop, _MIN_ORDERED_WITH_STOP)
    return with_stop if are_markers else {}


def _are_in_order(numbers: _Markers, min_share: float) -> bool:
    """Whether at least `min_share` of the numbers follow the number before them."""
    in_order = 0
    previous = [0]
    for match in numbers.values():
        levels = [int(level) for level in match["number"].split(".")]
        if _follows(levels, previous):
            in_order += 1
        previous = levels
    return in_order >= max(_MIN_RUN, min_share * len(numbers))


def _follows(levels: list[int], previous: list[int]) -> bool:
    """Whether a number comes next in an outline: 1.2 is followed by 1.3, 1.2.1, 2 or 2.1.

    Args:
        levels: The parts of the number, such as [1, 3] for "1.3".
        previous: The parts of the number before it.
    """
    counters = [*previous, 0]  # a deeper level starts from 0
    for depth, (level, counter) in enumerate(zip(levels, counters, strict=False)):
        if level != counter:
            # The first level that changes must go up by one, and deeper levels restart.
            restarts = all(deeper == 1 for deeper in levels[depth + 1 :])
            return level == counter + 1 and restarts
    return False


def _letters_count_items(letters: _Markers) -> bool:
    """Whether the letters run a, b, c or i, ii, iii, and are no initials of people or genera."""
    texts = [match.string for match in letters.values()]
    are_initials = all(map(_INITIAL.match, texts))
    if are_initials and (len(texts) < _MIN_RUN or all(map(_SPECIES.match, texts))):
        return False

    labels = [match["letter"].lower() for match in letters.values()]
    if len(set(labels)) < 2 or labels[0] not in _FIRST_LETTERS:
        return False
    for previous, label in pairwise(labels):
        starts_again = label in _FIRST_LETTERS
        if (previous, label) not in _CONSECUTIVE_LETTERS and not starts_again:
            return False
    return True
