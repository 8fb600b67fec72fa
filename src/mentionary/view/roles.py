"""Who speaks in a conversation, who is addressed, and who is talked about."""

from bisect import bisect_right
from dataclasses import dataclass, field, replace

from mentionary.dialogue.cast import Cast, vote_on_speakers
from mentionary.dialogue.english import Kind
from mentionary.dialogue.scene import Reference, Scene
from mentionary.document import PERSON, Document, Mention
from mentionary.lexicon import Entry, Lexicon


@dataclass
class Person:
    """Someone's part in a conversation, by the numbers of its turns."""

    name: str
    speaks: list[int] = field(default_factory=list)
    addressed: list[tuple[int, Mention]] = field(default_factory=list)
    talked_about: list[tuple[int, Mention]] = field(default_factory=list)


class Roles:
    """The people of a tagged conversation.

    Attributes:
        speakers: The entry of each speaker label.
        people: By id, the speakers first.
    """

    def __init__(self, document: Document) -> None:
        self._turns = document.turns
        self._starts = [turn.start for turn in document.turns]
        mentions = [mention for mention in document.mentions if mention.type == PERSON]
        cast = Lexicon({Entry(e.name, PERSON, e.id) for m in mentions for e in m.entities})
        document = replace(document, mentions=mentions)
        scene = Scene(document, cast, {})
        labels = (label for turn in document.turns for label in turn.speakers)
        self.speakers = Cast(cast, labels, vote_on_speakers([document])).speakers
        self.people: dict[str, Person] = {}
        for number, turn in enumerate(document.turns):
            for entry in dict.fromkeys(self.speakers[label] for label in turn.speakers):
                self.people.setdefault(entry.id, Person(entry.name)).speaks.append(number)
        for reference in scene.references:
            self._add(reference)

    def _add(self, reference: Reference) -> None:
        """A speaker's own "I" or "we" is no role, and a quoted "you" addresses nobody here."""
        mention = reference.mention
        number = self._turn_number(mention)
        speaking = {self.speakers[label].id for label in self._turns[number].speakers}
        others = [entity for entity in mention.entities if entity.id not in speaking]
        is_we = reference.kind == Kind.FIRST and len(others) < len(mention.entities)
        is_address = reference.kind == Kind.SECOND or reference.is_address
        for entity in () if is_we else others:
            person = self.people.setdefault(entity.id, Person(entity.name))
            is_addressed = is_address and not reference.is_quoted
            (person.addressed if is_addressed else person.talked_about).append((number, mention))

    def _turn_number(self, mention: Mention) -> int:
        return max(bisect_right(self._starts, mention.start) - 1, 0)
