"""A random sample of the input, for `tag --sample`."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import replace

from mentionary.document import Document, as_id
from mentionary.utils.progress import Progress, counted


def sampled(
    documents: Iterable[Document], size: int, seed: int, progress: Progress
) -> Iterator[Document]:
    """Draw documents with equal chances, in one pass (Vitter's algorithm R).

    Args:
        documents: The whole input. Only the sample is held in memory.
        size: How many to draw. A smaller input is taken whole.
        seed: The same seed draws the same sample of the same input.
        progress: Is told how large the input was.

    Yields:
        The sample, in the order of the input. A document with no id gets its number in the input.
    """
    generator = random.Random(seed)
    reservoir: list[tuple[int, Document]] = []
    number = 0
    for number, document in enumerate(documents, 1):
        if number <= size:
            reservoir.append((number, document))
            continue
        place = generator.randrange(number)
        if place < size:
            reservoir[place] = number, document
    progress.note(f"Sampled {len(reservoir):,} of {counted(number, 'document')}, with seed {seed}.")
    for number, document in sorted(reservoir, key=lambda drawn: drawn[0]):
        yield replace(document, id=document.id or as_id(number))
