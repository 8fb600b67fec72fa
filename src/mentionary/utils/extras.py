"""Checking for an optional dependency before any time is spent."""

from importlib.util import find_spec

from mentionary.errors import MentionaryError

MODULES = {
    "parquet": ("pyarrow",),
    "ray": ("ray", "pandas", "pyarrow"),
    "serve": ("fastapi", "fastapi_offline", "uvicorn"),
    "train": ("torch", "transformers", "onnx"),
}


def require(extra: str, purpose: str) -> None:
    """Check that an extra is installed, without importing it.

    Args:
        extra: Its name in `pyproject.toml`.
        purpose: What needs it, as the start of a sentence: "Training".

    Raises:
        MentionaryError: With the command that installs it, if any of its packages is missing.
    """
    missing = [module for module in MODULES[extra] if not find_spec(module)]
    if missing:
        raise MentionaryError(
            f"{purpose} needs {missing[0]}. Install the {extra} extra: "
            f"pip install 'mentionary[{extra}]', or in a clone pip install '.[{extra}]'"
        )
