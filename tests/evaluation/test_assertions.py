import json

import pytest

from mentionary import Document, Mention
from mentionary.evaluation.assertions import score_assertions
from mentionary.evaluation.errors import list_errors


def document(*assertions, type="Thing"):
    """A mention of each letter, but none where the assertion is "unfound"."""
    text = "abcdefg"
    mentions = [
        Mention(start, start + 1, text[start], type, assertion=assertion)
        for start, assertion in enumerate(assertions)
        if assertion != "unfound"
    ]
    return Document(text, mentions=mentions)


def test_an_unfound_span_is_wrong_and_an_unjudged_one_is_present():
    gold = document("present", "present", "negated", "negated", "possible", "possible", None)
    predicted = document(
        None, "negated", "negated", "negated", "possible", "unfound", "negated", type="Other"
    )
    scores = score_assertions([(gold, predicted)])
    by_class = {name: counts["f1"] for name, counts in scores["by_class"].items()}
    assert by_class == pytest.approx({"present": 200 / 3, "negated": 80, "possible": 200 / 3})
    assert scores["macro_f1"] == pytest.approx(640 / 9)
    assert scores["accuracy"] == pytest.approx(400 / 6)
    assert (scores["mentions"], scores["not_found"], scores["not_judged"]) == (6, 1, 1)


def test_gold_without_assertions_has_no_scores_and_no_errors():
    pairs = [(document(None), document("negated"))]
    assert score_assertions(pairs) is None
    assert list_errors(pairs) == []


def test_a_wrong_assertion_is_listed_as_an_error():
    [error] = list_errors([(document("present", "negated"), document(None, "possible"))])
    assert (error.kind, error.mention) == ("assertion", "b")
    assert (error.expected, error.predicted) == ("negated", "possible")


def test_the_command_scores_what_tag_judged(write, invoke):
    spans = [(2, 7, "present"), (15, 20, "negated")]
    mentions = [{"start": s, "end": e, "type": "Sign", "assertion": a} for s, e, a in spans]
    gold = write("gold.jsonl", json.dumps({"text": "A cough but no fever.", "mentions": mentions}))
    names = write("names.csv", "name,type\ncough,Sign\nfever,Sign\n")
    invoke("tag", gold, "--lexicon", names, "--given-mentions", "--out", "tagged.jsonl")
    table = invoke("evaluate", gold, "tagged.jsonl").stdout.partition("Assertions")[2]
    [row] = [line for line in table.splitlines() if "negated" in line]
    assert row.count("100.00") == 3
