"""How far the tagging of an upload has come."""

import time
from collections.abc import Sequence
from dataclasses import replace

from mentionary.document import Document
from mentionary.pipeline import Pipeline

_SAMPLE_CHARACTERS, _LONG_CHARACTERS = 4000, 100_000


class Meter:
    """Counts the steps that are done. Within a long document, it goes by the clock.

    Args:
        documents: All that are to be tagged.
    """

    def __init__(self, documents: Sequence[Document]) -> None:
        self._documents, self._characters = len(documents), sum(len(d.text) for d in documents)
        self._done_documents = self._done_characters = 0
        self._step: Sequence[Document] = []
        self._started = self._speed = 0.0  # the speed is in characters a second

    def start(self, step: Sequence[Document], pipeline: Pipeline) -> None:
        """Note that the last step is done. For a long one, time the pipeline on its opening."""
        self._done_documents += len(self._step)
        self._done_characters += sum(len(document.text) for document in self._step)
        self._step, self._speed = step, 0.0
        if len((last := step[-1]).text) > _LONG_CHARACTERS:
            turns = [turn for turn in last.turns if turn.end <= _SAMPLE_CHARACTERS]
            before = time.perf_counter()
            pipeline(replace(last, text=last.text[:_SAMPLE_CHARACTERS], turns=turns, mentions=[]))
            self._started = time.perf_counter()
            self._speed = _SAMPLE_CHARACTERS / (self._started - before)

    def read(self) -> dict[str, float]:
        """The documents that are `done`, their `total`, and the `share` of the text, up to 1."""
        size = sum(len(document.text) for document in self._step)
        guess = min(self._speed * (time.perf_counter() - self._started), 0.95 * size)
        share = (self._done_characters + guess) / max(self._characters, 1)
        return {"done": self._done_documents, "total": self._documents, "share": share}
