"""Finding the nearest of very many names: usearch for vectors, a sparse product for trigrams."""

from array import array
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Self
from zlib import crc32

import numpy as np

from mentionary.link.name_encoder import NameEncoder, trigrams
from mentionary.utils.vectors import Floats

_TRIGRAM_ROWS = 2**16
_EMBEDDED_AT_ONCE = 10_000
_PARTS = ("keys.index", "vectors.index", "trigrams.index")


class NameIndex:
    """A fixed set of keys. It reads its parts in place, so they may be memory-mapped files."""

    def __init__(self, parts: Sequence[bytes]) -> None:
        self._parts = parts
        self.keys = str(parts[0], "utf-8").split("\n")

    def __reduce__(self) -> tuple[type["NameIndex"], tuple[list[bytes]]]:
        return NameIndex, (list(map(bytes, self._parts)),)

    @classmethod
    def build(cls, keys: Sequence[str], encoder: NameEncoder) -> Self:
        vectors = _vector_index(encoder.table.shape[1])
        for start in range(0, len(keys), _EMBEDDED_AT_ONCE):
            embedded = encoder(keys[start : start + _EMBEDDED_AT_ONCE])
            # On several threads, the graph would depend on their timing.
            vectors.add(start + np.arange(len(embedded)), embedded, threads=1)
        by_trigram = _trigram_matrix(keys).T.tocsr()
        arrays = (by_trigram.indptr, by_trigram.indices, by_trigram.data)
        packed = b"".join(array.tobytes() for array in arrays)
        return cls(["\n".join(keys).encode(), bytes(vectors.save()), packed])

    def nearest(self, key: str, vector: Floats, count: int) -> set[str]:
        """`count` keys by cosine, and as many by shared trigrams."""
        from sparse_dot_topn import sp_matmul_topn

        by_vector = self._vectors.search(vector, count, threads=1).keys
        by_trigram = sp_matmul_topn(_trigram_matrix([key]), self._by_trigram, count).indices
        return {self.keys[row] for row in (*by_vector.tolist(), *by_trigram.tolist())}

    @cached_property
    def _vectors(self) -> Any:
        from usearch.index import Index

        return Index.restore(self._parts[1], view=True)

    @cached_property
    def _by_trigram(self) -> Any:
        from scipy.sparse import csr_matrix

        # The product writes nothing, but takes only arrays that it could write to.
        numbers = np.require(np.frombuffer(self._parts[2], np.int32), requirements="W")
        starts, rest = numbers[: _TRIGRAM_ROWS + 1], numbers[_TRIGRAM_ROWS + 1 :]
        matrix = csr_matrix((_TRIGRAM_ROWS, len(self.keys)), dtype=np.float32)
        # Set, not passed, since the constructor would copy them.
        matrix.indptr, matrix.indices = starts, rest[: starts[-1]]
        matrix.data = rest[starts[-1] :].view(np.float32)
        return matrix

    def files(self, prefix: str) -> dict[str, bytes]:
        return {prefix + name: part for name, part in zip(_PARTS, self._parts, strict=True)}

    @classmethod
    def restore(cls, prefix: str, files: Mapping[str, bytes]) -> Self:
        return cls([files[prefix + name] for name in _PARTS])


def _vector_index(size: int) -> Any:
    from usearch.index import Index

    return Index(ndim=size, metric="cos", dtype="i8", expansion_add=96)


def _trigram_matrix(keys: Sequence[str]) -> Any:
    """Unit rows, (keys, trigrams)."""
    from scipy.sparse import csr_matrix

    columns, starts = array("i"), array("i", [0])
    for key in keys:
        columns.extend(sorted({crc32(gram.encode()) % _TRIGRAM_ROWS for gram in trigrams(key)}))
        starts.append(len(columns))
    counts = np.diff(starts)
    weights = np.repeat(counts.astype(np.float32) ** -0.5, counts)
    return csr_matrix((weights, columns, starts), (len(keys), _TRIGRAM_ROWS))
