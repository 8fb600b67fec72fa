"""The links that labelled documents gave to each spelling."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from mentionary.lexicon.matching import Matcher
from mentionary.text.normalisation import name_key


class LabelledLink(NamedTuple):
    """What the labels most often say that a spelling means.

    Attributes:
        key: The spelling, normalised.
        type: The type of its mentions.
        ids: Its entries. With none, the labels say that it has no entry (NIL).
        score: The share of the labels that agree, smoothed.
        listed: The ids that had the spelling as a name when the model was trained.
    """

    key: str
    type: str
    ids: list[str]
    score: float
    listed: list[str]


class LabelledLinks:
    """Labelled links by spelling.

    Attributes:
        links: All of them.
        aliases: By key, the entry of each that has one. These count as names of their entries.
    """

    def __init__(self, links: Iterable[LabelledLink] = ()) -> None:
        self.links = list(links)
        self.aliases: Mapping[str, str] = {
            link.key: link.ids[0] for link in self.links if len(link.ids) == 1
        }
        self._by_name = {(link.key, link.type): link for link in self.links}
        self._of_any_type = {link.key: link for link in self.links}

    def find(self, spellings: Iterable[str], type: str, matcher: Matcher) -> LabelledLink | None:
        """The link of the first spelling that has one.

        A link lapses once the lexicon says something new about its spelling, or loses its entries.
        A type that the lexicon lacks rules nothing out.
        """
        is_typed = type in matcher.lexicon.types
        for key in map(name_key, spellings):
            link = self._by_name.get((key, type)) if is_typed else self._of_any_type.get(key)
            is_current = link and link.listed == listing(key, matcher)
            if link and is_current and all(map(matcher.lexicon.get, link.ids)):
                return link
        return None


def listing(key: str, matcher: Matcher) -> list[str]:
    """The ids of the entries that have a name with this key."""
    return [entry.id for entry in matcher.entries_keyed(key)]
