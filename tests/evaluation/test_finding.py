import random

import pytest
from seqeval.metrics import classification_report

from mentionary import Document, Entity, Entry, Lexicon, Mention, MentionaryError
from mentionary.evaluation.finding import score_end_to_end
from mentionary.evaluation.report import build_report

TEXT = "gout colic aspirin fever"


def document(*words, kind="Disease", **options):
    mentions = [Mention(TEXT.index(w), TEXT.index(w) + len(w), w, kind) for w in words]
    return Document(TEXT, mentions=mentions, labelled=True, **options)


def counts(scores):
    return scores["gold"], scores["predicted"], scores["right"]


def test_it_agrees_with_seqeval(read):
    rng = random.Random(0)
    tags = ["O", "O", "B-X", "I-X", "B-Y", "I-Y"]
    gold = [rng.choices(tags, k=12) for _ in range(50)]
    predicted = [[tag if rng.random() < 0.8 else rng.choice(tags) for tag in row] for row in gold]
    files = (
        "\n\n".join("\n".join(f"w {tag}" for tag in row) for row in side)
        for side in (gold, predicted)
    )
    documents = [read("a.conll", content) for content in files]
    ours = build_report(*documents)["finding"]
    theirs = classification_report(gold, predicted, output_dict=True)
    for name, scores in {"micro avg": ours["overall"], **ours["by_type"]}.items():
        expected = [100 * theirs[name][measure] for measure in ("precision", "recall", "f1-score")]
        assert [scores["precision"], scores["recall"], scores["f1"]] == pytest.approx(expected)


def test_unlisted_and_unseen_names_filter_both_sides():
    report = build_report(
        [document("gout", "colic", "fever")],
        [document("gout", "aspirin", "fever")],
        lexicon=Lexicon([Entry("Gout", "Disease")]),
        training=lambda: [Document("FEVERS and aspirin, but no colicky baby")],
    )["finding"]
    assert counts(report["unlisted"]) == (2, 2, 1)
    assert counts(report["unseen"]) == (2, 1, 1)


@pytest.mark.parametrize("type_map", [{"Modifier": "Disease"}, {"*": "Disease"}])
def test_types_can_be_mapped(type_map):
    report = build_report(
        [document("gout", kind="Modifier")], [document("gout")], type_map=type_map
    )
    assert report["finding"]["overall"]["f1"] == 100


def test_partial_gold_judges_only_what_it_covers():
    report = build_report([document("gout", partial=True)], [document("gout", "fever")])
    assert counts(report["finding"]["overall"]) == (1, 1, 1)


@pytest.mark.parametrize(
    ("predicted", "message"),
    [([], "predicted file ends after 0"), ([Document("other")], "different texts")],
)
def test_files_that_do_not_correspond_are_refused(predicted, message):
    with pytest.raises(MentionaryError, match=message):
        build_report([document("gout")], predicted)


def test_end_to_end_needs_the_span_the_type_and_the_ids():
    def document(*mentions):
        made = [
            Mention(n, n + 1, "x", t, entities=[Entity(i, i) for i in ids])
            for n, t, ids in mentions
        ]
        return Document("xxxx", mentions=made)

    gold = document((0, "A", "1"), (1, "A", "12"), (2, "A", "3"), (3, "A", ""))
    predicted = document((0, "A", "9"), (1, "A", "1"), (2, "B", "3"), (3, "A", ""))
    lexicon = Lexicon([Entry("x", "A", "1", alt_ids=("9",))])
    assert score_end_to_end([(gold, predicted)], lexicon)["f1"] == 50
