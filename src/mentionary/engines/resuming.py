"""Giving an engine the chunks that no earlier run has finished."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from pathlib import Path

from mentionary.engines.checkpoints import Checkpoints, Part
from mentionary.engines.chunks import Chunk
from mentionary.engines.tagger import Tagged, Tagger
from mentionary.utils.progress import Progress, counted

Results = Generator[tuple[str, Tagged], None, None]
# Given a scratch folder, it yields each chunk's key and result, in any order.
Engine = Callable[[Tagger, Iterable[Chunk], Path], Results]


def tag_here(tagger: Tagger, chunks: Iterable[Chunk], scratch: Path) -> Results:
    """The local engine, in the command's own process."""
    return ((chunk.key, tagger(chunk.documents)) for chunk in chunks)


def tag_unfinished(
    engine: Engine,
    tagger: Tagger,
    chunks: Iterable[Chunk],
    checkpoints: Checkpoints,
    progress: Progress,
) -> list[Part]:
    """The part of every chunk, in order. Going by key, none can be missed or come out twice."""
    keys: list[str] = []
    earlier = dict(checkpoints.parts)
    resumed = tagged = 0

    def unfinished() -> Iterator[Chunk]:
        nonlocal resumed
        for chunk in chunks:
            keys.append(chunk.key)
            if chunk.key in earlier:
                resumed += len(chunk.documents)
                progress.advance("Tagging documents", resumed + tagged)
            else:
                yield chunk

    with closing(engine(tagger, unfinished(), checkpoints.scratch)) as results:
        for key, result in results:
            tagged += checkpoints.save(key, result).documents
            progress.advance("Tagging documents", resumed + tagged)
    if resumed:
        progress.note(f"Resumed: an earlier run had tagged {counted(resumed, 'document')}.")
    elif earlier:
        progress.note("Started afresh: an earlier run had another model, lexicon, flags or input.")
    return [checkpoints.parts[key] for key in keys]
