import torch

from mentionary.training.spans.model import Scorer


def test_a_large_batch_keeps_less_in_memory_and_has_the_same_gradients(encoder, monkeypatch):
    monkeypatch.setattr("mentionary.training.core.encoder.mixed_precision", lambda _: torch.float32)
    torch.manual_seed(0)
    model = Scorer.start(encoder, ["Drug"], max_width=8, dropout=0).model.train()
    model.encoder.eval()  # no dropout
    tokens = torch.randint(5, 50, (7, 20))
    mask = (torch.arange(20) < torch.arange(14, 21)[:, None]).long()
    weights = torch.randn(7, 20, model.encoder.config.hidden_size)

    def backward():
        kept = []
        model.zero_grad()
        with torch.autograd.graph.saved_tensors_hooks(lambda t: kept.append(t) or t, lambda t: t):
            states = model.encode(tokens, torch.zeros_like(tokens), mask)
        (states * weights).sum().backward()
        gradients = {name: p.grad for name, p in model.named_parameters() if p.grad is not None}
        return gradients, sum(tensor.numel() for tensor in kept)

    whole, kept_whole = backward()
    monkeypatch.setattr("mentionary.training.spans.model._STATES_IN_MEMORY", 1)
    in_parts, kept_in_parts = backward()
    torch.testing.assert_close(in_parts, whole, atol=1e-3, rtol=1e-3)
    assert kept_in_parts < kept_whole / 10
