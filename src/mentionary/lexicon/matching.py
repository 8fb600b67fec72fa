"""Finding a lexicon's names in text, with an Aho-Corasick automaton over folded words."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np
from ahocorasick_rs import AhoCorasick, Implementation

from mentionary.lexicon.entries import Entry, Lexicon
from mentionary.text.folding import fold, name_key, normalise
from mentionary.text.sentences import PARAGRAPH_BREAK
from mentionary.text.words import Words

_ACRONYM_LETTERS = 5
_ACRONYM_LETTERS_IN_CAPITALISED_LIST = 3


@dataclass(frozen=True, slots=True)
class Match:
    """A listed name in a text, with the entries that have it, the best fitting first.

    It is not `certain` where an acronym stands among capitals, and so may be a plain word.
    """

    start: int
    end: int
    entries: list[Entry]
    certain: bool


class Matcher:
    """Matches whole words, whatever their case, Unicode form, hyphens and plural endings.

    Acronyms keep their case. `keys` are the folded names, in the lexicon's order, where they
    were cached.
    """

    def __init__(self, lexicon: Lexicon, keys: Sequence[str] | None = None) -> None:
        self.lexicon = lexicon
        self._names = [name for entry in lexicon for name in entry.names]
        self._owners = [entry for entry in lexicon for _ in entry.names]
        self.keys = keys if keys is not None else [name_key(name) for name in self._names]
        # The names of one key form a chain, which takes far less memory than a list a key.
        self._last_name: dict[str, int] = {}
        self._previous_name = np.empty(len(self._names), np.int32)
        for index, key in enumerate(self.keys):
            self._previous_name[index] = self._last_name.get(key, -1)
            self._last_name[key] = index
        self._last_name.pop("", None)

    def __reduce__(self) -> tuple[type["Matcher"], tuple[Lexicon, Sequence[str]]]:
        return Matcher, (self.lexicon, self.keys)

    def find(self, words: Words) -> Iterator[Match]:
        """Every match, overlapping ones included."""
        folded = list(map(fold, words.forms))
        kept = [index for index, key in enumerate(folded) if key]
        haystack = f" {' '.join(filter(None, folded))} "
        spaces = list(accumulate((len(key) + 1 for key in folded if key), initial=0))
        for _, left, right in self._automaton.find_matches_as_indexes(haystack, overlapping=True):
            start = kept[bisect_left(spaces, left)]
            stop = kept[bisect_left(spaces, right - 1) - 1] + 1
            surface = words.surface(start, stop)
            is_contraction = folded[stop : stop + 1] == ["'t"]
            if is_contraction or (stop - start > 1 and PARAGRAPH_BREAK.search(surface)):
                continue
            if names := self._fitting_names(haystack[left + 1 : right - 1], surface):
                by_case_alone = all(self._is_acronym(self._names[name]) for name in names)
                certain = not (by_case_alone and _is_shouted(words, start, stop))
                yield Match(*words.offsets(start, stop), self._entries(names), certain)

    def entries_named(self, surface: str) -> list[Entry]:
        """The entries that have this name, the best fitting first."""
        return self._entries(self._fitting_names(name_key(surface), surface))

    @cached_property
    def _automaton(self) -> AhoCorasick:
        # The spaces keep matches to whole words. This layout is the quickest to build.
        patterns = (f" {key} " for key in self._last_name)
        return AhoCorasick(
            patterns, store_patterns=False, implementation=Implementation.NoncontiguousNFA
        )

    @cached_property
    def _acronym_letters(self) -> int:
        """In a list that is typed in capitals throughout, PUMP is a word."""
        phrases = [name for name in self._names[:10_000] if len(name) > _ACRONYM_LETTERS]
        capitalised = len(phrases) >= 3 and sum(map(str.isupper, phrases)) > 0.8 * len(phrases)
        return _ACRONYM_LETTERS_IN_CAPITALISED_LIST if capitalised else _ACRONYM_LETTERS

    def _is_acronym(self, name: str) -> bool:
        """A short run of letters with a capital after the first, or a lone capital."""
        is_short = len(name) <= self._acronym_letters and name.isalpha()
        return is_short and any(map(str.isupper, name[1:] or name))

    def _fitting_names(self, key: str, surface: str) -> list[int]:
        """Names that are written like the surface come first, and main names before synonyms."""
        ranked = []
        index = self._last_name.get(key, -1)
        while index >= 0:
            name = self._names[index]
            if not self._is_acronym(name) or _singular(name) == _singular(surface):
                is_synonym = name != self._owners[index].name
                ranked.append((name.casefold() != surface.casefold(), is_synonym, index))
            index = int(self._previous_name[index])
        return [index for *_, index in sorted(ranked)]

    def _entries(self, names: Sequence[int]) -> list[Entry]:
        return list({self._owners[name].id: self._owners[name] for name in names}.values())


def _singular(acronym: str) -> str:
    return normalise(acronym).removesuffix("s")


def _is_shouted(words: Words, start: int, stop: int) -> bool:
    """Whether the words around a span are capitals too, and not just a list of acronyms."""
    around = words.forms[max(start - 2, 0) : start] + words.forms[stop : stop + 2]
    lettered = [form for form in around if form.isalpha()]
    adjacent = words.forms[max(start - 1, 0) : start] + words.forms[stop : stop + 1]
    return (
        words.forms[start].isupper()
        and len(lettered) >= 2
        and all(map(str.isupper, lettered))
        and any(map(str.isalpha, adjacent))
    )
