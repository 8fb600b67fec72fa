"""Plain lookup: listed names, and the abbreviations that a document defines for them."""

from collections.abc import Iterable, Iterator, Sequence

from mentionary.component import Finder
from mentionary.document import Document, Mention
from mentionary.find.abbreviations import apply_abbreviations
from mentionary.lexicon.matching import Match, Matcher, longest_matches
from mentionary.text.words import split_words


class LookupFinder(Finder):
    """Needs no training. Every mention scores 1, so no threshold removes any."""

    kind = "lookup"

    def find(
        self, documents: Sequence[Document], matcher: Matcher, threshold: float | None
    ) -> Iterator[list[Mention]]:
        for document in documents:
            words = split_words(document.text)
            certain = [match for match in matcher.find(words) if match.certain]
            mentions = apply_abbreviations(listed_mentions(document, certain), words)
            yield [mention for mention in mentions if not matcher.blocks(mention)]


def listed_mentions(document: Document, matches: Iterable[Match]) -> list[Mention]:
    """Turn matches into mentions of score 1. Where they overlap, the longest wins.

    Args:
        document: The text.
        matches: Its matches.
    """
    mentions = []
    for match in longest_matches(document, matches):
        text = document.text[match.start : match.end]
        type = match.entries[0].type
        mentions.append(Mention(match.start, match.end, text, type, 1.0, "lexicon"))
    return mentions
