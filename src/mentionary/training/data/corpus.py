"""The training text, labelled by distant supervision and by pseudo-labels."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from mentionary.audit.verdicts import Audit
from mentionary.document import Document, Mention
from mentionary.find.merging import combine
from mentionary.lexicon import Entry, Lexicon
from mentionary.lexicon.matching import Matcher
from mentionary.text.normalisation import name_key
from mentionary.text.words import Words, split_words
from mentionary.training.data.labels import Label, Sentence, labelled_sentences

_GOLD_SHARE = 0.25  # of an epoch, which a few gold documents are repeated to reach
_MOST_GOLD_REPEATS = 4


class PseudoLabels(NamedTuple):
    """What a model says of a corpus, with a list for each document.

    Attributes:
        accepted: Spans to train on as mentions. They may overlap, and the likeliest then wins.
        doubtful: Spans to leave unlabelled.
    """

    accepted: Sequence[Sequence[Mention]]
    doubtful: Sequence[Sequence[Mention]]


class Corpus:
    """Excerpts of raw text, and gold documents.

    Args:
        excerpts: Raw text.
        gold: Documents whose mentions are correct.
        audit: Says which listed names to trust.

    Attributes:
        documents: The excerpts, and then the gold documents.
        words: The words of each.
    """

    def __init__(
        self, excerpts: Sequence[Document], gold: Sequence[Document], audit: Audit
    ) -> None:
        self.documents = [*excerpts, *gold]
        self.words = [split_words(document.text) for document in self.documents]
        self._matcher, self._trust = audit.usage.matcher, audit.trust
        gold_names = (Entry(m.text, m.type) for document in gold for m in document.mentions)
        self._gold_names = Matcher(Lexicon(gold_names))

    def mentions(self, accepted: Sequence[Sequence[Mention]] = ()) -> list[list[Mention]]:
        """The mentions of each document: gold ones, trusted matches, and `accepted` spans.

        They are merged as tagging would merge them. A fully labelled document has only its own.
        """
        found = []
        for index, (document, words) in enumerate(zip(self.documents, self.words, strict=True)):
            proposed = accepted[index] if accepted else ()
            guessed = combine(document, words, proposed, self._matcher, self._trust, threshold=0)
            gold = _offsets(document.mentions)
            others = [m for m in guessed if gold.isdisjoint(range(m.start, m.end))]
            found.append([*document.mentions, *([] if _is_complete(document) else others)])
        return found

    def sentences(self, pseudo: PseudoLabels) -> list[Sentence]:
        """The sentences to train on. Those of a few gold documents repeat, so as to be heard."""
        raw: list[Sentence] = []
        gold: list[Sentence] = []
        for document, words, mentions, doubtful in zip(
            self.documents, self.words, self.mentions(pseudo.accepted), pseudo.doubtful, strict=True
        ):
            labels = [Label(mention.start, mention.end, (mention.type,)) for mention in mentions]
            if not _is_complete(document):
                doubts = {Label(m.start, m.end, ()) for m in doubtful} | {*self._matches(words)}
                # What lies within a mention is no mention, so it needs no doubt.
                ends = {offset: m.end for m in mentions for offset in range(m.start, m.end)}
                labels += (doubt for doubt in doubts if doubt.stop > ends.get(doubt.start, 0))
            sentences = labelled_sentences(document, words, labels, complete=_is_complete(document))
            (gold if document.labelled else raw).extend(sentences)
        repeats = int(_GOLD_SHARE * len(raw) / max(len(gold), 1))
        return raw + gold * min(max(repeats, 1), _MOST_GOLD_REPEATS)

    def _matches(self, words: Words) -> Iterator[Label]:
        """The matches of listed and gold names. Trusted or not, none may be a negative."""
        for match in self._matcher.find(words):
            if name_key(match.name) != name_key(match.types[0]):  # "disease" is no disease
                yield Label(match.start, match.end, match.types if len(match.types) > 1 else ())
        if self._gold_names.lexicon:
            yield from (Label(m.start, m.end, ()) for m in self._gold_names.find(words))


def _is_complete(document: Document) -> bool:
    return document.labelled and not document.partial


def _offsets(mentions: Iterable[Mention]) -> set[int]:
    return {offset for mention in mentions for offset in range(mention.start, mention.end)}
