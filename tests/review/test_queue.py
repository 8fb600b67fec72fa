import os
from pathlib import Path

import pytest

import mentionary
from mentionary import Document, Entity, Entry, Lexicon, Mention, MentionaryError, Progress
from mentionary.formats.lexicon.files import lexicon_lines
from mentionary.lexicon.matching import Matcher
from mentionary.review import default_path
from mentionary.review.changes import stamp
from mentionary.review.corrections import Corrections
from mentionary.review.decisions import DecisionFile, with_decisions
from mentionary.review.guesses import Guesses
from mentionary.review.lexicon import decided_lexicon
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


def undo(review, name):
    review.undo([stamp(review.decision_on(name))])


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
        ("quorazine", "no_name", None),
        ("V", "new", ["V"]),
        ("V", "no_name", None),
    ],
)
def test_a_decision_changes_tagging_and_the_export_until_undone(
    review, pipeline, write, name, action, expected
):
    before = links(review)
    review.decide(name, action, entry_ids=["9"])
    assert links(review).get(name) == expected != before[name]
    assert name not in [question.name for question in review.open_questions()]

    exported = mentionary.read_lexicon(write("out.tsv", "".join(lexicon_lines(review.lexicon()))))
    assert exported.entries == review.lexicon().entries
    assert with_decisions(pipeline, review.file.path).lexicon.entries == exported.entries
    assert decided_lexicon(Matcher(exported), review.file.decisions).entries == exported.entries
    assert links(Review(pipeline, DecisionFile(review.file.path), [])) == links(review)

    undo(review, name)
    assert links(review) == before
    assert DecisionFile(review.file.path).decisions == ()


def test_keeping_a_distrusted_name_forces_it(review):
    review.decide("V", "synonym", entry_ids=["9"])
    assert review.lexicon().get("9").forced == ("V",)


def test_a_new_entry_can_be_found_and_given_synonyms(review):
    review.decide("quorazine", "new")
    [entry] = review.search("QUORAZ", 5)
    review.decide("V", "synonym", entry_ids=[entry.id])
    assert links(review)["V"] == ["quorazine"]


def test_stale_or_wrong_requests_change_nothing(review):
    review.decide("V", "no_name")
    with pytest.raises(MentionaryError, match="not waiting"):
        review.decide("V", "new")
    with pytest.raises(MentionaryError, match="no id"):
        review.decide("quorazine", "synonym", entry_ids=["nothing"])
    with pytest.raises(MentionaryError, match="Nothing was undone"):
        review.undo(["never made"])
    assert len(DecisionFile(review.file.path).decisions) == 1


def test_no_name_holds_under_every_type_and_another_type_is_another_answer(pipeline, tmp_path):
    """The model finds "quorazine" as a Drug, and the user answers about it as a Part."""
    both = pipeline.with_entries(PARTS)
    review = Review(both, DecisionFile(tmp_path / "decisions.json"))

    def types():
        return {m.type for m in review.pipeline()(TEXT).mentions if m.text == "quorazine"}

    assert types() == {"Drug"}
    review.decide("Quorazine", "no_name", type="Part")
    assert types() == set()
    assert review.search("quoraz", 5) == []
    review.record([review.draft("quorazine", "new", type="Part")])
    assert types() == {"Part"}
    undo(review, "quorazine")
    assert types() == set()


@pytest.mark.parametrize("spelling", ["seal", "GV"])
def test_no_entry_leaves_a_listed_name_or_an_abbreviation_found(tmp_path, spelling):
    parts = Lexicon([*PARTS, Entry("gate valve", "Part", "3")])
    review = Review(mentionary.lookup(parts), DecisionFile(tmp_path / "decisions.json"))

    def ids():
        mentions = review.pipeline()("The gate valve (GV) has a seal.").mentions
        return {m.text: [e.id for e in m.entities] for m in mentions}[spelling]

    review.decide(spelling, "no_entry", entry_ids=ids())
    assert ids() == []
    review.record([review.draft(spelling, "synonym", entry_ids=["2"])])
    assert ids() == ["2"]


def test_a_listed_name_can_be_given_to_another_entry(tmp_path):
    review = Review(mentionary.lookup(PARTS), DecisionFile(tmp_path / "decisions.json"))
    review.decide("seals", "synonym", entry_ids=["2"])
    assert [e.id for e in review.pipeline()("A seal.").mentions[0].entities] == ["2"]


def test_an_undo_never_takes_back_what_another_tab_decided_later(review):
    mine = review.decide("quorazine", "no_name")
    theirs = review.draft("quorazine", "new")
    review.record([theirs])
    with pytest.raises(MentionaryError, match="another tab"):
        review.undo([stamp(mine)])
    assert review.decision_on("quorazine") == theirs


def test_an_entry_stays_while_a_synonym_needs_it(review):
    review.decide("quorazine", "new")
    review.decide("V", "synonym", entry_ids=["quorazine"])
    with pytest.raises(MentionaryError, match="'V' needs the entry 'quorazine'"):
        undo(review, "quorazine")


def guessed(text, entry_id, match, score=0.7):
    link = Entity(entry_id, "", score, match)
    return Document(text, mentions=[Mention(0, len(text), text, "Part", entities=[link])])


def test_guessed_links_are_asked_about_and_the_most_mentions_come_first():
    documents = [guessed("big valve", "2", "broader"), guessed("gasket", "1", "exact")]
    documents += [guessed("gaskit", "1", "variant", s) for s in (0.6, 0.8)]
    documents += [guessed("it", "1", "reference"), guessed("Gaskit", "2", "variant")]
    pipeline = mentionary.lookup(PARTS)
    guesses = Guesses(pipeline.model.matcher)
    for document in documents:
        guesses.add(document)
    ranked = [(g.name, g.count, g.entry.id, g.score) for g in guesses.ranked()]
    assert ranked == [("gaskit", 2, "1", 0.7), ("big valve", 1, "2", 0.7)]
    asked = [(q.name, q.why) for q in gather_questions(documents[:4], pipeline, Progress())]
    assert asked == [
        ("gaskit", "guessed variant of gasket"),
        ("big valve", "guessed kind of valve"),
    ]


def test_format_2_is_migrated_and_applied_to_tagged_records(tmp_path):
    stored = DecisionFile(FIXTURES / "decisions-2.json")
    lexicon = decided_lexicon(Matcher(PARTS), stored.decisions)
    assert lexicon.entries == (
        Entry("gasket", "Part", "1", ("seal", "gaskit"), blocked=("seal",)),
        Entry("valve", "Part", "2", ("V",), never=("halve",)),
        Entry("", "Part", "no name (Part)", blocked=("seal",)),
    )
    records = [guessed(text, "2", "variant") for text in ("Gaskits", "halve", "seal", "valv")]
    decided = map(Corrections(stored.decisions, lexicon.get), records)
    links = [[[e.id for e in m.entities] for m in record.mentions] for record in decided]
    assert links == [[["1"]], [[]], [], [["2"]]]
    DecisionFile(tmp_path / "copy.json").save(stored.decisions)
    assert DecisionFile(tmp_path / "copy.json").decisions == stored.decisions


def test_a_failed_write_is_no_decision(review, monkeypatch):
    review.decide("V", "no_name")

    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        review.decide("quorazine", "new")
    assert review.file.decisions == DecisionFile(review.file.path).decisions
    assert [question.name for question in review.open_questions()] == ["quorazine"]


def test_a_second_server_does_not_overwrite_the_first(review):
    second = DecisionFile(review.file.path)
    review.decide("V", "no_name")
    with pytest.raises(MentionaryError, match="Something else has changed"):
        second.save([])


def test_format_1_is_migrated_and_saved_in_todays_format(tmp_path):
    stored = DecisionFile(FIXTURES / "decisions-1.json")
    assert decided_lexicon(Matcher(PARTS), stored.decisions).entries == (
        Entry("gasket", "Part", "1", ("seal", "flat seal"), blocked=("seal",)),
        Entry("valve", "Part", "2", ("V",), forced=("V",)),
        Entry("", "Part", "no name (Part)", blocked=("seal", "shift")),
        Entry("Ölpumpe", "Part", "Ölpumpe"),
    )
    DecisionFile(tmp_path / "copy.json").save(stored.decisions)
    assert DecisionFile(tmp_path / "copy.json").decisions == stored.decisions


@pytest.mark.parametrize("version", [1, 2])
def test_a_name_that_an_older_file_rejects_is_blocked_for_its_type_alone(write, version):
    stored = (FIXTURES / "decisions-1.json").read_text(encoding="utf-8")
    path = write("old.json", stored.replace(": 1,", f": {version},"))
    listed = Lexicon([*PARTS, Entry("shift", "Period", "3")])
    pipeline = with_decisions(mentionary.lookup(listed), path)
    mentions = pipeline("The seal broke in the shift.", assertions=False).mentions
    assert [(mention.text, mention.type) for mention in mentions] == [("shift", "Period")]
    assert pipeline.correction(guessed("shift", "2", "variant")).mentions == []


def test_format_3_is_read_written_and_applied(tmp_path):
    stored = DecisionFile(FIXTURES / "decisions-3.json")
    pipeline = with_decisions(mentionary.lookup(PARTS), stored.path)
    text = "The gaskit leaks. No valve broke. The seal is old. We need a pump."
    mentions = pipeline(text, assertions=False).mentions
    assert [(m.text, [e.id for e in m.entities], m.assertion) for m in mentions] == [
        ("gaskit", ["1"], "possible"),
        ("valve", ["2"], "negated"),
        ("pump", [], None),
    ]
    DecisionFile(tmp_path / "copy.json", tmp_path / "parts.csv").save(stored.decisions)
    assert (tmp_path / "copy.json").read_bytes() == stored.path.read_bytes()


def test_decisions_are_found_from_another_folder_and_never_by_a_namesake(write, monkeypatch):
    ours, theirs = write("ours/parts.csv", "valve"), write("theirs/parts.csv", "valve")
    monkeypatch.chdir(ours.parents[1])
    here = default_path(None, [ours])
    assert here == default_path(None, [theirs]) == Path("parts.decisions.json")
    DecisionFile(here, ours).save([])
    assert default_path(None, [ours]) == here
    assert not default_path(None, [write("parts.csv", "valve")]).exists()
    beside = default_path(None, [theirs])
    assert beside == theirs.with_name("parts.decisions.json")
    DecisionFile(beside, theirs).save([])
    monkeypatch.chdir(ours.parent)
    assert default_path(None, [theirs]) == beside


def test_a_synonym_of_an_entry_that_is_gone_is_warned_of(caplog):
    decided_lexicon(Matcher(Lexicon([])), DecisionFile(FIXTURES / "decisions-1.json").decisions)
    assert "'flat seal' is not applied" in caplog.text


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (": 1,", ": 4,", "Upgrade Mentionary"),
        ("\n]}", "", "no file of decisions"),
        ('"new"', '"maybe"', "number 1: Input tag 'maybe'"),
        ('["2"]', '"2"', "number 3, synonym, ids"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused(write, old, new, message):
    text = (FIXTURES / "decisions-1.json").read_text(encoding="utf-8")
    with pytest.raises(MentionaryError, match=message):
        DecisionFile(write("bad.json", text.replace(old, new)))
