"""The model folder: a manifest, the lexicon as a table, the components' files and a card."""

import hashlib
import json
import mmap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar, cast

from mentionary.component import Component, Finder, Linker
from mentionary.dialogue.amore import AmoreLinker
from mentionary.dialogue.finder import PeopleFinder
from mentionary.dialogue.pointer import PointerLinker
from mentionary.errors import MentionaryError
from mentionary.find.lookup import LookupFinder
from mentionary.find.nli import EntailmentFinder
from mentionary.find.reranking import RerankedFinder
from mentionary.find.spans import SpanFinder
from mentionary.formats.lexicon.files import lexicon_lines, read_lexicon
from mentionary.lexicon import Lexicon
from mentionary.lexicon.matching import Matcher
from mentionary.link.exact import ExactLinker
from mentionary.link.similarity import SimilarityLinker
from mentionary.storage.card import model_card
from mentionary.text.normalisation import NORMALISATION_VERSION
from mentionary.utils.files import staged

FORMAT_VERSION = 1
_MANIFEST, _LEXICON, _CARD, _KEYS = "mentionary.json", "lexicon.tsv", "README.md", "keys.cache"
_FINDERS: tuple[type[Finder], ...] = (
    LookupFinder,
    SpanFinder,
    RerankedFinder,
    EntailmentFinder,
    PeopleFinder,
)
_LINKERS: tuple[type[Linker], ...] = (ExactLinker, SimilarityLinker, PointerLinker, AmoreLinker)
Stage = TypeVar("Stage", bound=Component)


@dataclass(frozen=True)
class Model:
    """All that a folder holds. `training` is facts for the card, and changes no result."""

    finder: Finder
    linker: Linker
    matcher: Matcher
    training: Mapping[str, Any]


def check_destination(folder: Path, *, overwrite: bool) -> None:
    """Refuse to replace a model unasked, and anything but a model at all."""
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    if not (folder / _MANIFEST).is_file():
        raise MentionaryError(f"{folder} exists and is not a model. Choose another folder.")
    if not overwrite:
        raise MentionaryError(
            f"{folder} already holds a model. Choose another folder, or replace it with "
            "--overwrite (overwrite=True in Python)."
        )
    own = (
        _MANIFEST,
        _LEXICON,
        _CARD,
        _KEYS,
        ".index",
        ".onnx",
        ".safetensors",
        "tokenizer.json",
        ".DS_Store",
    )
    if others := sorted(path.name for path in folder.iterdir() if not path.name.endswith(own)):
        raise MentionaryError(f"{folder} also holds {others[0]}, which would be lost. Move it.")


def save_model(model: Model, folder: Path, *, overwrite: bool) -> None:
    """Write the folder aside, then rename it."""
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
        _write(draft / _MANIFEST, [json.dumps(manifest, indent=2, ensure_ascii=False), "\n"])
        _write(draft / _LEXICON, lexicon_lines(lexicon))
        _write(draft / _CARD, [model_card(lexicon, model.training)])
        keys = "\n".join(model.matcher.keys)
        _write(draft / _KEYS, [_keys_stamp(lexicon, keys), "\n", keys])


def load_model(folder: Path) -> Model:
    """Read a folder, checking each file of the model against its checksum."""
    if not folder.is_dir():
        raise MentionaryError(f"{folder} is no folder. Give the folder that training wrote.")
    if not (folder / _MANIFEST).is_file():
        raise MentionaryError(f"{folder} is not a model: it has no {_MANIFEST}.")
    try:
        manifest = json.loads((folder / _MANIFEST).read_bytes())
        if manifest["format_version"] > FORMAT_VERSION:
            raise MentionaryError(
                f"{folder} has format version {manifest['format_version']}, and this Mentionary "
                f"reads up to {FORMAT_VERSION}. Upgrade Mentionary."
            )
        finder = _load_component(manifest["finder"], folder, _FINDERS)
        linker = _load_component(manifest["linker"], folder, _LINKERS)
        training = dict(manifest["training"])
        has_entries = (folder / _LEXICON).read_bytes().strip().count(b"\n") > 0
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        problem = f"{_MANIFEST} lacks {error}" if isinstance(error, KeyError) else error
        raise MentionaryError(
            f"The model in {folder} is damaged: {problem}. Copy it again, or train it again."
        ) from error
    lexicon = read_lexicon(folder / _LEXICON) if has_entries else Lexicon([])
    matcher = Matcher(lexicon, _cached_keys(folder, lexicon))
    return Model(finder, linker.for_lexicon(matcher), matcher, training)


def _save_component(component: Component, folder: Path) -> dict[str, Any]:
    checksums = {}
    for name, content in component.files().items():
        (folder / name).write_bytes(content)
        checksums[name] = hashlib.sha256(content).hexdigest()
    return {"kind": component.kind, "settings": component.settings(), "files": checksums}


def _load_component(entry: Mapping[str, Any], folder: Path, kinds: Iterable[type[Stage]]) -> Stage:
    files = {}
    for name, checksum in entry["files"].items():
        path = folder / Path(name).name
        files[name] = _mapped(path) if path.suffix == ".index" else path.read_bytes()
        if hashlib.sha256(files[name]).hexdigest() != checksum:
            raise ValueError(f"{path} does not match its checksum")
    for kind in kinds:
        if kind.kind == entry["kind"]:
            return kind.restore(entry["settings"], files)
    raise MentionaryError(
        f"{folder} has a part of the unknown kind {entry['kind']!r}. Upgrade Mentionary."
    )


def _mapped(path: Path) -> bytes:
    """A file as memory that is read only where it is used, and that processes share."""
    with path.open("rb") as file:
        return cast(bytes, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY))


def _keys_stamp(lexicon: Lexicon, keys: str) -> str:
    """Ties cached keys to the lexicon, to the rules that folded them, and to their own content."""
    return f"{lexicon.digest} {NORMALISATION_VERSION} {hashlib.sha256(keys.encode()).hexdigest()}"


def _cached_keys(folder: Path, lexicon: Lexicon) -> list[str] | None:
    try:
        stamp, _, keys = (folder / _KEYS).read_text(encoding="utf-8").partition("\n")
    except (OSError, ValueError):
        return None
    return keys.split("\n") if lexicon and stamp == _keys_stamp(lexicon, keys) else None


def _write(path: Path, parts: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(parts)
