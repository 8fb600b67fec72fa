"""The entity library of AMORE-UPF: a vector for each id, compared by cosine."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from safetensors import numpy as safetensors

from mentionary.utils.vectors import Floats, unit_rows


class EntityLibrary:
    """Unit vectors by id. An id that it lacks has the zero vector, which is like nothing.

    Args:
        ids: The ids of the entities.
        vectors: (ids, embedding dimension), of any length.
    """

    def __init__(self, ids: Sequence[str], vectors: Floats) -> None:
        self._rows: dict[str, int] = {}
        self._vectors = np.zeros((0, vectors.shape[1]), np.float32)
        self.add(ids, vectors)

    @property
    def ids(self) -> list[str]:
        """The ids, in the order of the columns of `cosines`."""
        return list(self._rows)

    def add(self, ids: Sequence[str], vectors: Floats) -> None:
        """Give some `ids` their `vectors`. An id that is there already has its vector replaced."""
        for entity_id in ids:
            self._rows.setdefault(entity_id, len(self._rows))
        new_rows = len(self._rows) - len(self._vectors)
        self._vectors = np.pad(self._vectors, [(0, new_rows), (0, 0)])
        rows = [self._rows[entity_id] for entity_id in ids]
        self._vectors[rows] = unit_rows(vectors)

    def vectors(self, ids: Sequence[str]) -> Floats:
        """The vectors of some `ids`, (ids, embedding dimension)."""
        vectors = np.zeros((len(ids), self._vectors.shape[1]), np.float32)
        for place, entity_id in enumerate(ids):
            if entity_id in self._rows:
                vectors[place] = self._vectors[self._rows[entity_id]]
        return vectors

    def cosines(self, queries: Floats) -> Floats:
        """The cosine of each of some `queries` with each entity, (queries, ids)."""
        return unit_rows(queries) @ self._vectors.T

    def to_bytes(self) -> bytes:
        """The vectors as safetensors. The ids are stored by whoever owns the library."""
        return safetensors.save({"vectors": self._vectors})

    @classmethod
    def from_bytes(cls, ids: Sequence[str], content: bytes) -> Self:
        """Rebuild a library from its `ids`, and from the `content` that `to_bytes` gave."""
        return cls(ids, safetensors.load(content)["vectors"])
