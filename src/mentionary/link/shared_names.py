"""Choosing among the entries that list one name, by their other names and by the document."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from math import log

import numpy as np

from mentionary.document import MatchKind, Mention
from mentionary.lexicon import Entry
from mentionary.link.exact import Ranking
from mentionary.link.name_encoder import NameEncoder
from mentionary.link.ranking import best_first, chances
from mentionary.link.settings import SharedName
from mentionary.text.normalisation import name_key
from mentionary.utils.vectors import unit_rows

_CONTEXT_CHARACTERS = 150  # on each side of the mention
_MOST_NAMES = 20  # of an entry, that its vector is made of
_CACHED_ENTRIES = 5_000


@dataclass(frozen=True)
class SharedNameRanker:
    """Ranks the entries of the shared names of one document.

    Attributes:
        weights: Of each kind of evidence.
        encoder: Gives names and contexts their vectors.
        text: The document's text.
        mentioned_ids: The entries that the document has by a name of their own.
    """

    weights: SharedName
    encoder: NameEncoder
    text: str
    mentioned_ids: Collection[str]

    def rank(
        self, entries: list[Entry], match: MatchKind, mention: Mention, spelled_out: str
    ) -> Ranking:
        """Give each entry its chance of being the one that is meant.

        Args:
            entries: The entries that have the name.
            match: How the mention relates to the name.
            mention: Where the name stands.
            spelled_out: The mention's text, or its long form if the document defines it.
        """
        key = name_key(spelled_out)
        logits = []
        for entry, cosine in zip(entries, self._context_cosines(entries, mention), strict=True):
            is_main_name = _keys(entry)[0] == key
            logits.append(
                self.weights.main_name * is_main_name
                + self.weights.mentioned * (entry.id in self.mentioned_ids)
                + self.weights.names * log(len(entry.names))
                + self.weights.context * cosine
            )
        scored = zip(entries, chances(logits), strict=True)
        return best_first((entry, chance, match) for entry, chance in scored)

    def _context_cosines(self, entries: list[Entry], mention: Mention) -> list[float]:
        """How like the words around a mention the names of each entry are."""
        if not have_different_names(entries):
            return [0.0] * len(entries)
        before = self.text[max(mention.start - _CONTEXT_CHARACTERS, 0) : mention.start]
        after = self.text[mention.end : mention.end + _CONTEXT_CHARACTERS]
        [context] = self.encoder([name_key(f"{before} {after}")])
        entry_vectors = np.array([self.encoder(_keys(entry)).sum(axis=0) for entry in entries])
        cosines: list[float] = (unit_rows(entry_vectors) @ context).tolist()
        return cosines


def have_different_names(entries: list[Entry]) -> bool:
    """Whether some `entries` differ in their names. If not, no context can tell them apart."""
    return len(entries) > 1 and len(set(map(_keys, entries))) > 1


@lru_cache(maxsize=_CACHED_ENTRIES)
def _keys(entry: Entry) -> tuple[str, ...]:
    return tuple(map(name_key, entry.names[:_MOST_NAMES]))
