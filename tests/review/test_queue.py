import os
from pathlib import Path

import pytest

import mentionary
from mentionary import Document, Entry, Lexicon, MentionaryError, Progress
from mentionary.formats.lexicon.files import lexicon_lines
from mentionary.review.decisions import DecisionFile, decided_lexicon
from mentionary.review.questions import gather_questions
from mentionary.review.queue import Review

FIXTURES = Path(__file__).parents[1] / "fixtures"
PARTS = Lexicon([Entry("gasket", "Part", "1", ("seal",)), Entry("valve", "Part", "2", ("V",))])
TEXT = "She took quorazine daily. We stopped quorazine today. The V was quiet today."


@pytest.fixture(scope="module")
def pipeline():
    loaded = mentionary.load(FIXTURES / "format-1")
    return loaded.with_lexicon(Lexicon([*loaded.lexicon, Entry("vitamin", "Drug", "9", ("V",))]))


@pytest.fixture
def review(pipeline, tmp_path):
    questions = gather_questions([Document(TEXT)], pipeline, Progress())
    return Review(pipeline, DecisionFile(tmp_path / "decisions.json"), questions)


def links(review):
    return {m.text: [e.id for e in m.entities] for m in review.pipeline()(TEXT).mentions}


def test_the_queue_has_new_names_and_distrusted_ones(review):
    asked = [(q.name, q.count, q.why, q.example.text) for q in review.open_questions()]
    assert asked == [
        ("quorazine", 2, "new entry", "quorazine"),
        ("V", 1, "distrusted: too short", "V"),
    ]


def test_the_queue_has_the_short_names_of_the_audit():
    pipeline = mentionary.lookup(Lexicon([Entry("Bearing, ball 6204 DIN 625", "Part", "7")]))
    texts = [Document("The ball bearing was loud, so we put in a new ball bearing.")]
    [question] = gather_questions(texts, pipeline, Progress())
    assert (question.name, question.entries[0].id) == ("ball bearing", "7")


@pytest.mark.parametrize(
    ("name", "action", "expected"),
    [
        ("quorazine", "new", ["quorazine"]),
        ("quorazine", "synonym", ["9"]),
        ("quorazine", "reject", None),
        ("V", "new", ["V"]),
        ("V", "reject", None),
    ],
)
def test_a_decision_changes_tagging_and_the_export_until_undone(
    review, pipeline, write, name, action, expected
):
    before = links(review)
    review.decide(name, action, entry_id="9")
    assert links(review).get(name) == expected != before[name]
    assert name not in [question.name for question in review.open_questions()]

    exported = mentionary.read_lexicon(write("out.tsv", "".join(lexicon_lines(review.lexicon()))))
    assert exported.entries == review.lexicon().entries
    assert decided_lexicon(exported, review.file.decisions).entries == exported.entries
    assert links(Review(pipeline, DecisionFile(review.file.path), [])) == links(review)

    review.undo(name)
    assert links(review) == before
    assert DecisionFile(review.file.path).decisions == ()


def test_keeping_a_distrusted_name_forces_it(review):
    review.decide("V", "synonym", entry_id="9")
    assert review.lexicon().get("9").forced == ("V",)


def test_a_new_entry_can_be_found_and_given_synonyms(review):
    review.decide("quorazine", "new")
    [entry] = review.search("QUORAZ", 5)
    review.decide("V", "synonym", entry_id=entry.id)
    assert links(review)["V"] == ["quorazine"]


def test_stale_or_wrong_requests_change_nothing(review):
    review.decide("V", "reject")
    with pytest.raises(MentionaryError, match="not waiting"):
        review.decide("V", "new")
    with pytest.raises(MentionaryError, match="no id"):
        review.decide("quorazine", "synonym", entry_id="nothing")
    with pytest.raises(MentionaryError, match="last decision"):
        review.undo("quorazine")
    assert len(DecisionFile(review.file.path).decisions) == 1


def test_a_failed_write_is_no_decision(review, monkeypatch):
    review.decide("V", "reject")

    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        review.decide("quorazine", "new")
    assert review.file.decisions == DecisionFile(review.file.path).decisions
    assert [question.name for question in review.open_questions()] == ["quorazine"]


def test_a_second_server_does_not_overwrite_the_first(review):
    second = DecisionFile(review.file.path)
    review.decide("V", "reject")
    with pytest.raises(MentionaryError, match="Something else has changed"):
        second.save([])


def test_format_1_is_read_and_written(tmp_path):
    stored = DecisionFile(FIXTURES / "decisions-1.json")
    assert decided_lexicon(PARTS, stored.decisions).entries == (
        Entry("gasket", "Part", "1", ("seal", "flat seal"), blocked=("seal",)),
        Entry("valve", "Part", "2", ("V",), forced=("V",)),
        Entry("shift", "Part", "shift", blocked=("shift",)),
        Entry("Ölpumpe", "Part", "Ölpumpe"),
    )
    DecisionFile(tmp_path / "copy.json").save(stored.decisions)
    assert (tmp_path / "copy.json").read_bytes() == stored.path.read_bytes()


def test_a_synonym_of_an_entry_that_is_gone_is_warned_of(caplog):
    decided_lexicon(Lexicon([]), DecisionFile(FIXTURES / "decisions-1.json").decisions)
    assert "'flat seal' is not added" in caplog.text


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (": 1,", ": 2,", "Upgrade Mentionary"),
        ("\n]}", "", "no file of decisions"),
        ('"new"', '"maybe"', "'Ölpumpe' has a wrong value"),
        ('["2"]', '"2"', "'V' has a wrong value"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused(write, old, new, message):
    text = (FIXTURES / "decisions-1.json").read_text(encoding="utf-8")
    with pytest.raises(MentionaryError, match=message):
        DecisionFile(write("bad.json", text.replace(old, new)))
