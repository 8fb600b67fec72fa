"""How well mentions were found: exact offsets and type, micro-averaged."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from mentionary.document import Document, Mention
from mentionary.evaluation.classes import ConfusionCounts
from mentionary.evaluation.linking import linked_ids
from mentionary.evaluation.pairs import DocumentPair, judged, typed_span
from mentionary.lexicon import Entry, Lexicon
from mentionary.lexicon.matching import Matcher
from mentionary.text.normalisation import name_key
from mentionary.text.words import split_words


def score_finding(
    pairs: Sequence[DocumentPair],
    *,
    lexicon: Lexicon | None = None,
    training: Iterable[Document] | None = None,
) -> dict[str, Any]:
    """Score the predicted spans and types.

    Args:
        pairs: Gold and predicted documents, from `pair_documents`.
        lexicon: Adds the scores of `unlisted` names: those that the lexicon lacks.
        training: Adds the scores of `unseen` names: those that the training text lacks.

    Returns:
        A `ConfusionCounts.report` for `overall`, for each type in `by_type`, and for `unlisted` and
        `unseen`. These two compare normalised names, and filter gold and predicted mentions alike.
    """
    outcomes = list(_outcomes(pairs, typed_span))
    by_type = defaultdict(list)
    for outcome in outcomes:
        by_type[outcome.mention.type].append(outcome)
    report: dict[str, Any] = {
        "overall": _scores(outcomes),
        "by_type": {type: _scores(by_type[type]) for type in sorted(by_type)},
    }
    if lexicon is not None:
        listed: set[str] = set()
        for entry in lexicon:
            listed.update(map(name_key, entry.names))
        report["unlisted"] = _scores_of_new_names(outcomes, listed)
    if training is not None:
        report["unseen"] = _scores_of_new_names(outcomes, _names_in(training, pairs))
    return report


def score_end_to_end(
    pairs: Sequence[DocumentPair], lexicon: Lexicon | None = None
) -> dict[str, Any]:
    """Score mentions that are right only if their span, their type and all their ids are.

    Args:
        pairs: Gold and predicted documents, from `pair_documents`.
        lexicon: With it, an alternative id counts as its entry's id.

    Returns:
        A `ConfusionCounts.report`.
    """

    def span_and_ids(mention: Mention) -> Hashable:
        return typed_span(mention), linked_ids(mention, lexicon)

    return _scores(_outcomes(pairs, span_and_ids))


class _Outcome(NamedTuple):
    """A gold or a predicted mention. Only a prediction can be right."""

    mention: Mention
    is_gold: bool
    is_right: bool = False


def _outcomes(
    pairs: Iterable[DocumentPair], identity: Callable[[Mention], Hashable]
) -> Iterator[_Outcome]:
    """Each distinct mention of both sides. Two mentions are equal if their `identity` is."""
    for gold, predicted in pairs:
        expected = {identity(mention): mention for mention in gold.mentions}
        actual = {identity(mention): mention for mention in judged(gold, predicted)}
        for mention in expected.values():
            yield _Outcome(mention, is_gold=True)
        for key, mention in actual.items():
            yield _Outcome(mention, is_gold=False, is_right=key in expected)


def _scores(outcomes: Iterable[_Outcome]) -> dict[str, float]:
    counts = ConfusionCounts()
    for outcome in outcomes:
        if outcome.is_gold:
            counts.gold += 1
        else:
            counts.predicted += 1
            counts.right += outcome.is_right
    return counts.report()


def _scores_of_new_names(outcomes: Iterable[_Outcome], known: set[str]) -> dict[str, float]:
    """The scores of the mentions whose normalised names are not `known`."""
    return _scores(each for each in outcomes if name_key(each.mention.text) not in known)


def _names_in(training: Iterable[Document], pairs: Sequence[DocumentPair]) -> set[str]:
    """Look up every gold and predicted mention in the training text, and give the keys found."""
    names = set()
    for gold, predicted in pairs:
        for mention in [*gold.mentions, *predicted.mentions]:
            names.add(mention.text.lower())
    matcher = Matcher(Lexicon(Entry(name, "name") for name in names))

    found: set[str] = set()
    for document in training:
        for match in matcher.find(split_words(document.text)):
            found.update(entry.name for entry in match.entries)
    return {name_key(name) for name in found}
