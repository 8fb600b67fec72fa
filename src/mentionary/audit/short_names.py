"""Short forms that a text uses for entries whose listed names it never writes."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from mentionary.audit.usage import Usage
from mentionary.lexicon import Entry
from mentionary.text.normalisation import name_key, normalise_word
from mentionary.text.words import split_words

_WIDEST = 3  # words
_LEAST_USES = 2


@dataclass(frozen=True)
class ShortName:
    """A phrase of the text, made only of the words of some unmatched entries' names."""

    text: str
    count: int
    entries: list[Entry]


def propose_short_names(usage: Usage, function_words: set[str]) -> list[ShortName]:
    """Phrases in the opening of the corpus, the commonest first.

    Word order is free, since a catalogue writes "Bearing, ball" where text has "ball bearing".
    """
    matched = usage.matched_ids
    entries = [entry for entry in usage.matcher.lexicon if entry.id not in matched]
    holders: defaultdict[str, set[int]] = defaultdict(set)
    heads: defaultdict[str, set[int]] = defaultdict(set)
    for row, entry in enumerate(entries):
        for name in entry.names:
            name_words = [key for key in name_key(name).split() if key.isalnum()]
            for key in name_words:
                if key not in function_words:
                    holders[key].add(row)
            for key in _telling_words(name, name_words):
                heads[key].add(row)

    spellings: defaultdict[frozenset[str], Counter[str]] = defaultdict(Counter)
    for text in usage.opening:
        for keys, surface in _runs(text, holders):
            spellings[keys][surface] += 1
    proposals = []
    for keys, surfaces in spellings.items():
        rows = set.intersection(*(holders[key] for key in keys))
        rows &= set().union(*(heads[key] for key in keys))
        [(surface, _)] = surfaces.most_common(1)
        is_new = not usage.matcher.has_key(name_key(surface))
        if rows and is_new and surfaces.total() >= _LEAST_USES:
            meant = [entries[row] for row in sorted(rows)]
            proposals.append(ShortName(surface, surfaces.total(), meant))
    return sorted(proposals, key=lambda proposal: (-proposal.count, proposal.text))


def _telling_words(name: str, keys: list[str]) -> list[str]:
    """A short form must keep one of these: the noun, before a comma or at an end, or a code."""
    before_comma = name_key(name.partition(",")[0]).split()
    words = [key for key in (before_comma if "," in name else keys) if key.isalpha()]
    codes = [key for key in keys if len(key) > 3 and not key.isalpha()]
    return [*words[:1], *words[-1:], *codes]


def _runs(text: str, holders: dict[str, set[int]]) -> Iterator[tuple[frozenset[str], str]]:
    """The longest runs of words that all stand in one entry."""
    words = split_words(text)
    kept = [(index, key) for index, key in enumerate(map(normalise_word, words.forms)) if key]
    start = 0
    while start < len(kept):
        rows, stop = holders.get(kept[start][1]), start + 1
        while rows and stop < min(start + _WIDEST, len(kept)):
            if not (shared := rows & holders.get(kept[stop][1], set())):
                break
            rows, stop = shared, stop + 1
        if rows:
            surface = " ".join(words.surface(kept[start][0], kept[stop - 1][0] + 1).split())
            yield frozenset(key for _, key in kept[start:stop]), surface
        start = stop
