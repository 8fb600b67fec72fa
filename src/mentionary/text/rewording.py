"""English names in another word order: "failure of the heart" for "heart failure"."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import compress, count, product

FUNCTION_WORDS = frozenset(
    """a about after again all also an and are as at be because been before between both but by can
    could did do does due during each for from had has have he her his if in into is it its may
    might must no nor not of on or our over she should since so than that the their then there these
    they this those through to under until was we were when where which while who will with within
    without would you""".split()
)
_PREPOSITIONS = frozenset(["of", "in", "to", "on"])
_INVERTED = re.compile(r"(.+?) (?:of(?: the| an?)?|(?:in|to|on) the) (.+)")
_LONGEST_PART = 3  # words on either side of the preposition


def as_compound(key: str) -> str | None:
    """The key "heart failure" for "failure of the heart", and None for a key of another shape."""
    parts = _INVERTED.fullmatch(key)
    return f"{parts[2]} {parts[1]}" if parts else None


def inverted_phrases(
    words: Sequence[str], openings: Mapping[str, Mapping[str, object]]
) -> Iterator[tuple[int, int, str]]:
    """The runs of words that could be a compound in the other order.

    A run must end its noun phrase, which "failure of the heart" does not before "valve".

    Args:
        words: The normalised words of a text.
        openings: The compounds to look for, by their first word and then their second.

    Yields:
        The first and last word of each run, and the key of the compound.
    """
    for at in compress(count(), map(_PREPOSITIONS.__contains__, words[:-1])):
        tail = at + 1 + (words[at + 1] in ("the", "a", "an"))
        if tail == len(words) or not (seconds := openings.get(words[tail])):
            continue
        near = [*words[max(at - _LONGEST_PART, 0) : at], *words[tail + 1 : tail + 2]]
        if (words[at] == "of" or words[at + 1] == "the") and not seconds.keys().isdisjoint(near):
            lasts = range(tail, min(tail + _LONGEST_PART, len(words)))
            ends = [last for last in lasts if words[last].isalnum() and _ends(words, last)]
            for first, last in product(range(max(at - _LONGEST_PART, 0), at), ends):
                yield first, last, " ".join([*words[tail : last + 1], *words[first:at]])


def _ends(words: Sequence[str], last: int) -> bool:
    """Whether what follows a word is unlikely to be more of its noun phrase."""
    following = "".join(words[last + 1 : last + 2])
    return following in FUNCTION_WORDS or not following.isalpha() or following.endswith("ed")
