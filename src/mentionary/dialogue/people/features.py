"""A conversation's mentions of people as the inputs of the resolver's network.

Stored networks were trained on exactly these columns, so a change here needs a new kind of model.
Axes are mentions (m, or i and j) and known people (p).
"""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from mentionary.dialogue import english
from mentionary.dialogue.cast import declared_gender
from mentionary.dialogue.english import Kind, plain
from mentionary.dialogue.features import Block, BlockSizes, BlockView, block_ranges, traits
from mentionary.dialogue.names import Fit, Name
from mentionary.dialogue.people.discourse import Array, Discourse, stacked, with_new_entity
from mentionary.dialogue.people.scene import PeopleScene
from mentionary.dialogue.plurals import is_plural
from mentionary.dialogue.quotations import tag_after
from mentionary.dialogue.scene import Reference
from mentionary.lexicon import Entry
from mentionary.utils.vectors import Floats

_GENDER_CLASH = -0.3  # a lower product of two genders rules one mention out as the other's rival
_WORDS_FROM_ADDRESS = 3  # to the "you" of "Ines, can you"
_MENTIONS_IN_QUOTATION = 20  # that are searched for the name in its tag: "…," said Greta


def people_blocks(scene: PeopleScene, sizes: BlockSizes) -> Iterator[Block]:
    """Cut a scene into blocks. `ResolverModel.forward` gives the shapes of their inputs.

    Args:
        scene: The conversation.
        sizes: How many mentions a block decides, and how many it reads around those.
    """
    speakers = set(scene.cast.speakers.values())
    times_named: Counter[Entry] = Counter()
    for reference in scene.references:
        times_named.update(person for person, fit in reference.fits.items() if fit < Fit.ROLE)
    for read, owned in block_ranges(len(scene.references), sizes):
        block = _BlockFeatures(scene, read)
        view = block.view
        inputs = {
            "states": scene.states[read.start : read.stop],
            "traits": block.traits(),
            "genders": view.gender.astype(np.float32),
            "speakers": np.pad(view.speaks[view.turn], [(0, 0), (1, 0)]).astype(np.float32),
            "pairs": block.pairs(speakers, times_named),
            "links": block.links(),
            "allowed": block.allowed(),
        }
        yield Block(read, owned, view.people, inputs)


class _BlockFeatures:
    """The arrays for the references `read` of a scene."""

    def __init__(self, scene: PeopleScene, read: range) -> None:
        self._scene = scene
        self._read = read
        self.view = BlockView(scene, read, scene)
        references = self.view.references
        spans = [(reference.start, reference.stop) for reference in references]
        sentences = [reference.sentence for reference in references]
        self._discourse = Discourse(scene.reading, spans, sentences)
        self._own_traits = self._discourse.traits()
        self._kinds = np.array([reference.kind for reference in references])
        self._is_singular = np.array([not is_plural(scene, reference) for reference in references])

        is_third_singular = ~np.isin(self._kinds, [Kind.FIRST, Kind.SECOND]) & self._is_singular
        genders_agree = np.outer(self.view.gender, self.view.gender) > _GENDER_CLASH
        self._competes = genders_agree & is_third_singular & ~self.view.address
        self._pointing = self._discourse.pointing(is_third_singular, self._kinds == Kind.THIRD)
        # (i, j): whether j is the one who is quoted as saying i. None becomes NaN, which is no j.
        quoters = np.array([scene.quoters.get(index) for index in read], float)
        self._is_quoter = quoters[:, None] == read

    def traits(self) -> Floats:
        """(m, features): each mention by itself."""
        wording = []
        for reference in self.view.references:
            wording.append(traits(self._scene, reference) + _pronoun_traits(self._scene, reference))
        columns = [self._own_traits, *self._pointing.traits(), np.array(wording)]
        return np.column_stack(columns).astype(np.float32)

    def pairs(self, speakers: set[Entry], times_named: Counter[Entry]) -> Floats:
        """(m, 1 + p, features): each mention with a new entity, and with each known person."""
        view, cast = self.view, self._scene.cast
        shared = view.pairs()[:, :-1, :-3]  # without the pointer's "anyone else" and alias priors
        talked_about = view.named * ~view.address[:, None]
        is_given_a_name = view.named * self._own_traits[:, -1:]
        follows_soon = (view.mentions_apart < 0) & (view.sentences_apart > -3)

        features: list[Array] = list(np.moveaxis(shared, -1, 0))
        features.extend(self._discourse.pairs(talked_about, self._competes))
        features.extend(self._pointing.pairs(view.named))
        features += [
            self._is_quoter @ view.named,
            follows_soon @ is_given_a_name > 0,
            np.array([abs(cast.gender(person)) for person in view.people]),
            view.gender[:, None] * np.tanh(view.gender @ view.named),
            np.array([person in speakers for person in view.people]),
            np.array([cast.is_anonymous(person) for person in view.people]),
            np.log1p([min(times_named[person], 20) for person in view.people]) / 2,
        ]
        return with_new_entity(stacked(features, view.fit.shape))

    def links(self) -> Floats:
        """(i, j, features): each mention with each other one as its antecedent."""
        is_quoted = np.array([reference.is_quoted for reference in self.view.references])
        stretches = np.diff(is_quoted, prepend=False).cumsum()  # of quoted or unquoted mentions
        shared = self.view.links()[..., :-1]  # `Discourse.links` has the similarity of states

        features: list[Array] = list(np.moveaxis(shared, -1, 0))
        features.extend(self._discourse.links(self._competes))
        features.extend(self._pointing.links())
        features += [
            self._kinds[:, None] == self._kinds,
            is_quoted[:, None] == is_quoted,
            stretches[:, None] == stretches,
            self._is_quoter,
        ]
        return stacked(features, self._competes.shape)

    def allowed(self) -> Floats:
        """(m, 1 + p + m): 1 where a mention may choose a new entity, a person or a mention."""
        view = self.view
        stated = np.array([reference.gender for reference in view.references])
        declared = np.array([declared_gender(person) for person in view.people], float)
        is_he_or_she = np.array([r.word in english.THIRD_SINGULAR for r in view.references])
        people = ~is_he_or_she[:, None] | np.isnan(declared) | (declared == stated[:, None])
        antecedents = self._discourse.earlier & np.outer(self._is_singular, self._is_singular)
        antecedents &= np.outer(stated, stated) >= 0
        allowed = np.hstack([np.ones((len(stated), 1)), people, antecedents]).astype(np.float32)

        columns = {person: column for column, person in enumerate(view.people, 1)}
        present = [view.people[column] for column in np.flatnonzero(view.speaks.any(axis=0))]
        for row, reference in enumerate(view.references):
            only = _only_choices(self._scene, self._read[row], present)
            if only is None:
                continue
            chosen = [columns[person] for person in only if person in columns]
            is_partial_name = (
                reference.kind == Kind.NAME and Fit.WHOLE not in reference.fits.values()
            )
            allowed[row] = 0
            allowed[row, chosen] = 1
            allowed[row, 0] = is_partial_name or not chosen
        return allowed


def _pronoun_traits(scene: PeopleScene, reference: Reference) -> list[float]:
    """A pronoun's form, and the words beside it that may make a "you" generic."""
    before = scene.form(reference.start - 1, reference.turn)
    after = scene.form(reference.stop, reference.turn)
    return [
        reference.word.endswith("self"),
        reference.word in ("he", "she"),
        bool(scene.speakers[reference.turn]),
        before in english.CONDITIONS,
        after in english.HOW_OFTEN,
        after == "know",
    ]


def _only_choices(scene: PeopleScene, index: int, present: list[Entry]) -> list[Entry] | None:
    """The few people whom a mention can mean, where its words leave little doubt, or else None.

    Args:
        scene: The conversation.
        index: Which of its references is asked about.
        present: Those who speak nearby.
    """
    if index in scene.named_speakers:
        return [scene.named_speakers[index]]
    reference = scene.references[index]
    if reference.word in english.FIRST_SINGULAR:
        return _choices_of_i(scene, index)
    if reference.kind == Kind.SECOND and _follows_an_address(scene, index):
        addressed = _only_choices(scene, index - 1, present) or []
        speakers = scene.speakers[reference.turn]
        return [person for person in addressed if person not in speakers] or None

    said = Name.parse(reference.mention.text)
    by_synonym = [person for person in reference.fits if said in map(Name.parse, person.synonyms)]
    if by_synonym:
        return by_synonym
    if reference.kind != Kind.NAME:
        return None
    # A speaker may go by a name that their label does not show: "Pheebs", or any for "Agent".
    choices = list(reference.fits)
    for person in present:
        starts_alike = len(said.words) == 1 and plain(person.name)[:2] == reference.word[:2]
        if starts_alike or scene.cast.is_anonymous(person):
            choices.append(person)
    return choices


def _choices_of_i(scene: PeopleScene, index: int) -> list[Entry] | None:
    """The speaker, or the one whom a quotation's tag names. None leaves it to the network."""
    reference = scene.references[index]
    speakers = scene.speakers[reference.turn]
    if not reference.is_quoted and len(speakers) <= 1:
        return speakers
    tag = tag_after(scene, reference) if reference.is_quoted else range(0)
    following = scene.references[index : index + _MENTIONS_IN_QUOTATION]
    in_tag = [other for other in following if other.start in tag]
    if len(in_tag) == 1 and in_tag[0].kind == Kind.NAME and len(in_tag[0].fits) == 1:
        return list(in_tag[0].fits)
    quotes_no_person = index in scene.quoters and scene.quoters[index] is None
    return [] if quotes_no_person else None


def _follows_an_address(scene: PeopleScene, index: int) -> bool:
    """Whether a reference comes just after a name of address, as in "Ines, can you"."""
    reference = scene.references[index]
    if index == 0 or reference.is_quoted:
        return False
    before = scene.references[index - 1]
    is_near = reference.start - before.stop < _WORDS_FROM_ADDRESS
    is_name_of_address = before.is_address and before.kind == Kind.NAME
    return is_name_of_address and is_near and before.sentence == reference.sentence
