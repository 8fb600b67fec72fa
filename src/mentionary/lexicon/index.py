"""An index of names by their words run together, and the search for them in a text.

The search is set lookups inside `map`. An Aho-Corasick automaton is no faster here, and takes 20 s
to build for a million names. Arrays gain a third on long texts, and are ten times slower on a line.
"""

from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from operator import add

from mentionary.text.words import positions_in

_LONGEST_NAME = 500  # characters: a longer name is a description, and is not searched for
_NO_ROW = -1


class KeyIndex:
    """Finds numbered names by key. A key is a name's words run together.

    Args:
        wordings: The words of each name, parted by spaces. A name may have several wordings.
        numbers: The number of each wording's name.

    Attributes:
        keys: All the keys.
    """

    def __init__(self, wordings: Sequence[str], numbers: Sequence[int]) -> None:
        self._wordings = wordings
        self._numbers = numbers
        # The rows of one key form a chain, since a list for each key would take far more memory.
        self._last_row: dict[str, int] = {}
        self._previous_row: list[int] = []
        for row, wording in enumerate(wordings):
            key = wording.replace(" ", "")
            self._previous_row.append(self._last_row.get(key, _NO_ROW))
            self._last_row[key] = row
        self._last_row.pop("", None)
        self.keys = self._last_row.keys()

    @cached_property
    def openings(self) -> Container[str]:
        """Each name's first word, its first two words and so on, up to its whole key."""
        without_last_word = set()  # many names share it
        for wording in self._wordings:
            if " " in wording and len(wording) <= _LONGEST_NAME:
                without_last_word.add(wording.rpartition(" ")[0])
        openings = set(self._last_row)
        for wording in without_last_word:
            openings.update(accumulate(wording.split(" ")))
        return openings

    def numbers(self, key: str) -> list[int]:
        """The numbers of the names that have a `key`, in ascending order."""
        numbers = set()
        row = self._last_row.get(key, _NO_ROW)
        while row != _NO_ROW:
            numbers.add(self._numbers[row])
            row = self._previous_row[row]
        return sorted(numbers)

    def runs(self, words: Sequence[str]) -> list[tuple[int, int, str]]:
        """Find the runs of words that make a key.

        A text may cut one of a name's words in two, as in "Ford F-150" for "Ford F150". So a run
        goes on past one word at which it opens no name, and ends at the second in a row.

        Args:
            words: The folded words of a text.

        Returns:
            The first and last word of each run, and its key. Runs may overlap.
        """
        keys, openings = self._last_row, self.openings
        runs = []

        # A run of several words opens a name with two of them, or else with one and with three.
        pairs = list(map(add, words, words[1:]))
        firsts = set(positions_in(pairs, openings))
        for first in positions_in(words, openings):
            if words[first] in keys:
                runs.append((first, first, words[first]))
            if first + 2 < len(words) and pairs[first] + words[first + 2] in openings:
                firsts.add(first)

        for first in sorted(firsts):
            runs += self._runs_from(words, first)
        return runs

    def _runs_from(self, words: Sequence[str], first: int) -> Iterator[tuple[int, int, str]]:
        """The runs of two or more words that start at `first` and make a key."""
        key = words[first]
        was_opening = True
        for last in range(first + 1, len(words)):
            key += words[last]
            is_opening = key in self.openings
            if is_opening and key in self._last_row:
                yield first, last, key
            if not is_opening and not was_opening:
                return
            was_opening = is_opening
