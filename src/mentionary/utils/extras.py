"""Checking for an optional dependency before any time is spent."""

from importlib.util import find_spec

from mentionary.errors import MentionaryError

_AUDIT = ("py3langid", "wordfreq")
_MODULES = {
    "audit": _AUDIT,
    "obo": ("fastobo",),
    "parquet": ("pyarrow",),
    "ray": ("ray", "pandas", "pyarrow"),
    "serve": ("fastapi", "fastapi_offline", "uvicorn"),
    "train": ("torch", "transformers", "onnx", *_AUDIT),
}


def require(extra: str, purpose: str) -> None:
    """Refuse with the command that installs an extra, if part of it is missing."""
    if missing := [module for module in _MODULES[extra] if not find_spec(module)]:
        raise MentionaryError(
            f"{purpose} needs {missing[0]}. Install the {extra} extra: "
            f"pip install 'mentionary[{extra}]', or in a clone pip install '.[{extra}]'"
        )
