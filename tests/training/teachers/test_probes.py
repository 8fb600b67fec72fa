import numpy as np
import pytest

from mentionary.text.words import split_words
from mentionary.training.teachers.phrases import UNLISTED
from mentionary.training.teachers.probes import TypeProbe, held_out_scores
from mentionary.training.teachers.selection import margins
from mentionary.training.teachers.text import FlatText

PRIOR = np.zeros((1, 40), np.float32)


def noise(rows, seed=0):
    return np.random.default_rng(seed).normal(size=(rows, 40)).astype(np.float32)


def test_unlisted_names_outscore_other_phrases_although_they_start_as_negatives():
    features, targets = noise(400), np.full(400, UNLISTED)
    features[:60, :4] += 3  # sixty names, of which the list has ten
    targets[:10] = 0
    scores = held_out_scores(features, targets, PRIOR, seed=0)[:, 0]
    assert np.quantile(scores[10:60], 0.05) > np.quantile(scores[60:], 0.95)


def test_a_listed_name_is_scored_by_a_probe_that_never_saw_it():
    # Each phrase has a feature to itself, which a probe could only learn by heart.
    features, targets = 5 * np.eye(40, dtype=np.float32), np.full(40, UNLISTED)
    targets[:10] = 0
    scores = held_out_scores(features, targets, PRIOR, seed=0)[:, 0]
    assert scores[:10].mean() == pytest.approx(scores[10:].mean(), abs=0.05)


def test_the_name_of_a_type_stands_in_for_examples():
    features, targets = noise(200), np.full(200, UNLISTED)
    features[:20, 0] += 4
    features[20:30, 1] += 4  # of a type that has no listed name
    targets[:10] = 0
    scores = held_out_scores(features, targets, 4 * np.eye(2, 40, dtype=np.float32), seed=0)
    assert scores[20:30, 1].mean() > scores[30:, 1].mean() + 1


def test_the_bar_follows_the_coverage_and_a_frequent_phrase_needs_more():
    # 51 listed names and 49 others reach the median: a coverage of 51 / (100 + 300).
    listed = np.arange(101.0)
    scores = np.concatenate([listed, [80.0] * 49])
    counts = [2] * 149 + [20]
    values = margins(scores, np.arange(150) < 101, counts).values
    fullness = 51 / 400 / 0.2
    expected = (80 - 50 * fullness) / listed.std()
    assert values[-2:] == pytest.approx([expected, expected - (1 - fullness) * np.log(10)])


@pytest.mark.parametrize(("uses", "caution"), [(1, 1), (9, 200 / (200 + 50 * 9) / 0.75)])
def test_a_long_list_that_lacks_common_names_is_not_taken_for_complete(uses, caution):
    # 200 listed names and 50 others reach the median, so by names alone the list is full.
    scores = np.concatenate([np.arange(400.0), [300.0] * 50])
    found = margins(scores, np.arange(450) < 400, [1] * 400 + [uses] * 50)
    assert (found.fullness, found.caution) == pytest.approx((1, caution))


def test_a_phrase_takes_the_type_of_the_names_that_it_resembles():
    text = FlatText([split_words(word) for word in "abcdef"])
    vectors = np.array([[1, 0], [0.9, 0], [0, 1], [0, 0.8], [0.1, 1], [1, 0.2]], np.float16)
    uses = [[(word, word + 1)] for word in range(6)]
    probe = TypeProbe(text, [vectors], uses[:4], ["Band", "Band", "Song", "Song"])
    assert probe(uses[4:]) == probe.self_trained(uses[4:]) == ["Song", "Band"]


def test_names_that_look_alike_take_their_types_from_their_neighbours():
    text = FlatText([split_words(f"{verb} it") for verb in ("join", "sing", "sing", "join")])
    vectors = np.eye(3, dtype=np.float16)[[["join", "sing", "it"].index(w) for w in text.forms]]
    uses = [[(word, word + 1)] for word in (1, 3, 5, 7)]
    probe = TypeProbe(text, [vectors], uses[:2], ["Band", "Song"])
    assert probe(uses[2:]) == ["Song", "Band"]
