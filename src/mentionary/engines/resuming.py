"""Keeping a run's finished chunks beside its output, so that a later run tags only the rest."""

import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from filelock import FileLock, Timeout

from mentionary.engines.tagger import Chunk, ChunkTagger, Engine, Tagged
from mentionary.errors import MentionaryError
from mentionary.utils.files import clear_drafts, real_path, staged
from mentionary.utils.progress import Progress, counted, logger
from mentionary.write import is_stream


class Part(NamedTuple):
    """A finished chunk on disk, and how many documents and mentions it holds."""

    path: Path
    documents: int
    mentions: int

    def found_ids(self) -> list[str]:
        """The ids of the entries that its documents mention."""
        ids: list[str] = json.loads(self.path.with_suffix(".found").read_bytes())
        return ids


class Checkpoints:
    """A folder with a file for each finished chunk.

    A file's name holds the chunk's key and counts, so one rename commits them all.

    Attributes:
        parts: The finished chunks by key, from this run and from earlier ones.
        scratch: An empty folder for an engine's use, which is never resumed from.
    """

    def __init__(self, folder: Path) -> None:
        self.scratch = folder / "scratch"
        shutil.rmtree(self.scratch, ignore_errors=True)
        self.scratch.mkdir()
        self._folder = folder
        self.parts: dict[str, Part] = {}
        for path in folder.glob("*.*.*.tagged"):
            key, documents, mentions, _ = path.name.split(".")
            if path.with_suffix(".found").exists():
                self.parts[key] = Part(path, int(documents), int(mentions))

    def save(self, key: str, tagged: Tagged) -> Part:
        """Store the result of the chunk with this key, so that it outlasts a kill."""
        path = self._folder / f"{key}.{tagged.documents}.{tagged.mentions}.tagged"
        _write_durably(path.with_suffix(".found"), json.dumps(tagged.found_ids).encode())
        _write_durably(path, tagged.content)
        self.parts[key] = Part(path, tagged.documents, tagged.mentions)
        return self.parts[key]


@contextmanager
def checkpoints_for(out: Path) -> Iterator[Checkpoints]:
    """Open and lock the checkpoints of the output `out`.

    They are deleted when the block succeeds. If the output is a stream, they are always deleted.

    Raises:
        MentionaryError: If another run is writing this output.
    """
    if is_stream(out):
        with TemporaryDirectory() as temporary:
            yield Checkpoints(Path(temporary))
        return
    target = real_path(out)
    # Hidden, so that it is not read as input where the output lies in an input folder.
    folder = target.with_name(f".{target.name}.checkpoints")
    folder.mkdir(0o700, parents=True, exist_ok=True)  # since the output may be private
    with _lock(folder, out):
        clear_drafts(target)
        checkpoints = Checkpoints(folder)
        try:
            yield checkpoints
        except BaseException as error:
            if isinstance(error, OSError) and str(error.filename).startswith(str(folder)):
                error.filename = str(out)  # the user knows the output, and not the hidden folder
            if checkpoints.parts:
                logger.warning("What is tagged stays in %s. Run again to resume.", folder)
                shutil.rmtree(checkpoints.scratch, ignore_errors=True)
            else:
                shutil.rmtree(folder, ignore_errors=True)
            raise
        shutil.rmtree(folder, ignore_errors=True)  # NFS and Windows hold on to the open lock


def tag_unfinished(
    engine: Engine,
    tagger: ChunkTagger,
    chunks: Iterable[Chunk],
    checkpoints: Checkpoints,
    progress: Progress,
) -> list[Part]:
    """Have an engine tag the chunks that the checkpoints lack, and save each result there.

    Args:
        engine: Shares out the chunks.
        tagger: Tags one chunk.
        chunks: The whole input.
        checkpoints: The finished chunks.
        progress: Is told how many documents are done, and whether the run resumed.

    Returns:
        The part of every chunk, in order. Parts are found by key, so none is missed or repeated.
    """
    keys: list[str] = []
    earlier = dict(checkpoints.parts)
    resumed = 0
    tagged = 0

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


def _write_durably(path: Path, content: bytes) -> None:
    with staged(path) as draft, draft.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())  # or a power cut could leave a short file under this name


@contextmanager
def _lock(folder: Path, out: Path) -> Iterator[None]:
    try:
        held = FileLock(folder / "lock").acquire(blocking=False)
    except Timeout:
        raise MentionaryError(
            f"Another run is writing {out}. Wait for it, or choose another --out."
        ) from None
    with held:
        yield
