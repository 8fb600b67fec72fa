"""From a model's scored spans and a lexicon's matches to the mentions of a document."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from operator import attrgetter
from statistics import fmean
from typing import NamedTuple

from mentionary.document import Document, Mention
from mentionary.find.abbreviations import apply_abbreviations
from mentionary.find.edges import at_word_edges
from mentionary.find.lookup import listed_mentions
from mentionary.lexicon.coordination import extend_coordinated
from mentionary.lexicon.matching import Matcher
from mentionary.lexicon.trust import Trust
from mentionary.lexicon.versions import extend_versions
from mentionary.text.overlaps import merge
from mentionary.text.words import Words


class Proposal(NamedTuple):
    """A scored span of a document. It is far cheaper to make than the mention that few become."""

    start: int
    end: int
    text: str
    type: str
    score: float


def pool_scores(proposed: Iterable[Proposal], weight: float, least: float = 0) -> Iterator[Mention]:
    """Give all the uses of a name in a document one score.

    Args:
        proposed: One document's scored spans.
        weight: Where that score lies from the mean of the uses (0) to the best of them (1).
        least: Names that then score less are left out.
    """
    uses_by_name = defaultdict(list)
    for span in proposed:
        name = span.text.lower() if span.text.istitle() else span.text
        uses_by_name[name, span.type].append(span)
    for uses in uses_by_name.values():
        pooled = uses[0].score
        if len(uses) > 1:
            scores = [use.score for use in uses]
            pooled = round((1 - weight) * fmean(scores) + weight * max(scores), 4)
        if pooled >= least:
            for use in uses:
                yield Mention(use.start, use.end, use.text, use.type, pooled, "model")


def combine(
    document: Document,
    words: Words,
    proposed: Iterable[Mention],
    matcher: Matcher,
    trust: Trust,
    threshold: float,
    agreement: float = 1.0,
    width_bonus: float = 0.0,
) -> list[Mention]:
    """Merge a model's spans with lookup, and add the coordinations and abbreviations that follow.

    Tagging and the making of training labels both go through here, so that they cannot differ.

    Args:
        document: The text.
        words: Its words.
        proposed: The model's scored spans. They may overlap.
        matcher: The lexicon.
        trust: Which of its matches count without the model.
        threshold: The least score of a proposal.
        agreement: The share of the threshold that is enough for a distrusted listed name.
        width_bonus: Where spans overlap, each score is multiplied by its words to this power.

    Returns:
        Mentions that do not overlap, in the order of the text.
    """
    trusted = []
    # The start, end and type of each match that needs the model's agreement.
    distrusted: set[tuple[int, int, str]] = set()
    for match in matcher.find(words):
        if trust.accepts(match, words):
            trusted.append(match)
        else:
            distrusted.update((match.start, match.end, type) for type in match.types)
    listed = listed_mentions(document, trusted)

    accepted = []
    for span in at_word_edges(proposed, document.text):
        if (span.start, span.end, span.type) in distrusted:
            is_accepted = span.score >= threshold * agreement
        else:
            is_accepted = span.score >= threshold and not _is_one_letter(span)
        if is_accepted and not (span.type in trust.separate and _joins_listed_names(span, listed)):
            accepted.append(span)

    merged = merge(listed, accepted, matcher.blocks, width_bonus)
    merged = extend_coordinated(merged, words, matcher)
    merged = extend_versions(merged, document.text)
    mentions = []
    for mention in apply_abbreviations(merged, words):
        if matcher.blocks(mention):
            continue
        if mention.source == "model" and (mention.start, mention.end, mention.type) in distrusted:
            mention = replace(mention, source="lexicon")
        mentions.append(mention)
    return mentions


def _is_one_letter(span: Mention) -> bool:
    """Whether a span is one ASCII character. In Chinese, say, one character may be a name."""
    return len(span.text) == 1 and span.text.isascii()


def _joins_listed_names(span: Mention, listed: Sequence[Mention]) -> bool:
    """Whether a span is two or more listed names of its type, with no other word among them."""
    if span.text.isascii() and span.text.isalnum():  # one word
        return False
    first = bisect_left(listed, span.start, key=attrgetter("start"))
    stop = bisect_left(listed, span.end, key=attrgetter("start"))
    inside = [mention.text for mention in listed[first:stop] if mention.type == span.type]
    return len(inside) > 1 and _letter_count("".join(inside)) == _letter_count(span.text)


def _letter_count(text: str) -> int:
    return sum(map(str.isalnum, text))
