"""The local engine with as many workers as the user asks for."""

from collections.abc import Iterable
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass
from pathlib import Path

from mentionary.engines.tagger import Chunk, Results, Tagger
from mentionary.errors import MentionaryError
from mentionary.utils.workers import in_workers


@dataclass(frozen=True)
class ProcessEngine:
    """The `Engine` that tags in several processes on this machine.

    It reads only two chunks ahead for each, so memory does not grow with the input.

    Attributes:
        workers: How many processes.
    """

    workers: int

    def __call__(self, tagger: Tagger, chunks: Iterable[Chunk], scratch: Path) -> Results:
        """Yield each chunk's key and result. If a worker dies, raise `MentionaryError`."""
        try:
            yield from in_workers(tagger.keyed, chunks, self.workers)
        except BrokenExecutor as error:
            raise MentionaryError(
                "A worker died, perhaps for lack of memory. Run again with fewer --workers."
            ) from error
