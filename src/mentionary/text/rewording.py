"""English names in another word order: "failure of the heart" for "heart failure".

There, "failure" is the head and "heart" its modifier. The compound has the modifier first, and the
inverted phrase has the head first.
"""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import accumulate

from mentionary.text.words import positions_in

FUNCTION_WORDS = frozenset(
    """a about after again all also an and are as at be because been before between both but by can
    could did do does due during each for from had has have he her his i if in into is it its may
    might must no nor not of on or our over she should since so than that the their then there these
    they this those through to under until was we were when where which while who will with within
    without would you""".split()
)
_PREPOSITIONS = frozenset(["of", "in", "to", "on"])
_ARTICLES = frozenset(["the", "a", "an"])
_INVERTED = re.compile(r"(?P<head>.+?) (?:of(?: the| an?)?|(?:in|to|on) the) (?P<modifier>.+)")
_LONGEST_PART = 3  # words of a head or a modifier


def as_compound(key: str) -> str | None:
    """The key "heart failure" for "failure of the heart", and None for a `key` of another shape."""
    parts = _INVERTED.fullmatch(key)
    return f"{parts['modifier']} {parts['head']}" if parts else None


def inverted_phrases(
    words: Sequence[str], compounds: Container[str], first_words: Container[str]
) -> Iterator[tuple[int, int, str]]:
    """Find the runs of words that are a listed compound in the other order.

    Args:
        words: The folded words of a text.
        compounds: The folded names to look for.
        first_words: Holds the first word of each of those names.

    Yields:
        The first and last word of each run, and the folded compound.
    """
    for preposition in positions_in(words[:-1], _PREPOSITIONS):
        following = words[preposition + 1]
        if words[preposition] != "of" and following != "the":
            continue
        modifier_start = preposition + 2 if following in _ARTICLES else preposition + 1
        if modifier_start == len(words) or words[modifier_start] not in first_words:
            continue

        modifiers = list(accumulate(words[modifier_start : modifier_start + _LONGEST_PART]))
        for first in range(max(preposition - _LONGEST_PART, 0), preposition):
            head = "".join(words[first:preposition])
            for last, modifier in enumerate(modifiers, modifier_start):
                if modifier + head in compounds:
                    yield first, last, modifier + head


def ends_a_phrase(following: str) -> bool:
    """Whether a word ends the noun phrase before it. After "the heart", "valve" does not."""
    following = following.lower()
    return following in FUNCTION_WORDS or not following.isalpha() or following.endswith("ed")
