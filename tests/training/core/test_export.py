import numpy as np
import pytest
from torch import nn

from mentionary import MentionaryError
from mentionary.training.core.export import export


class Mean(nn.Module):
    def __init__(self, freeze_length):
        super().__init__()
        self.freeze_length = freeze_length

    def forward(self, values):
        return values.sum(0) / (len(values) if self.freeze_length else values.shape[0])


EXAMPLES = [{"values": np.ones((rows, 2), np.float32)} for rows in (2, 5)]


def test_a_graph_takes_other_shapes_than_it_was_traced_on():
    [mean] = export(Mean(freeze_length=False), EXAMPLES)({"values": np.full((7, 2), 3, np.float32)})
    assert mean.tolist() == [3, 3]


def test_a_graph_that_differs_from_torch_is_refused():
    with pytest.raises(MentionaryError, match=r"differs from the trained one by 1\.5"):
        export(Mean(freeze_length=True), EXAMPLES)
