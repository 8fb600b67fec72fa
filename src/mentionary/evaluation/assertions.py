"""How well mentions were marked as present, negated or possible."""

from collections.abc import Sequence
from typing import Any

from mentionary.document import Assertion, Mention
from mentionary.evaluation.classes import count_by_class, macro_f1, percent
from mentionary.evaluation.pairs import DocumentPair, by_span


def counted_as(mention: Mention) -> Assertion:
    """A predicted mention's assertion. One that was not judged is present, as in the counts."""
    return mention.assertion or "present"


def score_assertions(pairs: Sequence[DocumentPair]) -> dict[str, Any] | None:
    """Score the assertions of the gold mentions that have one.

    A prediction answers for a gold mention if it has the same offsets, whatever its type. A gold
    mention with no such prediction is wrong.

    Args:
        pairs: Gold and predicted documents, from `pair_documents`.

    Returns:
        `accuracy` and `macro_f1` over the gold classes, a `Counts.report` for each in `by_class`,
        and the number of `mentions`, of which some were `not_found` or `not_judged`. None if no
        gold mention has an assertion.
    """
    expected: list[Assertion | None] = []
    actual: list[Assertion | None] = []  # None where the span was not found
    not_judged = 0
    for gold, predicted in pairs:
        predictions = by_span(predicted.mentions)
        for mention in gold.mentions:
            if mention.assertion is None:
                continue
            expected.append(mention.assertion)
            found = predictions.get((mention.start, mention.end))
            if found is None:
                actual.append(None)
                continue
            actual.append(counted_as(found))
            if found.assertion is None:
                not_judged += 1
    if not expected:
        return None

    by_class = count_by_class(expected, actual)
    right = sum(counts.right for counts in by_class.values())
    return {
        "accuracy": percent(right, len(expected)),
        "macro_f1": macro_f1(expected, actual),
        "by_class": {name: by_class[name].report() for name in sorted(by_class, key=str)},
        "mentions": len(expected),
        "not_found": actual.count(None),
        "not_judged": not_judged,
    }
