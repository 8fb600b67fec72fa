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
from mentionary.progress import Progress

if TYPE_CHECKING:
    from mentionary.formats.documents import read_documents
    from mentionary.formats.lexicon_table import read_lexicon
    from mentionary.formats.writers import write_documents
    from mentionary.pipeline import Pipeline, load, lookup
    from mentionary.training.api import train, train_dialogue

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
    "load",
    "lookup",
    "read_documents",
    "read_lexicon",
    "train",
    "train_dialogue",
    "write_documents",
]

# ONNX Runtime reports to Microsoft unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

# These pull in NumPy and more, so they are imported when they are first used.
_HOMES = {
    "Pipeline": "pipeline",
    "load": "pipeline",
    "lookup": "pipeline",
    "read_documents": "formats.documents",
    "read_lexicon": "formats.lexicon_table",
    "train": "training.api",
    "train_dialogue": "training.api",
    "write_documents": "formats.writers",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'mentionary' has no attribute {name!r}")
        return getattr(import_module(f"mentionary.{_HOMES[name]}"), name)
