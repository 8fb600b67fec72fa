"""The entity library for prose: a vector for each name, and how alike two names are."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import chain
from math import log

import numpy as np

from mentionary.link.entity_library import EntityLibrary
from mentionary.link.name_encoder import NameEncoder, key_words, trigrams
from mentionary.link.name_index import NameIndex
from mentionary.text.typos import is_misspelling
from mentionary.utils.vectors import unit_rows

_FEWEST_TO_INDEX = 10_000  # with fewer, comparing with every name is as quick
_RETRIEVED = 16
_REMEMBERED = 20_000  # keys
_COSINE, _COVERAGE, _TRIGRAMS = 0.55, 0.3, 0.15  # the weights in a likeness
_MISSPELLING = 0.92  # the least likeness of one
# Times the log of how many names have a name's rarest word: in doubt, the general name is safer.
_GENERAL = 0.01
_NUMBER = re.compile(r"\d+")


class NameLibrary:
    """Folded names: those of a large list in indexes, and the rest in an `EntityLibrary`.

    Attributes:
        alike: The names that are most like a key, each with a likeness of up to about 1.
    """

    def __init__(
        self,
        encoder: NameEncoder,
        indexes: Sequence[NameIndex] = (),
        rest: EntityLibrary | None = None,
    ) -> None:
        self.encoder, self.indexes = encoder, indexes
        self._rest = rest or EntityLibrary([], encoder([]))
        self._rest_keys = self._rest.ids
        self.alike = lru_cache(maxsize=_REMEMBERED)(self._alike)
        self._generality = lru_cache(maxsize=_REMEMBERED)(self._log_uses_of_rarest_word)

    def __reduce__(self) -> tuple[type["NameLibrary"], tuple[object, ...]]:
        return NameLibrary, (self.encoder, self.indexes, self._rest)

    def holding(self, keys: Iterable[str]) -> "NameLibrary":
        """A library with these keys, for which only new ones are embedded.

        An index stays, with its keys that are gone, until those are half of it.
        """
        missing = set(filter(None, keys))
        indexes = []
        for index in self.indexes:
            if 2 * sum(map(missing.__contains__, index.keys)) > len(index.keys):
                indexes.append(index)
                missing.difference_update(index.keys)
        rest = sorted(missing)
        if len(rest) >= _FEWEST_TO_INDEX:
            return NameLibrary(self.encoder, [*indexes, NameIndex.build(rest, self.encoder)])
        library = EntityLibrary(rest, self._rest.vectors(rest))
        new = sorted(missing.difference(self._rest_keys))
        library.add(new, self.encoder(new))
        return NameLibrary(self.encoder, indexes, library)

    def _alike(self, key: str) -> dict[str, float]:
        query = self.encoder.words([key])
        [vector] = query.names()
        cosines = self._rest.cosines(vector)
        count = min(2 * _RETRIEVED, len(cosines))
        near = {self._rest_keys[row] for row in np.argpartition(-cosines, count - 1)[:count]}
        near.update(*(index.nearest(key, vector, _RETRIEVED) for index in self.indexes))
        numbers = _numbers(key)
        names = sorted(name for name in near if _digits_agree(_numbers(name), numbers))
        if not names:
            return {}
        words = self.encoder.words(names)
        # A mention may say more than its entry's name, and seldom says less. So each of the
        # name's words must be covered, by a word of the mention or by all of them together.
        weights = np.linalg.norm(words.vectors, axis=1)
        covered = (words.vectors @ np.vstack([unit_rows(query.vectors), vector]).T).max(axis=1)
        coverage = np.add.reduceat(covered, words.starts) / np.add.reduceat(weights, words.starts)
        own = trigrams(key)
        shared = [len(own & t) / (len(own) * len(t)) ** 0.5 for t in map(trigrams, names)]
        similarity = _COSINE * words.names() @ vector + _COVERAGE * coverage
        similarity += _TRIGRAMS * np.array(shared)
        # A slip in a short word changes most of its n-grams.
        written = key_words(key)
        floors = [_MISSPELLING * is_misspelling(written, key_words(name)) for name in names]
        general = np.array(list(map(self._generality, names)))
        similarity = np.maximum(similarity, floors) + _GENERAL * general
        return dict(zip(names, similarity.tolist(), strict=True))

    def _log_uses_of_rarest_word(self, name: str) -> float:
        return log(min(self._uses[word] for word in key_words(name)) or 1)

    @cached_property
    def _uses(self) -> Counter[str]:
        """How often each word stands in a name."""
        keys = chain(self._rest_keys, *(index.keys for index in self.indexes))
        return Counter(chain.from_iterable(map(str.split, keys)))


@lru_cache(maxsize=_REMEMBERED)
def _numbers(key: str) -> frozenset[str]:
    return frozenset(_NUMBER.findall(key))


def _digits_agree(one: frozenset[str], other: frozenset[str]) -> bool:
    """One may leave numbers out, as "6204" does of "6204-2RS", and none may differ."""
    return one <= other or other <= one
