from types import SimpleNamespace

import numpy as np
import pytest

from mentionary import Document, Entry, Lexicon
from mentionary.text.words import split_words
from mentionary.training.core.loop import Run
from mentionary.training.data.scan import CorpusScan
from mentionary.training.teachers import detector
from mentionary.training.teachers.discovery import Teachers, discover
from mentionary.training.teachers.text import FlatText
from tests.notes import Notes

BANDS = [
    f"{first} {last}"
    for first in "Tarn Osei Vale Moss Fern".split()
    for last in "Bay Elk Ivy Oak".split()
]
LEXICON = Lexicon([*(Entry(name, "Band") for name in BANDS[::2]), Entry("Oslo", "Place")])
TEXTS = [f"we heard {band} in Oslo." for band in BANDS]


def with_tagger(monkeypatch, tag):
    """In place of the pretrained detector, one whose tags follow from a word and the one before."""

    def read(text, task):
        tags = list(map(tag, ["", *text.forms], text.forms))
        vectors = [[form == "Oslo", form != "Oslo"] for form in text.forms]
        return {"tags": np.array(tags), "vectors": np.array(vectors, np.float16)}

    config = SimpleNamespace(id2label={0: "O", 1: "B-MISC", 2: "I-MISC"})
    stand_in = SimpleNamespace(config=config, read=read)
    monkeypatch.setattr(detector, "FrozenEncoder", lambda *_, **__: stand_in)


def discovered(lexicon, texts, teachers, budget=10_000):
    notes = Notes()
    run = Run(progress=notes)
    scan = CorpusScan.take(lexicon, map(Document, texts), run, budget=budget)
    return discover(scan, teachers, run), " ".join(notes.said)


def by_capitals(before, form):
    return form.istitle() * (1 + before.istitle())


def test_a_detector_that_finds_the_listed_names_adds_its_own(monkeypatch, encoder):
    with_tagger(monkeypatch, by_capitals)
    discovery, said = discovered(LEXICON, TEXTS, Teachers(encoder, "tagger"))
    assert "finds 100% of the listed" in said
    accepted = {(m.text, m.type) for found in discovery.labels.accepted for m in found}
    assert len(accepted & {(band, "Band") for band in BANDS[1::2]}) >= 5


def test_a_detected_name_runs_over_a_hyphen_and_ends_with_its_sentence(monkeypatch):
    with_tagger(monkeypatch, by_capitals)
    text = FlatText([split_words("a Red Fern-Moss - Oslo\n\nTarn")])
    spans, _ = detector.NameDetector("tagger", Run()).detect(text)
    assert sorted(spans) == [(1, 5), (6, 7), (7, 8)]


def test_a_detector_that_misses_them_is_not_used(monkeypatch, encoder):
    with_tagger(monkeypatch, lambda _, form: int(form == "heard"))
    discovery, said = discovered(LEXICON, TEXTS, Teachers(encoder, "tagger"))
    assert "detector" not in said
    assert discovery.type_probe is None


def test_the_detector_reads_a_sixth_of_the_budget(monkeypatch, encoder):
    with_tagger(monkeypatch, by_capitals)
    discovery, _ = discovered(LEXICON, TEXTS * 5, Teachers(encoder, "tagger"), budget=1800)
    assert 300 < len(discovery.text) < 310


def test_a_third_of_the_names_are_enough_to_find_most_others(drugs, notes, encoder):
    discovery, _ = discovered(Lexicon(drugs.entries[1:60:3]), notes, Teachers(encoder))
    accepted = {m.text for found in discovery.labels.accepted for m in found}
    assert len(accepted) > 30
    assert accepted < {entry.name for entry in drugs}


def test_the_scores_of_two_encoders_are_averaged(drugs, notes, encoder, make_encoder):
    def labels(first, second):
        teachers = Teachers(first, second_encoder=second)
        return discovered(Lexicon(drugs.entries[1:60:3]), notes, teachers)[0].labels.doubtful

    other = make_encoder("roberta")
    assert labels(encoder, other) == labels(other, encoder) != labels(encoder, None)


@pytest.mark.parametrize(("listed", "cause"), [(3, "Only 3 names"), (40, "score little over")])
def test_a_list_that_shows_no_pattern_gets_a_warning_and_no_guesses(encoder, caplog, listed, cause):
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice(list("abcdefg"), 6)) for _ in range(200)]
    lexicon = Lexicon(Entry(word, "Thing") for word in words[:listed])
    texts = [" ".join(rng.choice(words, 8)) for _ in range(150)]
    discovery, _ = discovered(lexicon, texts, Teachers(encoder))
    assert cause in caplog.text
    assert discovery.caution == 1
    assert not any(discovery.labels.accepted)
