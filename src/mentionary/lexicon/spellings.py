"""All the spellings that lookup searches for: the listed names, and those that follow from them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mentionary.lexicon import Entry, Lexicon
from mentionary.lexicon.firms import TELLING_ENDS, TELLING_STARTS, other_names
from mentionary.lexicon.proper_names import ProperNames
from mentionary.text.folding import plain_name
from mentionary.text.normalisation import name_key, respellings

_MOST_NAMES_TO_COMPOUND = 10_000  # a longer list spells its compounds out itself
_MOST_MODIFIERS = 10  # that are put before one name


class Spelling(NamedTuple):
    """One way to write an entry's name.

    Attributes:
        text: The spelling.
        key: Its `name_key`.
        entry: The entry that it names.
        name: The listed name that it is or follows from.
        is_variant: Whether it has other words than the listed name.
    """

    text: str
    key: str
    entry: Entry
    name: str
    is_variant: bool = False


class Spellings:
    """The spellings of a lexicon, by number. The listed names come first, in the lexicon's order.

    Args:
        lexicon: The lexicon.
        keys: The `name_key` of each of its names, or None to work them out.
        proper: Tells which names belong to firms.

    Attributes:
        names: The listed names.
        keys: The `name_key` of each listed name.
    """

    def __init__(self, lexicon: Lexicon, keys: Sequence[str] | None, proper: ProperNames) -> None:
        # Plain lists, since a million `Spelling`s would take seconds to make.
        self.names: list[str] = []
        self._entries: list[Entry] = []  # of each name
        for entry in lexicon:
            names = entry.names
            self.names += names
            self._entries += [entry] * len(names)
        self.keys = list(map(name_key, self.names)) if keys is None else keys

        self._derived = list(self._respelled())
        self._derived += self._shortened(lexicon.types, proper)
        if len(self.names) <= _MOST_NAMES_TO_COMPOUND:
            self._derived += self._compounded()

    def __getitem__(self, number: int) -> Spelling:
        if number >= len(self.names):
            return self._derived[number - len(self.names)]
        name = self.names[number]
        return Spelling(name, self.keys[number], self._entries[number], name)

    def texts_and_keys(self) -> tuple[list[str], list[str]]:
        """The text of each spelling, and the key of each, in the order of their numbers."""
        texts = self.names + [spelling.text for spelling in self._derived]
        keys = list(self.keys) + [spelling.key for spelling in self._derived]
        return texts, keys

    def _respelled(self) -> Iterator[Spelling]:
        """Names without their trademark signs, footnotes and HTML, and with bare umlauts."""
        for name, entry in zip(self.names, self._entries, strict=True):
            if name.isascii() and "&" not in name and name[-1:] not in "*]":
                continue
            plain = plain_name(name)
            for text in dict.fromkeys([plain, *respellings(name), *respellings(plain)]):
                if text != name:
                    yield Spelling(text, name_key(text), entry, name)

    def _shortened(self, types: Sequence[str], proper: ProperNames) -> Iterator[Spelling]:
        """Names without their legal forms, their articles and their ".com"."""
        types_with_firms = set(filter(proper.has_firms, types))
        for name, entry in zip(self.names, self._entries, strict=True):
            has_article_or_domain = name.startswith(TELLING_STARTS) or name.endswith(TELLING_ENDS)
            if not has_article_or_domain and entry.type not in types_with_firms:
                continue
            plain = plain_name(name)
            for other in other_names(plain, is_firm=proper.is_firm(plain, entry.type)):
                for text in (other, *respellings(other)):
                    yield Spelling(text, name_key(text), entry, name, is_variant=True)

    def _compounded(self) -> Iterator[Spelling]:
        """Where "windshield wiper" is a "wiper", a "windshield wiper motor" is a "wiper motor"."""
        listed = {(key, entry.id) for key, entry in zip(self.keys, self._entries, strict=True)}
        phrases = [self[number] for number, key in enumerate(self.keys) if " " in key]

        # By head and type, the modifiers that leave an entry the same: "windshield" for "wiper".
        modifiers = defaultdict(list)
        for phrase in phrases:
            modifier, _, head = phrase.text.rpartition(" ")
            if modifier and (name_key(head), phrase.entry.id) in listed:
                last_word = phrase.key.rpartition(" ")[2]
                modifiers[last_word, phrase.entry.type].append(modifier)

        for phrase in phrases:
            first_word = phrase.key.partition(" ")[0]
            for modifier in modifiers.get((first_word, phrase.entry.type), [])[:_MOST_MODIFIERS]:
                text = f"{modifier} {phrase.text}"
                yield Spelling(text, name_key(text), phrase.entry, phrase.text, is_variant=True)
