"""The finished chunks of a run, kept beside its output until that is whole."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from filelock import FileLock, Timeout

from mentionary.engines.tagger import Tagged
from mentionary.errors import MentionaryError
from mentionary.utils.files import clear_drafts, staged
from mentionary.utils.progress import logger
from mentionary.write import is_stream


class Part(NamedTuple):
    """A finished chunk on disk."""

    path: Path
    documents: int
    mentions: int


class Checkpoints:
    """A file a chunk. Its name holds the key and the counts, so one rename commits them all."""

    def __init__(self, folder: Path) -> None:
        self.scratch = folder / "scratch"  # for an engine's use, and never resumed from
        shutil.rmtree(self.scratch, ignore_errors=True)
        self.scratch.mkdir()
        self._folder = folder
        self.parts: dict[str, Part] = {}
        for path in folder.glob("*.*.*.tagged"):
            key, documents, mentions, _ = path.name.split(".")
            self.parts[key] = Part(path, int(documents), int(mentions))

    def save(self, key: str, tagged: Tagged) -> Part:
        path = self._folder / f"{key}.{tagged.documents}.{tagged.mentions}.tagged"
        with staged(path) as draft, draft.open("wb") as file:
            file.write(tagged.content)
            file.flush()
            os.fsync(file.fileno())  # or a power cut could leave a short file under this name
        self.parts[key] = Part(path, tagged.documents, tagged.mentions)
        return self.parts[key]


@contextmanager
def checkpoints_for(out: Path) -> Iterator[Checkpoints]:
    """Those of an output. Success deletes them, and so does any end if the output is a stream."""
    if is_stream(out):
        with TemporaryDirectory() as temporary:
            yield Checkpoints(Path(temporary))
        return
    target = out.resolve()
    # Hidden, so that it is not read as input where the output lies in an input folder.
    folder = target.with_name(f".{target.name}.checkpoints")
    folder.mkdir(parents=True, exist_ok=True)
    with _lock(folder, out):
        clear_drafts(target)
        checkpoints = Checkpoints(folder)
        try:
            yield checkpoints
        except BaseException as error:
            if isinstance(error, OSError) and str(error.filename).startswith(str(folder)):
                error.filename = str(out)
            if checkpoints.parts:
                logger.warning("What is tagged stays in %s. Run again to resume.", folder)
            shutil.rmtree(checkpoints.scratch if checkpoints.parts else folder, ignore_errors=True)
            raise
        shutil.rmtree(folder, ignore_errors=True)  # NFS and Windows hold on to the open lock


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
