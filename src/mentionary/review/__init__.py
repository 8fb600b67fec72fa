"""Teaching the model: the names that the list lacks, the user's corrections, checked sentences.

Every command looks for a decisions file, so this module imports nothing slow.
"""

import json
from collections.abc import Sequence
from pathlib import Path


def default_path(model: str | None, lexicons: Sequence[Path]) -> Path:
    """The decisions file of a model or list: where `serve` writes, and other commands look.

    The file is named after the model or the first list, and is made in the working folder. A file
    beside the model or list is taken if only that one exists, or if the file in the working folder
    was made for another model or list of the same name.

    Args:
        model: The value of `--model`.
        lexicons: The values of `--lexicon`.
    """
    if model:
        source = Path(model).resolve()
        name = source.name
    else:
        source = lexicons[0].resolve()
        name = source.stem

    in_working_folder = Path(f"{name}.decisions.json")
    if source.parent == Path.cwd():
        beside_source = source.with_name(f"{name}.own.decisions.json")
    else:
        beside_source = source.with_name(in_working_folder.name)

    if in_working_folder.is_file():
        is_taken = _was_made_for_another(in_working_folder, source)
        return beside_source if is_taken else in_working_folder
    return beside_source if beside_source.is_file() else in_working_folder


def _was_made_for_another(file: Path, source: Path) -> bool:
    """Whether a decisions file names a model or list that exists in another folder."""
    try:
        made_for = json.loads(file.read_bytes())["made_for"]
        owner: Path = (file.parent / made_for).resolve()
    except (ValueError, KeyError, TypeError):  # it names none, or its reader will report damage
        return False
    return owner.exists() and owner.parent != source.parent
