import numpy as np
import pytest

import mentionary
from mentionary import Document, Entry, Lexicon, Mention, MentionaryError
from mentionary.lexicon.matching import Matcher
from mentionary.progress import Progress
from mentionary.text.passages import cut_passages, scorer_inputs
from mentionary.text.words import split_words
from mentionary.training import loop, recogniser
from mentionary.training.encoder import MULTILINGUAL_ENCODER, is_english
from mentionary.training.sample import Label, Sample, Sentence, draw_sample


class Notes(Progress):
    def __init__(self, stop_at=None):
        self.said, self.stop_at = [], stop_at

    def note(self, message):
        self.said.append(message)

    def advance(self, task, done, total=None):
        if task == "Training" and done == self.stop_at:
            raise KeyboardInterrupt


@pytest.fixture
def weights(drugs, notes, encoder):
    def train(texts=notes, **options):
        pipeline = mentionary.train(drugs, texts, encoder=encoder, budget=1500, **options)
        return pipeline._model.finder.graph.model

    return train


def test_the_seed_decides_the_model(weights):
    assert weights(seed=1) == weights(seed=1) != weights(seed=2)


def test_gold_mentions_change_nothing(weights, notes):
    labelled = [Document(text, mentions=[Mention(0, 2, text[:2], "Drug")]) for text in notes]
    assert weights(labelled) == weights()


def test_an_interrupted_run_resumes_to_the_same_model(weights, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_SECONDS_BETWEEN_CHECKPOINTS", -1)
    with pytest.raises(KeyboardInterrupt):
        weights(checkpoints=tmp_path, progress=Notes(stop_at=12))
    notes = Notes()
    assert weights(checkpoints=tmp_path, progress=notes) == weights()
    assert any("resuming at step 11" in note for note in notes.said)


def test_it_trains_where_few_documents_match(drugs, notes, encoder):
    progress = Notes()
    texts = notes[:10] + ["The ward was quiet today."] * 190
    pipeline = mentionary.train(drugs, texts, encoder=encoder, budget=500, progress=progress)
    assert pipeline(notes[0]).mentions
    assert progress.said[0] == "Matched 3 of 62 entries, 10 times in 200 documents."
    assert any("should take about" in note for note in progress.said)


def test_no_match_at_all_says_what_to_check(drugs):
    with pytest.raises(MentionaryError, match=r"No name of the lexicon was found.*Check that"):
        mentionary.train(drugs, ["The ward was quiet today."] * 5)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"device": "tpu"}, "'tpu' is not available"),
        ({"preset": "huge"}, "not one of: balanced"),
        ({"encoder": "./nowhere"}, "is no folder"),
    ],
)
def test_bad_options_are_named(drugs, notes, options, message):
    with pytest.raises(MentionaryError, match=message):
        mentionary.train(drugs, notes, **options)


def test_the_sample_is_bounded_and_keeps_rare_entries():
    rare = [f"rare{number}" for number in range(30)]
    matcher = Matcher(Lexicon(Entry(name, "Drug") for name in ["common", *rare]))
    texts = ["We took common today"] * 5000 + [f"We took {name} today" for name in rare]
    sample = draw_sample(map(Document, texts), matcher, 400, loop.Run())
    assert sum(sentence.size for sentence in sample.sentences) <= 400
    assert sum("rare" in sentence.text for sentence in sample.sentences) == 30


def test_doubtful_matches_are_no_labels():
    matcher = Matcher(Lexicon([Entry("CAN", "Bus"), Entry("tin", "Metal"), Entry("tin", "Box")]))
    sample = draw_sample(map(Document, ["WE CAN RESET IT", "a tin"]), matcher, 100, loop.Run())
    labels = {label for sentence in sample.sentences for label in sentence.labels}
    assert labels == {Label(1, 2, ()), Label(1, 2, ("Box", "Metal"))}


def test_other_languages_get_the_multilingual_encoder_and_a_note(examples):
    assert is_english((examples / "notes.txt").read_text().splitlines())
    assert is_english(["pump leaking, replaced valve seal", "bearing noisy, checked oil level"] * 9)
    german = Sample([Sentence("Die Ölpumpe ist undicht und wurde heute getauscht.", 9, [])] * 20)
    notes = Notes()
    assert recogniser._default_encoder(german, loop.Run(progress=notes)) == MULTILINGUAL_ENCODER
    assert "not all English" in notes.said[0]


class TestQuantisation:
    @pytest.fixture(scope="class")
    def finder(self, drugs, notes, encoder):
        options = {"encoder": encoder, "budget": 20_000, "keep_float": True}
        return recogniser.train_recogniser(
            drugs, map(Document, notes), loop.Run(), **options
        ).finder

    @pytest.fixture
    def passages(self, finder, notes):
        all_words = map(split_words, notes[:40])
        return [p for w in all_words for p in cut_passages(w, [range(len(w))], finder.pieces, 8)]

    def test_int8_is_close_to_float(self, finder, passages):
        small, precision = recogniser.quantised_if_faithful(finder, passages)
        inputs = scorer_inputs(passages[:1])
        difference = np.abs(small.graph(inputs)[0] - finder.graph(inputs)[0]).max()
        assert precision == "int8"
        assert 0 < difference < 0.05

    def test_float_is_kept_where_they_disagree(self, finder, passages, monkeypatch, caplog):
        monkeypatch.setattr("mentionary.training.quantise._WEIGHT_LEVELS", 0.4)  # all round to 0
        assert recogniser.quantised_if_faithful(finder, passages) == (finder, "float32")
        assert "Keeping float" in caplog.text


def test_the_real_encoder_finds_real_names(examples):
    notes = mentionary.read_documents(examples / "notes.txt")
    pipeline = mentionary.train(examples / "drugs.csv", notes, budget=12_000)
    mentions = pipeline("He developed tinnitus a week after starting azithromycin.").mentions
    assert [(m.text, m.type) for m in mentions] == [
        ("tinnitus", "Condition"),
        ("azithromycin", "Drug"),
    ]
