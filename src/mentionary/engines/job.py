"""One run of `tag`, from documents to their output."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mentionary.analysis.dates import DateOrder
from mentionary.analysis.hierarchy import linked_to
from mentionary.audit.silence import found_ids
from mentionary.document import Document
from mentionary.engines import output
from mentionary.engines.field_types import FieldTypes
from mentionary.engines.local import LocalEngine
from mentionary.engines.resuming import Part, checkpoints_for, tag_unfinished
from mentionary.engines.tagger import JSONL, PARQUET, ChunkTagger, Engine
from mentionary.pipeline import Pipeline
from mentionary.utils.progress import Progress
from mentionary.view.report import write_report
from mentionary.write import (
    OF_THE_WHOLE_INPUT,
    STDOUT,
    is_stream,
    named_format,
    open_output,
    output_format,
    write_documents,
)

Watch = Callable[[Document], None]


@dataclass
class Totals:
    """What a run has tagged.

    Attributes:
        documents: How many documents.
        mentions: How many mentions.
        found_ids: The ids of the entries that are mentioned.
    """

    documents: int = 0
    mentions: int = 0
    found_ids: set[str] = field(default_factory=set)


class Job:
    """Where to tag and what to write, which is checked before a model is loaded.

    Args:
        engine: What tags the chunks.
        out: The file or folder to write. With None, nothing is written.
        format: The output format, in place of the guess from the ending of `out`.
        shard_size: Makes `out` a folder of files, each of this many documents. Counts are of the
            whole input and stay one table, so for them it only sets the size of a chunk.
        by: What to group the counts by.
        date_order: The order of day and month, where the dates do not show it.

    Raises:
        MentionaryError: If `out` does not suit the format.
    """

    def __init__(
        self,
        engine: Engine,
        out: Path | None,
        format: str | None,
        shard_size: int | None,
        *,
        by: Sequence[str] = (),
        date_order: DateOrder | None = None,
    ) -> None:
        self._engine = engine
        self._out = out
        self._shard_size = shard_size
        self._by = by
        self._date_order = date_order
        self._place = out or STDOUT
        self._is_sharded = False
        if shard_size and not by:
            self._is_sharded = named_format(self._place, format) not in OF_THE_WHOLE_INPUT
        if self._is_sharded:
            self._suffix = output.shard_suffix(self._place, format)
        else:
            self._suffix = JSONL
            self._format = output_format(self._place, format, is_grouped=bool(by))

    def run(
        self,
        pipeline: Pipeline,
        options: Mapping[str, Any],
        documents: Iterable[Document],
        progress: Progress,
        watch: Watch | None = None,
        trust: Callable[[], str] = str,
    ) -> Totals:
        """Tag and write, resuming an earlier run to the same output.

        Args:
            pipeline: What tags the documents.
            options: The keywords of `Pipeline.pipe`.
            documents: The input, which is read once.
            progress: Told how many documents are done.
            watch: Called with each tagged document, in order. Not for shards.
            trust: For a report: says how far the counts can be trusted, once the input is read.

        Raises:
            MentionaryError: If another run is writing the output, or a worker fails.
        """
        if isinstance(self._engine, LocalEngine) and is_stream(self._place):
            tagged = pipeline.pipe(documents, workers=self._engine.workers, **options)
            return self._stream(tagged, progress, watch, trust)

        tagger = ChunkTagger(pipeline, options, self._suffix)
        if self._suffix == PARQUET:
            documents = output.numbered(documents)
        field_types = FieldTypes()
        chunks = tagger.chunks(field_types.noted(documents), self._shard_size)
        with checkpoints_for(self._place) as checkpoints:
            parts = tag_unfinished(self._engine, tagger, chunks, checkpoints, progress)
            if watch:
                for document in output.read_parts(parts):
                    watch(document)
            if self._is_sharded:
                output.write_shards(parts, self._place, self._suffix)
            elif self._out and self._format == "jsonl":
                output.join_records(parts, self._out)
            elif self._out:
                typed = map(field_types.restored, output.read_parts(parts))
                self._write((linked_to(document, pipeline.lexicon) for document in typed), trust)
            return _totals(parts)

    def _write(self, tagged: Iterable[Document], trust: Callable[[], str]) -> None:
        if self._format == "html":
            with open_output(self._place) as file:
                write_report(tagged, file, trust=trust)
        else:
            write_documents(
                tagged, self._place, format=self._format, by=self._by, date_order=self._date_order
            )

    def _stream(
        self,
        tagged: Iterable[Document],
        progress: Progress,
        watch: Watch | None,
        trust: Callable[[], str],
    ) -> Totals:
        """Write each document as it is tagged. A stream cannot be resumed, so nothing is kept."""
        totals = Totals()

        def watched() -> Iterator[Document]:
            for document in tagged:
                if watch:
                    watch(document)
                totals.documents += 1
                totals.mentions += len(document.mentions)
                totals.found_ids |= found_ids(document)
                progress.advance("Tagging documents", totals.documents)
                yield document

        if self._out:
            self._write(watched(), trust)
        else:
            for _ in watched():
                pass
        return totals


def _totals(parts: Iterable[Part]) -> Totals:
    totals = Totals()
    for part in parts:
        totals.documents += part.documents
        totals.mentions += part.mentions
        totals.found_ids.update(part.found_ids())
    return totals
