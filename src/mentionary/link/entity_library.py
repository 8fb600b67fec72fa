"""The entity library of AMORE-UPF: a vector for each id, compared by cosine."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from safetensors import numpy as safetensors

from mentionary.utils.vectors import Floats, unit_rows


class EntityLibrary:
    """Unit vectors by id. An id that it lacks has the zero vector, which is like nothing."""

    def __init__(self, ids: Sequence[str], vectors: Floats) -> None:
        self._rows: dict[str, int] = {}
        self._vectors = np.zeros((0, vectors.shape[1]), np.float32)
        self.add(ids, vectors)

    @property
    def ids(self) -> list[str]:
        """The ids, in the order of the columns of `cosines`."""
        return list(self._rows)

    def add(self, ids: Sequence[str], vectors: Floats) -> None:
        """Add entities, or replace the vectors of those that are there."""
        rows = [self._rows.setdefault(entity, len(self._rows)) for entity in ids]
        self._vectors = np.pad(self._vectors, [(0, len(self._rows) - len(self._vectors)), (0, 0)])
        self._vectors[rows] = unit_rows(vectors)

    def vectors(self, ids: Sequence[str]) -> Floats:
        """(ids, size)."""
        vectors = np.zeros((len(ids), self._vectors.shape[1]), np.float32)
        known = [index for index, entity in enumerate(ids) if entity in self._rows]
        vectors[known] = self._vectors[[self._rows[ids[index]] for index in known]]
        return vectors

    def cosines(self, queries: Floats) -> Floats:
        """The cosine of each query with each entity, (queries, ids)."""
        return unit_rows(queries) @ self._vectors.T

    def to_bytes(self) -> bytes:
        """The vectors as safetensors. The ids are stored by whoever owns the library."""
        return safetensors.save({"vectors": self._vectors})

    @classmethod
    def from_bytes(cls, ids: Sequence[str], content: bytes) -> Self:
        return cls(ids, safetensors.load(content)["vectors"])
