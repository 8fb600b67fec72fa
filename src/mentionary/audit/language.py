"""The languages of a corpus, and their everyday words."""

from collections import Counter
from collections.abc import Iterable, Sequence

import py3langid
import wordfreq

_SAMPLE_CHARACTERS = 400  # enough to tell a language by
_MOST_SAMPLES = 200
_LEAST_SHARE = 0.2  # of the samples. A rarer language may be the detector's mistake
_EVERYDAY_WORDS = 3000
_FUNCTION_WORDS = 100


def languages(texts: Sequence[str]) -> list[str]:
    """Detect the languages of a corpus, from evenly spaced samples.

    Args:
        texts: The corpus, or a part of it.

    Returns:
        The code of each language that makes up a fifth of the text, the commonest first.
    """
    text = " ".join(texts).lower()
    stride = max(_SAMPLE_CHARACTERS, len(text) // _MOST_SAMPLES)
    starts = range(0, max(len(text) - _SAMPLE_CHARACTERS, 1), stride)
    counts: Counter[str] = Counter()
    for start in starts:
        code, _ = py3langid.classify(text[start : start + _SAMPLE_CHARACTERS])
        counts[code] += 1
    least = _LEAST_SHARE * len(starts)
    return [code for code, count in counts.most_common() if count >= least]


def everyday_words(codes: Iterable[str]) -> set[str]:
    """The 3,000 commonest words of each language in `codes`, in lower case."""
    return _commonest_words(codes, _EVERYDAY_WORDS)


def function_words(codes: Iterable[str]) -> set[str]:
    """The 100 commonest words of each language in `codes`: articles, prepositions and the like."""
    return _commonest_words(codes, _FUNCTION_WORDS)


def _commonest_words(codes: Iterable[str], count: int) -> set[str]:
    words = set()
    for code in codes:
        if code in wordfreq.available_languages("small"):
            words.update(wordfreq.top_n_list(code, count, "small"))
    return words
