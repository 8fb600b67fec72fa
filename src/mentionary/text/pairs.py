"""Entailment pairs: a sentence, and the hypothesis that one of its spans is of some type."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np

from mentionary.text.numbering import Indices
from mentionary.text.subwords import SubwordTokenizer
from mentionary.text.words import word_forms

_CONTEXT_TOKENS = 100  # on each side of a span, so that any pair fits 512 positions
_MOST_PREDICATE_TOKENS = 48
_ARTICLES = ("a ", "an ", "the ")
_VOWELS = ("a", "e", "i", "o", "u")


class Claim(NamedTuple):
    """The claim that the words `start` up to `stop` of a sentence name something of a type."""

    start: int
    stop: int
    type: str


class Pair(NamedTuple):
    """A premise and a hypothesis, tokenised as one sequence.

    Attributes:
        tokens: (tokens,), the token ids, special ones included.
        boundary: The index of the hypothesis's first token.
    """

    tokens: Indices
    boundary: int


def predicate(type: str, description: str = "") -> str:
    """Word what follows the span in a hypothesis, such as "is a disease".

    Args:
        type: The type's name, which is used if it has no description.
        description: A noun phrase for the type, such as "a part of a machine".
    """
    phrase = description.strip().removesuffix(".") or type.replace("_", " ").lower()
    starts_with_acronym = phrase[1:2] != phrase[1:2].lower()
    if not starts_with_acronym:
        phrase = phrase[:1].lower() + phrase[1:]
    if phrase.startswith(_ARTICLES):
        return f"is {phrase}"
    article = "an" if phrase.startswith(_VOWELS) else "a"
    return f"is {article} {phrase}"


class Hypotheses:
    """Turns claims into entailment pairs: the sentence, and "<span> <predicate of the type>".

    Args:
        subwords: The encoder's tokenizer.
        predicates: For each type, its `predicate`.
        context_tokens: The most tokens of the premise on each side of the span.
    """

    def __init__(
        self,
        subwords: SubwordTokenizer,
        predicates: Mapping[str, str],
        context_tokens: int = _CONTEXT_TOKENS,
    ) -> None:
        self.subwords = subwords
        self.predicates = predicates
        self.context_tokens = context_tokens
        self._predicate_tokens = {}
        for type, text in predicates.items():
            word_tokens = map(subwords.of, word_forms(text))
            self._predicate_tokens[type] = list(chain.from_iterable(word_tokens))

    @property
    def too_long(self) -> list[str]:
        """The types whose predicates leave too little room for the sentence."""
        tokens = self._predicate_tokens
        return [type for type in tokens if len(tokens[type]) > _MOST_PREDICATE_TOKENS]

    def pairs(self, forms: Sequence[str], claims: Iterable[Claim]) -> Iterator[Pair]:
        """Tokenise claims about one sentence.

        Args:
            forms: The sentence's words.
            claims: Each with a type that has a predicate.

        Yields:
            A pair for each claim. In a long sentence, the premise is the words around the span.
        """
        subwords = self.subwords
        word_tokens = list(map(subwords.of, forms))
        tokens = list(chain.from_iterable(word_tokens))
        edges = list(accumulate(map(len, word_tokens), initial=0))  # where each word's tokens start
        for claim in claims:
            span_start, span_stop = edges[claim.start], edges[claim.stop]
            # The context has whole words only.
            left = edges[bisect_left(edges, span_start - self.context_tokens)]
            right = edges[bisect_right(edges, span_stop + self.context_tokens) - 1]
            premise = subwords.prefix + tokens[left:right] + subwords.separator
            span = tokens[span_start:span_stop]
            hypothesis = span + self._predicate_tokens[claim.type] + subwords.suffix
            yield Pair(np.array(premise + hypothesis), len(premise))


def pair_inputs(pairs: Sequence[Pair], padding: int = 0) -> dict[str, Indices]:
    """Stack pairs into the arrays that an entailment model takes.

    Args:
        pairs: At least one.
        padding: The token id that fills up shorter pairs.

    Returns:
        `tokens`, and `segments`, which is 1 within the hypothesis. Each is (pairs, length).
    """
    length = max(len(pair.tokens) for pair in pairs)
    tokens = np.full((len(pairs), length), padding, np.int64)
    segments = np.zeros_like(tokens)
    for row, pair in enumerate(pairs):
        tokens[row, : len(pair.tokens)] = pair.tokens
        segments[row, pair.boundary : len(pair.tokens)] = 1
    return {"tokens": tokens, "segments": segments}
