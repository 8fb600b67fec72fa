import re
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
from mentionary.training.teachers.discovery import Teachers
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
        weights(checkpoints=tmp_path, progress=Notes(stop_at=("Training", 12)))
    notes = Notes()
    assert weights(checkpoints=tmp_path, progress=notes) == weights()
    assert any("resuming at step 11" in note for note in notes.said)


def test_it_trains_where_few_documents_match(drugs, notes, encoder):
    progress = Notes()
    texts = notes[:10] + ["The ward was quiet today."] * 190
    pipeline = mentionary.train(drugs, texts, encoder=encoder, budget=20_000, progress=progress)
    assert [m.text for m in pipeline.with_lexicon(Lexicon([]))(notes[0]).mentions] == [
        notes[0].split()[2]
    ]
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
    assert (recipe.encoder, recipe.teachers) == (
        MULTILINGUAL_ENCODER,
        Teachers(MULTILINGUAL_ENCODER),
    )
    assert "not all English" in notes.said[0]


@pytest.mark.parametrize(("preset", "threshold"), [("balanced", 0.9), ("best", 0.7)])
def test_the_preset_limits_a_cautious_threshold(drugs, notes, encoder, preset, threshold):
    pipeline = mentionary.train(drugs, notes[:3], encoder=encoder, preset=preset, budget=100)
    assert pipeline._model.finder.threshold == threshold


def test_junk_is_not_learned(drugs, notes, encoder, tmp_path):
    lexicon = Lexicon([*drugs, Entry("1", "Drug")])
    texts = [*notes, *["The ward 1 was quiet today."] * 20]
    mentionary.train(lexicon, texts, encoder=encoder, budget=10_000).save(tmp_path / "model")
    document = mentionary.load(tmp_path / "model")("The ward 1 was quiet. We stopped Velmarin.")
    assert [mention.text for mention in document.mentions] == ["Velmarin"]


@pytest.mark.parametrize("seed", [0, 1])
def test_a_short_list_learns_the_names_that_recur_beside_it(drugs, notes, encoder, seed):
    progress, short = Notes(), Lexicon(drugs.entries[1:60:3])
    pipeline = mentionary.train(
        short, notes, encoder=encoder, budget=20_000, seed=seed, progress=progress
    )
    unlisted = [
        entry.name for entry in drugs if entry not in short.entries and " " not in entry.name
    ]
    tagged = pipeline.pipe(f"She took {name} daily. The ward was quiet." for name in unlisted)
    found = [mention.text for document in tagged for mention in document.mentions]
    assert set(found) <= set(unlisted)
    assert len(found) >= 0.8 * len(unlisted)
    assert re.fullmatch(r"Found \d+ names that the lexicon lacks.*commonest:", progress.said[-2])
    assert re.match(r"  Drug: \w+ \(4\), ", progress.said[-1])


def test_a_typed_list_keeps_its_names_whatever_the_model_thinks(encoder):
    tools, organs = ["C#", "Java", "Azure", "Docker", "Go"], ["heart", "brain", "blood", "skin"]
    lexicon = Lexicon([*(Entry(t, "Tech") for t in tools), *(Entry(o, "Organ") for o in organs)])
    texts = [f"We called {name} today." for name in tools + organs] * 3
    pipeline = mentionary.train(lexicon, texts, encoder=encoder, budget=300)
    for text in ["c# java azure docker", "Java Azure Go", "heart brain blood skin"]:
        assert [m.text for m in pipeline(text, threshold=0).mentions] == text.split()
    assert pipeline("We go home.", threshold=1).mentions == []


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

    @pytest.mark.parametrize(("lead", "precision"), [(0.01, "int8"), (0.2, "float32")])
    def test_a_toss_up_may_turn_and_a_clear_decision_may_not(self, finder, lead, precision):
        def decisions(graph):
            return {"gout": 0.4, "ward": lead} if graph is finder.graph else {"gout": 0.4}

        assert recogniser.quantised_if_faithful(finder.graph, decisions)[1] == precision


def test_the_real_encoder_finds_real_names(examples):
    notes = mentionary.read_documents(examples / "notes.txt")
    pipeline = mentionary.train(examples / "drugs.csv", notes, budget=12_000)
    mentions = pipeline("He developed tinnitus a week after starting azithromycin.").mentions
    assert [(m.text, m.type) for m in mentions] == [
        ("tinnitus", "Condition"),
        ("azithromycin", "Drug"),
    ]
    # These recur in the notes and are not listed, so plain distant supervision learns to miss them.
    recurring = "tramadol cisplatin naproxen ketamine migraine hepatitis jaundice gout".split()
    tagged = pipeline.pipe(f"The note mentions {name} twice." for name in recurring)
    found = [m.text for document in tagged for m in document.mentions if m.source == "model"]
    assert set(found) <= set(recurring)
    assert len(found) >= 6
    # These look like drugs to a probe that must also tell names from other words.
    tagged = pipeline("Her history included pancreatitis, hypotension and jaundice.")
    assert [m.type for m in tagged.mentions] == ["Condition"] * 3
