"""Setting TEDC's threshold without gold labels, from listed names that training never sees.

With one positive to twenty negatives, some of which are unlisted names, the model ranks spans well
long before its scores pass 0.5.
"""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate

from mentionary.document import Document
from mentionary.find.nli import EntailmentFinder
from mentionary.text.normalisation import name_key
from mentionary.text.overlaps import keep_likeliest
from mentionary.text.words import split_words
from mentionary.training.data.labels import Sentence
from mentionary.training.nli.objective import positives_of

# Not tuned: these leave most of the data to train on, and bound the time that scoring takes.
_SENTENCE_SHARE, _MOST_SENTENCES = 0.1, 200
_NAME_SHARE, _FEWEST_NAMES = 0.2, 3
_LEAST_SCORE = 1e-4  # scores are rounded to four places


def hold_out_names(
    sentences: Sequence[Sentence], max_width: int, seed: int
) -> tuple[list[Sentence], list[Sentence]]:
    """Set aside some listed names, with every sentence in which one of them is a positive.

    A name is passed over if it has too many sentences, so most are rare, as unlisted names are.

    Args:
        sentences: The training text, labelled by lookup.
        max_width: The most words of a positive.
        seed: Decides which names.

    Returns:
        The sentences to train on, and the held-out ones in random order. None is held out where
        too few names matched.
    """
    uses: defaultdict[str, set[int]] = defaultdict(set)
    for index, number in positives_of(sentences, max_width):
        start, stop, _ = sentences[index].labels[number]
        uses[name_key(split_words(sentences[index].text).surface(start, stop))].add(index)
    room = min(_SENTENCE_SHARE * len(set().union(*uses.values())), _MOST_SENTENCES)
    rng, names = random.Random(seed), 0
    held_out: set[int] = set()
    for indices in rng.sample(list(uses.values()), len(uses)):
        if len(held_out | indices) <= room and names + 1 <= _NAME_SHARE * len(uses):
            held_out |= indices
            names += 1
    if names < _FEWEST_NAMES:
        return list(sentences), []
    training = [sentence for index, sentence in enumerate(sentences) if index not in held_out]
    return training, [sentences[index] for index in rng.sample(sorted(held_out), len(held_out))]


def held_out_threshold(finder: EntailmentFinder, sentences: Sequence[Sentence]) -> float | None:
    """Tag held-out sentences, and pick the threshold that best recovers their listed names.

    Args:
        finder: The trained model. Its threshold is ignored.
        sentences: Held out by `hold_out_names`.

    Returns:
        As `best_threshold`.
    """
    listed = set()
    for index, number in positives_of(sentences, finder.max_width):
        start, stop, (type,) = sentences[index].labels[number]
        listed.add((index, *split_words(sentences[index].text).offsets(start, stop), type))
    proposed = finder.propose([Document(sentence.text) for sentence in sentences], _LEAST_SCORE)
    # With no bonus for words, or a long span that the threshold will reject could hide a name.
    return best_threshold(
        (mention.score, (index, mention.start, mention.end, mention.type) in listed)
        for index, mentions in enumerate(proposed)
        for mention in keep_likeliest(mentions)
    )


def best_threshold(predictions: Iterable[tuple[float, bool]]) -> float | None:
    """The threshold that maximises precision times recall, estimated from positives alone.

    Precision cannot be measured, since an unlisted span may be a name. But recall² over the number
    of predictions is proportional to that product (Lee and Liu 2003, "Learning with Positive and
    Unlabeled Examples Using Weighted Logistic Regression").

    Args:
        predictions: The score of each predicted mention, and whether it is a known positive.

    Returns:
        The midpoint between the last score to accept and the next. None if no known positive was
        predicted.
    """
    ranked = sorted(predictions, reverse=True)
    scores = [score for score, _ in ranked] + [0.0]
    hits = list(accumulate(int(is_positive) for _, is_positive in ranked))
    cuts = [last for last in range(len(ranked)) if hits[last] and scores[last] > scores[last + 1]]
    if not cuts:
        return None
    best = max(cuts, key=lambda last: hits[last] ** 2 / (last + 1))
    return (scores[best] + scores[best + 1]) / 2
