"""Finding mentions of people: pronouns by their words, names and nouns by the tagger."""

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
from mentionary.dialogue.finder import is_known_name, is_personal_pronoun, listed_names
from mentionary.dialogue.identity.clues import speaker_names
from mentionary.dialogue.people.tagger import Category, Reading, Tag, Tagger
from mentionary.document import PERSON, Document, Mention
from mentionary.lexicon.matching import Matcher
from mentionary.text.overlaps import keep_longest
from mentionary.text.words import Words
from mentionary.utils.vectors import Floats

_TITLES = {*english.TITLES, *english.HONORIFICS}
_WORDS_BEFORE_THEY = 15


@dataclass(frozen=True, kw_only=True)
class MentionFinder(Finder):
    """Finds personal pronouns, people's names without their titles, and head nouns for people.

    Attributes:
        tagger: What reads the text.
        threshold: The least score of a name or noun. Chosen on held-out documents.
        least_for_a_known_name: The same for the name of a speaker or an entry.
    """

    kind = "people-finder"

    tagger: Tagger
    threshold: float = 0.4
    least_for_a_known_name: float = 0.02

    def find(
        self, documents: Sequence[Document], matcher: Matcher, threshold: float | None
    ) -> Iterator[list[Mention]]:
        """Lazily, so that the linker meets each document while the tagger still holds it."""
        for document in documents:
            reading = self.tagger.read(document)
            labels = chain.from_iterable(turn.speakers for turn in document.turns)
            found = self.mentions(reading, Cast(matcher.lexicon, labels, {}), threshold)
            found += speaker_names(document, self.tagger.gazetteer.first_names)
            yield keep_longest([*listed_names(document, matcher, reading.words, found), *found])

    def mentions(self, reading: Reading, cast: Cast, threshold: float | None) -> list[Mention]:
        """The mentions in a reading, given who is known to be there. They are in no order."""
        words, least = reading.words, self.threshold if threshold is None else threshold
        as_name, as_noun = _name_scores(reading), reading.chance(Tag.PERSON)
        for index in np.flatnonzero((as_name >= self.least_for_a_known_name) & (as_name < least)):
            form = words.forms[index]
            is_likely = not form.islower() or as_name[index] >= least / 2
            if is_likely and is_known_name(form.title(), cast):
                as_name[index] = least
        scores = np.minimum(as_name + as_noun, 1)
        spans: dict[tuple[int, int], float] = {}
        for turn in reading.turns:
            spans |= {(at, at + 1): 1.0 for at in turn if _is_pronoun(reading, at, turn)}
            tagged = [
                at
                for at in turn
                if scores[at] >= least and words.forms[at][0].isalpha()
                if (at, at + 1) not in spans and not kind_of(words.forms[at]).is_pronoun
            ]
            names = _join_names(reading, [at for at in tagged if as_name[at] >= as_noun[at]])
            names = [part for name in names for part in self._split_pair(words, *name)]
            covered = {at for name in names for at in range(*name)}
            starts = {start for start, _ in names}
            nouns = [at for at in tagged if at not in covered and not _is_title(words, at, starts)]
            for start, stop in [
                *names,
                *((at, at + 1) for at in nouns if as_noun[at] > as_name[at]),
            ]:
                spans[start, stop] = round(float(scores[start:stop].max()), 4)
        return [
            Mention(*words.offsets(*span), words.surface(*span), PERSON, score, "model")
            for span, score in spans.items()
        ]

    def _split_pair(self, words: Words, start: int, stop: int) -> list[tuple[int, int]]:
        """Part "Bruno Keller Marta Voss", as a list reads once its lines are joined."""
        forms = words.forms[start:stop]
        is_first = [plain(form) in self.tagger.gazetteer.first_names for form in forms]
        is_pair = len(forms) >= 4 and len(forms) % 2 == 0 and all(map(str.isalpha, forms))
        if is_pair and all(is_first[2::2]) and not all(is_first[1::2]):
            return [(at, at + 2) for at in range(start, stop, 2)]
        return [(start, stop)]

    def settings(self) -> dict[str, Any]:
        return {"threshold": self.threshold, "least_for_a_known_name": self.least_for_a_known_name}

    def files(self) -> dict[str, bytes]:
        return self.tagger.files()

    @classmethod
    def restore(cls, settings: Mapping[str, Any], files: Mapping[str, bytes]) -> Self:
        return cls(tagger=Tagger.restore(files), **settings)


def _name_scores(reading: Reading) -> Floats:
    """(words,): how likely each word is to be of a person's name, with doubts settled by others.

    A word that is never in lower case leans to what it is elsewhere in the text, and a doubtful
    name to the one that it is coordinated with.
    """
    forms, scores = reading.words.forms, reading.chance(Tag.NAME, Tag.NAME_REST)
    places = defaultdict(list)
    for index, form in enumerate(forms):
        places[form].append(index)
    for form, indices in places.items():
        if len(indices) > 1 and form.istitle() and form.lower() not in places:
            scores[indices] = (scores[indices] + scores[indices].mean()) / 2
    is_name = reading.chance(Tag.NAME, Tag.NAME_REST, Tag.THING_NAME) > 0.8
    for joiner in (*places.get("and", ()), *places.get("or", ())):
        pair = [joiner - 1, joiner + 1]
        if 0 < joiner < len(forms) - 1 and is_name[pair].all():
            is_doubtful = np.abs(scores[pair] - 0.5) < 0.25
            scores[pair] = np.where(is_doubtful, scores[pair].mean(), scores[pair])
    return scores


def _is_pronoun(reading: Reading, index: int, turn: range) -> bool:
    """Whether a word is a pronoun for people, unlike in "World War I" or "the tests… they"."""
    form = reading.words.forms[index]
    if form in english.CHAT_PRONOUNS:
        return not reading.words.text.startswith(".", reading.words.ends[index])  # "u.s."
    if not is_personal_pronoun(reading.words, index, turn):
        return False
    if plain(form) not in english.THIRD_PLURAL:
        return reading.of(index, Tag.NAME_REST, Tag.THING_NAME, Tag.THING) < 0.8
    for at in range(index - 1, max(index - _WORDS_BEFORE_THEY, turn.start) - 1, -1):
        if reading.of(at, Tag.THINGS) > 0.5:
            return reading.of(index, Category.PERSON) > 0.9
        if reading.of(at, Tag.PEOPLE, Tag.NAME) > 0.5:
            break
    return True


def _join_names(reading: Reading, indices: Sequence[int]) -> list[tuple[int, int]]:
    """The spans of names, from their words. Titles before and letters after are left out."""
    words = reading.words
    spans: list[tuple[int, int]] = []
    for index in indices:
        if spans and _is_title(words, spans[-1][1] - 1, {index}):
            spans.pop()
        if not spans or not _continues(reading, *spans[-1], index):
            spans.append((index, index + 1))
        elif not _is_letters(words, *spans[-1], index):
            spans[-1] = spans[-1][0], index + 1
    return spans


def _continues(reading: Reading, start: int, stop: int, index: int) -> bool:
    """Whether a word goes on with the name before it, and does not start another."""
    words = reading.words
    between = words.text[words.ends[stop - 1] : words.starts[index]]
    if between in ("-", "'", "’"):
        return not words.forms[index].startswith(words.forms[stop - 1])  # a stutter
    if between.strip(" ") not in ("", "." if len(words.forms[stop - 1]) == 1 else ""):
        return False
    is_full = stop - start > 1 or words.forms[index].islower()
    return reading.of(index, Tag.NAME) <= reading.of(index, Tag.NAME_REST) * (1 if is_full else 9)


def _is_title(words: Words, index: int, name_starts: set[int]) -> bool:
    word = plain(words.forms[index])
    has_stop = len(word) <= 4 and words.text.startswith(".", words.ends[index])
    return word in _TITLES and index + 1 + has_stop in name_starts


def _is_letters(words: Words, start: int, stop: int, index: int) -> bool:
    form = words.forms[index]
    is_capitals = form.isupper() and len(form) > 1 and bool(form.strip("IV"))
    return is_capitals and stop - start > 1 and words.forms[stop - 1].istitle()
