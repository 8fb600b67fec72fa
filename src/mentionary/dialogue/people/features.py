"""A conversation's mentions of people as the inputs of the resolver's network."""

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


def people_blocks(scene: PeopleScene, sizes: BlockSizes) -> Iterator[Block]:
    """The blocks of a scene. `ResolverModel.forward` gives the shapes of their inputs."""
    speakers = set(scene.cast.speakers.values())
    namings = Counter(p for r in scene.references for p, fit in r.fits.items() if fit < Fit.ROLE)
    for read, owned in block_ranges(len(scene.references), sizes):
        view = BlockView(scene, read, scene)
        references, people = view.references, view.people
        discourse = Discourse(
            scene.reading, [(r.start, r.stop) for r in references], [r.sentence for r in references]
        )
        plural = np.array([is_plural(scene, r) for r in references])
        quoted = np.array([r.is_quoted for r in references])
        is_third = np.array([r.kind not in (Kind.FIRST, Kind.SECOND) for r in references])
        agreement = np.outer(view.gender, view.gender)
        competes = (agreement > -0.3) & (is_third & ~plural & ~view.address)
        kinds = np.array([reference.kind for reference in references])
        pointing = discourse.pointing(is_third & ~plural, kinds == Kind.THIRD)
        quoters = np.array([scene.quoters.get(index) for index in read], float)[:, None] == read
        mention_traits = discourse.traits()
        namers = view.named * mention_traits[:, -1:]
        pairs = [
            *np.moveaxis(view.pairs()[:, :-1, :-3], -1, 0),  # less the alias priors
            *discourse.pairs(view.named * ~view.address[:, None], competes),
            *pointing.pairs(view.named),
            quoters @ view.named,
            ((view.mentions_apart < 0) & (view.sentences_apart > -3)) @ namers > 0,
            np.array([abs(scene.cast.gender(person)) for person in people]),
            view.gender[:, None] * np.tanh(view.gender @ view.named),
            np.array([person in speakers for person in people]),
            np.array([scene.cast.is_anonymous(person) for person in people]),
            np.log1p([min(namings[person], 20) for person in people]) / 2,
        ]
        quotations = np.diff(quoted, prepend=False).cumsum()
        links = [
            *np.moveaxis(view.links()[..., :-1], -1, 0),
            *discourse.links(competes),
            *pointing.links(),
            kinds[:, None] == kinds,
            quoted[:, None] == quoted,
            quotations[:, None] == quotations,
            quoters,
        ]
        wording = [[*traits(scene, r), *_pronoun_traits(scene, r)] for r in references]
        inputs = {
            "states": scene.states[read.start : read.stop],
            "traits": np.column_stack([mention_traits, *pointing.traits(), wording]).astype(
                np.float32
            ),
            "genders": view.gender.astype(np.float32),
            "speakers": np.pad(view.speaks[view.turn], [(0, 0), (1, 0)]).astype(np.float32),
            "pairs": with_new_entity(stacked(pairs, view.fit.shape)),
            "links": stacked(links, competes.shape),
            "allowed": _allowed(scene, read, view, discourse.earlier & np.outer(~plural, ~plural)),
        }
        yield Block(read, owned, people, inputs)


def _pronoun_traits(scene: PeopleScene, reference: Reference) -> list[bool]:
    after = scene.form(reference.stop, reference.turn)
    return [
        reference.word.endswith("self"),
        reference.word in ("he", "she"),
        bool(scene.speakers[reference.turn]),
        scene.form(reference.start - 1, reference.turn) in english.CONDITIONS,
        after in english.HOW_OFTEN,
        after == "know",
    ]


def _allowed(scene: PeopleScene, read: range, view: BlockView, antecedents: Array) -> Floats:
    """(m, 1 + p + m): the choices that each mention has, of a new entity, people and mentions.

    `antecedents` (i, j) says which mentions each may go back to, gender aside.
    """
    stated = np.array([reference.gender for reference in view.references])
    is_he_or_she = np.array([r.word in english.THIRD_SINGULAR for r in view.references])
    declared = np.array([declared_gender(person) for person in view.people], float)
    agrees = ~is_he_or_she[:, None] | np.isnan(declared) | (declared == stated[:, None])
    antecedents = antecedents & (np.outer(stated, stated) >= 0)
    allowed = np.hstack([np.ones((len(read), 1)), agrees, antecedents]).astype(np.float32)
    columns = {person: column for column, person in enumerate(view.people, 1)}
    present = [view.people[column] for column in np.flatnonzero(view.speaks.any(axis=0))]
    for row, reference in enumerate(view.references):
        if (only := _only_choices(scene, read[row], present)) is not None:
            chosen = [columns[person] for person in only if person in columns]
            is_sure = reference.kind != Kind.NAME or Fit.WHOLE in reference.fits.values()
            allowed[row] = 0
            allowed[row, chosen if chosen and is_sure else [0, *chosen]] = 1
    return allowed


def _only_choices(scene: PeopleScene, index: int, present: list[Entry]) -> list[Entry] | None:
    """The few whom a mention can mean where its words leave little doubt, or else None."""
    if index in scene.named_speakers:
        return [scene.named_speakers[index]]
    reference = scene.references[index]
    speakers = scene.speakers[reference.turn]
    if reference.word in english.FIRST_SINGULAR:
        if not reference.is_quoted and len(speakers) <= 1:
            return speakers
        tag = tag_after(scene, reference) if reference.is_quoted else range(0)
        tagged = [other for other in scene.references[index : index + 20] if other.start in tag]
        if len(tagged) == 1 and tagged[0].kind == Kind.NAME and len(tagged[0].fits) == 1:
            return list(tagged[0].fits)
        return [] if scene.quoters.get(index, 0) is None else None
    if reference.kind == Kind.SECOND and index and not reference.is_quoted:
        before = scene.references[index - 1]
        is_just_before = before.sentence == reference.sentence and reference.start - before.stop < 3
        if is_just_before and before.is_address and before.kind == Kind.NAME:
            people = _only_choices(scene, index - 1, present) or []
            return [person for person in people if person not in speakers] or None
    said = Name.parse(reference.mention.text)
    if listed := [p for p in reference.fits if said in map(Name.parse, p.synonyms)]:
        return listed
    if reference.kind != Kind.NAME:
        return None
    # A speaker may go by a name that their label does not show: "Pheebs", or any for "Agent".
    others = (
        person
        for person in present
        if scene.cast.is_anonymous(person)
        or (len(said.words) == 1 and plain(person.name)[:2] == reference.word[:2])
    )
    return [*reference.fits, *others]
