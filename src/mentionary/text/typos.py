"""Words that differ by a typo or an ending."""

from rapidfuzz.distance import OSA, Prefix

SHORTEST_STEM = 4  # letters; any shorter word is one typo from another
LONGEST_ENDING = 5
_LONGEST_WORD = 40
# Two words of one stem go together if both have a plural's ending, as in German, or if one has a
# regular English suffix and the other any ending.
_PLURALS = frozenset(["", "e", "n", "en"])
_SUFFIXES = frozenset("ed ing ic tic al ive ous ion ation ment age ness".split())
_ENDINGS = _PLURALS | _SUFFIXES | {"a", "ia", "y", "sy", "sis", "ism", "um", "us"}


def is_one_edit(one: str, other: str) -> bool:
    """Whether a letter after the first is missing, added, wrong, or swapped with the next.

    Between two words of the shortest length only a swap counts: "seat" is no "seal".
    """
    if one[:1] != other[:1] or not (_allows_typo(one) and _allows_typo(other)):
        return False
    if len(one) == len(other) == SHORTEST_STEM and sorted(one) != sorted(other):
        return False
    return OSA.distance(one, other, score_cutoff=1) == 1


def differing_endings(one: str, other: str) -> tuple[str, str] | None:
    """What follows the common stem of two words, sorted, or None if they share too little."""
    stem_length = Prefix.similarity(one, other)
    if stem_length < SHORTEST_STEM or not (one + other).isalpha():
        return None
    first, second = sorted([one[stem_length:], other[stem_length:]])
    if max(len(first), len(second)) > min(stem_length, LONGEST_ENDING):
        return None
    return first, second


def is_inflection(one: str, other: str) -> bool:
    """Whether two words are one stem with regular endings, as "leak" and "leaking" are."""
    for stem_length in range(SHORTEST_STEM, Prefix.similarity(one, other) + 1):
        endings = {one[stem_length:], other[stem_length:]}
        if endings <= _PLURALS or (endings <= _ENDINGS and endings & _SUFFIXES):
            return True
    return False


def _allows_typo(word: str) -> bool:
    """Whether a word is long enough, and no code: there, one digit is the whole difference."""
    return SHORTEST_STEM <= len(word) <= _LONGEST_WORD and word.isalpha()
