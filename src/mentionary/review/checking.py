"""Checking whole sentences: which comes next, and the checked ones as labelled records."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Literal, NamedTuple

from mentionary.analysis.subjects import is_reference
from mentionary.document import Document
from mentionary.review.changes import CheckedPassage, overlaps, text_digest
from mentionary.review.corrections import Corrections
from mentionary.review.ordering import most_instructive
from mentionary.review.trust import MIN_SENTENCES
from mentionary.text.sentences import short_sentences
from mentionary.text.words import split_words

Purpose = Literal["check", "sample"]
_SAMPLE_SHARE = 1 / 3  # of a short text's sentences, which leaves the rest to train on
_MAX_QUEUE_LENGTH = 2000  # sentences of each purpose: more than anyone checks
_MAX_RANKED = 5000  # sentences, drawn at random from a longer text so that ranking is quick
# Sentences to train on for each sampled one, once the sample gives a score. Until then it is 1.
_TRAINING_PER_SAMPLED = 2


class SentenceLocation(NamedTuple):
    """Where a sentence stands: the number of its document, from 0, and its offsets there."""

    number: int
    start: int
    end: int


class SentenceQueue:
    """Offers by turns a sentence that teaches much, and a sentence of a random sample.

    The sample's order follows from a hash of each sentence's place. So a restart keeps the order,
    and the model has no influence on it.

    Args:
        documents: The tagged text.
        corrections: The user's changes, with the sentences that are checked already.
    """

    def __init__(self, documents: Sequence[Document], corrections: Corrections) -> None:
        self._texts = [document.text for document in documents]
        self._digests = [text_digest(text) for text in self._texts]

        sentences = []
        for number, document in enumerate(documents):
            for start, end in _sentence_offsets(document):
                sentences.append(SentenceLocation(number, start, end))
        sentences.sort(key=self._shuffle_key)

        sample_size = min(round(_SAMPLE_SHARE * len(sentences)), _MAX_QUEUE_LENGTH)
        self._sample_queue = sentences[:sample_size]
        self._sampled = set(self._sample_queue)
        self._training_queue = self._rank(sentences[sample_size:], documents, corrections)

    def passage(self, document: Document, sentence: SentenceLocation) -> CheckedPassage:
        """The passage that confirming a `sentence` would store, as its `document` is now marked."""
        purpose: Purpose = "sample" if sentence in self._sampled else "check"
        return CheckedPassage.of(purpose, document, sentence.start, sentence.end)

    def next(
        self, corrections: Corrections, skipped: Collection[SentenceLocation]
    ) -> SentenceLocation | None:
        """The sentence to check now, or None if none is left.

        Args:
            corrections: The user's changes so far.
            skipped: Sentences that the user has passed over.
        """
        for_training = list(corrections.checked("check"))
        in_sample = list(corrections.checked("sample"))
        checked_by_digest = _by_digest(for_training + in_sample)

        if _is_turn_of_sample(len(for_training), len(in_sample)):
            queue = self._sample_queue + self._training_queue
        else:
            queue = self._training_queue + self._sample_queue
        for sentence in queue:
            checked = checked_by_digest[self._digests[sentence.number]]
            is_checked = any(overlaps(passage, sentence.start, sentence.end) for passage in checked)
            if not is_checked and sentence not in skipped:
                return sentence
        return None

    def _rank(
        self,
        sentences: list[SentenceLocation],
        documents: Sequence[Document],
        corrections: Corrections,
    ) -> list[SentenceLocation]:
        """The sentences to train on, the most instructive first. None repeats a sampled one."""
        sampled_texts = {self._text(sentence) for sentence in self._sample_queue}
        unseen = (sentence for sentence in sentences if self._text(sentence) not in sampled_texts)
        candidates = list(islice(unseen, _MAX_RANKED))

        marked = []
        for sentence in candidates:
            passage = self.passage(documents[sentence.number], sentence)
            marked.append(_as_document(passage))
        done = [_as_document(passage) for passage in corrections.checked("check")]
        ranking = islice(most_instructive(marked, done), _MAX_QUEUE_LENGTH)
        return [candidates[index] for index in ranking]

    def _text(self, sentence: SentenceLocation) -> str:
        return self._texts[sentence.number][sentence.start : sentence.end]

    def _shuffle_key(self, sentence: SentenceLocation) -> bytes:
        place = f"{self._digests[sentence.number]} {sentence.start}"
        return hashlib.blake2s(place.encode(), digest_size=8).digest()


def checked_records(
    corrections: Corrections, purpose: Purpose, types: Collection[str] | None = None
) -> Iterator[Document]:
    """Yield checked sentences as `train --labels` and `evaluate` read them, without pronouns.

    Args:
        corrections: The user's changes.
        purpose: "check" for the sentences to train on, or "sample" for the random sample. A
            sentence that has the text of a sampled one is never trained on.
        types: The types of the mentions to keep. By default, all.
    """
    sampled_texts = {passage.text for passage in corrections.checked("sample")}
    picked = "random" if purpose == "sample" else "queue"
    for passage in corrections.checked(purpose):
        if purpose == "check" and passage.text in sampled_texts:
            continue
        sentence = _as_document(passage)
        names = [mention for mention in sentence.mentions if not is_reference(mention)]
        if types is not None:
            names = [mention for mention in names if mention.type in types]
        yield replace(sentence, mentions=names, meta={"picked": picked})


def without_sample(documents: Iterable[Document], corrections: Corrections) -> Iterator[Document]:
    """Yield the raw text of documents, with a blank line in place of each sampled sentence.

    Args:
        documents: The text to train on.
        corrections: The user's changes, with the sample.
    """
    sample = list(corrections.checked("sample"))
    sampled_texts = {passage.text for passage in sample}
    sample_by_digest = _by_digest(sample)
    for document in documents:
        text = document.text
        cuts = {(passage.start, passage.end) for passage in sample_by_digest[text_digest(text)]}
        # A sampled sentence may also stand in other places.
        for start, end in _sentence_offsets(document):
            if text[start:end] in sampled_texts:
                cuts.add((start, end))

        pieces = []
        offset = 0
        for start, end in sorted(cuts):
            pieces.append(text[offset:start])
            offset = max(offset, end)
        pieces.append(text[offset:])
        yield Document("\n\n".join(pieces), id=document.id)


def _is_turn_of_sample(training_count: int, sample_count: int) -> bool:
    """Whether enough sentences to train on are checked for the next to come from the sample."""
    early_count = min(sample_count, MIN_SENTENCES)
    late_count = sample_count - early_count
    return training_count > early_count + late_count * _TRAINING_PER_SAMPLED


def _as_document(passage: CheckedPassage) -> Document:
    """A passage as a labelled document of its own, whose offsets start at 0."""
    mentions = []
    for span in passage.mentions:
        start = span.start - passage.start
        end = span.end - passage.start
        mentions.append(replace(passage.mention(span), start=start, end=end))
    document_id = f"{passage.document}:{passage.start}"
    return Document(passage.text, id=document_id, mentions=mentions, labelled=True)


def _by_digest(passages: Iterable[CheckedPassage]) -> defaultdict[str, list[CheckedPassage]]:
    by_digest = defaultdict(list)
    for passage in passages:
        by_digest[passage.document].append(passage)
    return by_digest


def _sentence_offsets(document: Document) -> Iterator[tuple[int, int]]:
    words = split_words(document.text)
    for sentence in short_sentences(words, document.turns):
        yield words.offsets(sentence.start, sentence.stop)
