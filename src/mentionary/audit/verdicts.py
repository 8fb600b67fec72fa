"""Which names to distrust, and why."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from statistics import median

import regex

from mentionary.audit.contexts import context_fits
from mentionary.audit.language import everyday_words, languages
from mentionary.audit.usage import NameUsage, Usage
from mentionary.lexicon import Entry
from mentionary.lexicon.trust import Trust
from mentionary.text.abbreviations import is_acronym
from mentionary.text.normalisation import name_key

SHORT_LIST = 500  # names: more than anyone types, and fewer than any vocabulary has
# Up to three digits, one letter or sign, or two small letters.
_TOO_SHORT = regex.compile(r"\d{1,3}|[\p{Latin}\p{Greek}\p{Cyrillic}\W]|\p{Ll}{2}")
_LEAST_FIT = -0.75  # log odds: the name's contexts are twice as likely anywhere else
_FEWEST_TO_JUDGE = 4  # matches of a name, or matched names of a type. Fewer are no evidence
_NAMES_TO_VOUCH = 3  # an everyday word is trusted if so many matched names of its type end in it
# A corpus has the habit of defining its acronyms if it defines so many, and this often.
_FEWEST_DEFINITIONS = 10
_WORDS_A_DEFINITION = 2000
_CAPITALISED_SHARE = 0.85  # of a type's matched names, from which they count as proper names
_CHANCE_COMPOUND_SHARE = 0.15  # of a type's longer names, which may end in another by accident


class DistrustReason(StrEnum):
    """Why a name is distrusted, as the user reads it."""

    REJECTED = "your labels reject it"
    TOO_SHORT = "too short"
    TYPE_NAME = "the name of its type"
    TWO_TYPES = "two types at once"
    DEFINED_OTHERWISE = "an acronym that the text defines otherwise"
    NEVER_DEFINED = "an acronym that the text never defines"
    EVERYDAY = "an everyday word"
    MISFIT = "contexts unlike the rest of its type"


@dataclass(frozen=True)
class Audit:
    """The verdict on each name of a lexicon, from how a corpus uses it. No model is asked.

    Attributes:
        usage: The corpus's matches. It must be complete, since verdicts are cached.
    """

    usage: Usage

    @cached_property
    def reasons(self) -> dict[str, DistrustReason]:
        """The distrusted names, each with its reason. The corpus need not have a name."""
        reasons = {}
        for entry in self.usage.matcher.lexicon:
            for name in entry.names:
                if name in entry.forced or name in entry.blocked:
                    continue
                reason = self._reason(name, entry)
                if reason:
                    reasons[name] = reason
        return reasons

    @cached_property
    def trust(self) -> Trust:
        """The verdicts, in the form that tagging applies."""
        distrusted = frozenset(self.reasons)
        separate = self._types_without_compounds()
        if self.is_short:
            return Trust(
                distrusted, separate=separate, case_sensitive=self._everyday_proper_names()
            )
        return Trust(distrusted, separate=separate, capitalised=self._capitalised_types)

    @property
    def is_short(self) -> bool:
        """Whether the list is short enough to have been typed, so that each name is meant."""
        return len(self.usage.matcher.keys) <= SHORT_LIST

    @cached_property
    def languages(self) -> list[str]:
        """The codes of the corpus's languages, the commonest first."""
        return languages(self.usage.opening)

    def _reason(self, name: str, entry: Entry) -> DistrustReason | None:
        """Why to distrust one name of an entry, or None to trust it."""
        uses = self.usage.names.get(name)
        if uses and len({other.type for other in uses.entries}) > 1:
            return DistrustReason.TWO_TYPES
        if uses and uses.confirmed != uses.rejected:
            return DistrustReason.REJECTED if uses.rejected > uses.confirmed else None
        if _TOO_SHORT.fullmatch(name):
            return DistrustReason.TOO_SHORT
        if " " not in name and name_key(name) == name_key(entry.type):
            return DistrustReason.TYPE_NAME
        if uses and is_acronym(name) and uses.defined_otherwise > uses.defined_as_listed:
            return DistrustReason.DEFINED_OTHERWISE
        if self.is_short:
            return None
        return self._vocabulary_reason(name, entry, uses)

    def _vocabulary_reason(
        self, name: str, entry: Entry, uses: NameUsage | None
    ) -> DistrustReason | None:
        """The reasons that apply only to a long list, whose names nobody chose for this text."""
        if is_acronym(name):
            is_defined = uses is not None and uses.defined_as_listed > 0
            is_synonym = name != entry.name
            if self._defines_acronyms and is_synonym and not is_defined:
                return DistrustReason.NEVER_DEFINED
        elif name.lower() in self._everyday_words and entry.type not in self._capitalised_types:
            return None if self._is_vouched_for(name, entry, uses) else DistrustReason.EVERYDAY
        if uses and uses.count >= _FEWEST_TO_JUDGE and self._fits[name] < _LEAST_FIT:
            return DistrustReason.MISFIT
        return None

    def _is_vouched_for(self, word: str, entry: Entry, uses: NameUsage | None) -> bool:
        """Whether the corpus shows that an everyday word is a name of the entry's type."""
        if self._last_word_counts[word.lower(), entry.type] >= _NAMES_TO_VOUCH:
            return True
        if uses is None:
            return False
        return uses.is_capitalised or self._fits[word] >= self._median_fits[entry.type]

    @property
    def _defines_acronyms(self) -> bool:
        """Whether the text is of a kind that defines its acronyms, as papers are."""
        least = max(self.usage.words / _WORDS_A_DEFINITION, _FEWEST_DEFINITIONS)
        return self.usage.definitions >= least

    def _everyday_proper_names(self) -> frozenset[str]:
        """The names of capitalised types that are made of everyday words, as "Go" is."""
        names = set()
        for entry in self.usage.matcher.lexicon:
            if entry.type not in self._capitalised_types:
                continue
            for name in entry.names:
                if self._everyday_words.issuperset(name.lower().split()):
                    names.add(name)
        return frozenset(names)

    def _types_without_compounds(self) -> frozenset[str]:
        """The types in which few names end in another name, as "fuel filter" ends in "filter"."""
        matcher = self.usage.matcher
        type_of_each_name = []
        for entry in matcher.lexicon:
            type_of_each_name += [entry.type] * len(entry.names)
        listed = set(zip(matcher.keys, type_of_each_name, strict=True))

        longer_names: Counter[str] = Counter()
        compounds: Counter[str] = Counter()
        for key, type in listed:
            if " " in key:
                longer_names[type] += 1
                if (_last_word(key), type) in listed:
                    compounds[type] += 1

        types = set()
        for type in matcher.lexicon.types:
            if compounds[type] <= _CHANCE_COMPOUND_SHARE * longer_names[type]:
                types.add(type)
        return frozenset(types)

    @cached_property
    def _fits(self) -> dict[str, float]:
        return context_fits(self.usage)

    @cached_property
    def _matched_names_by_type(self) -> dict[str, list[str]]:
        by_type = defaultdict(list)
        for name, uses in self.usage.names.items():
            by_type[uses.type].append(name)
        return by_type

    @cached_property
    def _median_fits(self) -> dict[str, float]:
        """For each type, the median context fit of its matched names."""
        medians = {}
        for type, names in self._matched_names_by_type.items():
            medians[type] = median(self._fits[name] for name in names)
        return medians

    @cached_property
    def _capitalised_types(self) -> frozenset[str]:
        """The types whose names the corpus nearly always writes with a capital."""
        types = set()
        for type, names in self._matched_names_by_type.items():
            capitalised = sum(self.usage.names[name].is_capitalised for name in names)
            if capitalised >= _CAPITALISED_SHARE * max(len(names), _FEWEST_TO_JUDGE):
                types.add(type)
        return frozenset(types)

    @cached_property
    def _last_word_counts(self) -> Counter[tuple[str, str]]:
        """By word and type, how many longer matched names end in it: "chest pain" in "pain"."""
        counts: Counter[tuple[str, str]] = Counter()
        for name, uses in self.usage.names.items():
            if " " in name:
                counts[_last_word(name.lower()), uses.type] += 1
        return counts

    @cached_property
    def _everyday_words(self) -> set[str]:
        return everyday_words(self.languages)


def _last_word(name: str) -> str:
    return name.rpartition(" ")[2]
