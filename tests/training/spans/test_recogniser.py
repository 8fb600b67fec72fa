import re

import pytest

import mentionary
from mentionary import Document, Entry, Lexicon, Mention, MentionaryError
from mentionary.training.choices import Preset
from mentionary.training.core import loop
from mentionary.training.pretraining.models import LARGE, MULTILINGUAL, SMALL
from mentionary.training.spans import recogniser
from mentionary.training.spans.fine_tuning import TuningSettings
from mentionary.training.spans.presets import Recipe, Student, choose_recipe
from tests.notes import Notes


@pytest.fixture
def weights(drugs, notes, encoder):
    def train(texts=notes, **options):
        pipeline = mentionary.train(drugs, texts, encoder=encoder, budget=1500, **options)
        return pipeline.model.finder.files()

    return train


def test_the_seed_decides_the_model(weights):
    assert weights(seed=1) == weights(seed=1) != weights(seed=2)


def test_gold_mentions_change_nothing(weights, notes):
    labelled = [Document(text, mentions=[Mention(0, 2, text[:2], "Drug")]) for text in notes]
    assert weights(labelled) == weights()


def test_an_interrupted_run_resumes_to_the_same_model(weights, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_SECONDS_BETWEEN_CHECKPOINTS", -1)
    with pytest.raises(KeyboardInterrupt):
        weights(checkpoints=tmp_path, progress=Notes(stop_at=("Training", 6)))
    notes = Notes()
    assert weights(checkpoints=tmp_path, progress=notes) == weights()
    assert any("resuming at step 5" in note for note in notes.said)


def test_it_trains_where_few_documents_match(drugs, notes, encoder):
    progress = Notes()
    texts = notes[:10] + ["The ward was quiet today."] * 190
    pipeline = mentionary.train(drugs, texts, encoder=encoder, budget=20_000, progress=progress)
    unlisted = pipeline.with_entries(remove=[drugs.entries[1].id])
    assert [m.text for m in unlisted(notes[4]).mentions] == [drugs.entries[1].name]
    assert progress.said[0] == "Matched 3 of 62 entries, 10 times in 200 documents."
    assert any("should take about" in note for note in progress.said)


def test_no_match_at_all_says_what_to_check(drugs):
    with pytest.raises(MentionaryError, match=r"No name of the lexicon was found.*Check that"):
        mentionary.train(drugs, ["The ward was quiet today."] * 5)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"device": "tpu"}, "'tpu' is not available"),
        ({"preset": "huge"}, "one of instant, fast, balanced"),
        ({"encoder": "./nowhere"}, "is no folder"),
    ],
)
def test_bad_options_are_named(drugs, notes, options, message):
    with pytest.raises(MentionaryError, match=message):
        mentionary.train(drugs, notes, **options)


@pytest.mark.parametrize(
    ("preset", "encoder", "is_english", "teacher", "students"),
    [
        ("balanced", None, True, LARGE, [SMALL]),
        ("best", None, True, LARGE, [SMALL, LARGE]),
        ("balanced", "./mine", True, SMALL, ["./mine"]),
        ("fast", None, False, MULTILINGUAL, [MULTILINGUAL]),
        ("best", "./mine", False, MULTILINGUAL, ["./mine"]),
    ],
)
def test_who_teaches_whom(preset, encoder, is_english, teacher, students):
    recipe = choose_recipe(Preset(preset), encoder, is_english=is_english)
    assert recipe.teacher == teacher
    assert [student.start for student in recipe.students.values()] == students


def test_two_students_tag_as_one_model(drugs, notes, encoder, make_encoder, tmp_path, monkeypatch):
    encoders = {"first": encoder, "second": make_encoder("roberta", "bpe")}
    settings = TuningSettings(head_rate=3e-3, steps=400)
    recipe = Recipe(SMALL, {name: Student(path, settings) for name, path in encoders.items()})
    monkeypatch.setattr(recogniser, "choose_recipe", lambda *_, **__: recipe)
    pipeline = mentionary.train(drugs, notes, preset="best", budget=10_000)
    pipeline.save(tmp_path / "model")

    text = "She took quorazine daily."
    [mention] = mentionary.load(tmp_path / "model")(text).mentions
    assert [mention] == list(pipeline(text).mentions)
    scores = []
    for member in pipeline.model.finder.members.values():
        [[alone]] = member.find([Document(text)], pipeline.model.matcher, None)
        scores.append(alone.score)
    assert len(set(scores)) == 2
    assert (mention.text, mention.score) == ("quorazine", pytest.approx(sum(scores) / 2, abs=1e-4))


def test_a_failed_download_points_to_instant(drugs, notes, monkeypatch):
    def unreachable(*arguments, **options):
        raise OSError("no network")

    monkeypatch.setattr("transformers.AutoModel.from_pretrained", unreachable)
    with pytest.raises(MentionaryError, match=r"no network\n.*instant needs no download"):
        mentionary.train(drugs, notes)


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
    assert all(mention.score < 1 for mention in pipeline("We go home.").mentions)  # not trusted


def test_gold_labels_teach_what_the_list_cannot(drugs, notes, encoder):
    text = "We called the family."
    gold = [Document(text, mentions=[Mention(14, 20, "family", "Drug")])]
    pipeline = mentionary.train(drugs, notes, labels=gold, encoder=encoder, budget=40_000)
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


def test_the_real_encoder_finds_real_names(examples):
    notes = mentionary.read_documents(examples / "notes.txt", format="lines")
    pipeline = mentionary.train(examples / "drugs.csv", notes, budget=4000)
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
