"""Finding mentions of people: pronouns by their words, names and nouns by a tagger."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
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
from mentionary.lexicon.matching import Matcher
from mentionary.text.overlaps import keep_longest
from mentionary.text.words import Words, split_words
from mentionary.utils.onnx import Graph
from mentionary.utils.vectors import Floats

OUTSIDE, BEGINS, CONTINUES = range(3)
_ANTECEDENT_WORDS = 12
_MID_SENTENCE_CAPITAL = 2  # its column among the shapes
_PERSONAL_FITS = (Fit.WHOLE, Fit.FIRST_NAME, Fit.NICKNAME)


@dataclass(frozen=True, kw_only=True)
class PeopleFinder(Finder):
    """Finds what may refer to a person in English speech. `train-dialogue` trains one.

    Attributes:
        graph: The tagger: word vectors and shapes in, (words, 3) probabilities of tags out.
        encoder: What gives the word vectors.
        threshold: The least score of a name or noun. Set on Emory's season 3.
        least_for_a_known_name: The same for the name of a speaker or an entry. Set likewise.
    """

    kind = "people"

    graph: Graph
    encoder: FrozenEncoder
    threshold: float = 0.4  # a folder of format 1 was made with these two
    least_for_a_known_name: float = 0.02

    def find(
        self, documents: Sequence[Document], matcher: Matcher, threshold: float | None
    ) -> list[list[Mention]]:
        least = self.threshold if threshold is None else threshold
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
        cast = Cast(matcher.lexicon, chain.from_iterable(labels), {})
        # At the start of a sentence, the tagger tells "Mark agrees" from "Mark it done".
        plausible = (scores >= self.least_for_a_known_name) | (shapes[:, _MID_SENTENCE_CAPITAL] > 0)
        for index in np.flatnonzero(plausible & (scores < threshold)).tolist():
            if is_known_name(words.forms[index], cast):
                scores[index] = threshold
        is_person = scores >= threshold
        continues = tags[:, CONTINUES] > tags[:, BEGINS]

        mentions = []
        for turn in turns:
            spans = {
                (at, at + 1): 1.0
                for at in turn
                if is_personal_pronoun(words, at, turn) and not _follows_things(words, at, turn)
            }
            for start, stop in _join_words(words, [at for at in turn if is_person[at]], continues):
                spans[start, stop] = round(float(scores[start:stop].max()), 4)
            mentions += [
                Mention(*words.offsets(*span), words.surface(*span), PERSON, score, "model")
                for span, score in spans.items()
            ]
        return keep_longest([*listed_names(document, matcher, words, mentions), *mentions])

    def settings(self) -> dict[str, Any]:
        constants = {
            "threshold": self.threshold,
            "least_for_a_known_name": self.least_for_a_known_name,
        }
        return self.encoder.settings() | {"constants": constants}

    def files(self) -> dict[str, bytes]:
        return self.encoder.files() | {"people.onnx": self.graph.model}

    @classmethod
    def restore(cls, settings: Mapping[str, Any], files: Mapping[str, bytes]) -> Self:
        return cls(
            graph=Graph(files["people.onnx"]),
            encoder=FrozenEncoder.restore(settings, files),
            **settings.get("constants", {}),
        )


def word_shapes(words: Words, turns: Sequence[range]) -> Floats:
    """What an uncased encoder cannot see of each word and its neighbours, (words, features)."""
    shapes = np.array(
        [(form[0].isupper(), form.isupper(), form in ".!?", form == ",") for form in words.forms],
        np.float32,
    ).reshape(len(words), 4)
    before, after = np.roll(shapes, 1, axis=0), np.roll(shapes, -1, axis=0)
    full_stop = (0, 0, 1, 0)
    before[[turn.start for turn in turns]] = after[[turn.stop - 1 for turn in turns]] = full_stop
    mid_sentence_capital = shapes[:, :1] * (1 - before[:, 2:3])
    return np.hstack([shapes[:, :2], mid_sentence_capital, before, after])


def listed_names(
    document: Document, matcher: Matcher, words: Words, found: Sequence[Mention]
) -> Iterator[Mention]:
    """A cast's names and synonyms, where written as listed: "mom", but not "will" for Will."""
    starts = {mention.start for mention in found}
    for mention in listed_mentions(document, (m for m in matcher.find(words) if m.certain)):
        names = [name for entry in matcher.entries_named(mention.text) for name in entry.names]
        is_lone_name = kind_of(mention.text) == Kind.NAME and mention.text.isalpha()
        if mention.start in starts or (mention.text in names and not is_lone_name):
            yield mention


def is_known_name(form: str, cast: Cast) -> bool:
    """Whether a capitalised word is the first name or nickname of someone in the cast."""
    if not (form.istitle() and kind_of(form) == Kind.NAME):
        return False
    return any(fit in _PERSONAL_FITS for fit in cast.fits(Name.parse(form)).values())


def is_personal_pronoun(words: Words, index: int, turn: range) -> bool:
    """Whether a word is a personal pronoun, and not "the US", "a mine" or the 's of "it's"."""
    form = words.forms[index]
    if not kind_of(form).is_pronoun or form == "US":
        return False
    before = plain(words.forms[index - 1]) if index > turn.start else ""
    if plain(form) == "'s":
        return before == "let"
    return plain(form) != "mine" or before not in ("a", "the")


def _follows_things(words: Words, index: int, turn: range) -> bool:
    """Whether a word is the "they" of "the tests passed, and they are quick"."""
    before = words.forms[max(index - _ANTECEDENT_WORDS, turn.start) : index]
    is_they = plain(words.forms[index]) in english.THIRD_PLURAL
    return is_they and any(english.is_plural_of_things(plain(form)) for form in before)


def _join_words(
    words: Words, indices: Sequence[int], continues: NDArray[np.bool_]
) -> list[tuple[int, int]]:
    """Spans of the words that are for people. Capitals in a row are one name, less its title."""
    spans: list[tuple[int, int]] = []
    for index in indices:
        form = words.forms[index]
        if not form[0].isalpha() or kind_of(form).is_pronoun:
            continue
        start = index
        if spans and index - spans[-1][1] <= 1:
            stop = spans[-1][1]
            previous, between = (
                words.forms[stop - 1],
                words.text[words.ends[stop - 1] : words.starts[index]],
            )
            both_names = kind_of(previous) == kind_of(form) == Kind.NAME
            is_compound = between in ("-", "'", "’") and not form.startswith(previous)  # no stutter
            if plain(previous) in english.TITLES and form[0].isupper() and not between.strip(". "):
                spans.pop()
            elif (index == stop and (both_names or continues[index])) or (
                both_names and is_compound
            ):
                start = spans.pop()[0]
        spans.append((start, index + 1))
    return spans
