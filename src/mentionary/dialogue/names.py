"""People's names: read off speaker labels, and compared with how they are said."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import cache

from nicknames import NickNamer

from mentionary.dialogue.english import TITLES, plain
from mentionary.lexicon import Entry

_QUALIFIER = re.compile(r"\s*[(\[]([^)\]]*)[)\]]|\s*(?:\||\s[-–@]\s)\s*(.*)")
_PRONOUNS = re.compile(r"\b(?:he|she|they) ?/ ?(?:him|her|them|they)\b(?:/\w+)?", re.IGNORECASE)
_DELIVERY = re.compile(r"[^A-Z]*|V\.?O\.?|O\.?[SC]\.?|CONT['’]?D\.?|Guest|External|Host")
_DEVICE = re.compile(r"['’]s (?:iPhone|iPad|phone|laptop|MacBook).*|@\S+", re.IGNORECASE)
_NAME_WORD = re.compile(r"[^\W_]+|'s?(?!\w)")


@dataclass(frozen=True)
class Label:
    """What a speaker label says: "ines.k (Acme, she/her)" is Ines K, of Acme, she/her."""

    name: str
    affiliation: str
    pronouns: str


def parse_label(label: str) -> Label:
    """Take a speaker label apart. Notes on delivery, such as (V.O.), are no affiliation."""
    pronouns = _PRONOUNS.search(label)
    bare = _PRONOUNS.sub("", label)
    qualifiers = ["".join(groups).strip(" ,") for groups in _QUALIFIER.findall(bare)]
    name = _DEVICE.sub("", _QUALIFIER.sub("", bare)).strip(" ,") or label
    if name.count(",") == 1:
        name = " ".join(reversed([part.strip() for part in name.split(",")]))
    if not any(map(str.isdigit, name)) or name.islower():
        name = (
            name.replace("_", " ") if " " in name else re.sub(r"[._]+", " ", name).strip() or name
        )
        name = name.title() if name.islower() or (name.isupper() and len(name) > 2) else name
    affiliation = " ".join(part for part in qualifiers if not _DELIVERY.fullmatch(part))
    return Label(name, affiliation, pronouns[0].lower() if pronouns else "")


class Fit(IntEnum):
    """How a way of calling someone fits their name, best first."""

    WHOLE = 0
    FIRST_NAME = 1
    SURNAME = 2
    NICKNAME = 3
    ROLE = 4  # "sister", for "Ines's sister"


@dataclass(frozen=True)
class Name:
    """A name's words without case, its title set apart."""

    words: tuple[str, ...]
    title: str = ""

    @classmethod
    def parse(cls, text: str) -> "Name":
        words = tuple(_NAME_WORD.findall(plain(text)))
        return cls(words[1:], words[0]) if len(words) > 1 and words[0] in TITLES else cls(words)

    @property
    def owner(self) -> str:
        """The first word of a description such as "Ines's sister", or nothing for a name."""
        return self.words[0] if any(word.startswith("'") for word in self.words) else ""

    def fit(self, full: "Name") -> Fit | None:
        """How this way of calling someone fits their `full` name, if it does."""
        said, known = self.words, full.words
        if not said or not known or TITLES.get(self.title, 0) * TITLES.get(full.title, 0) < 0:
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
        return Fit.NICKNAME if not full.title and _is_nickname(said[0], known[0]) else None


class NameIndex:
    """Entries by their names, for a cast of any size. It can grow."""

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self._names: defaultdict[str, list[tuple[Name, Entry]]] = defaultdict(list)
        for entry in entries:
            self.add(entry)

    def add(self, entry: Entry) -> None:
        for name in map(Name.parse, entry.names):
            for key in {word[:2] for word in name.words}:
                self._names[key].append((name, entry))

    def fits(self, said: Name) -> dict[Entry, Fit]:
        """Everyone who could be called this."""
        words = {*said.words, *(_formal_names(said.words[0]) if said.words else ())}
        fits: dict[Entry, Fit] = {}
        for key in sorted({word[:2] for word in words}):
            for name, entry in self._names.get(key, ()):
                if (fit := said.fit(name)) is not None:
                    fits[entry] = min(fit, fits.get(entry, fit))
        return fits


def _same_surname(one: str, other: str) -> bool:
    return one == other or (one.isalpha() and (one == other[0] or other == one[0]))


def _is_nickname(short: str, first_name: str) -> bool:
    """A common diminutive, a clipping ("Rach"), or a clipping with an ending ("Jules", "Tommy")."""
    stem = re.sub(r"(?:(?<=(.))\1)?(?:y|ie|e?s)$", "", short)
    consonants = re.sub(r"(?<=.)[aeiou]", "", stem)
    return (
        first_name in _formal_names(short)
        or (len(short) >= 3 and first_name.startswith(short))
        or (len(stem) >= 3 and first_name.startswith(stem) and len(first_name) > len(stem) + 1)
        or (stem != short and len(consonants) >= 3
            and consonants == re.sub(r"(?<=.)[aeiou]", "", first_name))
    )  # fmt: skip


def _formal_names(nickname: str) -> set[str]:
    return _nicknames().canonicals_of(nickname)


@cache
def _nicknames() -> NickNamer:
    return NickNamer()
