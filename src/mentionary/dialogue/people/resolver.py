"""The linker of `people`: coreference against a library that grows as the text is read."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from mentionary.component import Linker, LinkOptions
from mentionary.dialogue import english
from mentionary.dialogue.features import BlockSizes
from mentionary.dialogue.identity.voices import with_quoted_voices
from mentionary.dialogue.people.calibration import Calibration, PeopleCalibrator
from mentionary.dialogue.people.decoding import decode
from mentionary.dialogue.people.features import people_blocks
from mentionary.dialogue.people.library import DocumentLibrary
from mentionary.dialogue.people.scene import PeopleScene
from mentionary.dialogue.people.tagger import Tagger
from mentionary.dialogue.people.things.scene import ThingScene
from mentionary.dialogue.people.things.singular import ThingReference, singular_references
from mentionary.dialogue.people.things.they import they_references
from mentionary.dialogue.plurals import is_plural, named_members
from mentionary.dialogue.scene import Reference
from mentionary.dialogue.scores import Meant, ReferentScores, likeliest, with_links
from mentionary.document import Document, Mention
from mentionary.lexicon import Lexicon
from mentionary.lexicon.matching import Matcher
from mentionary.utils.onnx import Graph

PEOPLE_BLOCKS = BlockSizes(owned=72, before=40, after=16)
THING_BLOCKS = BlockSizes(owned=56, before=40, after=3)
_PEOPLE_FILE = "people.onnx"
_THINGS_FILE = "things.onnx"
_CALIBRATION_FILE = "calibration.json"


@dataclass(frozen=True, kw_only=True)
class ResolverConstants:
    """The numbers that decide links, beside the weights.

    Attributes:
        people_blocks, thing_blocks: How a document is cut up for each network.
        link_threshold: The least probability of a link to a person: more likely right than wrong.
        he_or_she_threshold: The least probability of a link from "he" or "she". In talk among
            several women or men, a half would cost a tenth of the right links.
        thing_threshold: The least probability of a link to a thing.
        thing_mention_threshold: The least probability of meaning some listed thing at which a
            phrase such as "it" stays in the record without a link.
        unlisted_weight: The factor on the odds of anyone outside the cast, and of nobody, where
            the user gave both the cast and the spans. Such spans are mostly of the cast.
    """

    people_blocks: BlockSizes = PEOPLE_BLOCKS
    thing_blocks: BlockSizes = THING_BLOCKS
    link_threshold: float = 0.5
    he_or_she_threshold: float = 0.25
    thing_threshold: float = 0.5
    thing_mention_threshold: float = 0.25
    unlisted_weight: float = 0.2


class Resolution(NamedTuple):
    """What was worked out for one reference to a person.

    Attributes:
        scores: What the network gives each entity.
        probabilities: The calibrated probability of each entity.
        best: The likeliest entity, or the members of a plural, however unlikely.
    """

    scores: Meant
    probabilities: Meant
    best: Meant


@dataclass(frozen=True, kw_only=True)
class Resolver(Linker):
    """Links each mention to a speaker, a named person or someone unnamed, where that is likely.

    Attributes:
        tagger: What reads the text.
        people, things: The networks for references to each. `ResolverModel` describes them.
        calibration: What turns their scores into probabilities, and decides "you" and "they".
        constants: The thresholds and block sizes.
    """

    kind = "resolver"
    needs_speakers = True

    tagger: Tagger
    people: Graph
    things: Graph
    calibration: Calibration
    constants: ResolverConstants = ResolverConstants()

    def link(self, document: Document, matcher: Matcher, options: LinkOptions) -> list[Mention]:
        linked = list(document.mentions)
        reading = self.tagger.read(document)
        if not (linked and len(reading.words)):
            return linked
        scene = PeopleScene(document, matcher.lexicon, reading, self.tagger.gazetteer)
        library = DocumentLibrary(scene)
        resolutions = self.resolve(scene, library)
        for reference, index, resolution in zip(
            scene.references, scene.order, resolutions, strict=True
        ):
            chosen = library.answers(resolution.best)
            if len(chosen) < len(resolution.best):  # a plural needs every one of its members
                chosen = {}
            candidates = ReferentScores(library.answers(resolution.probabilities))
            own_options = _with_default(options, self._threshold(reference))
            linked[index] = with_links(
                linked[index], chosen, candidates, own_options, scene.cast.is_reported
            )
        return with_quoted_voices(scene, linked)

    def resolve(self, scene: PeopleScene, library: DocumentLibrary) -> list[Resolution]:
        """Work out whom each reference of a scene means, in the order of the text.

        Args:
            scene: The conversation.
            library: An empty library for it. It takes in each link that is likely enough.
        """
        calibrator = PeopleCalibrator(scene, self.calibration)
        blocks = people_blocks(scene, self.constants.people_blocks)
        resolutions = []
        for index, scores in decode(self.people, blocks, library.start):
            reference = scene.references[index]
            if is_plural(scene, reference):
                best = probabilities = named_members(scene, index, library.meant)
            else:
                scores = _without_addressee(scene, index, scores, library.meant)
                probabilities = calibrator.probabilities(index, scores)
                if reference.mention.source == "given":
                    probabilities = self._favouring_the_cast(scene, probabilities)
                best = likeliest(probabilities)
            is_likely = min(best.values(), default=0) >= self._threshold(reference)
            library.add(best if is_likely else {})
            resolutions.append(Resolution(scores, probabilities, best))
        return resolutions

    def references_to_things(
        self, document: Document, lexicon: Lexicon, options: LinkOptions
    ) -> Iterator[Mention]:
        """Find the phrases that may refer to listed things, such as "it" and "the device".

        Args:
            document: A text whose mentions are the things named in it, linked.
            lexicon: The entries that they are linked to.
            options: The caller's threshold and number of candidates.

        Yields:
            A mention for each. It has a link only if that is likely enough.
        """
        if not any(mention.entities for mention in document.mentions):
            return
        options = _with_default(options, self.constants.thing_threshold)
        scene = ThingScene(document, lexicon, self.tagger.read(document))
        sizes = self.constants.thing_blocks
        for reference in singular_references(scene, self.tagger.encoder, self.things, sizes):
            probabilities = self.calibration.things.choose(reference.options)
            yield from self._thing_mention(scene, reference, probabilities, options)
        for reference in they_references(scene):
            probabilities = self.calibration.they.choose(reference.options)
            yield from self._thing_mention(scene, reference, probabilities, options)

    def _threshold(self, reference: Reference) -> float:
        """The model's own least probability of a link from a reference to a person."""
        if reference.word in english.THIRD_SINGULAR:
            return self.constants.he_or_she_threshold
        return self.constants.link_threshold

    def _thing_mention(
        self,
        scene: ThingScene,
        reference: ThingReference,
        probabilities: Meant,
        options: LinkOptions,
    ) -> Iterator[Mention]:
        """The mention for a reference, unless it is too unlikely to be of a listed type."""
        best = likeliest(probabilities)
        type, score = reference.lookalike
        listed_score = sum(probabilities.values())
        if listed_score > score:
            type = next(iter(best)).type
        score = min(score + listed_score, 1.0)
        if score < self.constants.thing_mention_threshold:
            return
        words = scene.reading.words
        start, end = words.offsets(reference.start, reference.stop)
        mention = Mention(start, end, words.text[start:end], type, round(score, 4), "model")
        candidates = ReferentScores(probabilities)
        mention = with_links(mention, best, candidates, options, match="reference")
        # The "device" of "your device" has no determiner of its own, and would pass for a new name.
        if mention.entities or not scene.follows_a_possessive(reference.start, reference.stop):
            yield mention

    def _favouring_the_cast(self, scene: PeopleScene, probabilities: Meant) -> Meant:
        """The probabilities for a given span, by Bayes' rule with `unlisted_weight`."""
        weight = self.constants.unlisted_weight
        odds = {}
        for entity, probability in probabilities.items():
            is_answer = entity.name and scene.cast.is_reported(entity)
            odds[entity] = probability if is_answer else weight * probability
        nobody = weight * (1 - sum(probabilities.values()))
        total = sum(odds.values()) + nobody
        return {entity: share / total for entity, share in odds.items()}

    def settings(self) -> dict[str, Any]:
        return dict(vars(self.constants))

    def files(self) -> dict[str, bytes]:
        return self.tagger.files() | {
            _PEOPLE_FILE: self.people.model,
            _THINGS_FILE: self.things.model,
            _CALIBRATION_FILE: self.calibration.to_bytes(),
        }

    @classmethod
    def restore(cls, settings: Mapping[str, Any], files: Mapping[str, bytes]) -> Self:
        constants = dict(settings)
        for name in ("people_blocks", "thing_blocks"):
            constants[name] = BlockSizes(*settings[name])
        return cls(
            tagger=Tagger.restore(files),
            people=Graph(files[_PEOPLE_FILE]),
            things=Graph(files[_THINGS_FILE]),
            calibration=Calibration.from_bytes(files[_CALIBRATION_FILE]),
            constants=ResolverConstants(**constants),
        )


def _with_default(options: LinkOptions, threshold: float) -> LinkOptions:
    """The caller's options, with a `threshold` where they gave none."""
    return options._replace(threshold=threshold) if options.threshold is None else options


def _without_addressee(
    scene: PeopleScene, index: int, scores: Meant, meant: Sequence[Meant]
) -> Meant:
    """A reference's scores without the one addressed: in "did you pay him", "him" is not "you"."""
    reference = scene.references[index]
    if index == 0 or reference.word not in english.THIRD_SINGULAR:
        return scores
    before = scene.references[index - 1]
    is_near = before.sentence == reference.sentence and before.is_quoted == reference.is_quoted
    if before.kind != english.Kind.SECOND or not is_near:
        return scores
    others = {entity: score for entity, score in scores.items() if entity not in meant[index - 1]}
    total = sum(others.values())
    return {entity: score / total for entity, score in others.items()}
