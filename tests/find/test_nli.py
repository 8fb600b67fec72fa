from pathlib import Path

import pytest

from mentionary import Mention
from mentionary.find.nli import EntailmentFinder
from mentionary.storage.folder import load_model


@pytest.fixture(scope="module")
def finder():
    nli = load_model(Path(__file__).parents[1] / "fixtures/format-1-best").finder.nli
    return EntailmentFinder(nli=nli, max_width=5)


def kept(finder, part, whole):
    scores = {"renal": part, "renal cyst": whole}
    spans = [Mention(0, len(text), text, "Disease", score) for text, score in scores.items()]
    return [mention.text for mention in finder.without_overlaps(spans)]


@pytest.mark.parametrize(
    ("part", "whole", "expected"),
    # Odds of 9 against 4 and against 3, where a word is worth a factor of e.
    [(0.9, 0.8, "renal cyst"), (0.9, 0.75, "renal"), (1, 1, "renal cyst"), (1, 0, "renal")],
)
def test_a_whole_name_beats_a_part_that_scores_a_little_more(finder, part, whole, expected):
    assert kept(finder, part, whole) == [expected]


def test_a_stored_model_keeps_its_rule_for_overlaps(finder):
    settings, files = finder.settings(), finder.files()
    assert kept(EntailmentFinder.restore(settings, files), 0.9, 0.8) == ["renal cyst"]
    del settings["word_bonus"]
    assert kept(EntailmentFinder.restore(settings, files), 0.9, 0.8) == ["renal"]
