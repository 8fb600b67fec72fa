"""One entry of a lexicon."""

from dataclasses import dataclass, field
from functools import reduce
from operator import attrgetter

from mentionary.errors import MentionaryError
from mentionary.lexicon.values import as_answer, as_text, as_texts

_TEXT_FIELDS = ("name", "type", "id", "pronouns", "type_description")
_TUPLE_FIELDS = ("synonyms", "alt_ids", "forced", "blocked", "never", "parents")
_text_values = attrgetter(*_TEXT_FIELDS)
_tuple_values = attrgetter(*_TUPLE_FIELDS)


@dataclass(frozen=True, slots=True)
class Entry:
    """One thing or person, and the names that it goes by.

    Values may come straight from a data frame: a number becomes text, a missing value is left out,
    and a string in place of several names is one name.

    Attributes:
        name: The preferred name. An entry without one only blocks names, for all of its type.
        type: The entity type, such as "Drug".
        id: What links point to. If it is empty, the `Lexicon` gives the entry one.
        synonyms: Its other names.
        alt_ids: Other ids that mean this entry.
        pronouns: Such as "she/her". They help to link conversations.
        forced: Names that count as mentions whatever the audit says.
        blocked: Names that never count as mentions of this type.
        type_description: The type in plain words. One entry of the type is enough.
        never: Spellings that stay mentions but are never linked to this entry. No other entry
            is guessed for them either.
        parents: What it is a kind or a part of, by id or by name. In a `Lexicon`, each is the id
            of an entry, or else the name of a group that is not listed.
        match_case: Whether its names need their capitals. With None, the list as a whole tells.
        extra: The header and the cell of each column that has no role, kept for writing the list.

    Raises:
        MentionaryError: If the name or the type is a missing value, such as NaN.
    """

    name: str
    type: str
    id: str = ""
    synonyms: tuple[str, ...] = ()
    alt_ids: tuple[str, ...] = ()
    pronouns: str = ""
    forced: tuple[str, ...] = ()
    blocked: tuple[str, ...] = ()
    type_description: str = ""
    never: tuple[str, ...] = ()
    parents: tuple[str, ...] = ()
    match_case: bool | None = None
    extra: tuple[tuple[str, str], ...] = field(default=(), compare=False, repr=False)

    def __post_init__(self) -> None:
        if self._has_declared_types():
            return
        if _is_missing(self.name) or _is_missing(self.type):
            raise MentionaryError(
                f"An entry needs a name and a type, and this one has {self.name!r:.60} and "
                f"{self.type!r:.60}. Fill them in, or leave the entry out."
            )
        for attribute in _TEXT_FIELDS:
            object.__setattr__(self, attribute, as_text(getattr(self, attribute)))
        for attribute in _TUPLE_FIELDS:
            object.__setattr__(self, attribute, as_texts(getattr(self, attribute)))
        object.__setattr__(self, "match_case", as_answer(as_text(self.match_case)))

    @property
    def names(self) -> tuple[str, ...]:
        """The name, if it has one, then its synonyms."""
        return (self.name, *self.synonyms) if self.name else self.synonyms

    def _has_declared_types(self) -> bool:
        """Whether no field needs converting. It has no loop, as a million entries may pass here."""
        try:  # the first step takes only tuples, and the second only strings
            all_texts = reduce(tuple.__add__, _tuple_values(self), _text_values(self))
            "".join(all_texts)
        except TypeError:
            return False
        return self.match_case is None or isinstance(self.match_case, bool)


def _is_missing(value: object) -> bool:
    """Whether a value is None, NaN or the like. An empty string is a value."""
    return not isinstance(value, str) and not as_text(value)
