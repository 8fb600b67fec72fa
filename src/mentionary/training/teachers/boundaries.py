"""Growing a fragment of a name ("Asian Games") to the whole of it ("1974 Asian Games")."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from mentionary.document import Mention
from mentionary.training.teachers.encoding import Vectors
from mentionary.training.teachers.probes import fit_quietly
from mentionary.training.teachers.text import FlatText, Span
from mentionary.utils.chunks import chunked
from mentionary.utils.vectors import Floats, unit_rows

# All were chosen on the benchmarks' dev files.
_C = 3.0  # the inverse strength of the probe's L2 penalty
_NO_SPACE = 0.5  # the value of the feature for two words with no space between
_NEW_BOND, _LISTED_BOND = 0.2, 0.5  # the least bond over which a new name grows, and a listed one
_PRODUCTIVE = 6  # a word that ends so many different compounds ("-induced") is no part of a name
_FEWEST_BONDS = 3  # within listed names, for the probe to learn from
_JOINERS = frozenset("-.,")
_BLOCK_WORDS = 10_000


class BoundaryProbe:
    """Learns from the listed names which neighbouring words belong to one name.

    Lookup gives exact edges, so the pairs of words within its matches are positives and those
    across their edges are negatives. Each distinct pair is one example.

    Args:
        text: The corpus.
        vectors: (words, size) from each encoder. Rows after the corpus are ignored.
        known: The mentions that lookup or gold labels give.
        function_words: Those that neither begin nor end a name.
    """

    def __init__(
        self,
        text: FlatText,
        vectors: Sequence[Vectors],
        known: Mapping[Span, Mention],
        function_words: Collection[str],
    ) -> None:
        self._known = known
        self._listed_types = {word: m.type for span, m in known.items() for word in range(*span)}
        self._is_content = text.are_content(function_words)
        names = [span for span, mention in known.items() if mention.source != "abbreviation"]
        self._bonds = _bonds(text, vectors, names)
        self._new_bonds = self._bonds.copy()
        self._new_bonds[_within_compounds(text)] = 1

    def mixes_types(self, span: Span, type: str) -> bool:
        """Whether a span of this type would hold a listed name of another."""
        return any(self._listed_types.get(word, type) != type for word in range(*span))

    def grown(self, span: Span) -> Span:
        """A name's span, with the words on either side that are bound to it."""
        is_listed = span in self._known
        bonds, least = (self._bonds, _LISTED_BOND) if is_listed else (self._new_bonds, _NEW_BOND)
        start, stop = span
        while bonds[start] > least:
            start -= 1
        while bonds[stop] > least:
            stop += 1
        while start < span[0] and not self._is_content[start]:
            start += 1
        while stop > span[1] and not self._is_content[stop - 1]:
            stop -= 1
        return start, stop


def _bonds(text: FlatText, vectors: Sequence[Vectors], names: Sequence[Span]) -> Floats:
    """(words + 1,): the probability that each word is in one name with the word before."""
    is_inner = np.concatenate([[False], np.diff(text.sentence_of) == 0, [False]])
    pairs: dict[tuple[str, str, bool], int] = {}
    for start, stop in names:
        for word in filter(is_inner.__getitem__, range(start, stop + 1)):
            pair = text.forms[word - 1].lower(), text.forms[word].lower(), start < word < stop
            pairs.setdefault(pair, word)
    labels = np.array([is_within for *_, is_within in pairs])
    bonds = np.zeros(len(text) + 1, np.float32)
    if not _FEWEST_BONDS <= labels.sum() < len(labels):
        return bonds

    tables = [table[: len(text)] for table in vectors]
    words = np.hstack([unit_rows(table - table.mean(0, np.float32)) for table in tables])
    words /= len(tables) ** 0.5
    no_space = _NO_SPACE * np.array(text.is_joined, np.float32)[:, None]

    def features(seconds: Sequence[int]) -> Floats:
        rows = np.array(seconds)
        return np.hstack([words[rows - 1], words[rows], no_space[rows]])

    probe = LogisticRegression(C=_C, tol=1e-3)
    fit_quietly(probe, features(list(pairs.values())), labels)
    for block in chunked(np.flatnonzero(is_inner).tolist(), _BLOCK_WORDS):
        bonds[block] = probe.predict_proba(features(block))[:, 1]
    return bonds


def _within_compounds(text: FlatText) -> list[int]:
    """The words that a sign binds to the word before ("ruby-on-rails", "5,7-"), and those signs."""
    forms, is_joined = text.forms, text.is_joined
    signs = [
        word
        for sentence in text.sentences
        for word in sentence[1:-1]
        if forms[word] in _JOINERS
        and is_joined[word]
        and is_joined[word + 1]
        and (forms[word - 1][-1] + forms[word + 1][0]).isalnum()
    ]
    before = defaultdict(set)
    for sign in signs:
        before[text.keys[sign + 1]].add(text.keys[sign - 1])
    binding = (sign for sign in signs if len(before[text.keys[sign + 1]]) < _PRODUCTIVE)
    return [word for sign in binding for word in (sign, sign + 1)]
