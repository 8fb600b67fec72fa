"""Word embeddings in 4 bits a number. In int8 they would be half of the shipped weights."""

import torch
from torch import Tensor, nn

_CODES = 256
_SAMPLE = 50_000  # the pairs of numbers that k-means is run on
_ROUNDS = 20  # of k-means


class PackedEmbedding(nn.Module):
    """A fixed table, vector-quantised: each byte is the code of two numbers of a scaled row."""

    mean: Tensor
    scales: Tensor
    codebook: Tensor
    codes: Tensor

    def __init__(self, table: Tensor) -> None:
        """`table` is (vocabulary, size), and its size is even."""
        super().__init__()
        centred = table.detach() - table.detach().mean(0)
        scales = centred.std(1) + 1e-8
        pairs = (centred / scales[:, None]).reshape(-1, 2)
        codebook = _centroids(pairs[torch.randint(len(pairs), (_SAMPLE,))])
        codes = _nearest(pairs, codebook).to(torch.uint8)
        self.register_buffer("mean", table.detach().mean(0))
        self.register_buffer("scales", scales)
        self.register_buffer("codebook", codebook)
        # With three axes, `quantise` does not take it for a table of floats.
        self.register_buffer("codes", codes.view(len(table), -1, 1))

    def forward(self, ids: Tensor) -> Tensor:
        """From (sequences, tokens) to (sequences, tokens, size)."""
        rows = self.codebook[self.codes[ids].long()].flatten(2)
        return rows * self.scales[ids][..., None] + self.mean


def _centroids(points: Tensor) -> Tensor:
    """The codebook for some points (n, 2), by k-means."""
    centroids = 1.4 * points[:_CODES]  # the best codes spread wider than the points
    for _ in range(_ROUNDS):
        nearest = _nearest(points, centroids)
        counts = torch.bincount(nearest, minlength=_CODES)[:, None]
        centroids = centroids.index_add(0, nearest, points) / (counts + 1)
    return centroids


def _nearest(points: Tensor, centroids: Tensor) -> Tensor:
    """The index of the centroid that is nearest to each point."""
    half_norms = centroids.square().sum(1) / 2
    parts = torch.split(points, 1024)  # all distances at once would not fit in memory
    return torch.cat([(half_norms - part @ centroids.T).argmin(1) for part in parts])
