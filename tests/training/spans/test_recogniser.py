import random
import re
from string import ascii_lowercase
from unittest.mock import patch

import numpy as np
import pytest

import mentionary
from mentionary import Document, Entry, Lexicon, Mention, MentionaryError
from mentionary.text.passages import cut_passages, scorer_inputs
from mentionary.text.words import split_words
from mentionary.training.choices import Preset
from mentionary.training.core import loop
from mentionary.training.core.encoder import MULTILINGUAL_ENCODER
from mentionary.training.spans import recogniser
from mentionary.training.spans.presets import choose_recipe
from tests.notes import Notes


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
        weights(checkpoints=tmp_path, progress=Notes(stop_at=("Round 2", 12)))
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
        ({"preset": "huge"}, "not one of: fast, balanced"),
        ({"encoder": "./nowhere"}, "is no folder"),
    ],
)
def test_bad_options_are_named(drugs, notes, options, message):
    with pytest.raises(MentionaryError, match=message):
        mentionary.train(drugs, notes, **options)


def test_other_languages_get_the_multilingual_encoder_and_a_note():
    notes = Notes()
    recipe = choose_recipe(Preset.BEST, None, is_english=False, progress=notes)
    assert (recipe.encoder, recipe.judge) == (MULTILINGUAL_ENCODER, None)
    assert re.search("not all English.*no judge", notes.said[0])


def test_junk_is_not_learned_and_the_recall_is_estimated(drugs, notes, encoder, tmp_path):
    progress, lexicon = Notes(), Lexicon([*drugs, Entry("1", "Drug"), Entry("was", "Drug")])
    texts = [*notes, *["The ward 1 was quiet today."] * 20]
    mentionary.train(lexicon, texts, encoder=encoder, progress=progress).save(tmp_path / "model")
    mentions = mentionary.load(tmp_path / "model")(
        "The ward 1 was quiet. We stopped Velmarin."
    ).mentions
    assert [mention.text for mention in mentions] == ["Velmarin"]
    assert re.match(
        r"Estimated recall on unseen names: ([6-9]\d|100)%.* from 6 listed", progress.said[-1]
    )


def test_a_thin_list_gets_a_round_of_self_training(drugs, notes, encoder):
    progress, thin = Notes(), Lexicon(drugs.entries[:50])
    rng = random.Random(0)
    texts = []
    for entry in list(thin) * 4:
        names = [
            entry.name,
            *("".join(rng.choices(ascii_lowercase, k=5)) + "ine" for _ in range(4)),
        ]
        texts.append("She took {}, {}, {}, {} and {} daily.".format(*rng.sample(names, 5)))
    pipeline = mentionary.train(thin, texts, encoder=encoder, budget=20_000, progress=progress)
    assert any("lack most names" in note for note in progress.said)
    assert [m.text for m in pipeline("She took quorazine daily.").mentions] == ["quorazine"]


def test_gold_labels_teach_what_the_list_cannot(drugs, notes, encoder):
    text = "We called the family."
    gold = [Document(text, mentions=[Mention(14, 20, "family", "Drug")])]
    pipeline = mentionary.train(drugs, notes, labels=gold, encoder=encoder)
    assert [mention.text for mention in pipeline(text).mentions] == ["family"]


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (["raw text"], "Document 1 of the labels is not labelled"),
        ([Document("gout", mentions=[Mention(0, 4, "gout", "Ill")])], "type 'Ill'.*one of: Drug"),
    ],
)
def test_bad_labels_are_named(drugs, notes, labels, message):
    with pytest.raises(MentionaryError, match=message):
        mentionary.train(drugs, notes, labels=labels)


def test_a_list_of_nothing_but_junk_points_to_the_audit():
    with pytest.raises(MentionaryError, match=r"distrusted, '1' among them.*mentionary audit"):
        mentionary.train(Lexicon([Entry("1", "Drug")]), ["Ward 1 was quiet."])


class TestQuantisation:
    @pytest.fixture(scope="class")
    @classmethod
    def finder(cls, drugs, notes, encoder):
        with patch.object(recogniser, "quantised_if_faithful", lambda graph, _: (graph, "float32")):
            return mentionary.train(drugs, notes, encoder=encoder, budget=20_000)._model.finder

    @pytest.fixture
    def passages(self, finder, notes):
        all_words = map(split_words, notes[:40])
        return [p for w in all_words for p in cut_passages(w, [range(len(w))], finder.subwords, 8)]

    def test_int8_is_close_to_float(self, finder, passages):
        small, precision = recogniser._quantised(finder, passages)
        inputs = scorer_inputs(passages[:1])
        difference = np.abs(small.graph(inputs)[0] - finder.graph(inputs)[0]).max()
        assert precision == "int8"
        assert 0 < difference < 0.05

    def test_float_is_kept_where_they_disagree(self, finder, passages, monkeypatch, caplog):
        monkeypatch.setattr("mentionary.training.core.quantise._WEIGHT_LEVELS", 0.4)
        assert recogniser._quantised(finder, passages) == (finder, "float32")
        assert "Keeping float" in caplog.text


def test_the_real_encoder_finds_real_names(examples):
    notes = mentionary.read_documents(examples / "notes.txt")
    pipeline = mentionary.train(examples / "drugs.csv", notes, budget=12_000)
    mentions = pipeline("He developed tinnitus a week after starting azithromycin.").mentions
    assert [(m.text, m.type) for m in mentions] == [
        ("tinnitus", "Condition"),
        ("azithromycin", "Drug"),
    ]
