"""What the words around a match say about it: where the name ends, and whether it is one."""

from collections.abc import Iterable

from mentionary.lexicon.fitting import POSSESSIVES
from mentionary.text.words import Words

NEGATING_CLITICS = ("'t", "’t", "'T", "’T")  # "don" is no name in "don't"
_AFTER_A_NUMERAL = frozenset("and or in of is with".split())  # but seldom after the pronoun "I"


def spans_with_marks(
    words: Words, start: int, stop: int, outer_marks: Iterable[tuple[int, int]]
) -> list[tuple[int, int]]:
    """The longer spans that may be the name: with its marks, a possessive, or an initial's stop.

    Args:
        words: A text's words.
        start, stop: A span of them that folds like a name.
        outer_marks: For each such name, how many marks stand before it and after it.

    Returns:
        The start and stop of each, in the order in which to try them.
    """
    spans = []
    following = words.form_at(stop)
    if following == "." or following in POSSESSIVES:
        spans.append((start, stop + 1))
    for marks_before, marks_after in sorted(outer_marks, reverse=True):
        first = start - marks_before
        if first >= 0 and (words.forms[first] != "." or _stop_opens_a_name(words, first)):
            spans.append((first, min(stop + marks_after, len(words))))
            spans.append((first, stop))
    return spans


def ends_in_pronoun(words: Words, stop: int) -> bool:
    """Whether the word before `stop` reads as the pronoun "I", as in "the Pixelo I bought"."""
    if words.forms[stop - 1] != "I":
        return False
    following = words.form_at(stop)
    return following.islower() and following not in _AFTER_A_NUMERAL


def is_shouted(words: Words, start: int, stop: int) -> bool:
    """Whether the `words` around a span are capitals too, and not just a list of acronyms."""
    if not words.forms[start].isupper():
        return False
    if not (words.form_at(start - 1).isalpha() or words.form_at(stop).isalpha()):
        return False
    around = words.forms[max(start - 2, 0) : start] + words.forms[stop : stop + 2]
    lettered = [form for form in around if form.isalpha()]
    return len(lettered) >= 2 and all(map(str.isupper, lettered))


def _stop_opens_a_name(words: Words, index: int) -> bool:
    """Whether a full stop may begin a name such as ".NET", which tokenised text writes ". NET".

    It may not in "example.net", or where it ends a sentence: "It is done. Net profit rose."
    """
    attached_before = "" if words.gap_before(index) else words.form_at(index - 1)
    has_space_after = index + 1 < len(words) and bool(words.gap_before(index + 1))
    if has_space_after:
        return attached_before in ("", "(", "/") and not words.forms[index + 1].istitle()
    return not attached_before.islower()
