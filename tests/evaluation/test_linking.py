import pytest

from mentionary import Document, Entity, Mention
from mentionary.evaluation.linking import Link, score_linking
from mentionary.evaluation.significance import randomisation_test

LINKS = [
    Link("I", ("a",), ("a",)),
    Link("you", ("a",), ("b",)),
    Link("she", ("b",), ("b",)),
    Link("Ruth", ("c",), ("d",)),
    Link("mom", ("d",), None),
]


def test_macro_f1_is_over_the_gold_classes():
    report = score_linking(LINKS)
    assert report["accuracy"] == 40
    assert report["macro_f1"] == pytest.approx(100 * (2 / 3 + 2 / 3 + 0 + 0) / 4)


def test_ids_that_are_not_kept_apart_are_one_class_but_a_missed_span_is_wrong():
    report = score_linking(LINKS, {"a"})
    assert report["accuracy"] == 60
    assert report["macro_f1"] == pytest.approx(100 * (2 / 3 + 2 / 3) / 2)


def test_by_kind_and_by_frequency():
    training = [
        Document("I", mentions=[Mention(0, 1, "I", "Person", entities=[Entity("a", "a")])] * 10)
    ]
    report = score_linking(LINKS, training=training)
    assert [scores["right"] for scores in report["by_kind"].values()] == [1, 0, 1, 0, 0]
    assert {band: row["mentions"] for band, row in report["by_frequency"].items()} == {
        "0": 3,
        "10-99": 2,
    }


def test_randomisation_gives_the_exact_p_of_a_small_case():
    # The systems differ on four items, all won by the first: 2 of the 16 swaps are as extreme.
    gold = list("aabbab")
    p_values = randomisation_test(gold, gold, list("bbaaab"))
    assert p_values["accuracy"] == 2 / 16
    assert randomisation_test(gold, gold, gold) == {"accuracy": 1, "macro_f1": 1}


def test_sampled_randomisation_agrees_with_the_sign_test():
    # Of 20 items on which they differ, the first wins 15: 2 * P(Binomial(20, 1/2) >= 15).
    p_values = randomisation_test(["a"] * 20, list("a" * 15 + "b" * 5), list("b" * 15 + "a" * 5))
    assert p_values["accuracy"] == pytest.approx(0.0414, abs=0.006)
