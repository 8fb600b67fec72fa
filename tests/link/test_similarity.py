import pickle
from dataclasses import replace
from math import exp, log
from pathlib import Path

import pytest

import mentionary
from mentionary import Document, Entry, Lexicon, Mention, MentionaryError
from mentionary.component import LinkOptions
from mentionary.lexicon.coordination import splits
from mentionary.lexicon.matching import Matcher
from mentionary.link.name_encoder import gram_rows
from mentionary.link.name_index import NameIndex
from mentionary.link.settings import Features
from mentionary.link.synonyms import Attested
from mentionary.storage.folder import load_model

ENTRIES = [
    Entry("valve seal", "Part", "P1"),
    Entry("Ölpumpe", "Part", "P2"),
    Entry("6204-2RS", "Part", "P3"),
    Entry("spindle", "Part", "P4"),
    Entry("breast cancer", "Disease", "D1"),
    Entry("ovarian cancer", "Disease", "D2"),
    Entry("spindle", "Disease", "D3"),
    Entry("psoriasis", "Disease", "D4"),
    Entry("Mercury", "Thing", "T1", synonyms=("planet Mercury",)),
    Entry("Mercury", "Thing", "T2", synonyms=("liquid metal",)),
    Entry("gasket", "Part", "P5", synonyms=("packing",), blocked=("packing",)),
]


@pytest.fixture
def pipeline(trained):
    return trained.with_lexicon(Lexicon(ENTRIES))


@pytest.fixture(params=["trained", "lookup"])
def either(request, trained):
    """Makes a pipeline from entries, with each of the two linkers."""
    make = trained.with_lexicon if request.param == "trained" else mentionary.lookup
    return lambda *entries: make(Lexicon(entries))


@pytest.fixture(scope="module")
def linker(model_folder):
    return load_model(model_folder).linker


def linked(linker, entries, mention):
    matcher, document = Matcher(Lexicon(entries)), Document(mention.text, mentions=[mention])
    return linker.for_lexicon(matcher).link(document, matcher, LinkOptions(candidates=1))[0]


def spans(text, type, *names):
    starts = [text.rindex(name) for name in names]
    mentions = [Mention(at, at + len(n), n, type) for at, n in zip(starts, names, strict=True)]
    return Document(text, mentions=mentions)


def test_a_blocked_name_is_never_guessed(pipeline, ids):
    assert ids(pipeline, "packings") == ids(pipeline, "pakcing") == []


@pytest.mark.parametrize(
    "name",
    ["valve seel", "old valve seal", "seal", "valve seal kit", "qzxv valve seal", "no valve seal"],
)
def test_asking_for_runners_up_changes_no_link(pipeline, link, name):
    assert link(pipeline, name).entities == link(pipeline, name, candidates=3).entities


def test_the_linker_reads_names_in_the_languages_of_its_model(pipeline):
    assert pipeline.model.linker.library.matcher.languages == pipeline.model.matcher.languages


def test_digits_must_agree_at_any_threshold(pipeline, ids):
    assert ids(pipeline, "6204-2RSH") == []
    assert ids(pipeline, "6204-2RSH", link_threshold=0) == ["P3"]
    assert "P3" not in ids(pipeline, "6205-2RS", link_threshold=0)


def test_a_given_mention_keeps_to_its_type(pipeline, ids):
    assert ids(pipeline, "spindel", "Disease") == ["D3"]
    assert ids(pipeline, "psoraisis", "Part") == []


@pytest.mark.parametrize(
    ("text", "type", "expected"),
    [("psoraisis", "Disease", ["D4"]), ("severe psoriasis", "Part", []), ("psoriasis", "Part", [])],
)
def test_a_found_typo_takes_the_type_of_its_entry(linker, text, type, expected):
    mention = linked(linker, ENTRIES, Mention(0, len(text), text, "Part", 0.9, "model"))
    assert (mention.type, [entity.id for entity in mention.entities]) == (type, expected)


def test_scores_are_a_softmax_in_which_no_entry_competes(linker):
    entries = [Entry("pump", "Part"), Entry("fuel pump", "Part")]
    linker = replace(linker, weights=Features(bias=2, extra=-1))
    mention = linked(linker, entries, Mention(0, 13, "new fuel pump", "Part"))
    total = exp(1) + exp(0) + 1  # one extra word, two extra words, and NIL
    scores = [entity.score for entity in mention.entities + mention.candidates]
    passed_over = linker.library.rules.unexplained  # "pump", where the longer name fits
    assert scores == pytest.approx([exp(1) / total, passed_over / total], abs=1e-4)


def test_no_weight_links_what_is_unexplained(linker):
    sure = replace(linker, weights=Features(bias=20))
    mention = linked(sure, [Entry("engine", "Part")], Mention(0, 10, "engine oil", "Part"))
    assert (mention.entities, mention.candidates[0].id) == ([], "engine")


def test_joined_names_link_to_each(pipeline, either, ids):
    assert ids(either(*ENTRIES), "breast and ovarian cancer", "Disease") == ["D1", "D2"]
    assert ids(pipeline, "braest or ovarain cancers", "Disease") == ["D1", "D2"]
    assert ["lack of C6", "lack of C7"] in list(splits("lack of C6 and C7"))


def test_a_short_form_links_like_its_unlisted_long_form(pipeline, ids):
    assert ids(pipeline, "VS", text="The valv seal (VS) leaks. Order a {}.") == ["P1"]


def test_a_definition_overrules_a_listed_short_form_that_has_other_names(trained, ids):
    text = "The vent screen (VS) is torn. Order a {}."
    other = trained.with_lexicon(Lexicon([Entry("valve seal", "Part", "1", ("VS",))]))
    assert ids(other, "VS", text=text) == []
    assert ids(trained.with_lexicon(Lexicon([Entry("VS", "Part")])), "VS", text=text) == ["VS"]


def test_an_acronym_after_a_mention_needs_no_letters_in_common(pipeline):
    text = "The valve seal (DX) leaks. Order a DX."
    given = [Mention(*span, text[slice(*span)], "Part") for span in [(4, 14), (16, 18), (35, 37)]]
    mentions = pipeline(Document(text, mentions=given), given_mentions=True).mentions
    links = [(entity.id, entity.match) for m in mentions for entity in m.entities]
    assert links == [("P1", "exact"), ("P1", "variant"), ("P1", "variant")]


def test_a_part_of_a_name_links_where_the_document_has_the_whole(trained, ids):
    pipeline = trained.with_lexicon(Lexicon([Entry("Mira Osei", "Person")]))
    document = spans("Mira Osei came. Then Osei left.", "Person", "Mira Osei", "Osei")
    assert pipeline(document, given_mentions=True).mentions[1].entities[0].id == "Mira Osei"
    assert ids(pipeline, "Osei", "Person") == []


def test_context_settles_a_shared_name(pipeline, ids):
    assert ids(pipeline, "Mercury", "Thing", "The planet nearest the sun is {}.") == ["T1"]
    assert ids(pipeline, "Mercury", "Thing", "{} is a heavy metal, and liquid.") == ["T2"]


def test_another_mention_settles_a_shared_name(pipeline):
    document = spans("liquid metal" + " ." * 200 + " Mercury", "Thing", "liquid metal", "Mercury")
    assert pipeline(document, given_mentions=True).mentions[1].entities[0].id == "T2"


def test_a_main_name_beats_a_fuller_entry_that_has_it_as_a_synonym(trained, ids):
    entries = [Entry("gasket", "Part", "1", ("seal", "joint", "ring")), Entry("seal", "Part", "2")]
    assert ids(trained.with_lexicon(Lexicon(entries)), "seal") == ["2"]


@pytest.mark.parametrize("name", ["valve seal", "valv seal"])
def test_runners_up_are_listed_when_asked(pipeline, link, name):
    assert link(pipeline, name).candidates == []
    others = link(pipeline, name, candidates=2).candidates
    assert len(others) == 2
    assert "P1" not in [entity.id for entity in others]
    assert others[0].score >= others[1].score


def test_never_stops_a_guess_and_only_for_that_spelling(trained, ids):
    entries = [Entry("fuel pump", "Part", never=("Old fuel pumps",)), Entry("pump", "Part")]
    pipeline = trained.with_lexicon(Lexicon(entries))
    assert ids(pipeline, "old fuel pump", link_threshold=0) == []
    assert ids(pipeline, "new fuel pump") == ["fuel pump"]


def test_never_overrules_a_listed_name_a_definition_and_a_coordination(either, ids):
    never = ("seal", "VS", "valve and shaft seal")
    valve, shaft = Entry("valve seal", "Part", "1", ("seal",), never=never), "shaft seal"
    assert ids(either(valve), "seal") == []
    assert ids(either(valve, Entry("gasket", "Part", "2", ("seal",))), "seal") == ["2"]
    assert ids(either(valve), "VS", text="A valve seal (VS). The {}") == []
    assert ids(either(valve, Entry(shaft, "Part")), "valve and shaft seal") == [shaft]


def test_a_forced_name_overrules_a_definition_and_the_type(either, link):
    pipeline = either(Entry("valve seal", "Part"), Entry("VS", "Firm", forced=("VS",)))
    [entity] = link(pipeline, "VS", "Part", "A valve seal (VS). The {}").entities
    assert (entity.id, entity.match) == ("VS", "exact")


def test_a_changed_list_holds_at_once(pipeline, ids):
    more = [Entry("drive belt", "Part", "P9"), Entry("Spindel", "Part", "P4")]
    changed = pipeline.with_entries(more, remove=["P1"])
    assert (ids(changed, "drve belt"), ids(changed, "valv seal")) == (["P9"], [])
    assert ids(pipeline, "valv seal") == ["P1"]
    assert changed.lexicon.get("P4").names == ("spindle", "Spindel")
    with pytest.raises(MentionaryError, match="no id 'P77'"):
        pipeline.with_entries(remove=["P77"])


def test_it_survives_saving_pickling_and_an_edited_table(pipeline, tmp_path, link, ids):
    pipeline.save(tmp_path / "model")
    with (tmp_path / "model/lexicon.tsv").open("a") as table:
        table.write("P9\tdrive belt\tPart\n")
    loaded = mentionary.load(tmp_path / "model")
    loaded.save(tmp_path / "model", overwrite=True)
    edited = pipeline.with_entries([Entry("drive belt", "Part", "P9")])
    for copy in (loaded, pickle.loads(pickle.dumps(loaded))):
        assert link(copy, "old valv seal") == link(edited, "old valv seal")
        assert (ids(copy, "drve belt"), ids(copy, "valve steal")) == (["P9"], [])


def test_a_folder_of_format_1_verifies_its_links(link, ids):
    old = mentionary.load(Path(__file__).parents[1] / "fixtures/format-1-library")
    assert ids(old, "valve seal kit") == []
    [entity] = link(old, "worn valv seal").entities
    # Such a folder stores no rules, so new defaults have to leave these ones behind for it.
    assert (entity.name, entity.match, entity.score) == ("valve seal", "broader", 0.796)


def test_a_trained_model_finds_and_links_a_typo(trained):
    [mention] = trained("She took velmarine daily.").mentions
    assert (mention.source, mention.entities[0].name) == ("model", "Velmarin")


def test_minimal_pairs_are_counted_within_and_across_entries():
    names = [["renal cyst", "kidney cyst"], ["renal ray"], ["kidney ray"]]
    attested = Attested.from_names([*names, ["big toe", "toe"], ["big ear", "ear"]])
    # One entry attests the swap, one pair speaks against it, and each word has two places.
    assert attested.swap("renal", "kidney") == pytest.approx(1 / (2 + log(5) / 3), abs=1e-3)
    assert attested.optionality("big") == pytest.approx(2 / (2 + log(3) / 3), abs=1e-3)
    assert attested.swap("cyst", "ray") == 0


def test_the_index_prefers_rare_words_and_covered_names():
    index = NameIndex(["red pump", "red hose", "red valve", "pump", "old pump seal"])
    query = {"red": {"red": 1}, "pmup": {"pump": 0.9}}
    assert index.nearest(query, 2) == ["red pump", "pump"]
    assert index.nearest({"pump": {"pump": 1}, "hose": {"hose": 1}}, 1) == ["pump"]


def test_the_rows_of_a_word_never_change():
    assert gram_rows("a", 2**32) == [1874297515]  # the CRC-32 of "<a>"


@pytest.mark.parametrize(("version", "expected"), [(1, "Drug"), (2, "Condition")])
def test_only_a_model_that_knows_real_words_retypes_a_typo(version, expected):
    pipeline = mentionary.load(Path(__file__).parents[1] / f"fixtures/format-{version}")
    pipeline = pipeline.with_entries([Entry("quoarzine", "Condition")])
    assert [m.type for m in pipeline("She took quorazine daily.").mentions] == [expected]
