"""Who speaks in a conversation, who is addressed, and who is talked about."""

from bisect import bisect_right
from dataclasses import dataclass, field, replace
from itertools import chain

from mentionary.dialogue.cast import Cast, linked_speakers
from mentionary.dialogue.english import Kind
from mentionary.dialogue.scene import Reference, Scene
from mentionary.document import PERSON, Document, Mention
from mentionary.lexicon import Entry, Lexicon


@dataclass
class Person:
    """Someone's part in a conversation.

    Attributes:
        name: Their name.
        speaks: The numbers of their turns.
        addressed: Each mention that addresses them, after the number of its turn.
        talked_about: Each other mention of them by someone else, after the number of its turn.
    """

    name: str
    speaks: list[int] = field(default_factory=list)
    addressed: list[tuple[int, Mention]] = field(default_factory=list)
    talked_about: list[tuple[int, Mention]] = field(default_factory=list)


class Roles:
    """The people of a tagged conversation.

    Args:
        document: The conversation.

    Attributes:
        speakers: The entry of each speaker label.
        people: Each person by id, the speakers first.
    """

    def __init__(self, document: Document) -> None:
        self._turns = document.turns
        self._turn_starts = [turn.start for turn in document.turns]
        person_mentions = [mention for mention in document.mentions if mention.type == PERSON]
        document = replace(document, mentions=person_mentions)
        cast = _linked_people(document)
        labels = chain.from_iterable(turn.speakers for turn in document.turns)
        self.speakers = Cast(cast, labels, linked_speakers(document)).speakers

        self.people: dict[str, Person] = {}
        for number, turn in enumerate(document.turns):
            # Two labels of one turn may be one person.
            for entry in dict.fromkeys(self.speakers[label] for label in turn.speakers):
                self._person(entry.id, entry.name).speaks.append(number)
        for reference in Scene(document, cast, {}).references:
            self._add(reference)

    def _add(self, reference: Reference) -> None:
        """A speaker's own "I" or "we" is no role, and a quoted "you" addresses nobody here."""
        mention = reference.mention
        turn_number = max(bisect_right(self._turn_starts, mention.start) - 1, 0)
        speaker_ids = {self.speakers[label].id for label in self._turns[turn_number].speakers}
        others = [entity for entity in mention.entities if entity.id not in speaker_ids]
        includes_speaker = len(others) < len(mention.entities)
        if reference.kind == Kind.FIRST and includes_speaker:
            return

        is_address = reference.kind == Kind.SECOND or reference.is_address
        for entity in others:
            person = self._person(entity.id, entity.name)
            if is_address and not reference.is_quoted:
                person.addressed.append((turn_number, mention))
            else:
                person.talked_about.append((turn_number, mention))

    def _person(self, person_id: str, name: str) -> Person:
        return self.people.setdefault(person_id, Person(name))


def _linked_people(document: Document) -> Lexicon:
    """Everyone that a mention is linked to."""
    entries = set()
    for mention in document.mentions:
        for entity in mention.entities:
            entries.add(Entry(entity.name, PERSON, entity.id))
    return Lexicon(entries)
