"""The languages of a corpus, and their everyday words."""

from collections import Counter
from collections.abc import Iterable, Sequence

import py3langid
import wordfreq

_RUN = 400  # characters: enough to tell a language by
_RUNS = 200
_LEAST_SHARE = 0.2
_EVERYDAY_WORDS = 3000
_FUNCTION_WORDS = 100


def languages(texts: Sequence[str]) -> list[str]:
    """The codes of the languages that each make up a fifth of the text, the commonest first."""
    text = " ".join(texts).lower()
    starts = range(0, max(len(text) - _RUN, 1), max(_RUN, len(text) // _RUNS))
    counts = Counter(py3langid.classify(text[start : start + _RUN])[0] for start in starts)
    return [code for code, count in counts.most_common() if count >= _LEAST_SHARE * len(starts)]


def everyday_words(codes: Iterable[str]) -> set[str]:
    """The commonest words of these languages, in lower case."""
    return _commonest(codes, _EVERYDAY_WORDS)


def function_words(codes: Iterable[str]) -> set[str]:
    """The very commonest: articles, prepositions and the like."""
    return _commonest(codes, _FUNCTION_WORDS)


def _commonest(codes: Iterable[str], count: int) -> set[str]:
    known = [code for code in codes if code in wordfreq.available_languages("small")]
    return {word for code in known for word in wordfreq.top_n_list(code, count, "small")}
