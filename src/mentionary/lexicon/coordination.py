"""Names that share their last words, as in "breast and ovarian cancer"."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from mentionary.document import Mention
from mentionary.lexicon.matching import Matcher
from mentionary.text.normalisation import HYPHENS
from mentionary.text.overlaps import keep_longest
from mentionary.text.words import Words, split_words

CONJUNCTIONS = {"and", "or", "&", "/", "und", "oder", "et", "ou"}
_LINKS = CONJUNCTIONS | HYPHENS | {","}
_LONGEST_CONJUNCT = 2  # words


def extend_coordinated(
    mentions: Sequence[Mention], words: Words, matcher: Matcher
) -> list[Mention]:
    """Extend each mention over earlier words that make a listed name with its last ones."""
    extended = []
    for mention in mentions:
        start, stop = words.covering(mention.start, mention.end)
        firsts = [first for first, _ in _conjuncts(words, start, stop, mention.type, matcher)]
        if firsts:
            offset = words.starts[min(firsts)]
            extended.append(replace(mention, start=offset, text=words.text[offset : mention.end]))
    return keep_longest([*extended, *mentions]) if extended else list(mentions)


def coordinated_names(text: str, type: str, matcher: Matcher) -> list[str]:
    """The listed names that a whole text joins, in its order, or none."""
    words = split_words(text)
    for start in range(2, len(words)):
        last = words.surface(start, len(words))
        if words.forms[start - 1].lower() in _LINKS and matcher.entries_named(last):
            others = list(_conjuncts(words, start, len(words), type, matcher))[::-1]
            if others and others[0][0] == 0:
                return [*(name for _, name in others), last]
    return []


def _conjuncts(
    words: Words, start: int, stop: int, type: str, matcher: Matcher
) -> Iterator[tuple[int, str]]:
    """Leftwards from the name at `start:stop`, each conjunct's first word and its full name."""
    tails = [words.surface(word, stop) for word in range(start + 1, stop)]
    is_first = True
    while tails:
        end = start
        while end > 0 and words.forms[end - 1].lower() in _LINKS:
            end -= 1
        links = {form.lower() for form in words.forms[end:start]}
        if not links or (is_first and links.isdisjoint(CONJUNCTIONS)):
            return
        found = next(
            (
                (first, name)
                for first in range(max(end - _LONGEST_CONJUNCT, 0), end)
                for name in (f"{words.surface(first, end)} {tail}" for tail in tails)
                if not matcher.entries_named(words.surface(first, end))
                and any(entry.type == type for entry in matcher.entries_named(name))
            ),
            None,
        )
        if found is None:
            return
        yield found
        start, is_first = found[0], False
