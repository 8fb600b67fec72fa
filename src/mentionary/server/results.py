"""What the page shows: the documents of one upload or of the server's start, and their counts."""

import asyncio
import secrets
import time
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from dataclasses import asdict
from itertools import tee
from typing import Any

from fastapi import HTTPException

from mentionary.analysis.tally import Tally
from mentionary.component import Finder
from mentionary.document import Document
from mentionary.formats.base.notes import Notes
from mentionary.lexicon import Lexicon
from mentionary.pipeline import Pipeline
from mentionary.review.checking import SentenceQueue
from mentionary.review.questions import gather_questions
from mentionary.review.queue import Review
from mentionary.review.tagging import ensure_tagged
from mentionary.review.trust import Sample
from mentionary.server import limits
from mentionary.server.batching import Batcher
from mentionary.server.messages import for_the_page, warnings_to
from mentionary.server.meter import Meter
from mentionary.server.shown import ShownDocument, ShownDocuments
from mentionary.utils.progress import Progress
from mentionary.view.report import pages_html

_STEP_CHARACTERS = 10_000  # tagged between two reports of progress, while other requests wait
_CATCH_UP_SECONDS = 1.5  # of tagging again, before the page gets an answer
_POLL_SECONDS = 0.05  # between checks for whether the user has made a further change


class Results:
    """The documents of one upload, or of the server's start.

    Args:
        name: What the page calls the documents.
        id: How the page asks for them. By default it is random.
        notes: What has been said about reading them and the lexicon.

    Attributes:
        documents: The documents on show.
        tables: The columns of each table of an upload, by the name of its file.
        meter: The progress of `tag`.
    """

    def __init__(self, name: str, id: str = "", notes: Notes | None = None) -> None:
        self.name = name
        self.id = id or secrets.token_hex(8)
        self.notes = notes or Notes()
        self.documents = ShownDocuments()
        self.tables: dict[str, list[str]] = {}
        self.meter = Meter([])
        self._is_upload = False
        self._finder: Finder | None = None  # which has tagged all documents that are not stale
        self._running_step: asyncio.Task[None] | None = None
        self._cached_counts: tuple[int, dict[str, Any]] | None = None  # by version
        self._cached_sentences: tuple[Pipeline, SentenceQueue] | None = None  # by model

    def keep(self, documents: Iterable[Document], pipeline: Pipeline) -> Iterator[Document]:
        """Take in the text that the server starts with, and hold as much as the page shows.

        Args:
            documents: Raw or tagged documents.
            pipeline: Tags the raw documents.

        Yields:
            Every document with its mentions, held or not.
        """
        self._finder = pipeline.model.finder
        sources, to_tag = tee(documents)
        is_full = False
        for source, document in zip(sources, ensure_tagged(to_tag, pipeline), strict=True):
            if not is_full and not self._has_room_for(document):
                is_full = True
                held = len(self.documents)
                self.notes.warn(f"Only the first {held:,} documents are here. {limits.SHOWN}")
            if not is_full:
                self.documents.append(document, is_given=source.labelled)
            yield document
        self._counts(pipeline.lexicon)  # so that the page need not wait for them

    async def tag(
        self,
        documents: Sequence[Document],
        review: Review,
        batcher: Batcher,
        is_stopped: Callable[[], Awaitable[bool]],
    ) -> bool:
        """Tag and hold an upload, in steps between which the server answers other requests.

        Args:
            documents: The upload.
            review: Has the pipeline, and gets questions about new names and guessed links.
            batcher: Runs the tagging.
            is_stopped: Says before each step whether the user has given up.

        Returns:
            Whether all documents were tagged.
        """
        self._is_upload = True
        self.meter = Meter(documents)
        tagger = await batcher.call(review.tagger)
        self._finder = tagger.model.finder
        tagging_notes = Notes()

        def tag_step(step: Sequence[Document]) -> None:
            self.meter.start(step, tagger)
            # The pipeline would repeat its warning in each step.
            with warnings_to(Notes() if tagging_notes.warnings else tagging_notes):
                for document in tagger.pipe(step):
                    self.documents.append(document)

        def add_questions() -> None:
            tagged = (shown.tagged for shown in self.documents)
            review.ask(gather_questions(tagged, tagger, Progress(), audit=False))

        for step in _steps(enumerate(documents)):
            if await is_stopped():
                return False
            await batcher.call(tag_step, list(step.values()))
        await batcher.call(add_questions)
        self.notes.warnings += tagging_notes.warnings
        return True

    def document(self, number: int, review: Review) -> ShownDocument:
        """One document with every change of `review` in it. An unknown `number` is a 404."""
        if not 0 <= number < len(self.documents):
            raise HTTPException(404, "There is no such document. Reload the page.")
        self.documents.follow(review)
        return self.documents[number]

    def sentences(self, review: Review) -> SentenceQueue:
        """The sentences to check. They are ranked once for each model that `review` has."""
        self.documents.follow(review)
        if self._cached_sentences is not None:
            model, queue = self._cached_sentences
            if model is review.base:
                return queue
        documents = [shown.corrected for shown in self.documents]
        queue = SentenceQueue(documents, review.corrections())
        self._cached_sentences = (review.base, queue)
        return queue

    def sampled(self, sample: Sample) -> list[Document]:
        """The documents with a sentence of the `sample`, as the model and the list tag them."""
        return [shown.tagged for shown in self.documents if shown.digest in sample]

    def trust(self, review: Review) -> str:
        """The score on the sample of `review`, in words. It is "" if no sampled text is here."""
        self.documents.follow(review)
        sample = Sample(review.corrections())
        score = sample.score(self.sampled(sample))
        return str(score) if score.sentences else ""

    async def view(self, review: Review, batcher: Batcher, since: int | None) -> dict[str, Any]:
        """What the page shows, with every change so far in it.

        A call that has nothing newer to tell tags some stale documents again. The page keeps
        calling until `stale` in the answer is 0.

        Args:
            review: Has the changes, and the pipeline that follows them.
            batcher: Runs the tagging.
            since: The version that the page has. With it, only what has changed is sent.
        """
        await asyncio.to_thread(self.documents.follow, review)
        await asyncio.to_thread(self.documents.correct_all)
        if self.documents.is_short or since == self.documents.version:
            await self._catch_up(review, batcher)
        return await asyncio.to_thread(self._view_data, review, since)

    def tag_again(self, review: Review, only: int | None = None) -> None:
        """Tag the most urgent of the stale documents. Run this in the batcher's thread.

        Args:
            review: Has the pipeline.
            only: The number of the one document to tag, if it is stale.
        """
        self.documents.follow(review)
        changes = review.file.decisions
        tagger = review.tagger()
        if tagger.model.finder is not self._finder:  # it has learned, and may find more anywhere
            self._finder = tagger.model.finder
            self.documents.mark_all_stale()

        numbers = self.documents.stale
        if only is not None:
            numbers = [only] if only in numbers else []
        stale = ((number, self.documents[number].original) for number in numbers)
        step = next(_steps(stale), {})
        tagged = dict(zip(step, tagger.pipe(step.values()), strict=True))
        self.documents.take_tagged(tagged, changes)

    async def _catch_up(self, review: Review, batcher: Batcher) -> None:
        """Tag stale documents for a moment. A step that outlasts it is left to the next call."""
        deadline = time.monotonic() + _CATCH_UP_SECONDS
        revision = review.revision
        while time.monotonic() < deadline and review.revision == revision:
            if self._running_step is None:
                if not self.documents.stale:
                    return
                self._running_step = asyncio.create_task(batcher.call(self.tag_again, review))
            step = self._running_step
            await asyncio.wait([step], timeout=_POLL_SECONDS)
            # Another tab's call may have seen this step end, and started the next.
            if step.done() and step is self._running_step:
                self._running_step = None
                step.result()  # which raises the step's error

    def _has_room_for(self, document: Document) -> bool:
        characters = self.documents.characters + len(document.text)
        is_short_enough = characters <= limits.MAX_SHOWN_CHARACTERS
        return is_short_enough and len(self.documents) < limits.MAX_SHOWN_DOCUMENTS

    def _counts(self, lexicon: Lexicon) -> dict[str, Any]:
        version = self.documents.version
        if self._cached_counts is not None:
            counted_version, counts = self._cached_counts
            if counted_version == version:
                return counts
        tally = Tally((shown.corrected for shown in self.documents), lexicon)
        counts = self.documents.renderer.counts(tally)
        self._cached_counts = (version, counts)
        return counts

    def _view_data(self, review: Review, since: int | None) -> dict[str, Any]:
        documents = list(self.documents)
        version = self.documents.version
        data: dict[str, Any] = {
            "version": version,
            "stale": len(self.documents.stale),
            "trust": self.trust(review),
        }
        if since == version:
            return data

        data["counts"] = self._counts(review.base.lexicon)
        if since is not None:
            data["articles"] = changed_articles(enumerate(documents), since)
            return data

        for kind, lines in asdict(self.notes).items():
            # For an upload, the page has controls in place of the command's flags.
            data[kind] = [for_the_page(line) for line in lines] if self._is_upload else lines
        html = "".join(pages_html(shown.html for shown in documents))
        return data | {"id": self.id, "name": self.name, "tables": self.tables, "html": html}


def changed_articles(documents: Iterable[tuple[int, ShownDocument]], since: int) -> dict[int, str]:
    """The HTML of those numbered `documents` that are newer than the version `since`, by number."""
    return {number: shown.html for number, shown in documents if shown.version > since}


def _steps(documents: Iterable[tuple[int, Document]]) -> Iterator[dict[int, Document]]:
    """Group numbered documents into steps that are tagged together."""
    step: dict[int, Document] = {}
    characters = 0
    for number, document in documents:
        step[number] = document
        characters += len(document.text)
        if characters >= _STEP_CHARACTERS:
            yield step
            step = {}
            characters = 0
    if step:
        yield step
