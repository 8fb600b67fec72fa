"""The people whom a document brings up without a name, such as "the plumber"."""

from collections import Counter

from mentionary.dialogue.english import Kind
from mentionary.dialogue.names import as_name
from mentionary.dialogue.people.discourse import Determiner, noun_phrase
from mentionary.dialogue.people.scene import PeopleScene
from mentionary.dialogue.scores import Meant
from mentionary.document import PERSON
from mentionary.lexicon import Entry

_MAX_OWNERS = 2  # in a description, as in "Nora's landlord's son"


class DocumentLibrary:
    """Starts an entity for a mention that points to none, and follows what becomes of each.

    An entity that a pronoun starts has no name, until a noun joins it. One that a noun starts is
    called after the noun: "the plumber", or with a known owner "Nora's landlord".

    Args:
        scene: The document's references, which are added one by one.

    Attributes:
        meant: Who each reference means, as far as the text was read.
    """

    def __init__(self, scene: PeopleScene) -> None:
        self._scene = scene
        self.meant: list[Meant] = []
        self._mention_counts: Counter[Entry] = Counter()
        self._unnamed: set[Entry] = set()  # those that a pronoun or a noun started
        self._definite: set[Entry] = set()  # those that have had "the" or an owner
        self._described: dict[Entry, Entry] = {}  # what each became when a noun joined it
        self._name_counts: Counter[str] = Counter()  # how many entities have each name

    def start(self, index: int) -> Entry:
        """The entity that the reference at an `index` would start. All before it must be added."""
        reference = self._scene.references[index]
        cast = self._scene.cast
        if reference.kind == Kind.NAME:
            return cast.new_entry(as_name(reference.mention.text))
        if reference.kind == Kind.NOUN and not reference.is_address:
            entity = cast.new_entry(self._description(index), is_description=True)
        else:
            entity = Entry("", PERSON, f"#{index}")
        self._unnamed.add(entity)
        return entity

    def add(self, meant: Meant) -> None:
        """Record who is `meant` by the next reference."""
        index = len(self.meant)
        reference = self._scene.references[index]
        _, determiner = noun_phrase(self._scene.reading, reference.start)
        for entity in meant:
            if not entity.name and entity not in self._described and reference.kind == Kind.NOUN:
                self._described[entity] = self.start(index)
            entity = self._current(entity)
            if not self._mention_counts[entity]:
                without_number = entity.name.partition(" (")[0]
                self._name_counts[without_number] += 1
            self._mention_counts[entity] += 1
            if determiner in (Determiner.DEFINITE, Determiner.POSSESSIVE):
                self._definite.add(entity)
        self.meant.append(meant)

    def answers(self, scores: Meant) -> Meant:
        """Some `scores` under the entities' final names, without those of nobody in particular.

        That is an entity with no name, or a noun such as "a doctor" that nothing refers back to.
        """
        answers: Meant = {}
        for entity, score in scores.items():
            entity = self._current(entity)
            is_passing = self._mention_counts[entity] <= 1 and entity not in self._definite
            if entity.name and not (is_passing and entity in self._unnamed):
                answers[entity] = answers.get(entity, 0.0) + score
        return answers

    def _current(self, entity: Entry) -> Entry:
        return self._described.get(entity, entity)

    def _description(self, index: int) -> str:
        """The name for an entity that the noun at an index starts."""
        reference = self._scene.references[index]
        first, determiner = noun_phrase(self._scene.reading, reference.start)
        noun = " ".join(self._scene.words.surface(first, reference.stop).split())
        owner = self._owner(index, first) if determiner == Determiner.POSSESSIVE else ""
        if owner:
            return f"{owner}'s {noun}"
        if determiner == Determiner.NONE and noun[0].isupper():
            return noun  # "Mom"
        name = f"the {noun}"
        if determiner == Determiner.INDEFINITE and self._name_counts[name]:
            return f"{name} ({self._name_counts[name] + 1})"  # "a plumber" is another one
        return name

    def _owner(self, index: int, first_word: int) -> str:
        """The name of the one person whom the reference just before a noun phrase means, or ""."""
        if index == 0 or self._scene.references[index - 1].stop not in (first_word, first_word - 1):
            return ""
        names = [self._current(owner).name for owner in self.meant[index - 1]]
        return names[0] if len(names) == 1 and names[0].count("'") < _MAX_OWNERS else ""
