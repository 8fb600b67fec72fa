"""Fitting the last stage of `people`, on documents that its networks never saw."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

import numpy as np

from mentionary.dialogue.english import Kind
from mentionary.dialogue.people.addressee import addressee_options
from mentionary.dialogue.people.calibration import Calibration, YouModels, person_options
from mentionary.dialogue.people.chooser import Chooser, Features, Options
from mentionary.dialogue.people.library import DocumentLibrary
from mentionary.dialogue.people.name_spans import join_names, name_features, name_scores
from mentionary.dialogue.people.resolver import Resolver
from mentionary.dialogue.people.tagger import Tag, Tagger, TaggerOutput
from mentionary.dialogue.people.things.scene import ThingScene
from mentionary.dialogue.people.things.singular import ThingReference, singular_references
from mentionary.dialogue.people.things.they import they_references
from mentionary.dialogue.people.turn_taking import TurnTaking
from mentionary.dialogue.people.you import You, context_features, is_filler, read_yous
from mentionary.dialogue.scores import likeliest
from mentionary.document import Document
from mentionary.lexicon import Entry, Lexicon
from mentionary.training.dialogue.people.annotated import NOBODY, Annotated
from mentionary.training.dialogue.people.chooser import Choice, fit_chooser
from mentionary.training.dialogue.people.scenes import LabelledScene

_LEAST_NAME_SCORE = 0.3  # a little under the finder's threshold, so that it can be lowered


@dataclass(frozen=True, kw_only=True)
class CalibrationSettings:
    """The strength of each model's L2 penalty. They were chosen on held-out genres.

    Attributes:
        min_word_count: A word or pair of words that is rarer gets no weight.
    """

    wording_penalty: float = 1.0
    min_word_count: int = 3
    context_penalty: float = 3.0
    addressee_penalty: float = 2.0
    people_penalty: float = 0.1
    things_penalty: float = 0.5
    names_penalty: float = 1.0


@dataclass(frozen=True)
class LabelledYous:
    """The "you"s of one conversation, and whether each means one person, where that is known."""

    yous: Sequence[You]
    means_one: Mapping[int, bool]
    weight: float


@dataclass
class Decisions:
    """The labelled decisions of one genre.

    Attributes:
        yous: The "you"s of each conversation.
        addressee, people, things, they, names: The decisions for each of the other models.
    """

    yous: list[LabelledYous] = field(default_factory=list)
    addressee: list[Choice] = field(default_factory=list)
    people: list[Choice] = field(default_factory=list)
    things: list[Choice] = field(default_factory=list)
    they: list[Choice] = field(default_factory=list)
    names: list[Choice] = field(default_factory=list)

    def add_names(
        self, annotated: Annotated, reading: TaggerOutput, tagger: Tagger, weight: float
    ) -> None:
        """Take in what the tagger takes for people's names, in a document that it never saw.

        Args:
            annotated: The document, with every person's name marked.
            reading: What the tagger made of it.
            tagger: That tagger.
            weight: How much each decision counts.
        """
        in_people: set[int] = set()
        for mention in annotated.document.mentions:
            if mention.type in (str(Tag.NAME), str(Tag.PERSON)):
                in_people.update(range(*reading.words.covering(mention.start, mention.end)))
        is_name = name_scores(reading) >= np.maximum(reading.chance(Tag.PERSON), _LEAST_NAME_SCORE)
        for turn in reading.turns:
            for span in join_names(reading, [at for at in turn if is_name[at]], tagger.gazetteer):
                features = name_features(reading, span, tagger.gazetteer)
                is_person = not in_people.isdisjoint(range(*span))
                self.names.append(Choice.yes_or_no(features, is_person, weight))

    def add_people(self, labelled: LabelledScene, resolver: Resolver, weight: float) -> None:
        """Take in the references to people in a document that the networks never saw.

        Args:
            labelled: The document's scene and answers.
            resolver: The networks, with any calibration.
            weight: How much each decision counts.
        """
        scene, chains, entries = labelled
        turn_taking = TurnTaking(scene)
        yous = _labelled_yous(labelled, turn_taking, weight)
        self.yous.append(yous)
        spoken = {you.index for you in yous.yous}
        known = set().union(*entries.values())
        unnamed: dict[Entry, str] = {}  # the chain of the first mention to go to each other entity
        for index, resolution in enumerate(resolver.resolve(scene, DocumentLibrary(scene))):
            reference = scene.references[index]
            chain_id = chains[index]
            for entity in likeliest(resolution.scores).keys() - known:
                unnamed.setdefault(entity, chain_id)
            has_speaker = reference.is_quoted or scene.speakers[reference.turn]
            if not chain_id or (reference.kind in (Kind.FIRST, Kind.SECOND) and not has_speaker):
                continue
            right = entries.get(chain_id) or {e for e in unnamed if unnamed[e] == chain_id}
            if index not in spoken:
                options = person_options(scene, index, resolution.scores)
                self.people.append(_choice(options, right, weight))
            elif yous.means_one.get(index):
                options = addressee_options(scene, turn_taking, index, resolution.scores)
                self.addressee.append(_choice(options, right, weight))

    def add_things(
        self,
        annotated: Annotated,
        listed: tuple[Document, Lexicon],
        reading: TaggerOutput,
        resolver: Resolver | None,
        weight: float,
    ) -> None:
        """Take in the references to things in a document.

        Args:
            annotated: The document, with every chain of things marked.
            listed: What `listed_things` gives for it.
            reading: What the tagger made of it.
            resolver: The networks, or None if they were trained on it. Then only "they" is learned.
            weight: How much each decision counts.
        """
        document, lexicon = listed
        scene = ThingScene(document, lexicon, reading)
        chains = annotated.chains_by_end()

        def choices(references: Iterable[ThingReference]) -> Iterator[Choice]:
            for reference in references:
                entry = lexicon.get(chains.get(reading.words.ends[reference.stop - 1], ""))
                if len(reference.options) > 1:
                    yield _choice(reference.options, {entry} if entry else set(), weight)

        self.they.extend(choices(they_references(scene)))
        if resolver:
            encoder, sizes = resolver.tagger.encoder, resolver.constants.thing_blocks
            self.things.extend(choices(singular_references(scene, encoder, resolver.things, sizes)))


def fit_calibration(genres: Sequence[Decisions], settings: CalibrationSettings) -> Calibration:
    """Fit every model of the last stage.

    Args:
        genres: The labelled decisions, by genre.
        settings: The hyperparameters.
    """
    people = [choice for genre in genres for choice in genre.people]
    things = [choice for genre in genres for choice in genre.things]
    they = [choice for genre in genres for choice in genre.they]
    return Calibration(
        you=fit_you_models(genres, settings),
        people=fit_chooser(people, penalty=settings.people_penalty),
        things=fit_chooser(things, penalty=settings.things_penalty),
        they=fit_chooser(they, penalty=settings.things_penalty),
    )


def fit_verifier(genres: Sequence[Decisions], settings: CalibrationSettings) -> Chooser:
    """Fit the finder's verifier of names. The arguments are those of `fit_calibration`."""
    names = [choice for genre in genres for choice in genre.names]
    return fit_chooser(names, penalty=settings.names_penalty, min_count=settings.min_word_count)


def fit_you_models(genres: Sequence[Decisions], settings: CalibrationSettings) -> YouModels:
    """Fit the models for "you". The arguments are those of `fit_calibration`."""
    in_context = list(chain.from_iterable(context_choices(genres, settings)))
    addressee = [choice for genre in genres for choice in genre.addressee]
    return YouModels(
        wording=_fit_wording(genres, settings),
        context=fit_chooser(in_context, penalty=settings.context_penalty),
        addressee=fit_chooser(addressee, penalty=settings.addressee_penalty),
    )


def context_choices(
    genres: Sequence[Decisions], settings: CalibrationSettings
) -> list[list[Choice]]:
    """For each genre, the decisions of the context model: whether each "you" means one person.

    That model learns how far to trust the wording model on a genre that is new to it. So it is
    shown the answers of a wording model that was fitted on the other genres. The arguments are
    those of `fit_calibration`.
    """
    by_genre = []
    for genre in genres:
        choices: list[Choice] = []
        if any(labelled.means_one for labelled in genre.yous):
            wording = _fit_wording([other for other in genres if other is not genre], settings)
            for labelled in genre.yous:
                choices += _yes_or_no(labelled, context_features(labelled.yous, wording))
        by_genre.append(choices)
    return by_genre


def _fit_wording(genres: Sequence[Decisions], settings: CalibrationSettings) -> Chooser:
    choices: list[Choice] = []
    for genre in genres:
        for labelled in genre.yous:
            choices += _yes_or_no(labelled, [you.wording for you in labelled.yous])
    return fit_chooser(choices, penalty=settings.wording_penalty, min_count=settings.min_word_count)


def _yes_or_no(labelled: LabelledYous, features: Sequence[Features]) -> Iterator[Choice]:
    """Whether each labelled "you" means one person, as a decision on its `features`."""
    for you, own_features in zip(labelled.yous, features, strict=True):
        if you.index in labelled.means_one:
            yield Choice.yes_or_no(own_features, labelled.means_one[you.index], labelled.weight)


def _labelled_yous(labelled: LabelledScene, turn_taking: TurnTaking, weight: float) -> LabelledYous:
    yous = read_yous(labelled.scene, turn_taking)
    means_one = {}
    for you in yous:
        chain_id = labelled.chains[you.index]
        if chain_id:
            is_filling = is_filler(labelled.scene, labelled.scene.references[you.index])
            is_person = not chain_id.startswith(NOBODY)
            if not (is_filling and is_person):  # as SemEval has most fillers
                means_one[you.index] = is_person
    return LabelledYous(yous, means_one, weight)


def _choice(options: Options, right: set[Entry], weight: float) -> Choice:
    """The decision among `options`. If none is `right`, so are all that would give no link."""
    is_right = [entity in right for entity in options]
    if not any(is_right):
        is_right = [entity is None or not entity.name for entity in options]
    return Choice(list(options.values()), is_right, weight)
