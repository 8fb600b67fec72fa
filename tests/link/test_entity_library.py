import numpy as np
import pytest

from mentionary.link.entity_library import EntityLibrary


def test_a_library_grows_and_round_trips():
    library = EntityLibrary(["a"], np.array([[3, 4]], np.float32))
    library.add(["b", "a"], np.array([[0, 2], [5, 0]], np.float32))
    library = EntityLibrary.from_bytes(library.ids, library.to_bytes())
    assert library.vectors(["b", "unknown", "a"]).tolist() == [[0, 1], [0, 0], [1, 0]]
    assert library.cosines(np.array([[3, 4]], np.float32))[0] == pytest.approx([0.6, 0.8])
