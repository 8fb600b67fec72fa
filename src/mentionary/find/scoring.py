"""What the finders share that score every span: the way from those scores to mentions."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

from mentionary.component import Finder
from mentionary.document import Document, Mention
from mentionary.find.merging import Proposal, combine, pool_scores
from mentionary.lexicon.matching import Matcher
from mentionary.lexicon.trust import Trust
from mentionary.text.words import Words, split_words


class Decoding(NamedTuple):
    """How span scores become mentions. The defaults were chosen on dev files. A model stores them.

    Attributes:
        least_to_pool: A span that scores less plays no part in its name's pooled score.
        pooling: Where a name's pooled score lies, from the mean of its uses (0) to their best (1).
        agreement: The share of the threshold that is enough for a distrusted listed name.
        width_bonus: Where spans overlap, each score is multiplied by its words to this power.
    """

    least_to_pool: float = 0.02
    pooling: float = 0.5
    agreement: float = 0.4
    width_bonus: float = 0.0


@dataclass(frozen=True, kw_only=True)
class ScoringFinder(Finder):
    """Scores every span against every type, and adds lookup.

    Attributes:
        types: The types that it can find.
        threshold: The least score of a mention, unless the caller gives another.
        trust: Which listed names count without the model.
        decoding: The other constants that decide the result.
    """

    types: Sequence[str]
    threshold: float
    trust: Trust = Trust()  # noqa: RUF009 - it is frozen
    decoding: Decoding = Decoding()  # noqa: RUF009

    def find(
        self, documents: Sequence[Document], matcher: Matcher, threshold: float | None
    ) -> Iterator[list[Mention]]:
        if threshold is None:
            threshold = self.threshold
        least_to_pool, pooling, agreement, width_bonus = self.decoding
        lowest_threshold = threshold * min(agreement, 1)  # that of a distrusted listed name
        all_words = [split_words(document.text) for document in documents]
        scored = self.candidates(documents, all_words, min(threshold, least_to_pool))
        for document, words, spans in zip(documents, all_words, scored, strict=True):
            proposed = pool_scores(spans, pooling, lowest_threshold)
            yield combine(
                document, words, proposed, matcher, self.trust, threshold, agreement, width_bonus
            )

    def propose(
        self, documents: Sequence[Document], all_words: Sequence[Words]
    ) -> list[list[Mention]]:
        """Score the spans of some documents, and pool the scores of each name in a document.

        Args:
            documents: The texts.
            all_words: The words of each.

        Returns:
            Each document's spans, but for the very unlikely. They may overlap.
        """
        scored = self.candidates(documents, all_words, self.decoding.least_to_pool)
        return [list(pool_scores(spans, self.decoding.pooling)) for spans in scored]

    @abstractmethod
    def candidates(
        self, documents: Sequence[Document], all_words: Sequence[Words], least: float
    ) -> Iterable[list[Proposal]]:
        """Score the spans of some documents, each span in its own sentence and with no pooling.

        Args:
            documents: The texts.
            all_words: The words of each.
            least: A span that scores less is left out.

        Returns:
            The spans of each document.
        """

    def settings(self) -> dict[str, Any]:
        settings = {
            "types": self.types,
            "threshold": self.threshold,
            "decoding": self.decoding._asdict(),
        }
        return settings | {name: sorted(names) for name, names in vars(self.trust).items()}

    @staticmethod
    def _stored_fields(settings: Mapping[str, Any]) -> dict[str, Any]:
        """The arguments of the constructor that `settings` stored."""
        trust = {field.name: frozenset(settings[field.name]) for field in fields(Trust)}
        return {
            "types": settings["types"],
            "threshold": settings["threshold"],
            "decoding": Decoding(**settings["decoding"]),
            "trust": Trust(**trust),
        }
