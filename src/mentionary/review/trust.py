"""How far the counts can be trusted, from a random sample of sentences that the user checked."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from mentionary.analysis.shares import Share, share_of
from mentionary.analysis.subjects import is_reference
from mentionary.document import Document, Mention
from mentionary.pipeline import Pipeline
from mentionary.review.changes import CheckedPassage, overlaps, text_digest
from mentionary.review.corrections import Corrections

# With less, an interval is so wide that a figure would mislead more than it tells.
MIN_SENTENCES = 30
MIN_MENTIONS = 20


class ScoredName(NamedTuple):
    """The parts of a mention that must all be right for it to count as right."""

    start: int
    end: int
    type: str
    ids: frozenset[str]


@dataclass(frozen=True)
class SampleScore:
    """A model's score on the sample. As a string, it is a sentence for the user.

    Attributes:
        sentences: How many sentences of the sample were scored.
        mentions: How many mentions the user marked in them.
        precision: The share of the model's mentions that are right. None if they are too few.
        recall: The share of the user's mentions that the model found. None if they are too few.
    """

    sentences: int = 0
    mentions: int = 0
    precision: Share | None = None
    recall: Share | None = None

    def __str__(self) -> str:
        if self.recall is None:
            return (
                "Too few sentences are checked to tell how far the counts can be trusted. "
                f"That takes {MIN_SENTENCES} random ones with {MIN_MENTIONS} mentions, "
                f"and there are {self.sentences} with {self.mentions}."
            )
        precision = _percent(self.precision) if self.precision else "unknown"
        return (
            f"Precision {precision} and recall {_percent(self.recall)}, "
            f"with 95% intervals, from {self.sentences:,} random sentences that were checked."
        )


class Sample:
    """The checked sentences of the random sample.

    Args:
        corrections: The user's changes.
    """

    def __init__(self, corrections: Corrections) -> None:
        self._corrections = corrections
        self._passages: dict[str, list[CheckedPassage]] = defaultdict(list)
        for passage in corrections.checked("sample"):
            self._passages[passage.document].append(passage)

    def __contains__(self, digest: str) -> bool:
        """Whether the document with this `text_digest` has a sentence of the sample."""
        return digest in self._passages

    def score(self, documents: Iterable[Document]) -> SampleScore:
        """Compare a model's mentions with the user's.

        Args:
            documents: Whole documents as the model tagged them, with no passage corrected.
                Sentences of the sample that stand in none of them are left out.
        """
        by_digest = {text_digest(document.text): document for document in documents}
        # Each list has a number for each sentence.
        right_counts = []
        predicted_counts = []
        gold_counts = []
        for digest, document in by_digest.items():
            decided = self._corrections.by_spelling(document)
            for passage in self._passages.get(digest, ()):
                predicted = scored_names(decided, passage)
                gold = _names_of(passage.mention(span) for span in passage.mentions)
                right_counts.append(len(predicted & gold))
                predicted_counts.append(len(predicted))
                gold_counts.append(len(gold))

        sentences = len(gold_counts)
        mentions = sum(gold_counts)
        if sentences < MIN_SENTENCES or mentions < MIN_MENTIONS:
            return SampleScore(sentences, mentions)
        precision = None
        if any(predicted_counts):
            precision = clustered_share(right_counts, predicted_counts)
        recall = clustered_share(right_counts, gold_counts)
        return SampleScore(sentences, mentions, precision, recall)


def watch_sample(
    documents: Iterable[Document], pipeline: Pipeline, options: Mapping[str, Any]
) -> tuple[Iterable[Document], Callable[[], str]]:
    """Prepare to score a pipeline on the sentences of the sample that an input has.

    Args:
        documents: The input, not yet read.
        pipeline: Tags the input, perhaps with the user's changes in it.
        options: The keywords of `Pipeline.pipe`.

    Returns:
        The input, and a function to call once it is read. The function tags the documents with
        sampled sentences again, uncorrected, and gives the score in words, or "" if there are none.
    """
    if not isinstance(pipeline.correction, Corrections):
        return documents, lambda: ""
    sample = Sample(pipeline.correction)
    sampled: dict[str, Document] = {}

    def watched_documents() -> Iterator[Document]:
        for document in documents:
            digest = text_digest(document.text)
            if digest in sample:
                sampled[digest] = document
            yield document

    def score_in_words() -> str:
        if not sampled:
            return ""
        uncorrected = Pipeline(pipeline.model).pipe(sampled.values(), **options)
        return str(sample.score(uncorrected))

    return watched_documents(), score_in_words


def clustered_share(hits: Sequence[int], totals: Sequence[int]) -> Share:
    """A share with Wilson's interval, for items that were sampled in clusters.

    The mentions of one sentence tend to be right or wrong together, so they tell less than as many
    independent ones. The interval is for the effective sample size (Kish 1965): the number of
    independent items whose share would vary as much as this ratio does between clusters.

    Args:
        hits: For each of two or more clusters, how many of its items count.
        totals: For each cluster, how many items it has.
    """
    size = sum(totals)
    share = sum(hits) / size

    # The variance of a ratio estimator.
    squared_residuals = 0.0
    for hit, total in zip(hits, totals, strict=True):
        squared_residuals += (hit - share * total) ** 2
    clusters = len(totals)
    variance = squared_residuals * clusters / (clusters - 1) / size**2

    effective_size = float(size)
    if variance > 0:
        effective_size = min(effective_size, share * (1 - share) / variance)
    return share_of(share * effective_size, effective_size)


def scored_names(document: Document, passage: CheckedPassage) -> set[ScoredName]:
    """The mentions that a tagged `document` has in a `passage`, in the form that is scored."""
    inside = [m for m in document.mentions if overlaps(m, passage.start, passage.end)]
    return _names_of(inside)


def _names_of(mentions: Iterable[Mention]) -> set[ScoredName]:
    """A pronoun is no name, and is left out."""
    names = set()
    for mention in mentions:
        if not is_reference(mention):
            ids = frozenset(entity.id for entity in mention.entities)
            names.add(ScoredName(mention.start, mention.end, mention.type, ids))
    return names


def _percent(share: Share) -> str:
    return f"{share.value:.0%} ({share.low:.0%} to {share.high:.0%})"
