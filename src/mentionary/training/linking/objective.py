"""What the name encoder learns: an entry's names lie together, and apart from look-alikes."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, partial
from itertools import accumulate, chain

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from mentionary.link.name_encoder import NameEncoder, content_words, gram_rows
from mentionary.training.core.loop import Objective

_SIZE = 128
_FEWEST_ROWS, _MOST_ROWS = 2**13, 2**16
_BATCH_SIZE, _MOST_STEPS, _STEPS_A_NAME = 512, 400, 0.01
_RATE, _SPREAD, _SCALE = 0.04, 0.25, 14.0


class NameObjective(Objective[int]):
    """Picking a name's synonym out of a batch, which holds a look-alike for each name.

    The table starts random, and so compares names by their shared n-grams before it is trained.

    Args:
        groups: For each entry, the keys that mean it.
    """

    warm_up = 0

    def __init__(self, groups: Sequence[Sequence[str]]) -> None:
        self._groups = groups
        self._holders: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
        for number, group in enumerate(groups):
            for key in group:
                for word in content_words(key):
                    self._holders[word].append((number, key))
        rows = int(np.clip(4 * len(self._holders), _FEWEST_ROWS, _MOST_ROWS))
        self._rows = cache(partial(gram_rows, rows=rows))
        self.model = self._grams = nn.EmbeddingBag(rows, _SIZE, mode="sum")
        nn.init.normal_(self._grams.weight, std=_SPREAD)
        self.optimizer = torch.optim.Adam(self.model.parameters(), _RATE, fused=True)
        synonyms = np.array([len(group) - 1 for group in groups])
        self._steps = min(int(_STEPS_A_NAME * synonyms.sum()), _MOST_STEPS)
        self._chances = np.cumsum(synonyms**0.75)

    @property
    def is_trainable(self) -> bool:
        """Whether there are synonyms enough for one step."""
        return self._steps > 0

    @property
    def has_many_synonyms(self) -> bool:
        """Whether there are enough for the vectors to know more than the spelling of a name."""
        return self._steps >= _MOST_STEPS // 4

    def batches(self, rng: np.random.Generator) -> range:
        return range(self._steps)

    def loss(self, batch: int, elapsed: float, rng: np.random.Generator) -> Tensor:
        drawn = np.searchsorted(self._chances, rng.random(_BATCH_SIZE) * self._chances[-1], "right")
        pairs = {n: rng.choice(len(self._groups[n]), 2, replace=False) for n in np.unique(drawn)}
        queries, answers = ([self._groups[n][at[i]] for n, at in pairs.items()] for i in (0, 1))
        others = dict(self._look_alike(query, rng) for query in queries)
        answers += (key for number, key in others.items() if number not in pairs)
        vectors = self._embed([*queries, *answers])
        cosines = vectors[: len(queries)] @ vectors[len(queries) :].T
        targets = torch.arange(len(queries), device=cosines.device)
        return functional.cross_entropy(_SCALE * cosines, targets)

    def encoder(self) -> NameEncoder:
        """The encoder as trained so far, in int8. A cosine has no need of the scale."""
        table = self._grams.weight.detach().cpu().numpy()
        return NameEncoder(np.rint(127 * table / np.abs(table).max()).astype(np.int8))

    def _look_alike(self, key: str, rng: np.random.Generator) -> tuple[int, str]:
        """A name that shares a word with this one, with the number of its entry."""
        words = content_words(key)
        holders = self._holders[words[int(rng.integers(len(words)))]]
        return holders[rng.integers(len(holders))]

    def _embed(self, keys: Sequence[str]) -> Tensor:
        names = [list(map(self._rows, content_words(key))) for key in keys]
        words = list(chain.from_iterable(names))
        sizes = np.array(list(map(len, words)))
        rows = np.fromiter(chain.from_iterable(words), np.int64)
        starts = list(accumulate((sum(map(len, name)) for name in names[:-1]), initial=0))
        weights = np.repeat(sizes**-0.5, sizes).astype(np.float32)
        tensor = partial(torch.as_tensor, device=self._grams.weight.device)
        return functional.normalize(self._grams(tensor(rows), tensor(starts), tensor(weights)))
