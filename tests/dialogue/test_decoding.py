"""Reading a resolver's choices into a growing library of entities."""

import numpy as np
import pytest

from mentionary import Entry
from mentionary.dialogue.features import Block
from mentionary.dialogue.people.decoding import decode

RUTH = Entry("Ruth", "Person", "ruth")


def test_scores_sum_over_every_way_to_an_entity_also_across_blocks():
    # The choices are a new entity, the known people, and the block's mentions.
    first = [[0.2, 0.8, 0, 0], [0.1, 0.4, 0.5, 0]]
    second = [[1, 0, 0], [0.25, 0.75, 0]]  # reads mention 1 again, and no longer knows Ruth
    blocks = [
        Block(range(2), range(2), [RUTH], {"choices": np.array(first)}),
        Block(range(1, 3), range(2, 3), [], {"choices": np.array(second)}),
    ]
    decoded = decode(
        lambda inputs: [inputs["choices"]], blocks, lambda n: Entry("", "", f"new {n}")
    )
    scores = {index: {e.id: score for e, score in found.items()} for index, found in decoded}
    assert scores[1] == pytest.approx({"ruth": 0.8, "new 0": 0.1, "new 1": 0.1})
    assert scores[2] == pytest.approx({"ruth": 0.6, "new 0": 0.075, "new 1": 0.075, "new 2": 0.25})
