"""What a list's `forced`, `blocked` and `never` columns say, by the `name_key` of each name."""

from mentionary.lexicon import Lexicon
from mentionary.lexicon.spellings import Spelling
from mentionary.text.normalisation import name_key


class Rulings:
    """The user's own decisions about names, which overrule all of lookup's rules.

    Args:
        lexicon: The entries that hold them.

    Attributes:
        never: For a key, the ids of the entries that say `never` to it.
        blocked_for_type: Each key that some entry blocks, with that entry's type.
    """

    def __init__(self, lexicon: Lexicon) -> None:
        self.never: dict[str, list[str]] = {}
        self.blocked_for_type: set[tuple[str, str]] = set()
        self._blocked_for_entry: set[tuple[str, str]] = set()
        self._blocked_even_if_listed: set[tuple[str, str]] = set()  # by an entry with no name
        self._forced_for_entry: set[tuple[str, str]] = set()
        for entry in lexicon:
            for name in entry.never:
                self.never.setdefault(name_key(name), []).append(entry.id)
            for name in entry.forced:
                self._forced_for_entry.add((name_key(name), entry.id))
            for name in entry.blocked:
                key = name_key(name)
                self.blocked_for_type.add((key, entry.type))
                self._blocked_for_entry.add((key, entry.id))
                if not entry.name:
                    self._blocked_even_if_listed.add((key, entry.type))

    def forces(self, spelling: Spelling) -> bool:
        """Whether a `spelling` is a listed name that its entry forces."""
        if not spelling.entry.forced or spelling.is_variant:
            return False
        return (name_key(spelling.name), spelling.entry.id) in self._forced_for_entry

    def allows(self, spelling: Spelling, surface_key: str) -> bool:
        """Whether the list lets a stretch of text match a spelling.

        Args:
            spelling: Its entry may block the name that it comes from.
            surface_key: The `name_key` of the text, which may be blocked for the entry's type.
        """
        if not self.blocked_for_type:
            return True
        entry = spelling.entry
        if entry.blocked and (name_key(spelling.name), entry.id) in self._blocked_for_entry:
            return False
        is_as_listed = spelling.key == surface_key and not spelling.is_variant
        blocked = self._blocked_even_if_listed if is_as_listed else self.blocked_for_type
        return (surface_key, entry.type) not in blocked
