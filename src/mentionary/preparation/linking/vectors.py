"""Learning name vectors: an entry's names lie together, and apart from their look-alikes.

The model is one table of n-gram vectors under a softmax, so its gradient is a few lines of NumPy,
and a preset that has no torch can learn it too.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, partial

import numpy as np
from scipy import sparse

from mentionary.link.name_encoder import NameEncoder, content_words, gram_rows
from mentionary.utils.progress import Progress
from mentionary.utils.vectors import Floats, softmax

_DIMENSION = 128
# N-grams are hashed into the rows of the table, which grows with the lexicon's vocabulary.
_ROWS_A_WORD = 4
_FEWEST_ROWS = 2**13
_MOST_ROWS = 2**16
_INITIAL_DEVIATION = 0.25

_BATCH_SIZE = 512
_STEPS_A_SYNONYM = 0.01  # a synonym is then drawn about five times
_MOST_STEPS = 400
_SAMPLING_POWER = 0.75  # as in word2vec, so that entries with many synonyms do not dominate
_LEARNING_RATE = 0.04
_COSINE_SCALE = 14.0  # the inverse of the softmax's temperature
_BETA_1 = 0.9  # Adam's decay of the first moment
_BETA_2 = 0.999  # and of the second
_ROWS_AT_ONCE = 512  # an update goes in blocks that stay in the processor's cache


class NameVectors:
    """Learns to pick a name's synonym out of a batch that holds a look-alike for each name.

    The table starts random, and so compares names by their shared n-grams before it is trained.

    Args:
        groups: For each entry, the normalised names that mean it.
        seed: Decides the initial table and the batches.
    """

    def __init__(self, groups: Sequence[Sequence[str]], seed: int) -> None:
        self._groups = groups
        self._rng = np.random.default_rng(seed)
        self._names_by_word: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
        for number, group in enumerate(groups):
            for key in group:
                for word in content_words(key):
                    self._names_by_word[word].append((number, key))

        rows = int(np.clip(_ROWS_A_WORD * len(self._names_by_word), _FEWEST_ROWS, _MOST_ROWS))
        self._gram_rows = cache(partial(gram_rows, rows=rows))
        self._table = _INITIAL_DEVIATION * self._rng.standard_normal((rows, _DIMENSION), np.float32)

        synonyms = np.array([len(group) - 1 for group in groups])
        self._steps = min(int(_STEPS_A_SYNONYM * synonyms.sum()), _MOST_STEPS)
        self._cumulative_weights = np.cumsum(synonyms**_SAMPLING_POWER)

    @property
    def has_many_synonyms(self) -> bool:
        """Whether the lexicon has enough synonyms to teach more than the spelling of a name."""
        return self._steps >= _MOST_STEPS // 4

    def train(self, progress: Progress) -> None:
        """Run Adam (Kingma and Ba 2015), for more steps the more synonyms there are.

        Args:
            progress: Gets the count of steps.
        """
        first_moments = np.zeros_like(self._table)
        second_moments = np.zeros_like(self._table)
        for step in range(1, self._steps + 1):
            queries, answers = self._draw_batch()
            grams = self._gram_weights([*queries, *answers])
            vectors = grams @ self._table
            gradient = grams.T @ softmax_gradient(vectors, len(queries))

            linear_decay = 1 - (step - 1) / self._steps
            bias_correction = (1 - _BETA_2**step) ** 0.5 / (1 - _BETA_1**step)
            rate = _LEARNING_RATE * linear_decay * bias_correction
            for start in range(0, len(self._table), _ROWS_AT_ONCE):
                rows = slice(start, start + _ROWS_AT_ONCE)
                first = first_moments[rows]
                second = second_moments[rows]
                first += (1 - _BETA_1) * (gradient[rows] - first)
                second += (1 - _BETA_2) * (gradient[rows] ** 2 - second)
                self._table[rows] -= rate * first / (np.sqrt(second) + 1e-9)
            progress.advance("Name vectors", step, self._steps)

    def encoder(self) -> NameEncoder:
        """The encoder as trained so far, in int8. No scale is kept, since a cosine ignores it."""
        levels = 127 * self._table / np.abs(self._table).max()
        return NameEncoder(np.rint(levels).astype(np.int8))

    def _draw_batch(self) -> tuple[list[str], list[str]]:
        """Draw the queries, which are names of distinct entries, and the answers.

        The answers are a synonym of each query, and then look-alike names of other entries.
        """
        draws = self._rng.random(_BATCH_SIZE) * self._cumulative_weights[-1]
        drawn_entries = np.searchsorted(self._cumulative_weights, draws, "right")
        numbers = np.unique(drawn_entries).tolist()
        queries = []
        answers = []
        for number in numbers:
            group = self._groups[number]
            query, answer = self._rng.choice(len(group), 2, replace=False)
            queries.append(group[query])
            answers.append(group[answer])

        look_alikes = dict(self._look_alike(query) for query in queries)
        for number in numbers:
            look_alikes.pop(number, None)  # it would be a second right answer
        return queries, [*answers, *look_alikes.values()]

    def _look_alike(self, key: str) -> tuple[int, str]:
        """A random name that shares a word with `key`, after the number of its entry."""
        words = content_words(key)
        word = words[self._rng.integers(len(words))]
        names = self._names_by_word[word]
        return names[self._rng.integers(len(names))]

    def _gram_weights(self, keys: Sequence[str]) -> sparse.csr_array:
        """(keys, table rows): how much of each row goes into each name, as in `NameEncoder`."""
        rows: list[int] = []
        grams_per_word = []
        name_bounds = [0]
        for key in keys:
            for word in content_words(key):
                word_rows = self._gram_rows(word)
                rows += word_rows
                grams_per_word.append(len(word_rows))
            name_bounds.append(len(rows))

        # Each n-gram of a word counts one over the square root of their number.
        sizes = np.array(grams_per_word)
        weights = np.repeat(sizes**-0.5, sizes).astype(np.float32)
        shape = (len(keys), len(self._table))
        return sparse.csr_array((weights, np.array(rows, np.int32), name_bounds), shape)


def softmax_gradient(vectors: Floats, queries: int) -> Floats:
    """The gradient of the mean cross-entropy with which each query picks its answer by cosine.

    Args:
        vectors: (queries + answers, dimension). The i-th answer is right for the i-th query.
        queries: How many of the vectors are queries.

    Returns:
        The gradient with respect to `vectors`.
    """
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    units = vectors / lengths
    query_units = units[:queries]
    answer_units = units[queries:]

    # The gradient with respect to the logits is the probabilities minus the targets.
    errors = softmax(_COSINE_SCALE * query_units @ answer_units.T)
    errors[np.diag_indices(queries)] -= 1
    unit_gradient = np.concatenate([errors @ answer_units, errors.T @ query_units])
    unit_gradient *= _COSINE_SCALE / queries

    # Scaling to unit length cancels the part of the gradient that lies along the vector.
    along = (unit_gradient * units).sum(axis=1, keepdims=True)
    gradient: Floats = (unit_gradient - along * units) / lengths
    return gradient
