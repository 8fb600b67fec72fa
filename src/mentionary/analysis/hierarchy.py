"""The parents of entries, up which counts are rolled."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from mentionary.analysis.subjects import Key, Subject
from mentionary.document import Document, Mention
from mentionary.lexicon import Lexicon


class LinkedMentions(list[Mention]):
    """A document's mentions, which remember the lexicon that they are linked to.

    The tables need the lexicon for the entries' parents, and for the entries that were never found.
    This spares the caller from passing it again. A copy or a pickle is a plain list.
    """

    lexicon: Lexicon | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


def linked_mentions(mentions: Iterable[Mention], lexicon: Lexicon) -> list[Mention]:
    """A list of `mentions` from which `lexicon_of` can tell their `lexicon`."""
    linked = LinkedMentions(mentions)
    linked.lexicon = lexicon
    return linked


def linked_to(document: Document, lexicon: Lexicon) -> Document:
    """A copy of a tagged `document` whose links are known to point into `lexicon`."""
    return replace(document, mentions=linked_mentions(document.mentions, lexicon))


def lexicon_of(document: Document) -> Lexicon | None:
    """The lexicon that a `document` was tagged with. None if it was read from a file."""
    return document.mentions.lexicon if isinstance(document.mentions, LinkedMentions) else None


class Node(NamedTuple):
    """An entity in the hierarchy.

    Attributes:
        name: Its name.
        type: Its type, or "" if the lexicon lacks it.
        is_listed: False for a parent that only groups other entries.
        parents: The ids of its parents. One that is not listed has its name for an id.
    """

    name: str
    type: str
    is_listed: bool
    parents: tuple[str, ...]


class Hierarchy:
    """Finds the parents and ancestors of what is counted.

    Args:
        lexicon: Has the entries' parents. Without it, only `broader` links give parents.
    """

    def __init__(self, lexicon: Lexicon | None) -> None:
        self.lexicon = lexicon
        self._lineages: dict[str, frozenset[Key]] = {}

    def node(self, entity_id: str) -> Node:
        """The entry with this id, or else the unlisted parent that has `entity_id` as its name."""
        entry = self.lexicon.get(entity_id) if self.lexicon else None
        if entry is None:
            return Node(entity_id, "", is_listed=False, parents=())
        return Node(entry.name, entry.type, is_listed=True, parents=entry.parents)

    def parents(self, subject: Subject) -> set[str]:
        """The ids of the parents of a `subject`. A shared name has those common to its entries."""
        if not subject.entities:
            return {entity.id for entity in subject.kind_of}
        parent_sets = [set(self.node(entity.id).parents) for entity in subject.entities]
        return set.intersection(*parent_sets)

    def lineage(self, subject: Subject) -> frozenset[Key]:
        """The keys of the rows whose totals count a `subject`: its entry and all above it.

        A name that several entries share counts only for the ancestors that they all have.
        """
        if not subject.entities:
            lineages = [self._lineage(entity.id) for entity in subject.kind_of]
            return frozenset().union(*lineages)
        first, *others = [self._lineage(entity.id) for entity in subject.entities]
        return first.intersection(*others) if others else first

    def _lineage(self, entity_id: str) -> frozenset[Key]:
        """The keys of an entry, its parents, their parents, and so on."""
        if entity_id not in self._lineages:
            ancestors = self.lexicon.ancestors(entity_id) if self.lexicon else []
            keys = [Key(is_linked=True, text=id) for id in [entity_id, *ancestors]]
            self._lineages[entity_id] = frozenset(keys)
        return self._lineages[entity_id]
