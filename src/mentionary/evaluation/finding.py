"""How well mentions were found: exact offsets and type, micro-averaged."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any

from mentionary.document import Document, Mention
from mentionary.evaluation.classes import Counts
from mentionary.evaluation.linking import linked_ids
from mentionary.evaluation.pairs import Pair, judged
from mentionary.lexicon import Entry, Lexicon
from mentionary.lexicon.matching import Matcher
from mentionary.text.normalisation import name_key
from mentionary.text.words import split_words


def score_finding(
    pairs: Sequence[Pair],
    *,
    lexicon: Lexicon | None = None,
    training: Iterable[Document] | None = None,
) -> dict[str, Any]:
    """Score the predicted spans and types.

    Args:
        pairs: Gold and predicted documents, from `pair_documents`.
        lexicon: Adds the scores of `unlisted` names, which it lacks.
        training: Adds the scores of `unseen` names, which its text lacks.

    Returns:
        A `Counts.report` for `overall`, for each type in `by_type`, and for those two subsets.
        They compare normalised names, and filter gold and predicted mentions alike.
    """
    report: dict[str, Any] = {"overall": _count(pairs, lambda _: "")[""].report()}
    by_type = _count(pairs, lambda mention: mention.type)
    report["by_type"] = {name: by_type[name].report() for name in sorted(by_type)}
    known = {}
    if lexicon is not None:
        known["unlisted"] = {name_key(name) for entry in lexicon for name in entry.names}
    if training is not None:
        known["unseen"] = _keys_in(training, pairs)
    for name, keys in known.items():
        report[name] = _count_outside(pairs, keys).report()
    return report


def score_end_to_end(pairs: Sequence[Pair], lexicon: Lexicon | None = None) -> dict[str, Any]:
    """A `Counts.report` where a mention is right only with its span, type and `linked_ids`."""
    counts = _count(pairs, lambda _: "", lambda m: (*_typed_span(m), linked_ids(m, lexicon)))
    return counts[""].report()


def _typed_span(mention: Mention) -> tuple[object, ...]:
    return mention.start, mention.end, mention.type


def _count_outside(pairs: Sequence[Pair], keys: set[str]) -> Counts:
    return _count(pairs, lambda mention: "" if name_key(mention.text) in keys else "out")["out"]


def _count(
    pairs: Sequence[Pair],
    group: Callable[[Mention], str],
    identity: Callable[[Mention], Hashable] = _typed_span,
) -> defaultdict[str, Counts]:
    counts: defaultdict[str, Counts] = defaultdict(Counts)
    for gold, predicted in pairs:
        expected = {identity(m): m for m in gold.mentions}
        for mention in expected.values():
            counts[group(mention)].gold += 1
        for key, mention in {identity(m): m for m in judged(gold, predicted)}.items():
            counts[group(mention)].predicted += 1
            counts[group(mention)].right += key in expected
    return counts


def _keys_in(training: Iterable[Document], pairs: Sequence[Pair]) -> set[str]:
    """The keys of those mentions of either side that the training text holds."""
    names = {m.text.lower() for pair in pairs for document in pair for m in document.mentions}
    matcher = Matcher(Lexicon(Entry(name, "name") for name in names))
    found = {e.name for d in training for m in matcher.find(split_words(d.text)) for e in m.entries}
    return set(map(name_key, found))
