"""Which types of a list are proper names, as far as the list itself tells.

People type "Door" and "Target" alike, so one name says nothing. Its type's other names do.
"""

import re
from collections import defaultdict
from functools import cache, cached_property

from mentionary.lexicon import Entry, Lexicon
from mentionary.lexicon.firms import is_unmistakable, legal_form
from mentionary.text.languages import is_common_word, is_english_word
from mentionary.text.normalisation import given_names, name_key
from mentionary.text.rewording import FUNCTION_WORDS


def _kinds(words: str) -> frozenset[str]:
    return frozenset(name_key(words).split())


_FIRMS = _kinds(
    """bank business client company competitor corporation employer firm issuer manufacturer org
    organisation retailer stock supplier vendor"""
)
_NAMED_THINGS = _FIRMS | _kinds("airline app band brand city club country team")
_PEOPLE = _kinds("author cast character customer employee people per person speaker")
_COMMON_THINGS = _kinds(
    """anatomy chemical component compound condition diagnosis disease disorder drug failure fault
    food gene ingredient material medication medicine meds part problem procedure protein species
    substance symptom treatment"""
)
_KNOWN_KINDS = _NAMED_THINGS | _PEOPLE | _COMMON_THINGS

# The shares are of a sample of a type's names.
_SAMPLE_SIZE = 200
_LEAST_CAPITALISED = 0.8  # a type with fewer capitalised names is not proper
_LEAST_SURELY_PROPER = 0.25  # this many names that can only be proper make their type so
_LEAST_UNKNOWN = 0.6  # so do this many names that no dictionary has, in a small type
_SMALL_TYPE = 100  # names; a larger type that the dictionary lacks is a technical vocabulary
_LEAST_UNMISTAKABLE_FORMS = 0.02  # under this share, "Limited" is a word and no legal form
_FIRMS_THROUGHOUT = 0.3  # the share of names with a legal form, from which any form counts
_LONGEST_ACRONYM = 4  # letters
_WORD = re.compile(r"[^\W\d_]{2,}")
_INNER_CAPITAL = re.compile(r"[a-z][A-Z]")


class ProperNames:
    """Judges each type of a lexicon, when it is first asked about.

    Args:
        lexicon: The lexicon.

    Attributes:
        is_proper_type: Says whether the names of a type are proper names.
    """

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self.is_proper_type = cache(self._is_proper_type)
        self._legal_forms = cache(self._sampled_legal_forms)

    def has_firms(self, type: str) -> bool:
        """Whether names of a `type` may end in a legal form."""
        return _kind(type) in _FIRMS or bool(self._legal_forms(type))

    def is_firm(self, name: str, type: str) -> bool:
        """Whether a `name` of a `type` ends in a legal form. "SE" is one only among firms."""
        form = legal_form(name) if self.has_firms(type) else ""
        if not form:
            return False
        if is_unmistakable(form):
            return True
        are_all_firms = len(self._legal_forms(type)) >= _FIRMS_THROUGHOUT * len(self._samples[type])
        return not form.islower() and (are_all_firms or _kind(type) in _FIRMS)

    def is_proper(self, name: str, entry: Entry) -> bool:
        """Whether a `name` of an `entry` is a proper name."""
        if entry.match_case is not None:
            return entry.match_case
        if name.islower() or _kind(entry.type) in _COMMON_THINGS:
            return False
        return self.is_firm(entry.name, entry.type) or self.is_proper_type(entry.type)

    def keeps_its_order(self, name: str, entry: Entry) -> bool:
        """Whether a `name` of an `entry` is never reworded, as "Bank of Norland" is not."""
        if self.is_proper(name, entry):
            return True
        capitalised = [word for word in _WORD.findall(name) if word.istitle()]
        may_be_proper = len(capitalised) > 1 and _kind(entry.type) not in _COMMON_THINGS
        return may_be_proper and not all(map(is_common_word, capitalised))

    @cached_property
    def _samples(self) -> dict[str, list[str]]:
        """For each type, main names from all over the list."""
        names_by_type = defaultdict(list)
        for entry in self._lexicon:
            if entry.name:
                names_by_type[entry.type].append(entry.name)
        for type, names in names_by_type.items():
            step = len(names) // _SAMPLE_SIZE + 1
            names_by_type[type] = names[::step]
        return names_by_type

    def _sampled_legal_forms(self, type: str) -> list[str]:
        """The legal forms in a type's sample, or none if they are few enough to be chance."""
        if _kind(type) in _COMMON_THINGS:
            return []
        names = self._samples[type]
        forms = [form for form in map(legal_form, names) if form]
        are_many = len(set(forms)) > 1 and len(forms) >= _FIRMS_THROUGHOUT * len(names)
        are_sure = sum(map(is_unmistakable, forms)) >= _LEAST_UNMISTAKABLE_FORMS * len(names)
        return forms if are_many or are_sure else []

    def _is_proper_type(self, type: str) -> bool:
        names = [name for name in self._samples[type] if name.upper() != name.lower()]  # has case
        capitalised = [name for name in names if not name.islower()]
        if not names or len(capitalised) < _LEAST_CAPITALISED * len(names):
            return False
        if _kind(type) in _NAMED_THINGS:
            return True
        if _kind(type) in _PEOPLE and any(name.lower() in given_names() for name in names):
            return True

        unknown = [name for name in capitalised if _has_unknown_word(name)]
        if len(names) < _SMALL_TYPE and len(unknown) >= _LEAST_UNKNOWN * len(names):
            return True
        needed = _LEAST_SURELY_PROPER * len(names) - len(self._legal_forms(type))
        return _are_surely_proper(unknown, needed)


def has_only_common_words(name: str) -> bool:
    """Whether a `name` could be read as plain words, as "Best Buy" can."""
    return all(map(_is_plain_word, _WORD.findall(name)))


def _has_unknown_word(name: str) -> bool:
    """Whether a name has a word that is neither plain nor an acronym, as in "ABS sensor"."""
    for word in _WORD.findall(name):
        is_acronym = word.isupper() and len(word) <= _LONGEST_ACRONYM
        if not is_acronym and not _is_plain_word(word):
            return True
    return False


def _is_plain_word(word: str) -> bool:
    return word.lower() in FUNCTION_WORDS or is_common_word(word)


@cache
def _kind(type: str) -> str | None:
    """The last word of a type that names a known kind: "company" for "Drug company"."""
    words = name_key(type.replace("_", " ")).split()
    known = [word for word in words if word in _KNOWN_KINDS]
    return known[-1] if known else None


def _are_surely_proper(names: list[str], needed: float) -> bool:
    """Whether enough names have an inner capital, or a word that is known only as a name."""
    doubtful = []
    for name in names:
        if _INNER_CAPITAL.search(name) or any(map(is_english_word, _uncommon_words(name))):
            needed -= 1
        else:
            doubtful.append(name)
    if needed <= 0 or needed > len(doubtful):
        return needed <= 0

    # A dictionary lacks many technical words, but of the frequent words it lacks only names.
    from wordfreq import get_frequency_dict  # slow to import, and so asked last

    frequent = get_frequency_dict("en", "small")
    for name in doubtful:
        if any(word.lower() in frequent for word in _uncommon_words(name)):
            needed -= 1
    return needed <= 0


def _uncommon_words(name: str) -> list[str]:
    """The capitalised words of a name that the dictionary does not have in small letters."""
    return [word for word in _WORD.findall(name) if word.istitle() and not is_common_word(word)]
