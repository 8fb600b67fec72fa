import pytest

import mentionary
from mentionary import Document, Entry, Lexicon, Mention
from mentionary.find.merging import Proposal, combine, pool_scores
from mentionary.lexicon.matching import Matcher
from mentionary.lexicon.trust import Trust
from mentionary.text.words import split_words

CANCERS = [Entry(f"{organ} cancer", "Disease", organ) for organ in ("breast", "lung", "ovarian")]


def combined(entries, text, proposals=(), distrusted=(), separate=()):
    proposed = [
        Mention(text.index(name), text.index(name) + len(name), name, type, score, "model")
        for name, type, score in proposals
    ]
    matcher, trust = Matcher(Lexicon(entries)), Trust(distrusted, separate=separate)
    mentions = combine(Document(text), split_words(text), proposed, matcher, trust, 0.5, 0.4)
    return [(mention.text, mention.type, mention.source) for mention in mentions]


@pytest.mark.parametrize(("score", "expected"), [(0.1, []), (0.3, [("lead", "Metal", "lexicon")])])
def test_a_distrusted_name_needs_the_model(score, expected):
    proposals = [("lead", "Metal", score)]
    assert combined([Entry("lead", "Metal")], "no lead here", proposals, {"lead"}) == expected


def test_the_model_picks_among_two_types_unless_one_is_forced():
    entries, proposals = [Entry("tin", "Box"), Entry("tin", "Metal")], [("tin", "Metal", 0.9)]
    assert combined(entries, "a tin") == []
    assert combined(entries, "a tin", proposals) == [("tin", "Metal", "lexicon")]
    entries[0] = Entry("tin", "Box", forced=("tin",))
    assert combined(entries, "a tin", proposals, {"tin"}) == [("tin", "Box", "lexicon")]


def test_a_blocked_name_is_found_neither_by_lookup_nor_by_the_model():
    entries = [Entry("hexadrine", "Drug", synonyms=("hex",), blocked=("hex", "placebo"))]
    proposals = [("hex", "Drug", 0.9), ("Placebos", "Drug", 0.9)]
    found = combined(entries, "Placebos, hex or hexadrine", proposals)
    assert found == [("hexadrine", "Drug", "lexicon")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("breast and ovarian cancer", ["breast and ovarian cancer"]),
        ("in lung, breast and/or ovarian cancers", ["lung, breast and/or ovarian cancers"]),
        ("gout and ovarian cancer", ["ovarian cancer"]),
        ("in the breast, ovarian cancer", ["ovarian cancer"]),
        ("breast cancer and ovarian cancer", ["breast cancer", "ovarian cancer"]),
    ],
)
def test_listed_names_that_share_their_end_are_one_mention(text, expected):
    assert [name for name, _, _ in combined(CANCERS, text)] == expected


def test_such_a_mention_links_to_each():
    text = "lung, breast and ovarian cancer"
    given = Document(text, mentions=[Mention(0, len(text), text, "Disease")])
    [mention] = mentionary.lookup(Lexicon(CANCERS))(given, given_mentions=True).mentions
    assert [entity.id for entity in mention.entities] == ["lung", "breast", "ovarian"]


def test_a_name_has_one_score_in_a_document():
    uses = [("Gout", 0.9), ("gout", 0.1), ("GOUT", 0.2)]
    spans = [Proposal(0, 4, text, "Disease", score) for text, score in uses]
    assert [mention.score for mention in pool_scores(spans, 0.5)] == [0.7, 0.7, 0.2]
    assert [mention.text for mention in pool_scores(spans, 0.5, least=0.7)] == ["Gout", "gout"]


@pytest.mark.parametrize(
    ("text", "is_found"),
    [
        ("We heard Mira sing.", True),
        ("Then Mira sang.", True),
        ("We heard Mira Osei sing.", False),
        ("We heard Ines Mira sing.", False),
        ("We heard Ines, Mira, Tomas.", True),
    ],
)
def test_a_proper_name_inside_a_run_of_capitals_needs_the_model(text, is_found):
    matcher, trust = Matcher(Lexicon([Entry("Mira", "Singer")])), Trust(capitalised={"Singer"})
    assert bool(combine(Document(text), split_words(text), [], matcher, trust, 0.5)) == is_found


@pytest.mark.parametrize(
    ("span", "separate", "expected"),
    [
        ("oil filter", (), ["oil filter"]),
        ("oil filter", {"Part"}, ["oil", "filter"]),
        ("oil filter cap", {"Part"}, ["oil filter cap"]),
    ],
)
def test_the_model_joins_listed_names_only_where_their_type_allows(span, separate, expected):
    entries = [Entry("oil", "Part"), Entry("filter", "Part")]
    found = combined(entries, "the oil filter cap", [(span, "Part", 0.9)], separate=separate)
    assert [text for text, _, _ in found] == expected
