"""Listed names that training is not told about, and that so stand in for those the list lacks."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from mentionary.audit.verdicts import Audit
from mentionary.document import Document, Mention
from mentionary.find.lookup import listed_mentions
from mentionary.find.spans import SpanFinder
from mentionary.lexicon.matching import Matcher
from mentionary.text.normalisation import name_key
from mentionary.text.words import split_words
from mentionary.training.data.coverage import Coverage

_SHARE = 0.1
_FEWEST, _MOST = 5, 100
_MOST_USES = 5  # the names that a list lacks are mostly rare ones


@dataclass(frozen=True)
class HeldOutNames:
    """The names' keys, and sentences whose mentions are their uses. Both may be empty."""

    keys: frozenset[str] = frozenset()
    sentences: Sequence[Document] = ()

    def coverage(self, finder: SpanFinder) -> Coverage:
        """The median of the uses' scores, from a model that was trained on lookup alone.

        Such a model gives a new name roughly its chance of being listed (Elkan and Noto 2008).
        """
        if not self.keys:
            return Coverage(None)
        words = [split_words(sentence.text) for sentence in self.sentences]
        scores = [
            max((m.score for m in proposed if _span(m) == _span(use)), default=0.0)
            for sentence, proposed in zip(
                self.sentences, finder.propose(self.sentences, words), strict=True
            )
            for use in sentence.mentions
        ]
        return Coverage(round(float(np.median(scores)), 2))

    def recall(self, finder: SpanFinder, matcher: Matcher) -> float:
        """The share of uses that tagging gets right, in span and type, without their names."""
        found = finder.find(self.sentences, matcher.without(self.keys), None)
        return fmean(
            any(_span(m) == _span(use) and m.type == use.type for m in mentions)
            for sentence, mentions in zip(self.sentences, found, strict=True)
            for use in sentence.mentions
        )


def hold_out_names(
    excerpts: Sequence[Document], audit: Audit, max_width: int, seed: int
) -> HeldOutNames:
    """Choose a seeded tenth of the trusted names that the excerpts use."""
    matcher, uses = audit.usage.matcher, audit.usage.names
    sentences = []
    for text in (text for excerpt in excerpts for text in excerpt.text.split("\n\n")):
        matches = matcher.find(split_words(text))
        trusted = [m for m in matches if audit.trust.accepts(m, text[m.start : m.end])]
        sentences.append(Document(text, mentions=listed_mentions(Document(text), trusted)))
    used = {name_key(mention.text) for sentence in sentences for mention in sentence.mentions}
    common = {name_key(name) for name in uses if uses[name].count > _MOST_USES}
    keys = sorted(key for key in used if key.count(" ") < max_width)
    random.Random(seed).shuffle(keys)
    keys.sort(key=common.__contains__)
    hidden = frozenset(keys[: min(int(_SHARE * len(used)), _MOST)])
    if len(hidden) < _FEWEST:
        return HeldOutNames()
    kept: list[Document] = []
    seen: dict[str, int] = dict.fromkeys(hidden, 0)
    for sentence in sentences:
        own = [m for m in sentence.mentions if seen.get(name_key(m.text), _MOST_USES) < _MOST_USES]
        for mention in own:
            seen[name_key(mention.text)] += 1
        kept += [Document(sentence.text, mentions=own)] if own else []
    return HeldOutNames(hidden, kept)


def _span(mention: Mention) -> tuple[int, int]:
    return mention.start, mention.end
