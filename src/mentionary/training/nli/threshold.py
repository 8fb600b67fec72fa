"""Setting TEDC's threshold without gold labels, from listed names that training never sees.

With one positive to twenty negatives, some of which are unlisted names, the model ranks spans well
long before its scores pass 0.5.
"""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence

from mentionary.document import Document
from mentionary.find.nli import EntailmentFinder
from mentionary.text.normalisation import name_key
from mentionary.text.overlaps import keep_likeliest
from mentionary.text.words import split_words
from mentionary.training.data.labels import Sentence
from mentionary.training.nli.objective import positives_of

# These limits are not tuned. They leave most of the data to train on, and bound the time that
# tagging the held-out sentences takes.
_MOST_SENTENCES = 200
_MOST_SENTENCE_SHARE = 0.1  # of the sentences that have a positive
_MOST_NAME_SHARE = 0.2  # of the names that matched
_FEWEST_NAMES = 3
_LEAST_SCORE = 1e-4  # scores are rounded to four places


def hold_out_names(
    sentences: Sequence[Sentence], max_width: int, seed: int
) -> tuple[list[Sentence], list[Sentence]]:
    """Set aside some listed names, with every sentence in which one of them is a positive.

    A name is passed over if it has too many sentences, so most are rare, as unlisted names are.

    Args:
        sentences: The training text, labelled by lookup.
        max_width: The most words of a positive.
        seed: Decides which names are held out.

    Returns:
        The sentences to train on, and the held-out ones in random order. None is held out where
        too few names matched.
    """
    sentences_by_name: defaultdict[str, set[int]] = defaultdict(set)
    matched_sentences = set()
    for index, claim in positives_of(sentences, max_width):
        name = split_words(sentences[index].text).surface(claim.start, claim.stop)
        sentences_by_name[name_key(name)].add(index)
        matched_sentences.add(index)
    most_sentences = min(_MOST_SENTENCE_SHARE * len(matched_sentences), _MOST_SENTENCES)
    most_names = int(_MOST_NAME_SHARE * len(sentences_by_name))

    rng = random.Random(seed)
    held_out: set[int] = set()
    held_out_names = 0
    for indices in rng.sample(list(sentences_by_name.values()), len(sentences_by_name)):
        if held_out_names < most_names and len(held_out | indices) <= most_sentences:
            held_out |= indices
            held_out_names += 1
    if held_out_names < _FEWEST_NAMES:
        return list(sentences), []

    training = [sentence for index, sentence in enumerate(sentences) if index not in held_out]
    shuffled = rng.sample(sorted(held_out), len(held_out))
    return training, [sentences[index] for index in shuffled]


def held_out_threshold(finder: EntailmentFinder, sentences: Sequence[Sentence]) -> float | None:
    """Tag held-out sentences, and pick the threshold that best recovers their listed names.

    Args:
        finder: The trained model. Its threshold is ignored.
        sentences: Held out by `hold_out_names`.

    Returns:
        The threshold, or None if the finder proposes none of the listed names.
    """
    listed = set()
    for index, claim in positives_of(sentences, finder.max_width):
        start, end = split_words(sentences[index].text).offsets(claim.start, claim.stop)
        listed.add((index, start, end, claim.type))

    documents = [Document(sentence.text) for sentence in sentences]
    predictions = []
    for index, mentions in enumerate(finder.propose(documents, _LEAST_SCORE)):
        # Overlaps are settled by score alone. With the finder's bonus for each word, a long span
        # that the threshold will reject could hide a name.
        for mention in keep_likeliest(mentions):
            is_listed = (index, mention.start, mention.end, mention.type) in listed
            predictions.append((mention.score, is_listed))
    return best_threshold(predictions)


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
    threshold = None
    best_quality = 0.0
    hits = 0
    for accepted, (score, is_positive) in enumerate(ranked, 1):
        hits += is_positive
        next_score = ranked[accepted][0] if accepted < len(ranked) else 0.0
        quality = hits**2 / accepted
        can_cut_here = score > next_score  # no threshold parts equal scores
        if can_cut_here and quality > best_quality:
            best_quality = quality
            threshold = (score + next_score) / 2
    return threshold
