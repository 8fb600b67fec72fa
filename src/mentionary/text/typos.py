"""Words that differ by a typo or an ending."""

from collections.abc import Sequence

SHORTEST = 4  # letters; any shorter word is one slip from another
_LONGEST = 40
_LONGEST_ENDING = 2


def allows_typo(word: str) -> bool:
    """Codes may not: there, one digit is the whole difference."""
    return SHORTEST <= len(word) <= _LONGEST and word.isalpha()


def deletions(word: str) -> set[str]:
    """Two words share one of these if a letter is missing, wrong or swapped."""
    if len(word) == SHORTEST:
        return {word}
    return {word, *(word[:at] + word[at + 1 :] for at in range(len(word)))}


def is_misspelling(one: Sequence[str], other: Sequence[str]) -> bool:
    """Whether two names differ only in their spaces, or by a slip or an ending in each word."""
    if len(one) != len(other):
        return "".join(one) == "".join(other)
    return all(map(_is_near, one, other))


def _is_near(one: str, other: str) -> bool:
    if one == other:
        return True
    if one[:1] != other[:1] or not (allows_typo(one) and allows_typo(other)):
        return False
    short, long = sorted((one, other), key=len)
    has_ending = long.startswith(short) and len(long) - len(short) <= _LONGEST_ENDING
    return has_ending or not deletions(short).isdisjoint(deletions(long))
