"""How far the tagging of an upload has come."""

import time
from collections.abc import Sequence
from dataclasses import replace

from mentionary.document import Document
from mentionary.pipeline import Pipeline

_LONG_DOCUMENT_CHARACTERS = 100_000  # over this, the bar would stand still for too long
_TIMED_CHARACTERS = 4000  # from the start of a long document
_MAX_ESTIMATED_SHARE = 0.95  # of a step, so that the bar is never full before the step ends


class Meter:
    """Counts the steps that are done. Within a long document, it estimates by the clock.

    Args:
        documents: All the documents that are to be tagged.
    """

    def __init__(self, documents: Sequence[Document]) -> None:
        self._total_documents = len(documents)
        self._total_characters = _characters(documents)
        self._done_documents = 0
        self._done_characters = 0
        self._step: Sequence[Document] = []
        self._step_start = 0.0
        self._characters_per_second = 0.0

    def start(self, step: Sequence[Document], pipeline: Pipeline) -> None:
        """Note that the last step is done, and the next one begins.

        Args:
            step: The documents that are tagged next. Only the last of them can be long.
            pipeline: Is timed on the opening of a long document.
        """
        self._done_documents += len(self._step)
        self._done_characters += _characters(self._step)
        self._step = step
        self._characters_per_second = 0.0

        last = step[-1]
        if len(last.text) > _LONG_DOCUMENT_CHARACTERS:
            turns = [turn for turn in last.turns if turn.end <= _TIMED_CHARACTERS]
            opening = replace(last, text=last.text[:_TIMED_CHARACTERS], turns=turns, mentions=[])
            before = time.perf_counter()
            pipeline(opening)
            self._step_start = time.perf_counter()
            self._characters_per_second = _TIMED_CHARACTERS / (self._step_start - before)

    def read(self) -> dict[str, float]:
        """How many documents are "done", their "total", and the "share" of the text, up to 1."""
        seconds = time.perf_counter() - self._step_start
        estimate = self._characters_per_second * seconds
        estimate = min(estimate, _MAX_ESTIMATED_SHARE * _characters(self._step))
        share = (self._done_characters + estimate) / max(self._total_characters, 1)
        return {"done": self._done_documents, "total": self._total_documents, "share": share}


def _characters(documents: Sequence[Document]) -> int:
    return sum(len(document.text) for document in documents)
