"""The threshold of a recogniser that has not been trained on the user's text.

Its scores are not calibrated for a new domain: common nouns score far lower than proper names. The
list shows how much lower. Its names are left out of the library in turn, and scored like new ones.
The numbers were chosen on fifteen dev sets, for the small and the large model together.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from mentionary.find.library import SpanVectors, sigmoid
from mentionary.find.library_finder import LibraryFinder, TypedName, build_library
from mentionary.find.scoring import Decoding
from mentionary.find.span_encoder import SpanEncoder
from mentionary.preparation.examples import Examples
from mentionary.preparation.library import build_finder, embed_examples
from mentionary.preparation.sample import even_sample
from mentionary.preparation.scan import CorpusScan

# Most wrong edges of an untrained model are too narrow. A trained one needs no such help.
WIDTH_BONUS = 0.25
_FOLDS = 5
_SHARE_OF_HELD_OUT = 0.35  # new names are less typical than listed ones, and score lower
_PRIOR_SCORES = [0.5] * 8  # join the held-out scores, so a few names cannot sink the median
_SHARE_OF_COVERAGE = 0.4  # a vocabulary that has most names is evidence against one that it lacks
_COVERAGE_CHARACTERS = 25_000
_COVERAGE_THRESHOLD = 0.05


def untrained_finder(encoder: SpanEncoder, scan: CorpusScan, examples: Examples) -> LibraryFinder:
    """Build a finder, and set its threshold from the list and the text.

    Args:
        encoder: A pre-trained recogniser.
        scan: The audited lexicon and a sample of the text.
        examples: The names that show each type, in their contexts.
    """
    uses = embed_examples(encoder, examples)
    finder = build_finder(encoder, scan, examples, threshold=_COVERAGE_THRESHOLD, uses=uses)
    finder = replace(finder, decoding=Decoding(width_bonus=WIDTH_BONUS))
    scores = held_out_scores(finder, examples, uses, scan.matcher.lexicon.type_descriptions)
    threshold = _SHARE_OF_HELD_OUT * float(np.median(scores + _PRIOR_SCORES))
    if not scan.audit.is_short:
        threshold = max(threshold, _SHARE_OF_COVERAGE * coverage(finder, scan))
    threshold = max(threshold, finder.decoding.least_to_pool)
    return replace(finder, threshold=round(threshold, 3))


def held_out_scores(
    finder: LibraryFinder, examples: Examples, uses: SpanVectors, descriptions: Mapping[str, str]
) -> list[float]:
    """Score each use of an example in the text, against a library that lacks its name.

    Args:
        finder: Made from `examples`.
        examples: The names in their contexts. The only name of a type is never left out.
        uses: The vector of each context, in order.
        descriptions: Plain words for some of the types.
    """
    names = list(examples)
    folds = _folds(names)
    use_folds = folds.repeat([len(contexts) for contexts in examples.values()])
    contexts = chain.from_iterable(examples.values())
    is_in_text = np.array([len(use.words) > use.stop - use.start for use in contexts])

    scores: list[float] = []
    for fold in range(_FOLDS):
        [kept] = np.nonzero(folds != fold)
        library = build_library(
            finder.encoder,
            [names[row].type for row in kept],
            finder.exemplars.vectors.take(kept),
            finder.exemplars.backgrounds,
            descriptions,
        )
        held_out = uses.take(is_in_text & (use_folds == fold))
        logits = library.logits(np, held_out, finder.encoder.head)
        scores += sigmoid(np, logits.max(axis=1)).tolist()
    return scores


def _folds(names: Sequence[TypedName]) -> NDArray[np.int64]:
    """Deal each type's names out to the folds in turn. The only name of a type gets -1."""
    type_sizes = Counter(name.type for name in names)
    dealt: Counter[str] = Counter()
    folds = np.full(len(names), -1)
    for row, name in enumerate(names):
        if type_sizes[name.type] > 1:
            folds[row] = dealt[name.type] % _FOLDS
            dealt[name.type] += 1
    return folds


def coverage(finder: LibraryFinder, scan: CorpusScan) -> float:
    """Estimate the share of the text's mentions that the list has, from 0 to 1.

    Args:
        finder: Each of its unlisted mentions counts by its score.
        scan: The lexicon and a sample of the text.
    """
    listed = 0
    unlisted = 0.0
    sample = even_sample(scan.excerpts, _COVERAGE_CHARACTERS)
    for mention in chain.from_iterable(finder.find(sample, scan.matcher, _COVERAGE_THRESHOLD)):
        if mention.source == "lexicon":
            listed += 1
        elif mention.source == "model":
            unlisted += mention.score
    return listed / (listed + unlisted) if listed else 0.0
