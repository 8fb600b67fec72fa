"""The model folder: a manifest, the lexicon as a table, the components' files and a card."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mentionary.component import Component, Finder, Linker
from mentionary.errors import MentionaryError
from mentionary.formats.lexicon.files import lexicon_lines, read_lexicon
from mentionary.lexicon import Lexicon
from mentionary.lexicon.matching import Matcher
from mentionary.storage.card import model_card
from mentionary.storage.kinds import COMPONENTS
from mentionary.storage.manifest import CARD, DAMAGE, KEYS, LEXICON, MANIFEST, model_files
from mentionary.storage.migrations import FORMAT_VERSION, migrate
from mentionary.text.normalisation import NORMALISATION_VERSION
from mentionary.utils.files import staged
from mentionary.utils.progress import logger


@dataclass(frozen=True)
class Model:
    """All that a folder holds.

    Attributes:
        finder: The stage that marks typed spans.
        linker: The stage that ties them to entries.
        matcher: The lexicon, indexed for lookup.
        training: Facts for the model card. They change no result.
    """

    finder: Finder
    linker: Linker
    matcher: Matcher
    training: Mapping[str, Any]

    def __post_init__(self) -> None:
        if self.linker.languages:  # lookup then need not detect the language of each text
            object.__setattr__(self, "matcher", self.matcher.in_languages(self.linker.languages))


def check_destination(folder: Path, *, overwrite: bool) -> None:
    """Check that saving a model to a folder would lose nothing.

    Args:
        folder: Where the model is to go. It need not exist.
        overwrite: Whether a model that is there may be replaced.

    Raises:
        MentionaryError: If it holds a model that may not be replaced, or any other file.
    """
    is_empty = folder.is_dir() and not any(folder.iterdir())
    if is_empty or not folder.exists():
        return
    if not (folder / MANIFEST).is_file():
        raise MentionaryError(f"{folder} exists and is not a model. Choose another folder.")
    if not overwrite:
        raise MentionaryError(
            f"{folder} already holds a model. Choose another folder, or replace it with "
            "--overwrite (overwrite=True in Python)."
        )
    present = {path.name for path in folder.iterdir()}
    others = present - model_files(folder) - {".DS_Store"}
    if others:
        raise MentionaryError(f"{folder} also holds {min(others)}, which would be lost. Move it.")


def save_model(model: Model, folder: Path, *, overwrite: bool) -> None:
    """Write a model folder aside and then rename it, so that a failure leaves what was there.

    Args:
        model: What to save.
        folder: Where it goes.
        overwrite: Whether a model that is there may be replaced.

    Raises:
        MentionaryError: If the folder holds a model that may not be replaced, or other files.
        OSError: If the folder cannot be written.
    """
    check_destination(folder, overwrite=overwrite)
    lexicon = model.matcher.lexicon
    with staged(folder) as draft:
        draft.mkdir()
        manifest = {
            "format_version": FORMAT_VERSION,
            "finder": _save_component(model.finder, draft),
            "linker": _save_component(model.linker, draft),
            "training": dict(model.training),
        }
        _write(draft / MANIFEST, [json.dumps(manifest, indent=2, ensure_ascii=False), "\n"])
        _write(draft / LEXICON, lexicon_lines(lexicon))
        _write(draft / CARD, [model_card(lexicon, model.training)])
        keys = "\n".join(model.matcher.keys)
        _write(draft / KEYS, [_keys_stamp(lexicon, keys), "\n", keys])


def load_model(folder: Path) -> Model:
    """Read a model folder of this or an earlier format. Nothing in it is unpickled or executed.

    Args:
        folder: What `save_model` wrote. Its lexicon may have been edited since.

    Raises:
        MentionaryError: If it is no model, is from a later release, or is damaged, as when a file
            does not match its checksum.
    """
    if not folder.is_dir():
        raise MentionaryError(f"{folder} is no folder. Give the folder that training wrote.")
    if not (folder / MANIFEST).is_file():
        raise MentionaryError(f"{folder} is not a model: it has no {MANIFEST}.")
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        version = _format_version(manifest, folder)
        finder = _load_component(manifest["finder"], folder, version)
        linker = _load_component(manifest["linker"], folder, version)
        if not (isinstance(finder, Finder) and isinstance(linker, Linker)):
            raise TypeError(f"{MANIFEST} names no finder or no linker")
        training = dict(manifest["training"])
        table = (folder / LEXICON).read_bytes()
        if not table.strip() or table.endswith(b"\0\0\0"):
            raise ValueError(f"{LEXICON} is empty, or filled with zeros")
    except DAMAGE as error:
        problem = f"{MANIFEST} lacks {error}" if isinstance(error, KeyError) else error
        raise MentionaryError(
            f"The model in {folder} is damaged: {problem}. Copy it again, or train it again."
        ) from error
    matcher = _load_matcher(folder, table)
    return Model(finder.for_lexicon(matcher), linker.for_lexicon(matcher), matcher, training)


def _format_version(manifest: Mapping[str, Any], folder: Path) -> int:
    """The format of a folder, which must be one that this release reads."""
    version: int = manifest["format_version"]
    if version > FORMAT_VERSION:
        raise MentionaryError(
            f"{folder} has format version {version}, and this Mentionary reads up to "
            f"{FORMAT_VERSION}. Upgrade Mentionary."
        )
    if version < 1:
        raise ValueError(f"{MANIFEST} has the format version {version}")
    return version


def _save_component(component: Component, folder: Path, prefix: str = "") -> dict[str, Any]:
    """Write a component's files, with `prefix` before their names. Returns its manifest entry."""
    checksums = {}
    for name, content in component.files().items():
        path = folder / f"{prefix}{name}"
        if path.exists() and path.read_bytes() != content:
            raise ValueError(f"Two components give different files the name {path.name}.")
        path.write_bytes(content)
        checksums[path.name] = hashlib.sha256(content).hexdigest()
    entry = {"kind": component.kind, "settings": component.settings(), "files": checksums}
    parts = {}
    for name, part in component.parts().items():
        parts[name] = _save_component(part, folder, f"{prefix}{name}-")
    if parts:
        entry["parts"] = parts
    return entry


def _load_component(
    entry: Mapping[str, Any], folder: Path, version: int, prefix: str = ""
) -> Component:
    """Restore a component from its manifest entry. Its files have `prefix` before their names."""
    kind = entry["kind"]
    classes = {component.kind: component for component in COMPONENTS}
    if kind not in classes:
        raise MentionaryError(
            f"{folder} has a part of the unknown kind {kind!r}. Upgrade Mentionary."
        )

    files = {}
    for name, checksum in entry["files"].items():
        path = folder / Path(name).name
        content = path.read_bytes()
        if hashlib.sha256(content).hexdigest() != checksum:
            raise ValueError(f"{path} does not match its checksum")
        files[name.removeprefix(prefix)] = content

    settings = dict(entry["settings"])
    migrate(kind, version, settings, files)
    threshold = settings.get("threshold", 0)
    if not isinstance(threshold, int | float):
        raise TypeError(f"the threshold in {MANIFEST} is {threshold!r}, and no number")
    for name, part in entry.get("parts", {}).items():
        settings[name] = _load_component(part, folder, version, f"{prefix}{name}-")
    return classes[kind].restore(settings, files)


def _keys_stamp(lexicon: Lexicon, keys: str) -> str:
    """Ties the cached lookup keys to their content, the lexicon and the normalisation rules."""
    keys_digest = hashlib.sha256(keys.encode()).hexdigest()
    return f"{lexicon.digest} {NORMALISATION_VERSION} {keys_digest}"


def _load_matcher(folder: Path, table: bytes) -> Matcher:
    """Index the folder's lexicon, whose content is `table`. It may be edited, but not cut short."""
    has_entries = len(table.strip().splitlines()) > 1
    lexicon = read_lexicon(folder / LEXICON) if has_entries else Lexicon([])
    try:
        stamp, _, cached = (folder / KEYS).read_text(encoding="utf-8").partition("\n")
    except (OSError, ValueError):
        return Matcher(lexicon)
    saved_keys = cached.split("\n") if cached else []
    if lexicon and stamp == _keys_stamp(lexicon, cached):
        return Matcher(lexicon, saved_keys)

    matcher = Matcher(lexicon)
    _check_not_cut_short(folder, table, matcher.keys, saved_keys)
    return matcher


def _check_not_cut_short(
    folder: Path, table: bytes, keys: Sequence[str], saved_keys: list[str]
) -> None:
    """Report a lexicon that is only the start of the one that was saved, as after a failed copy.

    Args:
        folder: The model's folder.
        table: The content of its lexicon file.
        keys: The normalised names that the file has now.
        saved_keys: The normalised names that it had when it was saved.

    Raises:
        MentionaryError: If the file ends within a row. If it ends after one, a warning is logged.
    """
    whole_keys = list(keys[:-1])  # the last name may be cut in the middle
    is_only_the_start = len(keys) < len(saved_keys) and whole_keys == saved_keys[: len(whole_keys)]
    if not is_only_the_start:
        return
    loss = f"{folder / LEXICON} ends after {len(keys):,} of the {len(saved_keys):,} names it had"
    if not table.endswith((b"\n", b"\r")):
        raise MentionaryError(
            f"The model in {folder} is damaged: {loss}, within a row. Copy it again. If you "
            "deleted those names, end the file with a line break."
        )
    logger.warning("%s. Unless you deleted the rest, copy the model again.", loss)


def _write(path: Path, parts: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(parts)
