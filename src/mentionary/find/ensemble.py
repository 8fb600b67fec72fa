"""The finder of `best`: several models read the text, and their scores are averaged."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from mentionary.component import Component
from mentionary.document import Document
from mentionary.find.merging import Proposal
from mentionary.find.scoring import ScoringFinder
from mentionary.lexicon.matching import Matcher
from mentionary.text.words import Words


@dataclass(frozen=True, kw_only=True)
class EnsembleFinder(ScoringFinder):
    """Gives each span the mean of its members' scores. Different encoders make different errors.

    Attributes:
        members: The models by name. They have the same types. Only their scores are used, so
            their own thresholds and decoding play no part.
    """

    kind = "ensemble"

    members: Mapping[str, ScoringFinder]

    def for_lexicon(self, matcher: Matcher) -> Self:
        members = {name: member.for_lexicon(matcher) for name, member in self.members.items()}
        types = {type for member in members.values() for type in member.types}
        return replace(self, members=members, types=sorted(types))

    def candidates(
        self, documents: Sequence[Document], all_words: Sequence[Words], least: float
    ) -> Iterator[list[Proposal]]:
        # A member that scores a span under this counts as 0. It must not depend on `least`, or a
        # span's score would change with the caller's threshold.
        least_to_count = self.decoding.least_to_pool
        # The members take turns, since each of them fills all the cores.
        by_member = [
            list(member.candidates(documents, all_words, least_to_count))
            for member in self.members.values()
        ]
        for opinions in zip(*by_member, strict=True):
            yield [span for span in _averaged(opinions) if span.score >= least]

    def settings(self) -> dict[str, Any]:
        return super().settings() | {"members": list(self.members)}

    def parts(self) -> dict[str, Component]:
        return dict(self.members)

    @classmethod
    def restore(cls, settings: Mapping[str, Any], files: Mapping[str, bytes]) -> Self:
        members = {name: settings[name] for name in settings["members"]}
        if not members or not all(isinstance(one, ScoringFinder) for one in members.values()):
            raise TypeError("the members of its ensemble are not models that score spans")
        return cls(members=members, **cls._stored_fields(settings))


def _averaged(opinions: Sequence[Iterable[Proposal]]) -> Iterator[Proposal]:
    """Each span with its mean score, and the type that its surest member gave it.

    Args:
        opinions: Each member's spans of one document. A span that one lacks has 0 from it.
    """
    votes_by_span = defaultdict(list)
    for spans in opinions:
        for span in spans:
            votes_by_span[span.start, span.end].append(span)
    for _, votes in sorted(votes_by_span.items()):
        surest = max(votes, key=lambda vote: vote.score)
        mean = sum(vote.score for vote in votes) / len(opinions)
        yield surest._replace(score=round(mean, 4))
