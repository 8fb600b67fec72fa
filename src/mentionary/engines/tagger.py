"""What every engine shares: the chunk of documents that is its unit of work, and how to tag one."""

import gzip
import hashlib
import io
import json
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from importlib.metadata import version
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

from mentionary.audit.silence import found_ids
from mentionary.component import Component
from mentionary.document import Document
from mentionary.formats.documents.mention_table import write_parquet_shard
from mentionary.formats.documents.records import from_record, to_line, write_records
from mentionary.lexicon import Entry
from mentionary.pipeline import Pipeline, group_characters
from mentionary.utils.chunks import chunked

JSONL = ".jsonl"
GZIPPED = ".jsonl.gz"
PARQUET = ".parquet"
_MOST_DOCUMENTS = 16_384  # in a chunk, however short they are


class Chunk(NamedTuple):
    """Consecutive documents to tag.

    Attributes:
        key: The chunk's place in the input, and a hash of all that decides its result.
        documents: The documents.
        records: The documents as JSON Lines, to send to another machine.
    """

    key: str
    documents: list[Document]
    records: bytes


class Tagged(NamedTuple):
    """A tagged chunk.

    Attributes:
        content: The bytes of its file.
        documents: How many documents it holds.
        mentions: How many mentions it holds.
        found_ids: The ids of the entries that are mentioned.
    """

    content: bytes
    documents: int
    mentions: int
    found_ids: list[str]


@dataclass(frozen=True)
class ChunkTagger:
    """Turns a chunk's documents into a file's content. It can be pickled for a worker.

    Attributes:
        pipeline: What tags the documents.
        options: The keywords of `Pipeline.pipe`.
        suffix: The kind of file to make: `JSONL`, `GZIPPED` or `PARQUET`.
    """

    pipeline: Pipeline
    options: Mapping[str, Any]
    suffix: str = JSONL

    def __call__(self, documents: Iterable[Document]) -> Tagged:
        """Tag the documents of one chunk, and encode the result."""
        # The engine shares out the chunks, so the pipeline starts no workers.
        tagged = list(self.pipeline.pipe(documents, workers=1, **self.options))
        file = io.BytesIO()
        if self.suffix == PARQUET:
            write_parquet_shard(tagged, file)
        else:
            write_records(tagged, file)
        content = file.getvalue()
        if self.suffix == GZIPPED:
            content = gzip.compress(content, 6, mtime=0)

        mentions = 0
        ids: set[str] = set()
        for document in tagged:
            mentions += len(document.mentions)
            ids |= found_ids(document)
        return Tagged(content, len(tagged), mentions, sorted(ids))

    def chunks(self, documents: Iterable[Document], size: int | None) -> Iterator[Chunk]:
        """Cut the input lazily. The same input is always cut the same way.

        Args:
            documents: The input.
            size: The documents in a chunk. With None, a chunk has as much text as the pipeline
                tags at once, so that a kill loses no more than it must.
        """
        fingerprint = self.fingerprint().encode()
        groups = chunked(
            documents,
            size or _MOST_DOCUMENTS,
            size=lambda document: 0 if size else len(document.text),
            full_at=group_characters(self.pipeline),
            flush_on_error=False,  # a chunk that is cut short could never be resumed
        )
        for number, group in enumerate(groups):
            records = b"".join(map(to_line, group))
            digest = hashlib.sha256(fingerprint + records).hexdigest()
            yield Chunk(f"{number:06}-{digest[:32]}", group, records)

    def fingerprint(self) -> str:
        """A hash of everything but the input that can change a result."""
        digest = hashlib.sha256()
        for piece in self._all_that_decides():
            digest.update(piece)
        return digest.hexdigest()

    def _all_that_decides(self) -> Iterator[bytes]:
        options = sorted(self.options.items())
        yield repr((version("mentionary"), options, self.suffix, self.pipeline.device)).encode()
        # The model as it is loaded, and not its folder, which may have changed since.
        yield from _stored_content(self.pipeline.model.finder)
        yield from _stored_content(self.pipeline.model.linker)
        yield repr(self.pipeline.correction).encode()
        # `Lexicon.digest` leaves out pronouns and overrides, so every field is read here.
        field_names = [field.name for field in fields(Entry)]
        all_fields = attrgetter(*field_names)
        for entry in self.pipeline.lexicon:
            yield repr(all_fields(entry)).encode()


def _stored_content(component: Component) -> Iterator[bytes]:
    """All that a model folder would store of a component, and of the components in it."""
    files = component.files()
    parts = component.parts()
    outline = [component.kind, component.settings(), sorted(files), sorted(parts)]
    yield json.dumps(outline, sort_keys=True).encode()
    for name in sorted(files):
        yield files[name]
    for name in sorted(parts):
        yield from _stored_content(parts[name])


Results = Generator[tuple[str, Tagged], None, None]
# Given a scratch folder, an engine yields each chunk's key and result, in any order.
Engine = Callable[[ChunkTagger, Iterable[Chunk], Path], Results]


def parse_records(records: bytes) -> Iterator[Document]:
    """Read JSON Lines that a run wrote, without the limit on the length of a user's lines."""
    for line in records.splitlines():
        yield from_record(json.loads(line))
