"""What every engine does to a chunk."""

import gzip
import hashlib
import io
import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from importlib.metadata import version
from operator import attrgetter
from typing import Any, NamedTuple

from mentionary.document import Document
from mentionary.formats.documents.mention_table import write_parquet
from mentionary.formats.documents.records import write_records
from mentionary.lexicon import Entry
from mentionary.pipeline import Pipeline

JSONL, GZIPPED, PARQUET = ".jsonl", ".jsonl.gz", ".parquet"


class Tagged(NamedTuple):
    """A tagged chunk, as the content of a file."""

    content: bytes
    documents: int
    mentions: int


@dataclass(frozen=True)
class Tagger:
    """A pipeline, the keywords of its `pipe`, and the kind of file to make of each chunk."""

    pipeline: Pipeline
    options: Mapping[str, Any]
    suffix: str = JSONL

    def __call__(self, documents: Iterable[Document]) -> Tagged:
        tagged = list(self.pipeline.pipe(documents, **self.options))
        file = io.BytesIO()
        (write_parquet if self.suffix == PARQUET else write_records)(tagged, file)
        content = file.getvalue()
        if self.suffix == GZIPPED:
            content = gzip.compress(content, 6, mtime=0)
        return Tagged(content, len(tagged), sum(len(document.mentions) for document in tagged))

    def fingerprint(self) -> str:
        """A hash of everything but the input that can change a result."""
        digest = hashlib.sha256()
        for part in self._parts():
            digest.update(part)
        return digest.hexdigest()

    def _parts(self) -> Iterator[bytes]:
        yield repr((version("mentionary"), sorted(self.options.items()), self.suffix)).encode()
        # What is loaded, not its folder, which may have changed since.
        for stage in (self.pipeline._model.finder, self.pipeline._model.linker):
            files = stage.files()
            yield json.dumps([stage.kind, stage.settings(), sorted(files)], sort_keys=True).encode()
            yield from (files[name] for name in sorted(files))
        # `Lexicon.digest` leaves out pronouns and rulings.
        whole_entry = attrgetter(*(field.name for field in fields(Entry)))
        yield from (repr(whole_entry(entry)).encode() for entry in self.pipeline.lexicon)
