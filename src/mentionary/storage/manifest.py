"""The names of the files in a model folder."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

MANIFEST = "mentionary.json"
LEXICON = "lexicon.tsv"
CARD = "README.md"
KEYS = "keys.cache"
DAMAGE = (OSError, ValueError, KeyError, TypeError, AttributeError)  # what a bad folder raises


def model_files(folder: Path) -> set[str]:
    """The names of the files that make up the model in a folder, going by its manifest alone."""
    names = {MANIFEST, LEXICON, CARD, KEYS}
    with suppress(*DAMAGE):  # loading says what is wrong with a manifest
        manifest = json.loads((folder / MANIFEST).read_bytes())
        names.update(_listed_files(manifest["finder"]))
        names.update(_listed_files(manifest["linker"]))
    return names


def _listed_files(entry: Mapping[str, Any]) -> Iterator[str]:
    """The files of a component's entry in the manifest, and of the components in it."""
    yield from entry["files"]
    for part in entry.get("parts", {}).values():
        yield from _listed_files(part)
