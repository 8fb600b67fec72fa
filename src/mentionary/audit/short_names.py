"""Phrases that a text uses for catalogue entries whose long names it never writes.

A phrase may take an entry's words in any order, and may fit several entries. `short_forms` is the
stricter search, for the first or last words of exactly one entry's name.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from mentionary.audit.usage import Usage
from mentionary.lexicon import Entry
from mentionary.text.normalisation import name_key, normalise_word
from mentionary.text.words import split_words

_MOST_WORDS = 3
_LEAST_USES = 2
_SHORTEST_CODE = 4  # characters. A shorter number is a size or a count, and not a part number


@dataclass(frozen=True)
class ShortName:
    """A phrase of the text, made only of the words of some unmatched entries' names."""

    text: str
    count: int
    entries: list[Entry]


def propose_short_names(usage: Usage, function_words: set[str]) -> list[ShortName]:
    """Find the phrases that are made only of the words of some unmatched entry's names.

    Word order is free, since a catalogue writes "Bearing, ball" where text has "ball bearing".

    Args:
        usage: The corpus's matches. Its first documents are searched.
        function_words: Words that are never part of a phrase.

    Returns:
        The phrases that are used at least twice, the commonest first.
    """
    matched = usage.matched_ids
    entries = [entry for entry in usage.matcher.lexicon if entry.id not in matched]
    # By normalised word, the indices of the entries that have it, and that have it as a key word.
    entries_with: defaultdict[str, set[int]] = defaultdict(set)
    entries_keyed_by: defaultdict[str, set[int]] = defaultdict(set)
    for index, entry in enumerate(entries):
        for name in entry.names:
            name_words = [word for word in name_key(name).split() if word.isalnum()]
            for word in name_words:
                if word not in function_words:
                    entries_with[word].add(index)
            for word in _key_words(name, name_words):
                entries_keyed_by[word].add(index)

    spellings_by_words: defaultdict[frozenset[str], Counter[str]] = defaultdict(Counter)
    for text in usage.opening:
        for words, spelling in _phrases(text, entries_with):
            spellings_by_words[words][spelling] += 1

    proposals = []
    for words, spellings in spellings_by_words.items():
        have_all_words = set.intersection(*[entries_with[word] for word in words])
        keep_a_key_word = set.union(*[entries_keyed_by[word] for word in words])
        meant = [entries[index] for index in sorted(have_all_words & keep_a_key_word)]
        [(spelling, _)] = spellings.most_common(1)
        is_listed = usage.matcher.has_key(name_key(spelling))
        if meant and not is_listed and spellings.total() >= _LEAST_USES:
            proposals.append(ShortName(spelling, spellings.total(), meant))
    return sorted(proposals, key=lambda proposal: (-proposal.count, proposal.text))


def _key_words(name: str, name_words: list[str]) -> list[str]:
    """The words of a name of which a shorter name must keep one: the head noun, or a code.

    The head noun is taken to be the first or the last word before any comma.
    """
    head_phrase = name_words
    if "," in name:
        head_phrase = name_key(name.partition(",")[0]).split()
    plain = [word for word in head_phrase if word.isalpha()]
    codes = [word for word in name_words if len(word) >= _SHORTEST_CODE and not word.isalpha()]
    return plain[:1] + plain[-1:] + codes


def _phrases(
    text: str, entries_with: Mapping[str, set[int]]
) -> Iterator[tuple[frozenset[str], str]]:
    """The longest runs of words that all stand in one entry: their normal forms and spelling."""
    words = split_words(text)
    keys = []
    word_indices = []
    for index, form in enumerate(words.forms):
        key = normalise_word(form)
        if key:
            keys.append(key)
            word_indices.append(index)

    start = 0
    while start < len(keys):
        stop = start + 1
        entries = entries_with.get(keys[start])
        if entries:
            while stop < min(start + _MOST_WORDS, len(keys)):
                entries = entries & entries_with.get(keys[stop], set())
                if not entries:
                    break
                stop += 1
            written = words.surface(word_indices[start], word_indices[stop - 1] + 1)
            yield frozenset(keys[start:stop]), " ".join(written.split())
        start = stop
