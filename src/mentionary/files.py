"""Writing aside and then renaming, so that a final name never holds half a result."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Yield a path at which to make a file or folder. On success it replaces `target`."""
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.{secrets.token_hex(4)}.part")
    try:
        yield draft
        if draft.is_dir() and target.is_dir():
            _swap_folders(draft, target)
        else:
            draft.replace(target)
    finally:
        if draft.is_dir():
            shutil.rmtree(draft)
        else:
            draft.unlink(missing_ok=True)


def _swap_folders(draft: Path, target: Path) -> None:
    """A folder cannot be renamed over another, so the old one steps aside first."""
    previous = target.rename(draft.with_suffix(".old"))
    try:
        draft.rename(target)
    except BaseException:
        previous.rename(target)
        raise
    shutil.rmtree(previous)
