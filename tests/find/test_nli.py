from pathlib import Path

import pytest

import mentionary
from mentionary import Mention
from mentionary.find.nli import EntailmentFinder
from mentionary.storage.migrations import migrate

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture(scope="module")
def finder():
    nli = mentionary.load(FIXTURES / "format-1-best").model.finder.nli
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


def test_a_final_stop_counts_as_a_word_only_in_a_released_model(finder):
    spans = [Mention(0, 4, "gout", "Disease", 0.9), Mention(0, 5, "gout.", "Disease", 0.8)]
    released = mentionary.load(FIXTURES / "format-2-tedc").model.finder
    assert [mention.text for mention in finder.without_overlaps(spans)] == ["gout"]
    assert [mention.text for mention in released.without_overlaps(spans)] == ["gout."]


def test_a_stored_model_keeps_its_rule_for_overlaps(finder):
    settings, files = finder.settings(), finder.files()
    assert kept(EntailmentFinder.restore(settings, files), 0.9, 0.8) == ["renal cyst"]
    del settings["word_bonus"]
    migrate(finder.kind, 1, settings, files)
    assert kept(EntailmentFinder.restore(settings, files), 0.9, 0.8) == ["renal"]


def test_a_stored_tedc_model_tags_as_it_did_when_it_was_released():
    model = mentionary.load(FIXTURES / "format-2-tedc")
    text = "The ward was quiet today. She took quorazine daily. We stopped Velmarin today."
    assert [mention.text for mention in model(text).mentions] == ["quorazine"]
    mentions = model(text, threshold=0.01).mentions
    assert [mention.start for mention in mentions] == [35, 63]
    assert [mention.score for mention in mentions] == pytest.approx([0.9824, 0.0124], abs=1e-3)
