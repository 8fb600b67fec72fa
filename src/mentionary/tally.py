"""Counting the mentions of each entity and each new name, over any number of documents."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, get_args

from mentionary.dialogue.english import Kind, kind_of
from mentionary.document import PERSON, Document, Entity, MatchKind, Mention
from mentionary.formats.documents.mention_table import Table
from mentionary.text.normalisation import name_key

_MATCHES: tuple[MatchKind, ...] = get_args(MatchKind)
_COLUMNS = {
    **dict.fromkeys(("name", "type", "id"), str),
    **dict.fromkeys(("mentions", "documents", *_MATCHES), int),
    **dict.fromkeys(("spellings", "other_types"), str),
}
# What it takes for a type to be a sense of a new name, with a row to itself. These are not tuned,
# but set high: a name that is split by mistake is counted too low in both of its rows.
_LEAST_AGREEING_DOCUMENTS = 3
_MOST_DISAGREEING_SHARE = 0.1
_LEAST_MEAN_SCORE = 0.9


class Key(NamedTuple):
    """What a mention is counted under: an entity's id, or a new name after normalisation."""

    is_linked: bool
    text: str


@dataclass(frozen=True, slots=True)
class Row:
    """The counts of one entity, or of one new name: a name that is linked to no entity.

    Attributes:
        key: What `keys_of` gives for its mentions. The senses of one new name share theirs.
        name: The entity's name, or the new name's commonest spelling.
        type: The commonest type of its mentions.
        id: The entity's id, or None for a new name.
        mentions: How many there are, references included.
        documents: In how many documents they are.
        matches: How many mentions are linked by each kind of match.
        spellings: How often each spelling occurs. References are no spellings.
        types: How many mentions were given each type.
    """

    key: Key
    name: str
    type: str
    id: str | None
    mentions: int
    documents: int
    matches: Counter[str]
    spellings: Counter[str]
    types: Counter[str]


@dataclass(slots=True)
class _Uses:
    """The mentions under one key, in the documents that mostly give them one type."""

    documents: int = 0
    agreeing: int = 0  # documents with several of them, all of that type
    disagreeing: int = 0
    total_score: float = 0.0
    entity_name: str = ""
    # By spelling, type and match. A reference has no spelling.
    counts: Counter[tuple[str, str, str]] = field(default_factory=Counter)

    @property
    def is_sense(self) -> bool:
        """Whether the type is a meaning of the name, and no mere error of the model's.

        A name keeps one sense within a document (Gale, Church and Yarowsky 1992), while a model
        that guesses gives it several types there.
        """
        return (
            self.agreeing >= _LEAST_AGREEING_DOCUMENTS
            and self.disagreeing <= _MOST_DISAGREEING_SHARE * self.agreeing
            and self.total_score >= _LEAST_MEAN_SCORE * self.counts.total()
        )


class Tally:
    """Counts tagged documents as they come. Its memory grows only with the distinct spellings.

    A new name has one row and its commonest type, unless the documents show that it has several
    senses ("Jordan"). A mention of several entities counts for each of them.

    Attributes:
        documents: How many documents were added.
        mentions: How many mentions they have, counted in a row or not.
    """

    def __init__(self, documents: Iterable[Document] = ()) -> None:
        self.documents = self.mentions = 0
        self._uses: defaultdict[Key, dict[str, _Uses]] = defaultdict(dict)
        for document in documents:
            self.add(document)

    def add(self, document: Document) -> None:
        """Count the mentions of one more document."""
        self.documents += 1
        self.mentions += len(document.mentions)
        grouped = defaultdict(list)
        for mention in document.mentions:
            for key in keys_of(mention):
                grouped[key].append(mention)
        for key, mentions in grouped.items():
            self._add(key, mentions)

    def rows(self) -> list[Row]:
        """A row for each entity and each new name: the most mentioned first, then by name."""
        rows = [
            _row(key, group)
            for key, by_type in self._uses.items()
            for group in _senses(key, by_type.values())
        ]
        return sorted(rows, key=lambda row: (-row.mentions, row.name.casefold(), row.key, row.type))

    def table(self) -> Table:
        """The rows with the columns of `--out-format counts`."""
        cells = (
            [
                *(row.name, row.type, row.id, row.mentions, row.documents),
                *(row.matches[match] for match in _MATCHES),
                "|".join(_ranked(row.spellings)),
                "|".join(f"{other} ({row.types[other]})" for other in _ranked(row.types)[1:]),
            ]
            for row in self.rows()
        )
        return Table(_COLUMNS, cells)

    def _add(self, key: Key, mentions: Sequence[Mention]) -> None:
        types = _ranked(Counter(mention.type for mention in mentions))
        uses = self._uses[key].setdefault(types[0], _Uses())
        uses.documents += 1
        uses.agreeing += len(types) == 1 and len(mentions) > 1
        uses.disagreeing += len(types) > 1
        for mention in mentions:
            entity = next((e for e in mention.entities if e.id == key.text), None)
            match = _match(mention, entity) if entity else ""
            spelling = "" if match == "reference" else " ".join(mention.text.split())
            uses.counts[spelling, mention.type, match] += 1
            uses.total_score += mention.score
            uses.entity_name = uses.entity_name or (entity.name if entity else "")


def keys_of(mention: Mention) -> list[Key]:
    """A key for each entity of a mention, or else for its name. An unlinked "you" has none."""
    if mention.entities or is_reference(mention):
        return list(dict.fromkeys(Key(True, entity.id) for entity in mention.entities))
    return [Key(False, name_key(mention.text) or mention.text)]


def is_reference(mention: Mention) -> bool:
    """Whether a mention is a pronoun or a description, and not a name.

    Its links say so. Where they do not, a person's mention goes by its words.
    """
    if matches := {entity.match for entity in mention.entities if entity.match}:
        return "reference" in matches
    if mention.type != PERSON:
        return False
    is_one_word = len(mention.text.split()) == 1  # "priya" is a name, and "the plumber" none
    return kind_of(mention.text.capitalize() if is_one_word else mention.text) != Kind.NAME


def _match(mention: Mention, entity: Entity) -> str:
    return entity.match or ("reference" if is_reference(mention) else "")


def _senses(key: Key, by_type: Iterable[_Uses]) -> list[list[_Uses]]:
    """The uses of a key, grouped into rows. What is no sense joins the commonest one."""
    ordered = sorted(by_type, key=lambda uses: -uses.counts.total())
    apart = [] if key.is_linked else [uses for uses in ordered if uses.is_sense][1:]
    return [[uses for uses in ordered if uses not in apart], *([uses] for uses in apart)]


def _row(key: Key, group: Sequence[_Uses]) -> Row:
    spellings, types, matches = Counter[str](), Counter[str](), Counter[str]()
    for uses in group:
        for (spelling, type, match), count in uses.counts.items():
            spellings[spelling] += count
            types[type] += count
            matches[match] += count
    del matches[""]
    name = group[0].entity_name if key.is_linked else _ranked(spellings)[0]
    del spellings[""]
    return Row(
        key,
        name,
        type=_ranked(types)[0],
        id=key.text if key.is_linked else None,
        mentions=types.total(),
        documents=sum(uses.documents for uses in group),
        matches=matches,
        spellings=spellings,
        types=types,
    )


def _ranked(counts: Counter[str]) -> list[str]:
    """The commonest first. A tie goes to the last by sort, and so to small letters."""
    return sorted(counts, key=lambda text: (counts[text], text), reverse=True)
