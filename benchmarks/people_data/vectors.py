"""The encoder's word vectors, which are worked out once for each text and then kept on disk."""

import hashlib
from pathlib import Path

import numpy as np

from mentionary import Document
from mentionary.dialogue.encoder import FrozenEncoder
from mentionary.dialogue.people.tagger import Tagger, TaggerOutput
from mentionary.dialogue.people.vectors import Halves, word_vectors
from mentionary.text.words import split_words


class CachedVectors:
    """Gives a document's word vectors (words, size), and keeps them in a folder under `work`."""

    def __init__(self, encoder: FrozenEncoder, work: Path) -> None:
        self._encoder = encoder
        self._folder = work / f"vectors-{hashlib.sha256(encoder.graph.model).hexdigest()[:12]}"
        self._folder.mkdir(parents=True, exist_ok=True)

    def __call__(self, document: Document) -> Halves:
        path = self._folder / f"{hashlib.sha256(document.text.encode()).hexdigest()[:32]}.npy"
        if not path.exists():
            stretches = list(word_vectors(self._encoder, split_words(document.text)))
            np.save(path, np.vstack(stretches))
        return np.load(path)


class CachedReader:
    """Reads documents with a `tagger`, over `CachedVectors`."""

    def __init__(self, tagger: Tagger, work: Path) -> None:
        self.tagger = tagger
        self._vectors = CachedVectors(tagger.encoder, work)

    def read(self, document: Document) -> TaggerOutput:
        return self.tagger.read(document, self._vectors(document))
