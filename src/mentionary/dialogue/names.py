"""People's names: read off speaker labels, and compared with how they are said."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

from mentionary.dialogue.english import HONORIFICS, TITLES, plain
from mentionary.formats.conversation.first_names import formal_names, is_first_name
from mentionary.lexicon import Entry
from mentionary.text.normalisation import strip_accents

_QUALIFIER = re.compile(r"\s*[(\[]([^)\]]*)[)\]]|\s*(?:\||\s[-–@]\s)\s*(.*)")
_PRONOUNS = re.compile(r"\b(?:he|she|they) ?/ ?(?:him|her|them|they)\b(?:/\w+)?", re.IGNORECASE)
_DELIVERY = re.compile(r"V\.?O\.?|O\.?[SC]\.?|CONT['’]?D\.?|Guest|External|Host|[^A-Z]*")
_DEVICE_OR_DOMAIN = re.compile(r"(?i)['’]s (?:iPhone|iPad|phone|laptop|MacBook).*|@\S+")
_LETTERS_AFTER = re.compile(r"(?:,? (?:(?:[A-Z]\.?){2,5}|Ph\.?D\.?|[BM]Sc|Esq\.?))+$")
_GENERATIONS = re.compile(r"Jr\.?|Sr\.?|I{2,3}|IV")
_BEFORE_A_NAME = frozenset([*TITLES, *HONORIFICS, "the"])
_NAME_WORD = re.compile(r"[^\W_]+|'s?(?!\w)")
_DIMINUTIVE_ENDING = re.compile(r"(?:(?<=(.))\1)?(?:y|ie|e?s)$")  # with a doubled consonant
_WITHOUT_VOWELS = str.maketrans("", "", "aeiou")
_SHORTEST_CLIPPING = 3  # letters. "Jo" begins too many names


@dataclass(frozen=True)
class SpeakerLabel:
    """What a speaker label says: "ines.k (Acme, she/her)" is Ines K, of Acme, she/her."""

    name: str
    affiliation: str
    pronouns: str


def parse_label(label: str) -> SpeakerLabel:
    """Take a speaker `label` apart. Notes on delivery, such as (V.O.), are no affiliation."""
    pronouns = _PRONOUNS.search(label)
    without_pronouns = _PRONOUNS.sub("", label).removeprefix("@")
    qualifiers = []
    for in_brackets, after_bar in _QUALIFIER.findall(without_pronouns):
        qualifiers.append((in_brackets or after_bar).strip(" ,"))
    unqualified = _QUALIFIER.sub("", without_pronouns)
    unqualified = _DEVICE_OR_DOMAIN.sub("", unqualified).strip(" ,")
    name, posts = _split_at_commas(unqualified or label)
    affiliations = [part for part in [*qualifiers, *posts] if not _DELIVERY.fullmatch(part)]
    return SpeakerLabel(
        name=without_titles(_tidied(name or label)),
        affiliation=" ".join(affiliations),
        pronouns=pronouns[0].lower() if pronouns else "",
    )


def without_titles(name: str) -> str:
    """A full `name` less its titles and letters: "Rt Hon. Paula Brandt MP" is Paula Brandt.

    A lone surname keeps its title, since "Mr. Nash" is not "Mrs. Nash".
    """
    words = _without_letters(name).split()
    while len(words) > 2 and plain(words[0]).rstrip(".") in _BEFORE_A_NAME:
        del words[0]
    return " ".join(words)


def as_name(written: str) -> str:
    """An entity's name for a name as `written`: with capitals, and as `without_titles` has it."""
    name = without_titles(written)
    return name.title() if name.islower() else name


def _split_at_commas(text: str) -> tuple[str, list[str]]:
    """The name in a label, and the parts after it, such as a post. "Kowal, Ines" is all name."""
    name, *others = [part.strip() for part in _without_letters(text).split(",")]
    if others and _GENERATIONS.fullmatch(others[0]):
        name = f"{name} {others.pop(0)}"
    if len(others) == 1 and _is_surname_first(name, others[0]):
        return f"{others[0]} {name}", []
    return name, others


def _tidied(name: str) -> str:
    """A name with spaces and capitals. One with a digit stays as written: "jo_k88", "spk 0"."""
    if any(character.isdigit() for character in name):
        return name
    delimiters = "_" if " " in name else "[._]+"  # the full stop of "Dr. Adler" stays
    name = re.sub(delimiters, " ", name).strip() or name
    is_shouted = name.isupper() and len(name) > 2  # two capitals are initials
    return name.title() if name.islower() or is_shouted else name


def _without_letters(name: str) -> str:
    """A full name less the letters after it, such as "MP". In "Ines UK" they are part of it."""
    letters = _LETTERS_AFTER.search(name)
    if not letters or _GENERATIONS.fullmatch(letters[0].strip(", ")):
        return name
    rest = name[: letters.start()]
    return rest if " " in rest and not rest.isupper() else name


def _is_surname_first(before: str, after: str) -> bool:
    """Whether a comma is the one in "van der Berg, Ines", and not in "Ines Kowal, Sales"."""
    capitalised = sum(not word.islower() for word in before.split())
    return capitalised <= 1 or is_first_name(after.partition(" ")[0])


class Fit(IntEnum):
    """How a way of calling someone fits their name, best first."""

    WHOLE = 0
    FIRST_NAME = 1
    SURNAME = 2
    NICKNAME = 3
    ROLE = 4  # "sister", for "Ines's sister"


@dataclass(frozen=True)
class Name:
    """A name's `words` without case and accents, and apart from them its `title`, such as "dr"."""

    words: tuple[str, ...]
    title: str = ""

    @classmethod
    def parse(cls, text: str) -> "Name":
        """The name that a `text` holds. A lone title counts as its word."""
        words = tuple(_NAME_WORD.findall(plain(strip_accents(text))))
        if len(words) > 1 and words[0] in TITLES:
            return cls(words[1:], title=words[0])
        return cls(words)

    @property
    def owner(self) -> str:
        """The first word of a description such as "Ines's sister", or nothing for a name."""
        is_description = any(word.startswith("'") for word in self.words)
        return self.words[0] if is_description else ""

    def fit(self, full: "Name") -> Fit | None:
        """How this way of calling someone fits their `full` name, or None if it does not."""
        said, known = self.words, full.words
        genders_clash = TITLES.get(self.title, 0) * TITLES.get(full.title, 0) < 0
        if not said or not known or genders_clash:
            return None
        if said == known:
            return Fit.WHOLE if self.title == full.title else Fit.SURNAME
        if full.owner:
            return Fit.ROLE if said[-1] == known[-1] else None
        if len(said) == 1 and said[0] in known:
            return Fit.FIRST_NAME if said[0] == known[0] else Fit.SURNAME
        if len(said) > 1 and len(known) > 1 and not _same_surname(said[-1], known[-1]):
            return None
        if said[0] == known[0]:
            return Fit.FIRST_NAME
        if len(known) == 1 and said[-1] == known[0]:
            return Fit.SURNAME
        if not full.title and _is_nickname(said[0], known[0]):
            return Fit.NICKNAME
        return None


_Buckets = defaultdict[str, list[tuple[Name, Entry]]]


class CastIndex:
    """Entries by their names, for a cast of any size. It can grow.

    Args:
        entries: The first entries, each indexed under its name and synonyms.
    """

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self._by_any_word: _Buckets = defaultdict(list)
        self._by_surname: _Buckets = defaultdict(list)  # names of several words
        self._by_only_word: _Buckets = defaultdict(list)  # names of one word
        for entry in entries:
            self.add(entry, entry.names)

    def add(self, entry: Entry, names: Iterable[str]) -> None:
        """Index an `entry` under some `names`, which need not be its listed ones."""
        for name in map(Name.parse, names):
            for key in {_key(word) for word in name.words}:
                self._by_any_word[key].append((name, entry))
            if len(name.words) == 1:
                self._by_only_word[_key(name.words[0])].append((name, entry))
            elif name.words:
                self._by_surname[_key(name.words[-1])].append((name, entry))

    def fits(self, said: Name) -> dict[Entry, Fit]:
        """Everyone who could be called as `said`, with the best fit among each one's names."""
        fits: dict[Entry, Fit] = {}
        if not said.words:
            return fits
        for name, entry in self._candidates(said):
            fit = said.fit(name)
            if fit is not None:
                fits[entry] = min(fit, fits.get(entry, fit))
        return fits

    def _candidates(self, said: Name) -> Iterator[tuple[Name, Entry]]:
        """The names that are worth comparing with one that is said."""
        words = [*said.words, *formal_names(said.words[0])]
        keys = sorted({_key(word) for word in words})
        surname = said.words[-1]
        is_initial = len(surname) == 1 and surname.isalpha()
        if len(said.words) == 1 or is_initial:
            for key in keys:
                yield from self._by_any_word.get(key, ())
            return
        # A full name needs the same surname or its initial, so "Speaker 7" meets few others.
        yield from self._by_surname.get(_key(surname), ())
        yield from self._by_surname.get(surname[0], ())
        for key in keys:
            yield from self._by_only_word.get(key, ())


def _key(word: str) -> str:
    """The start that a name shares with its clippings. A word with a digit is never clipped."""
    return word[:2] if word.isalpha() else word


def _same_surname(one: str, other: str) -> bool:
    """Whether two surnames are equal, or one is the other's initial."""
    return one == other or (one.isalpha() and (one == other[0] or other == one[0]))


def _is_nickname(short: str, first_name: str) -> bool:
    """Whether `short` is a common diminutive of a first name, or is clipped from it."""
    if first_name in formal_names(short):  # "Bob"
        return True
    if len(short) >= _SHORTEST_CLIPPING and first_name.startswith(short):  # "Rach"
        return True
    stem = _without_ending(short)
    is_clipped = len(stem) >= _SHORTEST_CLIPPING and first_name.startswith(stem)
    if is_clipped and len(first_name) > len(stem) + 1:  # "Jules" for Juliet
        return True
    consonants = _consonants(stem)
    has_ending = stem != short and len(consonants) >= _SHORTEST_CLIPPING
    return has_ending and consonants == _consonants(first_name)  # "Pheebs" for Phoebe


@lru_cache(maxsize=1024)
def _without_ending(nickname: str) -> str:
    return _DIMINUTIVE_ENDING.sub("", nickname)


def _consonants(name: str) -> str:
    """A name's first letter, and its other consonants."""
    return name[:1] + name[1:].translate(_WITHOUT_VOWELS)
