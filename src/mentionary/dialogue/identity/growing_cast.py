"""A cast that learns from a conversation which names are one person."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from mentionary.dialogue import english
from mentionary.dialogue.cast import Cast, declared_gender
from mentionary.dialogue.identity.clues import Clue, Evidence
from mentionary.dialogue.identity.ids import local_id
from mentionary.dialogue.identity.labels import is_distinctive, is_handle, is_role
from mentionary.dialogue.identity.mishearing import SoundIndex, is_misheard_address, listed_sounds
from mentionary.dialogue.names import Fit, Name, as_name, parse_label
from mentionary.document import PERSON
from mentionary.formats.conversation.first_names import formal_names
from mentionary.lexicon import Entry, Lexicon

_GENDERED_TITLES = ("mr", "mister", "mrs", "ms", "miss")
_FIRST_NAME_WEIGHT = 0.9  # a first name's gender is a guess, where a title's counts 1
_SURE_GENDER = 0.5  # of the range from -1 to 1. Beyond it, the other gender is ruled out


class GrowingCast(Cast):
    """A cast in which a speaker can give their name, and a title can tell people apart.

    Someone who has no full name or handle gets an id of this conversation's.

    Args:
        lexicon: The listed people. It may be empty.
        labels: The speaker labels as written.
        conversation: The key that `conversation_key` gives.
        first_names: Common first names in lower case, each with a gender from 1 to -1.
    """

    def __init__(
        self,
        lexicon: Lexicon,
        labels: Iterable[str],
        conversation: str,
        first_names: Mapping[str, float],
    ) -> None:
        labels = set(labels)
        self._conversation = conversation
        self._first_names = first_names
        self._has_speakers = bool(labels)
        super().__init__(lexicon, labels, {}, conversation)
        self._renamed: dict[Entry, Entry] = {}  # speakers who turned out to be someone else
        self._introduced: dict[Entry, int] = {}  # the offset at which each first names themself
        self._known_by_clue: set[Entry] = set()
        self._handovers: defaultdict[str, list[tuple[int, Entry]]] = defaultdict(list)
        self._title_genders: dict[Entry, int] = {}  # of the first title that each is called by
        self._met_at: dict[Entry, int] = {}  # the word at which the text first names each
        self._apart: dict[Name, set[Entry]] = defaultdict(set)  # who fits, but is not meant
        self._sounds = SoundIndex(self.speakers.values())
        self._label_genders: dict[Entry, int] = {}  # as each speaker's label states it, or 0
        for label, speaker in self.speakers.items():
            first_word = english.plain(label).replace(".", " ").partition(" ")[0]
            self._label_genders[speaker] = english.TITLES.get(first_word, 0)
        for label in list(self.speakers):
            self._learn_display_name(label)

    def speaker(self, label: str, offset: int) -> Entry:
        """Who speaks under a `label` at an `offset`. An "Agent" may hand over to another."""
        speaker = self.speakers[label]
        for start, successor in self._handovers.get(label, ()):
            if start <= offset:
                speaker = successor
        return self.current(speaker)

    def current(self, person: Entry) -> Entry:
        """The entry that a `person` has now, which is another if their name was learnt since."""
        while person in self._renamed:
            person = self._renamed[person]
        return person

    def gender(self, person: Entry) -> float:
        """A `person`'s gender from 1 to -1: by pronouns or a title, or else by the first name."""
        declared = declared_gender(person)
        if declared is not None:
            return declared
        by_first_name = _FIRST_NAME_WEIGHT * self._gender_of_name(Name.parse(person.name))
        return self._label_genders.get(person) or by_first_name

    def is_anonymous(self, person: Entry) -> bool:
        """Whether a `person` is known only by a number or a role, as "SPEAKER_00" or "Agent" is.

        This is a feature of stored networks, and so counts a numbered handle too.
        """
        words = Name.parse(person.name).words
        if not words or len(person.name) == 1 or any(map(str.isdigit, person.name)):
            return True
        return words[-1] in english.ROLES or words[0] == "speaker"

    def is_known_by_clue(self, person: Entry) -> bool:
        """Whether the conversation itself showed that a name is a `person`'s."""
        return person in self._known_by_clue

    def new_entry(self, name: str, *, is_description: bool = False) -> Entry:
        """An entry for someone new, who has a `name` or, with `is_description`, "the plumber"."""
        entry_id = local_id(name, self._conversation) if is_description else self._id_for(name)
        return Entry(name, PERSON, entry_id)

    def fits(self, name: Name) -> dict[Entry, Fit]:
        """Everyone who could be called by a `name`. "Mrs. Nash" is no Peter Nash or Nash Peters."""
        apart = self._apart.get(name, set())
        fits: dict[Entry, Fit] = {}
        for entry, fit in super().fits(name).items():
            person = self.current(entry)
            if person not in apart:
                fits[person] = min(fit, fits.get(person, fit))
        if name.title not in _GENDERED_TITLES:
            return fits
        is_surname = len(name.words) == 1 and Fit.SURNAME in fits.values()
        agreeing = {}
        for person, fit in fits.items():
            gender = self._title_genders.get(person, self.gender(person))
            is_ruled_out = english.TITLES[name.title] * gender <= -_SURE_GENDER
            is_first_name = fit in (Fit.FIRST_NAME, Fit.NICKNAME)
            if not is_ruled_out and not (is_surname and is_first_name):
                agreeing[person] = fit
        return agreeing

    def learn(self, clue: Clue, written: str) -> Entry | None:
        """Give a speaker the name that a clue ties to them, if it can be theirs.

        Args:
            clue: The speaker's label, and the evidence.
            written: The name, with its title if it has one.

        Returns:
            The speaker whom the clue's mention means, or None if the clue was not trusted.
        """
        speaker = self.speaker(clue.label, clue.turn_start)
        name = Name.parse(written)
        if clue.evidence is Evidence.HANDLE:
            return self._add_alias(speaker, written)
        if not name.words or self._is_another_speaker(name, speaker):
            return speaker if clue.is_own_word else None  # two speakers may have one name

        is_introduced = speaker in self._introduced
        if not self._is_trusted(clue, is_introduced):
            return None
        if clue.evidence is Evidence.GREETING:
            return self._name_speaker(speaker, written, renames=False)

        has_role_label = is_role(parse_label(clue.label).name)
        is_second_name = is_introduced and speaker not in self.fits(name)
        if has_role_label and is_second_name and self._is_handover(clue, speaker, name):
            speaker = self._hand_over(clue, written)
        else:
            renames = has_role_label and not is_second_name and _is_fuller(written, speaker)
            speaker = self._name_speaker(speaker, written, renames=renames)
        self._introduced.setdefault(speaker, clue.turn_start)
        return speaker

    def add_nickname(self, full_name: str, nickname: str) -> None:
        """Give the one known person with a `full_name` a `nickname` too."""
        fits = self.fits(Name.parse(full_name))
        people = [person for person, fit in fits.items() if fit == Fit.WHOLE]
        if len(people) == 1:
            self._added.add(people[0], [nickname])

    def recognise(self, written: str, addressed: Iterable[Entry], sayers: Iterable[Entry]) -> None:
        """Take a name that fits nobody for a known person's, if it is theirs as misheard.

        Args:
            written: The name, with its title if it has one.
            addressed: Those who speak just before or after someone is addressed by it.
            sayers: The speakers who say it, and so are not meant.
        """
        name = Name.parse(written)
        if not self._has_speakers or not name.words or self.fits(name):
            return
        candidates = self._sounds.alike(name) | listed_sounds(self._lexicon).alike(name)
        for speaker in addressed:
            known = Name.parse(speaker.name)
            is_formal_name = name.words[0] in formal_names("".join(known.words[:1]))
            if is_misheard_address(name, known) or (is_formal_name and len(name.words) == 1):
                candidates.add(speaker)
        people = {self.current(person) for person in candidates}.difference(sayers)
        gender = english.TITLES.get(name.title) or self._gender_of_name(name)
        agreeing = [person for person in people if gender * self.gender(person) > -_SURE_GENDER]
        if len(agreeing) == 1:
            self._add_alias(agreeing[0], written)

    def meet(self, written: str, places: Sequence[int] = (0,)) -> None:
        """Add a person who is named in the text, unless the name fits someone already.

        People are introduced in full, and then called by less. In the training corpora, a first
        name means the full name before it 55 times in 59, but one that was in use before the full
        name only 5 times in 8. That is too unsure for a link, so such a name is kept apart.

        Args:
            written: The name, with its title if it has one.
            places: The index of the first word of each of its mentions, in order.
        """
        name = Name.parse(written)
        fits = self.fits(name)
        named_later = set()
        if len(name.words) == 1 and not name.title and len(places) > 1:
            for person, fit in fits.items():
                if fit == Fit.FIRST_NAME and self._met_at.get(person, 0) > places[1]:
                    named_later.add(person)
        self._apart[name] |= named_later
        people = [p for p, fit in fits.items() if fit < Fit.ROLE and p not in named_later]
        if not people:
            added = self._add(as_name(written))
            self._met_at[added] = places[0]
            self._sounds.add(added)
            for person in named_later:
                self._apart[Name.parse(person.name)].add(added)
        elif len(people) == 1 and english.TITLES.get(name.title):
            self._title_genders.setdefault(people[0], english.TITLES[name.title])

    def _id_for(self, name: str) -> str:
        # In prose, a lone word that is no first name is mostly a public figure's surname.
        is_surname = name.isalpha() and name.casefold() not in self._first_names
        if is_distinctive(name) or (is_surname and not self._has_speakers):
            return name
        return local_id(name, self._conversation)

    def _gender_of_name(self, name: Name) -> float:
        """The gender of a name's first name, or 0. After a title, a lone word is a surname."""
        if not name.words or (name.title and len(name.words) == 1):
            return 0
        return self._first_names.get(name.words[0], 0)

    def _is_trusted(self, clue: Clue, is_introduced: bool) -> bool:
        """Whether a clue is strong enough, given what is known of its speaker's name."""
        name = parse_label(clue.label).name
        if not self._is_nameless(clue.label):
            return clue.is_own_word and not is_introduced
        if clue.is_own_word or not is_introduced:
            return True
        # Several people may sign for one account.
        return clue.evidence is Evidence.HINT and not is_role(name)

    def _is_nameless(self, label: str) -> bool:
        """Whether a label gives no personal name: it is a role, a handle or an unknown word."""
        name = parse_label(label).name
        is_unknown_word = " " not in name and name.casefold() not in self._first_names
        return is_role(name) or is_handle(name) or is_unknown_word

    def _is_another_speaker(self, name: Name, speaker: Entry) -> bool:
        others = set(self.fits(name)) - {speaker}
        return bool(others) and not others.isdisjoint(self.speakers.values())

    def _is_handover(self, clue: Clue, speaker: Entry, name: Name) -> bool:
        """Whether a second name under one label is a new person's, as when a call is passed on."""
        is_later_turn = clue.turn_start > self._introduced[speaker]
        is_first_name = not name.title and name.words[0] in self._first_names
        return is_later_turn and is_first_name and clue.evidence is Evidence.INTRODUCTION

    def _hand_over(self, clue: Clue, written: str) -> Entry:
        """Let the person of a name speak under the clue's label, from the clue's turn on."""
        fits = self.fits(Name.parse(written))
        returning = [person for person in fits if person in self._introduced]
        known = returning[0] if returning else self._listed_person(written)
        successor = known or self._add(as_name(written))
        self._handovers[clue.label].append((clue.turn_start, successor))
        return self._add_alias(successor, written)

    def _learn_display_name(self, label: str) -> None:
        """Take the name in the brackets of "bytefox (Mark)" or "Speaker 1 (Dana Whitlock)"."""
        parsed = parse_label(label)
        name = Name.parse(parsed.affiliation)
        speaker = self.speakers[label]
        is_personal = bool(name.title) or "".join(name.words[:1]) in self._first_names
        is_nameless = self._is_nameless(label)
        # Beside a personal name, several words are a firm's, as in "Ada Voss (Morgan Keene)".
        if not is_personal or (len(name.words) > 1 and not is_nameless):
            return
        if not self._is_another_speaker(name, speaker):
            renames = is_role(parsed.name) or len(name.words) > 1
            named = self._name_speaker(speaker, parsed.affiliation, renames=renames)
            self._introduced.setdefault(named, 0)

    def _name_speaker(self, speaker: Entry, written: str, *, renames: bool) -> Entry:
        """Give a speaker a name, and return their entry.

        A speaker whom the lexicon lacks becomes the listed person of that name, if there is one.
        Otherwise, with `renames` the name takes the place of their own, and else it is an alias.
        """
        named = None
        if not self.is_listed(speaker):
            named = self._listed_person(written)
            if not named and renames:
                named = self._add(as_name(written), speaker.pronouns)
        if named and named != speaker:
            self._renamed[speaker] = named
            self._sounds.add(named)
            self.speakers = {label: self.current(each) for label, each in self.speakers.items()}
        return self._add_alias(named or speaker, written)

    def _add_alias(self, person: Entry, written: str) -> Entry:
        self._added.add(person, [written])
        self._known_by_clue.add(person)
        return person


def _is_fuller(written: str, speaker: Entry) -> bool:
    """Whether a name says more than the one that a speaker has. Initials such as "PK" do not."""
    if written.isupper() and len(written) <= 3:
        return False
    has_more_words = len(Name.parse(written).words) > len(Name.parse(speaker.name).words)
    return is_role(speaker.name) or has_more_words
