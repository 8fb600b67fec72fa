"""Which matches count by themselves, and which only where the model agrees."""

from collections.abc import Collection
from dataclasses import dataclass

from mentionary.lexicon.matching import Match


@dataclass(frozen=True)
class Trust:
    """What an audit concluded. A name that it never saw is trusted.

    Attributes:
        distrusted: Names, as the lexicon spells them.
        capitalised: The types that the text writes with a capital, so that "heart" is not
            taken for the band Heart.
    """

    distrusted: Collection[str] = frozenset()
    capitalised: Collection[str] = frozenset()

    def accepts(self, match: Match, surface: str) -> bool:
        """Whether a match, written as `surface`, is a mention whatever the model says."""
        if match.forced:
            return True
        types = match.types
        lacks_capital = types[0] in self.capitalised and surface.islower()
        return (
            match.certain
            and len(types) == 1
            and match.name not in self.distrusted
            and not (lacks_capital and not match.name.islower())
        )
