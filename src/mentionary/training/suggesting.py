"""Tagging raw text with the teachers alone, so that names can be suggested before any training."""

from collections.abc import Iterator
from dataclasses import replace

from mentionary.component import LinkOptions
from mentionary.document import Document
from mentionary.training.choices import Preset
from mentionary.training.core.loop import Run
from mentionary.training.data.scan import CorpusScan
from mentionary.training.linking.linker import train_name_linker
from mentionary.training.spans.presets import choose_recipe
from mentionary.training.teachers.discovery import discover


def tag_with_teachers(scan: CorpusScan, encoder: str | None, run: Run) -> Iterator[Document]:
    """Yield a sample of the text with the linked mentions that training would start from.

    Args:
        scan: The audited lexicon and the sample.
        encoder: In place of the default teachers.
        run: The seed, device and progress.

    Raises:
        MentionaryError: If no trusted name matched, or a teacher cannot be loaded.
    """
    recipe = choose_recipe(
        Preset.BALANCED, encoder, is_english=scan.is_english, progress=run.progress
    )
    discovery = discover(scan, recipe.teachers, run)
    corpus, words = discovery.corpus, len(discovery.text)
    if words < scan.audit.usage.words:
        run.progress.note(
            f"The counts are from a sample: {words:,} of {scan.audit.usage.words:,} words."
        )
    linker = train_name_linker(scan, run)
    found = corpus.mentions(discovery.labels.accepted)
    for document, mentions in zip(corpus.documents, found, strict=True):
        tagged = replace(document, mentions=mentions, labelled=True)
        yield replace(tagged, mentions=linker.link(tagged, scan.matcher, LinkOptions()))
