"""Searching entries by the words that a user types."""

from collections.abc import Iterable
from heapq import nsmallest
from operator import itemgetter

from mentionary.lexicon import Entry


def search_entries(entries: Iterable[Entry], query: str, limit: int) -> list[Entry]:
    """The entries that have all words of a query in one name or in the id, the closest fit first.

    Args:
        entries: The entries to search. One whose names are all blocked is never found.
        query: Words or parts of words, in any case.
        limit: How many entries to return, at most.
    """
    words = query.casefold().split()
    hits = []
    for entry in entries:
        distances = []
        for name in (entry.id, *entry.names):
            folded = name.casefold()
            if all(word in folded for word in words):
                distances.append(_distance(folded, words))
        if distances and not set(entry.names).issubset(entry.blocked):
            hits.append((min(distances), entry))
    return [entry for _, entry in nsmallest(limit, hits, key=itemgetter(0))]


def _distance(name: str, words: list[str]) -> tuple[int, int]:
    """How many words start no word of the name, and then the name's length.

    So for "renal", "renal failure" comes before "adrenaline".
    """
    inner_hits = sum(f" {word}" not in f" {name}" for word in words)
    return inner_hits, len(name)
