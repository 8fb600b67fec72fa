"""The finder of the `people` model: pronouns by their words, names and nouns by its tagger."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Self

import numpy as np

from mentionary.component import Finder
from mentionary.dialogue import english
from mentionary.dialogue.cast import Cast
from mentionary.dialogue.english import kind_of, plain
from mentionary.dialogue.identity.clues import speaker_names
from mentionary.dialogue.known_words import is_known_name, is_personal_pronoun, listed_names
from mentionary.dialogue.people.chooser import Chooser
from mentionary.dialogue.people.name_spans import (
    CONJUNCTIONS,
    Span,
    is_plainly_personal,
    is_title,
    join_names,
    name_features,
    name_scores,
    without_affiliations,
)
from mentionary.dialogue.people.tagger import Category, Tag, Tagger, TaggerOutput
from mentionary.document import PERSON, Document, Mention
from mentionary.lexicon.matching import Matcher
from mentionary.text.overlaps import keep_longest
from mentionary.utils.vectors import Floats

ACCEPT_ALL = Chooser({"bias": 30.0})  # a verifier that has no doubt about any name
_VERIFIER_FILE = "verifier.json"
_WORDS_BEFORE_THEY = 15  # that are searched for the plural that it refers to


@dataclass(frozen=True, kw_only=True)
class MentionFinder(Finder):
    """Finds personal pronouns, people's names without their titles, and head nouns for people.

    Attributes:
        tagger: What reads the text.
        verifier: Whether what the tagger takes for a name is a person's, by `name_features`.
        threshold: The least score of a name or noun. Chosen on held-out documents.
        least_for_a_known_name: The least score for the name of a speaker or an entry.
    """

    kind = "people-finder"

    tagger: Tagger
    verifier: Chooser = ACCEPT_ALL
    threshold: float = 0.4
    least_for_a_known_name: float = 0.02

    def find(
        self, documents: Sequence[Document], matcher: Matcher, threshold: float | None
    ) -> Iterator[list[Mention]]:
        """Find lazily, so that the linker meets each document while the tagger still holds it."""
        for document in documents:
            reading = self.tagger.read(document)
            labels = chain.from_iterable(turn.speakers for turn in document.turns)
            found = self.mentions(reading, Cast(matcher.lexicon, labels, {}), threshold)
            found += speaker_names(document, self.tagger.gazetteer.first_names)
            yield keep_longest([*listed_names(document, matcher, reading.words, found), *found])

    def mentions(self, reading: TaggerOutput, cast: Cast, threshold: float | None) -> list[Mention]:
        """The mentions of people in a tagged document, in no order.

        Args:
            reading: What the tagger made of the document.
            cast: Who is known to be there. Their names need less evidence.
            threshold: The least score of a name or noun, or None for the finder's own.
        """
        words = reading.words
        least = self.threshold if threshold is None else threshold
        as_name = self._name_scores(reading, cast, least)
        as_noun = reading.chance(Tag.PERSON)
        scores = np.minimum(as_name + as_noun, 1)

        found: dict[Span, float] = {}
        names: list[Span] = []
        for turn in reading.turns:
            tagged = []
            for at in turn:
                if _is_pronoun(reading, at, turn):
                    found[at, at + 1] = 1.0
                elif scores[at] >= least and _may_be_name_or_noun(words.forms[at]):
                    tagged.append(at)
            in_names = [at for at in tagged if as_name[at] >= as_noun[at]]
            spans = join_names(reading, in_names, self.tagger.gazetteer)
            names += without_affiliations(words, spans)
            nouns = [at for at in tagged if as_noun[at] > as_name[at]]
            for at in _apart_from_names(reading, nouns, spans):
                found[at, at + 1] = float(scores[at])
        for (start, stop), probability in self._verified(reading, names, cast).items():
            if probability >= least:
                found[start, stop] = min(float(scores[start:stop].max()), probability)
        return [
            Mention(*words.offsets(*span), words.surface(*span), PERSON, round(score, 4), "model")
            for span, score in found.items()
        ]

    def _name_scores(self, reading: TaggerOutput, cast: Cast, least: float) -> Floats:
        """`name_scores`, with those of known people's names raised to the threshold `least`."""
        scores = name_scores(reading)
        for index in np.flatnonzero((scores >= self.least_for_a_known_name) & (scores < least)):
            form = reading.words.forms[index]
            is_plausible = not form.islower() or scores[index] >= least / 2
            if is_plausible and is_known_name(form.title(), cast):
                scores[index] = least
        return scores

    def _verified(
        self, reading: TaggerOutput, names: Sequence[Span], cast: Cast
    ) -> dict[Span, float]:
        """The probability that each name is a person's.

        A known person's name, and one that is plainly personal, are taken on trust. All uses of
        any other name share the verifier's mean.
        """
        gazetteer = self.tagger.gazetteer
        uses = defaultdict(list)
        for span in names:
            uses[reading.words.surface(*span)].append(span)
        probabilities = {}
        for text, spans in uses.items():
            is_plain = any(is_plainly_personal(reading.words, span, gazetteer) for span in spans)
            probability = 1.0
            if not (is_plain or is_known_name(text.title(), cast)):
                features = [name_features(reading, span, gazetteer) for span in spans]
                probability = float(np.mean(list(map(self.verifier.probability, features))))
            probabilities.update(dict.fromkeys(spans, probability))
        return probabilities

    def settings(self) -> dict[str, Any]:
        return {"threshold": self.threshold, "least_for_a_known_name": self.least_for_a_known_name}

    def files(self) -> dict[str, bytes]:
        return self.tagger.files() | {_VERIFIER_FILE: self.verifier.to_bytes()}

    @classmethod
    def restore(cls, settings: Mapping[str, Any], files: Mapping[str, bytes]) -> Self:
        verifier = Chooser.from_bytes(files[_VERIFIER_FILE])
        return cls(tagger=Tagger.restore(files), verifier=verifier, **settings)


def _may_be_name_or_noun(form: str) -> bool:
    return form[0].isalpha() and not kind_of(form).is_pronoun and plain(form) not in CONJUNCTIONS


def _apart_from_names(
    reading: TaggerOutput, nouns: Sequence[int], names: Sequence[Span]
) -> list[int]:
    """The words among `nouns` that are neither within a name nor the title before one."""
    starts = {start for start, _ in names}
    in_names = set(chain.from_iterable(range(start, stop) for start, stop in names))
    return [at for at in nouns if at not in in_names and not is_title(reading.words, at, starts)]


def _is_pronoun(reading: TaggerOutput, index: int, turn: range) -> bool:
    """Whether a word is a pronoun for people, unlike in "World War I" or "the tests… they"."""
    form = reading.words.forms[index]
    if form in english.CHAT_PRONOUNS:
        return not reading.words.text.startswith(".", reading.words.ends[index])  # "u.s."
    if not is_personal_pronoun(reading.words, index, turn):
        return False
    if plain(form) not in english.THIRD_PLURAL:
        return reading.of(index, Tag.NAME_REST, Tag.THING_NAME, Tag.THING) < 0.8
    # After a plural of things, the tagger must be sure that a "they" is people.
    for at in reversed(range(max(index - _WORDS_BEFORE_THEY, turn.start), index)):
        if reading.of(at, Tag.THINGS) > 0.5:
            return reading.of(index, Category.PERSON) > 0.9
        if reading.of(at, Tag.PEOPLE, Tag.NAME) > 0.5:
            break
    return True
