"""The lexicon, which holds the entries."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from functools import cached_property
from itertools import chain
from operator import attrgetter

from mentionary.errors import MentionaryError
from mentionary.lexicon.entry import Entry
from mentionary.lexicon.parents import with_parent_ids

_FIELD_NAMES = [field.name for field in fields(Entry)]
_values_after_id = attrgetter(*_FIELD_NAMES[_FIELD_NAMES.index("id") + 1 :])


class Lexicon:
    """Entries with distinct ids, sorted by id so that the order of the rows never matters.

    A missing id becomes the name, or "name (type)" where two types share the name. Entries with
    one id merge.

    Args:
        entries: In any order.

    Raises:
        MentionaryError: If entries with one id differ in type, or parents form a cycle.
    """

    def __init__(self, entries: Iterable[Entry]) -> None:
        by_id: dict[str, Entry] = {}
        repeated: defaultdict[str, list[Entry]] = defaultdict(list)
        for entry in _with_ids(_checked(entries)):
            if entry.id in by_id:
                repeated[entry.id].append(entry)
            else:
                by_id[entry.id] = entry
        for entry_id, rows in repeated.items():
            by_id[entry_id] = _merge([by_id[entry_id], *rows])
        by_id |= with_parent_ids(by_id)
        self.entries = tuple(by_id[entry_id] for entry_id in sorted(by_id))

    def __iter__(self) -> Iterator[Entry]:
        return iter(self.entries)

    def __len__(self) -> int:
        return len(self.entries)

    def __repr__(self) -> str:
        return f"<Lexicon of {len(self):,} entries: {', '.join(self.types)}>"

    def get(self, entry_id: str) -> Entry | None:
        """The entry that has `entry_id` as its id, or failing that as an alternative id."""
        return self._by_id.get(entry_id)

    def ancestors(self, entry_id: str) -> list[str]:
        """An entry's parents, their parents and so on, each once and the nearest first.

        Args:
            entry_id: The entry's id. One that is not listed has no ancestors.

        Returns:
            The id of each ancestor that is listed, and the name of each that is not.
        """
        found = [entry_id]
        seen = {entry_id}
        for ancestor in found:  # it grows on the way
            entry = self.get(ancestor)
            if entry is None:
                continue
            for parent in entry.parents:
                if parent not in seen:
                    seen.add(parent)
                    found.append(parent)
        return found[1:]

    @cached_property
    def types(self) -> tuple[str, ...]:
        """The types that occur, sorted."""
        return tuple(sorted({entry.type for entry in self}))

    @cached_property
    def type_descriptions(self) -> dict[str, str]:
        """The description of each type that has one. Of several, the first by sort."""
        described = set()
        for entry in self:
            if entry.type_description:
                described.add((entry.type, entry.type_description))
        return dict(sorted(described, reverse=True))

    @cached_property
    def digest(self) -> str:
        """A hash of the names, ids and types, which keys whatever is cached from them."""
        digest = hashlib.sha256()
        for entry in self:
            record = "\x1f".join((entry.id, entry.type, *entry.names, "\x1e"))  # ASCII separators
            digest.update(record.encode())
        return digest.hexdigest()

    @cached_property
    def _by_id(self) -> dict[str, Entry]:
        by_alt_id = {}
        for entry in self:
            for alt_id in entry.alt_ids:
                by_alt_id[alt_id] = entry
        return by_alt_id | {entry.id: entry for entry in self}


def _checked(entries: Iterable[Entry]) -> list[Entry]:
    listed = list(entries)
    for entry in listed:
        if not isinstance(entry, Entry):
            raise MentionaryError(
                f"A Lexicon holds entries, and {entry!r:.60} is no Entry. "
                "For names, a dict or a data frame, use read_lexicon."
            )
    return listed


def _with_ids(entries: Sequence[Entry]) -> Iterator[Entry]:
    """The entries, with an id made from the name where one has none."""
    typed_names = {(entry.name, entry.type) for entry in entries if not entry.id}
    type_counts = Counter(name for name, _ in typed_names)
    for entry in entries:
        if entry.id:
            yield entry
            continue
        entry_id = entry.name
        if not entry.name or type_counts[entry.name] > 1:
            entry_id = f"{entry.name or 'no name'} ({entry.type})"
        # `dataclasses.replace` takes three times as long.
        yield Entry(entry.name, entry.type, entry_id, *_values_after_id(entry))


def _merge(rows: Sequence[Entry]) -> Entry:
    """One entry from the rows of one id. The most repeated name leads, then the first by sort."""
    types = sorted({row.type for row in rows})
    if len(types) > 1:
        raise MentionaryError(
            f"The id {rows[0].id!r} has the types {' and '.join(map(repr, types))}. "
            "Give each type an id of its own."
        )
    name_counts = Counter(row.name for row in rows)
    main_name = min(name_counts, key=lambda name: (not name, -name_counts[name], name))
    all_names = _union(row.names for row in rows)
    case_rulings = [row.match_case for row in rows if row.match_case is not None]
    extra_cells = dict(chain.from_iterable(row.extra for row in rows))
    return Entry(
        main_name,
        types[0],
        id=rows[0].id,
        synonyms=tuple(name for name in all_names if name != main_name),
        alt_ids=_union(row.alt_ids for row in rows),
        pronouns=max(row.pronouns for row in rows),
        forced=_union(row.forced for row in rows),
        blocked=_union(row.blocked for row in rows),
        type_description=max(row.type_description for row in rows),
        never=_union(row.never for row in rows),
        parents=_union(row.parents for row in rows),
        match_case=max(case_rulings, default=None),
        extra=tuple(extra_cells.items()),
    )


def _union(groups: Iterable[tuple[str, ...]]) -> tuple[str, ...]:
    """The distinct values of some groups, sorted."""
    return tuple(sorted(set(chain.from_iterable(groups))))
