"""The hierarchy of a lexicon: which entry a parent's id or name means, and that none is its own."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from itertools import chain

from mentionary.errors import MentionaryError
from mentionary.lexicon.entry import Entry

_ROOTS = ("0", "-1")  # what a database gives as the parent of a row that has none
_MOST_SHOWN = 8  # entries of a cycle, in its message


class ParentError(MentionaryError):
    """An entry's parents are unusable. A reader adds the row that `entry` came from."""

    def __init__(self, message: str, entry: Entry | None = None) -> None:
        super().__init__(message)
        self.entry = entry


def with_parent_ids(entries: Mapping[str, Entry]) -> dict[str, Entry]:
    """Put the id of each listed parent in place of its name.

    Args:
        entries: All of a lexicon, by id.

    Returns:
        The entries that have parents, by id. A parent that is not listed keeps its text, in one
        spelling for all who name it.

    Raises:
        ParentError: If an entry is its own ancestor, or several entries have its parent's name.
    """
    children = [entry for entry in entries.values() if entry.parents]
    if not children:
        return {}
    index = _ParentIndex(entries, children)
    resolved = {}
    for child in children:
        parent_ids = [index.parent_id(parent, child) for parent in child.parents]
        distinct_ids = dict.fromkeys(filter(None, parent_ids))
        resolved[child.id] = replace(child, parents=tuple(distinct_ids))
    _refuse_cycle(resolved)
    return resolved


class _ParentIndex:
    """Finds the entry that a parent cell means.

    Args:
        entries: All of a lexicon, by id.
        children: The entries that have parents.
    """

    def __init__(self, entries: Mapping[str, Entry], children: Sequence[Entry]) -> None:
        self._entries = entries
        cells = set(chain.from_iterable(child.parents for child in children))
        names = sorted(cells - entries.keys(), reverse=True)
        self._spellings = {name.casefold(): name for name in names}  # the first by sort is kept
        self._named: defaultdict[str, list[Entry]] = defaultdict(list)
        if not names:
            return
        for entry in entries.values():
            own_names = set(map(str.casefold, (entry.id, *entry.alt_ids, *entry.names)))
            for name in own_names:
                if name in self._spellings:
                    self._named[name].append(entry)

    def parent_id(self, parent: str, child: Entry) -> str:
        """The id that a child's parent stands for, its text if it is not listed, or "" for none."""
        for entry_id in (parent, parent.removesuffix(".0")):  # pandas writes 7 as 7.0 beside gaps
            if entry_id in self._entries:
                return entry_id
        if parent in _ROOTS:
            return ""
        named = self._named.get(parent.casefold())
        if not named:
            return self._spellings[parent.casefold()]
        others = [entry for entry in named if entry.id != child.id]
        if not others:  # "brake" under "Brake" heads its group, and is no cycle
            return child.id if parent == child.name else ""

        # A main name goes before a synonym, and then the child's own type before another.
        with_main_name = [entry for entry in others if entry.name == parent]
        others = with_main_name or others
        of_same_type = [entry for entry in others if entry.type == child.type]
        others = of_same_type or others
        if len(others) > 1:
            raise ParentError(
                f"the parent {parent!r:.60} of {child.name!r:.60} may be {others[0].id!r:.60} or "
                f"{others[1].id!r:.60}. Write the id of the one that you mean.",
                child,
            )
        return others[0].id


def _refuse_cycle(children: Mapping[str, Entry]) -> None:
    parents_by_id = {child_id: child.parents for child_id, child in children.items()}
    try:
        TopologicalSorter(parents_by_id).prepare()
    except CycleError as error:
        cycle_ids = reversed(error.args[1])  # each before its parent
        cycle = [children[child_id] for child_id in cycle_ids]
        path = " > ".join(f"{entry.name:.40}" for entry in cycle[:_MOST_SHOWN])
        raise ParentError(
            f"the parents form a cycle, so that {cycle[0].name!r:.60} is its own ancestor "
            f"({path}). Take one of these parents out.",
            cycle[0],
        ) from None
