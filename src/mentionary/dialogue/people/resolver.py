"""The linker of `people`: coreference against a library that grows as the text is read."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from mentionary.component import Linker, LinkOptions
from mentionary.dialogue import english
from mentionary.dialogue.features import BlockSizes
from mentionary.dialogue.identity.voices import with_quoted_voices
from mentionary.dialogue.people.discourse import decode
from mentionary.dialogue.people.features import people_blocks
from mentionary.dialogue.people.library import DocumentLibrary
from mentionary.dialogue.people.scene import PeopleScene
from mentionary.dialogue.people.tagger import Category, Tagger
from mentionary.dialogue.people.things import ThingScene, resolve_things
from mentionary.dialogue.plurals import is_plural, plural_referents, sounds_like_an_organisation
from mentionary.dialogue.scores import Meant, ReferentScores, with_links
from mentionary.document import Document, Entity, Mention
from mentionary.lexicon import Entry, Lexicon
from mentionary.lexicon.matching import Matcher
from mentionary.utils.onnx import Graph

PEOPLE_BLOCKS = BlockSizes(owned=72, before=40, after=16)
THING_BLOCKS = BlockSizes(owned=56, before=40, after=3)
_PEOPLE, _THINGS = "people.onnx", "things.onnx"


@dataclass(frozen=True, kw_only=True)
class ResolverConstants:
    """What decides links beside the weights. Each number was chosen on held-out documents.

    Attributes:
        people_blocks, thing_blocks: How a document is cut up for each network.
        nil_weight: The factor on the score of an entity that only pronouns have meant.
        generic_weight: That for a "you", which is then generic.
        unlisted_weight: That for anyone outside the cast, where both it and the spans were given.
        thing_threshold: The least probability of a reference to a thing.
    """

    people_blocks: BlockSizes = PEOPLE_BLOCKS
    thing_blocks: BlockSizes = THING_BLOCKS
    nil_weight: float = 0.5
    generic_weight: float = 0.12
    unlisted_weight: float = 0.2
    thing_threshold: float = 0.65


@dataclass(frozen=True, kw_only=True)
class Resolver(Linker):
    """Links each mention to a speaker, a named person or someone unnamed, or else to nobody.

    Attributes:
        tagger: What reads the text.
        people, things: The networks for references to each. `ResolverModel` describes them.
        constants: What else decides.
    """

    kind = "resolver"
    needs_speakers = True

    tagger: Tagger
    people: Graph
    things: Graph
    constants: ResolverConstants = ResolverConstants()

    def link(self, document: Document, matcher: Matcher, options: LinkOptions) -> list[Mention]:
        linked = list(document.mentions)
        reading = self.tagger.read(document)
        if not (linked and len(reading.words)):
            return linked
        scene = PeopleScene(document, matcher.lexicon, reading, self.tagger.gazetteer)
        library = DocumentLibrary(scene)
        organisations = _speaking_for_organisations(scene)
        blocks = people_blocks(scene, self.constants.people_blocks)
        referents = []
        for index, scores in decode(self.people, blocks, library.start):
            if not is_plural(scene, scene.references[index]):
                library.add(self._likeliest(scene, scores, library.meant))
            elif index in organisations:
                library.add({})
            else:
                library.add(
                    plural_referents(scene, index, ReferentScores(scores, 0), library.meant)
                )
            referents.append(scores)
        for index, meant, scores in zip(scene.order, library.meant, referents, strict=True):
            chosen = library.answers(meant)
            chosen = chosen if len(chosen) > 1 or len(meant) == 1 else {}
            others = ReferentScores(library.answers(scores), 0)
            linked[index] = with_links(
                linked[index], chosen, others, options, scene.cast.is_reported
            )
        return with_quoted_voices(scene, linked)

    def references_to_things(
        self, document: Document, lexicon: Lexicon, threshold: float | None
    ) -> Iterator[Mention]:
        """Find and link the phrases that refer to listed things, such as "it" and "the device".

        Args:
            document: A text whose mentions are the things named in it, linked.
            lexicon: Their entries.
            threshold: The least probability of a link, if that is above the model's own.
        """
        if not any(mention.entities for mention in document.mentions):
            return
        reading, constants = self.tagger.read(document), self.constants
        scene = ThingScene(document, lexicon, reading, self.tagger.encoder)
        least = max(threshold or 0, constants.thing_threshold)
        for phrase, entry, score in resolve_things(
            scene, self.things, constants.thing_blocks, least
        ):
            start, end = reading.words.offsets(phrase.first or 0, phrase.stop)
            entity = Entity(entry.id, entry.name, round(score, 4), "reference")
            text = document.text[start:end]
            yield Mention(start, end, text, entry.type, entity.score, "model", [entity])

    def _likeliest(self, scene: PeopleScene, scores: Meant, meant: Sequence[Meant]) -> Meant:
        """Who the next reference means, given its scores and who those before it mean."""
        scores = _without_addressee(scene, scores, meant)
        reference, constants = scene.references[len(meant)], self.constants
        is_given = reference.mention.source == "given"
        is_you = reference.kind == english.Kind.SECOND

        def weight(entity: Entry) -> float:
            if is_given and not scene.cast.is_reported(entity):
                return constants.unlisted_weight
            if entity.name:
                return 1
            return constants.generic_weight if is_you else constants.nil_weight

        best = max(scores, key=lambda entity: scores[entity] * weight(entity), default=None)
        return {best: scores[best]} if best else {}

    def settings(self) -> dict[str, Any]:
        return dict(vars(self.constants))

    def files(self) -> dict[str, bytes]:
        return self.tagger.files() | {_PEOPLE: self.people.model, _THINGS: self.things.model}

    @classmethod
    def restore(cls, settings: Mapping[str, Any], files: Mapping[str, bytes]) -> Self:
        sizes = {name: BlockSizes(*settings[name]) for name in ("people_blocks", "thing_blocks")}
        return cls(
            tagger=Tagger.restore(files),
            people=Graph(files[_PEOPLE]),
            things=Graph(files[_THINGS]),
            constants=ResolverConstants(**{**settings, **sizes}),
        )


def _without_addressee(scene: PeopleScene, scores: Meant, meant: Sequence[Meant]) -> Meant:
    """The next reference's scores. In "did you pay him", "him" is not whoever "you" is."""
    index = len(meant)
    reference = scene.references[index]
    if not index or reference.word not in english.THIRD_SINGULAR:
        return scores
    before = scene.references[index - 1]
    is_near = before.sentence == reference.sentence and before.is_quoted == reference.is_quoted
    if before.kind != english.Kind.SECOND or not is_near:
        return scores
    others = {entity: score for entity, score in scores.items() if entity not in meant[-1]}
    return {entity: score / sum(others.values()) for entity, score in others.items()}


def _speaking_for_organisations(scene: PeopleScene) -> set[int]:
    """The index of each "we" in a turn where one is a firm's, and in that speaker's next turn."""
    turns: set[tuple[int, tuple[Entry, ...]]] = set()
    candidates = {
        index: reference
        for index, reference in enumerate(scene.references)
        if reference.word in english.FIRST_PLURAL and reference.word != "'s"  # "let's" invites
    }
    for reference in candidates.values():
        is_firm = scene.reading.of(reference.start, Category.ORGANIZATION) > 0.8
        if is_firm or sounds_like_an_organisation(scene, reference):
            turns.update(
                (reference.turn + n, tuple(scene.speakers[reference.turn])) for n in (0, 2)
            )
    return {n for n, r in candidates.items() if (r.turn, tuple(scene.speakers[r.turn])) in turns}
