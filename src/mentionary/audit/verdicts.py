"""Which names to distrust, and why."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from statistics import median

import regex

from mentionary.audit.contexts import context_fits
from mentionary.audit.language import everyday_words, languages
from mentionary.audit.usage import Usage, Uses
from mentionary.lexicon import Entry
from mentionary.lexicon.trust import Trust
from mentionary.text.abbreviations import is_acronym
from mentionary.text.normalisation import name_key

SHORT_LIST = 500  # names: more than anyone types, and fewer than any vocabulary has
_TOO_SHORT = regex.compile(r"\d{1,3}|[\p{Latin}\p{Greek}\p{Cyrillic}\W]|\p{Ll}{2}")
_MISFIT = -0.75  # log odds: contexts that are twice as likely anywhere else
_USES_TO_JUDGE = 4
_NAMES_TO_VOUCH = 3
_FEWEST_DEFINITIONS = 10
_WORDS_A_DEFINITION = 2000  # a corpus that defines acronyms this often has that habit
_CAPITALISED_SHARE = 0.85
_COMPOUNDS = 0.15  # the share of longer names that may end in another by accident


class Reason(StrEnum):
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
    """The verdict on each name of a lexicon, from how a corpus uses it. No model is asked."""

    usage: Usage

    @cached_property
    def reasons(self) -> dict[str, Reason]:
        """Why each distrusted name is, whether or not the corpus has it."""
        verdicts = (
            (name, self._reason(name, entry))
            for entry in self.usage.matcher.lexicon
            for name in entry.names
            if name not in entry.forced and name not in entry.blocked
        )
        return {name: reason for name, reason in verdicts if reason}

    @cached_property
    def trust(self) -> Trust:
        """The verdicts, as tagging applies them."""
        lexicon = self.usage.matcher.lexicon
        trust = Trust(frozenset(self.reasons), separate=self._separate_types())
        if not self.is_short:
            return replace(trust, capitalised=self._capitalised)
        names = (name for e in lexicon if e.type in self._capitalised for name in e.names)
        plain = (name for name in names if self._everyday.issuperset(name.lower().split()))
        return replace(trust, case_sensitive=frozenset(plain))

    @property
    def is_short(self) -> bool:
        """Whether the list is short enough to have been typed, so that each name is meant."""
        return len(self.usage.matcher.keys) <= SHORT_LIST

    @cached_property
    def languages(self) -> list[str]:
        """The languages of the corpus."""
        return languages(self.usage.opening)

    def _reason(self, name: str, entry: Entry) -> Reason | None:
        uses = self.usage.names.get(name)
        if uses and len({other.type for other in uses.entries}) > 1:
            return Reason.TWO_TYPES
        if uses and uses.confirmed != uses.rejected:
            return Reason.REJECTED if uses.rejected > uses.confirmed else None
        if _TOO_SHORT.fullmatch(name):
            return Reason.TOO_SHORT
        if " " not in name and name_key(name) == name_key(entry.type):
            return Reason.TYPE_NAME
        if uses and is_acronym(name) and uses.defined_otherwise > uses.defined_as_listed:
            return Reason.DEFINED_OTHERWISE
        return None if self.is_short else self._vocabulary_reason(name, entry, uses)

    def _vocabulary_reason(self, name: str, entry: Entry, uses: Uses | None) -> Reason | None:
        """The junk that a vocabulary holds because nobody chose its names for this text."""
        if is_acronym(name):
            is_defined = uses and uses.defined_as_listed
            if self._defines_acronyms and name != entry.name and not is_defined:
                return Reason.NEVER_DEFINED
        elif name.lower() in self._everyday and entry.type not in self._capitalised:
            is_typical = uses and self._fits[name] >= self._typical_fits[entry.type]
            is_head = self._heads[name.lower(), entry.type] >= _NAMES_TO_VOUCH
            is_vouched_for = is_typical or is_head or (uses and uses.is_capitalised)
            return None if is_vouched_for else Reason.EVERYDAY
        is_judged = uses and uses.count >= _USES_TO_JUDGE
        return Reason.MISFIT if is_judged and self._fits[name] < _MISFIT else None

    @property
    def _defines_acronyms(self) -> bool:
        """Whether the text is of a kind that defines its acronyms, as papers are."""
        least = max(self.usage.words / _WORDS_A_DEFINITION, _FEWEST_DEFINITIONS)
        return self.usage.definitions >= least

    def _separate_types(self) -> frozenset[str]:
        """The types in which few names end in another name, as "fuel filter" does in "filter"."""
        matcher = self.usage.matcher
        types = (entry.type for entry in matcher.lexicon for _ in entry.names)
        listed = set(zip(matcher.keys, types, strict=True))
        longer = [(key.rpartition(" ")[2], type) for key, type in listed if " " in key]
        counts = Counter(type for _, type in longer)
        compounds = Counter(type for head, type in longer if (head, type) in listed)
        return frozenset(
            type for type in matcher.lexicon.types if compounds[type] <= _COMPOUNDS * counts[type]
        )

    @cached_property
    def _fits(self) -> dict[str, float]:
        return context_fits(self.usage)

    @cached_property
    def _matched_by_type(self) -> dict[str, dict[str, Uses]]:
        by_type: defaultdict[str, dict[str, Uses]] = defaultdict(dict)
        for name, uses in self.usage.names.items():
            by_type[uses.entries[0].type][name] = uses
        return by_type

    @cached_property
    def _typical_fits(self) -> dict[str, float]:
        """The fit that an everyday word must reach: that of the median name of its type."""
        return {
            t: median(map(self._fits.__getitem__, names))
            for t, names in self._matched_by_type.items()
        }

    @cached_property
    def _capitalised(self) -> frozenset[str]:
        return frozenset(
            type
            for type, names in self._matched_by_type.items()
            if sum(uses.is_capitalised for uses in names.values())
            >= _CAPITALISED_SHARE * max(len(names), _USES_TO_JUDGE)
        )

    @cached_property
    def _heads(self) -> Counter[tuple[str, str]]:
        """How many matched names of a type end in a word: "chest pain" vouches for "pain"."""
        return Counter(
            (name.lower().rpartition(" ")[2], uses.entries[0].type)
            for name, uses in self.usage.names.items()
            if " " in name
        )

    @cached_property
    def _everyday(self) -> set[str]:
        return everyday_words(self.languages)
