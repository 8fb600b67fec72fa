"""Growing the list: the names that it lacks, and what the user decides about them."""

from collections.abc import Sequence
from pathlib import Path


def default_path(model: str | None, lexicons: Sequence[Path]) -> Path:
    """Where `serve` keeps decisions: in the working folder, named after the model or first list."""
    name = Path(model).resolve().name if model else lexicons[0].stem
    return Path(f"{name}.decisions.json")
