"""The distinct phrases of a corpus that may be names."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

import numpy as np

from mentionary.document import Mention
from mentionary.training.teachers.text import FlatText, Span

UNLISTED = -1  # in place of a type's index
_WIDEST_COLLOCATION = 4  # words, a hyphen or a stop among them
_COHESION = 0.25  # of the uses of a collocation's rarest word, the share that it must have
_WIDEST = 8


class Phrases:
    """The listed names that a text uses, and the candidates for the names that the list lacks.

    A candidate is a content word, a collocation, a detected proper name, or a phrase that ends
    as several listed names do ("... election"). None cuts a listed name.

    Args:
        text: The corpus.
        known: The mentions that lookup or gold labels give.
        types: The lexicon's types.
        function_words: Those that neither begin nor end a name.
        detected: The spans of a name detector.

    Attributes:
        keys: Each phrase, normalised.
        uses: The spans of each.
        targets: (phrases,), the index of each one's type, or `UNLISTED`.
        is_listed: (phrases,), whether each has a type.
        is_attested: (phrases,), false where nothing but the last word speaks for the edges.
        lower_case: (phrases,), the share of uses without a capital, or NaN if none can tell.
    """

    def __init__(
        self,
        text: FlatText,
        known: Mapping[Span, Mention],
        types: Sequence[str],
        function_words: Collection[str],
        detected: Collection[Span] = (),
    ) -> None:
        self._text = text
        self._is_inside = {word for start, stop in known for word in range(start + 1, stop)}
        self._is_content = text.are_content(function_words)
        names = {span: m for span, m in known.items() if m.source != "abbreviation"}
        listed = self._grouped(names)
        collocations = self._grouped(self._collocations())
        counts = Counter(text.keys)
        cohesive = (
            span
            for key, spans in collocations.items()
            if " " not in key or len(spans) >= max(2, _COHESION * _rarest(key, counts))
            for span in spans
        )
        attested = {*cohesive, *detected}
        spans = attested.union(self._ending_as(listed))
        candidates = self._grouped(s for s in spans if s not in known and self._cuts_nothing(s))
        uses = candidates | listed
        self.keys, self.uses = list(uses), list(uses.values())
        self.targets = np.array(
            [types.index(names[uses[key][0]].type) if key in listed else UNLISTED for key in uses]
        )
        self.is_listed = self.targets != UNLISTED
        self.lower_case = np.array([self._lower_case(spans) for spans in self.uses])
        self.is_attested = np.array([not attested.isdisjoint(spans) for spans in self.uses])

    def _grouped(self, spans: Iterable[Span]) -> dict[str, list[Span]]:
        by_key = defaultdict(list)
        for span in sorted(spans):
            if any(map(str.isalpha, key := self._text.key(span))):
                by_key[key].append(span)
        return by_key

    def _lower_case(self, spans: Iterable[Span]) -> float:
        """Uses that start a sentence or are all capitals do not count: any word may be so."""
        text = self._text
        inner = (span for span in spans if span[0] > text.sentences[text.sentence_of[span[0]]][0])
        written = ("".join(text.forms[start:stop]) for start, stop in inner)
        cases = [surface.islower() for surface in written if not surface.isupper()]
        return sum(cases) / len(cases) if cases else np.nan

    def _cuts_nothing(self, span: Span) -> bool:
        return self._is_inside.isdisjoint(span)

    def _collocations(self) -> Iterator[Span]:
        """Each short run of content words. A sign may stand between two, as in "node.js"."""
        is_joined = [*self._text.is_joined, False]
        for sentence in self._text.sentences:
            for start in filter(self._is_content.__getitem__, sentence):
                for last in range(start, min(start + _WIDEST_COLLOCATION, sentence.stop)):
                    if self._is_content[last]:
                        yield start, last + 1
                    elif not (is_joined[last] and is_joined[last + 1]):
                        break

    def _ending_as(self, listed: Mapping[str, Sequence[Span]]) -> Iterator[Span]:
        """The spans that end in the last word of two or more listed names of several words."""
        widths = defaultdict(list)
        for key, [(start, stop), *_] in listed.items():
            if " " in key:
                widths[key.rpartition(" ")[2]].append(stop - start)
        text = self._text
        for sentence in text.sentences:
            for last in (word for word in sentence if len(widths.get(text.keys[word], ())) > 1):
                widest = min(max(widths[text.keys[last]]) + 1, _WIDEST)
                for start in range(last - 1, max(last - widest, sentence.start - 1), -1):
                    if self._is_content[start]:
                        yield start, last + 1
                    elif text.keys[start] and not text.keys[start].isalnum():
                        break


def _rarest(key: str, counts: Mapping[str, int]) -> int:
    return min(counts.get(word, 0) for word in key.split())
