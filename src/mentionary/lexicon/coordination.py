"""Coordinated names, which share their first or last words: "breast and ovarian cancer"."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from mentionary.document import Mention
from mentionary.lexicon.matching import Matcher
from mentionary.text.overlaps import keep_longest
from mentionary.text.words import Words, split_words

CONJUNCTIONS = frozenset(["and", "or", "&", "/", "und", "oder", "et", "ou"])
_MOST_WORDS = 24  # of a coordination


def splits(text: str) -> Iterator[list[str]]:
    """Each way to read a `text` as several names, those that share the most last words first.

    One reading of "breast and ovarian cancer" is ["breast cancer", "ovarian cancer"], and one of
    "hepatitis B or C" is ["hepatitis B", "hepatitis C"]. The last reading shares no word.
    """
    words = split_words(text)
    conjuncts = _conjuncts(words)
    if len(conjuncts) < 2:
        return
    first, last = conjuncts[0], conjuncts[-1]
    as_written = [words.surface(conjunct.start, conjunct.stop) for conjunct in conjuncts]
    for cut in last[1:]:
        shared_end = words.surface(cut, last.stop)
        yield [f"{name} {shared_end}" for name in as_written[:-1]] + as_written[-1:]
    for cut in first[1:]:
        shared_start = words.surface(first.start, cut)
        yield as_written[:1] + [f"{shared_start} {name}" for name in as_written[1:]]
    yield as_written


def coordinated_names(text: str, type: str, matcher: Matcher) -> list[str]:
    """The listed names that a whole text joins, in its order. For any other text there are none.

    Args:
        text: Such as "breast and ovarian cancer".
        type: The type that each name must have. One that the lexicon lacks rules nothing out.
        matcher: The lexicon.
    """
    for names in splits(text):
        if all(matcher.of_type(matcher.entries_named(name), type) for name in names):
            return names
    return []


def extend_coordinated(
    mentions: Sequence[Mention], words: Words, matcher: Matcher
) -> list[Mention]:
    """Extend each mention over earlier words that make a listed name with its last ones.

    Args:
        mentions: The mentions of one text, such as "ovarian cancer" in "breast and ovarian cancer".
        words: The words of that text.
        matcher: The lexicon.

    Returns:
        The mentions, less any that an extended one now covers.
    """
    extended = []
    for mention in mentions:
        start, stop = words.covering(mention.start, mention.end)
        if stop - start < 2 or words.form_at(start - 1).lower() not in CONJUNCTIONS:
            continue
        if not matcher.entries_named(mention.text):
            continue
        for first in _possible_starts(words, start, stop, matcher):
            text = words.text[words.starts[first] : mention.end]
            if words.forms[first].isalnum() and _shares_last_words(text, mention, matcher):
                extended.append(replace(mention, start=words.starts[first], text=text))
                break
    return keep_longest([*extended, *mentions]) if extended else list(mentions)


def _possible_starts(words: Words, start: int, stop: int, matcher: Matcher) -> list[int]:
    """Where a coordination that ends in a name could begin, the earliest first.

    Its last conjunct but one must make a listed name with some of that name's last words.
    """
    earliest = max(stop - _MOST_WORDS, 0)
    conjunct_stop = start
    while conjunct_stop > earliest and _is_separator(words.forms[conjunct_stop - 1]):
        conjunct_stop -= 1
    shared_ends = [words.surface(cut, stop) for cut in range(start + 1, stop)]

    starts: list[int] = []
    for first in reversed(range(earliest, conjunct_stop)):
        if _is_separator(words.forms[first]):
            # If the whole conjunct makes a name, further conjuncts may come before it.
            if first + 1 in starts:
                starts += range(earliest, first + 1)
            break
        conjunct = words.surface(first, conjunct_stop)
        if any(matcher.entries_named(f"{conjunct} {end}") for end in shared_ends):
            starts.append(first)
    return sorted(starts)


def _shares_last_words(text: str, last: Mention, matcher: Matcher) -> bool:
    """Whether a text joins listed names that are incomplete without words of its last one."""
    names = coordinated_names(text, last.type, matcher)
    if not names or names[-1] != last.text:
        return False
    as_written = list(splits(text))[-1]
    return not any(map(matcher.entries_named, as_written[:-1]))


def _conjuncts(words: Words) -> list[range]:
    """The runs of words between conjunctions and commas. Without a conjunction there are none."""
    if len(words) > _MOST_WORDS or CONJUNCTIONS.isdisjoint(map(str.lower, words.forms)):
        return []
    separators = [index for index, form in enumerate(words.forms) if _is_separator(form)]
    runs = [range(before + 1, after) for before, after in pairwise([-1, *separators, len(words)])]
    return [run for run in runs if run]


def _is_separator(form: str) -> bool:
    return form == "," or form.lower() in CONJUNCTIONS
