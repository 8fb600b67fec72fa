"""Who a conversation can be about: the lexicon's entries, its speakers, and those it names."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache

from mentionary.dialogue.english import (
    FIRST_SINGULAR,
    THIRD_SINGULAR,
    TITLES,
    plain,
    stated_gender,
)
from mentionary.dialogue.identity.clues import name_clues
from mentionary.dialogue.identity.ids import (
    conversation_key,
    conversation_of,
    digest_of,
    local_id,
    name_in,
)
from mentionary.dialogue.identity.labels import is_distinctive, is_role
from mentionary.dialogue.names import CastIndex, Fit, Name, parse_label
from mentionary.dialogue.quotation_marks import quotations
from mentionary.document import PERSON, Document, Mention
from mentionary.errors import MentionaryError
from mentionary.lexicon import Entry, Lexicon

MAX_SPEAKERS = 5_000  # of one conversation


class Cast:
    """The people of one conversation.

    Speakers and named people whom the lexicon lacks are added, so that a "she" can be known to
    mean one of them rather than somebody listed.

    Args:
        lexicon: The listed people. It may be empty.
        labels: The speaker labels as written.
        known_speakers: The id of each label, without case, where that is known already.
        conversation: The key that `conversation_key` gives. Where the lexicon lists a name for
            several conversations, it picks this one's entry.

    Attributes:
        speakers: The entry of each speaker label.

    Raises:
        MentionaryError: If there are over `MAX_SPEAKERS` labels.
    """

    def __init__(
        self,
        lexicon: Lexicon,
        labels: Iterable[str],
        known_speakers: Mapping[str, str],
        conversation: str = "",
    ) -> None:
        labels = set(labels)
        if len(labels) > MAX_SPEAKERS:
            raise MentionaryError(
                f"A conversation has {len(labels):,} speakers, and the limit is {MAX_SPEAKERS:,}. "
                "Split it into several, or check that its labels are speakers."
            )
        self._lexicon = lexicon
        listed = _listed_people(lexicon)
        self._listed_for_all = listed.for_all
        self._by_local_name = listed.of_conversation(conversation)
        self._listed_for_this = CastIndex(self._by_local_name.values())
        self._added = CastIndex()
        self._affiliations: dict[Entry, str] = {}
        self.speakers: dict[str, Entry] = {}
        # Fuller labels come first, so that a later "Ines" joins "Ines Kowal".
        for label in sorted(labels, key=lambda label: (-len(parse_label(label).name), label)):
            known = lexicon.get(known_speakers.get(plain(label), ""))
            self.speakers[label] = known or self._listed_person(label) or self._unlisted(label)

    def speaker(self, label: str, offset: int) -> Entry:
        """Who speaks under a `label` at an `offset` of the text."""
        return self.speakers[label]

    def fits(self, name: Name) -> dict[Entry, Fit]:
        """Everyone who could be called by a `name`, and how well it fits each."""
        return self._listed_fits(name) | self._added.fits(name)

    def meet(self, written: str) -> None:
        """Add a person whose name is `written` in the text, unless it fits someone already."""
        fits = self.fits(Name.parse(written))
        if not any(fit < Fit.ROLE for fit in fits.values()):
            self._add(" ".join(written.split()))

    def is_listed(self, entry: Entry) -> bool:
        """Whether an `entry` is the lexicon's, and was not added for this conversation."""
        return self._lexicon.get(entry.id) is entry

    def is_reported(self, entry: Entry) -> bool:
        """Whether an `entry` may be an answer: with a lexicon only its own, and else any."""
        return not self._lexicon or self.is_listed(entry)

    def _listed_fits(self, name: Name) -> dict[Entry, Fit]:
        return self._listed_for_all.fits(name) | self._listed_for_this.fits(name)

    def _listed_person(self, label: str) -> Entry | None:
        """The entry that has a label in its id or its names, or else the one that fits it best."""
        name = parse_label(label).name
        by_id = self._by_local_name.get(label) or self._by_local_name.get(name)
        if by_id:
            return by_id
        for entry, fit in self._listed_fits(Name.parse(label)).items():
            if fit == Fit.WHOLE:
                return entry
        fits = self._listed_fits(Name.parse(name))
        best_fit = min(fits.values(), default=Fit.ROLE)
        best = [entry for entry, fit in fits.items() if fit == best_fit]
        return best[0] if len(best) == 1 and best_fit < Fit.ROLE else None

    def _unlisted(self, written: str) -> Entry:
        """The entry for a label that the lexicon lacks: an earlier label's, or a new one."""
        label = parse_label(written)
        fits = self._added.fits(Name.parse(label.name))
        namesakes = [entry for entry, fit in fits.items() if fit <= Fit.FIRST_NAME]
        same_person = []
        for entry in namesakes:
            if not label.affiliation or self._affiliations[entry] in ("", label.affiliation):
                same_person.append(entry)
        if len(same_person) == 1:
            return same_person[0]
        is_taken = any(entry.name == label.name for entry in namesakes)
        entry = self._add(written if is_taken else label.name, label.pronouns)
        self._affiliations[entry] = label.affiliation
        return entry

    def _add(self, name: str, pronouns: str = "") -> Entry:
        entry = Entry(name, PERSON, self._id_for(name), pronouns=pronouns)
        self._added.add(entry, [name])
        return entry

    def _id_for(self, name: str) -> str:
        return name


class _ListedPeople:
    """A lexicon's people, by name and by the conversations that their ids belong to.

    A cast that was written for many conversations may have a "Sam" for each. A name that it lists
    once means that person everywhere. A role, or a name that it lists again, means an entry with
    the id of a conversation only there.

    Attributes:
        for_all: The names that hold in every conversation.
    """

    def __init__(self, lexicon: Lexicon) -> None:
        listings: Counter[str] = Counter()
        for entry in lexicon:
            listings.update({plain(name) for name in entry.names})
        self.for_all = CastIndex()
        self._by_digest: defaultdict[str, dict[str, Entry]] = defaultdict(dict)
        for entry in lexicon:
            names = list(entry.names)
            if conversation_of(entry.id):
                names = [name for name in names if listings[plain(name)] == 1]
                names = [name for name in names if name != entry.name or not is_role(name)]
            self.for_all.add(entry, names)
            for entry_id in (entry.id, *entry.alt_ids):
                conversation = conversation_of(entry_id)
                if conversation:
                    self._by_digest[digest_of(conversation)][entry_id] = entry

    def of_conversation(self, conversation: str) -> dict[str, Entry]:
        """The entries that have an id of a conversation's, by the name in that id.

        If there are none, they are those of the same text under another document id.
        """
        same_text = self._by_digest.get(digest_of(conversation), {})
        same_key = [entry_id for entry_id in same_text if conversation_of(entry_id) == conversation]
        return {name_in(entry_id): same_text[entry_id] for entry_id in same_key or same_text}


@lru_cache(maxsize=2)
def _listed_people(lexicon: Lexicon) -> _ListedPeople:
    return _ListedPeople(lexicon)


def declared_gender(entry: Entry) -> int | None:
    """The gender of an `entry`'s pronouns or title, or None where it has neither."""
    if entry.pronouns:
        first_pronoun = plain(entry.pronouns).replace(",", "/").partition("/")[0]
        return THIRD_SINGULAR.get(first_pronoun.strip(), 0)
    name = Name.parse(entry.name)
    # The last word of "Ines's sister", or the only one of "Mom", may state a gender too.
    may_be_noun = bool(name.owner) or len(name.words) == 1
    noun_gender = stated_gender(name.words[-1]) if may_be_noun else 0
    return TITLES.get(name.title) or noun_gender or None


def vote_on_speakers(documents: Iterable[Document]) -> dict[str, str]:
    """Who each speaker label is, going by what its "I" is most often linked to.

    Args:
        documents: Conversations with linked mentions. An "I" in quotation marks has no vote.

    Returns:
        An entity's id for each label, without case, that says "I".
    """
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for document in documents:
        for mention in _unquoted_mentions(document):
            if plain(mention.text) not in FIRST_SINGULAR:
                continue
            begun = bisect_right(document.turns, mention.start, key=lambda turn: turn.start)
            turn = document.turns[begun - 1] if begun else None
            if turn and mention.start < turn.end and len(turn.speakers) == 1:
                votes[plain(turn.speakers[0])].update(entity.id for entity in mention.entities)
    return {label: ids.most_common(1)[0][0] for label, ids in sorted(votes.items()) if ids}


def linked_speakers(document: Document) -> dict[str, str]:
    """Who each speaker label of a tagged `document` is, by its "I" or else by a name that it gives.

    Returns:
        An entity's id for each label, without case, where either is linked.
    """
    speakers = vote_on_speakers([document])
    linked = [mention for mention in _unquoted_mentions(document) if mention.entities]
    names = [mention for mention in linked if mention.entities[0].match != "reference"]
    for clue in name_clues(document, names):
        if clue.is_own_word:
            speakers.setdefault(plain(clue.label), clue.mention.entities[0].id)
    return speakers


def _unquoted_mentions(document: Document) -> list[Mention]:
    """A conversation's mentions that stand outside quotation marks, in order."""
    edges: list[int] = []
    for turn in document.turns:
        for span in quotations(document.text, turn.start, turn.end):
            edges += span
    ordered = sorted(document.mentions, key=lambda mention: mention.start)
    return [mention for mention in ordered if bisect_right(edges, mention.start) % 2 == 0]


class CastCollector:
    """Gathers the people of tagged conversations into a lexicon for the user to edit.

    Args:
        lexicon: The listed people. If there are any, they are the cast, and nobody is gathered.
    """

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._entries: set[Entry] = set()

    def add(self, document: Document) -> None:
        """Take in the speakers of a tagged `document`, and the people whom it links to."""
        if self._lexicon:
            return
        linked: dict[str, Entry] = {}
        for mention in document.mentions:
            if mention.type == PERSON:
                for entity in mention.entities:
                    linked[entity.id] = Entry(entity.name, PERSON, entity.id)
        self._entries.update(linked.values())

        labels = [label for turn in document.turns for label in turn.speakers]
        conversation = conversation_key(document)
        speaker_ids = linked_speakers(document)
        for label, speaker in Cast(self._lexicon, labels, {}).speakers.items():
            name = speaker.name
            speaker_id = name if is_distinctive(name) else local_id(name, conversation)
            if speaker_ids.get(plain(label)) in linked:
                speaker_id = speaker_ids[plain(label)]
                name = linked[speaker_id].name
            entry = Entry(name, PERSON, speaker_id, pronouns=parse_label(label).pronouns)
            if label != name and is_role(speaker.name):
                # As a synonym, "Customer" would mean this person in every conversation.
                entry = replace(entry, alt_ids=(local_id(label, conversation),))
            elif label != name:
                entry = replace(entry, synonyms=(label,))
            self._entries.add(entry)

    def lexicon(self) -> Lexicon:
        """Everyone so far, or the lexicon that was given if it has entries."""
        return self._lexicon or Lexicon(self._entries)
