"""Scoring links against one lexicon, where "no entry" (NIL) is right for an id that it lacks."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, get_args

from mentionary.document import Document, MatchKind, Mention
from mentionary.evaluation.classes import percent
from mentionary.evaluation.finding import score_end_to_end
from mentionary.evaluation.linking import collect_links, linked_ids
from mentionary.evaluation.pairs import Pair, entry_of
from mentionary.lexicon import Lexicon

_MATCHES = (*get_args(MatchKind), "unknown")  # the last is for files that do not say
_SCORE_BANDS = {"0-0.5": 0.0, "0.5-0.7": 0.5, "0.7-0.9": 0.7, "0.9-1": 0.9, "1": 1.0}


class _Answer(NamedTuple):
    """The link that was predicted for a gold span."""

    match: str
    score: float
    is_right: bool


def score_with_nil(pairs: Sequence[Pair], lexicon: Lexicon) -> dict[str, Any]:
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
    listed = [link.predicted == link.gold for link in links if link.gold]
    nil = [link.predicted == () for link in links if not link.gold]
    answers = list(_answers(pairs, lexicon))
    by_match = {match: [a for a in answers if a.match == match] for match in _MATCHES}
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
        "by_match": {match: _calibration(group) for match, group in by_match.items() if group},
    }


def with_nil(pairs: Iterable[Pair], lexicon: Lexicon) -> list[Pair]:
    """The pairs without those gold links whose ids the lexicon lacks."""

    def listed(gold: Document) -> list[Mention]:
        return [
            replace(m, entities=[e for e in m.entities if entry_of(e.id, lexicon)])
            for m in gold.mentions
        ]

    return [(replace(gold, mentions=listed(gold)), predicted) for gold, predicted in pairs]


def _answers(pairs: Iterable[Pair], lexicon: Lexicon) -> Iterable[_Answer]:
    """A link to several entries counts once, with the match and score of its least sure."""
    for gold, predicted in pairs:
        by_span = {(m.start, m.end): m for m in predicted.mentions}
        for expected in gold.mentions:
            found = by_span.get((expected.start, expected.end))
            if found and found.entities:
                link = min(found.entities, key=lambda entity: entity.score)
                is_right = linked_ids(found, lexicon) == linked_ids(expected, lexicon)
                yield _Answer(link.match or "unknown", link.score, is_right)


def _precision(answers: Sequence[_Answer]) -> dict[str, float]:
    return {
        "precision": percent(sum(answer.is_right for answer in answers), len(answers)),
        "mean_score": percent(sum(answer.score for answer in answers), len(answers)),
        "links": len(answers),
    }


def _calibration(answers: Sequence[_Answer]) -> dict[str, Any]:
    """Precision by band of score, and the expected calibration error (Naeini et al. 2015).

    That error is the gap between a band's mean score and its precision, averaged over the links.
    """
    floors = list(_SCORE_BANDS.values())
    bands = defaultdict(list)
    for answer in answers:
        bands[bisect_right(floors, answer.score, lo=1) - 1].append(answer)
    by_score = {name: _precision(bands[n]) for n, name in enumerate(_SCORE_BANDS) if n in bands}
    gaps = (abs(b["mean_score"] - b["precision"]) * b["links"] for b in by_score.values())
    return _precision(answers) | {
        "calibration_error": sum(gaps) / len(answers),
        "by_score": by_score,
    }
