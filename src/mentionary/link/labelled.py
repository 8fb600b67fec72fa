"""The links that labelled documents gave to each spelling."""

from collections.abc import Iterable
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

    Args:
        links: One for each spelling and type.

    Attributes:
        aliases: The id of each key that means one entry. Such a key counts as a name of the entry.
    """

    def __init__(self, links: Iterable[LabelledLink] = ()) -> None:
        self.links = list(links)
        self.aliases = {link.key: link.ids[0] for link in self.links if len(link.ids) == 1}
        self._by_key_and_type = {(link.key, link.type): link for link in self.links}
        self._by_key = {link.key: link for link in self.links}

    def find(self, spellings: Iterable[str], type: str, matcher: Matcher) -> LabelledLink | None:
        """The link of the first spelling that has one.

        Args:
            spellings: What a mention may stand for.
            type: The mention's type. One that the lexicon lacks rules nothing out.
            matcher: Today's lexicon. A link lapses once that says something new about its spelling,
                or loses one of its entries.
        """
        is_typed = type in matcher.lexicon.types
        for key in map(name_key, spellings):
            link = self._by_key_and_type.get((key, type)) if is_typed else self._by_key.get(key)
            if link is None or link.listed != listing(key, matcher):
                continue
            if all(map(matcher.lexicon.get, link.ids)):
                return link
        return None


def listing(key: str, matcher: Matcher) -> list[str]:
    """The ids of the entries of a `matcher` that have a name with a `key`."""
    return [entry.id for entry in matcher.entries_keyed(key)]
