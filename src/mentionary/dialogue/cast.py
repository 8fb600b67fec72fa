"""Who a conversation can be about: the lexicon's entries, its speakers, and those it names."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from mentionary.dialogue.english import THIRD_SINGULAR, TITLES, plain, stated_gender
from mentionary.dialogue.names import Fit, Name, NameIndex, parse_label
from mentionary.document import PERSON, Document
from mentionary.lexicon import Entry, Lexicon


class Cast:
    """The people of one conversation.

    Speakers and named people whom the lexicon lacks are added, so that a "she" can be known to
    mean one of them rather than somebody listed. `known_speakers` maps labels to ids.
    """

    def __init__(
        self, lexicon: Lexicon, labels: Iterable[str], known_speakers: Mapping[str, str]
    ) -> None:
        self._lexicon = lexicon
        self._listed = _index(lexicon)
        self._added = NameIndex()
        self._affiliations: dict[Entry, str] = {}
        # Fuller labels first, so that a later "Ines" joins "Ines Kowal".
        ordered = sorted(set(labels), key=lambda label: (-len(parse_label(label).name), label))
        self.speakers = {
            label: lexicon.get(known_speakers.get(plain(label), "")) or self._speaker(label)
            for label in ordered
        }

    def fits(self, name: Name) -> dict[Entry, Fit]:
        """Everyone who could be called this."""
        return self._listed.fits(name) | self._added.fits(name)

    def meet(self, written: str) -> None:
        """Add a person who is named in the text, unless the name fits someone already."""
        if not any(fit < Fit.ROLE for fit in self.fits(Name.parse(written)).values()):
            self._add(" ".join(written.split()))

    def is_reported(self, entry: Entry) -> bool:
        """With a lexicon, only its entries are answers. Without one, everybody is."""
        return not self._lexicon or self._lexicon.get(entry.id) is entry

    def _speaker(self, written: str) -> Entry:
        label = parse_label(written)
        as_written = self._listed.fits(Name.parse(written))
        if exact := [entry for entry, fit in as_written.items() if fit == Fit.WHOLE]:
            return exact[0]
        name = Name.parse(label.name)
        fits = self._listed.fits(name)
        best = [entry for entry, fit in fits.items() if fit == min(fits.values()) < Fit.ROLE]
        if len(best) == 1:
            return best[0]
        namesakes = [e for e, fit in self._added.fits(name).items() if fit <= Fit.FIRST_NAME]
        same = [
            entry
            for entry in namesakes
            if not label.affiliation or self._affiliations[entry] in ("", label.affiliation)
        ]
        if len(same) == 1:
            return same[0]
        taken = any(entry.name == label.name for entry in namesakes)
        entry = self._add(written if taken else label.name, label.pronouns)
        self._affiliations[entry] = label.affiliation
        return entry

    def _add(self, name: str, pronouns: str = "") -> Entry:
        entry = Entry(name, PERSON, name, pronouns=pronouns)
        self._added.add(entry)
        return entry


def declared_gender(entry: Entry) -> int | None:
    """The gender of an entry's pronouns or title, or None where it has neither."""
    if entry.pronouns:
        words = plain(entry.pronouns).replace(",", "/").split("/")
        return THIRD_SINGULAR.get(words[0].strip(), 0)
    name = Name.parse(entry.name)
    role = name.words[-1] if name.words and (name.owner or len(name.words) == 1) else ""
    return TITLES.get(name.title) or stated_gender(role) or None


class CastCollector:
    """Gathers the people of tagged conversations into a lexicon for the user to edit."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._entries: set[Entry] = set()

    def add(self, document: Document) -> None:
        if self._lexicon:
            return
        labels = [label for turn in document.turns for label in turn.speakers]
        for label, entry in Cast(self._lexicon, labels, {}).speakers.items():
            synonyms = () if label == entry.name else (label,)
            self._entries.add(Entry(entry.name, PERSON, entry.id, synonyms, (), entry.pronouns))
        for mention in document.mentions:
            self._entries.update(Entry(e.name, PERSON, e.id) for e in mention.entities)

    def lexicon(self) -> Lexicon:
        return self._lexicon or Lexicon(self._entries)


@lru_cache(maxsize=2)
def _index(lexicon: Lexicon) -> NameIndex:
    return NameIndex(lexicon)
