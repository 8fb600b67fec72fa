"""Counting the mentions of each entity and each new name, over any number of documents."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from mentionary.analysis.hierarchy import Hierarchy, lexicon_of
from mentionary.analysis.spellings import commonest, ranked, spelling_of
from mentionary.analysis.subjects import Key, Subject, counts_as_present, subjects_of
from mentionary.document import Document, Mention
from mentionary.formats.documents.output_table import Table
from mentionary.lexicon import Lexicon

COLUMNS: dict[str, type] = {
    "name": str,
    "type": str,
    "id": str,
    "mentions": int,
    "documents": int,
    "exact": int,
    "variant": int,
    "broader": int,
    "reference": int,
    "spellings": str,
    "other_types": str,
    "present": int,
    "negated": int,
    "possible": int,
    "documents_present": int,
    "parent": str,
    "total_mentions_present": int,
    "total_documents_present": int,
}
# The sense test: when a type of a new name gets a row to itself. These are not tuned, but set
# high, since a name that is split by mistake is counted too low in both of its rows.
_MIN_AGREEING_DOCUMENTS = 3
_MAX_DISAGREEING_SHARE = 0.1
_MIN_MEAN_SCORE = 0.9


@dataclass(slots=True)
class Counts:
    """The figures of one row. "Present" includes mentions that were not judged.

    Attributes:
        mentions: How many mentions there are, references included.
        documents: How many documents have a mention.
        documents_present: How many documents have a mention that is present.
        total_mentions_present: The present mentions of the entity and of its descendants.
        total_documents_present: How many documents have a present mention of it or a descendant.
        matches: How many mentions are linked by each kind of match.
        assertions: How many mentions were judged "present", "negated" and "possible".
        spellings: How often each spelling occurs. References are no spellings.
        types: How many mentions were given each type.
    """

    mentions: int = 0
    documents: int = 0
    documents_present: int = 0
    total_mentions_present: int = 0
    total_documents_present: int = 0
    matches: Counter[str] = field(default_factory=Counter)
    assertions: Counter[str] = field(default_factory=Counter)
    spellings: Counter[str] = field(default_factory=Counter)
    types: Counter[str] = field(default_factory=Counter)

    def add_mention(self, mention: Mention, match: str) -> None:
        """Count a `mention` but not its document. `match` is its kind of link, or "" if unknown."""
        self.mentions += 1
        self.types[mention.type] += 1
        if match:
            self.matches[match] += 1
        if match != "reference":
            self.spellings[spelling_of(mention)] += 1
        if mention.assertion:
            self.assertions[mention.assertion] += 1

    def include(self, other: "Counts") -> None:
        """Add the figures of `other`, which must be of other documents."""
        self.mentions += other.mentions
        self.documents += other.documents
        self.documents_present += other.documents_present
        self.total_mentions_present += other.total_mentions_present
        self.total_documents_present += other.total_documents_present
        self.matches.update(other.matches)
        self.assertions.update(other.assertions)
        self.spellings.update(other.spellings)
        self.types.update(other.types)


@dataclass(frozen=True, slots=True)
class CountRow:
    """One entity, or one new name: a name that is no entry of the lexicon.

    Attributes:
        key: What `keys_of` gives for its mentions. All senses of a new name have the same key.
        name: The entity's name, or the new name's commonest spelling.
        type: The commonest type of its mentions, or of its descendants' if it has none.
        id: The entity's id. None for a new name, and for a parent that only groups.
        parents: The name of each row that it stands under, by that row's key.
        document_types: The row counts the documents in which the key's commonest type is one of
            these. They are all its types, unless it is a new name with several senses.
        counts: Its figures.
    """

    key: Key
    name: str
    type: str
    id: str | None
    parents: dict[Key, str]
    document_types: tuple[str, ...]
    counts: Counts

    def cells(self, counts: Counts) -> list[Any]:
        """The cells under `COLUMNS`, with the row's own `counts` or its counts in one group."""
        other_types = [type for type in ranked(counts.types) if type != self.type]
        return [
            self.name,
            self.type,
            self.id,
            counts.mentions,
            counts.documents,
            counts.matches["exact"],
            counts.matches["variant"],
            counts.matches["broader"],
            counts.matches["reference"],
            "|".join(ranked(counts.spellings)),
            "|".join(f"{type} ({counts.types[type]})" for type in other_types),
            counts.assertions["present"],
            counts.assertions["negated"],
            counts.assertions["possible"],
            counts.documents_present,
            "|".join(self.parents.values()),
            counts.total_mentions_present,
            counts.total_documents_present,
        ]


def table_of(rows: Iterable[CountRow]) -> Table:
    """Some `rows` as the table of `--out-format counts`."""
    return Table(COLUMNS, (row.cells(row.counts) for row in rows))


@dataclass(slots=True)
class _TypeCounts:
    """The counts of one key, in the documents where one type is its commonest.

    Attributes:
        counts: The figures.
        agreeing: How many documents have several mentions, all of this type.
        disagreeing: How many documents have mentions of several types.
        total_score: The sum of the mentions' scores.
    """

    counts: Counts = field(default_factory=Counts)
    agreeing: int = 0
    disagreeing: int = 0
    total_score: float = 0.0

    @property
    def is_sense(self) -> bool:
        """Whether the type is a meaning of the name, and no mere error of the model's.

        A name keeps one sense within a document (Gale, Church and Yarowsky 1992), while a model
        that guesses gives it several types there.
        """
        return (
            self.agreeing >= _MIN_AGREEING_DOCUMENTS
            and self.disagreeing <= _MAX_DISAGREEING_SHARE * self.agreeing
            and self.total_score >= _MIN_MEAN_SCORE * self.counts.mentions
        )


_KeyMentions = list[tuple[Mention, Subject]]  # one document's mentions of one key


class Tally:
    """Counts tagged documents as they come. Its memory grows only with the distinct spellings.

    `subjects_of` says what each mention counts as. A new name has one row and its commonest type,
    unless the documents show that it has several senses ("Jordan").

    Args:
        documents: The first documents to count.
        lexicon: Has the entries' parents. By default, the one that the documents were tagged with.

    Attributes:
        documents: How many documents were added.
        mentions: How many mentions they have, counted in a row or not.
        hierarchy: The parents and ancestors of the rows.
    """

    def __init__(self, documents: Iterable[Document] = (), lexicon: Lexicon | None = None) -> None:
        self.documents = 0
        self.mentions = 0
        self.hierarchy = Hierarchy(lexicon)
        self._by_key: defaultdict[Key, dict[str, _TypeCounts]] = defaultdict(dict)
        self._parents: defaultdict[Key, set[str]] = defaultdict(set)
        self._entity_names: dict[str, str] = {}  # by the text of a linked key
        for document in documents:
            self.add(document)

    def add(self, document: Document) -> None:
        """Count the mentions of one more `document`."""
        if self.hierarchy.lexicon is None and lexicon_of(document) is not None:
            self.hierarchy = Hierarchy(lexicon_of(document))
        self.documents += 1
        self.mentions += len(document.mentions)

        own: defaultdict[Key, _KeyMentions] = defaultdict(list)
        with_descendants: defaultdict[Key, list[Mention]] = defaultdict(list)
        for mention in document.mentions:
            keys: set[Key] = set()  # a set, so that "heart and renal failure" adds to a total once
            for subject in subjects_of(mention):
                own[subject.key].append((mention, subject))
                keys.add(subject.key)
                keys |= self.hierarchy.lineage(subject)
            for key in keys:
                with_descendants[key].append(mention)
        for key, mentions in with_descendants.items():
            self._add_key(key, own[key], mentions)

    def empty_copy(self) -> "Tally":
        """An empty tally for a group of these documents. It shares the hierarchy and its cache."""
        tally = Tally()
        tally.hierarchy = self.hierarchy
        return tally

    @property
    def keys(self) -> Collection[Key]:
        """The keys that have a row."""
        return self._by_key.keys()

    def rows(self) -> list[CountRow]:
        """A row for each entity, new name and ancestor: the most mentioned first, then by name."""
        rows = []
        for key in self._by_key:
            for document_types in self._senses(key):
                rows.append(self._row(key, document_types))
        rows.sort(key=lambda row: (-row.counts.mentions, row.name.casefold(), row.key, row.type))
        return rows

    def counts_of(self, key: Key, document_types: Iterable[str]) -> Counts:
        """The figures in these documents for a row with this `key` and these `document_types`."""
        counts = Counts()
        by_type = self._by_key.get(key, {})
        for document_type in document_types:
            if document_type in by_type:
                counts.include(by_type[document_type].counts)
        return counts

    def table(self) -> Table:
        """The rows with the columns of `--out-format counts`."""
        return table_of(self.rows())

    def _add_key(self, key: Key, own: _KeyMentions, with_descendants: Sequence[Mention]) -> None:
        """Count one document's mentions under one key."""
        mentions = [mention for mention, _ in own]
        document_type = _commonest_type(mentions or with_descendants)
        if document_type not in self._by_key[key]:
            self._by_key[key][document_type] = _TypeCounts()
        type_counts = self._by_key[key][document_type]
        counts = type_counts.counts

        total_present = sum(counts_as_present(mention) for mention in with_descendants)
        counts.total_mentions_present += total_present
        if total_present:
            counts.total_documents_present += 1
        if not mentions:
            return

        counts.documents += 1
        if any(counts_as_present(mention) for mention in mentions):
            counts.documents_present += 1
        if any(mention.type != document_type for mention in mentions):
            type_counts.disagreeing += 1
        elif len(mentions) > 1:
            type_counts.agreeing += 1
        for mention, subject in own:
            type_counts.total_score += mention.score
            counts.add_mention(mention, subject.match)
            if subject.kind_of or key not in self._parents:
                self._note_links(subject)

    def _note_links(self, subject: Subject) -> None:
        """Keep the names and parents that the subject's row, and the rows above it, will need."""
        self._parents[subject.key] |= self.hierarchy.parents(subject)
        if subject.entities:
            self._entity_names[subject.key.text] = subject.entity_name
        for entity in subject.kind_of:
            self._entity_names.setdefault(entity.id, entity.name)

    def _senses(self, key: Key) -> list[tuple[str, ...]]:
        """The types of each row of a key. Types that fail the sense test join the commonest."""
        by_type = self._by_key[key]
        types = ranked({type: by_type[type].counts.mentions for type in by_type})
        if key.is_linked:
            return [tuple(types)]
        senses = [type for type in types if by_type[type].is_sense]
        further_senses = senses[1:]
        main_types = tuple(type for type in types if type not in further_senses)
        return [main_types] + [(type,) for type in further_senses]

    def _row(self, key: Key, document_types: tuple[str, ...]) -> CountRow:
        counts = self.counts_of(key, document_types)
        parent_ids = set(self._parents.get(key, ()))
        entity_id = None
        if key.is_linked:
            name = self._name_of(key.text)
            node = self.hierarchy.node(key.text)
            parent_ids.update(node.parents)
            if node.is_listed or key.text in self._entity_names:
                entity_id = key.text
        else:
            name = commonest(counts.spellings)

        type = commonest(counts.types) if counts.types else self._type_of_ancestor(key)
        parents = {Key(is_linked=True, text=id): self._name_of(id) for id in sorted(parent_ids)}
        return CountRow(key, name, type, entity_id, parents, document_types, counts)

    def _name_of(self, entity_id: str) -> str:
        return self._entity_names.get(entity_id) or self.hierarchy.node(entity_id).name

    def _type_of_ancestor(self, key: Key) -> str:
        """The type of a row without mentions: its listed type, or its descendants' commonest."""
        listed_type = self.hierarchy.node(key.text).type
        if listed_type:
            return listed_type
        by_type = self._by_key[key]
        return commonest({type: by_type[type].counts.total_mentions_present for type in by_type})


def _commonest_type(mentions: Sequence[Mention]) -> str:
    types = [mention.type for mention in mentions]
    if len(set(types)) == 1:  # nearly always, and a Counter for each key of each document is slow
        return types[0]
    return commonest(Counter(types))
