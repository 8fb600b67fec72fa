import pickle

import pytest

import mentionary
from mentionary import Document, Entry, Lexicon, Mention, MentionaryError
from mentionary.link import name_library
from mentionary.link.expansion import splits
from mentionary.link.name_encoder import NameEncoder, gram_rows
from mentionary.link.similarity import Calibration

ENTRIES = [
    Entry("valve seal", "Part", "P1"),
    Entry("Ölpumpe", "Part", "P2"),
    Entry("6204-2RS", "Part", "P3"),
    Entry("spindle", "Part", "P4"),
    Entry("breast cancer", "Disease", "D1"),
    Entry("ovarian cancer", "Disease", "D2"),
    Entry("spindle", "Disease", "D3"),
    Entry("Mercury", "Thing", "T1", synonyms=("planet Mercury",)),
    Entry("Mercury", "Thing", "T2", synonyms=("liquid metal",)),
    Entry("gasket", "Part", "P5", synonyms=("packing",), blocked=("packing",)),
]


@pytest.fixture(params=["compared with all", "indexed"])
def pipeline(request, trained, monkeypatch):
    if request.param == "indexed":
        monkeypatch.setattr(name_library, "_FEWEST_TO_INDEX", 5)
    return trained.with_lexicon(Lexicon(ENTRIES))


def link(pipeline, name, type="Part", text="{}", **options):
    start = text.index("{}")
    given = Mention(start, start + len(name), name, type)
    document = Document(text.format(name), mentions=[given])
    return pipeline(document, given_mentions=True, **options).mentions[0]


def ids(*arguments, **options):
    return [entity.id for entity in link(*arguments, **options).entities]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("valv seal", ["P1"]),
        ("valveseal", ["P1"]),
        ("spidnle", ["P4"]),
        ("Oelpumpe", ["P2"]),
        ("Ölpumpen", ["P2"]),
        ("6204 2RS", ["P3"]),
        ("conveyor belt", []),
        ("packings", []),
        ("-", []),
    ],
)
def test_variants_link_and_strangers_do_not(pipeline, name, expected):
    assert ids(pipeline, name) == expected


def test_digits_must_agree_at_any_threshold(pipeline):
    assert ids(pipeline, "6204-2RSH", link_threshold=0) == ["P3"]
    assert "P3" not in ids(pipeline, "6205-2RS", link_threshold=0)


def test_a_link_keeps_to_the_type(pipeline):
    assert ids(pipeline, "spindel", "Disease") == ["D3"]


def test_joined_names_link_to_each(pipeline):
    assert ids(pipeline, "breast and ovarian cancer", "Disease") == ["D1", "D2"]
    assert ids(pipeline, "brest or ovarain cancers", "Disease") == ["D1", "D2"]
    assert ["lack of C6", "lack of C7"] in list(splits("lack of C6 and C7"))


def test_a_short_form_links_like_its_unlisted_long_form(pipeline):
    assert ids(pipeline, "VS", text="The valv seal (VS) leaks. Order a {}.") == ["P1"]


def test_an_acronym_after_a_mention_needs_no_letters_in_common(pipeline):
    text = "The valve seal (DX) leaks. Order a DX."
    given = [Mention(*span, text[slice(*span)], "Part") for span in [(4, 14), (16, 18), (35, 37)]]
    linked = pipeline(Document(text, mentions=given), given_mentions=True).mentions
    assert [[entity.id for entity in m.entities] for m in linked] == [["P1"]] * 3


def test_context_settles_a_shared_name(pipeline):
    assert ids(pipeline, "Mercury", "Thing", "The planet nearest the sun is {}.") == ["T1"]
    assert ids(pipeline, "Mercury", "Thing", "{} is a heavy metal, and liquid.") == ["T2"]


def test_another_mention_settles_a_shared_name(pipeline):
    text = "liquid metal" + " ." * 200 + " Mercury"
    spans = [(0, 12), (len(text) - 7, len(text))]
    document = Document(text, mentions=[Mention(*s, text[slice(*s)], "Thing") for s in spans])
    assert pipeline(document, given_mentions=True).mentions[1].entities[0].id == "T2"


@pytest.mark.parametrize("name", ["valve seal", "valv seal"])
def test_runners_up_are_listed_when_asked(pipeline, name):
    assert link(pipeline, name).candidates == []
    others = link(pipeline, name, candidates=2).candidates
    assert len(others) == 2
    assert "P1" not in [entity.id for entity in others]
    assert others[0].score >= others[1].score


def test_a_changed_list_embeds_only_what_is_new(pipeline, monkeypatch):
    embedded, embed = [], NameEncoder.__call__
    monkeypatch.setattr(
        NameEncoder, "__call__", lambda self, keys: embedded.extend(keys) or embed(self, keys)
    )
    more = [Entry("drive belt", "Part", "P9"), Entry("Spindel", "Part", "P4")]
    changed = pipeline.with_entries(more, remove=["P1"])
    assert embedded == ["drive belt", "spindel"]
    assert (ids(changed, "drve belt"), ids(changed, "valv seal")) == (["P9"], [])
    assert changed.lexicon.get("P4").names == ("spindle", "Spindel")
    with pytest.raises(MentionaryError, match="no id 'P77'"):
        pipeline.with_entries(remove=["P77"])


def test_it_survives_saving_pickling_and_an_edited_table(pipeline, tmp_path):
    pipeline.save(tmp_path / "model")
    with (tmp_path / "model/lexicon.tsv").open("a") as table:
        table.write("P9\tdrive belt\tPart\n")
    loaded = mentionary.load(tmp_path / "model")
    loaded.save(tmp_path / "model", overwrite=True)
    for copy in (loaded, pickle.loads(pickle.dumps(loaded))):
        assert (ids(copy, "valv seal"), ids(copy, "drve belt")) == (["P1"], ["P9"])


def test_a_trained_model_finds_and_links_a_typo(trained):
    [mention] = trained("She took velmarine daily.").mentions
    assert (mention.source, mention.entities[0].name) == ("model", "Velmarin")


def test_synonyms_teach_words_that_share_no_letters(drugs, notes, encoder):
    taught = [
        Entry(f"{own} {drug.name}", "Drug", synonyms=(f"{other} {drug.name}",))
        for drug in drugs
        for own, other in [("kidney", "renal"), ("liver", "hepatic"), ("heart", "cardiac")]
    ]
    entries = [*drugs, *taught, *(Entry(f"{o} cyst", "Drug") for o in ("kidney", "liver", "heart"))]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("mentionary.training.linking.objective._STEPS_A_NAME", 0.15)
        pipeline = mentionary.train(Lexicon(entries), notes, encoder=encoder, budget=300)
    for other, own in [("renal", "kidney"), ("hepatic", "liver"), ("cardiac", "heart")]:
        assert ids(pipeline, f"{other} cyst", "Drug", link_threshold=0) == [f"{own} cyst"]


def test_no_entry_takes_its_share_of_the_softmax():
    # e^2, e^1 and e^0, over their sum of 11.107
    chances = Calibration(scale=10, nothing=0.7, threshold=0.5).chances([0.9, 0.8])
    assert chances == pytest.approx([0.6652, 0.2447], abs=1e-4)


def test_the_rows_of_a_word_never_change():
    assert gram_rows("a", 2**32) == [1874297515]  # the CRC-32 of "<a>"


def test_a_trained_model_finds_and_links_german_spellings_and_plurals(trained):
    pipeline = trained.with_entries([Entry("Ölpumpe", "Drug", "P2")])
    mentions = pipeline("She took Oelpumpe daily. We stopped Ölpumpen today.").mentions
    assert [(m.text, m.entities[0].id) for m in mentions] == [
        ("Oelpumpe", "P2"),
        ("Ölpumpen", "P2"),
    ]
