"""Words that differ by a typo or an ending."""

from rapidfuzz.distance import OSA, Prefix

SHORTEST = 4  # letters; any shorter word is one typo from another
_LONGEST = 40
_LONGEST_ENDING = 5
# Two words of one stem go together if both have a plural's ending, as in German, or if one has a
# regular English suffix and the other any ending.
_PLURALS = frozenset(["", "e", "n", "en"])
_SUFFIXES = frozenset("ed ing ic tic al ive ous ion ation ment age ness".split())
_ENDINGS = _PLURALS | _SUFFIXES | {"a", "ia", "y", "sy", "sis", "ism", "um", "us"}


def allows_typo(word: str) -> bool:
    """Whether a word is long enough, and no code: there, one digit is the whole difference."""
    return SHORTEST <= len(word) <= _LONGEST and word.isalpha()


def is_one_edit(one: str, other: str) -> bool:
    """Whether a letter after the first is missing, added, wrong, or swapped with the next.

    Between two words of the shortest length only a swap counts: "seat" is no "seal".
    """
    if one[:1] != other[:1] or not (allows_typo(one) and allows_typo(other)):
        return False
    is_too_short = len(one) == len(other) == SHORTEST and sorted(one) != sorted(other)
    return not is_too_short and OSA.distance(one, other, score_cutoff=1) == 1


def differing_endings(one: str, other: str) -> tuple[str, str] | None:
    """What follows the common stem of two words, sorted, or None if they share too little."""
    stem = Prefix.similarity(one, other)
    first, second = sorted([one[stem:], other[stem:]])
    is_short = max(len(first), len(second)) <= min(stem, _LONGEST_ENDING)
    return (first, second) if stem >= SHORTEST and is_short and (one + other).isalpha() else None


def is_inflection(one: str, other: str) -> bool:
    """Whether two words are one stem with regular endings, as "leak" and "leaking" are."""
    stems = range(SHORTEST, Prefix.similarity(one, other) + 1)
    pairs = ({one[stem:], other[stem:]} for stem in stems)
    return any(pair <= _PLURALS or (pair <= _ENDINGS and pair & _SUFFIXES) for pair in pairs)
