"""Which entries a stretch of text names, whatever stands around it."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from mentionary.lexicon import Entry, Lexicon
from mentionary.lexicon.fitting import (
    accented,
    capitals,
    differs_in_number,
    is_bare_word,
    is_written_like,
    lacks_capital,
)
from mentionary.lexicon.index import KeyIndex
from mentionary.lexicon.proper_names import ProperNames, has_only_common_words
from mentionary.lexicon.rulings import Rulings
from mentionary.lexicon.spellings import Spelling, Spellings
from mentionary.text.abbreviations import is_acronym
from mentionary.text.folding import (
    OPTIONAL_MARKS,
    acronym_keys,
    fold_key,
    fold_words,
    joined,
    other_numerals,
    plain_reading,
)
from mentionary.text.normalisation import name_key, respellings
from mentionary.text.rewording import as_compound
from mentionary.text.sentences import PARAGRAPH_BREAK

_NumberedKey = tuple[int, str]  # the number of a spelling, and a key to find it under
_LONGEST_BARE_WORD = 7  # characters, as in "between"
_LONGEST_ACRONYM = 5  # letters
# In a list that is typed in capitals throughout, PUMP is a word and no acronym.
_LONGEST_ACRONYM_AMONG_CAPITALS = 3
_CAPITALS_THROUGHOUT = 0.8  # the share of the longer names that shows such a list
_FEWEST_LONGER_NAMES = 3
_SAMPLED_NAMES = 10_000
_MARKS = "".join(OPTIONAL_MARKS)


class Named(NamedTuple):
    """All that follows from how a name is written, wherever it stands.

    Attributes:
        name: The listed name, as the first entry spells it.
        entries: The entries that have the name, the best fitting first.
        forced: Whether the list forces it.
        is_acronym: Whether it is an acronym, and so may be a plain word among capitals.
        is_bare: Whether it is a number or a function word.
        is_variant: Whether it differs from the listed name by more than `name_key` ignores.
        is_short_form: Whether it only follows from a listed name, as "Norvik" from "Norvik Inc.".
        is_findable: Whether it is a mention where nothing else says so. It is not if a blank line
            breaks it, or if it is a common word that lacks a proper name's capital.
    """

    name: str
    entries: list[Entry]
    forced: bool
    is_acronym: bool
    is_bare: bool
    is_variant: bool
    is_short_form: bool
    is_findable: bool


class Names:
    """The names of a lexicon, indexed by their folded form.

    Throughout, a surface is a stretch of text as it is written, and a key is a `name_key`.

    Args:
        lexicon: The lexicon.
        keys: The key of each name, in the lexicon's order, where they were cached.

    Attributes:
        spellings: All that is searched for.
        index: The numbers of the spellings, by their folded form.
        outer_marks: By folded name, how many marks stand before and after it: (1, 0) for ".NET".
        rulings: What the list forces and blocks.
    """

    def __init__(self, lexicon: Lexicon, keys: Sequence[str] | None) -> None:
        self._proper = ProperNames(lexicon)
        self.rulings = Rulings(lexicon)
        self.spellings = Spellings(lexicon, keys, self._proper)

        texts, all_keys = self.spellings.texts_and_keys()
        compounds = _compounds(all_keys)
        # For example, "loss of appetite" under "appetite loss".
        self._key_by_compound = {compound: all_keys[number] for number, compound in compounds}
        self.outer_marks = _outer_marks(all_keys)
        self.index = _index(all_keys, _renumbered(all_keys) + _acronyms(texts) + compounds)

    def look_up(self, surface: str) -> Named | None:
        """What a `surface` names as it is written, or else in another word order."""
        plain = plain_reading(surface).strip()
        plain_key = name_key(plain)
        for reading in (plain, *respellings(plain)):
            key = plain_key if reading == plain else name_key(reading)
            fitting = self._fitting(reading, key)
            if fitting:
                return self._named(fitting, reading, is_variant=fitting[0].key != key)
        reworded = self._reworded(plain, plain_key)
        return self._named(reworded, plain, is_variant=True) if reworded else None

    def look_up_inflected(self, surface: str, numbers: Sequence[int]) -> Named | None:
        """What a `surface` names, given the `numbers` of the listed names that it is a form of."""
        key = name_key(surface)
        fitting = []
        for number in numbers:
            spelling = self.spellings[number]
            if self.rulings.allows(spelling, key) and not self._is_acronym(spelling):
                fitting.append(spelling)
        return self._named(fitting, surface, is_variant=True) if fitting else None

    def listed(self, key: str) -> list[Spelling]:
        """The listed names that have a `key`, in the lexicon's order."""
        spellings = self._folded_like(key)
        return [found for found in spellings if found.key == key and not found.is_variant]

    def entries_keyed(self, key: str) -> list[Entry]:
        """The entries with an unblocked name that has a `key`, in the lexicon's order."""
        allowed = [spelling for spelling in self.listed(key) if self.rulings.allows(spelling, key)]
        return _distinct_entries(allowed)

    def _folded_like(self, key: str) -> list[Spelling]:
        return [self.spellings[number] for number in self.index.numbers(fold_key(key))]

    def _fitting(self, surface: str, key: str) -> list[Spelling]:
        """The spellings that a surface fits. Listed names shut out variants."""
        fitting = []
        for spelling in self._folded_like(key):
            if self.rulings.allows(spelling, key) and self._fits(spelling, surface, key):
                fitting.append(spelling)
        if len(fitting) < 2:
            return fitting

        findable = [spelling for spelling in fitting if not self._lacks_capital(spelling, surface)]
        fitting = findable or fitting
        listed = [spelling for spelling in fitting if not spelling.is_variant]
        if not listed:  # any variant is as good as another
            return fitting
        with_same_key = [spelling for spelling in listed if spelling.key == key]
        return self._best_first(with_same_key or listed, surface)

    def _best_first(self, spellings: list[Spelling], surface: str) -> list[Spelling]:
        """Names that are written like the surface come first, and main names before synonyms.

        A forced name shuts out the others, and so does one with the accents of the surface.
        """

        def rank(spelling: Spelling) -> tuple[bool, bool]:
            is_written_otherwise = spelling.name.casefold() != surface.casefold()
            is_synonym = spelling.name != spelling.entry.name
            return is_written_otherwise, is_synonym

        ranked = sorted(spellings, key=rank)
        accents = accented(surface)
        with_same_accents = [spelling for spelling in ranked if accented(spelling.name) == accents]
        closest = with_same_accents or ranked
        return list(filter(self.rulings.forces, closest)) or closest

    def _reworded(self, surface: str, key: str) -> list[Spelling]:
        """The spellings that a surface fits in the other word order.

        A proper name keeps its order: the University of Miami is not Miami University.
        """
        other_key = self._key_by_compound.get(key) or as_compound(key)
        if not other_key or any(map(str.istitle, surface.split()[1:])):
            return []
        fitting = []
        for spelling in self.listed(other_key):
            fits = self.rulings.allows(spelling, key) and self._fits(spelling, surface, other_key)
            if fits and not self._proper.keeps_its_order(spelling.text, spelling.entry):
                fitting.append(spelling)
        return self._best_first(fitting, surface)

    def _named(self, spellings: list[Spelling], surface: str, *, is_variant: bool) -> Named:
        best = spellings[0]
        has_blank_line = not surface.isprintable() and bool(PARAGRAPH_BREAK.search(surface))
        return Named(
            name=best.name,
            entries=_distinct_entries(spellings),
            forced=self.rulings.forces(best),
            is_acronym=all(map(self._is_acronym, spellings)),
            is_bare=_is_bare(surface, best.entry, self._proper),
            is_variant=is_variant or best.is_variant,
            is_short_form=best.is_variant,
            is_findable=not has_blank_line and not self._lacks_capital(best, surface),
        )

    def _fits(self, spelling: Spelling, surface: str, key: str) -> bool:
        """Whether a surface that folds like a spelling is also a way to write it."""
        name, entry = spelling.text, spelling.entry
        if name == surface:
            return True
        if entry.match_case and lacks_capital(name, surface):
            return False

        # An acronym keeps its capitals, also where one of the two has stops: "U.P.S." and "UPS".
        has_its_key = spelling.key == key
        undotted = spelling if has_its_key else spelling._replace(text=joined(name).rstrip("."))
        if self._is_acronym(undotted) and capitals(name) != capitals(surface):
            return False
        if has_its_key and name.lower() == surface.lower():
            return True
        is_firm = self._proper.is_firm(name, entry.type)
        return is_written_like(name, surface, has_its_key=has_its_key, is_firm=is_firm)

    def _lacks_capital(self, spelling: Spelling, surface: str) -> bool:
        """Whether a surface is the common word, and not the proper name that is spelled like it."""
        name, entry = spelling.text, spelling.entry
        is_cut_to_a_word = spelling.is_variant and " " not in name and entry.match_case is None
        if is_cut_to_a_word and name.islower():  # all that is left of "weather.com"
            name = name.title()
        if name == surface:
            return False
        if not (lacks_capital(name, surface) or differs_in_number(name, surface)):
            return False
        is_proper = is_cut_to_a_word or self._proper.is_proper(name, entry)
        return is_proper and has_only_common_words(name) and has_only_common_words(surface)

    def _is_acronym(self, spelling: Spelling) -> bool:
        """A short run of letters with a capital after the first, a lone capital, or "3M"."""
        text = spelling.text
        if len(text) > _LONGEST_ACRONYM or spelling.entry.match_case is False:
            return False
        if text[0].isdigit():
            return text[:-1].isdigit() and text[-1].isupper()
        is_cut_from_capitals = spelling.is_variant and spelling.name.isupper()
        is_among_capitals = is_cut_from_capitals or self._is_list_in_capitals
        longest = _LONGEST_ACRONYM_AMONG_CAPITALS if is_among_capitals else _LONGEST_ACRONYM
        return text.isalpha() and is_acronym(text, longest=longest)

    @cached_property
    def _is_list_in_capitals(self) -> bool:
        sample = self.spellings.names[:_SAMPLED_NAMES]
        longer_names = [name for name in sample if len(name) > _LONGEST_ACRONYM]
        if len(longer_names) < _FEWEST_LONGER_NAMES:
            return False
        return sum(map(str.isupper, longer_names)) > _CAPITALS_THROUGHOUT * len(longer_names)


def bare_names(lexicon: Lexicon) -> list[str]:
    """The names of a `lexicon` that lookup passes over, as they are numbers or function words."""
    proper = ProperNames(lexicon)
    bare = []
    for entry in lexicon:
        for name in entry.names:
            is_bare = len(name) <= _LONGEST_BARE_WORD and _is_bare(name, entry, proper)
            if is_bare and name not in entry.forced and name not in entry.blocked:
                bare.append(name)
    return list(dict.fromkeys(bare))


def _is_bare(text: str, entry: Entry, proper: ProperNames) -> bool:
    """Whether a text is a number or a function word. With capitals, "Will" and "May" are people."""
    return is_bare_word(text) and not (text.istitle() and proper.is_proper(text, entry))


def _distinct_entries(spellings: Sequence[Spelling]) -> list[Entry]:
    by_id = {spelling.entry.id: spelling.entry for spelling in spellings}
    return list(by_id.values())


def _index(keys: list[str], further_keys: list[_NumberedKey]) -> KeyIndex:
    """Index the key of each spelling, and the further keys under which some are found too."""
    all_keys = keys + [key for _, key in further_keys]
    numbers = list(range(len(keys))) + [number for number, _ in further_keys]
    wordings = _on_all_at_once(fold_words, all_keys)
    return KeyIndex(wordings, numbers)


def _renumbered(keys: list[str]) -> list[_NumberedKey]:
    """The keys that have a numeral, with Roman ones for Arabic and Arabic ones for Roman."""
    swapped = _on_all_at_once(other_numerals, keys)
    return [(number, key) for number, key in enumerate(swapped) if key != keys[number]]


def _acronyms(texts: list[str]) -> list[_NumberedKey]:
    """The keys of each short spelling in capitals, with stops and without."""
    further_keys = []
    for number, text in enumerate(texts):
        if text.isupper():
            for key in acronym_keys(text):
                further_keys.append((number, key))
    return further_keys


def _compounds(keys: list[str]) -> list[_NumberedKey]:
    """The keys with "of", each as a compound: "appetite loss" for "loss of appetite"."""
    compounds = []
    for number, key in enumerate(keys):
        compound = as_compound(key) if " of " in key else None
        if compound:
            compounds.append((number, compound))
    return compounds


def _outer_marks(keys: list[str]) -> dict[str, set[tuple[int, int]]]:
    """By folded name, how many optional marks each of its keys starts with and ends with."""
    outer_marks: dict[str, set[tuple[int, int]]] = {}
    for key in keys:
        if key.strip(_MARKS) != key:
            words = key.split(" ")
            counts = _leading_marks(words), _leading_marks(words[::-1])
            outer_marks.setdefault(fold_key(key), set()).add(counts)
    return outer_marks


def _leading_marks(words: list[str]) -> int:
    return len(list(takewhile(OPTIONAL_MARKS.__contains__, words)))


def _on_all_at_once(rewrite: Callable[[str], str], keys: list[str]) -> list[str]:
    """Rewrite keys as the lines of one text, which is far quicker than a call for each."""
    return rewrite("\n".join(keys)).split("\n") if keys else []
