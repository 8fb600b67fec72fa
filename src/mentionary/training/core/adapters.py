"""Low-rank adapters (LoRA, Hu et al. 2022): a small learned update to each frozen weight matrix."""

import torch
from torch import Tensor, nn

_SCALE = 2  # multiplies the update: the paper's alpha over r


class Adapted(nn.Module):
    """A frozen linear layer plus the product of two thin matrices, which starts at zero.

    Args:
        base: The pretrained layer.
        rank: The inner dimension of the product.
    """

    def __init__(self, base: nn.Linear, rank: int) -> None:
        super().__init__()
        self.base = base
        self.down = nn.Linear(base.in_features, rank, bias=False)
        self.up = nn.Linear(rank, base.out_features, bias=False)
        nn.init.zeros_(self.up.weight)

    def forward(self, states: Tensor) -> Tensor:
        output = self.base(states)
        update = self.up(self.down(states))
        return torch.add(output, update, alpha=_SCALE)


def add_adapters(layers: nn.Module, rank: int) -> None:
    """Wrap linear layers in adapters, in place.

    Args:
        layers: Every linear layer within this module is wrapped.
        rank: The inner dimension of each update.
    """
    for parent in list(layers.modules()):
        for name, child in list(parent.named_children()):
            if isinstance(child, nn.Linear):
                setattr(parent, name, Adapted(child, rank))


def merge_adapters(model: nn.Module) -> None:
    """Add each update within `model` to its weight matrix and drop the adapter, in place."""
    for parent in list(model.modules()):
        for name, child in list(parent.named_children()):
            if isinstance(child, Adapted):
                update = (child.up.weight @ child.down.weight).detach()
                child.base.weight.data += _SCALE * update
                setattr(parent, name, child.base)
