import pytest

import mentionary
from mentionary import Document, Entity, Entry, Lexicon, Mention
from mentionary.evaluation.report import build_report

LEXICON = Lexicon([Entry("a", "T", "A", alt_ids=("Z",)), Entry("b", "T", "B")])
# The gold ids, then the predicted ids with their score and match. The lexicon lacks X.
CASES = [
    ("A", "A", 1, "exact"),
    ("Z", "A", 1, "exact"),
    ("X", "A", 1, "exact"),
    ("AB", "AB", 0.8, "variant"),
    ("AB", "A", 0.8, "variant"),
    ("AX", "A", 0.4, "variant"),
    ("B", "B", 1, None),
    ("B", "", 0, None),
    ("X", "", 0, None),
    ("", "", 0, None),
    ("X", None, 0, None),  # the span was not found
]


@pytest.fixture(scope="module")
def report():
    gold, predicted = [], []
    for n, (right, given, score, match) in enumerate(CASES):
        gold.append(Mention(n, n + 1, "x", "T", entities=[Entity(i, i) for i in right]))
        if given is not None:
            entities = [Entity(i, i, score, match) for i in given]
            predicted.append(Mention(n, n + 1, "x", "T", entities=entities))
    sides = ([Document("x" * len(CASES), mentions=mentions)] for mentions in (gold, predicted))
    return build_report(*sides, lexicon=LEXICON)


def test_no_link_is_right_where_the_lexicon_lacks_the_id(report):
    scores = report["with_nil"]
    assert scores["accuracy"] == pytest.approx(100 * 7 / 11)
    assert scores["listed_accuracy"] == pytest.approx(100 * 5 / 7)
    assert scores["nil_accuracy"] == pytest.approx(100 * 2 / 4)
    assert scores["link_precision"] == pytest.approx(100 * 5 / 7)
    assert scores["end_to_end"]["f1"] == pytest.approx(100 * 14 / 21)


def test_the_other_scores_still_expect_every_gold_id(report):
    assert report["linking"]["all_entities"]["right"] == report["end_to_end"]["right"] == 5


def test_each_kind_of_match_has_its_calibration(report):
    by_match = report["with_nil"]["by_match"]
    assert {match: list(scores["by_score"]) for match, scores in by_match.items()} == {
        "exact": ["1"],
        "variant": ["0-0.5", "0.7-0.9"],
        "unknown": ["1"],
    }
    variant = by_match["variant"]
    assert (variant["precision"], variant["mean_score"]) == pytest.approx((200 / 3, 200 / 3))
    assert variant["calibration_error"] == pytest.approx((60 + 2 * 30) / 3)


@pytest.mark.parametrize("listed_id", ["MESH:D009369", "D009369"])
@pytest.mark.parametrize("gold_id", ["MESH:D009369", "D009369"])
def test_an_id_is_the_same_with_its_mesh_prefix_or_without(listed_id, gold_id):
    lexicon = Lexicon([Entry("Tumours", "Disease", listed_id)])
    mention = Mention(0, 7, "Tumours", "Disease", entities=[Entity(gold_id, gold_id)])
    gold = [Document("Tumours grow.", mentions=[mention])]
    tagged = list(mentionary.lookup(lexicon).pipe(gold))
    assert build_report(gold, tagged)["linking"]["all_entities"]["by_entity"][gold_id]["f1"] == 100
    assert build_report(gold, tagged, lexicon=lexicon)["with_nil"]["listed_accuracy"] == 100


def test_a_lexicon_with_other_ids_is_pointed_out(caplog):
    gold = [Document("x", mentions=[Mention(0, 1, "x", "T", entities=[Entity("X", "X")])])]
    build_report(gold, gold, lexicon=LEXICON)
    assert "none of the gold ids" in caplog.text
