from mentionary import Document, Entity, Entry, Lexicon, Mention
from mentionary.evaluation.errors import list_errors

TEXT = "Bad gout and flu, Flu or mild colic."


def mention(words, type="Ill", ids=""):
    start = TEXT.index(words)
    return Mention(start, start + len(words), words, type, entities=[Entity(i, i) for i in ids])


def errors(gold, predicted, lexicon=None, **options):
    pair = Document(TEXT, mentions=gold, **options), Document(TEXT, mentions=predicted)
    found = list_errors([pair], lexicon)
    return [(e.kind, e.count, e.mention, e.expected, e.predicted) for e in found]


def test_each_mistake_in_finding_is_listed_once_and_the_commonest_first():
    gold = [mention(words) for words in ("gout", "flu", "Flu", "mild colic")]
    predicted = [mention("gout", "Drug"), mention("and"), mention("mild"), mention("colic")]
    assert errors(gold, predicted) == [
        ("missed", 2, "flu", "Ill", ""),
        ("type", 1, "gout", "Ill", "Drug"),
        ("edges", 1, "mild colic", "mild colic", "mild|colic"),
        ("spurious", 1, "and", "", "Ill"),
    ]


def test_links_are_compared_with_nil_where_the_lexicon_lacks_the_id():
    lexicon = Lexicon([Entry("a", "Ill", "A", alt_ids=("Z",)), Entry("b", "Ill", "B")])
    cases = {"Bad": "ZA", "gout": "AB", "flu": "A", "Flu": "XB", "colic": "X"}
    gold = [mention(words, ids=ids[:1]) for words, ids in cases.items()]
    predicted = [mention(words, ids=ids[1:]) for words, ids in cases.items()]
    assert errors(gold, predicted, lexicon) == [
        ("wrong link", 1, "gout", "a (A)", "b (B)"),
        ("missed link", 1, "flu", "a (A)", ""),
        ("spurious link", 1, "Flu", "", "b (B)"),
    ]


def test_what_the_gold_cannot_judge_is_no_error(caplog):
    linked = mention("gout", ids="A")
    assert errors([mention("gout")], [linked, mention("flu")], partial=True) == []
    assert errors([linked], [mention("gout", ids="0123456789")]) == []
    assert "no id in common" in caplog.text
