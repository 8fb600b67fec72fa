"""Who a conversation can be about: the lexicon's entries, its speakers, and those it names."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache

from mentionary.dialogue.english import (
    FIRST_SINGULAR,
    QUOTATION,
    THIRD_SINGULAR,
    TITLES,
    plain,
    stated_gender,
)
from mentionary.dialogue.names import Fit, Name, NameIndex, parse_label
from mentionary.document import PERSON, Document
from mentionary.errors import MentionaryError
from mentionary.lexicon import Entry, Lexicon

MAX_SPEAKERS = 5_000  # of one conversation


class Cast:
    """The people of one conversation.

    Speakers and named people whom the lexicon lacks are added, so that a "she" can be known to
    mean one of them rather than somebody listed.

    Attributes:
        speakers: The entry of each speaker label.
    """

    def __init__(
        self, lexicon: Lexicon, labels: Iterable[str], known_speakers: Mapping[str, str]
    ) -> None:
        """Tie each label to an entry.

        Args:
            lexicon: The listed people. It may be empty.
            labels: The speaker labels as written.
            known_speakers: The id of each label, without case, where that is known already.

        Raises:
            MentionaryError: If there are over `MAX_SPEAKERS` labels.
        """
        labels = set(labels)
        if len(labels) > MAX_SPEAKERS:
            raise MentionaryError(
                f"A conversation has {len(labels):,} speakers, and the limit is {MAX_SPEAKERS:,}. "
                "Split it into several, or check that its labels are speakers."
            )
        self._lexicon = lexicon
        self._listed = _index(lexicon)
        self._added = NameIndex()
        self._affiliations: dict[Entry, str] = {}
        # Fuller labels first, so that a later "Ines" joins "Ines Kowal".
        ordered = sorted(labels, key=lambda label: (-len(parse_label(label).name), label))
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
        closest = min(fits.values(), default=Fit.ROLE)
        best = [entry for entry, fit in fits.items() if fit == closest < Fit.ROLE]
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


def vote_on_speakers(documents: Iterable[Document]) -> dict[str, str]:
    """Who each speaker label is, going by what its "I" is most often linked to.

    Args:
        documents: Conversations with linked mentions. An "I" in quotation marks has no vote.

    Returns:
        An entity's id for each label, without case, that says "I".
    """
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for document in documents:
        selves = [m for m in document.mentions if plain(m.text) in FIRST_SINGULAR]
        selves.sort(key=lambda mention: mention.start)
        starts = [mention.start for mention in selves]
        for turn in (turn for turn in document.turns if len(turn.speakers) == 1):
            quotes = QUOTATION.finditer(document.text, turn.start, turn.end)
            edges = [edge for quote in quotes for edge in quote.span()]
            for mention in selves[bisect_left(starts, turn.start) : bisect_left(starts, turn.end)]:
                if bisect_right(edges, mention.start) % 2 == 0:
                    votes[plain(turn.speakers[0])].update(e.id for e in mention.entities)
    return {label: ids.most_common(1)[0][0] for label, ids in sorted(votes.items()) if ids}


class CastCollector:
    """Gathers the people of tagged conversations into a lexicon for the user to edit."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._entries: set[Entry] = set()

    def add(self, document: Document) -> None:
        """Take in a tagged conversation's speakers, and the people whom it links to."""
        if self._lexicon:
            return
        labels = [label for turn in document.turns for label in turn.speakers]
        people = [m for m in document.mentions if m.type == PERSON]
        linked = Lexicon({Entry(e.name, PERSON, e.id) for m in people for e in m.entities})
        selves = vote_on_speakers([document])
        for label, entry in Cast(self._lexicon, labels, {}).speakers.items():
            entry = linked.get(selves.get(plain(label), "")) or entry
            synonyms = () if label == entry.name else (label,)
            pronouns = parse_label(label).pronouns
            self._entries.add(Entry(entry.name, PERSON, entry.id, synonyms, (), pronouns))
        self._entries.update(linked)

    def lexicon(self) -> Lexicon:
        """Everyone so far, or the lexicon that was given if it has entries."""
        return self._lexicon or Lexicon(self._entries)


@lru_cache(maxsize=2)
def _index(lexicon: Lexicon) -> NameIndex:
    return NameIndex(lexicon)
