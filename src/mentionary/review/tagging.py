"""Tagging an input in which some documents have their mentions already."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter

from mentionary.document import Document
from mentionary.pipeline import Pipeline


def ensure_tagged(
    documents: Iterable[Document], pipeline: Pipeline, *, assertions: bool = True
) -> Iterator[Document]:
    """Yield each document with mentions: the ones that it came with, or else the pipeline's.

    Args:
        documents: Raw or tagged documents.
        pipeline: Tags the raw documents.
        assertions: Whether the pipeline also judges the assertions of their mentions.
    """
    for is_tagged, run in groupby(documents, attrgetter("labelled")):
        if is_tagged:
            yield from run
        else:
            yield from pipeline.pipe(run, assertions=assertions)
