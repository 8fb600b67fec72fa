"""Find and link mentions in text, from a list of names and no labels.

pipeline = mentionary.train("drugs.csv", texts)  # or mentionary.load("model/")
pipeline("Famotidine-associated delirium.").mentions
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from mentionary.document import Document, Entity, Mention, Turn
from mentionary.errors import MentionaryError
from mentionary.lexicon import Entry, Lexicon
from mentionary.utils.progress import Progress

if TYPE_CHECKING:
    from mentionary.analysis.tables import count, mentions
    from mentionary.formats.lexicon.files import read_lexicon
    from mentionary.formats.read import read_documents
    from mentionary.pipeline import Pipeline, load, lookup
    from mentionary.training.api import train, train_dialogue
    from mentionary.write import write_documents

__all__ = [
    "Document",
    "Entity",
    "Entry",
    "Lexicon",
    "Mention",
    "MentionaryError",
    "Pipeline",
    "Progress",
    "Turn",
    "count",
    "load",
    "lookup",
    "mentions",
    "read_documents",
    "read_lexicon",
    "train",
    "train_dialogue",
    "write_documents",
]

# ONNX Runtime reports to Microsoft unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")


def _notebook_html(document: Document) -> str:
    """How Jupyter shows a document: its text, with the mentions highlighted."""
    from mentionary.view.report import notebook_html

    return str(notebook_html(document))


# Attached here, so that the data model need not import the view.
Document._repr_html_ = _notebook_html  # type: ignore[attr-defined]

# These pull in NumPy and more, so they are imported when they are first used.
_LAZY_MODULES = {
    "Pipeline": "pipeline",
    "count": "analysis.tables",
    "load": "pipeline",
    "lookup": "pipeline",
    "mentions": "analysis.tables",
    "read_documents": "formats.read",
    "read_lexicon": "formats.lexicon.files",
    "train": "training.api",
    "train_dialogue": "training.api",
    "write_documents": "write",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _LAZY_MODULES:
            raise AttributeError(f"module 'mentionary' has no attribute {name!r}")
        module = import_module(f"mentionary.{_LAZY_MODULES[name]}")
        return getattr(module, name)
