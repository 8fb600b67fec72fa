import pytest

from mentionary import Document, Entry, Lexicon, Mention
from mentionary.audit.language import languages
from mentionary.audit.report import short_names
from mentionary.audit.usage import Usage
from mentionary.audit.verdicts import SHORT_LIST, Audit, DistrustReason
from mentionary.lexicon.matching import Matcher
from mentionary.text.words import split_words

UNUSED = [Entry(f"unused name {number}", "Other") for number in range(SHORT_LIST)]


def audited(entries, texts, gold=(), is_vocabulary=True):
    usage = Usage(Matcher(Lexicon([*entries, *UNUSED * is_vocabulary])))
    for text in texts:
        usage.add(Document(text))
    for document in gold:
        usage.add(document, is_gold=True)
    return Audit(usage)


@pytest.mark.parametrize(
    ("entries", "text", "reason"),
    [
        ([Entry("1", "Drug")], "She took 1 daily.", DistrustReason.TOO_SHORT),
        ([Entry("D", "Drug")], "", DistrustReason.TOO_SHORT),
        ([Entry("were", "Drug")], "They were at home.", DistrustReason.EVERYDAY),
        ([Entry("Drugs", "Drug")], "She took drugs daily.", DistrustReason.TYPE_NAME),
        (
            [Entry("tin", "Drug"), Entry("tin", "Box")],
            "She took tin daily.",
            DistrustReason.TWO_TYPES,
        ),
        (
            [Entry("HD", "Drug", synonyms=("hexadrine",))],
            "A high dose (HD) was given.",
            DistrustReason.DEFINED_OTHERWISE,
        ),
        ([Entry("HD", "Drug", synonyms=("hexadrine",))], "She took hexadrine (HD) daily.", None),
        ([Entry("quiet", "Drug")], "", DistrustReason.EVERYDAY),
        ([Entry("ward", "Drug", forced=("ward",))], "", None),
        ([Entry("quorazine", "Drug")], "She took quorazine daily.", None),
        ([Entry("青", "Drug")], "", None),
    ],
)
def test_the_reason_for_a_name(drugs, notes, entries, text, reason):
    assert audited([*drugs, *entries], [*notes, text]).reasons.get(entries[0].name) == reason


def test_a_name_in_the_wrong_contexts_cannot_vouch_for_itself(drugs, notes):
    texts = [*notes, *["A nurse quietly rang the bell. A nurse then rang the desk."] * 200]
    assert audited([*drugs, Entry("quietly", "Drug")], texts).reasons == {
        "quietly": DistrustReason.MISFIT
    }


def test_an_undefined_acronym_is_distrusted_only_where_definitions_are_the_habit(drugs, notes):
    entries = [*drugs, Entry("zanoline", "Drug", synonyms=("ZNL",))]
    papers = ["The blood pressure (BP) was low."] * 10
    assert audited(entries, notes).reasons == {}
    assert audited(entries, notes + papers).reasons == {"ZNL": DistrustReason.NEVER_DEFINED}


def test_gold_labels_overrule_the_rest(drugs, notes):
    gold = [Document("She took D and Velmarin.", mentions=[Mention(9, 10, "D", "Drug")])]
    reasons = audited([*drugs, Entry("D", "Drug")], notes, gold).reasons
    assert reasons == {"Velmarin": DistrustReason.REJECTED}


@pytest.mark.parametrize("is_vocabulary", [False, True])
def test_a_type_that_is_written_with_capitals_needs_them(is_vocabulary):
    bands = ["Heart", "Norvik", "Tarn", "Osei", "Velmar"]
    audit = audited(
        [Entry(b, "Band") for b in bands], [f"We heard {b} play." for b in bands], (), is_vocabulary
    )
    text = "Heart broke my heart, said norvik"
    matches = audit.usage.matcher.find(split_words(text))
    trusted = [text[m.start : m.end] for m in matches if audit.trust.accepts(m, split_words(text))]
    assert trusted == (["Heart"] if is_vocabulary else ["Heart", "norvik"])


def test_a_catalogue_gets_the_short_names_that_the_text_uses(caplog):
    entries = [
        Entry("Bearing, ball 6204 DIN 625", "Part", "P1"),
        Entry("Pump, oil 12 V", "Part", "P2"),
    ]
    texts = ["ball bearing noisy", "swapped the ball bearings", "oil pump leaks", "oil low"] * 2
    proposed = short_names(audited(entries, texts, is_vocabulary=False))
    assert [(s.text, s.count, s.entries[0].id) for s in proposed] == [
        ("ball bearing", 4, "P1"),
        ("oil pump", 2, "P2"),
    ]
    assert "matches only 0 of 2 entries" in caplog.text


def test_a_list_that_matches_gets_no_warning(drugs, notes, caplog):
    assert short_names(audited(drugs, notes)) == []
    assert not caplog.text


def test_languages_are_told_apart(examples):
    assert languages((examples / "notes.txt").read_text().splitlines()) == ["en"]
    assert languages(["pump leaking, replaced valve seal", "bearing noisy, checked oil"] * 9) == [
        "en"
    ]
    assert languages(["Die Ölpumpe ist undicht und wurde heute getauscht."] * 20) == ["de"]


def test_a_short_list_is_what_its_author_meant(drugs, notes):
    entries, texts = [*drugs, Entry("heart", "Drug")], [*notes, "It broke her heart."]
    assert audited(entries, texts).reasons == {"heart": DistrustReason.EVERYDAY}
    assert audited(entries, texts, is_vocabulary=False).reasons == {}


def test_names_combine_only_in_a_type_whose_list_shows_it():
    parts = [Entry(name, "Part") for name in ("filter", "fuel filter", "fan belt")]
    tools = [Entry(name, "Tech") for name in ("Java", "Spring Boot")]
    assert audited(parts + tools, [], is_vocabulary=False).trust.separate == {"Tech"}
