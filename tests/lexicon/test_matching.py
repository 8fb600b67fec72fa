import pytest
from hypothesis import given
from hypothesis import strategies as st

from mentionary import Entry, Lexicon
from mentionary.lexicon.matching import Matcher
from mentionary.text.languages import is_plainly_english
from mentionary.text.normalisation import respellings
from mentionary.text.words import split_words


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("Café Lumière", "Cafe Lumiere"),
        ("Cafe Lumiere", "CAFÉ LUMIÈRE"),
        ("Lodz", "Łódź"),
        ("Zürich Re", "Zurich Re"),
        ("Zürich Re", "Zuerich Re"),
        ("Zurich Re", "Zu\u0308rich Re"),
        ("Αθήνα", "ΑΘΗΝΑ"),
        ("velkin gamma", "velkin-γ"),
        ("velkin gamma receptor", "velkinγ receptor"),
        ("λ chain", "lambda chain"),
        ("TNFα", "TNF-alpha"),
        ("İncekum Liman", "İNCEKUM LİMAN"),
        ("Işıklı Kapı", "IŞIKLI KAPI"),
        ("methotrexate", "metho-\ntrexate"),
        ("oral methotrexate", "oral metho\u00ad \r\n  trexate"),
        ("valve seal", "valve-\nseal"),
        ("cookie", "cookies"),
        ("lens", "lenses"),
        ("Pump", "Pumps"),
        (".NET", ".net"),
        ("E.coli", "E. coli"),
    ],
)
def test_spellings_that_people_take_for_the_same(lookup, name, written):
    [mention] = lookup([name], f"See {written} here.")
    assert (mention.text, mention.entities[0].id) == (written, name)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("July", "Julie"),
        ("Marie", "Mary"),
        ("new", "News"),
        ("Roche", "Roch"),
        ("William", "Williams"),
        (".NET", "The job is done. Net profit rose."),
        (".NET", "See example.net"),
        (".NET", "The job is done . Net profit rose ."),
        (".NET", "IT IS DONE. NET PROFIT ROSE."),
        ("Node.js", "Restart the node. JS errors remain."),
        ("C#", "Vitamin C # 4"),
        ("pot", "poet"),
        ("かき", "かぎ"),
        ("methotrexate", "metho-\n\ntrexate"),
        ("heart failure", "failure of the heart valve"),
        ("Miami University", "the University of Miami"),
    ],
)
def test_spellings_that_only_look_the_same(lookup, name, text):
    assert lookup([name], text) == []


@pytest.mark.parametrize("names", [("Peña", "Pena"), ("Müller", "Muller", "Mueller")])
def test_spellings_that_are_both_listed_keep_their_entries(lookup, names):
    mentions = lookup(names, ", ".join(names).upper())
    assert [[(e.id, e.score) for e in m.entities] for m in mentions] == [[(n, 1)] for n in names]


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("heart failure", "failure of the heart"),
        ("fuel pump leak", "leaks in the fuel pump"),
        ("loss of appetite", "appetite loss"),
    ],
)
def test_a_reworded_name_is_found_as_a_variant(lookup, name, written):
    first, second = lookup([name], f"Then {written} was seen, or {name}.")
    assert first.text == written
    assert [(m.entities[0].id, m.entities[0].match) for m in (first, second)] == [
        (name, "variant"),
        (name, "exact"),
    ]


@given(st.text("aüÖ\u0308-\n \u00ad"))
def test_a_respelling_keeps_the_offsets(text):
    assert {len(spelling) for spelling in respellings(f"ü{text}")} == {1 + len(text)}


@pytest.mark.parametrize("text", ["C# .NET", "C# . NET", "(. net)", ". NET core"])
def test_a_name_that_starts_with_a_stop_is_found_in_tokenised_text(lookup, text):
    [mention] = lookup([".NET"], text)
    assert mention.entities[0].name == ".NET"


def test_a_matcher_for_an_edited_list_has_its_new_names_and_not_its_old_ones():
    matcher = Matcher(Lexicon([Entry("Valves", "Part"), Entry("hose", "Part")]))
    edited = Lexicon([Entry("Valves", "Part"), Entry("Fuel Pumps", "Part", synonyms=("FP",))])
    changed = matcher.with_lexicon(edited)
    assert changed.keys == Matcher(edited).keys
    matches = changed.find(split_words("a hose, a valve and a fuel pump"))
    assert sorted(match.name for match in matches) == ["Fuel Pumps", "Valves"]


def test_english_in_capitals_needs_no_dictionary_to_be_recognised():
    assert is_plainly_english("I TURNED THE KEY AND THE ENGINE STALLED")
    assert not is_plainly_english("DIE ROTEN BOHNEN SIND IN DER DOSE")
