"""Finding mentions of people: pronouns by their words, names and nouns by a tagger."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mentionary.component import Finder
from mentionary.dialogue import english
from mentionary.dialogue.cast import Cast
from mentionary.dialogue.encoder import FrozenEncoder
from mentionary.dialogue.english import Kind, kind_of, plain
from mentionary.dialogue.names import Fit, Name
from mentionary.dialogue.scene import split_turns
from mentionary.document import PERSON, Document, Mention
from mentionary.find.lookup import listed_mentions
from mentionary.find.overlaps import keep_longest
from mentionary.lexicon.matching import Matcher
from mentionary.runtime import Graph
from mentionary.text.words import Words, split_words
from mentionary.vectors import Floats

OUTSIDE, BEGINS, CONTINUES = range(3)
_THRESHOLD = 0.4
_LEAST_FOR_A_KNOWN_NAME = 0.02
_MID_SENTENCE_CAPITAL = 2  # its column among the shapes
_PERSONAL_FITS = (Fit.WHOLE, Fit.FIRST_NAME, Fit.NICKNAME)


@dataclass(frozen=True, kw_only=True)
class PeopleFinder(Finder):
    """Finds what may refer to a person in English speech."""

    kind = "people"

    graph: Graph
    encoder: FrozenEncoder

    def find(
        self, documents: Sequence[Document], matcher: Matcher, threshold: float | None
    ) -> list[list[Mention]]:
        least = _THRESHOLD if threshold is None else threshold
        return [self._find(document, matcher, least) for document in documents]

    def _find(self, document: Document, matcher: Matcher, threshold: float) -> list[Mention]:
        words = split_words(document.text)
        turns, labels = split_turns(document, words)
        shapes = word_shapes(words, turns)

        def tag(at: NDArray[np.int64], states: Floats) -> tuple[NDArray[np.int64], Floats]:
            return at, self.graph({"states": states, "shapes": shapes[at]})[0]

        tags = np.zeros((len(words), 3), np.float32)
        for indices, probabilities in self.encoder.read(words, turns, tag):
            tags[indices] = probabilities
        scores = tags[:, BEGINS] + tags[:, CONTINUES]
        is_person = (scores >= threshold) & (scores > 0)
        cast = Cast(matcher.lexicon, (label for own in labels for label in own), {})
        # At the start of a sentence, the tagger tells "Mark agrees" from "Mark it done".
        plausible = (scores >= _LEAST_FOR_A_KNOWN_NAME) | (shapes[:, _MID_SENTENCE_CAPITAL] > 0)
        for index in np.flatnonzero(plausible & ~is_person).tolist():
            if words.forms[index].istitle() and kind_of(words.forms[index]) == Kind.NAME:
                fits = cast.fits(Name.parse(words.forms[index])).values()
                if any(fit in _PERSONAL_FITS for fit in fits):
                    is_person[index], scores[index] = True, threshold

        mentions = []
        for turn in turns:
            spans = [(at, at + 1, 1.0) for at in turn if is_personal_pronoun(words, at, turn)]
            spans += [
                (a, b, float(scores[a:b].max())) for a, b in _runs(words, turn, is_person, tags)
            ]
            mentions += [
                Mention(*words.offsets(a, b), words.surface(a, b), PERSON, round(score, 4), "model")
                for a, b, score in spans
            ]
        return keep_longest([*self._listed(document, matcher, words, mentions), *mentions])

    @staticmethod
    def _listed(
        document: Document, matcher: Matcher, words: Words, found: Sequence[Mention]
    ) -> Iterator[Mention]:
        """A cast's names and synonyms, where written as listed: "mom", but not "will" for Will."""
        starts = {mention.start for mention in found}
        for mention in listed_mentions(document, matcher.find(words)):
            names = [name for e in matcher.entries_named(mention.text) for name in e.names]
            is_lone_name = kind_of(mention.text) == Kind.NAME and mention.text.isalpha()
            if mention.start in starts or (mention.text in names and not is_lone_name):
                yield mention

    def settings(self) -> dict[str, Any]:
        return self.encoder.settings()

    def files(self) -> dict[str, bytes]:
        return self.encoder.files() | {"people.onnx": self.graph.model}

    @classmethod
    def restore(cls, settings: Mapping[str, Any], files: Mapping[str, bytes]) -> Self:
        return cls(
            graph=Graph(files["people.onnx"]), encoder=FrozenEncoder.restore(settings, files)
        )


def word_shapes(words: Words, turns: Sequence[range]) -> Floats:
    """What an uncased encoder cannot see of each word and its neighbours, (words, features)."""
    own = np.array(
        [(form[0].isupper(), form.isupper(), form in ".!?", form == ",") for form in words.forms],
        np.float32,
    ).reshape(len(words), 4)
    before, after = np.roll(own, 1, axis=0), np.roll(own, -1, axis=0)
    full_stop = (0, 0, 1, 0)
    before[[turn.start for turn in turns]] = after[[turn.stop - 1 for turn in turns]] = full_stop
    mid_sentence_capital = own[:, :1] * (1 - before[:, 2:3])
    return np.hstack([own[:, :2], mid_sentence_capital, before, after])


def is_personal_pronoun(words: Words, index: int, turn: range) -> bool:
    """Whether a word is a pronoun for people, and not "the US", "a mine" or the 's of "it's"."""
    form, word = words.forms[index], plain(words.forms[index])
    before = [plain(words.forms[at]) for at in range(max(index - 12, turn.start), index)]
    if kind_of(form) in (Kind.NAME, Kind.NOUN) or form == "US":
        return False
    if word == "'s":
        return before[-1:] == ["let"]
    if word == "mine":
        return before[-1:] not in (["a"], ["the"])
    if word in english.THIRD_PLURAL:  # "the tests passed, and they are quick"
        return not any(map(english.is_plural_of_things, before))
    return True


def _runs(
    words: Words, turn: range, is_person: NDArray[np.bool_], tags: Floats
) -> Iterator[tuple[int, int]]:
    """Word spans of names and nouns. Capitals in a row are one name, less its title."""
    spans: list[tuple[int, int]] = []
    for index in turn:
        form = words.forms[index]
        if (
            not is_person[index]
            or not form[0].isalpha()
            or kind_of(form) not in (Kind.NAME, Kind.NOUN)
        ):
            continue
        start, stop = spans[-1] if spans else (0, -2)
        previous = words.forms[stop - 1] if spans else ""
        gap = "".join(words.forms[stop:index]) if 0 <= index - stop <= 1 else None
        both_names = kind_of(form) == kind_of(previous) == Kind.NAME
        is_joined = gap in ("-", "'", "’") and words.ends[stop - 1] + 1 == words.starts[index]
        if plain(previous) in english.TITLES and gap in ("", ".") and form[0].isupper():
            spans[-1] = (index, index + 1)
        elif (both_names and (gap == "" or (is_joined and not form.startswith(previous)))) or (
            gap == "" and tags[index, CONTINUES] > tags[index, BEGINS]
        ):
            spans[-1] = (start, index + 1)
        else:
            spans.append((index, index + 1))
    return iter(spans)
