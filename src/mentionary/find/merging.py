"""From a model's scored spans and a lexicon's matches to the mentions of a document."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from statistics import fmean

from mentionary.document import Document, Mention
from mentionary.find.abbreviations import apply_abbreviations
from mentionary.find.lookup import listed_mentions
from mentionary.lexicon.coordination import extend_coordinated
from mentionary.lexicon.matching import Matcher
from mentionary.lexicon.trust import Trust
from mentionary.text.overlaps import merge
from mentionary.text.words import Words

_AGREEMENT = 0.4  # of the threshold: a distrusted name is still likelier than any other span


def combine(
    document: Document,
    words: Words,
    proposed: Iterable[Mention],
    matcher: Matcher,
    trust: Trust,
    threshold: float,
) -> list[Mention]:
    """Trusted matches, and the proposals that reach the threshold, with what follows from both."""
    trusted = []
    doubted: set[tuple[int, int, str]] = set()
    for match in matcher.find(words):
        surface = document.text[match.start : match.end]
        if trust.accepts(match, surface) and not trust.is_fragment(match, words):
            trusted.append(match)
        else:
            doubted.update((match.start, match.end, type) for type in match.types)

    def is_listed(mention: Mention) -> bool:
        return (mention.start, mention.end, mention.type) in doubted

    believed = [
        mention
        for mention in proposed
        if mention.score >= threshold * (_AGREEMENT if is_listed(mention) else 1)
        and (is_listed(mention) or not (len(mention.text) == 1 and mention.text.isascii()))
        and not matcher.blocks(mention)
    ]
    merged = extend_coordinated(merge(listed_mentions(document, trusted), believed), words, matcher)
    return [
        replace(m, source="lexicon") if m.source == "model" and is_listed(m) else m
        for m in apply_abbreviations(merged, words)
        if not matcher.blocks(m)
    ]


def pool_scores(proposed: Iterable[Mention]) -> Iterator[Mention]:
    """Give a name one score throughout its document: halfway from its mean to its best."""
    uses = defaultdict(list)
    for mention in proposed:
        name = mention.text.lower() if mention.text.istitle() else mention.text
        uses[name, mention.type].append(mention)
    for mentions in uses.values():
        if len(mentions) > 1:
            scores = [mention.score for mention in mentions]
            pooled = round((fmean(scores) + max(scores)) / 2, 4)
            mentions = [Mention(m.start, m.end, m.text, m.type, pooled, m.source) for m in mentions]
        yield from mentions
