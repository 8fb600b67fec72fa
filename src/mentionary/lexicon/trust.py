"""Which matches count by themselves, and which only where the model agrees."""

from collections.abc import Collection
from dataclasses import dataclass

from mentionary.lexicon.matching import Match
from mentionary.text.words import Words

_SENTENCE_EDGES = frozenset('.!?:"“')  # after these, a capital says nothing


@dataclass(frozen=True)
class Trust:
    """What an audit concluded about a list. A name that it never saw is trusted.

    Attributes:
        distrusted: Names that need the model's agreement, as the lexicon spells them.
        capitalised: Types whose names need the model wherever they lack their capital ("heart" for
            the band Heart), or run on into more capitals ("Michael" in "Michael Jackson").
        case_sensitive: Names that need the model only where they lack their capital.
        separate: Types whose names do not combine, so that "Java Docker" is two mentions.
    """

    distrusted: Collection[str] = frozenset()
    capitalised: Collection[str] = frozenset()
    case_sensitive: Collection[str] = frozenset()
    separate: Collection[str] = frozenset()

    def accepts(self, match: Match, words: Words) -> bool:
        """Whether a `match` among the `words` of a text is a mention, whatever the model says."""
        if match.forced:
            return True
        if not match.certain or len(match.types) > 1 or match.name in self.distrusted:
            return False
        entry = match.entries[0]
        if entry.match_case is not None:  # the matcher has done as the list says
            return True
        surface = words.text[match.start : match.end]
        lacks_capital = surface.islower() and not match.name.islower()
        if entry.type in self.capitalised:
            return not lacks_capital and not _is_part_of_longer_name(match, words)
        return not (lacks_capital and match.name in self.case_sensitive)


def _is_part_of_longer_name(match: Match, words: Words) -> bool:
    """Whether a capitalised word of the match has another next to it, outside the match."""
    start, stop = words.covering(match.start, match.end)
    previous_opens_sentence = start <= 1 or words.forms[start - 2] in _SENTENCE_EDGES
    if not previous_opens_sentence and _are_capitalised_neighbours(words, start - 1):
        return True
    return stop < len(words) and _are_capitalised_neighbours(words, stop - 1)


def _are_capitalised_neighbours(words: Words, first: int) -> bool:
    """Whether a word and the next both start with a capital, and have one space between them."""
    one, other = words.forms[first : first + 2]
    return one[0].isupper() and other[0].isupper() and words.gap_before(first + 1) == " "
