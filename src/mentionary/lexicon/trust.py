"""Which matches count by themselves, and which only where the model agrees."""

from collections.abc import Collection
from dataclasses import dataclass

from mentionary.lexicon.matching import Match
from mentionary.text.words import Words

_SENTENCE_EDGES = frozenset('.!?:"“')  # after these, a capital says nothing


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

    def is_fragment(self, match: Match, words: Words) -> bool:
        """Whether a proper name runs on into more capitals, as "Michael" in "Michael Jackson"."""
        if match.forced or match.types[0] not in self.capitalised:
            return False
        start, stop = words.covering(match.start, match.end)
        follows = start > 1 and words.forms[start - 2] not in _SENTENCE_EDGES
        return any(
            words.gap_before(second) == " "
            and all(form[0].isupper() for form in words.forms[second - 1 : second + 1])
            for second in [start] * follows + [stop] * (stop < len(words))
        )
