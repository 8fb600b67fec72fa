"""The engine that tags on this machine."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from mentionary.engines.tagger import Chunk, ChunkTagger, Results, Tagged
from mentionary.pipeline import workers_on
from mentionary.utils.workers import spread


@dataclass(frozen=True)
class LocalEngine:
    """The default `Engine`. It reads two chunks ahead for each worker, so memory stays flat.

    Attributes:
        workers: How many processes tag, as for `Pipeline.pipe`.
    """

    workers: int | None = None

    def __call__(self, tagger: ChunkTagger, chunks: Iterable[Chunk], scratch: Path) -> Results:
        """Yield each chunk's key and result. If a worker dies, raise `MentionaryError`."""
        workers = workers_on(tagger.pipeline.device, self.workers)
        return spread(partial(_key_and_result, tagger), chunks, workers)


def _key_and_result(tagger: ChunkTagger, chunk: Chunk) -> Iterator[tuple[str, Tagged]]:
    yield chunk.key, tagger(chunk.documents)
