"""One run of `tag`, from documents to their output."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from mentionary.document import Document
from mentionary.engines import output
from mentionary.engines.checkpoints import checkpoints_for
from mentionary.engines.chunks import cut
from mentionary.engines.resuming import Engine, tag_here, tag_unfinished
from mentionary.engines.tagger import JSONL, PARQUET, Tagger
from mentionary.pipeline import Pipeline
from mentionary.utils.progress import Progress
from mentionary.write import STDOUT, is_stream, output_format, write_documents

Watch = Callable[[Document], None]


class Job:
    """Where to tag and what to write, which is checked before a model is loaded.

    Args:
        out: With None, nothing is written.
    """

    def __init__(
        self, engine: Engine, out: Path | None, format: str | None, shard_size: int | None
    ) -> None:
        self._engine, self._out, self._shard_size = engine, out, shard_size
        self._place = out or STDOUT
        if shard_size:
            self._suffix = output.shard_suffix(self._place, format)
        else:
            self._suffix, self._format = JSONL, output_format(self._place, format)

    def run(
        self,
        pipeline: Pipeline,
        options: Mapping[str, Any],
        documents: Iterable[Document],
        progress: Progress,
        watch: Watch | None = None,
    ) -> Counter[str]:
        """Tag and write, and count each "document" and "mention".

        Args:
            options: The keywords of `Pipeline.pipe`.
            watch: Called with each tagged document, in order. Not for shards.
        """
        if self._engine is tag_here and is_stream(self._place):
            return self._stream(pipeline.pipe(documents, **options), progress, watch)
        tagger = Tagger(pipeline, options, self._suffix)
        if self._suffix == PARQUET:
            documents = output.numbered(documents)
        chunks = cut(documents, tagger.fingerprint(), self._shard_size)
        with checkpoints_for(self._place) as checkpoints:
            parts = tag_unfinished(self._engine, tagger, chunks, checkpoints, progress)
            if watch:
                for document in output.read_parts(parts):
                    watch(document)
            if self._shard_size:
                output.write_shards(parts, self._place, self._suffix)
            elif self._out:
                output.write_joined(parts, self._out, self._format)
        return Counter(
            document=sum(part.documents for part in parts),
            mention=sum(part.mentions for part in parts),
        )

    def _stream(
        self, tagged: Iterable[Document], progress: Progress, watch: Watch | None
    ) -> Counter[str]:
        """A stream cannot be resumed, so its reader need not wait for the end."""
        counts: Counter[str] = Counter()

        def watched() -> Iterator[Document]:
            for document in tagged:
                if watch:
                    watch(document)
                counts.update(document=1, mention=len(document.mentions))
                progress.advance("Tagging documents", counts["document"])
                yield document

        if self._out:
            write_documents(watched(), self._out, format=self._format)
        else:
            deque(watched(), maxlen=0)
        return counts
