"""The training text, labelled by lookup and perhaps by a teacher."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from mentionary.audit.verdicts import Audit
from mentionary.document import Document, Mention
from mentionary.find.merging import combine
from mentionary.lexicon import Entry, Lexicon
from mentionary.lexicon.matching import Matcher
from mentionary.text.normalisation import name_key
from mentionary.text.words import Words, split_words
from mentionary.training.data.labels import Label, Sentence, labelled_sentences
from mentionary.training.data.variants import Variants

_DOUBTFUL = 0.25  # of the threshold: a teacher's span between the two is left unlabelled
_GOLD_SHARE = 0.25
_MOST_GOLD_REPEATS = 4


class Corpus:
    """Excerpts of raw text, and gold documents. Hidden names are left unlabelled in both."""

    def __init__(
        self,
        excerpts: Sequence[Document],
        gold: Sequence[Document],
        audit: Audit,
        *,
        hidden: Collection[str] = (),
    ) -> None:
        self.documents = [*excerpts, *gold]
        self.words = [split_words(document.text) for document in self.documents]
        self._matcher = audit.usage.matcher
        self._trust = audit.trust
        self._hidden = hidden
        self._variants = Variants(self._matcher, self.words)
        gold_names = (Entry(m.text, m.type) for document in gold for m in document.mentions)
        self._gold_names = Matcher(Lexicon(gold_names))

    def mentions(
        self, proposals: Sequence[Sequence[Mention]] = (), threshold: float = 1
    ) -> list[list[Mention]]:
        """Gold mentions, and beside them what tagging would give. Without proposals, lookup."""
        found = []
        for index, (document, words) in enumerate(zip(self.documents, self.words, strict=True)):
            proposed = proposals[index] if proposals else ()
            guessed = combine(document, words, proposed, self._matcher, self._trust, threshold)
            gold = _offsets(document.mentions)
            others = [m for m in guessed if gold.isdisjoint(range(m.start, m.end))]
            found.append([*document.mentions, *([] if _is_complete(document) else others)])
        return found

    def is_hidden(self, mention: Mention) -> bool:
        """Whether the model must not be told of this mention."""
        return name_key(mention.text) in self._hidden

    def sentences(
        self, proposals: Sequence[Sequence[Mention]] = (), threshold: float = 1
    ) -> list[Sentence]:
        """The sentences to train on. Those of a few gold documents repeat, so as to be heard."""
        raw: list[Sentence] = []
        gold: list[Sentence] = []
        for index, mentions in enumerate(self.mentions(proposals, threshold)):
            document, words = self.documents[index], self.words[index]
            known = [mention for mention in mentions if not self.is_hidden(mention)]
            unsure = [mention for mention in mentions if self.is_hidden(mention)]
            if proposals:
                unsure += (m for m in proposals[index] if m.score >= _DOUBTFUL * threshold)
            doubts = {Label(mention.start, mention.end, ()) for mention in unsure}
            if not _is_complete(document):
                doubts.update(self._near_names(words))
            ends = {offset: m.end for m in known for offset in range(m.start, m.end)}
            labels = [Label(mention.start, mention.end, (mention.type,)) for mention in known]
            labels += (doubt for doubt in doubts if doubt.stop > ends.get(doubt.start, 0))
            own = labelled_sentences(document, words, labels, complete=_is_complete(document))
            (gold if document.labelled else raw).extend(own)
        repeats = int(_GOLD_SHARE * len(raw) / max(len(gold), 1))
        return raw + gold * min(max(repeats, 1), _MOST_GOLD_REPEATS)

    def _near_names(self, words: Words) -> Iterator[Label]:
        """Spans that may be mentions: any match, a gold name or a variant."""
        for match in self._matcher.find(words):
            if name_key(match.name) != name_key(match.types[0]):  # "disease" is no disease
                yield Label(match.start, match.end, match.types if len(match.types) > 1 else ())
        if self._gold_names.lexicon:
            yield from (Label(m.start, m.end, ()) for m in self._gold_names.find(words))
        yield from self._variants.find(words)


def _is_complete(document: Document) -> bool:
    return document.labelled and not document.partial


def _offsets(mentions: Iterable[Mention]) -> set[int]:
    return {offset for mention in mentions for offset in range(mention.start, mention.end)}
