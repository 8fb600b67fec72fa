"""The training text, labelled by distant supervision and by pseudo-labels."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from mentionary.audit.verdicts import Audit
from mentionary.document import Document, Mention
from mentionary.find.merging import combine
from mentionary.lexicon import Entry, Lexicon
from mentionary.lexicon.matching import Matcher
from mentionary.text.normalisation import name_key
from mentionary.text.words import Words, split_words
from mentionary.training.data.labels import Label, Sentence, labelled_sentences
from mentionary.training.labelling.settings import LabelSettings
from mentionary.training.labelling.teacher import Teacher
from mentionary.utils.progress import Progress

_DOCUMENTS_AT_ONCE = 256  # enough for sentences of one length to fill batches


class PseudoLabels(NamedTuple):
    """What a model says of a corpus, with a list for each document.

    Attributes:
        accepted: Spans to train on as mentions. They may overlap, and the likeliest then wins.
        doubtful: Spans to leave unlabelled.
        width_bonus: As for `merge`, among the accepted spans.
    """

    accepted: Sequence[Sequence[Mention]]
    doubtful: Sequence[Sequence[Mention]]
    width_bonus: float = 0.0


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
        self._matcher = audit.usage.matcher
        self._trust = audit.trust
        gold_mentions = chain.from_iterable(document.mentions for document in gold)
        gold_names = [Entry(mention.text, mention.type) for mention in gold_mentions]
        self._gold_names = Matcher(Lexicon(gold_names))

    def taught_by(
        self, teacher: Teacher, settings: LabelSettings, progress: Progress
    ) -> PseudoLabels:
        """Ask a teacher about the whole corpus.

        Args:
            teacher: Scores the spans.
            settings: Says which of those are doubtful.
            progress: Gets the count of documents.
        """
        accepted = []
        doubtful = []
        for start in range(0, len(self.documents), _DOCUMENTS_AT_ONCE):
            part = slice(start, start + _DOCUMENTS_AT_ONCE)
            for spans in teacher.propose(self.documents[part], self.words[part]):
                least_doubtful = settings.doubtful * teacher.threshold
                accepted.append([span for span in spans if span.score >= teacher.threshold])
                doubtful.append([span for span in spans if span.score >= least_doubtful])
            progress.advance("Labelling the text", len(accepted), len(self.documents))
        return PseudoLabels(accepted, doubtful, settings.width_bonus)

    def _mentions(self, pseudo: PseudoLabels) -> list[list[Mention]]:
        """The mentions of each document: gold ones, trusted matches, and accepted spans.

        They are merged as tagging would merge them. A fully labelled document has only its own.
        """
        found = []
        for document, guessed in zip(self.documents, self._guesses(pseudo), strict=True):
            mentions = list(document.mentions)
            if not _is_complete(document):
                gold_offsets = _offsets(document.mentions)
                for guess in guessed:
                    if gold_offsets.isdisjoint(range(guess.start, guess.end)):
                        mentions.append(guess)
            found.append(mentions)
        return found

    def sentences(self, pseudo: PseudoLabels, settings: LabelSettings) -> list[Sentence]:
        """The sentences to train on. A few gold ones are repeated, or the rest would drown them.

        Args:
            pseudo: What the teacher says of the corpus.
            settings: How often the gold sentences are repeated.
        """
        raw, gold = self._raw_and_gold(pseudo)
        wanted_repeats = int(settings.gold_share * len(raw) / max(len(gold), 1))
        repeats = min(max(wanted_repeats, 1), settings.most_gold_repeats)
        return raw + gold * repeats

    def review(
        self, pseudo: PseudoLabels, settings: LabelSettings, *, budget: int, seed: int
    ) -> list[Sentence]:
        """The sentences of a last round, in which the gold documents outweigh the teacher.

        People check the sentences that have mentions, and a model that learned only those would
        see mentions everywhere. So raw sentences without any make up for that choice.

        Args:
            pseudo: What the teacher says of the corpus.
            settings: How often the gold is repeated, and how much raw text joins it.
            budget: The most words of gold to read, unless there are more to read once.
            seed: Decides which raw sentences join.

        Returns:
            No sentences if there are no gold documents.
        """
        if not any(document.labelled for document in self.documents):
            return []  # before the whole corpus is labelled again
        raw, gold = self._raw_and_gold(pseudo)
        gold_words = sum(sentence.size for sentence in gold)
        if not gold_words:
            return []
        repeats = min(max(budget // gold_words, 1), settings.review_repeats)
        words = repeats * gold_words
        rng = random.Random(seed)
        empty = [sentence for sentence in raw if not sentence.labels]
        excess = min(max(self._enrichment(pseudo) - 1, 0), 1)
        mixed_in = _draw(raw, settings.review_raw_share * words, rng)
        return gold * repeats + mixed_in + _draw(empty, excess * words, rng)

    def _enrichment(self, pseudo: PseudoLabels) -> float:
        """How many times as dense in mentions the gold documents are as the raw text.

        Both are measured by the list and the teacher, so that what those miss does not count.
        """
        mentions = Counter(gold=1, raw=1)  # no count may stay 0
        words = Counter(gold=1, raw=1)
        for index, guessed in enumerate(self._guesses(pseudo)):
            kind = "gold" if self.documents[index].labelled else "raw"
            mentions[kind] += len(guessed)
            words[kind] += len(self.words[index])
        gold_density = mentions["gold"] / words["gold"]
        raw_density = mentions["raw"] / words["raw"]
        return gold_density / raw_density

    def _guesses(self, pseudo: PseudoLabels) -> Iterator[list[Mention]]:
        """Each document's trusted matches and accepted spans, whatever its gold mentions say."""
        for index, (document, words) in enumerate(zip(self.documents, self.words, strict=True)):
            yield combine(
                document,
                words,
                pseudo.accepted[index],
                self._matcher,
                self._trust,
                threshold=0,
                width_bonus=pseudo.width_bonus,
            )

    def _raw_and_gold(self, pseudo: PseudoLabels) -> tuple[list[Sentence], list[Sentence]]:
        """The labelled sentences of the raw text, and those of the gold documents."""
        raw: list[Sentence] = []
        gold: list[Sentence] = []
        for document, words, mentions, doubtful in zip(
            self.documents, self.words, self._mentions(pseudo), pseudo.doubtful, strict=True
        ):
            labels = [Label(mention.start, mention.end, (mention.type,)) for mention in mentions]
            if not _is_complete(document):
                doubts = {Label(span.start, span.end, ()) for span in doubtful}
                doubts.update(self._matches(words))
                labels += _outside(mentions, doubts)
            sentences = labelled_sentences(document, words, labels)
            if document.labelled:
                is_complete = _is_complete(document)
                gold += [sentence._replace(is_complete=is_complete) for sentence in sentences]
            else:
                raw += sentences
        return raw, gold

    def _matches(self, words: Words) -> Iterator[Label]:
        """The matches of listed and gold names. Trusted or not, none may be a negative."""
        for match in self._matcher.find(words):
            if name_key(match.name) == name_key(match.types[0]):  # "disease" is no disease
                continue
            doubted_types = match.types if len(match.types) > 1 else ()
            yield Label(match.start, match.end, doubted_types)
        if self._gold_names.lexicon:
            for match in self._gold_names.find(words):
                yield Label(match.start, match.end, ())


def _outside(mentions: Iterable[Mention], doubts: Iterable[Label]) -> list[Label]:
    """Drop the doubtful spans that lie within a mention. A part of a name is a sure negative."""
    mention_ends = {}  # for each character of a mention
    for mention in mentions:
        for offset in range(mention.start, mention.end):
            mention_ends[offset] = mention.end
    return [doubt for doubt in doubts if doubt.stop > mention_ends.get(doubt.start, 0)]


def _draw(sentences: Sequence[Sentence], words: float, rng: random.Random) -> list[Sentence]:
    """Random sentences, each once at most, until they hold so many words."""
    drawn = []
    for sentence in rng.sample(sentences, len(sentences)):
        if words <= 0:
            break
        drawn.append(sentence)
        words -= sentence.size
    return drawn


def _is_complete(document: Document) -> bool:
    """Whether a document's labels hold all its mentions."""
    return document.labelled and not document.partial


def _offsets(mentions: Iterable[Mention]) -> set[int]:
    """The offset of every character that lies in one of the mentions."""
    offsets: set[int] = set()
    for mention in mentions:
        offsets.update(range(mention.start, mention.end))
    return offsets
