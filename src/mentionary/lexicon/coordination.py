"""Coordinated names, which share their first or last words: "breast and ovarian cancer"."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from mentionary.document import Mention
from mentionary.lexicon.matching import Matcher
from mentionary.text.overlaps import keep_longest
from mentionary.text.words import Words, split_words

CONJUNCTIONS = frozenset(["and", "or", "&", "/", "und", "oder", "et", "ou"])
_SEPARATORS = CONJUNCTIONS | {","}
_MOST_WORDS = 24  # of a coordination


def splits(text: str) -> Iterator[list[str]]:
    """Each way to read a text as several names, those that share the most last words first.

    Among those of "breast and ovarian cancer" is ["breast cancer", "ovarian cancer"], and among
    those of "hepatitis B or C" is ["hepatitis B", "hepatitis C"].
    """
    words = split_words(text)
    runs = _conjuncts(words)
    if len(runs) > 1:
        first, last = runs[0], runs[-1]
        parts = [words.surface(run.start, run.stop) for run in runs]
        for cut in last[1:]:
            shared = words.surface(cut, last.stop)
            yield [*(f"{part} {shared}" for part in parts[:-1]), parts[-1]]
        for cut in first[1:]:
            shared = words.surface(first.start, cut)
            yield [parts[0], *(f"{shared} {part}" for part in parts[1:])]
        yield parts


def coordinated_names(text: str, type: str, matcher: Matcher) -> list[str]:
    """The names that a whole text joins, in its order, if the lexicon lists each under the type.

    A type that the lexicon lacks rules nothing out. For any other text the result is empty.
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
        mentions: Those of one text, such as "ovarian cancer" in "breast and ovarian cancer".
        words: The words of that text.
        matcher: The lexicon.

    Returns:
        The mentions, less any that an extended one now covers.
    """
    extended = []
    for mention in mentions:
        start, stop = words.covering(mention.start, mention.end)
        if stop - start < 2 or not start or words.forms[start - 1].lower() not in CONJUNCTIONS:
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
    earliest, end = max(stop - _MOST_WORDS, 0), start
    while end > earliest and words.forms[end - 1].lower() in _SEPARATORS:
        end -= 1
    shared = [words.surface(cut, stop) for cut in range(start + 1, stop)]
    firsts: list[int] = []
    for first in reversed(range(earliest, end)):
        if words.forms[first].lower() in _SEPARATORS:  # before it, the conjunct is whole
            firsts += reversed(range(earliest, first + 1)) if first + 1 in firsts else ()
            break
        if any(matcher.entries_named(f"{words.surface(first, end)} {last}") for last in shared):
            firsts.append(first)
    return firsts[::-1]


def _shares_last_words(text: str, last: Mention, matcher: Matcher) -> bool:
    """Whether a text joins listed names that are incomplete without words of its last one."""
    if coordinated_names(text, last.type, matcher)[-1:] != [last.text]:
        return False
    *_, as_written = splits(text)
    return not any(map(matcher.entries_named, as_written[:-1]))


def _conjuncts(words: Words) -> list[range]:
    """The runs of words between conjunctions and commas. None, if there is no conjunction."""
    forms = [form.lower() for form in words.forms]
    if len(forms) > _MOST_WORDS or CONJUNCTIONS.isdisjoint(forms):
        return []
    groups = groupby(range(len(forms)), key=lambda index: forms[index] in _SEPARATORS)
    runs = (list(run) for is_separator, run in groups if not is_separator)
    return [range(run[0], run[-1] + 1) for run in runs]
