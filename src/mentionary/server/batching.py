"""One thread that tags, for all requests together."""

import asyncio
import re
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, TypeVar

from mentionary.component import Finder
from mentionary.document import Document
from mentionary.errors import MentionaryError
from mentionary.formats.base.notes import Notes
from mentionary.pipeline import Pipeline
from mentionary.server.messages import warnings_to

_SURROGATE = re.compile("[\ud800-\udfff]")  # JSON can carry one, and UTF-8 cannot
_T = TypeVar("_T")


@dataclass(frozen=True)
class _Job:
    """One request's documents, its options for `Pipeline.pipe`, and where its outcome goes."""

    documents: list[Document]
    notes: Notes
    options: dict[str, Any]
    result: Future[list[Document]] = field(default_factory=Future)

    @property
    def characters(self) -> int:
        return sum(len(document.text) for document in self.documents)


class Batcher:
    """Tags in one thread. Requests that arrive while a batch runs make up the next batch.

    So a lone request never waits, and many requests share the cost of running the model.

    Args:
        pipeline: Gives the pipeline for each batch.
    """

    def __init__(self, pipeline: Callable[[], Pipeline]) -> None:
        self._pipeline = pipeline
        self._waiting: deque[_Job] = deque()
        self._thread = ThreadPoolExecutor(1)

    async def tag(self, documents: list[Document], notes: Notes, **options: Any) -> list[Document]:
        """Tag documents as `Pipeline.pipe` would, with its errors.

        Args:
            documents: The documents of one request.
            notes: Gets the warnings about these documents.
            **options: The keywords of `Pipeline.pipe`.
        """
        check_encodable(documents)
        job = _Job(documents, notes, options)
        self._waiting.append(job)
        self._thread.submit(self._run_next_batch)
        return await asyncio.wrap_future(job.result)

    async def call(self, work: Callable[..., _T], *arguments: Any) -> _T:
        """Await `work(*arguments)`, run in the tagging thread when its turn comes."""
        return await asyncio.wrap_future(self._thread.submit(work, *arguments))

    def wait_for(self, work: Callable[..., _T], *arguments: Any) -> _T:
        """Block until `work(*arguments)` has run in the tagging thread, and return its result."""
        return self._thread.submit(work, *arguments).result()

    def _run_next_batch(self) -> None:
        """This is called once for each job, and often finds that an earlier batch had the job."""
        batch: list[_Job] = []
        room = Finder.characters_at_once
        while self._waiting:
            job = self._waiting[0]
            if batch and (job.characters > room or job.options != batch[0].options):
                break
            self._waiting.popleft()
            if job.result.set_running_or_notify_cancel():
                batch.append(job)
                room -= job.characters
        if batch:
            self._run(batch)

    def _run(self, batch: list[_Job]) -> None:
        """An error or a warning must reach only its own request, so then each job runs alone."""
        documents = []
        for job in batch:
            documents += job.documents
        notes = Notes()
        try:
            pipeline = self._pipeline()
            with warnings_to(notes):
                tagged = list(pipeline.pipe(documents, **batch[0].options))
        except Exception as error:
            if len(batch) == 1:
                batch[0].result.set_exception(error)
            else:
                self._run_each_alone(batch)
            return
        if notes.warnings and len(batch) > 1:
            self._run_each_alone(batch)
            return

        remaining = iter(tagged)
        for job in batch:
            job.notes.warnings += notes.warnings
            job.result.set_result(list(islice(remaining, len(job.documents))))

    def _run_each_alone(self, batch: list[_Job]) -> None:
        for job in batch:
            self._run([job])


def check_encodable(documents: list[Document]) -> None:
    """Raise `MentionaryError` if one of the `documents` has half an emoji, which no model takes."""
    for number, document in enumerate(documents, 1):
        texts = [document.text]
        for turn in document.turns:
            texts += turn.speakers
        if any(_SURROGATE.search(text) for text in texts):
            raise MentionaryError(f"Text {number} has half of a surrogate pair. Remove it.")
