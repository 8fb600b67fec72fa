import pytest

from mentionary import Document, Entry, Lexicon, Mention
from mentionary.audit.usage import Usage
from mentionary.audit.verdicts import Audit
from mentionary.lexicon.matching import Matcher
from mentionary.lexicon.trust import Trust
from mentionary.training.core.loop import Run
from mentionary.training.data.corpus import Corpus, PseudoLabels
from mentionary.training.data.labels import Label
from mentionary.training.data.sample import draw_sample

PARTS = ["valve seal", "Ölpumpe", "6204-2RS", "CAN"]
MATCHER = Matcher(Lexicon(Entry(name, "Part") for name in PARTS))


def sentences(text, gold=(), distrusted=(), accepted=(), doubtful=()):
    usage = Usage(MATCHER)
    usage.add(Document(text))
    audit = Audit(usage)
    vars(audit).update(trust=Trust(distrusted), languages=["en"])
    corpus = Corpus([Document(text)], gold, audit)
    others = [[]] * len(gold)
    return corpus.sentences(PseudoLabels([accepted, *others], [doubtful, *others]))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("valve seal", [Label(0, 2, ("Part",))]),
        ("WE CAN RESET IT", [Label(1, 2, ())]),
        ("6205-2RS", []),
        ("a calm sea", []),
    ],
)
def test_a_match_is_a_positive_or_unlabelled(text, expected):
    assert sentences(text)[0].labels == expected


def test_a_distrusted_name_is_unlabelled():
    [sentence] = sentences("CAN or valve seal", distrusted={"CAN"})
    assert sentence.labels == [Label(0, 1, ()), Label(2, 4, ("Part",))]


def test_a_teacher_adds_positives_and_leaves_its_doubts_unlabelled():
    hose, belt = Mention(0, 4, "hose", "Part", 0.9), Mention(5, 9, "belt", "Part", 0.5)
    [sentence] = sentences("hose belt hall", accepted=[hose], doubtful=[hose, belt])
    assert sentence.labels == [Label(0, 1, ("Part",)), Label(1, 2, ())]


@pytest.mark.parametrize(("partial", "more"), [(False, []), (True, [Label(2, 4, ("Part",))])])
def test_gold_settles_what_it_covers(partial, more):
    gold = Document("hose or valve seal", mentions=[Mention(0, 4, "hose", "Part")], partial=partial)
    raw, corrected = sentences("a hose", [gold])
    assert raw.labels == [Label(1, 2, ())]
    assert corrected.labels == [Label(0, 1, ("Part",)), *more]
    assert corrected.complete is not partial


def test_the_sample_is_bounded_and_keeps_rare_entries():
    rare = [f"rare{number}" for number in range(30)]
    usage = Usage(Matcher(Lexicon(Entry(name, "Drug") for name in ["common", *rare])))
    texts = ["We took common today"] * 5000 + [f"We took {name} today" for name in rare]
    excerpts = draw_sample(map(Document, texts), usage, 400, Run())
    assert sum(len(excerpt.text.split()) for excerpt in excerpts) <= 400
    assert sum("rare" in excerpt.text for excerpt in excerpts) == 30


def test_a_long_document_gives_short_excerpts():
    excerpts = draw_sample([Document("The valve seal leaks. " * 250)], Usage(MATCHER), 2000, Run())
    assert [excerpt.text.count("seal") for excerpt in excerpts] == [100, 100, 50]


def test_an_excerpt_keeps_the_definition_of_its_abbreviation():
    text = "Check the hose clamp (HC). " + "It is fine. " * 20 + "The HC holds the valve seal."
    [excerpt] = draw_sample([Document(text)], Usage(MATCHER), 8, Run())
    assert excerpt.text.startswith("Check the hose clamp (HC).")
    assert excerpt.text.endswith("The HC holds the valve seal.")
    assert excerpt.text.count("It is fine.") <= 1


def test_text_that_a_short_list_does_not_match_fills_the_rest_of_the_sample():
    texts = ["The valve seal leaks", *["The hose is fine"] * 99]
    assert len(draw_sample(map(Document, texts), Usage(MATCHER), 400, Run())) == 100
