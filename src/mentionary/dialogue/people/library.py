"""The people whom a document brings up without a name, such as "the plumber"."""

from collections import Counter

from mentionary.dialogue.english import Kind
from mentionary.dialogue.people.discourse import Determiner, noun_phrase
from mentionary.dialogue.people.scene import PeopleScene, as_name
from mentionary.dialogue.scores import Meant
from mentionary.document import PERSON
from mentionary.lexicon import Entry


class DocumentLibrary:
    """Starts an entity for a mention that points to none, and follows what becomes of each.

    An entity that a pronoun starts has no name, until a noun joins it. One that a noun starts is
    called after the noun: "the plumber", or with a known owner "Nora's landlord".

    Attributes:
        meant: Who each reference means, as far as the text was read.
    """

    def __init__(self, scene: PeopleScene) -> None:
        self._scene = scene
        self.meant: list[Meant] = []
        self._mentions: Counter[Entry] = Counter()
        self._started: set[Entry] = set()
        self._definite: set[Entry] = set()
        self._renamed: dict[Entry, Entry] = {}
        self._namesakes: Counter[str] = Counter()

    def start(self, index: int) -> Entry:
        """The entity that a reference would start. All before it must have been `add`ed."""
        reference = self._scene.references[index]
        name = ""
        if reference.kind == Kind.NAME:
            return Entry(name := as_name(reference.mention.text), PERSON, name)
        if reference.kind == Kind.NOUN and not reference.is_address:
            name = self._description(index)
        entity = Entry(name, PERSON, name or f"#{index}")
        self._started.add(entity)
        return entity

    def add(self, meant: Meant) -> None:
        """Record who the next reference means."""
        index = len(self.meant)
        reference = self._scene.references[index]
        for entity in meant:
            if not entity.name and entity not in self._renamed and reference.kind == Kind.NOUN:
                self._renamed[entity] = self.start(index)
            entity = self._renamed.get(entity, entity)
            if not self._mentions[entity]:
                self._namesakes[entity.name.partition(" (")[0]] += 1
            self._mentions[entity] += 1
            _, determiner = noun_phrase(self._scene.reading, reference.start)
            if determiner in (Determiner.DEFINITE, Determiner.POSSESSIVE):
                self._definite.add(entity)
        self.meant.append(meant)

    def answers(self, scores: Meant) -> Meant:
        """Scores under the entities' final names, without those that are nobody in particular.

        That is one with no name, and a noun such as "a doctor" that nothing refers back to.
        """
        answers: Meant = {}
        for entity, score in scores.items():
            mentions = self._mentions[entity := self._renamed.get(entity, entity)]
            is_particular = mentions > 1 or entity in self._definite or entity not in self._started
            if entity.name and is_particular:
                answers[entity] = answers.get(entity, 0.0) + score
        return answers

    def _description(self, index: int) -> str:
        scene, reference = self._scene, self._scene.references[index]
        first, determiner = noun_phrase(scene.reading, reference.start)
        noun = " ".join(scene.words.surface(first, reference.stop).split())
        if determiner == Determiner.POSSESSIVE and index:
            owners = [self._renamed.get(owner, owner) for owner in self.meant[index - 1]]
            is_before = scene.references[index - 1].stop in (first, first - 1)
            if is_before and len(owners) == 1 and owners[0].name and owners[0].name.count("'") < 2:
                return f"{owners[0].name}'s {noun}"
        if determiner == Determiner.NONE and noun[0].isupper():
            return noun  # "Mom"
        name = f"the {noun}"
        is_another = determiner == Determiner.INDEFINITE and self._namesakes[name]
        return f"{name} ({self._namesakes[name] + 1})" if is_another else name
