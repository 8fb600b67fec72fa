import pytest
import torch

from mentionary.training.core.losses import contrastive_loss, dynamic_weight, tedc_loss


@pytest.mark.parametrize(("elapsed", "weight"), [(0, 0), (0.25, 0.146447), (0.5, 0.5), (1, 1)])
def test_equation_6(elapsed, weight):
    assert dynamic_weight(elapsed) == pytest.approx(weight, abs=1e-6)


def test_equation_4():
    # -log(e^4 / (e^4 + e^2 + e^0)) = 0.142932, and with one negative absent -log(1/2) = 0.693147
    similarities = torch.tensor([[2.0, 1.0, 0.0], [1.0, 1.0, -torch.inf]])
    assert contrastive_loss(similarities, 0.5).item() == pytest.approx(0.418039, abs=1e-5)


def test_equations_3_and_5():
    # The mean of -log(0.880797) and -log(0.731059) is 0.220095; half of 0.142932 is added.
    logits, labels = torch.tensor([2.0, -1.0]), torch.tensor([1.0, 0.0])
    loss = tedc_loss(logits, labels, torch.tensor([[2.0, 1.0, 0.0]]), weight=0.5, temperature=0.5)
    assert loss.item() == pytest.approx(0.291561, abs=1e-5)
