"""Scoring links against one lexicon, where "no entry" (NIL) is right for an id that it lacks."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, get_args

from mentionary.document import MatchKind
from mentionary.evaluation.classes import percent
from mentionary.evaluation.finding import score_end_to_end
from mentionary.evaluation.linking import collect_links, linked_ids
from mentionary.evaluation.pairs import DocumentPair, by_span, entry_of
from mentionary.lexicon import Lexicon

_MATCHES = (*get_args(MatchKind), "unknown")  # the last is for files that do not say
# Each band of a link's score, with the least score in it.
_SCORE_BANDS = {"0-0.5": 0.0, "0.5-0.7": 0.5, "0.7-0.9": 0.7, "0.9-1": 0.9, "1": 1.0}


class _Answer(NamedTuple):
    """The link that was predicted for a gold span."""

    match: str
    score: float
    is_right: bool


def score_with_nil(pairs: Sequence[DocumentPair], lexicon: Lexicon) -> dict[str, Any]:
    """Score the links of gold mentions, expecting only the ids that the lexicon has.

    A mention with several ids is right only with all of them. A gold span that was not found is
    wrong, NIL or not, so tag with given mentions to score the linker alone.

    Args:
        pairs: Gold and predicted documents, from `pair_documents`.
        lexicon: The list that the predictions were linked to.

    Returns:
        In percent, each with its count: `accuracy` over all `mentions`; `listed_accuracy` over the
        `listed_mentions`, which have an entry; `nil_accuracy` over the `nil_mentions`, which have
        none; and `link_precision` over the `links` that were made on gold spans. `end_to_end` is
        as in `score_end_to_end`. `by_match` has the precision and calibration of each kind of
        match.
    """
    pairs = with_nil(pairs, lexicon)
    links = collect_links(pairs, lexicon)
    # Whether each gold mention is linked rightly, for those with an entry and those without.
    listed = [link.predicted == link.gold for link in links if link.gold]
    nil = [link.predicted == () for link in links if not link.gold]

    answers = list(_answers(pairs, lexicon))
    by_match = {}
    for match in _MATCHES:
        of_match = [answer for answer in answers if answer.match == match]
        if of_match:
            by_match[match] = _calibration(of_match)
    return {
        "accuracy": percent(sum(listed) + sum(nil), len(links)),
        "mentions": len(links),
        "listed_accuracy": percent(sum(listed), len(listed)),
        "listed_mentions": len(listed),
        "nil_accuracy": percent(sum(nil), len(nil)),
        "nil_mentions": len(nil),
        "link_precision": _precision(answers)["precision"],
        "links": len(answers),
        "end_to_end": score_end_to_end(pairs, lexicon),
        "by_match": by_match,
    }


def with_nil(pairs: Iterable[DocumentPair], lexicon: Lexicon) -> list[DocumentPair]:
    """Remove each gold link whose id a lexicon lacks, so that no link is the right answer there.

    Args:
        pairs: Gold and predicted documents, from `pair_documents`.
        lexicon: The list that the predictions were linked to.
    """
    new_pairs = []
    for gold, predicted in pairs:
        mentions = []
        for mention in gold.mentions:
            listed = [entity for entity in mention.entities if entry_of(entity.id, lexicon)]
            mentions.append(replace(mention, entities=listed))
        new_pairs.append((replace(gold, mentions=mentions), predicted))
    return new_pairs


def _answers(pairs: Iterable[DocumentPair], lexicon: Lexicon) -> Iterator[_Answer]:
    """The links made on gold spans. A mention with several counts once, by its lowest score."""
    for gold, predicted in pairs:
        predictions = by_span(predicted.mentions)
        for expected in gold.mentions:
            found = predictions.get((expected.start, expected.end))
            if found and found.entities:
                link = min(found.entities, key=lambda entity: entity.score)
                is_right = linked_ids(found, lexicon) == linked_ids(expected, lexicon)
                yield _Answer(link.match or "unknown", link.score, is_right)


def _precision(answers: Sequence[_Answer]) -> dict[str, float]:
    right = sum(answer.is_right for answer in answers)
    total_score = sum(answer.score for answer in answers)
    return {
        "precision": percent(right, len(answers)),
        "mean_score": percent(total_score, len(answers)),
        "links": len(answers),
    }


def _calibration(answers: Sequence[_Answer]) -> dict[str, Any]:
    """Precision by band of score, and the expected calibration error (Naeini et al. 2015).

    That error is the gap between a band's mean score and its precision, averaged over the links.
    """
    floors = list(_SCORE_BANDS.values())
    bands: list[list[_Answer]] = [[] for _ in floors]
    for answer in answers:
        index = max(bisect_right(floors, answer.score) - 1, 0)
        bands[index].append(answer)

    by_score = {}
    total_gap = 0.0
    for name, band in zip(_SCORE_BANDS, bands, strict=True):
        if band:
            scores = _precision(band)
            by_score[name] = scores
            total_gap += abs(scores["mean_score"] - scores["precision"]) * len(band)
    calibration = {"calibration_error": total_gap / len(answers), "by_score": by_score}
    return _precision(answers) | calibration
