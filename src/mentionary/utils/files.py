"""Writing aside and then renaming, so that a final name never holds half a result."""

import errno
import glob
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from mentionary.errors import MentionaryError


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Write a file or folder under a draft name, and rename it if the block succeeds.

    Args:
        target: The final name. Missing parents are made. What is there is replaced, and hands on
            its permissions.

    Yields:
        The draft's path, beside `target`. A failure removes the draft.

    Raises:
        OSError: If writing or renaming fails. It names `target`, not the draft.
    """
    target = real_path(target)
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.{secrets.token_hex(4)}.part")
    try:
        if target.is_file():
            draft.touch(0o600)  # so that a private file is private while it is written, too
        yield draft
        if target.exists():
            _copy_permissions(target, draft)
        if draft.is_dir() and target.is_dir():
            _swap_folders(draft, target)
        else:
            draft.replace(target)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EFBIG) or error.filename == str(draft):
            error.filename = str(target)  # a failed write names no file, or only the draft
        raise
    finally:
        _remove(draft)


def real_path(path: Path) -> Path:
    """The absolute path with its symbolic links followed. It need not exist.

    Raises:
        OSError: If the links form a loop, for which `Path.resolve` raises `RuntimeError`.
    """
    with suppress(FileNotFoundError):
        path.stat()
    return path.resolve()


def clear_drafts(target: Path) -> None:
    """Delete the drafts of `target` that a killed process left. No other may be writing it."""
    random_part = "[0-9a-f]" * 8
    for draft in target.parent.glob(f".{glob.escape(target.name)}.{random_part}.part"):
        _remove(draft)


def check_outputs(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Check that a command would not write over what it reads, under any name.

    Args:
        outputs: The paths that it will write.
        inputs: The files and folders that it will read.

    Raises:
        MentionaryError: If an output is an input, a file in an input folder, or another output.
    """
    existing_inputs = [path for path in inputs if path.is_file() or path.is_dir()]
    written: set[Path] = set()
    for output in outputs:
        target = real_path(output)
        if target in written or any(_is_within(target, path) for path in existing_inputs):
            raise MentionaryError(f"{output} is in use as an input or output. Choose another file.")
        written.add(target)


def _is_within(target: Path, place: Path) -> bool:
    """Whether `target` exists, and is the file or folder `place` or lies in it, by any name."""
    if not target.exists():
        return False
    return target.samefile(place) or any(parent.samefile(place) for parent in target.parents)


def _copy_permissions(source: Path, draft: Path) -> None:
    shutil.copymode(source, draft)
    if hasattr(os, "chown"):
        with suppress(PermissionError):  # a group that this user is not in
            os.chown(draft, -1, source.stat().st_gid)


def _remove(draft: Path) -> None:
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
